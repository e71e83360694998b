"""Finds the page that a few words mean, among a site's pages."""

from collections import defaultdict
from typing import NamedTuple

from agents.core.encoder_files import download
from agents.core.text import stem
from agents.seo import cues
from agents.seo.outline import Outline, slug, title_parts
from agents.seo.text import plain_words

OFFERED = 4
_MAX_PAGES = 300
_MAX_ENCODED = 60  # pages, which are the most valuable ones
_SAME_MEANING, _AHEAD = 0.8, 0.1  # cosines


class NamedPage(NamedTuple):
    url: str
    name: str


class PageSearch(NamedTuple):
    candidates: list[NamedPage]  # the likeliest first
    sure: bool


def find(name: str, outline: Outline, *, within: str = "", by_meaning: bool = True) -> PageSearch:
    """Find a page by its exact name, or else by words that only its name has, or else by meaning.

    `within` is the whole question. A longer name that it spells out in full counts as exact.
    """
    names, asked, question = _names(outline), _key(name), _key(within)
    keys = {url: [_key(one) for one in own] for url, own in names.items()}
    working = {page.url for page in outline.pages}

    def found(ranked: list[str], *, sure: bool) -> PageSearch:
        return PageSearch([NamedPage(url, _label(url, names)) for url in ranked[:OFFERED]], sure)

    holding = {url: own for url in names if (own := [key for key in keys[url] if asked and _holds(key, asked)])}
    spelt = {
        url: max(map(len, own))
        for url in holding
        if (own := [k for k in holding[url] if _holds(question, k) or k == asked])
    }
    exact = [url for url in spelt if spelt[url] == max(spelt.values())]
    # A dead link may have the name of the page that it should lead to.
    exact = [url for url in exact if url in working] or exact
    partly = sorted(holding, key=lambda url: url not in working)
    if exact or working.intersection(partly):
        is_only = by_meaning and len(working.intersection(partly)) == 1
        return found(list(dict.fromkeys(exact + partly)), sure=len(exact) == 1 or (is_only and not exact))
    candidates = {url: own for url, own in names.items() if url in working}
    if not (by_meaning and download.folder and candidates):
        return found([*partly, *candidates], sure=False)
    likeness = _likeness(name, dict(list(candidates.items())[:_MAX_ENCODED]))
    best, second, *_ = [*likeness.values(), 0.0]
    return found([*partly[:1], *likeness], sure=not partly and best >= _SAME_MEANING and best - second >= _AHEAD)


def _holds(key: str, part: str) -> bool:
    """Whether the key has these words, also when an address runs them together ("aboutus")."""
    return f" {part} " in f" {key} " or part.replace(" ", "") == key


def _label(url: str, names: dict[str, list[str]]) -> str:
    """A name that no other page has, if it has one."""
    return min(names[url], key=lambda name: sum(name in own for own in names.values()) > 1)


def _names(outline: Outline) -> dict[str, list[str]]:
    """What each page is called. Links name pages that were not read too, such as dead and blocked ones."""
    names: defaultdict[str, list[str]] = defaultdict(list)
    for page in outline.pages[:_MAX_PAGES]:
        own = filter(outline.is_own, [*page.main_headings[:1], *title_parts(page.title)])
        names[page.url] += [*outline.labels.get(page.url, [])[:3], *filter(cues.is_descriptive, own), slug(page.url)]
    for url, labels in list(outline.labels.items())[:_MAX_PAGES]:
        end = outline.site.trail(url).end
        if url not in names and "." not in slug(url) and not (end and end.status == 200 and not end.is_html):
            names[url] += [*labels[:3], slug(url)]
    home = outline.home.url if outline.home else ""
    return {
        url: found for url, own in names.items() if url != home and (found := list(dict.fromkeys(filter(None, own))))
    }


def _key(name: str) -> str:
    """Without case, accents, endings or small words, so that "Our services" is "service"."""
    kept = [word for word in plain_words(name).split() if not cues.is_small(word)] or plain_words(name).split()
    return " ".join(map(stem, kept))


def _likeness(name: str, names: dict[str, list[str]]) -> dict[str, float]:
    from agents.core.encoder import encode

    pairs = [(url, one.lower()) for url, own in names.items() for one in own[:4]]
    vectors = encode([name.lower(), *(one for _, one in pairs)])
    best: dict[str, float] = {}
    for cosine, (url, _) in sorted(zip(vectors[1:] @ vectors[0], pairs, strict=True), reverse=True):
        best.setdefault(url, float(cosine))
    return best
