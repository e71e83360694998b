"""A connected model reads a source's prose too. Code keeps the records whose figures stand in the passage cited."""

import re
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from decimal import Decimal
from functools import partial
from typing import Literal

from pydantic import BaseModel, Field

from agents.core.amounts import AMOUNT, SCALES, value_of
from agents.core.context import Context
from agents.core.lexicon import lower
from agents.core.prices import Price, currency_in, parse_price, prices_in
from agents.core.steps import LanguageStep
from agents.core.text import words_of
from agents.library.figures import figures_in
from agents.library.shelf import Entry
from agents.profile.finding.sentences import source_of
from agents.profile.records import Answer, AnyRecord, Findings, Offer, Point, Product

MOST_CALLS = 8  # for each source; passages with prices go first
_CHARACTERS_A_CALL = 7_000  # more would make an answer too long to finish
_LINK = re.compile(r"(?:https?://|www\.)\S+[\w/]|[\w.+-]+@[\w.-]+\w")
Passages = Mapping[int, Entry]  # by the numbers that the model is shown


class _Cited(BaseModel):
    passages: list[int] = Field(description="the numbers of the passages that state it")


class ProposedProduct(_Cited):
    name: str
    variant: str = Field("", description="its size, plan or length")
    category: str = ""
    description: str = ""
    price: str = Field(
        "", description='in digits, with any "from", currency and unit as written; empty if none is stated'
    )


class ProposedOffer(_Cited):
    terms: str
    code: str = ""


class ProposedAnswer(_Cited):
    question: str
    text: str


class ProposedPoint(_Cited):
    text: str
    kind: Literal["strength", "story", "payment", "service"] = "strength"


class Proposals(BaseModel):
    products: list[ProposedProduct] = []
    offers: list[ProposedOffer] = []
    answers: list[ProposedAnswer] = []
    points: list[ProposedPoint] = []


ProposedRecord = ProposedProduct | ProposedOffer | ProposedAnswer | ProposedPoint


def _shown(passages: Passages) -> str:
    lines, heading = [], ""
    for number, passage in passages.items():
        if passage.heading != heading:
            lines.append(f"# {' > '.join((heading := passage.heading).splitlines())}")
        lines.append(f"[{number}] {passage.text}")
    return "\n".join(lines)


def _each(proposals: Proposals) -> list[ProposedRecord]:
    return [*proposals.products, *proposals.offers, *proposals.answers, *proposals.points]


class _CitedText:
    """The passages that a proposal cites, and the figures that they state."""

    def __init__(self, proposal: ProposedRecord, passages: Passages) -> None:
        self.text = lower(" | ".join(f"{passages[n].heading} | {passages[n].text}" for n in proposal.passages))
        matches, figures = list(AMOUNT.finditer(self.text)), figures_in(self.text)
        prices = [span.price for span in prices_in(self.text)]
        self.currencies = {"", currency_in(self.text), *(price.currency for price in prices)}
        self.has_numbers_in_words = any(
            one.kind in ("money", "quantity") and one.value >= 10 for one in figures if not re.search(r"\d", one.text)
        )
        # A scale may be given once for all, as in "25k, or 35 if thick" and "prices in thousands".
        scales = {SCALES[word] for word in (*words_of(self.text), *(one["scale"] for one in matches)) if word in SCALES}
        bare = {one.value for one in figures if one.kind == "quantity" and not one.unit}
        self.amounts = {one.value for one in figures if one.kind == "money"}
        self.amounts |= {end for price in prices for end in (price.amount, price.up_to) if end}
        self.amounts |= {number * scale for number in bare for scale in (1, *scales)}
        self.numbers = self.amounts | {value_of(match) for match in matches}
        self.numbers |= {one.value for one in figures if isinstance(one.value, Decimal)}

    def states(self, price: Price, written: str) -> bool:
        is_free_in_these_words = not price.amount and lower(written) in self.text
        return is_free_in_these_words or {price.amount, price.up_to or price.amount} <= self.amounts


