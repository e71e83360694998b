"""Finds the passages of a company's documents that answer its customers' questions."""

from collections.abc import Mapping
from typing import NamedTuple

from agents.core.encoder import Vectors, encode
from agents.core.language import detect
from agents.core.locales import grammar
from agents.core.text import sentences, words_of
from agents.library.search import Hit, search
from agents.library.words import stem
from agents.sentiment.cues import cues_for, pattern, plain
from agents.sentiment.spelling import tidy
from agents.sentiment.state import Source

MAX_QUESTIONS = 3  # of one message
_LONGEST_QUESTION = 300  # characters; of a sentence that runs on, its end is what asks
_CANDIDATES = 10
_NEAR, _VERY_NEAR = 0.15, 0.66  # cosines: enough when all the words are there, and when some are not
_SHOWN_TO_MODEL = 3  # for each question


class Found(NamedTuple):
    questions: Mapping[str, Vectors] = {}  # tidied, each with its vector
    answers: tuple[Source, ...] = ()  # sure enough for the built-in engine to quote
    candidates: tuple[Source, ...] = ()  # for a model to choose from


def look_up(company_id: str, languages: Mapping[str, str]) -> dict[str, Found]:
    """What the documents hold for each message that asks something. `languages` gives each message's language."""
    asked = {text: _questions(text, language) for text, language in languages.items()}
    queries = list(dict.fromkeys(question for questions in asked.values() for question in questions))
    if not queries:
        return {}
    encoded = encode(queries)
    vectors = dict(zip(queries, encoded, strict=True))
    hits = dict(zip(queries, search(company_id, queries, _CANDIDATES, vectors=encoded), strict=True))
    found = {}
    for text, questions in asked.items():
        answers = [hit for question in questions if (hit := _answer(question, languages[text], hits[question]))]
        nearest = [hit for question in questions for hit in hits[question][:_SHOWN_TO_MODEL]]
        found[text] = Found(
            {question: vectors[question] for question in questions}, _sources(answers), _sources(answers + nearest)
        )
    return found


def _questions(text: str, language: str) -> list[str]:
    tidied = (tidy(sentence[-_LONGEST_QUESTION:], language) for sentence in sentences(text))
    questions = [s for s in tidied if cues_for(language).asks(s) and words_of(s)]
    return questions[-MAX_QUESTIONS:]


def _answer(question: str, language: str, hits: list[Hit]) -> Hit | None:
    """Being near in meaning is not enough: "How much is the sushi?" is near the price of every dish.

    The passage must also speak of what is asked, and use nearly all of the question's other words.
    """
    own = grammar("sentiment", language)
    if pattern(own["questions"]["personal"]).search(question):
        return None
    subjects, rest = [], question
    for name, subject in own["subjects"].items():
        if pattern(subject["asked"]).search(question):
            subjects.append(name)
            rest = pattern(subject["asked"]).sub(" ", rest)
    wanted = _stems(rest) - _stems(own["questions"]["filler"])
    for hit in hits:
        if hit.similarity < _NEAR:
            continue
        written_in, text = detect(hit.text, language), plain(hit.text)
        told = grammar("sentiment", written_in)["subjects"]
        if not all(pattern(told[name]["told"]).search(text) for name in subjects):
            continue
        missing = wanted - _stems(plain(f"{hit.heading} {hit.text}"))
        if not missing and (subjects or wanted):
            return hit
        if hit.similarity >= _VERY_NEAR and (written_in != language or len(missing) <= len(wanted) / 2):
            return hit
    return None


def _stems(text: str) -> set[str]:
    return set(map(stem, words_of(text)))


def _sources(hits: list[Hit]) -> tuple[Source, ...]:
    return tuple(dict.fromkeys(Source(hit.document, hit.page, hit.text) for hit in hits))
