"""Facts: the sentences and table rows of the documents, each with its place and the part it can play in an email."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from agents.core.encoder import Vectors, encode
from agents.core.lexicon import lower
from agents.core.text import sentences
from agents.library.figures import Figure, figures
from agents.library.shelf import Entry
from agents.library.words import WORDS as LIBRARY_WORDS
from agents.marketing.words import WORDS, terms

Role = Literal["offer", "story", "contact", "point"]
DETAILS, SIGNATURE = "\0details", "\0signature"  # in place of a document's name, for what the user typed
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
        return self.passage.heading.rpartition("\n")[2]

    @property
    def section(self) -> tuple[str, str]:
        return self.passage.document, self.passage.heading

    @property
    def paragraph(self) -> tuple[str, int]:
        return self.passage.document, self.passage.paragraph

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
        passage = self.passage
        if WORDS.has("story", f"{passage.heading} {passage.document}") or WORDS.has("testimony", passage.text):
            return "story"
        announced = LIBRARY_WORDS.has("offer", f"{self.heading} {passage.text}") or passage.until
        gives = LIBRARY_WORDS.has("benefit", self.text) or any(figure.kind == "code" for figure in self.figures)
        goes_on = self.previous and self.previous.role == "offer" and (self.leans or passage.until)
        if (announced and gives) or goes_on or passage.document == DETAILS:
            return "offer"
        return "contact" if any(figure.kind in ("link", "phone") for figure in self.figures) else "point"

    def with_antecedents(self) -> list["Fact"]:
        chain = [self]
        while chain[0].leans and chain[0].previous and len(chain) < 4:
            chain.insert(0, chain[0].previous)
        return chain


def plain(text: str) -> str:
    """Without case, spacing, bullet, full stop or form of address."""
    return _TRIMMED.sub("", WORDS.pattern("you").sub("", lower(text).replace("：", ":")))


def facts_of(entries: Iterable[Entry]) -> Iterator[Fact]:
    last: Fact | None = None
    for entry in entries:
        for text in [entry.text] if entry.cells or entry.kind == "heading" else _whole_sentences(entry.text):
            same = last and last.paragraph == (entry.document, entry.paragraph) and not entry.cells
            yield (last := Fact(text, entry, last if same else None))


def typed(document: str, text: str, language: str) -> list[Entry]:
    """What the user typed, as a passage for each line."""
    lines = filter(None, (line.strip(" \t-•*") for line in text.splitlines()))
    return [Entry(-1, document, language, None, 0, "text", "", line, [], "", None, False) for line in lines]


def similarities(text: str, facts: list[Fact]) -> list[float]:
    """The cosine of a text with each fact. A fact is encoded the first time that it is compared."""
    new = [fact for fact in dict.fromkeys(facts) if fact.vector is None]
    vector, *vectors = encode([text, *(fact.text for fact in new)])
    for fact, own in zip(new, vectors, strict=True):
        fact.vector = own
    return [float(vector @ fact.vector) for fact in facts if fact.vector is not None]


def _whole_sentences(text: str) -> list[str]:
    """A quotation stays in one piece."""
    whole: list[str] = []
    for line in text.split("\n"):
        start = len(whole)
        for sentence in sentences(line):
            if len(whole) > start and (len(re.findall('["“”]', whole[-1])) % 2 or whole[-1].endswith("；")):
                whole[-1] += sentence if whole[-1][-1] in "。！？；" else f" {sentence}"
            else:
                whole.append(sentence)
    return whole
