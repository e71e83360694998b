"""Questions and their answers in prose: a question as a heading or a paragraph, and the text that follows it."""

import re
from collections.abc import Iterator
from itertools import groupby

from agents.profile.finding.sentences import Sentence, joined, source_of
from agents.profile.records import Answer
from agents.profile.terms import WORDS

_LABEL = re.compile(r"^(?:Q\d*|A\d*|Question|Answer|Hỏi|Đáp|Trả lời|问|問|答)\s*[:：.]\s*", re.IGNORECASE)
_LONGEST = 600  # bytes of an answer, after which no sentence is added


def answers_in(sentences: list[Sentence]) -> Iterator[Answer]:
    for _, group in groupby(sentences, lambda sentence: sentence.section):
        section = list(group)
        question = section[0].heading if _asks(section[0].heading) else ""
        told: list[Sentence] = []
        for sentence in section:
            is_rhetorical = told and told[-1].passage is sentence.passage and not _LABEL.match(sentence.text)
            if _asks(sentence.text) and not is_rhetorical:
                yield from _answer(question, told)
                question, told = sentence.text, []
            elif question and len(joined(told).encode()) < _LONGEST and not sentence.passage.until:
                told.append(sentence)
        yield from _answer(question, told)


def _asks(text: str) -> bool:
    return text.endswith(("?", "？")) and len(text) < 200


def _answer(question: str, told: list[Sentence]) -> Iterator[Answer]:
    """A question that addresses the reader ("Ready to start?") opens a pitch, and one in an article a lecture."""
    if told and not (told[0].is_aside or WORDS.has("pitch", question)):
        quote = joined(told) if all(one.has_stop for one in told) else "\n".join(one.text for one in told)
        source = source_of(told[0].passage, quote)
        yield Answer(question=_LABEL.sub("", question), text=_LABEL.sub("", quote), source=source)
