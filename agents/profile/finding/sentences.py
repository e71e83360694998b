"""A source's prose, sentence by sentence, each knowing the one before it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from urllib.parse import unquote, urlsplit

from agents.core.text import sentences
from agents.library.shelf import Entry
from agents.profile.records import Source
from agents.profile.terms import WORDS

_NUMBERING = re.compile(r"^(?:(?:\d+(?:\.\d+)*|[IVX]+|[A-Z])[.)] |[\d一二三四五六七八九十]+、|（.）)")
_BULLET = re.compile(r"^(?:[-–*+•✓✔☑►→]+ ?(?![\d$])|\d\d?[.)] )")
_QUOTATION = re.compile(r"[\"“「][^\"”」]{30}")
_STOP = re.compile('[.!?。！？]["”)]?$')


@dataclass(eq=False)
class Sentence:
    text: str
    passage: Entry
    previous: "Sentence | None" = field(default=None, repr=False)  # in its paragraph

    @property
    def headings(self) -> list[str]:
        """Those above it, outermost first, without their numbers."""
        return [_NUMBERING.sub("", line) for line in self.passage.heading.splitlines()]

    @property
    def heading(self) -> str:
        return "".join(self.headings[-1:])

    @property
    def section(self) -> tuple[str, str, str]:
        return self.passage.document, self.passage.url, self.passage.heading

    @property
    def is_aside(self) -> bool:
        """Whether it stands in an article, a privacy policy or the like, which say little of what is on offer."""
        return is_aside(self.passage.url, self.passage.heading)

    @cached_property
    def is_story(self) -> bool:
        """Whether it is in a customer's story. On a site a heading is not enough, as a footer may follow it."""
        passage = self.passage
        if WORDS.has("testimony", passage.text) or (passage.url and _QUOTATION.match(passage.text)):
            return True
        return WORDS.has("story", passage.heading) and (not passage.url or WORDS.has("as_a_customer", passage.text))

    @property
    def has_stop(self) -> bool:
        return bool(_STOP.search(self.text))

    @cached_property
    def depends_on_previous(self) -> bool:
        """Whether it makes sense only after another sentence: "It costs $45.", "Valid until May 1."."""
        return WORDS.opens("leans", self.text)


SentenceGroup = list[Sentence]


@lru_cache(maxsize=1024)
def is_aside(url: str, heading: str) -> bool:
    path = re.sub(r"[\W_]+", " ", unquote(urlsplit(url).path))
    return bool(url) and (WORDS.has("aside", path) or any(WORDS.opens("aside", line) for line in heading.splitlines()))


def sentences_of(entries: Iterable[Entry]) -> Iterator[Sentence]:
    last: Sentence | None = None
    for entry in entries:
        if not entry.cells and entry.kind != "heading":
            for text in _split(entry.text):
                same = last and (last.passage.document, last.passage.paragraph) == (entry.document, entry.paragraph)
                yield (last := Sentence(text, entry, last if same else None))


def sentence_groups(found: Iterable[Sentence]) -> Iterator[SentenceGroup]:
    """Each sentence that stands alone, with those that depend on it."""
    group: SentenceGroup = []
    for sentence in found:
        if group and not (sentence.depends_on_previous and sentence.previous is group[-1]):
            yield group
            group = []
        group.append(sentence)
    if group:
        yield group


def joined(parts: Iterable[Sentence | str]) -> str:
    """As one text. Chinese has no space after its stops."""
    return re.sub(r"(?<=[。！？；]) ", "", " ".join(part if isinstance(part, str) else part.text for part in parts))


def source_of(passage: Entry, quote: str) -> Source:
    return Source(document=passage.document, page=passage.page, url=passage.url, quote=quote, passage=passage.id)


def _split(text: str) -> list[str]:
    found: list[str] = []
    for line in text.split("\n"):
        start = len(found)
        for sentence in sentences(_BULLET.sub("", line)):
            if len(found) > start and _runs_on(found[-1], sentence):
                found[-1] += sentence if found[-1][-1] in "。！？；" else f" {sentence}"
            else:
                found.append(sentence)
    return found


def _runs_on(text: str, rest: str) -> bool:
    """An open quotation, a semicolon, or a full stop that ended only an abbreviation: "Acme Co. in 2014"."""
    in_quotation = len(re.findall('["“”]', text)) % 2 == 1 and len(text) < 400
    return in_quotation or text.endswith("；") or (text.endswith(".") and not rest[0].isupper() and rest[0].isalnum())
