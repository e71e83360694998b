"""Facts: the sentences and table rows of the documents, each with its place and the part it can play in an email."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np

from agents.core.encoder import DIMENSIONS, Vectors, encode
from agents.core.lexicon import lower
from agents.core.text import sentences
from agents.library.figures import Figure, figures
from agents.library.shelf import Entry
from agents.library.words import WORDS as LIBRARY_WORDS
from agents.marketing.words import WORDS, has_stop, terms

Role = Literal["offer", "story", "contact", "point"]
DETAILS, SIGNATURE = "\0details", "\0signature"  # in place of a document's name, for what the user typed
_YES = re.compile(rf"^{WORDS.source('yes')}[,，] ?(?=\w)", re.IGNORECASE)  # an answer is quoted without its question
_NUMBERING = re.compile(r"^(?:(?:\d+(?:\.\d+)*|[IVX]+|[A-Z])[.)] |[\d一二三四五六七八九十]+、|（.）)")
_TRIMMED = re.compile(r"^[\W_]+(?<![$€£¥])|[\s.。!！；]+$|\s+")


@dataclass(eq=False)
class Fact:
    text: str
    passage: Entry
    previous: "Fact | None" = field(default=None, repr=False)  # in its paragraph
    products: tuple[str, ...] = ()  # those that it is about, by name or by carrying on from the sentence before
    vector: Vectors | None = field(default=None, repr=False)

    @property
    def from_user(self) -> bool:
        return self.passage.document in (DETAILS, SIGNATURE)

    @property
    def heading(self) -> str:
        return _NUMBERING.sub("", self.passage.heading.rpartition("\n")[2])

    @property
    def section(self) -> tuple[str, str]:
        return self.passage.document, self.passage.heading

    @property
    def paragraph(self) -> tuple[str, int]:
        return self.passage.document, self.passage.paragraph

    @property
    def is_sentence(self) -> bool:
        return not self.passage.cells and has_stop(self.text)

    @property
    def is_price_line(self) -> bool:
        """Such as "Tiramisu: $6", or a bare "$12/month" under a heading."""
        return not (self.passage.cells or self.is_sentence) and any(figure.kind == "money" for figure in self.figures)

    @cached_property
    def figures(self) -> list[Figure]:
        return figures(self.text)

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset(terms(self.text))

    @cached_property
    def wordings(self) -> set[str]:
        """The `plain` sentences that would be quotations of it: itself, or a cell of its row."""
        cells = (part for head, value in self.passage.cells[1:] for part in (f"{head}:{value}", *sentences(value)))
        parts = [part for part in cells if len(part) > 3] if self.passage.cells else sentences(self.text)
        return set(map(plain, {self.text, *parts})) - {""} if self.passage.kind != "heading" else set()

    @cached_property
    def leans(self) -> bool:
        """Whether it makes sense only after the sentence before it: "It costs $45.", "Valid until May 1."."""
        return self.previous is not None and WORDS.opens("leans", self.text)

    @cached_property
    def role(self) -> Role:
        passage, kinds = self.passage, {figure.kind for figure in self.figures}
        is_contact = not kinds.isdisjoint({"link", "phone"})
        gives = "code" in kinds or LIBRARY_WORDS.has("benefit", self.text)
        is_offer = gives and (passage.until or LIBRARY_WORDS.has("offer", f"{self.heading} {passage.text}"))
        # A page's last heading is often "Testimonials", and what follows them is none.
        stands_apart = is_contact or (is_offer and (passage.until or "code" in kinds))
        if self._is_testimony or (not stands_apart and WORDS.has("story", f"{passage.heading} {passage.document}")):
            return "story"
        if not is_offer and WORDS.opens("result", self.text):
            return "story"
        goes_on = self.previous and self.previous.role == "offer" and (self.leans or passage.until)
        if is_offer or goes_on or passage.document == DETAILS:
            return "offer"
        return "contact" if is_contact else "point"

    @cached_property
    def _is_testimony(self) -> bool:
        """Whether its passage quotes a customer, which the passage's first sentence finds out for all."""
        if self.previous and self.previous.passage is self.passage:
            return self.previous._is_testimony
        return WORDS.has("testimony", self.passage.text)

    def with_antecedents(self) -> list["Fact"]:
        chain = [self]
        while chain[0].leans and chain[0].previous and len(chain) < 4:
            chain.insert(0, chain[0].previous)
        return chain


def whole(facts: Iterable[Fact]) -> list[Fact]:
    """Each once, after the sentences that it leans on."""
    return list(dict.fromkeys(part for fact in facts for part in fact.with_antecedents()))


def plain(text: str) -> str:
    """Without case, spacing, bullet, full stop or form of address."""
    return _TRIMMED.sub("", WORDS.pattern("you").sub("", lower(text).replace("：", ":")))


def facts_of(entries: Iterable[Entry]) -> Iterator[Fact]:
    last: Fact | None = None
    for entry in entries:
        for text in [entry.text] if entry.cells or entry.kind == "heading" else _whole_sentences(entry.text):
            same = last and last.paragraph == (entry.document, entry.paragraph) and not entry.cells
            yield (last := Fact(_YES.sub("", text), entry, last if same else None))


def typed(document: str, text: str, language: str) -> list[Entry]:
    """What the user typed, as a passage for each line."""
    lines = filter(None, (line.strip(" \t-•*") for line in text.splitlines()))
    return [Entry(-1, document, language, None, 0, "text", "", line, [], "", None, False) for line in lines]


def vectors_of(facts: list[Fact]) -> Vectors:
    """A fact is encoded the first time that it is compared."""
    new = [fact for fact in dict.fromkeys(facts) if fact.vector is None]
    for fact, vector in zip(new, encode([fact.text for fact in new]), strict=True):
        fact.vector = vector
    return np.array([fact.vector for fact in facts], np.float32).reshape(-1, DIMENSIONS)


def similarities(text: str, facts: list[Fact]) -> list[float]:
    """The cosine of a text with each fact."""
    return list(map(float, vectors_of(facts) @ encode([text])[0])) if facts else []


def _whole_sentences(text: str) -> list[str]:
    whole: list[str] = []
    for line in text.split("\n"):
        start = len(whole)
        for sentence in sentences(line):
            if len(whole) > start and _runs_on(whole[-1], sentence):
                whole[-1] += sentence if whole[-1][-1] in "。！？；" else f" {sentence}"
            else:
                whole.append(sentence)
    return whole


def _runs_on(text: str, rest: str) -> bool:
    """An open quotation, a semicolon, or a full stop that ended only an abbreviation: "Acme Co. in 2014"."""
    in_quotation = len(re.findall('["“”]', text)) % 2 == 1
    return in_quotation or text.endswith("；") or bool(re.search(r"\b[A-Z][a-z]{1,3}\.$", text) and rest[0].islower())
