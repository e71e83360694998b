"""Records as sentences for a customer."""

from collections.abc import Sequence
from datetime import time
from itertools import groupby

from babel.dates import get_day_names
from babel.lists import format_list

from agents.core.locales import translate
from agents.core.prices import format_price
from agents.core.text import sentences
from agents.profile.finding.sentences import joined
from agents.profile.keywords import Keyword, keys_of
from agents.profile.records import Business, Hours, Product, Source

FIELDS = {"hours": "hours", "address": "addresses", "phone": "phones", "email": "emails", "booking": "booking_link"}
_MOST_LISTED = 8
_LONGEST_DESCRIPTION = 450  # bytes


def product_sentence(variants: Sequence[Product], language: str, *, describing: bool) -> str:
    """Its price, after what it is if `describing`. Empty if there is neither to tell."""
    first, price = variants[0], price_sentence(variants[:_MOST_LISTED], language)
    told = sentences(first.description) if describing else []
    while len(told) > 1 and len(joined(told).encode()) > _LONGEST_DESCRIPTION:
        told.pop()
    if told:
        text = joined(told)[:_LONGEST_DESCRIPTION].rstrip(".。!！;；")
        return joined(
            filter(None, (translate("profile.replies.described", language, name=first.name, text=text), price))
        )
    return price or (translate("profile.replies.range", language, names=first.name) if describing else "")


def price_sentence(variants: Sequence[Product], language: str) -> str:
    priced = [(product.variant, format_price(product.price, language)) for product in variants if product.price]
    parts = [
        translate("profile.replies.variant", language, variant=variant, price=price) if variant else price
        for variant, price in priced
    ]
    prices = format_list(list(dict.fromkeys(parts)), "or", locale=language)
    return translate("profile.replies.price", language, name=variants[0].name, prices=prices) if parts else ""


def range_sentence(products: Sequence[Product], language: str) -> str:
    """A short list by name, and a long one by category."""
    names = list(dict.fromkeys(product.name for product in products))
    categories = list(dict.fromkeys(product.category for product in products if product.category))
    listed = categories if len(names) > _MOST_LISTED and len(categories) > 1 else names
    key = "range" if len(listed) <= _MOST_LISTED else "part_of_range"
    return (
        translate(f"profile.replies.{key}", language, names=format_list(listed[:_MOST_LISTED], locale=language))
        if listed
        else ""
    )


def contact_sentence(business: Business, subject: str, words: Sequence[Keyword], language: str) -> tuple[str, Source]:
    """One of the business's details. Of several addresses, those that have the question's words come first."""
    value = getattr(business, FIELDS[subject])
    if subject == "hours":
        value = hours_text(value, language)
    elif isinstance(value, tuple):
        ranked = sorted(value, key=lambda one: -sum(key in keys_of(one) for word in words for key in word.keys))
        value = format_list(ranked[:3], "or", locale=language)
    source = business.sources.get(FIELDS[subject]) or Source(quote=value)
    return value and translate(f"profile.replies.{subject}", language, value=value), source


def hours_text(hours: Hours, language: str) -> str:
    """As "Monday–Friday 9:00–17:00; Sunday closed"."""
    names, parts = get_day_names("wide", locale=language), []
    for spans, run in groupby(range(7), hours.get):
        days = [names[day] for day in run]
        if spans is not None:
            stretch = days[0] if len(days) == 1 else f"{days[0]}–{days[-1]}"
            when = translate("profile.replies.every_day", language) if len(days) == 7 else stretch
            times = ", ".join(f"{_clock(opens, language)}–{_clock(closes, language)}" for opens, closes in spans)
            parts.append(f"{when} {times or translate('profile.replies.closed', language)}")
    return translate("profile.replies.between_days", language).join(parts)


def _clock(moment: time, language: str) -> str:
    if language != "en":
        return f"{moment.hour}:{moment:%M}"
    return f"{moment.hour % 12 or 12}:{moment:%M} {'am' if moment.hour < 12 else 'pm'}"
