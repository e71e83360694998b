"""Observations of a keyword, on one page or across the site."""

from collections.abc import Iterator, Sequence

from agents.core.locales import Phrase, phrase
from agents.crawler.page import Page
from agents.seo import keywords
from agents.seo.observations.observation import Observation, bullet, bullets, name_of, page_name, unreadable
from agents.seo.outline import Outline
from agents.seo.text import comma_list

_QUOTED = ("title", "h1", "subheadings", "description")


def on_page(page: Page, keyword: str, asked: Sequence[str]) -> Observation:
    """The places that were `asked` about come first."""
    if page.needs_javascript and not set(asked) & {"title", "description", "url"}:
        return unreadable(phrase("seo.seen.needs_javascript"))
    uses = keywords.uses(page, keyword)
    lacking = [place for place in keywords.VITAL if not uses[place]]
    verdict = "well" if not lacking else "partly" if any(uses.values()) else "not"
    lines = [said for place in asked for said in _verdict(page, keyword, place, uses)]
    lines.append(phrase(f"seo.seen.on_page_{verdict}", keyword=keyword, page=page_name(page.url)))
    others = [
        place for place in uses if place not in asked and (uses[place] or (any(uses.values()) and place in lacking))
    ]
    lines += [bullet(_use(keyword, place, uses[place])) for place in others]
    advice = phrase("seo.seen.keyword_fine")
    if lacking:
        advice = phrase("seo.seen.keyword_advice", keyword=keyword, place=phrase(f"seo.places.{lacking[0]}"))
    quotes = [said for place in _QUOTED for said in _quotes(page, keyword, place)]
    return Observation(lines[0], [*lines[1:], advice], background=quotes)


def on_site(outline: Outline, keyword: str, asked: Sequence[str]) -> Observation:
    counted = {page: keywords.uses(page, keyword) for page in outline.pages}
    wanted = {*asked, "subheadings"} if "h1" in asked else set(asked)
    found = {
        page: used
        for page, uses in counted.items()
        if (used := {place: count for place, count in uses.items() if count and (not asked or place in wanted)})
    }
    lines = [
        phrase("seo.seen.page_uses", url=outline.site.show(page.url), uses=_listed(found[page]))
        for page in sorted(found, key=lambda page: -sum(place in found[page] for place in keywords.VITAL))
    ]
    values: dict[str, str | int] = {"keyword": keyword, "url": name_of(outline.site.home), "total": len(counted)}
    place = (
        phrase("seo.seen.in_place", place=phrase(f"seo.places.{asked[0]}")) if asked else phrase("seo.seen.somewhere")
    )
    lead = phrase("seo.seen.on_site", count=len(found), place=place, **values)
    unread = [phrase("seo.seen.needs_javascript")] * any(page.needs_javascript for page in outline.site.pages)
    return Observation(lead, [*bullets(lines), *outline.site.gaps, *unread], background=lines[10:])


def _verdict(page: Page, keyword: str, place: str, uses: dict[str, int]) -> Iterator[Phrase]:
    if place == "h1" and uses["subheadings"] and not uses["h1"]:
        yield phrase("seo.answers.only_subheading", keyword=keyword)
        yield from map(bullet, _quotes(page, keyword, "subheadings"))
    else:
        yield phrase("seo.answers.yes" if uses[place] else "seo.answers.no", reason=_use(keyword, place, uses[place]))
    yield from map(bullet, _quotes(page, keyword, place))


def _quotes(page: Page, keyword: str, place: str) -> list[Phrase]:
    """The texts of a place that hold the keyword; or, if none does, what it has instead."""
    texts = list(filter(None, keywords.places(page)[place])) if place in _QUOTED else []
    shown = [text for text in texts if keywords.count(keyword, text)] or ([] if place == "subheadings" else texts)
    return [phrase(f"seo.quotes.{place}", text=text[:300]) for text in dict.fromkeys(shown[:3])]


def _use(keyword: str, place: str, count: int) -> Phrase:
    key = "seo.seen.used" if count else "seo.seen.unused"
    return phrase(key, keyword=keyword, place=phrase(f"seo.places.{place}"), count=count)


def _listed(uses: dict[str, int]) -> Phrase:
    return comma_list(
        [phrase("seo.seen.times_in", place=phrase(f"seo.places.{place}"), count=n) for place, n in uses.items()]
    )
