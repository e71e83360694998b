"""Built-in's choice of products for a topic."""

import math
import re
from collections.abc import Iterable
from decimal import Decimal
from statistics import median_low
from typing import NamedTuple
from urllib.parse import urlsplit

from agents.core.language import detect
from agents.core.locales import Phrase, phrase
from agents.core.text import words_of
from agents.marketing.check.evidence import ProfileIndex
from agents.marketing.content_words import all_words, distinctive_words, single_words, size_words
from agents.marketing.cues import WORDS
from agents.marketing.topic import Topic
from agents.marketing.trade import trade_of
from agents.profile import store
from agents.profile.finder import Match, find_products
from agents.profile.records import Product, Profile

MOST_LISTED = 40  # products, when the topic asks for all
_MOST_OF_A_KIND = 6  # and when it names a kind
_SAMPLES = 3
_BY_NAME, _BY_DESCRIPTION, _BY_MEANING = 0.4, 0.45, 0.77  # the finder's score that is enough, by what is shared
_AUDIENCE, _IN_NAME, _NO_PRICE = 0.4, 0.1, 0.3  # what these add to a score, or take from it
_AUDIENCES = {"#child", "#adult", "#pregnancy", "#beginner"}  # which meaning alone tells apart poorly
_NEARLY_AS_GOOD = 0.1
_SHORT_TOPIC = 4  # words
_TITLE = re.compile(r"(?<= )[A-Z][a-z]+(?: [A-Z][a-z]+)+\b")
_PROPER_NAME = re.compile(
    r"(?<=[a-zà-ỹ] )(?<![A-ZĐ]\w\w )(?<![A-ZĐ]\w\w\w )[A-ZĐ]\w+\b(?! [A-ZĐ])"
)  # of one syllable, such as Huế


class ProductChoice(NamedTuple):
    products: list[Product]
    nearest: list[Product]
    notices: list[Phrase]
    is_guess: bool


def pick(profile: Profile, topic: Topic) -> ProductChoice:
    """The products that the topic asks for. There are none if it is unclear, or about something not on offer."""
    index = store.derived(profile, ProfileIndex)
    wants_all = "all" in topic.requests or topic.price_range is not None
    names, is_guess = _named_in_topic(index, topic, wants_all=wants_all), False
    matches = find_products(profile, topic.subject) if topic.words else []
    if not names and matches:
        names, is_guess = _nearest_matches(index, topic, matches)
    names = _without_duplicates(index, names)
    products = [product for name in names for product in _named_variants(index.families[name], topic.brief.topic)]
    if topic.price_range:
        low, high = topic.price_range
        products = [product for product in products if product.price and low <= product.price.amount <= high]
    names, limit = _names(products), MOST_LISTED if wants_all else _MOST_OF_A_KIND
    notices = [phrase("marketing.notices.many", count=len(names), limit=limit)] if len(names) > limit else []
    notices += [phrase("marketing.notices.guessed", name=names[0])] if names and is_guess else []
    listed = set(names[:limit])
    left = [product for product in products if product.name not in listed]
    nearest = [*left[:12], *(match.product for match in matches)] or samples(profile, 6) or list(profile.products[:6])
    return ProductChoice([product for product in products if product.name in listed], nearest, notices, is_guess)


def samples(profile: Profile, count: int = _SAMPLES) -> list[Product]:
    """Products that show the company well, from its main list. What stands alone on a web page may be no product."""
    families = store.derived(profile, ProfileIndex).families
    lists: dict[tuple[str, str], list[Product]] = {}
    for first, *variants in list(families.values())[:300]:
        if first.price and len(variants) < 8 and is_plain_name(first.name) and not first.name[0].isdigit():
            lists.setdefault((first.source.url, first.category * bool(first.source.url)), []).append(first)

    def middle(products: list[Product]) -> Decimal:
        return median_low(product.price.amount for product in products if product.price)

    def weight(products: list[Product]) -> tuple[bool, Decimal]:
        return len(products) >= _SAMPLES, min(len(products), 8) * middle(products).sqrt() * (
            1 + bool(products[0].description)
        )

    main = max(lists.values(), key=weight, default=[])
    if not main or (len(main) < 2 and main[0].source.url):
        return []
    is_long = len(main) > 2 * count
    ranked = sorted(
        main,
        key=lambda one: (
            is_long and bool(one.price and one.price.amount < middle(main) / 2),
            not one.picture,
            not one.description,
        ),
    )
    return [product for first in ranked[:count] for product in families[first.name]]


def is_featured(product: Product) -> bool:
    """Whether the company itself puts it forward: in a file, with a picture, or on its home page."""
    return bool(product.picture) or urlsplit(product.source.url).path.strip("/") in ("", "index.html")


def is_plain_name(name: str) -> bool:
    """Whether it can stand in a sentence."""
    is_short = 0 < len(name.encode()) <= 64 and len(name.split()) <= 9
    return is_short and not WORDS.opens("not_a_name", name) and not re.search(r"[:：|!?！？*,，%{/–—]| - ", name)


