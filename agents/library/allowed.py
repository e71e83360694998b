"""Publishes a table's cells by allow-list: a column that is not known to be for customers waits for the owner."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import PurePath

from agents.core.sheets import FILE_TYPES
from agents.library import columns
from agents.library.marks import is_bare, is_marked
from agents.library.vocabulary import WORDS

WAITS, NOTE = "column", "note"  # the holds of what waits for the owner
Cell = tuple[str, str]


def is_spreadsheet(name: str) -> bool:
    return PurePath(name).suffix.lower()[1:] in set(FILE_TYPES) - {"txt"}


def is_web_page(name: str) -> bool:
    return PurePath(name).suffix.lower() in (".html", ".htm")


def column_subject(heading: str) -> str:
    """The key of the owner's decision on a column."""
    return f"column:{heading}"


class AllowList:
    """For the rows of one document."""

    def __init__(
        self, name: str, rows: Iterable[columns.Cells], decisions: Mapping[str, str], notes: Collection[str] = ()
    ) -> None:
        self._roles = columns.roles(rows)
        self._decisions, self._notes = decisions, notes
        # A laid-out document shows its matrix of prices to customers, where a spreadsheet may be working them out.
        self._waiting = ("unknown", "likely_price") if is_spreadsheet(name) else ("unknown",)
        self._is_web_page = is_web_page(name)

    def parts(self, cells: columns.Cells, *, published: bool = False) -> Iterator[tuple[list[Cell], str]]:
        """A row's lasting cells, its offer, and what is kept back: each under the row's name, with its hold."""
        name, *rest = [(heading, value) for heading, value in cells]
        published = published or self._is_web_page
        held: dict[str, list[Cell]] = {"": [], WAITS: [], "internal": [], NOTE: []}
        for heading, value in rest:
            heading, hold = self._place(heading, value, published)
            held[hold].append((heading, value))
        public = held.pop("")
        is_stamped = any(is_marked(value) and is_bare(value) for _, value in held["internal"])  # "Status: internal"
        hold = "internal" if is_stamped or (columns.role_of(name[0]) == "private" and not published) else ""
        offer = self._offer(public)
        if public or not rest:
            yield [name, *(cell for cell in public if cell not in offer)], hold
        if offer:
            yield [name, *offer], hold
        yield from (([name, *kept], hold or reason) for reason, kept in held.items() if kept)

    def _place(self, heading: str, value: str, published: bool) -> tuple[str, str]:
        role = self._roles[heading]
        if is_marked(value) or (role == "private" and not published):
            return heading, "internal"
        if published:
            return columns.decided(heading, "detail") if role in ("unknown", "private") else heading, ""
        if role == "unknown" and columns.WORDS.is_all("withdrawn", value):  # "Notes: Discontinued" cannot wait
            return "Availability", ""
        if role not in self._waiting:
            return heading, NOTE if value in self._notes else ""
        decision = self._decisions.get(column_subject(heading))
        return (columns.decided(heading, decision), "") if decision in ("detail", "price") else (heading, WAITS)

    def _offer(self, cells: list[Cell]) -> list[Cell]:
        """Parted from a lasting price, so that it can run out by itself."""
        roles = [self._roles.get(heading, "") for heading, _ in cells]
        offer = [
            cell
            for cell, role in zip(cells, roles, strict=True)
            if role in ("offer", "sale_price") or (role == "detail" and WORDS.has("offer", cell[1]))
        ]
        return offer if "price" in roles else []
