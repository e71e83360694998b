"""Reads a question: the addresses that it names, which both engines need, and what it asks, for the built-in one."""

import re
import unicodedata
from dataclasses import dataclass, field, replace
from functools import cache

from agents.core.language import detect
from agents.core.text import HAN, fold, unaccent, words_of
from agents.seo import meaning
from agents.seo.words import WORDS, source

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
    addresses, keywords, rest = _take_apart(unicodedata.normalize("NFC", text))
    wants, topics = _requests(rest, has_keyword=bool(keywords), pages=len(addresses))
    goes_on = _says(rest, "follow_up.goes_on") or not words_of(rest)
    page, rival = addresses[0] if addresses else last.page, last.rival
    if "compare" in (wants or (last.wants if goes_on else ())):
        page, rival = [last.page, *(addresses[:2] or [rival])][-2:]
    asked = Question(
        page=page,
        rival=rival,
        named=tuple(dict.fromkeys([*last.named, *(address for address in addresses if address[0] != "/")])),
        wording="" if addresses else rest if _says(rest, "page.word") or not goes_on else last.wording,
        wants=frozenset(wants),
        topics=topics,
        keywords=keywords or (last.keywords if "keyword" in wants else ()),
        extent=next((extent for extent in ("page", "site") if _says(rest, f"extent.{extent}")), ""),
        language=detect(rest, last.language),
    )
    if follow_up := (last.wants or last.topics) and _follow_up(asked, last, rest, goes_on, bool(addresses)):
        return follow_up
    if wants or topics or _says(rest, "follow_up.beyond"):
        return asked
    guess = "advice" if addresses and not words_of(rest) else meaning.nearest(rest)
    if guess in TOPICS:
        return replace(asked, topics=(guess,))
    return replace(asked, wants=frozenset({guess} - {"", "other"}))


def _requests(rest: str, *, has_keyword: bool, pages: int) -> tuple[set[str], tuple[str, ...]]:
    if _says(rest, "follow_up.beyond") and not has_keyword:
        return set(), ()
    wants = {want for want in WORDS.merged("wants") if _says(rest, f"wants.{want}")}
    topics = tuple(topic for topic in TOPICS if _says(rest, f"topics.{topic}"))
    wants |= {want for want, implied in (("keyword", has_keyword), ("compare", pages > 1)) if implied}
    if "audit" in wants:
        wants.discard("advice")
    # In "check my links", checking is no request of its own.
    if (topics or wants - {"advice", "audit"}) and not _says(rest, "follow_up.also"):
        wants -= {"advice", "audit"}
    return wants, topics


def _follow_up(asked: Question, last: Question, rest: str, goes_on: bool, has_address: bool) -> Question | None:
    """The last question again, with whatever this one changes."""
    again = replace(asked, wants=last.wants, topics=last.topics, keywords=last.keywords)
    again = replace(again, extent=asked.extent or last.extent)
    if not (asked.wants - {"advice"} or asked.topics or has_address):
        if _says(rest, "follow_up.more"):
            return replace(again, recalls="more", position=(last.position if last.recalls == "more" else 0) + 1)
        if _says(rest, "follow_up.explain"):
            position = next((n for n in (1, 2, 3) if _says(rest, f"follow_up.ordinals.{n}")), 0)
            return replace(again, recalls="explain", position=position)
    if goes_on and "keyword" in last.wants and asked.wants <= {"keyword"} and (asked.topics or asked.keywords):
        return replace(again, topics=asked.topics or last.topics, keywords=asked.keywords or last.keywords)
    if asked.wants or asked.topics:
        return None
    if has_address or _says(rest, "follow_up.again") or (goes_on and (asked.extent or _says(rest, "page.word"))):
        return again
    if "keyword" in last.wants and (goes_on or not last.keywords):  # "What about coffee?", or we asked which keyword
        keyword = _pattern(rest == unaccent(rest), "follow_up.goes_on").sub("", rest).strip(" ?.!。？，,")
        return replace(again, keywords=(keyword[:80],)) if words_of(keyword) else again
    return None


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
        # Chinese runs straight on: in "a.cn/菜单" the last word is a path, and in "a.cn/快吗" it is not.
        prose = _pattern(False, "page.prose").search(found[0])
        addresses.append(found[0][: prose.start() if prose else None].rstrip(".,;:!?)'"))
        return f" {prose[0]}" if prose else " "

    def take_keyword(found: re.Match[str]) -> str:
        quoted = (found[1] or found[2]).strip()
        if _ADDRESS.fullmatch(quoted) and not _says(text, "keyword.signs"):
            return f" {quoted} "
        keywords.append(quoted)
        return " "

    rest = _ADDRESS.sub(take_address, _QUOTED.sub(take_keyword, text))
    if not keywords and (found := _pattern(rest == unaccent(rest), "keyword.unquoted").search(rest)):
        keyword = next(filter(None, found.groups()))
        if not _says(keyword, "keyword.never"):
            keywords, rest = [keyword.strip()], rest.replace(keyword, " ")
    return addresses, tuple(dict.fromkeys(word[:80] for word in keywords if words_of(word)))[:3], rest


def _says(text: str, key: str) -> bool:
    return bool(_pattern(text == unaccent(text), key).search(fold(text)))


@cache
def _pattern(without_accents: bool, key: str) -> re.Pattern[str]:
    """Vietnamese typed without accents is matched without them."""
    either = source(key)
    return re.compile(unaccent(either) if without_accents else either, re.IGNORECASE)
