"""The words that a customer has just written, without HTML, quoted history or a signature."""

import html
import re
from functools import cache
from typing import NamedTuple

from agents.core.lexicon import Lexicon, lower
from agents.sentiment.mail.names import is_name

WORDS = Lexicon("mail")
_TAG = re.compile(r"</?(?:html|body|div|p|br|span|a|b|i|em|strong|font|table|td|ul|li|blockquote|img)\b[^<>@]*>", re.I)
_ENTITY = re.compile(r"&#?\w+;")
_BLOCKS = "p, div, tr, li, h1, h2, h3, h4, blockquote, hr"
_INVISIBLE = dict.fromkeys(map(ord, "\0\r\u200b\ufeff\xad")) | {0xA0: " "}
_LONGEST_HEADER = 200  # characters of a line; the library's patterns are slow on longer ones
_LONGEST_SIGNATURE_LINE = 90
_SENTENCE = re.compile(r"[?!？！。]$|(?:\S+ ){5}\S+\.$|^p\.? ?s\b", re.I)
_WRAPPED = re.compile(r"\n(?<=[^\n]{50}[\w,]\n)(?=(\w))")  # mail programs break lines at about 72 characters
# The library's headers also fit "On Monday your colleague wrote:", and a booking's "From: Leeds", "To: York".
_IS_MAIL = re.compile(r"@|--|##|forwarded|\d.*\s.*[:：]\Z|(?:sent|subject|đã gửi|主题|发送时间) ?[:：]", re.I)
_RULE = re.compile(r"[-_=*—]{2,}")
_HEADER_FIELD = re.compile(rf"^\W*{WORDS.source('history.field')}\W? ?[:：].*\n?", re.I | re.M)


class NewWords(NamedTuple):
    text: str
    signed: str = ""  # the name in its signature


def new_words(text: str) -> NewWords:
    text = "\n".join(line.strip() for line in plain_text(text).translate(_INVISIBLE).split("\n")).strip()
    lines, signed = _without_signature(_without_history(text).split("\n"))
    unwrapped = _WRAPPED.sub(lambda wrap: " " if wrap[1].islower() else wrap[0], "\n".join(lines))
    return NewWords(re.sub(r"\n{3,}", "\n\n", unwrapped).strip(), signed)


def is_reply_subject(subject: str) -> bool:
    return WORDS.opens("subject.reply", subject)


def plain_text(text: str) -> str:
    if not _TAG.search(text):
        return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    from selectolax.lexbor import LexborHTMLParser

    page = LexborHTMLParser(re.sub(r"\s+", " ", text) if re.search("<(?:p|div|br)", text, re.I) else text)
    page.strip_tags(["head", "style", "script"])
    for node in page.css("br"):
        node.replace_with("\n")
    for node in page.css(_BLOCKS):
        node.insert_before("\n")
        if node.tag != "div":
            node.insert_after("\n")
    for quote in page.css("blockquote")[::-1]:
        quote.replace_with("".join(f"\n> {line}" for line in quote.text().split("\n")))
    return page.body.text() if page.body else ""


def _without_history(text: str) -> str:
    """Drops quoted mail. It keeps words under or between quoted lines, and the text of a forwarded message."""
    header = _first_header(text)
    new, old = (text[: header[0]], text[header[1] :].lstrip()) if header else (text, "")
    if header and (WORDS.has("history.forwarded", text[slice(*header)]) or not new.strip()) and old[:1] != ">":
        passed_on = text[header[0] :].lstrip()
        old = _HEADER_FIELD.sub("", passed_on if _HEADER_FIELD.match(passed_on) else old)
        new += "\n\n" + old[: (_first_header(old) or [None])[0]]
    elif old.startswith(">"):
        new += "\n" + old
    unquoted = "\n".join(line for line in new.split("\n") if not line.startswith(">"))
    return unquoted if unquoted.strip() else re.sub(r"(?m)^[> ]+", "", new)


def _first_header(text: str) -> tuple[int, int] | None:
    """Where the first line that introduces an earlier mail stands."""
    if not re.search(r"[:：]|---", text):
        return None
    short_lines = "\n".join(line if len(line) <= _LONGEST_HEADER else "x" * len(line) for line in text.split("\n"))
    found = _library_headers().search(short_lines) if "\n" in text else None, _own_headers().search(lower(text))
    return min((match.span() for match in found if match and _IS_MAIL.search(match[0])), default=None)


@cache
def _library_headers() -> re.Pattern[str]:
    from mailparser_reply import EmailMessage  # type: ignore[import-untyped]

    headers: re.Pattern[str] = EmailMessage("", languages=["en", "zh", "de", "fr", "es", "it", "ja"]).HEADER_REGEX
    return headers


@cache
def _own_headers() -> re.Pattern[str]:
    return re.compile(WORDS.source("history.header", whole=False), re.M)


def _without_signature(lines: list[str]) -> tuple[list[str], str]:
    """Sentences under a signature stay: they are a postscript, or a footer that the classifier will know."""
    kept: list[str] = []
    signed, signing, has_words = "", False, False
    for before, line in zip(["", *lines], lines, strict=False):
        if device := WORDS.pattern("signature.device").search(lower(line[-80:])):
            line = line[: len(line) - len(device.string) + device.start()].rstrip()
        name = line.lstrip("-–—~ ")
        closing = WORDS.pattern("signature.closing").match(lower(line)) if has_words else None
        if closing and closing.end() >= len(line.rstrip(",，.!！。 ")):
            signing = True
            kept += [line] * line.endswith(("!", "！"))  # "Thank you!" may be all the praise that there is
        elif closing and line[closing.end()] in ",，" and is_name(name := line[closing.end() + 1 :].strip(". ")):
            signing, signed = True, signed or name
        elif has_words and _RULE.fullmatch(line):
            signing = signing or line == "--"
        elif (
            has_words
            and not signed
            and (signing or not before or name != line or (line is lines[-1] and not before[-1].isalnum()))
            and is_name(name)
        ):
            signing, signed = True, name
        elif not (signing and line and _is_signature_line(line)):
            kept.append(line)
            has_words = has_words or bool(line and not WORDS.is_all("signature.greeting", line))
    return kept, signed


def _is_signature_line(line: str) -> bool:
    """A title, a firm or a way to reach them: short, and not running prose."""
    if len(line.encode()) > _LONGEST_SIGNATURE_LINE or _SENTENCE.search(line):
        return False
    words = line.split()
    is_prose = len(words) > 3 and not re.search(r"[|@:\d]", line) and not any(word[0].isupper() for word in words[1:])
    return not is_prose and "，" not in line
