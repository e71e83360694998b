"""PowerPoint's present format."""

from dataclasses import replace
from typing import NamedTuple

from agents.core.colours import WHITE, blends_in
from agents.core.text import raised
from agents.library.layout.boxes import Box, with_prices
from agents.library.layout.regions import regions
from agents.library.office.package import Element, Package, attribute, first, tag

_FILLS = ("noFill", "solidFill", "gradFill", "blipFill", "pattFill", "grpFill")
_LINE_HEIGHT = 400_000  # of a slide's text, in its own units: about 30 points
_TINY = 200  # hundredths of a point


class _Area(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int

    def meets(self, other: "_Area") -> bool:
        return (
            self.left <= other.right
            and other.left <= self.right
            and self.top <= other.bottom
            and other.top <= self.bottom
        )


def remove_hidden(package: Package) -> list[str]:
    """Also raises superscript digits, and puts each slide's shapes in the order in which they are read."""
    hidden = []
    for part in package.names(r"ppt/slides/[^/]+\.xml"):
        slide = _Slide(package, part)
        for paragraph in slide.root.iter("{*}p"):
            hidden.append("")
            for text in paragraph.iter("{*}t"):
                look = text.getparent().find("{*}rPr")
                if slide.hides(paragraph, look):
                    hidden[-1] += text.text or ""
                    text.text = " " * (text.text or "").isspace()
                elif attribute(look, "baseline").rstrip("%").strip("0").isdecimal() and (text.text or "").isdecimal():
                    text.text = raised(text.text)
        _put_in_reading_order(slide.root)
        package.changed.add(part)
    return hidden


class _Slide:
    """A slide with the layout, master and theme that it takes its looks from."""

    def __init__(self, package: Package, part: str) -> None:
        layout = package.related(part, "slideLayout")
        master = package.related(layout, "slideMaster")
        self.root = package.root(part)
        self._layers = [self.root, package.root(layout), package.root(master)]
        self._theme = package.root(package.related(master, "theme"))
        size = package.root("ppt/presentation.xml").find("{*}sldSz")
        self._page = None if size is None else _Area(0, 0, int(size.get("cx")), int(size.get("cy")))

    def hides(self, paragraph: Element, look: Element | None) -> bool:
        """Whether a run of text, which has these properties, cannot be seen in the show."""
        shapes = list(paragraph.iterancestors("{*}sp", "{*}graphicFrame", "{*}grpSp"))  # its own, then its groups
        if self.root.get("show") in ("0", "false") or any(map(_is_switched_off, shapes)):
            return True
        area = self._area(shapes[-1]) if shapes else None
        if area and self._page and not area.meets(self._page):
            return True
        if look is None or not shapes:
            return False
        is_clear = look.find("{*}noFill") is not None or attribute(look.find("{*}solidFill/*/{*}alpha"), "val") == "0"
        if (is_clear and look.find("{*}ln/{*}solidFill") is None) or int(look.get("sz", _TINY + 1)) <= _TINY:
            return True
        colour = self._colour(look.find("{*}solidFill"))
        return (
            bool(colour)
            and look.find("{*}highlight") is None
            and blends_in(colour, self._behind(paragraph, shapes, area))
        )

    def _behind(self, paragraph: Element, shapes: list[Element], area: _Area | None) -> str | None:
        """The colour behind a paragraph. None where it cannot be told, as over a picture."""
        if (cell := next(paragraph.iterancestors("{*}tc"), None)) is not None:
            return self._colour(cell.find("{*}tcPr/{*}solidFill"))
        if _is_painted(shapes[0]):
            return self._colour(shapes[0].find("{*}spPr/{*}solidFill"))
        others = (shape for layer in self._layers for shape in layer.iterfind("{*}cSld/{*}spTree/*"))
        for other in filter(_is_painted, others):
            if not (area and (covered := self._area(other))) or covered.meets(area):
                return None
        if (background := first(self._layers, "{*}cSld/{*}bg")) is None:
            return WHITE
        is_plain = attribute(background.find("{*}bgRef"), "idx") == "1001"  # the theme's first fill, a solid one
        return self._colour(background.find("{*}bgRef" if is_plain else "{*}bgPr/{*}solidFill"))

    def _colour(self, fill: Element | None) -> str | None:
        """None for a colour that is made lighter, darker or translucent."""
        colour = None if fill is None else fill.find("*")
        if colour is None or len(colour):
            return None
        if tag(colour) == "schemeClr":
            names = first(self._layers, "{*}clrMapOvr/{*}overrideClrMapping")
            names = self._layers[-1].find("{*}clrMap") if names is None else names
            name = attribute(names, colour.get("val")) or colour.get("val")
            return self._colour(
                next((one for one in self._theme.iterfind("*/{*}clrScheme/*") if tag(one) == name), None)
            )
        return attribute(colour, "lastClr") or attribute(colour, "val").replace("white", WHITE)

    def _area(self, shape: Element) -> _Area | None:
        """A placeholder that has no place of its own takes that of its counterpart in the layout or the master."""
        if (holder := shape.find("*/{*}nvPr/{*}ph")) is None or _own_area(shape):
            return _own_area(shape)
        for layer, key, usual in (self._layers[1], "idx", "0"), (self._layers[2], "type", "body"):
            for other in layer.iter("{*}ph"):
                if other.get(key, usual) == holder.get(key, usual) and (
                    area := _own_area(other.getparent().getparent().getparent())
                ):
                    return area
        return None


def _own_area(shape: Element) -> _Area | None:
    offset, size = (shape.find(f".//{{*}}xfrm/{{*}}{name}") for name in ("off", "ext"))
    if offset is None or size is None:
        return None
    left, top = int(offset.get("x")), int(offset.get("y"))
    return _Area(left, top, left + int(size.get("cx")), top + int(size.get("cy")))


def _is_switched_off(shape: Element) -> bool:
    return attribute(shape.find("*/{*}cNvPr"), "hidden") in ("1", "true")


def _is_painted(shape: Element) -> bool:
    if tag(shape) != "sp":
        return tag(shape) in ("pic", "graphicFrame", "grpSp", "AlternateContent")
    if fills := [tag(part) for part in shape.iterfind("{*}spPr/*") if tag(part) in _FILLS]:
        return fills != ["noFill"]
    return attribute(shape.find("{*}style/{*}fillRef"), "idx") not in ("", "0")


def _put_in_reading_order(slide: Element) -> None:
    """So that each of three plans side by side is followed by its own price. A group is one card already."""
    tree = slide.find("{*}cSld/{*}spTree")
    if tree is None or tree.find("{*}grpSp") is not None:
        return
    shapes = {}
    for shape in tree.iterfind("{*}sp"):
        text = " ".join("".join(paragraph.itertext()) for paragraph in shape.iter("{*}p")).strip()
        if text and (area := _own_area(shape)):
            inset = (area.right - area.left) * 0.1
            box = Box(text, area.left + inset, area.top, area.right - inset, area.top + _LINE_HEIGHT)
            shapes[replace(box, is_price=all(part.is_price for part in with_prices([box])))] = shape
    if len(shapes) > 1:
        ordered = (shapes[box] for lines in regions(list(shapes)) for line in lines for box in line.boxes)
        placed = set(shapes.values())
        tree[:] = [next(ordered) if shape in placed else shape for shape in tree]
