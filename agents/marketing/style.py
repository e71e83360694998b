"""Learns how a company likes its emails to sound. A style holds none of their facts."""

import email
import email.policy
import re
from collections import Counter
from collections.abc import Iterable
from pathlib import PurePath
from statistics import median

from pydantic import BaseModel

from agents.core.language import detect
from agents.core.lexicon import lower
from agents.core.locales import Problem
from agents.core.text import CHINESE, decode, words_of
from agents.marketing.cues import WORDS
from agents.marketing.state import Manner, Tone

FILE_TYPES = ("txt", "eml")
MAX_BYTES = 10 * 2**20
_SHORT = 70  # words in liked emails under which ours leave things out
_EMOJI = re.compile("[\U0001f300-\U0001faff\u2600-\u27bf]")
_BULLET = re.compile(r"^\s*([-•*–·]|\d[.)、])\s*\S", re.MULTILINE)
_HEADER = re.compile(r"^(?:>.*|(?:subject|from|to|date|cc|tiêu đề|主题) ?[:：].*)$", re.MULTILINE | re.IGNORECASE)


class Style(BaseModel):
    samples: int
    language: str
    greeting: str  # with {whom} for the name; empty if none was found
    sign_off: str
    address: str  # the word for "you"
    words: int
    formal: bool
    bullet: str  # empty if the samples have no lists
    emoji: bool


def learn(emails: Iterable[str]) -> Style:
    texts = [text for raw in emails if (text := _HEADER.sub("", raw[:20_000].replace("\0", "")).strip())]
    if not texts:
        raise Problem("marketing.voice.no_samples")
    lines = [[line.strip() for line in text.splitlines() if line.strip()] for text in texts]
    whole = "\n".join(texts)
    formal, casual = (len(WORDS.pattern(kind).findall(lower(whole))) for kind in ("formal", "casual"))
    return Style(
        samples=len(texts),
        language=_commonest(map(detect, texts)),
        greeting=_commonest(map(_greeting, lines)),
        sign_off=_commonest(map(_sign_off, lines)),
        address=_commonest(WORDS.pattern("you").findall(lower(whole))),
        words=int(median(len(words_of(text)) / (1.7 if CHINESE.search(text) else 1) for text in texts)),
        formal=formal > casual + len(_EMOJI.findall(whole)),
        bullet=_commonest("•" if mark[0].isdigit() else mark for mark in _BULLET.findall(whole)),
        emoji=sum(bool(_EMOJI.search(text)) for text in texts) * 2 >= len(texts),
    )


def manner_of(style: Style | None, tone: Tone, language: str) -> Manner:
    """The strategy's tone, adjusted to the learned style. Its greeting and sign-off are used only in their language."""
    if style is None:
        return Manner(tone=tone)
    phrases = style.model_dump(include={"greeting", "sign_off", "address"}) if style.language == language else {}
    return Manner(
        tone="formal" if style.formal else "friendly" if tone == "formal" else tone,
        brevity=int(style.words < _SHORT),
        bullet=style.bullet,
        emoji=style.emoji,
        words=max(style.words, 60),
        **phrases,
    )


def revised(manner: Manner, request: str) -> Manner:
    """A greeting that was taught or edited stays, whatever the tone."""
    changes: dict[str, dict[str, object]] = {
        "shorter": {"brevity": manner.brevity + 1, "words": max(manner.words // 2, 40)},
        "warmer": {"tone": "warm"},
        "formal": {"tone": "formal", "address": "", "emoji": False},
    }
    return manner.model_copy(update=changes.get(request, {}))


def split_pasted(text: str) -> list[str]:
    """Several emails are pasted with a line of dashes between them."""
    return re.split(r"^\s*[-=_]{3,}\s*$", text, flags=re.MULTILINE)


def read_sample(name: str, data: bytes) -> str:
    if len(data) > MAX_BYTES:
        raise Problem("core.tables.too_large", name=name, limit=MAX_BYTES // 2**20)
    if PurePath(name).suffix.lower() != ".eml":
        return decode(data)
    message = email.message_from_bytes(data.removeprefix(b"\xef\xbb\xbf"), policy=email.policy.default)
    part = message.get_body(("plain", "html"))
    content = part and part.get_payload(decode=True)
    if part is None or not isinstance(content, bytes) or not content.strip():
        raise Problem("library.refused.empty", name=name)
    text = decode(content)
    if part.get_content_subtype() == "html":
        from markdownify import markdownify

        return markdownify(text, bullets="•", strip=["a", "img", "b", "strong", "i", "em", "table", "tr", "td"])
    return text


def _greeting(lines: list[str]) -> str:
    """Only the greeting word and its punctuation, never the name after it."""
    for line in lines[:3]:
        mark = (re.findall(r"[,!:，！：]", line[:60]) or [","])[-1 if len(line) < 40 else 0]
        if opening := WORDS.pattern("greeting").match(lower(line)):
            word = line[: opening.end()]
            return f"{word}{'' if CHINESE.search(word) else ' '}{{whom}}{mark}"
        if closing := WORDS.pattern("greeting_last").search(line[:20]):
            return f"{{whom}}，{closing[0]}{mark}"
    return ""


def _sign_off(lines: list[str]) -> str:
    closing = [line for line in lines[1:][-8:] if len(line) <= 32 and not re.search(r"[\d@%/]", line)]
    known = [line for line in closing if WORDS.opens("sign_off", line)]
    return (known or [line for line in closing if line.endswith((",", "，"))] or [""])[-1]


def _commonest(values: Iterable[str]) -> str:
    return next(iter(Counter(filter(None, values)).most_common(1)), ("", 0))[0]
