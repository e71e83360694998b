"""Which phrases each page is really about, and which pages compete for one.

A phrase is a run of words from a page's title or headings. It counts for more in a prominent place, the more the text
repeats it, and the fewer other pages use it.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from math import log, sqrt

from agents.core.locales import phrase
from agents.core.text import CHINESE, words_of
from agents.crawler.page import Page
from agents.seo import cues
from agents.seo.advice.item import Advice
from agents.seo.outline import Outline, title_parts
from agents.seo.text import display_width, join_words

MAX_PAGES = 40
_SHOWN = 3
_READ = 5000  # characters of each page
_BREAKS = re.compile(r"[^\w\s'’&-]| [-&] ")
Words = tuple[str, ...]


def advice(outline: Outline) -> Iterator[Advice]:
    site = outline.site
    pages = [page for page in outline.pages if outline.role(page.url) != "service"][:MAX_PAGES]
    texts = {page: f" {' '.join(words_of(str(page.main_text)[:_READ].lower()))} " for page in pages}
    aimed_at = defaultdict(list)
    about = []
    for page in pages:
        if best := _phrases(outline, page, texts):
            shown = ", ".join(f"“{_written(one)}”" for one in best)
            about.append(
                Advice("phrases", phrase("seo.advice.about", url=site.show(page.url), phrases=shown), url=page.url)
            )
        else:
            about.append(
                Advice("phrases", phrase("seo.advice.about_nothing", url=site.show(page.url)), "act", page.url)
            )
        for one in best[:1]:
            titled = f" {' '.join(one)} " in f" {' '.join(words_of(page.title.lower()))} "
            is_name = join_words(one) in outline.name.lower()
            if titled and not is_name and page.canonical == page.url and not page.alternates:
                aimed_at[one, *re.findall(r"\d+", page.title)].append(
                    page
                )  # "4 seats" does not compete with "16 seats"
    rivals = {one: found for one, found in aimed_at.items() if len(found) > 1}
    for (one, *_), found in rivals.items():
        shown = ", ".join(site.show(page.url) for page in found[:5])
        yield Advice("competing", phrase("seo.advice.competing", phrase=_written(one), urls=shown), "act", found[0].url)
    if not rivals:
        yield Advice("competing", phrase("seo.advice.none_competing", count=len(pages)), "good")
    yield from about


def _phrases(outline: Outline, page: Page, texts: dict[Page, str]) -> list[Words]:
    prominence: Counter[Words] = Counter()
    named: set[Words] = set()  # all that a title or main heading says, or one part of it
    for text, weight in _places(outline, page):
        unbranded = text.lower().replace(outline.name.lower(), "|") if outline.name else text.lower()
        runs = [list(_runs(tuple(words_of(chunk))[:16])) for chunk in _BREAKS.split(unbranded)]
        prominence.update({run: weight for chunk in runs for run in chunk if weight > 1 or prominence[run] < 2})
        named.update(max(chunk, key=len) for chunk in runs if chunk and weight > 1)
    named = {run for run in named if display_width(join_words(run)) > 2 or not run[0].isascii()}
    uses = {run: texts[page].count(f" {' '.join(run)} ") for run in prominence}
    # Part of a longer phrase is one in its own right only if it often comes without it. That finds Chinese words too.
    parts = {part for run in uses for part in (run[1:], run[:-1]) if uses.get(part, 0) <= 2 * uses[run]}
    candidates = [run for run in uses if run in named or (uses[run] > 2 and run not in parts and _is_phrase(run))]

    def strength(run: Words) -> float:
        return min(prominence[run], 6) * log(2 + uses[run]) * sqrt(min(len(run), 4))

    def score(run: Words) -> float:
        spread = sum(f" {' '.join(run)} " in other for other in texts.values())
        return strength(run) * log(2 + len(texts) / max(spread, 1))

    best: list[Words] = []
    for run in sorted(sorted(candidates, key=strength, reverse=True)[:8], key=score, reverse=True):
        if all(2 * len(set(run) & set(other)) <= min(len(run), len(other)) for other in best):
            best.append(run)
    return best[:_SHOWN]


def _written(run: Words) -> str:
    return re.sub(r" s\b", "’s", join_words(run))


def _places(outline: Outline, page: Page) -> Iterator[tuple[str, int]]:
    """The page's title parts and headings that are not the template's, each with its weight."""
    for level, text in [*((1, part) for part in title_parts(page.title)), *page.headings[:25]]:
        is_own = outline.is_own(text) or (page is outline.home and level == 1)
        if is_own and cues.is_descriptive(text) and not cues.says(text, "greeting"):
            yield text, 3 if level == 1 else 1


def _runs(chunk: Words) -> Iterator[Words]:
    """The runs of words that neither begin nor end with a small word or a number."""
    edges = [at for at, word in enumerate(chunk) if not (cues.is_small(word) or word[0].isdigit())]
    longest = 12 if CHINESE.search("".join(chunk)) else 5 if "".join(chunk).isascii() else 8
    return (chunk[start : end + 1] for start in edges for end in edges if 0 <= end - start < longest)


def _is_phrase(run: Words) -> bool:
    """One syllable of Vietnamese or Chinese is seldom a word."""
    return len(run) > 1 or (run[0].isascii() and len(run[0]) > 4)
