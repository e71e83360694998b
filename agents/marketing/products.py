"""Finds what a company sells, and at what price, in its tables, lists and sentences."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from agents.core.lexicon import lower
from agents.core.text import CHINESE
from agents.library.figures import Figure
from agents.library.words import WORDS as LIBRARY_WORDS
from agents.marketing.facts import SIGNATURE, Fact
from agents.marketing.words import WORDS, clause, terms

_SEPARATOR = re.compile(rf"\s*(?:,? {WORDS.source('and')} |,\s|[，、/]|{WORDS.source('list_and')})\s*")
_PRICED = re.compile(rf"{WORDS.source('costs')}|[:：]|[(（](?=[^)）]*\d)|\s[-—|]|[-—|]\s|\d(?! [-—|])")
_MEASURE = re.compile(r"\W?\d[\d.,]* ?\w{0,7}")
_PER = re.compile(rf" ?{WORDS.source('per')}")
_PER_FIRST = re.compile(rf"{WORDS.source('per_first')} ?$")


@dataclass(eq=False)
class Product:
    name: str
    fact: Fact  # where its price stands
    price: Figure | None

    @cached_property
    def price_text(self) -> str:
        """The price with its "from" and "a month"."""
        if self.price is None:
            return ""
        text, start, end = lower(self.fact.text), self.price.start, self.price.end
        before, after = _PER_FIRST.search(text, 0, start), _PER.match(text, end)
        return self.fact.text[before.start() if before else start : after.end() if after else end]

    @property
    def short_name(self) -> str:
        """Without its brackets, or else its capitalised words: the "Cargo Mule" of "Cargo Mule e-bike"."""
        name = re.split(r"[(（]", self.name)[0]
        return name if name != self.name else _title(name)

    @cached_property
    def description(self) -> str:
        """The longest cell of its row that describes it."""
        cells = (value.rstrip(".。") for head, value in self.fact.passage.cells[1:] if WORDS.has("describing", head))
        return max((value for value in cells if len(value) > 7), key=len, default="")

    @cached_property
    def card(self) -> Fact:
        """Its name and description alone, which the encoder understands better than a row with its prices."""
        unpriced = (value for head, value in self.fact.passage.cells[1:] if not LIBRARY_WORDS.has("price", head))
        described = (value for value in unpriced if not _MEASURE.fullmatch(value))
        return Fact(", ".join([self.name, *described]), self.fact.passage)

    @cached_property
    def kind_terms(self) -> frozenset[str]:
        """What sort of thing it is, by the headings over it."""
        cells = self.fact.passage.cells
        return frozenset(terms(f"{self.fact.heading}, {cells[0][0] if cells else ''}"))

    @cached_property
    def description_terms(self) -> frozenset[str]:
        cells = self.fact.passage.cells
        return frozenset(terms(", ".join(value for _, value in cells))) if cells else self.fact.terms

    @cached_property
    def name_terms(self) -> frozenset[str]:
        return frozenset(terms(self.name))


def products_in(facts: list[Fact]) -> Iterator[Product]:
    """Tables first, as they name things best."""
    for fact in facts:
        if (cells := fact.passage.cells) and fact.role != "offer" and _names_something(cells[0][1]):
            column = next((f"{head}: {value}" for head, value in cells if LIBRARY_WORDS.has("price", head)), "")
            start = max(fact.text.find(column), len(cells[0][1]))
            price = next((figure for figure in fact.figures if figure.kind == "money" and figure.start >= start), None)
            if price or LIBRARY_WORDS.has("name_column", cells[0][0]):
                yield Product(cells[0][1], fact, price)
    for fact in facts:
        if not fact.passage.cells and re.search(r"\d", fact.text) and fact.passage.document != SIGNATURE:
            prices = [figure for figure in fact.figures if figure.kind == "money" and is_price(fact.text, figure)]
            if prices and (fact.from_user or _sells(fact)):
                yield from _listed(fact, prices) or _each(fact, prices)


def _names_something(cell: str) -> bool:
    return bool(re.search(r"[^\W\d]", cell)) and not WORDS.is_all("total", cell)


def _sells(fact: Fact) -> bool:
    """An offer prices nothing new, unless it is a lasting one that is itself for sale, such as a membership."""
    if fact.role == "offer":
        return not (fact.passage.until or re.search("[:：]", fact.text) or fact.previous)
    return fact.role != "story" and not WORDS.has("small_print", fact.heading)


def is_price(text: str, figure: Figure) -> bool:
    """Not a surcharge, a saving, a threshold or a delivery fee."""
    return not nature(text, figure) and not WORDS.has("no_price", _around(text, figure, 45))


def nature(text: str, figure: Figure) -> str:
    """`surcharge` or `saving`, if an amount is either."""
    return next((kind for kind in ("surcharge", "saving") if WORDS.has(kind, _around(text, figure, 28))), "")


def _around(text: str, figure: Figure, reach: int) -> str:
    start, end = clause(text, figure.start, figure.end)
    return f"{text[start : figure.start][-reach:]}§{text[figure.end : end][:20]}"


def is_list(text: str, spans: list[tuple[int, int]]) -> bool:
    """Whether only commas and "and" stand between the spans."""
    return all(_SEPARATOR.fullmatch(lower(text[one[1] : other[0]])) for one, other in pairwise(spans))


def _listed(fact: Fact, prices: list[Figure]) -> list[Product]:
    """From "A, B and C cost $1, $2 and $3 respectively", with the names in this sentence or the one before."""
    spans = [(price.start, price.end) for price in prices]
    if len(prices) < 2 or not (WORDS.has("respectively", fact.text) or is_list(fact.text, spans)):
        return []
    # Chinese has a comma of its own for lists, so the other one parts the names from what else is said.
    before = f"{fact.previous.text.rstrip('.。') if fact.previous else ''}，{fact.text[: prices[0].start]}"
    for text in reversed(before.split("，")):
        cut = WORDS.pattern("costs_of_list").search(lower(text), 12 * (not CHINESE.search(text)))
        names = [name for name in _SEPARATOR.split(text[: cut.start() if cut else None].strip()) if name]
        if len(names) >= len(prices):
            first, *middle, last = names[-len(prices) :]
            names = [_last_name(first), *middle, WORDS.pattern("trails").split(last)[0]]
            return [
                Product(name.strip(" :：,，"), fact, price)
                for name, price in zip(names, prices, strict=True)
                if name.strip()
            ]
    return []


def _last_name(text: str) -> str:
    """What follows the words that lead in to a list, or the last capital after a small letter: "We teach Maths"."""
    leads = [*WORDS.pattern("leads_in").finditer(lower(text)), *re.finditer(r"\b[a-z]+ (?=[A-Z])", text)]
    return text[max((lead.end() for lead in leads), default=0) :]


def _each(fact: Fact, prices: list[Figure]) -> Iterator[Product]:
    for price in prices:
        start, end = clause(fact.text, price.start, price.end)
        name = _subject(fact.text[start : price.end]) or _title(fact.text[start:end])
        if price is prices[0] and _is_predicate(fact.text, start) and not _title(fact.text[start:end]):
            continue
        if price is prices[0]:
            name = _subject(fact.text[: price.end]) or name or _title(fact.text[: price.start]) or _introduced(fact)
        if name:
            yield Product(name, fact, price)


def _is_predicate(text: str, start: int) -> bool:
    """In "We collect and return bikes for £10", what follows "and" is no name."""
    goes_on = start and not re.search("[,;，；]", text[:start]) and not WORDS.opens("article", text[start:])
    return bool(goes_on) and WORDS.opens("no_name", text)


def _introduced(fact: Fact) -> str:
    """What "It costs $45" is said of: the subject of its paragraph, or else its heading."""
    while fact.previous and (fact.leans or not _subject(fact.text)):
        fact = fact.previous
    subject, heading = _subject(fact.text), re.sub(r" ?[(（]\d.*", "", fact.heading)
    if _is_name(heading) and not (subject and (_title(subject) or heading in subject)):
        return heading
    return subject


def _subject(text: str) -> str:
    """The name that a sentence or a line of a price list opens with."""
    article = WORDS.pattern("article").match(lower(text))
    text = text[article.end() if article else 0 :].strip()
    end = _PRICED.search(lower(text))
    name = text[: end.start() if end else 0].strip(" ,，-–—|$€£¥")
    is_label = bool(end and not end[0].strip()[0].isalnum())  # a price list's "Tasting menu, seven plates – $68"
    name = name.partition(", ")[0] if is_label else name
    return name if _is_name(name, is_label=is_label) else ""


def _title(text: str) -> str:
    """The longest run of capitalised words."""
    words = re.findall(r"[^\W_][\w'’-]*|[^\w\s]", text)
    found: list[list[str]] = [[]]
    for at, word in enumerate(words):
        is_place = at and WORDS.is_all("at", words[at - 1])
        if word[0].isupper() and not is_place and not (at == 0 and WORDS.is_all("common", word)):
            found[-1].append(word)
        else:
            found.append([])
    longest = max(found, key=len)
    return " ".join(longest) if len(longest) > 1 and _is_name(" ".join(longest)) else ""


def _is_name(name: str, *, is_label: bool = False) -> bool:
    """A label in a price list may be made of plain words: "Single lesson"."""
    short = 2 <= len(name) <= 14 if CHINESE.search(name) else 0 < len(name.split()) <= 7
    is_whole = name.count("(") == name.count(")") and not re.search("[,，。:：]", name)
    is_phrase = WORDS.opens("no_name", name) or (WORDS.has("no_name_part", name) and not name.istitle())
    distinct = any(term[0] != "#" for term in terms(WORDS.pattern("generic").sub("|", lower(name))))
    plain_label = is_label and len(terms(name)) > 1 and not LIBRARY_WORDS.has("price", name)
    return short and is_whole and not is_phrase and (distinct or plain_label)
