"""Reads a question: the addresses that it names, which both engines need, and what it asks, for the built-in one."""

import re
import unicodedata
from dataclasses import dataclass, field, replace
from functools import cache

from agents.core.language import detect
from agents.core.text import HAN, fold, unaccent
from agents.seo import words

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
_IN_URL = rf"[^\s<>\"“”‘’「」，。？！；：、（）{HAN}]"
_PATH = rf"(?:[/?]{_IN_URL}*(?:(?<=[/=])[{HAN}]+{_IN_URL}*)*)"
_ADDRESS = re.compile(
    rf"(?<![a-z0-9@./-])(?:(?P<scheme>[a-z]+://(?:\[[\da-f:]+\]|[^\W{HAN}]|[.@:-])+|localhost\b|\d+(?:\.\d+){{3}})"
    rf"|(?:[a-z0-9-]+\.)+(?P<ending>[a-z]{{2,}})(?![a-z0-9@à-ỹ]))(?P<port>:\d+)?{_PATH}?"
    rf"|(?<![a-z0-9à-ỹ/<])(?P<path>(?=/\w){_PATH})",
    re.IGNORECASE,
)
_ENDINGS = "com net org edu gov info biz app dev shop store online site xyz blog tech cloud cafe asia top club pro test"
_FILES = ("js", "py", "md", "gz")
_QUOTED = re.compile(r"[\"“「『«《]([^\"”」』»》]+)[\"”」』»》]|(?<![a-zà-ỹ])['‘](.+?)['’](?![a-zà-ỹ])", re.IGNORECASE)


@dataclass(frozen=True)
class Question:
    page: str = ""  # the address or path that it is about
    rival: str = ""  # the one to compare it with
    named: tuple[str, ...] = ()  # every address that the user has typed so far; nothing else may be fetched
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
    text = unicodedata.normalize("NFC", text[:MAX_LENGTH])
    addresses, keywords, rest = _take_apart(text)
    wants = {want for want in words.everywhere("wants")[0] if _says(rest, "wants", want)}
    topics = tuple(topic for topic in TOPICS if _says(rest, "topics", topic))
    extent = next((extent for extent in ("page", "site") if _says(rest, "extent", extent)), "")
    goes_on = _says(rest, "follow_up", "goes_on") or not words.tokens(rest)
    if keywords:
        wants = wants - {"advice", "audit"} | {"keyword"}
    elif _says(rest, "follow_up", "beyond"):
        wants, topics = set(), ()
    elif len(addresses) > 1 and not wants - {"timing"}:
        wants.add("compare")
    if topics or wants - {"advice", "audit"}:  # in "check my links", checking is not a request of its own
        wants -= set() if _says(rest, "follow_up", "also") else {"advice", "audit"}
    if "compare" in wants and not addresses and not last.rival and len(wants) + len(topics) > 1:
        wants.remove("compare")

    page, rival = addresses[0] if addresses else last.page, last.rival
    if "compare" in wants or (goes_on and not wants and "compare" in last.wants):
        page, rival = [last.page, *(addresses[:2] or [rival])][-2:]
    named = tuple(dict.fromkeys([*last.named, *(address for address in addresses if not address.startswith("/"))]))
    asked = Question(
        page, rival, named, frozenset(wants), topics, keywords, extent, language=detect(rest, last.language)
    )
    return _as_follow_up(asked, last, rest, goes_on, bool(addresses))


def _as_follow_up(asked: Question, last: Question, rest: str, goes_on: bool, has_address: bool) -> Question:
    subject = {"wants": last.wants, "topics": last.topics, "keywords": last.keywords}
    again = replace(asked, extent=asked.extent or last.extent, **subject)  # type: ignore[arg-type]
    is_bare = not (asked.wants - {"advice"} or asked.topics or has_address)
    if not (last.wants or last.topics):
        return replace(asked, wants=frozenset({"advice"})) if has_address and len(words.tokens(rest)) < 4 else asked
    if is_bare and _says(rest, "follow_up", "more"):
        return replace(again, recalls="more", position=(last.position if last.recalls == "more" else 0) + 1)
    if is_bare and _says(rest, "follow_up", "explain"):
        ordinals = range(len(words.everywhere("follow_up", "ordinals")[0]))
        position = next((n + 1 for n in ordinals if _says(rest, "follow_up", "ordinals", n)), 0)
        return replace(again, recalls="explain", position=position)
    if goes_on and "keyword" in last.wants and not asked.wants and asked.topics:  # "And the title?"
        return replace(again, topics=asked.topics)
    if goes_on and "keyword" in last.wants and not asked.topics and asked.keywords:  # "And for 'noodles'?"
        return replace(asked, topics=last.topics)
    if "keyword" in asked.wants and not asked.keywords:
        return replace(asked, keywords=last.keywords)
    if not (asked.wants or asked.topics) and (
        has_address or _says(rest, "follow_up", "again") or (goes_on and asked.extent)
    ):
        return again
    if last.wants == {"keyword"} and not (last.keywords or asked.wants or asked.topics):  # we asked which keyword
        return replace(again, keywords=(rest.strip(" ?.!。？")[:80],))
    return asked


def _take_apart(text: str) -> tuple[list[str], tuple[str, ...], str]:
    """The addresses, the keywords, and the rest."""
    addresses: list[str] = []
    keywords: list[str] = []

    def take_address(found: re.Match[str]) -> str:
        ending = found["ending"] or ""
        is_domain = ending in _ENDINGS.split() or (len(ending) == 2 and ending.islower() and ending not in _FILES)
        is_domain = is_domain or found[0].lower().startswith("www.") or (found[0].isupper() and ending == "COM")
        if not (found["scheme"] or found["port"] or found["path"] or is_domain):
            return found[0]  # robots.txt
        addresses.append(found[0].rstrip(".,;:!?)'"))
        return " "

    def take_keyword(found: re.Match[str]) -> str:
        quoted = (found[1] or found[2]).strip()
        if _ADDRESS.fullmatch(quoted) and not _says(text[: found.start()], "keyword", "comes_next"):
            return f" {quoted} "
        keywords.append(quoted)
        return " "

    rest = _ADDRESS.sub(take_address, _QUOTED.sub(take_keyword, text))
    if not keywords and (found := _pattern(rest == unaccent(rest), "keyword", "unquoted").search(rest)):
        keyword = next(filter(None, found.groups()))
        if not _says(keyword, "keyword", "never"):
            keywords, rest = [keyword.strip()], rest.replace(keyword, " ")
    return addresses, tuple(dict.fromkeys(word[:80] for word in keywords if words.tokens(word)))[:3], rest


def _says(text: str, *path: str | int) -> bool:
    return bool(_pattern(text == unaccent(text), *path).search(fold(text)))


@cache
def _pattern(without_accents: bool, *path: str | int) -> re.Pattern[str]:
    """Vietnamese typed without accents is matched without them."""
    either = words.pattern(*path)
    return re.compile(unaccent(either) if without_accents else either, re.IGNORECASE)
