"""A page's questions with their answers."""

import re
from collections import Counter
from dataclasses import dataclass, field

from agents.library.blocks import Block
from agents.library.tables import row_text
from agents.library.web.layout import NAMED, PLAIN, Layout, Line
from agents.library.web.listing import as_one_text
from agents.library.web.short_texts import WORDS, is_interface_text, trimmed

_LONGEST_ANSWER = 900  # what follows stays as ordinary text
_LABEL = re.compile(r"^(?:[QA]\d{0,2}|Question|Answer|Hỏi|Đáp|Trả lời|[问問答])\s*[:：.)、]\s*", re.IGNORECASE)


@dataclass
class FaqEntry:
    text: str
    answer: str
    lines: list[Line] = field(default_factory=list)

    def as_block(self, url: str) -> Block:
        cells = [("question", self.text), ("answer", self.answer)]
        return Block(row_text(cells), cells=cells, url=url)


def questions_in(layout: Layout) -> list[FaqEntry]:
    """Only questions that share their style with others count, as one alone is a slogan ("Ready to book?")."""
    asked = [line for line in layout.lines if not (line.zone or line.is_form_label) and _is_question(line)]
    styles = Counter((line.level, line.box.style) for line in asked)
    is_announced = bool(asked) and any(
        len(line.text) < 60 and not line.is_control and WORDS.has("faq", line.text) for line in layout.lines
    )
    asked = [
        line
        for line in asked
        if styles[line.level, line.box.style] >= (2 if is_announced and line.level < PLAIN else 3)
    ]
    ends = [line.at for line in asked[1:]] + [len(layout.lines)]
    return [found for line, end in zip(asked, ends, strict=False) if (found := _with_answer(layout, line, end))]


def _is_question(line: Line) -> bool:
    text = (line.lead or line.text).rstrip(" +-–")
    leaves_page = line.link and "#" not in line.link and not line.link.startswith("javascript")
    return len(text) < 220 and text.endswith(("?", "？")) and not leaves_page and not WORDS.opens("invitation", text)


def _with_answer(layout: Layout, question: Line, end: int) -> FaqEntry | None:
    parts = [question.text[len(question.lead) :].strip()] if question.lead else []
    box = next(
        box
        for box in question.box.outwards()
        if box.end > question.at + 1 - len(parts) and _holds_an_answer(layout, box.end, question, parts)
    )
    lines = [question]
    for line in layout.lines[question.at + 1 : min(box.end, end)]:
        is_next_heading = line.level <= min(question.level, NAMED) and line.is_title
        if line.zone or is_next_heading or (parts and sum(map(len, parts)) + len(line.text) > _LONGEST_ANSWER):
            break
        lines.append(line)
        if not is_interface_text(line.text) and not ("button" in line.hints and line.is_control):
            parts.append(line.text.lstrip("-•*· "))
    answer = _LABEL.sub("", as_one_text(parts))
    asked = _LABEL.sub("", trimmed((question.lead or question.text).rstrip(" +")).lstrip("+ "))
    return FaqEntry(asked, answer, lines) if answer else None


def _holds_an_answer(layout: Layout, end: int, question: Line, parts: list[str]) -> bool:
    """Whether a box that ends at `end` holds more than the question and its "+" icon."""
    following = layout.lines[question.at + 1 : min(end, question.at + 4)]
    return bool(parts) or end > len(layout.lines) or not all(is_interface_text(line.text) for line in following)
