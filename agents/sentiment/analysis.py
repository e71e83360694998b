"""Reads messages in batches: always with the built-in classifier, whose vectors the inbox needs, and then a model."""

from collections.abc import Iterator, Sequence
from concurrent.futures import as_completed
from contextlib import suppress
from itertools import islice

from langchain_core.runnables.config import ContextThreadPoolExecutor

from agents.core.context import Context, Stopped
from agents.profile.records import Profile
from agents.sentiment import connected
from agents.sentiment.classifier.readings import classify
from agents.sentiment.state import Message, Reading

BATCH_BYTES = 25_000  # a second or two of work, so that Stop takes effect soon
_ROUNDS = 3  # of parallel calls between two checks for Stop


def calls_needed(messages: Sequence[Message], context: Context) -> int:
    """Repairs and retries come on top."""
    return sum(1 for _ in connected.grouped(_for_model(messages), context)) if context.model else 0


def read(messages: Sequence[Message], profile: Profile, context: Context) -> Iterator[dict[Message, Reading]]:
    """The readings, a group at a time, until all are done or the user stops the run."""

    def classified(some: list[Message]) -> dict[Message, Reading]:
        return dict(zip(some, classify(some, profile.language), strict=True))

    for_model = _for_model(messages) if context.model else []
    taken = set(for_model)
    for batch in _batches([message for message in messages if message not in taken]):
        if context.stopping:
            return
        yield classified(batch)
    groups = connected.grouped(for_model, context)
    with ContextThreadPoolExecutor(context.parallel_calls) as pool:
        while not context.stopping and (some := list(islice(groups, _ROUNDS * context.parallel_calls))):
            given = [connected.MessageGroup(profile, classified(group), room) for group, room in some]
            for call in as_completed([pool.submit(connected.read, group, context) for group in given]):
                with suppress(Stopped):  # the calls that had been answered by then still count
                    yield call.result()


def _for_model(messages: Sequence[Message]) -> list[Message]:
    return [message for message in dict.fromkeys(messages) if message.words and not message.automatic]


def _batches(messages: list[Message]) -> Iterator[list[Message]]:
    start = size = 0
    for end, message in enumerate(messages, 1):
        size += len(message.words.encode())
        if size >= BATCH_BYTES or end == len(messages):
            yield messages[start:end]
            start, size = end, 0
