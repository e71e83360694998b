"""Products and answers from the rows of one document: tables, matrices of prices, and a web page's cards."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from decimal import Decimal
from itertools import groupby
from typing import Literal

from agents.core.locales import Phrase
from agents.core.prices import Price, currency_in, parse_price, prices_in
from agents.library import columns
from agents.library.blocks import UNSURE
from agents.library.columns import WORDS, is_variant, role_of, variant_in
from agents.library.shelf import Entry
from agents.profile.records import Answer, Option, OptionGroup, Product, Source

_LONGEST_NAME = 120
_READ_AS = {"likely_price": "price", "thing": "description"}


@dataclass
class _Row:
    entry: Entry
    name: str
    name_heading: str
    cells: dict[str, list[tuple[str, str]]]  # headings and values, by role
    matrix: Collection[str]  # the headings of prices that are each for one variant

    def get(self, role: str) -> str:
        return self.cells[role][0][1] if role in self.cells else ""

    @property
    def source(self) -> Source:
        entry = self.entry
        is_public = not self.cells.keys() & {"private", "unknown"}
        shown = [value for role in ("variant", *columns.PRICES) for _, value in self.cells.get(role, ())]
        quote = entry.text if is_public else " – ".join([self.name, *shown])
        return Source(document=entry.document, page=entry.page, url=entry.url, quote=quote, passage=entry.id)


def products_in(entries: list[Entry]) -> list[Product]:
    """In the document's order, without ids. Only columns that are known to be for customers are read."""
    rows = [row for row in _rows(entries) if "answer" not in row.cells and not WORDS.is_all("total", row.name)]
    groups = _option_groups(rows)
    priced_tables = {row.name_heading for row in rows if _is_price(row.get("price"))} - {""}
    products = []
    for row in rows:
        is_named = _is_name(row.name) or (role_of(row.name_heading) in ("name", "thing") and _is_short_label(row.name))
        if "option_group" in row.cells or not is_named:
            continue
        prices: list[tuple[str, Price | None, bool]] = list(_prices(row))
        is_described = role_of(row.name_heading) == "thing" and "description" in row.cells
        names_a_product = row.name_heading in (*priced_tables, "name") or is_described
        if prices or names_a_product:
            products += [_product(row, *priced, groups) for priced in prices or [("", None, False)]]
    return products


def products_in_file(name: str, data: bytes) -> tuple[list[Product], list[Phrase]]:
    """The products in a file's tables, and what was left out. Nothing is stored."""
    from agents.library.documents import preview

    entries, left_out = preview(name, data)
    return products_in(entries), left_out


def answers_in(entries: list[Entry]) -> list[Answer]:
    found = []
    for row in _rows(entries):
        cells = {role_of(row.name_heading): row.name} | {role: row.get(role) for role in row.cells}
        if cells.get("question") and cells.get("answer"):
            found.append(Answer(question=cells["question"], text=cells["answer"], source=row.source))
    return found


def _rows(entries: list[Entry]) -> Iterator[_Row]:
    """Joins the usable passages of each row again, and sorts its cells by role."""
    roles = columns.roles(entry.cells for entry in entries if entry.cells)
    prices = [heading for heading, role in roles.items() if role in ("price", "likely_price")]
    matrix = {columns.as_written(one) for one in prices if role_of(one) != "price" or is_variant(variant_in(one))}
    usable = (entry for entry in entries if entry.cells and entry.usable)
    for _, passages in groupby(usable, lambda entry: (entry.paragraph, entry.cells[0][1])):
        first, *others = passages
        cells = defaultdict(list)
        for heading, value in (cell for entry in (first, *others) for cell in entry.cells[1:]):
            role = roles[heading]
            if role == "sale_price" and any(other.until for other in others):  # an offer, while the price lasts
                continue
            if role == "unlabelled":
                # Beside known details, a bare number may be anything.
                has_header = any(roles[other] == "detail" for other, _ in first.cells[1:])
                role = "price" if _is_price(value) and (prices_in(value) or not has_header) else "description"
            cells[_READ_AS.get(role, role)].append((columns.as_written(heading), value))
        heading, name = first.cells[0]
        if role_of(heading) != "private":
            yield _Row(first, name, heading, dict(cells), matrix)


