"""The zip of XML parts that a .docx, .pptx, .odt or .odp file is."""

import io
import posixpath
import re
import zipfile
from typing import Any

from lxml import etree

Element = Any  # lxml's, which unlike the standard library's knows its parent and keeps its namespace prefixes


class Package:
    """Changes to a part's elements are written by `saved`, once the part is marked with `changed`."""

    def __init__(self, data: bytes) -> None:
        self._data = data
        self._archive = zipfile.ZipFile(io.BytesIO(data))
        self._roots: dict[str, Element] = {}
        self.changed: set[str] = set()

    def names(self, pattern: str) -> list[str]:
        return list(filter(re.compile(pattern).fullmatch, self._archive.namelist()))

    def root(self, name: str) -> Element:
        """An empty element if there is no such part."""
        if name not in self._roots:
            xml = self._archive.read(name) if name in self._archive.namelist() else b""
            self._roots[name] = etree.fromstring(xml or b"<none/>", etree.XMLParser(resolve_entities=False))
        return self._roots[name]

    def related(self, name: str, kind: str) -> str:
        """The name of the part that this one refers to, such as a slide's `slideLayout`."""
        folder, file = posixpath.split(name)
        links = (link for link in self.root(f"{folder}/_rels/{file}.rels") if link.get("Type", "").endswith(f"/{kind}"))
        return next((posixpath.normpath(posixpath.join("/", folder, link.get("Target", "")))[1:] for link in links), "")

    def saved(self) -> bytes:
        if not self.changed:
            return self._data
        with zipfile.ZipFile(copy := io.BytesIO(), "w") as out:
            for name in self._archive.namelist():
                is_changed = name in self.changed
                out.writestr(name, etree.tostring(self.root(name)) if is_changed else self._archive.read(name))
        return copy.getvalue()


def attribute(element: Element | None, name: str) -> str:
    """In whichever namespace. Empty if the element or the attribute is missing."""
    found = () if element is None else element.items()
    return next((value for key, value in found if key.rpartition("}")[2] == name), "")


def tag(element: Element) -> str:
    """Without its namespace."""
    return str(element.tag).rpartition("}")[2]


def first(elements: list[Element], path: str) -> Element | None:
    """What the first of the elements that has anything at `path` has there."""
    return next((found for element in elements if (found := element.find(path)) is not None), None)