def _fault(proposal: ProposedRecord, passages: Passages) -> str:
    """The invariant that a proposal breaks, if any."""
    fields = proposal.model_dump(exclude={"passages", "kind", "price"})
    title, words = next(iter(fields.values())), lower(" | ".join(fields.values()))
    if not proposal.passages or any(number not in passages for number in proposal.passages):
        return f'"{title}" cites no passage that you were given.'
    cited = _CitedText(proposal, passages)
    unstated = [number[0] for number in AMOUNT.finditer(words) if value_of(number) not in cited.numbers]
    unstated += [text for text in (*_LINK.findall(words), lower(fields.get("code", ""))) if text not in cited.text]
    if unstated:
        return f'"{title}" has {unstated[0]}, which its passages do not state.'
    if isinstance(proposal, ProposedProduct) and proposal.price:
        if not (price := parse_price(proposal.price)):
            return f'The price of "{title}" is not one price or one range. Give each variant a record.'
        if price.currency not in cited.currencies:
            return f'The passages of "{title}" do not state the currency of {proposal.price}.'
        # Words may give a price that code cannot read. The owner is then asked about it.
        if not (cited.states(price, proposal.price) or cited.has_numbers_in_words or not price.amount):
            return f'The passages of "{title}" do not state {proposal.price}.'
    return ""


PROPOSE: LanguageStep[Passages, Proposals] = LanguageStep(
    prompt="""
You are new at a small business. From numbered passages of its own material, note what its customers may be told.
- products: each thing or service that it sells, one record for each size or plan. Not fees, deposits, surcharges,
  thresholds, former prices or what others charge.
- offers: discounts and gifts, with all their conditions.
- answers: questions that a customer would ask (delivery, returns, booking, surcharges), each with a reply to send.
- points: up to six selling points or customers' stories, each whole without its context.
Write in the passages' language. Copy names and figures exactly, even a figure in words, and work nothing out.
Leave out notes meant for staff.
""",
    schema=Proposals,
    material=_shown,
    builtin=lambda _: Proposals(),  # the built-in engine has had its turn
    check=lambda passages, proposals: [fault for one in _each(proposals) if (fault := _fault(one, passages))],
)


def proposed(entries: list[Entry], context: Context) -> Findings | None:
    """What a model finds in one source's usable passages; None if no model read them. Rows need no model."""
    prose = [entry for entry in entries if not entry.cells and entry.kind != "heading"]
    room = PROPOSE.room(context, like="".join(entry.text for entry in prose[:20]))
    batches = list(_batches(prose, min(room // 2, _CHARACTERS_A_CALL)))
    batches.sort(key=lambda batch: -sum(bool(re.search(r"\d", e.text) and prices_in(e.text)) for e in batch.values()))
    with ThreadPoolExecutor(context.parallel_calls) as pool:
        ask = partial(PROPOSE.run, context=context, language="")
        calls = [(batch, pool.submit(copy_context().run, ask, batch)) for batch in batches[:MOST_CALLS]]
    read = [(batch, call.result().value) for batch, call in calls if call.result().engine == "connected"]
    if not read:
        return None
    records = [_record(one, batch) for batch, proposals in read for one in _each(proposals) if not _fault(one, batch)]
    dropped = sum(len(_each(proposals)) for _, proposals in read) - len(records)
    context.note("profile.notes.proposed", kept=len(records), dropped=dropped)
    if unread := len(prose) - sum(len(batch) for batch, _ in read):
        context.note("profile.notes.unread_by_model", count=unread)
    return Findings.of(records)


def _batches(entries: list[Entry], room: int) -> Iterator[Passages]:
    batch: dict[int, Entry] = {}
    used = 0
    for entry in entries:
        if batch and used + len(entry.text) > room:
            yield batch
            batch, used = {}, 0
        batch[len(batch) + 1] = entry
        used += len(entry.text) + 20
    if batch:
        yield batch


def _record(proposal: ProposedRecord, passages: Passages) -> AnyRecord:
    cited = [passages[number] for number in proposal.passages]
    # A record lasts as long as its passage, so it rests on the one that expires, or else on the one with its price.
    basis = max(cited, key=lambda entry: (entry.until is not None, bool(prices_in(entry.text))))
    fields = proposal.model_dump(exclude={"passages"})
    fields |= {"author": "connected", "source": source_of(basis, "\n".join(entry.text for entry in cited))}
    match proposal:
        case ProposedProduct():
            price = parse_price(proposal.price) if proposal.price else None
            unsure = price is not None and not _CitedText(proposal, passages).states(price, proposal.price)
            return Product.model_validate(fields | {"price": price, "unsure": unsure})
        case ProposedOffer():
            return Offer.model_validate(fields | {"last_day": basis.until})
        case ProposedAnswer():
            return Answer.model_validate(fields)
        case ProposedPoint():
            return Point.model_validate(fields)
