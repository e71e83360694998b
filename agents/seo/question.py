"""Reads a question: the addresses that it names, which both engines need, and what it asks, for the built-in one."""

import unicodedata
from dataclasses import dataclass, field, replace

from agents.core.language import detect
from agents.core.text import words_of
from agents.seo import meaning
from agents.seo.mentions import take_apart
from agents.seo.words import WORDS, pattern_for, says

# What each topic covers: the checks whose names hold one of these.
TOPICS = {
    "title": ("title-", "keyword-stuffing"),
    "description": ("description-",),
    "headings": ("h1-", "heading-"),
    "images": ("image-", "resource-broken"),
    "mobile": ("viewport-",),
    "security": ("https-", "tls-", "mixed-"),
    "indexing": ("robots-", "noindex", "page-nofollow", "snippet-"),
    "sitemap": ("sitemap-", "page-orphan"),
    "canonical": ("canonical-",),
    "duplicates": ("-duplicate",),
    "redirects": ("redirect", "meta-refresh"),
    "structured": ("structured-",),
    "languages": ("lang-",),
    "sharing": ("open-graph-", "favicon-"),
    "content": ("content-empty", "html-"),
}
MAX_LENGTH = 1000


@dataclass(frozen=True)
class Question:
    page: str = ""  # the address or path that it is about
    rival: str = ""  # the one to compare it with
    named: tuple[str, ...] = ()  # every address that the user has typed so far; nothing else may be fetched
    wording: str = ""  # its words, in which a page may be called by name: "the menu page"
    wants: frozenset[str] = field(default_factory=frozenset)  # timing, keyword, links, compare, audit or advice
    topics: tuple[str, ...] = ()
    keywords: tuple[str, ...] = ()
    extent: str = ""  # site or page, if it says
    recalls: str = ""  # explain or more, if it is about the last answer
    position: int = 0  # the fix to explain, from 1; or, for more, how many were given
    language: str = "en"


def opening(address: str, language: str) -> Question:
    """Where a conversation starts: with the address in the box."""
    return Question(page=address, named=(address,) if address else (), language=language)


def read(text: str, last: Question) -> Question:
    """Read a question in the light of the last one."""
    addresses, keywords, rest = take_apart(unicodedata.normalize("NFC", text))
    wants, topics = _requests(rest, has_keyword=bool(keywords), pages=len(addresses))
    goes_on = says(rest, "follow_up.goes_on") or not words_of(rest)
    page, rival = addresses[0] if addresses else last.page, last.rival
    if "compare" in (wants or (last.wants if goes_on else ())):
        page, rival = [last.page, *(addresses[:2] or [rival])][-2:]
    asked = Question(
        page=page,
        rival=rival,
        named=tuple(dict.fromkeys([*last.named, *(address for address in addresses if address[0] != "/")])),
        wording="" if addresses else rest if says(rest, "page.word") or not goes_on else last.wording,
        wants=frozenset(wants),
        topics=topics,
        keywords=keywords or (last.keywords if "keyword" in wants else ()),
        extent=next((extent for extent in ("page", "site") if says(rest, f"extent.{extent}")), ""),
        language=detect(rest, last.language),
    )
    if follow_up := (last.wants or last.topics) and _follow_up(asked, last, rest, goes_on, bool(addresses)):
        return follow_up
    if wants or topics or says(rest, "follow_up.beyond"):
        return asked
    guess = "advice" if addresses and not words_of(rest) else meaning.nearest(rest)
    if guess in TOPICS:
        return replace(asked, topics=(guess,))
    return replace(asked, wants=frozenset({guess} - {"", "other"}))


def _requests(rest: str, *, has_keyword: bool, pages: int) -> tuple[set[str], tuple[str, ...]]:
    if says(rest, "follow_up.beyond") and not has_keyword:
        return set(), ()
    wants = {want for want in WORDS.merged("wants") if says(rest, f"wants.{want}")}
    topics = tuple(topic for topic in TOPICS if says(rest, f"topics.{topic}"))
    wants |= {want for want, implied in (("keyword", has_keyword), ("compare", pages > 1)) if implied}
    if "audit" in wants:
        wants.discard("advice")
    # In "check my links", checking is no request of its own.
    if (topics or wants - {"advice", "audit"}) and not says(rest, "follow_up.also"):
        wants -= {"advice", "audit"}
    return wants, topics


def _follow_up(asked: Question, last: Question, rest: str, goes_on: bool, has_address: bool) -> Question | None:
    """The last question again, with whatever this one changes."""
    again = replace(asked, wants=last.wants, topics=last.topics, keywords=last.keywords)
    again = replace(again, extent=asked.extent or last.extent)
    if not (asked.wants - {"advice"} or asked.topics or has_address):
        if says(rest, "follow_up.more"):
            return replace(again, recalls="more", position=(last.position if last.recalls == "more" else 0) + 1)
        if says(rest, "follow_up.explain"):
            position = next((n for n in (1, 2, 3) if says(rest, f"follow_up.ordinals.{n}")), 0)
            return replace(again, recalls="explain", position=position)
    if goes_on and "keyword" in last.wants and asked.wants <= {"keyword"} and (asked.topics or asked.keywords):
        return replace(again, topics=asked.topics or last.topics, keywords=asked.keywords or last.keywords)
    if asked.wants or asked.topics:
        return None
    if has_address or says(rest, "follow_up.again") or (goes_on and (asked.extent or says(rest, "page.word"))):
        return again
    if "keyword" in last.wants and (goes_on or not last.keywords):  # "What about coffee?", or we asked which keyword
        keyword = pattern_for(rest, "follow_up.goes_on").sub("", rest).strip(" ?.!。？，,")
        return replace(again, keywords=(keyword[:80],)) if words_of(keyword) else again
    return None