def _is_name(text: str) -> bool:
    letters = "".join(filter(str.isalpha, text))
    return (
        len(text) <= _LONGEST_NAME
        and len(letters.encode()) * 4 > len(text)
        and not (text[0] in "$£€¥" and parse_price(text))
    )


def _is_short_label(text: str) -> bool:
    """Under a heading such as "Product", a name needs few letters: "10 x 15"."""
    return len(text) <= 30 and any(map(str.isalpha, text)) and not prices_in(text)


def _is_price(value: str) -> bool:
    """Whether a cell is a price, and not a description that mentions one: "Add chicken for $3"."""
    value = value.replace(UNSURE, "")
    if len(value) > 80 or not (found := _labelled_prices(value)):
        return False
    spans = prices_in(value)
    words = len(value) - sum(span.end - span.start for span in spans)
    return not spans or spans[0].start == 0 or words <= 12 * len(found) or all(is_variant(label) for label, _ in found)


def _product(row: _Row, label: str, price: Price | None, unsure: bool, groups: dict[str, OptionGroup]) -> Product:
    headings = [line for line in row.entry.heading.split("\n") if line and not WORDS.is_all("generic_heading", line)]
    if row.name_heading == "name" and row.entry.url:  # a site's card already has the category that its page gives it
        headings = []
    name, variants = row.name, [value for _, value in row.cells.get("variant", ())]
    role = role_of(row.name_heading)
    if role == "variant" or (role not in ("name", "thing") and is_variant(name)):
        if label and not is_variant(label):  # sizes down the side, and products along the top
            name, variants, label = label, [name, *variants], ""
        elif headings:  # sizes under their product
            name, variants = headings.pop(), [name, *variants]
    headings = [heading for heading in headings if heading != name and _is_category(heading)]
    details = [value for _, value in row.cells.get("description", ())]
    details += [f"{head}: {value}" for head, value in row.cells.get("detail", ()) if head.lower() != "aliases"]
    offered = (group.strip().casefold() for group in re.split(r"[|;,]", row.get("options")))
    return Product(
        name=name,
        variant=", ".join(filter(None, [*variants, label])),
        category=row.get("category") or _category(row.name_heading, headings),
        description=_as_sentences(details),
        price=price,
        link=_address(row.get("link")),
        picture=_address(row.get("picture")),
        available=_is_available(row),
        option_groups=tuple(groups[group] for group in offered if group in groups),
        unsure=unsure,
        source=row.source,
    )


def _is_category(heading: str) -> bool:
    """Whether a heading names a category, and is no remark: "All pizzas are one size (12 inches)"."""
    return (
        len(heading.encode()) > 2
        and len(heading) <= 45
        and len(heading.split()) <= 6
        and not re.search(r"^[(（&]|[,，.!。]$", heading)
    )


def _category(name_heading: str, headings: list[str]) -> str:
    """A menu often heads its names with their kind: "Cakes | Price"."""
    if name_heading and role_of(name_heading) == "unknown" and not WORDS.is_all("generic_heading", name_heading):
        return name_heading
    return headings[-1].rstrip(":：") if headings else ""


def _as_sentences(parts: list[str]) -> str:
    ended = [part if re.search(r"[.!?。！？]$", part) else f"{part}." for part in parts[:-1]]
    return " ".join(ended + parts[-1:])


def _address(cell: str) -> str:
    found = re.search(r"https?://[^\s|]+", cell)
    return found[0].rstrip(",") if found else ""


def _is_available(row: _Row) -> bool:
    states = [value for _, value in row.cells.get("availability", ())]
    if any(WORDS.is_all("no", state) or WORDS.has("withdrawn", state) for state in states):
        return False
    if any(
        WORDS.is_all("yes", state) or WORDS.has("withdrawn", state) for _, state in row.cells.get("discontinued", ())
    ):
        return False
    remarks = [row.get("price"), row.get("description"), *re.findall(r"[(（\[](.*?)[)）\]]", row.name)]
    return not any(len(remark) < 30 and WORDS.has("withdrawn", remark) for remark in remarks)


