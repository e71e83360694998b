"""Word's present format."""

import re
from functools import cache

from agents.core.colours import WHITE, blends_in
from agents.core.text import raised
from agents.library.office.package import Element, Package, attribute, first, tag

_BODY = r"word/(?:document\d*|footnotes|endnotes)\.xml"
_MARGINS = r"word/(?:header|footer)\d*\.xml"
_OFF = ("0", "false", "off")
_TINY = 4  # half points


def remove_hidden(package: Package) -> list[str]:
    """Also raises superscript digits, which the converter would join to the number before them."""
    formats = _Formats(package)
    hidden: dict[Element, str] = {}  # by paragraph
    for part in package.names(_BODY):
        for run in package.root(part).iter("{*}r"):
            if not (texts := run.findall("{*}t")) or (paragraph := next(run.iterancestors("{*}p"), None)) is None:
                continue
            is_hidden = formats.hides(run, paragraph)
            is_raised = attribute(run.find("{*}rPr/{*}vertAlign"), "val") == "superscript"
            for text in texts:
                if is_hidden:
                    hidden[paragraph] = hidden.get(paragraph, "") + (text.text or "")
                    text.text = " " * (text.text or "").isspace()
                    package.changed.add(part)
                elif is_raised and re.fullmatch(r"[\d ,]+", text.text or ""):
                    text.text = raised(text.text)
                    package.changed.add(part)
    return list(hidden.values())


def margin_lines(package: Package) -> list[str]:
    """The text of headers, footers and watermarks, which the converter drops."""
    lines = []
    for root in map(package.root, package.names(_MARGINS)):
        lines += [attribute(watermark, "string") for watermark in root.iter("{*}textpath")]
        for paragraph in root.iter("{*}p"):
            lines += "".join(
                part.text or "\t" * (tag(part) == "tab") for part in paragraph.iter("{*}t", "{*}tab")
            ).split("\t")
    return lines


class _Formats:
    """Works out how a run looks, from its own properties and those of its styles."""

    def __init__(self, package: Package) -> None:
        self._styles = {attribute(one, "styleId"): one for one in package.root("word/styles.xml").iter("{*}style")}
        self._lineage = cache(self._with_bases)
        self._page = _page_colour([package.root(part) for part in package.names(f"{_BODY}|{_MARGINS}")])

    def hides(self, run: Element, paragraph: Element) -> bool:
        paragraph_styles = self._lineage(attribute(paragraph.find("{*}pPr/{*}pStyle"), "val"))
        sources = [run, *self._lineage(attribute(run.find("{*}rPr/{*}rStyle"), "val")), *paragraph_styles]
        vanish, size = first(sources, "{*}rPr/{*}vanish"), attribute(first(sources, "{*}rPr/{*}sz"), "val")
        if (vanish is not None and attribute(vanish, "val") not in _OFF) or (size.isdecimal() and int(size) <= _TINY):
            return True
        colour = attribute(first(sources, "{*}rPr/{*}color"), "val")
        highlight = attribute(first(sources, "{*}rPr/{*}highlight"), "val")
        if highlight == "black":  # a makeshift redaction
            return colour in ("", "auto") or blends_in(colour, "000000")
        if colour in ("", "auto") or highlight not in ("", "none", "white"):
            return False
        shadings = [first(sources, "{*}rPr/{*}shd"), first([paragraph, *paragraph_styles], "{*}pPr/{*}shd")]
        return blends_in(colour, self._background(paragraph, shadings))

    def _background(self, paragraph: Element, shadings: list[Element | None]) -> str | None:
        """None where it cannot be told."""
        if colour := next(filter(None, map(_fill, shadings)), ""):
            return colour
        for holder in paragraph.iterancestors("{*}tc", "{*}tbl", "{*}txbxContent"):
            if colour := _fill(first([holder], "{*}tcPr/{*}shd")) or _fill(first([holder], "{*}tblPr/{*}shd")):
                return colour
            table_styles = self._lineage(attribute(holder.find("{*}tblPr/{*}tblStyle"), "val"))
            if tag(holder) == "txbxContent" or first(table_styles, ".//{*}shd") is not None:
                return None
        return self._page

    def _with_bases(self, name: str) -> list[Element]:
        found: list[Element] = []
        while (style := self._styles.get(name)) is not None and style not in found:
            found.append(style)
            name = attribute(style.find("{*}basedOn"), "val")
        return found


def _fill(shading: Element | None) -> str:
    colour = attribute(shading, "color" if attribute(shading, "val") == "solid" else "fill")
    return "" if colour == "auto" else colour


def _page_colour(parts: list[Element]) -> str | None:
    """None if pictures or shapes may lie behind the text."""
    drawings = (one for part in parts for one in part.iter("{*}anchor", "{*}shape", "{*}rect", "{*}roundrect"))
    for drawing in drawings:
        is_behind = drawing.get("behindDoc") in ("1", "true") or "z-index:-" in drawing.get("style", "")
        if is_behind and drawing.find("{*}textpath") is None:  # a watermark of words covers next to nothing
            return None
    return attribute(first(parts, "{*}background"), "color") or WHITE
