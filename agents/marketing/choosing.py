"""Built-in's choice of products for a topic."""

import math
import re
from collections import Counter
from collections.abc import Iterable
from decimal import Decimal
from statistics import median_low
from typing import NamedTuple

from agents.core.language import detect
from agents.core.locales import Phrase, phrase
from agents.core.text import words_of
from agents.marketing.check.evidence import ProfileIndex
from agents.marketing.content_words import all_words, distinctive_words, single_words, size_words
from agents.marketing.cues import WORDS
from agents.marketing.points import is_from_a_site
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
# A capitalised word that stands alone in a sentence, such as Huế. One Vietnamese syllable is otherwise too common.
_PROPER_NAME = re.compile(r"(?<=[a-zà-ỹ] )(?<![A-ZĐ]\w\w )(?<![A-ZĐ]\w\w\w )[A-ZĐ]\w+\b(?! [A-ZĐ])")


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
    """A few products from the company's main list, to show what it sells."""
    families = store.derived(profile, ProfileIndex).families
    fitting = [
        first
        for first, *variants in list(families.values())[:300]
        if first.price and len(variants) < 8 and is_plain_name(first.name) and not first.name[0].isdigit()
    ]
    main = max(_lists(fitting), key=_importance, default=[])
    if not main or (len(main) < 2 and main[0].source.url):  # one priced thing on a whole site may be no product
        return []
    side_price = _median_price(main) / 2 if len(main) > 2 * count else 0

    def rank(product: Product) -> tuple[bool, bool, bool]:
        is_a_side = bool(product.price and product.price.amount < side_price)
        return is_a_side, not product.picture, not product.description

    return [product for first in sorted(main, key=rank)[:count] for product in families[first.name]]


def _lists(products: list[Product]) -> list[list[Product]]:
    """A site's products by page and category. Those with a page of their own form one list, as do a file's."""
    on_page = Counter(product.source.url for product in products)
    lists: dict[tuple[str, str], list[Product]] = {}
    for product in products:
        url = product.source.url
        if url and on_page[url] == 1 and product.description:
            lists.setdefault(("own page", ""), []).append(product)
        else:
            lists.setdefault((url, product.category if url else ""), []).append(product)
    return list(lists.values())


def _importance(products: list[Product]) -> tuple[bool, Decimal]:
    """A long list of dear, described things is more likely the main one than a list of extras."""
    weight = min(len(products), 8) * _median_price(products).sqrt() * (2 if products[0].description else 1)
    return len(products) >= _SAMPLES, weight


def _median_price(products: list[Product]) -> Decimal:
    return median_low(product.price.amount for product in products if product.price)


def featured_samples(profile: Profile) -> list[Product]:
    """Samples for an email that asks for no product. A site's need pictures: without, they may be a form's labels."""
    found = samples(profile)
    return found if all(one.picture or not is_from_a_site(one) for one in found) else []


def is_plain_name(name: str) -> bool:
    """Whether a name is short and simple enough to stand in a sentence."""
    is_short = 0 < len(name.encode()) <= 64 and len(name.split()) <= 9
    return is_short and not WORDS.opens("not_a_name", name) and not re.search(r"[:：|!?！？*,，%{/–—]| - ", name)


def _named_in_topic(index: ProfileIndex, topic: Topic, *, wants_all: bool) -> list[str]:
    """The products that the topic names, or all those of a kind that it names."""
    named = list(index.names.found_in(topic.brief.topic))
    kind = index.having(topic.words) if topic.words else []
    if topic.words == {"#course"} and trade_of(index.profile, []) == "course":
        kind = list(index.families)
    if wants_all:
        return _preferring_priced(index, _all_of(index, topic, kind)) or named
    if any(len(single_words(name)) > 1 or single_words(name) >= topic.words for name in named) and len(kind) < 2:
        return _preferring_priced(index, named)
    if not topic.words and WORDS.has("everything", topic.brief.topic):
        return _preferring_priced(index, index.families)
    exact = [name for name in named if single_words(name) >= topic.words and len(single_words(name)) > 1]
    return _preferring_priced(index, exact or kind or (named if len(named) > 1 else []))


