"""Reads a topic: what it asks for, and how much of it the documents know."""

from dataclasses import dataclass, field

from agents.core.encoder import encode
from agents.core.language import detect
from agents.core.locales import LANGUAGES, grammar
from agents.core.text import unaccent
from agents.library.lexicon import lower
from agents.marketing.facts import Fact
from agents.marketing.sources import Sources
from agents.marketing.words import IS_CHINESE, WORDS, runs, term, terms, tokens, units

SAME_WORD = 0.83  # the cosine between a word and its synonym or translation
_VOCABULARY = 350  # words of the nearest facts that an unknown word is compared with


@dataclass
class Topic:
    text: str
    wishes: set[str]  # all, offer, story, invitation, about
    named: list[str]  # products
    terms: set[str] = field(default_factory=set)  # its telling words, as the documents have them
    unknown: list[str] = field(default_factory=list)  # those that the documents lack
    known_share: float = 1.0


def read_topic(text: str, sources: Sources, nearest: list[Fact]) -> Topic:
    text = _with_accents(text, nearest)
    mentions = sources.mentions(text)
    topic = Topic(text, WORDS.found("wishes", text), list(dict.fromkeys(mention.product for mention in mentions)))
    subject = lower(text)
    for mention in mentions:
        subject = subject[: mention.start] + "|" * (mention.end - mention.start) + subject[mention.end :]
    for pattern in WORDS.pattern("about_the_email"), *WORDS.concepts("wishes").values():
        subject = pattern.sub("|", subject)
    topic.terms = {word for word in terms(subject) if word in sources.having}
    _weigh(topic, runs(WORDS.pattern("occasion").sub("|", subject)), sources, nearest)
    return topic


def _weigh(topic: Topic, found: list[list[str]], sources: Sources, nearest: list[Fact]) -> None:
    paired = _is_paired(detect(topic.text))
    in_names = {word for product in sources.products.values() for word in product.name_terms}
    known = [[word in in_names and (len(word) > 3 or not paired) for word in run] for run in found]
    lacking = []
    for run, marks in zip(found, known, strict=True):
        for span, word in units(run, paired=paired):
            if term(word) in sources.having or (len(word) == 1 and any(word in fact.text for fact in nearest)):
                marks[span.start : span.stop] = [True] * len(span)
            elif word[0] != "#":
                lacking.append((marks, span, word))
        for at, word in enumerate(run):  # a foreign word is whole by itself
            marks[at] = marks[at] or (len(word) > 5 and term(word) in sources.having)
    lacking = [(marks, span, word) for marks, span, word in lacking if not any(marks[at] for at in span)]
    for (marks, span, _), synonym in zip(lacking, _synonyms([word for *_, word in lacking], nearest), strict=True):
        if synonym:
            marks[span.start : span.stop] = [True] * len(span)
            topic.terms.update(terms(synonym))
    total = missing = 0.0
    for run, marks in zip(found, known, strict=True):
        weight = 0.5 if paired or (run[0][0] == "#" and marks[0]) else 1  # a syllable, or as broad a word as "course"
        total, missing = total + weight * len(run), missing + weight * marks.count(False)
        gap = "" if IS_CHINESE.match(run[0]) else " "
        stretches = gap.join("|" if mark else word for word, mark in zip(run, marks, strict=True)).split("|")
        topic.unknown += [words for stretch in stretches if len(words := stretch.strip()) > 1 and words[0] != "#"]
    topic.known_share = 1 - missing / total if total else 1.0


def _synonyms(words: list[str], nearest: list[Fact]) -> list[str]:
    """For each word, one in the documents that means the same, in whatever language; or nothing."""
    if not words:
        return []
    theirs = (
        word
        for fact in nearest
        for run in runs(f"{fact.text}, {fact.heading}")
        for _, word in units(run, paired=_is_paired(fact.passage.language))
    )
    vocabulary = [word for word in dict.fromkeys(theirs) if word[0] != "#" and len(word) > 1][:_VOCABULARY]
    if not vocabulary:
        return [""] * len(words)
    vectors = encode([*words, *vocabulary])
    cosines = vectors[: len(words)] @ vectors[len(words) :].T
    return [vocabulary[row.argmax()] if row.max() >= SAME_WORD else "" for row in cosines]


def _is_paired(language: str) -> bool:
    return bool(grammar("marketing", language)["paired"])


def _with_accents(text: str, nearest: list[Fact]) -> str:
    """Vietnamese typed without accents gets those that the documents and the grammar give its words."""
    if not text.isascii() or not _is_paired(detect(text)):
        return text
    known = [*(str(grammar("marketing", code)) for code in LANGUAGES), *(f"{f.heading} {f.text}" for f in nearest)]
    words = [word[0] for source in known for word in tokens(source)]
    spelling = {unaccent(word): word for word in words}
    pairs = {(unaccent(a), unaccent(b)): (a, b) for a, b in zip(words, words[1:], strict=False)}  # noqa: RUF007
    typed = [word[0] for word in tokens(text)]
    restored = [spelling.get(word, word) for word in typed]
    at = 0
    while at < len(typed) - 1:
        if pair := pairs.get((typed[at], typed[at + 1])):
            restored[at : at + 2] = pair
        at += 2 if pair else 1
    return " ".join(restored)
