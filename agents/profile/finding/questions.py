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
        question = section[0].heading if _is_question(section[0].heading) else ""
        answer: list[Sentence] = []
        for sentence in section:
            is_rhetorical = answer and answer[-1].passage is sentence.passage and not _LABEL.match(sentence.text)
            if _is_question(sentence.text) and not is_rhetorical:
                yield from _answer(question, answer)
                question, answer = sentence.text, []
            elif question and len(joined(answer).encode()) < _LONGEST and not sentence.passage.until:
                answer.append(sentence)
        yield from _answer(question, answer)


def _is_question(text: str) -> bool:
    return text.endswith(("?", "？")) and len(text) < 200


def _answer(question: str, answer: list[Sentence]) -> Iterator[Answer]:
    """Nothing for a sales pitch ("Ready to start?") or for a question in an article."""
    if answer and not (answer[0].is_aside or WORDS.has("pitch", question) or _is_web_copy(question, answer[0])):
        quote = joined(answer) if all(one.has_stop for one in answer) else "\n".join(one.text for one in answer)
        source = source_of(answer[0].passage, quote)
        yield Answer(question=_LABEL.sub("", question), text=_LABEL.sub("", quote), source=source)


def _is_web_copy(question: str, answer: Sentence) -> bool:
    """Whether it is a page's rhetorical question: "Going on holiday?".

    A page's lists of questions arrive as rows. One that stands alone counts only if it is labelled as a question, or
    is a heading in the form of a customer's question.
    """
    url = answer.passage.url
    if not url or url.lower().endswith(".pdf") or _LABEL.match(question):
        return False
    return question != answer.heading or not WORDS.has("question", question)