def _all_of(index: ProfileIndex, topic: Topic, kind: list[str]) -> list[str]:
    """For "all our rooms": the kind, or the whole range if those words only say what the company sells."""
    business = index.profile.business
    own = single_words(f"{business.name} | {business.summary}")
    if kind and (len(kind) > 1 or topic.price_range or topic.words.isdisjoint(own)):
        return kind
    if topic.words <= own or WORDS.is_all("everything", topic.subject):
        quoting = index.having(topic.words, quoted=True)
        return quoting if len(quoting) > 1 else list(index.families)
    sharing = [
        name
        for name, (first, *_) in index.families.items()
        if topic.words & single_words(f"{name} | {first.category} | {first.description[:300]}")
    ]
    return sharing if len(sharing) > len(index.families) / 2 else kind


def _nearest_matches(index: ProfileIndex, topic: Topic, matches: list[Match]) -> tuple[list[str], bool]:
    """The finder's best products, and whether they are a guess. The less they share with the topic, the higher
    they must score.
    """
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
    margin = math.inf if topic.details and topic.purpose == "offer" else _NEARLY_AS_GOOD  # a discount covers the kind
    alike = [name for name, (own, shared) in scored.items() if words and shared == words and own >= score - margin]
    is_its_name = single_words(topic.phrase_for(first)) & topic.words <= single_words(first)
    return alike or [first], not (words and (is_its_name or len(alike) > 1))


def _shared(said: frozenset[str], text: str, index: ProfileIndex) -> frozenset[str]:
    """The words that the text shares with the topic, except those that most products have."""
    most = max(len(index.families) * 0.6, 1)
    found = (word for word in all_words(text) if not said.isdisjoint(_spellings(word)))
    return frozenset(word for word in found if len(index.by_word.get(word, ())) <= most)


def _spellings(word: str) -> set[str]:
    """A topic may join a name's two words ("lemongrass"), or drop a model's last letter ("Winner" for "WinnerX")."""
    return {word, word.replace(" ", ""), word[:-1]} if len(word) > 5 else {word}


def _names_another_product(topic: Topic, product: Product) -> bool:
    """Whether the topic names something that the product only resembles."""
    own = single_words(product.name)
    unknown = (
        topic.words
        - {word.replace(" ", "") for word in all_words(product.name)}
        - single_words(f"{product.variant} | {product.category} | {product.description}")
    )
    if any(single_words(name) & unknown and single_words(name) & own for name in _TITLE.findall(topic.brief.topic)):
        return True  # the "Tuscan Tray" is not Tuscan Tomato Soup
    if not unknown or len(words_of(topic.subject)) > (_SHORT_TOPIC if topic.subject.isascii() else _SHORT_TOPIC + 1):
        return False
    if own.isdisjoint(topic.words):  # "electric scooters" are not a bike that is described as electric
        return topic.subject.isascii() and unknown != topic.words and len(unknown) > len(topic.words) / 2
    head = 0 if detect(product.name) == "vi" else -1  # the "oak desk" is not the Pine desk
    nouns = (single_words(words_of(text)[head]) for text in (topic.subject, product.name))
    return bool(set.intersection(*nouns)) and not own <= topic.words


def _without_duplicates(index: ProfileIndex, names: list[str]) -> list[str]:
    """A site may list one product on two pages under two names. The one with more variants stays."""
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
    """The names, less those that a site lists with no price beside priced ones: they are mostly headings."""
    firsts = [index.families[name][0] for name in names]
    kept = [product for product in firsts if product.price or not product.source.url or product.status != "found"]
    return _names(kept or firsts)


def _names(products: Iterable[Product]) -> list[str]:
    return list(dict.fromkeys(product.name for product in products))
