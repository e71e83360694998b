"""Reads a topic: what it asks for, and how much of it the documents know."""

import re
from dataclasses import dataclass, field
from functools import cache
from itertools import groupby, pairwise
from operator import itemgetter

import numpy as np

from agents.core.encoder import Vectors, encode
from agents.core.language import detect
from agents.core.lexicon import lower
from agents.core.locales import DEFAULT_LANGUAGE, LANGUAGES, grammar
from agents.core.text import CHINESE, unaccent
from agents.marketing.facts import Fact
from agents.marketing.products import Product
from agents.marketing.sources import Sources
from agents.marketing.words import WORDS, runs, term, terms, tokens, units

SAME_WORD = 0.85  # the cosine between a word and its synonym or translation
_ASIDE = 0.45
_VOCABULARY = 350  # words of the nearest facts that an unknown word is compared with


@dataclass
class Topic:
    text: str
    wishes: set[str]  # all, offer, story, invitation, about
    named: list[str]  # products
    terms: set[str] = field(default_factory=set)  # its telling words, as the documents have them
    incidental: set[str] = field(default_factory=set)  # words such as "small", which choose no product
    unknown: list[str] = field(default_factory=list)  # those that the documents lack
    known_share: float = 1.0
    points_at_product: bool = False


def read_topic(text: str, recipient: str, sources: Sources, nearest: list[Fact]) -> Topic:
    text = _with_accents(text, nearest)
    mentions = sources.mentions(text)
    topic = Topic(text, WORDS.found("wishes", text), list(dict.fromkeys(mention.product for mention in mentions)))
    subject = lower(text)
    for wish in reversed(WORDS.concepts("wishes").values()):
        subject = wish.sub("|", subject)
    in_names = {word for product in sources.products.values() for word in product.name_terms}
    topic.terms = {word for word in terms(subject, ("about_the_email",)) if word in sources.having}
    topic.terms |= {word for word in terms(subject) if word in in_names}
    topic.incidental = set(terms(subject)) - set(terms(subject, ("incidental",)))
    if at := re.search(re.escape(unaccent(lower(recipient.strip()))) or "(?!)", unaccent(subject)):
        subject = f"{subject[: at.start()]}|{subject[at.end() :]}"
    found = [run for run in runs(subject, ("incidental", "about_the_email")) if run != ["#price"]]
    _weigh(topic, found, _known(topic, found, sources, nearest, in_names))
    main = next((run for run in found if run[0][0] != "#"), [])
    topic.points_at_product = any(_points_at(main, product) for product in sources.products.values())
    return topic


def _points_at(main: list[str], product: Product) -> bool:
    """Whether the topic's main words are a product's own, or start its name: "decaf", "mật ong nguyên chất"."""
    words = terms(_joined(main))
    starts_name = len(main) > 1 and lower(product.name).startswith(" ".join(main[:2])) and not "".join(main).isascii()
    return starts_name or (bool(words) and product.description_terms.issuperset(words))


def _known(
    topic: Topic, found: list[list[str]], sources: Sources, nearest: list[Fact], in_names: set[str]
) -> list[list[bool]]:
    """For each word or syllable, whether the documents have it. The synonyms found join the topic's terms."""
    paired = _is_paired(detect(topic.text))
    # A syllable is a word by itself if it is foreign, or if the documents use it often.
    known = [
        [(len(w) > 3 and w in in_names) or len(sources.having.get(term(w), ())) > (0 if len(w) > 5 else 3) for w in run]
        for run in found
    ]
    lacking = []
    for run, marks in zip(found, known, strict=True):
        for span, word in units(run, paired=paired):
            if term(word) in sources.having or (len(word) == 1 and any(word in fact.text for fact in nearest)):
                marks[span] = [True] * len(marks[span])
            elif word[0] != "#":
                lacking.append((marks, span, word))
    # The encoder's sense of a chance pair of syllables is noise, so one side must be a whole word.
    spoken = [fact for fact in nearest if not (paired and _is_paired(fact.passage.language))]
    lacking = [(marks, span, word) for marks, span, word in lacking if not any(marks[span])]
    for (marks, span, _), synonym in zip(lacking, _synonyms([word for *_, word in lacking], spoken), strict=True):
        if synonym:
            marks[span] = [True] * len(marks[span])
            topic.terms.update(terms(synonym))
    return known


def _weigh(topic: Topic, found: list[list[str]], known: list[list[bool]]) -> None:
    """The first telling run says what the email is about. The rest mostly say for whom or why, and count for less."""
    paired = _is_paired(detect(topic.text))
    main = next((at for at, run in enumerate(found) if run[0][0] != "#"), len(found))
    had, lacking = 0.0, {}
    for at, (run, marks) in enumerate(zip(found, known, strict=True)):
        weight = 0.5 if paired or run[0][0] == "#" else 1  # a syllable, or as broad a word as "course"
        weight *= 1 if at <= main else _ASIDE
        had += weight * sum(marks)
        for is_known, stretch in groupby(zip(run, marks, strict=True), key=itemgetter(1)):
            if not is_known:
                words = [word for word, _ in stretch]
                lacking[_joined(words)] = weight * len(words)
    topic.unknown = [words for words in lacking if len(words) > 1 and words[0] != "#"]
    if not topic.terms or topic.terms - {"#course", "#event"}:  # a course can be about any idea
        for unknown, share in zip(topic.unknown, _thingness(topic.unknown), strict=True):
            lacking[unknown] *= share
    topic.known_share = had / (had + sum(lacking.values())) if lacking else 1.0


def _thingness(phrases: list[str]) -> list[float]:
    """From 1 for something that could be sold ("scooters") down to almost 0 for a mere idea ("reassure")."""
    if not phrases:
        return []
    vectors = encode(phrases)
    things, ideas = (np.sort(vectors @ _examples(kind).T)[:, -3:].mean(axis=1) for kind in ("things", "ideas"))
    return list(np.clip(1 + (things - ideas) / 0.13, 0.1, 1))


@cache
def _examples(kind: str) -> Vectors:
    return encode(grammar("marketing", DEFAULT_LANGUAGE)[kind].split())


def _joined(words: list[str]) -> str:
    return ("" if words and CHINESE.match(words[0]) else " ").join(words)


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
