"""Finds the passages of a company's documents that answer its customers' questions."""

from collections.abc import Mapping
from functools import cache, lru_cache
from typing import NamedTuple

from agents.core.encoder import Vectors
from agents.core.language import detect
from agents.core.locales import grammar
from agents.core.text import words_of
from agents.library.search import Hit, search
from agents.library.words import stem
from agents.sentiment.cues import plain, words_in
from agents.sentiment.parts import Parted, encode_tidied
from agents.sentiment.state import Source

MAX_QUESTIONS = 3  # of one message
_CANDIDATES = 10
_NEAR, _VERY_NEAR = 0.15, 0.66  # cosines: enough when all the words are there, and when some are not
_SHOWN_TO_MODEL = 3  # for each question


class Found(NamedTuple):
    questions: Mapping[str, Vectors] = {}  # tidied, each with its vector
    answers: tuple[Source, ...] = ()  # sure enough for the built-in engine to quote
    candidates: tuple[Source, ...] = ()  # for a model to choose from


def look_up(company_id: str, messages: Mapping[str, Parted]) -> dict[str, Found]:
    """What the documents hold for each message that asks something."""
    asked = {text: _questions(message) for text, message in messages.items()}
    queries = list(dict.fromkeys(question for questions in asked.values() for question in questions))
    if not queries:
        return {}
    encoded = encode_tidied(queries)
    vectors = dict(zip(queries, encoded, strict=True))
    hits = dict(zip(queries, search(company_id, queries, _CANDIDATES, vectors=encoded), strict=True))
    found = {}
    for text, questions in asked.items():
        language = messages[text].language
        answers = [hit for question in questions if (hit := _answer(question, language, hits[question]))]
        nearest = [hit for question in questions for hit in hits[question][:_SHOWN_TO_MODEL]]
        found[text] = Found(
            {question: vectors[question] for question in questions}, _sources(answers), _sources(answers + nearest)
        )
    return found


def _questions(message: Parted) -> list[str]:
    return [sentence for sentence in message.questions if words_of(sentence)][-MAX_QUESTIONS:]


def _answer(question: str, language: str, hits: list[Hit]) -> Hit | None:
    """Being near in meaning is not enough: "How much is the sushi?" is near the price of every dish.

    The passage must also speak of what is asked, and use nearly all of the question's other words.
    """
    words = words_in(language)
    if words.pattern("questions.personal").search(question):
        return None
    subjects, rest = set(), question
    for subject in words.merged("subjects"):
        if (asked := words.pattern(f"subjects.{subject}.asked")).search(question):
            subjects.add(subject)
            rest = asked.sub(" ", rest)
    wanted = _stems(rest) - _filler(language)
    for hit in hits:
        passage = _passage(hit.heading, hit.text, language)
        if hit.similarity < _NEAR or not subjects <= passage.subjects:
            continue
        missing = wanted - passage.stems
        if not missing and (subjects or wanted):
            return hit
        if hit.similarity >= _VERY_NEAR and (passage.language != language or len(missing) <= len(wanted) / 2):
            return hit
    return None


class _Passage(NamedTuple):
    language: str
    subjects: set[str]  # that it tells of
    stems: set[str]


@lru_cache(maxsize=1024)  # an inbox's questions find the same passages again and again
def _passage(heading: str, text: str, asked_in: str) -> _Passage:
    language, text = detect(text, asked_in), plain(text)
    words = words_in(language)
    subjects = {name for name in words.merged("subjects") if words.pattern(f"subjects.{name}.told").search(text)}
    return _Passage(language, subjects, _stems(f"{plain(heading)} {text}"))


@cache
def _filler(language: str) -> set[str]:
    return _stems(grammar("sentiment", language)["questions"]["filler"])


def _stems(text: str) -> set[str]:
    return set(map(stem, words_of(text)))


def _sources(hits: list[Hit]) -> tuple[Source, ...]:
    return tuple(dict.fromkeys(Source(hit.document, hit.page, hit.text) for hit in hits))
