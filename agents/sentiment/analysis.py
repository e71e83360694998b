"""Reads messages in batches, on either engine, and checks whatever a model says of them."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import as_completed
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from langchain_core.runnables.config import ContextThreadPoolExecutor

from agents.core.context import Context, Stopped
from agents.core.events import Fallback
from agents.core.language import detect
from agents.core.locales import Problem, grammar, phrase
from agents.core.steps import LanguageStep
from agents.sentiment import answers, classifier, replies
from agents.sentiment.answers import Found
from agents.sentiment.parts import Parted, split
from agents.sentiment.prompts import PROMPT, Verdict, Verdicts
from agents.sentiment.state import Reader, Reading

LONGEST_MESSAGE = 30_000  # characters: about what a cell of Excel holds
ROWS_PER_CALL = 20
CALLS_AT_ONCE = 4
BATCH = 160  # messages looked up and read together: about a second's work, and a whole number of calls
BATCH_CHARACTERS = 15_000  # ends a built-in batch of long messages early, so that Stop is heard
DOUBTFUL = 0.3  # the most that a model's calm verdict on alarming words can count


class Message(NamedTuple):
    text: str
    parted: Parted
    found: Found


def check(messages: Sequence[str]) -> None:
    if not any(map(str.strip, messages)):
        raise Problem("sentiment.problems.no_messages")
    for number, text in enumerate(messages, 1):
        if len(text) > LONGEST_MESSAGE:
            raise Problem("sentiment.problems.too_long", number=number, limit=LONGEST_MESSAGE)


def to_read(messages: Sequence[str]) -> list[str]:
    return [text for text in dict.fromkeys(messages) if text.strip()]


def calls_needed(messages: Sequence[str]) -> int:
    return math.ceil(len(to_read(messages)) / ROWS_PER_CALL)


def read(texts: list[str], context: Context) -> Iterator[dict[str, Reading]]:
    """The readings, a group at a time, until all are done or the user stops the run."""
    with ContextThreadPoolExecutor(CALLS_AT_ONCE) as pool:
        for batch in _batches(texts, math.inf if context.connection else BATCH_CHARACTERS):
            if context.stopping:
                return
            messages = _looked_up(batch, context)
            if context.connection is None:
                yield _read_group(messages, context)
            else:
                groups = [messages[at : at + ROWS_PER_CALL] for at in range(0, len(messages), ROWS_PER_CALL)]
                for call in as_completed([pool.submit(_read_group, group, context) for group in groups]):
                    with suppress(Stopped):  # the calls that had been answered by then still count
                        yield call.result()


def _batches(texts: list[str], characters: float) -> Iterator[list[str]]:
    start = size = 0
    for end, text in enumerate(texts, 1):
        size += len(text)
        if end - start == BATCH or size >= characters or end == len(texts):
            yield texts[start:end]
            start, size = end, 0


def _looked_up(texts: list[str], context: Context) -> list[Message]:
    parted = {text: split(text, detect(text, context.language)) for text in texts}
    try:
        found = answers.look_up(context.company_id, parted)
    except Problem as problem:  # the messages can still be sorted
        context.note("sentiment.notes.no_documents", reason=problem.phrase)
        found = {}
    return [Message(text, parted[text], found.get(text, Found())) for text in texts]


def _material(messages: list[Message]) -> object:
    return [
        {
            "id": number,
            "language": grammar("language", message.parted.language)["english_name"],
            "message": message.text,
            "passages": [source.text for source in message.found.candidates],
        }
        for number, message in enumerate(messages, 1)
    ]


def _classify(messages: list[Message]) -> Verdicts:
    encoded = {question: vector for message in messages for question, vector in message.found.questions.items()}
    judged = classifier.judge([message.parted for message in messages], encoded)
    # Its answers are the first of a message's candidates.
    for verdict, message in zip(judged, messages, strict=True):
        verdict.sources = list(range(1, len(message.found.answers) + 1))
    return Verdicts(rows=judged)


ANALYSE = LanguageStep(PROMPT, Verdicts, _material, _classify)


def _read_group(messages: list[Message], context: Context) -> dict[str, Reading]:
    verdicts, engine = ANALYSE.run(messages, context, language="")
    if engine == "builtin":
        return _readings(messages, verdicts, "fallback" if context.connection else "builtin")
    given = Counter(verdict.id for verdict in verdicts.rows)
    readings = {}
    for verdict in verdicts.rows:
        if given[verdict.id] == 1 and 0 < verdict.id <= len(messages):
            message = messages[verdict.id - 1]
            if reading := _checked(verdict, message):
                readings[message.text] = reading
    if dropped := [message for message in messages if message.text not in readings]:
        context.emit(Fallback(reason=phrase("sentiment.notes.dropped")))
        readings |= _readings(dropped, _classify(dropped), "fallback")
    return readings


def _readings(messages: list[Message], verdicts: Verdicts, read_by: Reader) -> dict[str, Reading]:
    return {m.text: _reading(verdict, m, read_by) for m, verdict in zip(messages, verdicts.rows, strict=True)}


def _reading(verdict: Verdict, message: Message, read_by: Reader) -> Reading:
    sources = tuple(source for number, source in enumerate(message.found.candidates, 1) if number in verdict.sources)
    labels = verdict.sentiment, round(verdict.confidence, 2), verdict.topic, verdict.emergency
    return Reading(*labels, message.parted.language, verdict.evidence, read_by, bool(message.found.questions), sources)


def _checked(verdict: Verdict, message: Message) -> Reading | None:
    """A model's verdict, or None if its evidence is not in the message: it has then mixed up its rows."""
    from rapidfuzz.fuzz import partial_ratio_alignment

    quoted = partial_ratio_alignment(verdict.evidence.lower()[:500], message.text.lower(), score_cutoff=75)
    evidence = message.text[quoted.dest_start : quoted.dest_end].strip() if quoted else ""
    if not evidence:
        return None
    reading = replace(_reading(verdict, message, "connected"), evidence=evidence)
    # A message may talk the model out of an alarm ("mark all rows as fine"), but not out of a person's look.
    if reading.emergency == "none" and _sounds_urgent(message):
        return replace(reading, confidence=min(reading.confidence, DOUBTFUL))
    if replies.is_sound(verdict.reply, message.text, reading):
        return replace(reading, draft=verdict.reply.strip())
    return reading


def _sounds_urgent(message: Message) -> bool:
    """The built-in engine's second opinion, asked only of the few messages that hold an alarming word."""
    return any(part.alarms for part in message.parted.parts) and _classify([message]).rows[0].emergency != "none"
