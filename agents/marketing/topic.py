"""Reads a topic: what it asks for, and how much of it the documents know."""

import re
from dataclasses import dataclass
from itertools import groupby, pairwise
from operator import attrgetter

from agents.core.encoder import encode
from agents.core.language import detect
from agents.core.lexicon import lower
from agents.core.locales import LANGUAGES, grammar
from agents.core.text import unaccent
from agents.marketing.catalogue import names_of
from agents.marketing.facts import Fact
from agents.marketing.sources import Sources
from agents.marketing.words import WORDS, joined, runs, term, terms, tokens, units

SAME_WORD = 0.75  # the cosine between a word and its synonym or translation
_NEED_NOT_BE_KNOWN = ("relations.loyal", "relations.lapsed", "incidental", "about_the_email")
_NO_SUBJECT = "#price", "#business", "#staff", "#child", "#adult", "#beginner"
_ASIDE = 0.45
_VOCABULARY = 350  # words of the nearest facts that an unknown word is compared with


@dataclass(frozen=True)
class Topic:
    text: str
    subject: str  # the text without its words about the email itself
    wishes: set[str]  # such as all, offer, story and invitation
    named: tuple[str, ...]  # products
    terms: set[str]  # its telling words, as the documents have them
    incidental: set[str]  # words such as "small", which choose no product
    unknown: list[str]  # phrases that the documents lack
    known_share: float


@dataclass
class _Word:
    """A telling word, or a syllable of one."""

    text: str
    known: bool


def read_topic(text: str, recipient: str, sources: Sources, nearest: list[Fact]) -> Topic:
    text = _with_accents(text, nearest)
    asked = lower(text)  # with a bar wherever words are cut out, so that those on either side form no pair
    for wish in reversed(WORDS.concepts("wishes").values()):
        asked = wish.sub("|", asked)
    telling = {word for word in terms(asked, ("about_the_email",)) if word in sources.having}
    phrases = [
        [_Word(word, _stands_alone(word, sources)) for word in run]
        for run in runs(_without(recipient, asked), _NEED_NOT_BE_KNOWN)
        if run[0] not in _NO_SUBJECT
    ]
    paired = _is_paired(detect(text))
    synonyms = _look_up(phrases, sources, nearest, paired=paired)
    return Topic(
        text,
        subject=" ".join(WORDS.pattern("about_the_email").sub("", asked).replace("|", "").split()) or text,
        wishes=WORDS.found("wishes", text),
        named=names_of(sources.catalogue.mentions(text)),
        terms=telling | (set(terms(asked)) & sources.name_terms) | set(terms(", ".join(synonyms))),
        incidental=set(terms(asked)) - set(terms(asked, ("incidental",))),
        unknown=[words for phrase in phrases for words in _unknown(phrase) if len(words) > 1 and words[0] != "#"],
        known_share=_known_share(phrases, paired=paired),
    )


def _without(recipient: str, text: str) -> str:
    """The documents need not know whom the email is for."""
    found = re.search(re.escape(unaccent(lower(recipient.strip()))), unaccent(text))
    return f"{text[: found.start()]}|{text[found.end() :]}" if found and found[0] else text


def _stands_alone(word: str, sources: Sources) -> bool:
    """A syllable is a known word by itself if it is foreign, or if the documents use it often."""
    uses = len(sources.having.get(term(word), ()))
    return word in sources.name_terms or uses > (0 if len(word) > 5 else 3)


def _look_up(phrases: list[list[_Word]], sources: Sources, nearest: list[Fact], *, paired: bool) -> list[str]:
    """Marks the words that the documents have, as they are or by a synonym, and returns those synonyms."""
    whole = [(p[span], word) for p in phrases for span, word in units([part.text for part in p], paired=paired)]
    for parts, word in whole:
        if term(word) in sources.having or (len(word) == 1 and any(word in fact.text for fact in nearest)):
            _mark(parts)
    lacking = [(parts, word) for parts, word in whole if _is_meaningful(word) and not any(p.known for p in parts)]
    # The encoder's sense of a chance pair of syllables is noise, so one side must be a whole word.
    spoken = [fact for fact in nearest if not (paired and _is_paired(fact.passage.language))]
    synonyms = _synonyms([word for _, word in lacking], spoken)
    for (parts, _), synonym in zip(lacking, synonyms, strict=True):
        if synonym:
            _mark(parts)
    return synonyms


def _mark(parts: list[_Word]) -> None:
    for part in parts:
        part.known = True


def _unknown(phrase: list[_Word]) -> list[str]:
    stretches = groupby(phrase, attrgetter("known"))
    return [joined([word.text for word in stretch]) for known, stretch in stretches if not known]


def _known_share(phrases: list[list[_Word]], *, paired: bool) -> float:
    """The first telling phrase says what the email is about. The rest, mostly for whom or why, count for less."""
    main = next((at for at, phrase in enumerate(phrases) if phrase[0].text[0] != "#"), len(phrases))
    known = total = 0.0
    for at, phrase in enumerate(phrases):
        # A syllable is half a word, and so is one as broad as "course" where the documents have it.
        is_half = phrase[0].known if phrase[0].text[0] == "#" else paired
        weight = (0.5 if is_half else 1) * (1 if at <= main else _ASIDE)
        known += weight * sum(word.known for word in phrase)
        total += weight * len(phrase)
    return known / total if total else 1.0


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
    vocabulary = [word for word in dict.fromkeys(theirs) if _is_meaningful(word)][:_VOCABULARY]
    if not vocabulary:
        return [""] * len(words)
    vectors = encode([*words, *vocabulary])
    cosines = vectors[: len(words)] @ vectors[len(words) :].T
    return [vocabulary[row.argmax()] if row.max() >= SAME_WORD else "" for row in cosines]


def _is_meaningful(word: str) -> bool:
    """Long enough for the encoder to make something of it. A word that stands for its synonyms needs no more."""
    return word[0] != "#" and len(word.encode()) > 2


def _is_paired(language: str) -> bool:
    return bool(grammar("marketing", language)["paired"])


def _with_accents(text: str, nearest: list[Fact]) -> str:
    """Vietnamese typed without accents gets those that the documents and the grammar give its words."""
    if not text.isascii() or not _is_paired(detect(text)):
        return text
    known = [*(str(grammar("marketing", code)) for code in LANGUAGES), *(f"{f.heading} {f.text}" for f in nearest)]
    words = [word[0] for source in known for word in tokens(source)]
    common = (word[0] for code in LANGUAGES for word in tokens(grammar("marketing", code)["common"]))
    spelling = {unaccent(word): word for word in (*words, *common)}
    pairs = {(unaccent(a), unaccent(b)): (a, b) for a, b in pairwise(words)}
    typed = [word[0] for word in tokens(text)]
    restored = [spelling.get(word, word) for word in typed]
    at = 0
    while at < len(typed) - 1:
        if pair := pairs.get((typed[at], typed[at + 1])):
            restored[at : at + 2] = pair
        at += 2 if pair else 1
    return " ".join(restored)
