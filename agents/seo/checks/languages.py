"""The language of a page, and its hreflang links to its translations."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import lru_cache, partial

from babel import Locale

from agents.core.language import detect, identify
from agents.core.locales import LANGUAGES
from agents.core.text import CHINESE, words_of
from agents.crawler import urls
from agents.crawler.page import Page
from agents.crawler.site import Site
from agents.seo import cues
from agents.seo.checks.rule import Found, pages, rule, static_pages

ENOUGH_TEXT = 200
_VIETNAMESE = re.compile("[ơưạ-ỹ]")
_SAMPLE = 300  # characters
_SCRIPTS = {"ja": "[\u3040-\u30ff]", "ko": "[\uac00-\ud7af]", "th": "[\u0e00-\u0e7f]", "zh": CHINESE.pattern}
_SMALL_WORDS = {
    language: frozenset(listed.split())
    for language, listed in {
        "fr": "le les des et est une du pour dans qui avec sur vous nous pas au aux ce sont votre notre de la un en à",
        "de": "der die das und ist mit für von den dem ein eine nicht sie wir auf zu im auch sich unsere bei in",
        "es": "el los las y del con para por una es su sus que se al más nuestro nuestra de la en un a",
    }.items()
}
# The detector gives the largest of closely related languages, so a page may declare any of the others.
_RELATED = {
    "es": ("gl", "ca", "ast"),
    "pt": ("gl",),
    "de": ("gsw", "lb"),
    "zh": ("yue", "cmn"),
    "no": ("nb", "nn"),
    "id": ("ms",),
}
_TAG = re.compile(
    r"(?P<language>[a-z]{2,3})(?P<dialect>-[a-z]{3})?(?:-(?P<script>[a-z]{4}))?(?:-(?P<region>[a-z]{2}|\d{3}))?"
    r"(?P<rest>(?:-(?:[a-z\d]{5,8}|\d[a-z\d]{3}))*(?:-[a-z\d](?:-[a-z\d]{1,8})+)?)"
)
# Babel knows these regions, but ISO 3166-1 does not assign them.
_NOT_COUNTRIES = {"AC", "CP", "CQ", "DG", "EA", "EU", "EZ", "IC", "QO", "TA", "UN", "XA", "XB", "XK", "ZZ"}


@rule("notice", each=pages)
def lang_missing_or_invalid(page: Page, site: Site) -> Found:
    if not _is_language_tag(page.lang or ""):
        yield {"code": (page.lang or "")[:40]}


@rule("notice", each=static_pages)
def lang_mismatch(page: Page, site: Site) -> Found:
    own = [link.code for link in site.alternates(page) if link.url == page.url]
    claims = [[code for code in codes if _is_language_tag(code)] for codes in ([page.lang or ""], own)]
    for codes in filter(None, claims):
        declared = [re.split("[-_]", code.lower())[0] for code in codes]
        if found := language_of(page, unless=declared):
            yield {"declared": codes[0], "found": found}


@rule("error", each=pages)
def hreflang_code_invalid(page: Page, site: Site) -> Found:
    return ({"code": link.code[:40]} for link in site.alternates(page) if not _is_hreflang(link.code))


@rule("error", each=pages)
def hreflang_url_relative(page: Page, site: Site) -> Found:
    return ({"written": link.written[:200]} for link in site.alternates(page) if not urls.is_absolute(link.written))


@rule("warning", each=pages)
def hreflang_self_missing(page: Page, site: Site) -> Found:
    if (named := {link.url for link in site.alternates(page)}) and not named & {page.url, page.canonical}:
        yield {}


@rule("warning", each=pages)
def hreflang_code_conflict(page: Page, site: Site) -> Found:
    targets = defaultdict(set)
    for link in site.alternates(page):
        targets[link.code.lower()].add(link.url)
    return ({"code": code[:40]} for code, named in targets.items() if len(named) > 1)


@rule("error", each=pages)
def hreflang_return_missing(page: Page, site: Site) -> Found:
    for url in _translations(page, site):
        if (other := site.trail(url).page) and other is not page:
            back = {site.trail(link.url).url for link in site.alternates(other) if link.url}
            if not back & {page.url, page.canonical}:
                yield {"target": site.show(url)}


@rule("warning", each=pages)
def hreflang_target_bad(page: Page, site: Site) -> Found:
    for url in _translations(page, site):
        if why := site.why_not_indexable(url) or site.why_not_canonical(url):
            yield {"target": site.show(url), "why": why}


def language_of(page: Page, unless: Sequence[str] = ()) -> str:
    """The page's language, if both halves of its prose agree on it and it is not one of those in `unless`."""
    text = str(page.paragraphs)[: 2 * _SAMPLE]
    if len(text) < ENOUGH_TEXT:
        text = str(page.main_text)[: 2 * _SAMPLE]
    if len(text) < ENOUGH_TEXT or not (tell := _detector(text, unless)):
        return ""
    first = tell(text[: len(text) // 2])
    is_other = {first, *_RELATED.get(first, ())}.isdisjoint(unless)
    return first if is_other and first == tell(text[len(text) // 2 :]) else ""


def _detector(text: str, declared: Sequence[str]) -> Callable[[str], str] | None:
    """The detector to use on this text, or None if the declared language is plausible.

    The library behind `identify` takes as long to load as a whole small audit, so it only confirms a suspicion.
    """
    found = text.lower().split()
    if suspected := _suspected(text, found):
        return identify if {suspected, *_RELATED.get(suspected, ())}.isdisjoint(declared) else None
    is_ours = sum(map(cues.is_small, found)) + len(_VIETNAMESE.findall(text.lower())) >= len(found) / 8
    if is_ours and not CHINESE.search(text):
        return partial(detect, default="")
    is_accented = not text.isascii() and sum(not word.isascii() for word in words_of(text)) >= len(found) / 25
    return identify if is_accented and set(declared) <= set(LANGUAGES) else None


def _suspected(text: str, found: list[str]) -> str:
    """The language that a text's script or its small words suggest. English and Vietnamese are never suggested."""
    for language, script in () if text.isascii() else _SCRIPTS.items():
        if len(re.findall(script, text)) >= len(text) / 8:
            return language
    hits = {language: sum(map(small.__contains__, found)) for language, small in _SMALL_WORDS.items()}
    best = max(hits, key=hits.__getitem__)
    return best if hits[best] >= len(found) / 6 and len(_SMALL_WORDS[best].intersection(found)) >= 5 else ""


def _translations(page: Page, site: Site) -> list[str]:
    return list(dict.fromkeys(link.url for link in site.alternates(page) if link.url and link.url != page.url))


@lru_cache(maxsize=1024)
def _is_language_tag(code: str) -> bool:
    """BCP 47. Every three-letter language passes, as there are thousands."""
    if code in LANGUAGES:  # Babel's tables are slow to load
        return True
    tag, known = _TAG.fullmatch(code.strip().lower()), Locale("en")
    return bool(
        tag
        and (len(tag["language"]) == 3 or tag["language"] in known.languages or tag["language"] in ("iw", "in"))
        and (not tag["script"] or tag["script"].title() in known.scripts)
        and (not tag["region"] or tag["region"].upper() in known.territories)
    )


def _is_hreflang(code: str) -> bool:
    """Google reads only ISO 639-1, with a script and an ISO 3166-1 country if wanted."""
    tag = _TAG.fullmatch(code.lower())
    if not tag or len(tag["language"]) != 2 or tag["dialect"] or tag["rest"]:
        return code.lower() == "x-default"
    region = (tag["region"] or "").upper()
    return _is_language_tag(code) and not region.isdigit() and region not in _NOT_COUNTRIES
