"""Gives a currency to prices that their source writes as bare numbers, or asks the owner for it."""

import re
from collections.abc import Mapping
from statistics import median
from urllib.parse import urlsplit

from agents.core.locales import phrase
from agents.profile.records import Business, Choice, Doubt, Product, record_id

_THOUSANDS_OF_DONG = "VND000"  # a Vietnamese menu's "45" is 45,000 đồng
_COUNTRIES = {
    "AUD": r"\b(?:NSW|VIC|QLD|WA|SA|TAS|ACT|NT),? \d{4}\b|^\+61|\.au$",
    "USD": r"\b[A-Z]{2},? \d{5}\b",
    "CAD": r"\b[A-Z]\d[A-Z] ?\d[A-Z]\d\b|\.ca$",
    "GBP": r"\b[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}\b|^\+44|\.uk$",
    "TWD": r"^\+886|\.tw$|[台臺][北中南東灣]|縣",
    "CNY": r"^\+86|\.cn$",
}
_PLAIN_SIGN = re.compile(r"(?=.*[$＄元])[$＄元\d\s.,~～–-]+")
_LIKELY = {"en": ("USD", "GBP", "EUR", "AUD", "CAD"), "vi": ("VND", "USD"), "zh": ("CNY", "TWD", "HKD", "USD")}


def local_currency(business: Business) -> str:
    """The currency of the country that the business's postcode, phone number or domain points to."""
    signs = "\n".join([*business.addresses, *business.phones, urlsplit(business.site).hostname or ""])
    return next((currency for currency, sign in _COUNTRIES.items() if re.search(sign, signs, re.MULTILINE)), "")


def only_currency(products: list[Product]) -> str:
    """The currency of all prices that name one, if they agree."""
    named = {product.price.currency for product in products if product.price} - {""}
    return named.pop() if len(named) == 1 else ""


def in_local_money(product: Product, local: str) -> Product:
    """Taiwan writes its own dollar as a plain $ or 元, which elsewhere mean the US dollar and the yuan."""
    if local == "TWD" and (price := product.price) and _PLAIN_SIGN.fullmatch(price.figure):
        return product.model_copy(update={"price": price.model_copy(update={"currency": local})})
    return product


def with_currency(
    products: list[Product], known: str, language: str, choices: Mapping[str, str]
) -> tuple[list[Product], list[Doubt]]:
    """One source's products with a currency, or else a doubt. `known` is the business's currency, if any."""
    bare = [product for product in products if (price := product.price) and price.amount and not price.currency]
    if not bare:
        return products, []
    document, is_small = bare[0].source.document, median(one.price.amount for one in bare if one.price) < 1000
    known = only_currency(products) or known or ("VND" if language == "vi" and not is_small else "")
    doubt_id = record_id("doubt", "currency", document)
    if currency := choices.get(doubt_id) or ("" if known == "VND" and is_small else known):
        return [_priced_in(currency, product) for product in products], []
    likely = dict.fromkeys(filter(None, (known, *_LIKELY.get(language, _LIKELY["en"]))))
    answers = tuple(
        Choice(label=phrase("profile.doubts.thousands_of_dong"), value=_THOUSANDS_OF_DONG)
        if code == "VND" and is_small
        else Choice(label=phrase("profile.doubts.currency_code", code=code), value=code)
        for code in likely
    )
    question = phrase("profile.doubts.currency", source=document)
    return products, [
        Doubt(id=doubt_id, kind="currency", question=question, choices=answers, sources=(bare[0].source,))
    ]


def _priced_in(currency: str, product: Product) -> Product:
    if not (price := product.price) or price.currency:
        return product
    changes: dict[str, object] = {"currency": currency}
    if currency == _THOUSANDS_OF_DONG:
        changes = {
            "amount": price.amount * 1000,
            "up_to": price.up_to and price.up_to * 1000,
            "currency": "VND",
            "figure": "",
        }
    return product.model_copy(update={"price": price.model_copy(update=changes)})
