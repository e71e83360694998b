"""Whether the site says who the business is, where, when, and what it sells."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import TYPE_CHECKING

from agents.core.locales import Phrase, phrase
from agents.core.text import fold
from agents.seo import details
from agents.seo.advice.item import Advice, State
from agents.seo.details import Stated, Value
from agents.seo.outline import Outline
from agents.seo.text import comma_list, plain_words

if TYPE_CHECKING:
    from agents.profile.records import Hours

_MAX_PAGES, _MAX_PRODUCTS, _NAMED = 300, 300, 8


def contact_details(outline: Outline) -> Iterator[Advice]:
    found, known = outline.details, outline.profile.business if outline.profile else None
    yield _name(outline)
    yield from _compared("phones", found.phones, known.phones if known else (), details.same_phone, str, outline)
    yield from _compared(
        "addresses", found.addresses, known.addresses if known else (), details.same_address, str, outline
    )
    hours = [known.hours] if known and known.hours else []
    yield from _compared("hours", found.hours, hours, details.hours_agree, _hours, outline)


def _name(outline: Outline) -> Advice:
    pages, name = outline.pages[: details.MAX_PAGES], fold(outline.name)
    count = sum(name in fold(f"{page.title} {page.lines}") for page in pages)
    detail = phrase("seo.advice.details.name")
    if not (name and (count or outline.profile)):
        return Advice("contact", phrase("seo.advice.no_name", detail=detail), "unknown")
    if not count:
        return Advice("contact", phrase("seo.advice.not_shown", detail=detail, known=outline.name), "act")
    said = phrase("seo.advice.present", detail=detail, value=outline.name, count=count, total=len(pages))
    return Advice("contact", said, "good")


def _compared(
    kind: str,
    stated: list[Stated[Value]],
    known: Sequence[Value],
    agree: Callable[[Value, Value], bool],
    written: Callable[[Value], str | Phrase],
    outline: Outline,
) -> Iterator[Advice]:
    """Compare what the pages state with the profile or, if that has nothing, with each other."""

    def say(key: str, state: State, **values: str | int | Phrase) -> Advice:
        return Advice(
            "contact", phrase(f"seo.advice.{key}", detail=phrase(f"seo.advice.details.{kind}"), **values), state
        )

    if not stated:
        yield say("not_shown", "act", known=written(known[0])) if known else say("absent", "act")
        return
    others = [one for one in stated if not any(agree(value, one.value) for value in known or [stated[0].value])]
    if others and not known:
        listed = [
            phrase("seo.advice.value_on", value=written(one.value), url=outline.site.show(one.urls[0]))
            for one in [stated[0], *others[:3]]
        ]
        yield say("several", "fact", values=comma_list(listed))
        return
    for one in [one for one in stated if one not in others][:1]:
        yield say("present", "good", value=written(one.value), count=len(one.urls), total=outline.details.pages)
    for one in others[:3]:
        yield say(
            "differs", "act", known=written(known[0]), url=outline.site.show(one.urls[0]), value=written(one.value)
        )


def _hours(hours: "Hours") -> Phrase:
    runs = []
    for spans, run in groupby(range(7), hours.get):
        first, *rest = (phrase(f"seo.advice.days.{day}") for day in run)
        days = phrase("seo.advice.day_range", first=first, last=rest[-1]) if rest else first
        times = ", ".join(f"{opens:%H:%M}–{closes:%H:%M}" for opens, closes in spans or ())
        if spans is not None:
            runs.append(phrase("seo.advice.open", days=days, times=times or phrase("seo.advice.closed")))
    return comma_list(runs)


def products_without_pages(outline: Outline) -> Iterator[Advice]:
    products = outline.profile.products[:_MAX_PRODUCTS] if outline.profile else ()
    if not products:
        yield Advice("products", phrase("seo.advice.no_profile"), "unknown")
        return
    pages = outline.pages[:_MAX_PAGES]
    titles = " | ".join(plain_words(text) for page in pages for text in (page.title, *page.main_headings))
    texts = " | ".join(plain_words(str(page.main_text)[:20_000]) for page in pages)
    names = {product.name: plain_words(product.name) for product in products}
    pageless = [name for name, key in names.items() if f" {key} " not in f" {titles} "]
    lists = {"unmentioned": [name for name in pageless if f" {names[name]}" not in f" {texts}"]}
    lists["no_own_page"] = [name for name in pageless if name not in lists["unmentioned"]]
    for key, listed in lists.items():
        if listed:
            shown = ", ".join(listed[:_NAMED]) + ", …" * (len(listed) > _NAMED)
            said = phrase(f"seo.advice.{key}", count=len(listed), names=shown)
            yield Advice("products", said, "act" if key == "unmentioned" else "fact")
    if not pageless:
        yield Advice("products", phrase("seo.advice.all_have_pages", count=len(names)), "good")
