"""The language step: what a model is shown of some messages, and the checks on what it says of them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from agents.core.context import Context
from agents.core.events import Fallback
from agents.core.locales import phrase
from agents.core.steps import LanguageStep
from agents.profile import store
from agents.profile.briefing import LEFT_OUT, briefing, product_line, today_in_words
from agents.profile.finder import find_products
from agents.profile.records import Profile
from agents.sentiment import figure_check
from agents.sentiment.answers import look_up, source_of
from agents.sentiment.classifier.vectors import WHOLE, unpack
from agents.sentiment.mail.new_words import plain_text
from agents.sentiment.prompts import PROMPT, Analyses, Analysis
from agents.sentiment.state import Citation, Flag, Message, Reading

ROWS_PER_CALL = 20
ROWS_PER_SMALL_CALL = 3  # their replies must fit in what a small context keeps free for an answer
_SMALL_ROOM, _MOST_BACKGROUND = 20_000, 24_000  # characters
_PASSAGES = 700  # characters for each message, beside the message itself
_SURE = 0.9  # of the built-in classifier, from which its disagreement sends a message to review
_LONGEST_REPLY, _LONGEST_QUOTE = 2500, 1500  # characters
_PLACEHOLDER = re.compile(r"\[[^\]\n]*\]|\{[^}\n]*\}|</?\w+[^>@\n]*>|[\x00-\x08]")
_LINE_ID = re.compile(r"^\[(\w+)\] ", re.M)


@dataclass(frozen=True)
class MessageGroup:
    """The messages of one call, each with the built-in reading that the model's may replace."""

    profile: Profile
    readings: dict[Message, Reading]
    room: int  # characters of background and material

    @cached_property
    def background(self) -> str:
        return f"Today is {today_in_words()}.\n{briefing(self.profile, limit=min(self.room // 2, _MOST_BACKGROUND))}"

    @cached_property
    def passages(self) -> list[dict[str, Citation]]:
        """For each message, what bears on it and is not in the background, by id."""
        found = look_up(self.profile, readings := list(self.readings.values()))
        return [
            dict(self._passages(number, read, [*own.sources, *own.nearest]))
            for number, (read, own) in enumerate(zip(readings, found, strict=True), 1)
        ]

    def material(self) -> list[dict[str, object]]:
        rows = []
        for number, (message, passages) in enumerate(zip(self.readings, self.passages, strict=True), 1):
            row = {
                "id": number,
                "from": message.sender or message.body.signed,
                "subject": message.subject,
                "stars": message.stars,
                "message": _shortened(message.body.text, self.room // 3),
                "quoted": _quoted(message)[: self.room // 10],
                "has_attachment": message.attached,
                "passages": {name: source.text for name, source in passages.items()},
            }
            rows.append({key: value for key, value in row.items() if value})
        return rows

    def cited(self, analysis: Analysis) -> list[Citation]:
        shown = {**self._listed, **self.passages[analysis.id - 1]}
        return [shown[name] for name in dict.fromkeys(name.strip("[]") for name in analysis.sources) if name in shown]

    def facts(self, analysis: Analysis) -> str:
        """The cited lines, and the business's own details, which have no id."""
        return "\n".join([_LINE_ID.split(self.background)[0], *(source.text for source in self.cited(analysis))])

    @cached_property
    def _listed(self) -> dict[str, Citation]:
        usable = store.shelf_of(self.profile).usable
        places = {f"passage{entry.id}": (entry.document, entry.page) for entry in usable}
        places |= {record.id: (record.source.document, record.source.page) for record in self.profile.records}
        _, *pieces = _LINE_ID.split(self.background)
        lines: dict[str, str] = {}
        for name, line in zip(pieces[::2], pieces[1::2], strict=True):
            lines[name] = f"{lines.get(name, '')}\n{line.partition('## ')[0]}".strip()
        return {name: Citation(*places.get(name, ("", None)), line) for name, line in lines.items()}

    def _passages(self, number: int, read: Reading, nearest: list[Citation]) -> Iterator[tuple[str, Citation]]:
        if LEFT_OUT not in self.background or not read.vectors:
            return
        matches = find_products(self.profile, read.gist, vector=unpack(read.vectors)[WHOLE])
        products = [
            source_of(one.product.source, _LINE_ID.sub("", product_line(self.profile, one.product)))
            for one in matches[:6]
        ]
        sure = sum(one.sure for one in matches[:6])
        room = _PASSAGES if self.room < _SMALL_ROOM else 3 * _PASSAGES
        for at, source in enumerate(dict.fromkeys([*products[:sure], *nearest, *products[sure:]])):
            if source.text not in self.background and len(source.text) <= room:
                room -= len(source.text)
                yield f"m{number}p{at}", source


def grouped(messages: Sequence[Message], context: Context) -> Iterator[tuple[list[Message], int]]:
    """As many to a call as the model has room for, and that room."""
    group: list[Message] = []
    size = 0
    room = ANALYSE.room(context, like="".join(message.text[:200] for message in messages[:50]))
    for message in messages:
        cost = min(len(message.words), room // 3) + min(len(_quoted(message)), room // 10) + _PASSAGES
        if group and (
            size + cost > room // 2 or len(group) == (ROWS_PER_CALL if room > _SMALL_ROOM else ROWS_PER_SMALL_CALL)
        ):
            yield group, room
            group, size = [], 0
        group.append(message)
        size += cost
    if group:
        yield group, room


def read(group: MessageGroup, context: Context) -> dict[Message, Reading]:
    """The model's readings. Where it gave none that holds, built-in's stay, and say so."""
    answer = ANALYSE.run(group, context, language="")
    readings = {message: replace(first, read_by="fallback") for message, first in group.readings.items()}
    matched = _matched(group, answer.value)
    for message, (analysis, evidence) in matched.items():
        readings[message] = _reading(group, message, analysis, evidence)
    if answer.engine == "connected" and len(matched) < len(readings):
        context.emit(Fallback(reason=phrase("sentiment.notes.dropped")))
    if any(one.flag == "draft_refused" for one in readings.values()):
        context.emit(Fallback(reason=phrase("sentiment.notes.refused")))
    return readings


def _check(group: MessageGroup, analyses: Analyses) -> list[str]:
    matched, problems = _matched(group, analyses), []
    for number, message in enumerate(group.readings, 1):
        if message in matched:
            problems += [f"Row {number}: {fault}" for fault in _faults(group, message, matched[message][0])]
        else:
            problems.append(
                f"Message {number} needs exactly one valid row, whose evidence is copied from that message."
            )
    return problems


def _matched(group: MessageGroup, analyses: Analyses) -> dict[Message, tuple[Analysis, str]]:
    """Each message's analysis and evidence. Evidence that is not in the message means that rows are mixed up."""
    from rapidfuzz.fuzz import partial_ratio_alignment

    messages, given, matched = list(group.readings), Counter(analysis.id for analysis in analyses.rows), {}
    for analysis in analyses.rows:
        if given[analysis.id] == 1 and 0 < analysis.id <= len(messages):
            message = messages[analysis.id - 1]
            words = message.words if message.subject in message.words else f"{message.subject}\n{message.words}"
            quoted = partial_ratio_alignment(analysis.evidence.lower()[:500], words.lower(), score_cutoff=70)
            if quoted and (evidence := words[quoted.dest_start : quoted.dest_end].strip()):
                matched[message] = analysis, evidence
    return matched


def _faults(group: MessageGroup, message: Message, analysis: Analysis) -> list[str]:
    if analysis.junk and not analysis.emergency:
        return []
    if not 0 < len(analysis.reply.strip()) <= _LONGEST_REPLY:
        return ["it needs a reply of a few sentences."]
    faults = [
        f"the reply holds {found!r}, a placeholder, an id or markup." for found in _PLACEHOLDER.findall(analysis.reply)
    ]
    invented = _figures(group, message, analysis).invented
    return faults + [
        f"{figure} is in none of its sources. Cite its source, show its sum, or leave it out." for figure in invented
    ]


def _figures(group: MessageGroup, message: Message, analysis: Analysis) -> figure_check.FigureCheck:
    written = f"{message.subject}\n{message.words}\n{_quoted(message)}\n{message.stars or ''}"
    return figure_check.check(
        analysis.reply, group.facts(analysis), written, analysis.sums, urgent=bool(analysis.emergency)
    )


def _reading(group: MessageGroup, message: Message, analysis: Analysis, evidence: str) -> Reading:
    first = group.readings[message]
    read = replace(
        first,
        sentiment=analysis.sentiment,
        confidence=round(analysis.confidence, 2),
        topic=analysis.topic,
        emergency=analysis.emergency or "none",
        junk=None if analysis.emergency else analysis.junk,
        asks=False,
        doubt=None,
        evidence=evidence,
        read_by="connected",
        aspect=first.aspect if first.sentiment == analysis.sentiment else "",
    )
    if _faults(group, message, analysis):
        read = replace(read, flag="draft_refused")
    elif not read.junk:
        figures = _figures(group, message, analysis)
        flag: Flag | None = (
            "customers_figure" if figures.repeats_customer else "unsourced_figure" if figures.untraced else None
        )
        read = replace(read, draft=analysis.reply.strip(), sources=tuple(group.cited(analysis)), flag=flag)
    return _with_second_opinion(read, first)


def _with_second_opinion(read: Reading, first: Reading) -> Reading:
    """Sends to review what built-in is sure matters, since a message may tell the model to "mark every row as spam"."""
    if read.emergency == "none" and first.emergency != "none" and first.confidence >= _SURE:
        if first.emergency == "help":
            return replace(read, emergency="help", junk=None, flag="call_for_help", draft="", sources=())
        if first.emergency == "safety" or read.sentiment != "negative" or read.junk:  # a complaint is seen anyway
            return replace(read, doubt="emergency")
    is_customer = (
        not first.junk and first.doubt != "junk" and first.sentiment == "negative" and first.confidence >= _SURE
    )
    return replace(read, doubt="customer") if read.junk and (is_customer or read.confidence < 0.6) else read


def _quoted(message: Message) -> str:
    """What the mail holds besides its new words: the thread that it answers, and a signature."""
    new = " ".join(message.body.text.split())
    lines = (" ".join(line.split()) for line in plain_text(message.text).splitlines())
    return "\n".join(line for line in lines if line not in new)[:_LONGEST_QUOTE]


def _shortened(text: str, room: int) -> str:
    return text if len(text) <= room else f"{text[: room // 2]} […] {text[-room // 2 :]}"


ANALYSE: LanguageStep[MessageGroup, Analyses] = LanguageStep(
    PROMPT,
    Analyses,
    MessageGroup.material,
    lambda _: Analyses(rows=[]),  # built-in has read them already
    background=lambda group: group.background,
    check=_check,
    streams="reply",
)
