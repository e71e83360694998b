"""OpenDocument texts and presentations."""

import re
from functools import cache

from agents.core.colours import WHITE, blends_in
from agents.library.office.package import Element, Package, attribute, tag

_SHAPES = ("{*}image", "{*}custom-shape", "{*}rect", "{*}ellipse", "{*}polygon", "{*}path")
_ASIDES = ("annotation", "deletion")  # comments, and tracked changes
_POINTS = {"cm": 28.35, "mm": 2.835, "in": 72, "pt": 1}  # in each unit of length
_TINY = 2  # points


def is_locked(package: Package) -> bool:
    return package.root("META-INF/manifest.xml").find(".//{*}encryption-data") is not None


def remove_hidden(package: Package) -> list[str]:
    styles = _Styles(package)
    hidden: dict[Element, str] = {}  # by paragraph
    for paragraph in package.root("content.xml").iterfind("{*}body//*"):
        if tag(paragraph) not in ("p", "h"):
            continue
        for text in paragraph.xpath(".//text()"):
            node = text.getparent()
            if styles.hides(node.getparent() if text.is_tail else node):
                hidden[paragraph] = hidden.get(paragraph, "") + text
                setattr(node, "tail" if text.is_tail else "text", " " * text.isspace())
                package.changed.add("content.xml")
    for comment in package.root("content.xml").findall(".//{*}annotation"):  # the converter would print its author
        comment.clear(keep_tail=True)
        package.changed.add("content.xml")
    return list(hidden.values())


def margin_lines(package: Package) -> list[str]:
    """The text of headers and footers, which the converter drops."""
    masters = package.root("styles.xml").iterfind("{*}master-styles/{*}master-page/*")
    margins = (part for part in masters if tag(part).startswith(("header", "footer")))
    return [line for margin in margins for line in margin.itertext()]


class _Styles:
    """Works out how text looks, from the styles of the elements around it."""

    def __init__(self, package: Package) -> None:
        self._content, self._shared = package.root("content.xml"), package.root("styles.xml")
        parts = self._shared, self._content
        self._styles = {attribute(style, "name"): style for part in parts for style in part.iter("{*}style")}
        self._looks = cache(self._looks_of)
        self._paper = cache(self._paper_of)

    def hides(self, element: Element) -> bool:
        around = [element, *element.iterancestors()]
        looks = [self._looks(attribute(one, "style-name")) for one in around]
        if any(look.get("display") == "none" or look.get("visibility") == "hidden" for look in looks):
            return True
        if any(attribute(one, "display") == "none" or tag(one) in _ASIDES or self._is_off_slide(one) for one in around):
            return True
        colour, size = (next((look[key] for look in looks if key in look), "") for key in ("color", "font-size"))
        if 0 < _points(size) <= _TINY:
            return True
        return bool(colour) and blends_in(colour, self._background(around, looks))

    def _is_off_slide(self, element: Element) -> bool:
        if not attribute(element, "x") or tag(element.getparent()) != "page":
            return False
        pages = [_properties(page) for page in self._shared.iter("{*}page-layout")]
        for place, size in ("x", "width"), ("y", "height"):
            start, edge = (
                _points(attribute(element, place)),
                max((_points(page.get(f"page-{size}", "")) for page in pages), default=0),
            )
            if start + _points(attribute(element, size)) < 0 or 0 < edge < start:
                return True
        return False

    def _background(self, around: list[Element], looks: list[dict[str, str]]) -> str | None:
        """None where it cannot be told, as over a picture."""
        for element, look in zip(around, looks, strict=True):
            if tag(element) in ("page", "body"):
                return self._paper(element)
            if colour := _fill(look):
                return colour
            if attribute(element, "template-name"):  # of a table
                return None
        return None

    def _paper_of(self, element: Element) -> str | None:
        """The colour of a slide, or of a text's pages."""
        if tag(element) == "body":
            drawings = (one for part in (self._content, self._shared) for one in part.iter("{*}graphic-properties"))
            if any(attribute(drawing, "run-through") == "background" for drawing in drawings):
                return None
            pages = [_properties(page) for page in self._shared.iter("{*}page-layout")]
            return next(filter(None, map(_fill, pages)), WHITE)
        master = attribute(element, "master-page-name")
        layers = [element, *(one for one in self._shared.iter("{*}master-page") if attribute(one, "name") == master)]
        shapes = (shape for layer in layers for shape in layer.iter("{*}frame", *_SHAPES))
        if any(tag(shape) == "image" or _fill(self._looks(attribute(shape, "style-name"))) for shape in shapes):
            return None
        return next(filter(None, (_fill(self._looks(attribute(layer, "style-name"))) for layer in layers)), WHITE)

    def _looks_of(self, name: str) -> dict[str, str]:
        """A style's properties, with those that it inherits."""
        looks: dict[str, str] = {}
        seen = set()
        while name in self._styles and name not in seen:
            seen.add(name)
            looks = _properties(self._styles[name]) | looks
            name = attribute(self._styles[name], "parent-style-name")
        return looks


def _points(length: str) -> float:
    """0 for anything but a length, such as a percentage."""
    number = re.fullmatch(r"(-?\d*\.?\d+)(cm|mm|in|pt)", length)
    return float(number[1]) * _POINTS[number[2]] if number else 0


def _properties(style: Element) -> dict[str, str]:
    return {key.rpartition("}")[2]: value for part in style for key, value in part.items()}


def _fill(look: dict[str, str]) -> str:
    """A colour, the name of another kind of fill such as "gradient", or nothing."""
    if (kind := look.get("fill", "none")) != "none":
        return look.get("fill-color", kind) if kind == "solid" else kind
    return look.get("background-color", "").replace("transparent", "")