def _named_in_topic(index: ProfileIndex, topic: Topic, *, wants_all: bool) -> list[str]:
    """Those that the topic names, or all of a kind that it names."""
    profile, named = index.profile, list(index.names.found_in(topic.brief.topic))
    kind = index.having(topic.words) if topic.words else []
    if topic.words == {"#course"} and trade_of(profile, []) == "course":
        kind = list(index.families)
    if wants_all:
        own = single_words(f"{profile.business.name} | {profile.business.summary}")
        if topic.words and not kind and not topic.words <= own and not WORDS.is_all("everything", topic.subject):
            return named
        is_generic = not kind
        return _preferring_priced(
            index, (index.having(topic.words, quoted=True) if is_generic else kind) or index.families
        )
    if any(len(single_words(name)) > 1 or single_words(name) >= topic.words for name in named) and len(kind) < 2:
        return _preferring_priced(index, named)
    if not topic.words and WORDS.has("everything", topic.brief.topic):
        return _preferring_priced(index, index.families)
    exact = [name for name in named if single_words(name) >= topic.words and len(single_words(name)) > 1]
    return _preferring_priced(index, exact or kind or (named if len(named) > 1 else []))


def _nearest_matches(index: ProfileIndex, topic: Topic, matches: list[Match]) -> tuple[list[str], bool]:
    """The finder's best, if it scores enough for what it shares with the topic, and whether that is a guess."""
    said = distinctive_words(topic.subject) | single_words(" | ".join(_PROPER_NAME.findall(topic.brief.topic)))
    scored: dict[str, tuple[float, frozenset[str]]] = {}
    for product, score, sure in matches:
        in_name = _shared(said, product.name, index)
        around = _shared(said, f"{product.category} | {product.description} | {product.variant}", index)
        is_translated = detect(topic.subject, "") not in ("", detect(product.name, index.profile.language))
        needed = _BY_NAME if in_name else _BY_DESCRIPTION if around or is_translated else _BY_MEANING
        if sure or score >= needed:
            score += (
                _AUDIENCE * bool(in_name & _AUDIENCES) + _IN_NAME * bool(in_name) - _NO_PRICE * (product.price is None)
            )
            scored.setdefault(product.name, (score, in_name))
    first = max(scored, key=lambda name: scored[name][0], default="")
    if not first or _names_another_product(topic, index.families[first][0]):
        return [], False
    score, words = scored[first]
    margin = math.inf if topic.details and topic.purpose == "offer" else _NEARLY_AS_GOOD  # a discount is for them all
    alike = [name for name, (own, shared) in scored.items() if words and shared == words and own >= score - margin]
    is_its_name = single_words(topic.phrase_for(first)) & topic.words <= single_words(first)
    return alike or [first], not (words and (is_its_name or len(alike) > 1))


def _shared(said: frozenset[str], text: str, index: ProfileIndex) -> frozenset[str]:
    """The words in common, or with a common start ("Winner", "WinnerX"), that not every product has."""
    most = max(len(index.families) * 0.6, 1)
    found = (word for word in all_words(text) if word in said or (len(word) > 5 and word[:-1] in said))
    return frozenset(word for word in found if len(index.by_word.get(word, ())) <= most)


def _names_another_product(topic: Topic, product: Product) -> bool:
    """Whether the topic names something that the product only resembles."""
    own = single_words(product.name)
    unknown = topic.words - own - single_words(f"{product.variant} | {product.category} | {product.description}")
    if any(single_words(name) & unknown and single_words(name) & own for name in _TITLE.findall(topic.brief.topic)):
        return True  # as the "Tuscan Tray" is beside Tuscan Tomato Soup
    if not unknown or len(words_of(topic.subject)) > (_SHORT_TOPIC if topic.subject.isascii() else _SHORT_TOPIC + 1):
        return False
    if own.isdisjoint(topic.words):  # as "electric scooters" are beside a bike that is described as electric
        return topic.subject.isascii() and unknown != topic.words and len(unknown) > len(topic.words) / 2
    head = 0 if detect(product.name) == "vi" else -1  # as the "oak desk" is beside a Pine desk
    nouns = (single_words(words_of(text)[head]) for text in (topic.subject, product.name))
    return bool(set.intersection(*nouns)) and not own <= topic.words


def _without_duplicates(index: ProfileIndex, names: list[str]) -> list[str]:
    """A site may list one thing on two pages, under two names. The one with more variants stays."""
    kept: dict[object, str] = {}
    for name in sorted(names, key=lambda name: len(index.families[name])):
        first = index.families[name][0]
        is_described = first.source.url and len(first.description) > 80
        twin = kept.get(key := (first.description[:80], first.price) if is_described else name)
        is_elsewhere = twin is None or index.families[twin][0].source.url != first.source.url
        kept[key if is_elsewhere else name] = name
    left = set(kept.values())
    return [name for name in names if name in left]


def _named_variants(family: list[Product], topic: str) -> list[Product]:
    """The variants that the topic names, or else all."""
    said, own = size_words(topic), [size_words(product.variant) for product in family]
    telling = [words - set.intersection(*own) for words in own]
    return [one for one, words in zip(family, telling, strict=True) if words and words <= said] or family


def _preferring_priced(index: ProfileIndex, names: Iterable[str]) -> list[str]:
    """Among things with prices, what a web page lists without one is mostly no product."""
    firsts = [index.families[name][0] for name in names]
    kept = [product for product in firsts if product.price or not product.source.url or product.status != "found"]
    return _names(kept or firsts)


def _names(products: Iterable[Product]) -> list[str]:
    return list(dict.fromkeys(product.name for product in products))
