"""Publishes a table's cells by allow-list: a column that is not known to be for customers waits for the owner."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import PurePath

from agents.core.sheets import FILE_TYPES
from agents.library import columns
from agents.library.marks import is_bare, is_marked
from agents.library.vocabulary import WORDS

UNKNOWN_COLUMN, STAFF_NOTE = "column", "note"  # the reasons for holding back that are put to the owner as questions
HeadedValue = tuple[str, str]


def is_spreadsheet(name: str) -> bool:
    return PurePath(name).suffix.lower()[1:] in set(FILE_TYPES) - {"txt"}


def is_web_page(name: str) -> bool:
    return PurePath(name).suffix.lower() in (".html", ".htm")


def column_subject(heading: str) -> str:
    """The key of the owner's decision on a column."""
    return f"column:{heading}"


class AllowList:
    """Sorts the cells of one document's rows into those for customers and those that are held back."""

    def __init__(
        self, name: str, rows: Iterable[columns.Cells], decisions: Mapping[str, str], notes: Collection[str] = ()
    ) -> None:
        self._roles = columns.roles(rows)
        self._decisions, self._notes = decisions, notes
        # Amounts under unknown headings are prices in a document, but in a spreadsheet they may be calculations.
        self._waiting = ("unknown", "likely_price") if is_spreadsheet(name) else ("unknown",)
        self._is_web_page = is_web_page(name)

    def parts(self, cells: columns.Cells, *, published: bool = False) -> Iterator[tuple[list[HeadedValue], str]]:
        """Splits a row into its public cells, its offer and its held cells. Each part has the row's name and a hold."""
        name, *rest = [(heading, value) for heading, value in cells]
        published = published or self._is_web_page
        held: dict[str, list[HeadedValue]] = {"": [], UNKNOWN_COLUMN: [], "internal": [], STAFF_NOTE: []}
        for heading, value in rest:
            heading, hold = self._heading_and_hold(heading, value, published)
            held[hold].append((heading, value))
        public = held.pop("")
        is_stamped = any(is_marked(value) and is_bare(value) for _, value in held["internal"])  # "Status: internal"
        hold = "internal" if is_stamped or (columns.role_of(name[0]) == "private" and not published) else ""
        offer = self._offer_cells(public)
        if public or not rest:
            yield [name, *(cell for cell in public if cell not in offer)], hold
        if offer:
            yield [name, *offer], hold
        yield from (([name, *kept], hold or reason) for reason, kept in held.items() if kept)

    def _heading_and_hold(self, heading: str, value: str, published: bool) -> tuple[str, str]:
        role = self._roles[heading]
        if is_marked(value) or (role == "private" and not published):
            return heading, "internal"
        if published:
            return columns.decided(heading, "detail") if role in ("unknown", "private") else heading, ""
        if role == "unknown" and columns.WORDS.is_all("withdrawn", value):  # "Notes: Discontinued" cannot wait
            return "Availability", ""
        if role not in self._waiting:
            return heading, STAFF_NOTE if value in self._notes else ""
        decision = self._decisions.get(column_subject(heading))
        return (
            (columns.decided(heading, decision), "") if decision in ("detail", "price") else (heading, UNKNOWN_COLUMN)
        )

    def _offer_cells(self, cells: list[HeadedValue]) -> list[HeadedValue]:
        """The cells of an offer. They are stored apart from the usual price, which stays when the offer ends."""
        roles = [self._roles.get(heading, "") for heading, _ in cells]
        offer = [
            cell
            for cell, role in zip(cells, roles, strict=True)
            if role in ("offer", "sale_price") or (role == "detail" and WORDS.has("offer", cell[1]))
        ]
        return offer if "price" in roles else []
