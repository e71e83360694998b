"""One line on what the business does."""

import re
from collections.abc import Iterator
from itertools import groupby, islice
from urllib.parse import unquote, urlsplit

from agents.core.lexicon import Lexicon
from agents.core.prices import prices_in
from agents.core.text import CHINESE, fold, sentences
from agents.library.shelf import Entry
from agents.profile import terms
from agents.profile.finding.contacts import emails_in, phones_in

WORDS = Lexicon("business")
_LONGEST = 220  # characters
_PASSAGES = 60  # of each page or file; a business introduces itself near the top
_INTRODUCES = 3  # the score of "Oak Barn is…" or "We are…"


def is_description(text: str) -> bool:
    """Whether a page's meta description is usable, and not a theme's stock text or a list of keywords."""
    return len(text.encode()) > 30 and len(re.findall("[|｜]", text)) < 2 and not WORDS.has("stock_text", text)


def introduction_in(entries: list[Entry], name: str, site: str) -> tuple[str, Entry] | None:
    """The sentence that best introduces the business: in a file, or on a site's home page or "About" page."""
    pages = {url: list(islice(group, _PASSAGES)) for url, group in groupby(entries, lambda entry: entry.url)}
    scored = [
        (_score(sentence, entry, name), sentence, entry)
        for url, page in pages.items()
        if url in ("", site) or (_is_about_page(url) and not any(WORDS.has("stock_text", one.text) for one in page))
        for entry in page
        for sentence in _statements(entry)
    ]
    best = max(scored, key=lambda candidate: candidate[0], default=None)
    return best[1:] if best and best[0] >= (1 if site else _INTRODUCES) else None


def as_one_line(text: str) -> str:
    first, *rest = sentences(text)
    line = f"{first} {rest[0]}" if rest and len(first.encode()) < 45 else first
    return line if len(line) <= _LONGEST else f"{line[:_LONGEST].rsplit(' ', 1)[0].rstrip(',')}…"


def _is_about_page(url: str) -> bool:
    return WORDS.has("about", re.sub(r"[\W_]", " ", unquote(urlsplit(url).path)))


def _statements(entry: Entry) -> Iterator[str]:
    """Its whole sentences, without questions, quotations, prices and contact details."""
    for sentence in sentences(entry.text) if entry.kind != "heading" and not entry.cells else ():
        is_whole = sentence[-1] in ".。!！" or len(sentence.encode()) > 120 or WORDS.opens("we_are", sentence)
        if is_whole and len(sentence.encode()) > 40 and sentence[0] not in '"“「' and not sentence[0].islower():
            is_detail = prices_in(sentence) or phones_in(sentence) or emails_in(sentence)
            if not is_detail and is_description(sentence):
                yield sentence


def _score(sentence: str, entry: Entry, name: str) -> int:
    """A name is often shortened, as "Mario's" is for "Mario's Pizza House", so its start is enough."""
    words = fold(name).split()
    short_name = fold(name)[:3] if CHINESE.match(name) else " ".join(words[: max(min(len(words) - 1, 3), 2)])
    text = fold(sentence)
    if WORDS.opens("we_are", sentence) or (name and text.startswith(short_name)):
        return _INTRODUCES + WORDS.has("defines", sentence[:80])
    if sentence[-1] in "!！" or terms.WORDS.opens("leans", sentence):  # an advert, or not clear by itself
        return 0
    is_about = _is_about_page(entry.url) or WORDS.has("about", entry.heading.rpartition("\n")[2])
    return (bool(name) and short_name in text) + is_about
