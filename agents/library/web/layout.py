"""A page as a reader sees it: lines of text, in nested boxes."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from agents.library.web.short_texts import is_short_phrase

# A line's `level` says how prominent it is. Headings have 1 to 6; NAMED is an element with a class such as "title".
NAMED, BOLD, PLAIN = 7, 8, 9


@dataclass(eq=False, slots=True)
class Box:
    """An element that is laid out as a block, with the range of lines that it holds."""

    tag: str
    parent: "Box | None"
    start: int  # the index of its first line
    end: int = 0  # the index after its last line
    depth: int = 0
    style: int = 0  # a hash that is equal for boxes made from one template
    spans: tuple[int, int] = (1, 1)  # a cell's rowspan and colspan
    rows: "list[list[Box]]" = field(default_factory=list)  # a table's cells
    link: str = ""  # the first link inside it
    picture: str = ""

    def outwards(self) -> Iterator["Box"]:
        """This box, and then each box around it."""
        box: Box | None = self
        while box:
            yield box
            box = box.parent

    def holds(self, line: "Line") -> bool:
        return self.start <= line.at < self.end


@dataclass(eq=False, slots=True)
class Line:
    """A line of text as a visitor sees it."""

    text: str
    at: int  # its index in the page
    box: Box
    level: int = PLAIN
    lead: str = ""  # its opening words, if they alone are bold
    link: str = ""
    is_control: bool = False  # all of it is a link, a button or a label
    is_item: bool = False  # of a list
    zone: str = ""  # nav or footer
    hints: frozenset[str] = frozenset()  # see `styles.hints_in`

    @property
    def style(self) -> tuple[int, int]:
        return self.box.style, self.level

    @property
    def is_form_label(self) -> bool:
        return self.box.tag == "legend" or (self.is_control and self.box.tag in ("form", "fieldset"))

    @property
    def is_title(self) -> bool:
        return self.level < PLAIN and is_short_phrase(self.text.rstrip("?？"))


@dataclass
class Layout:
    lines: list[Line] = field(default_factory=list)
    tables: list[Box] = field(default_factory=list)
    hidden: list[str] = field(default_factory=list)

    def inside(self, box: Box) -> list[Line]:
        return self.lines[box.start : box.end]


def common_box(first: Line, second: Line) -> Box:
    """The smallest box that holds both lines."""
    return next(box for box in first.box.outwards() if box.holds(second))