def _prices(row: _Row) -> Iterator[tuple[str, Price, bool]]:
    """Each price with the variant that it is for, and whether it is unsure. A sale price stands for the usual one."""
    on_sale = [cell for cell in row.cells.get("sale_price", ()) if (price := parse_price(cell[1])) and price.amount]
    cells = on_sale or row.cells.get("price") or row.cells.get("old_price", [])
    for heading, cell in cells:
        column = variant_in(heading) if len(cells) > 1 or heading in row.matrix else ""
        for label, price in _labelled_prices(cell.replace(UNSURE, "")):
            yield f"{column} {label}".strip(), _completed(price, heading, row), UNSURE in cell


def _labelled_prices(cell: str) -> list[tuple[str, Price]]:
    """A cell may hold one price, an old and a new one, or one for each size: "S $3 / L $4"."""
    if price := parse_price(cell):
        return [("", price)]
    spans = prices_in(cell)
    if not spans:  # bare numbers: "30 / 35", "M 30 / L 35"
        parts = [part.strip().rpartition(" ") for part in re.split("[/|]", cell)]
        bare = [(label, price) for label, _, figure in parts if (price := parse_price(figure))]
        if len(bare) < len(parts) or not all(is_variant(label) for label, _ in bare if label):
            return []
        return bare if all(label for label, _ in bare) else [("", bare[0][1].model_copy(update={"is_from": True}))]
    edges = [0, *(edge for span in spans for edge in (span.start, span.end)), len(cell)]
    gaps = [cell[start:end].strip(" /|,;:：，；-–()（）\n") for start, end in zip(edges[::2], edges[1::2], strict=True)]
    labels = gaps[:-1] if gaps[0] or not gaps[-1] else gaps[1:]
    found = [(label, span.price) for label, span in zip(labels, spans, strict=True) if not WORDS.has("was", label)]
    found = [("" if WORDS.is_all("now", label) else label, price) for label, price in found]
    if len(found) < 2 or all(label for label, _ in found):
        return found
    if any(label for label, _ in found):  # a price, and then its surcharges
        return [("", found[0][1])]
    lowest = min((price for _, price in found), key=lambda price: price.amount)
    return [
        ("", lowest.model_copy(update={"is_from": True}) if re.search(r"[/|,]", cell[edges[2] : edges[3]]) else lowest)
    ]


def _completed(price: Price, heading: str, row: _Row) -> Price:
    """Adds the currency, the unit and the "from" that the rest of the table gives."""
    update: dict[str, object] = {}
    stated = row.get("currency")
    if stated := stated if re.fullmatch("[A-Z]{3}", stated) else currency_in(stated):
        update["currency"] = stated if price.currency in ("", "USD", "CNY") else price.currency  # $ and ¥ are shared
    elif not price.currency and (currency := currency_in(heading) or _usual_currency(price, row.entry.language)):
        update["currency"] = currency
    if not price.unit and (unit := row.get("unit") or "".join(re.findall(r"/ ?([^\W\d]+)\W*$", heading))):
        update["unit"] = (
            "" if currency_in(unit) or unit.lower() in ("each", "ea") else f"/{unit.removeprefix('per ').lower()}"
        )
    if re.search(r"(?i)\b(?:from|starting|từ)\b|起", heading):
        update["is_from"] = True
    return price.model_copy(update=update) if update else price


def _usual_currency(price: Price, language: str) -> str:
    return "VND" if language == "vi" and price.amount >= 1000 else ""


def _option_groups(rows: list[_Row]) -> dict[str, OptionGroup]:
    members = defaultdict(list)
    for row in rows:
        if group := row.get("option_group"):
            members[group].append(row)
    return {name.casefold(): _option_group(name, options) for name, options in members.items()}


def _option_group(name: str, rows: list[_Row]) -> OptionGroup:
    stated = WORDS.found("choose", " ".join(row.get("choose") for row in rows))
    choose: Literal["one", "any", "required"] = "required" if "required" in stated else "one" if stated else "any"
    extras = ((row.name, parse_price(row.get("price").lstrip("+"))) for row in rows if _is_available(row))
    options = tuple(Option(name=option, extra=extra.amount if extra else Decimal(0)) for option, extra in extras)
    return OptionGroup(name=name, choose=choose, options=options)
