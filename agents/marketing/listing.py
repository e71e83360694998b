"""Words products as the cards and lines of an email."""

import re
from collections.abc import Sequence
from typing import Any

from agents.core.lexicon import lower
from agents.core.prices import format_price
from agents.core.text import CHINESE, HAN, sentences, words_of
from agents.marketing.content_words import is_vietnamese_syllable, single_words
from agents.marketing.cues import WORDS
from agents.marketing.points import reading_length, reads_well
from agents.marketing.typography import capital, has_stop
from agents.profile.records import Product

_MOST_IN_A_LINE, _MOST_IN_A_CARD = 3, 8  # variants
_SHORT_VARIANT = 24  # characters; longer ones do not read well side by side
_MOST_FEATURES = 6
_DESCRIPTION = 300  # characters, with a Chinese one as three
_PIECE_END = re.compile("[;；] ?|(?:^|(?<=[。；]))[・•●]")


class ProductLines:
    def __init__(self, language: str, words: dict[str, Any], bullet: str) -> None:
        self._language, self._words = language, words
        self._bullet = f"{bullet} " if bullet else ""

    def card(self, family: Sequence[Product], *, described: bool, alone: bool, price_frame: str = "{price}") -> str:
        """Name and price on a line of their own, then what it is. Variants, or else features, get a line each."""
        priced = _distinct_prices(family)
        if 1 < len(priced) <= _MOST_IN_A_CARD and all(product.variant for product in priced):
            dash = self._words["dash"]
            rows = (f"{self._bullet}{tidy(one.variant)}{dash}{self._price(one)}" for one in priced)
            return "\n".join(filter(None, (tidy(family[0].name), self.description(family) * described, *rows)))
        prices = self.prices(family)
        headline = self._headline(family, prices and price_frame.format(price=prices))
        return "\n".join(filter(None, (headline, self.description(family, listed=alone) * described)))

    def line(self, family: Sequence[Product]) -> str:
        return f"{self._bullet}{self._headline(family, self.prices(family))}"

    def prices(self, family: Sequence[Product]) -> str:
        priced = _distinct_prices(family)
        if len(priced) <= 1:
            return "".join(map(self._price, priced))
        if len(priced) <= _MOST_IN_A_LINE and all(0 < len(one.variant) <= _SHORT_VARIANT for one in priced):
            return " · ".join(f"{one.variant}{self._words['colon']}{self._price(one)}" for one in priced)
        lowest = min((product.price for product in priced if product.price), key=lambda price: price.amount)
        start = {"is_from": True} | ({"up_to": None, "figure": ""} if lowest.up_to else {})
        return format_price(lowest.model_copy(update=start), self._language)

    def description(self, family: Sequence[Product], *, listed: bool = False) -> str:
        """Its first sentences and features, if they hold for every variant and say more than the name."""
        first, *others = [product.description for product in family if product.description] or [""]
        if any(len(single_words(first) - single_words(other)) > len(single_words(first)) / 3 for other in others):
            return ""
        pieces = self._pieces(first, family[0])
        told = [capital(piece) for piece in pieces if has_stop(piece)]
        features = [piece for piece in pieces if not has_stop(piece)][:_MOST_FEATURES]
        is_specified = any(re.search("[:：]", feature[:24]) for feature in features)
        if self._bullet and features and (is_specified or (listed and len(features) > 2)):
            lines = (f"{self._bullet}{_sentence_case(feature)}" for feature in features)
            return "\n".join(filter(None, (self._words["gap"].join(told), *lines)))
        if features:
            told.append(capital(_separator(features).join(features)) + self._words["stop"])
        text = self._words["gap"].join(told)
        fewest_words = 4 if CHINESE.search(text) else 3 if family[0].source.url else 2
        return text if len(words_of(text)) >= fewest_words else ""

    def _pieces(self, description: str, product: Product) -> list[str]:
        """Its sentences and features, up to the first that does not read well: a page's buttons often follow."""
        kept: list[str] = []
        for piece in (part.strip(" ;；-–") for line in _PIECE_END.split(description) for part in sentences(line)):
            piece = re.sub(rf"(?<=[{HAN}，]) (?=[{HAN}])", "", re.sub(r"^\((.*)\)$", r"\1", piece))
            piece = piece[label.end() :] if (label := WORDS.pattern("label").match(lower(piece))) else piece
            room = _DESCRIPTION - sum(map(reading_length, kept))
            is_small_print = bool(product.source.url and kept) and has_stop(piece) and not has_stop(kept[-1])
            if product.status == "found" and (is_small_print or " / " in piece or not reads_well(piece, "", 1, room)):
                break
            if not single_words(piece) <= single_words(f"{product.name} | {' | '.join(kept)}"):
                kept.append(piece)
        return kept

    def _headline(self, family: Sequence[Product], prices: str) -> str:
        name, variant = tidy(family[0].name), family[0].variant if len(family) == 1 else ""
        title = f"{name} ({variant})" if variant else name
        return f"{title}{self._words['dash']}{prices}" if prices else title

    def _price(self, product: Product) -> str:
        """A Chinese price with no currency gets 元, which is the unit of any currency."""
        price = product.price
        if price and not price.currency and re.fullmatch(r"[\d.,]+", price.figure):
            price = price.model_copy(update={"figure": price.figure + self._words["any_currency"]})
        return format_price(price, self._language) if price else ""


def tidy(name: str) -> str:
    """A name that a page sets in capitals, as a sentence would have it. Abbreviations and model numbers stay."""

    def recased(match: re.Match[str]) -> str:
        word = match[0]
        if WORDS.is_all("small_words", word) and match.start():
            return word.lower()
        is_short = len(word) <= 2 and word.isascii() and not is_vietnamese_syllable(word.lower())
        is_abbreviation = word.isascii() and (
            is_short or not re.search("[AEIOUY]", word) or WORDS.is_all("abbreviations", word)
        )
        return word if is_abbreviation or re.search(r"\d", word) else word.capitalize()

    is_shouted = name.isupper() and not CHINESE.search(name) and sum(map(str.isalpha, name)) > 4
    return re.sub(r"[\w'’]+", recased, name) if is_shouted else capital(name)


def _separator(features: list[str]) -> str:
    """A comma, unless the features are too long or have commas of their own."""
    if any(map(CHINESE.search, features)):
        return "、" if max(map(len, features)) < 9 else "；"
    return "; " if any("," in feature for feature in features) else ", "


def _sentence_case(feature: str) -> str:
    """A column's heading, as in "Sức Chứa: 4", loses its inner capitals."""
    return re.sub(
        r"^[^\W\d][\w ]{1,22}(?=:)",
        lambda label: label[0].capitalize() if label[0].istitle() else label[0],
        capital(feature),
    )


def _distinct_prices(family: Sequence[Product]) -> list[Product]:
    """The priced variants, or just one if they all cost the same."""
    priced = [product for product in family if product.price]
    return priced[:1] if len({product.price for product in priced}) == 1 else priced
