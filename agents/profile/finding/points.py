"""Points: a source's strengths, ways to pay, services and customers' stories, in its own sentences."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import compress, groupby
from typing import Final, Literal

import numpy as np
from numpy.typing import NDArray

from agents.core.encoder import Vectors, encode
from agents.core.locales import DATA
from agents.core.prices import prices_in
from agents.core.text import CHINESE, words_of
from agents.profile.finding.offers import is_offer
from agents.profile.finding.prose import selling_prices
from agents.profile.finding.sentences import Sentence, SentenceGroup, joined, source_of
from agents.profile.names import ProductNames
from agents.profile.records import Point, Product
from agents.profile.terms import WORDS

Kind = Literal["strength", "service"]
KINDS: Final = ("strength", "service", "other")
WEIGHTS = DATA / "points" / "weights.npz"
MOST_POINTS, MOST_STORIES = 40, 8  # of one source: a site's articles would otherwise bury what it says of itself
MOST_POINTS_ON_SITE = 24
_SAME = 0.92  # the cosine from which two points say the same
_SURE_IN_FILE, _SURE_ON_SITE = 0.3, 0.7  # a file was chosen by its owner, while a site has all sorts of text
_LONGEST, _LONGEST_STORY = 320, 520  # characters
_CONTACT = re.compile(r"@|https?:|www\.|\.(?:com|vn|cn|org|net)\b|\d[\d ().-]{7,}\d{3}(?![.,\d]| ?[đ₫])")
_LABEL = re.compile(r"([^:：]{1,30})[:：] ?(?=.)")


def points_in(groups: list[SentenceGroup], found: list[Product], vectors: dict[int, Vectors]) -> list[Point]:
    """The surest first, and the stories last. `vectors` are those of the passages, by id."""
    in_stories = [group for group in groups if any(sentence.is_story for sentence in group)]
    stories = _stories([one for group in filter(_is_about_the_business, in_stories) for one in group if one.is_story])
    starts = {group[0].section: group[0].passage.paragraph for group in reversed(groups)}
    names, linked, points = ProductNames(product.name for product in found), _by_page(found), []
    for group, odds in _ranked([group for group in groups if not group[0].is_story], vectors):
        first, text = group[0], joined(group)
        # What stands far below a product's heading is mostly about the whole business again.
        heading = first.heading if first.passage.paragraph <= starts[first.section] + 1 else ""
        products, source = names.found_in(text) or names.found_in(heading), source_of(first.passage, joined(group))
        sure = _SURE_ON_SITE if first.passage.url else 0 if products else _SURE_IN_FILE
        products = products or linked.get(first.passage.url, ())
        if WORDS.has("payment", text) and not WORDS.has("duty", text):
            points.append(Point(text=text, kind="payment", source=source))
        elif 1 - odds[-1] >= sure:
            kind: Kind = "strength" if odds[0] >= odds[1] and not prices_in(text) else "service"
            points += [Point(text=claim, kind=kind, products=products, source=source) for claim in _without_label(text)]
    return [*points, *list(stories)[:MOST_STORIES]]


def _by_page(products: list[Product]) -> dict[str, tuple[str, ...]]:
    """The pages that are one product's own, with its name."""
    names: dict[str, set[str]] = {}
    for product in products:
        if product.link:
            names.setdefault(product.link, set()).add(product.name)
    return {link: tuple(linked) for link, linked in names.items() if len(linked) == 1}


def _ranked(
    groups: list[SentenceGroup], vectors: dict[int, Vectors]
) -> list[tuple[SentenceGroup, NDArray[np.float32]]]:
    """Short-lists by the passages' stored vectors, then encodes those sentences to get the odds of each kind."""
    if not groups:
        return []
    doubt = _odds(np.array([vectors[group[0].passage.id] for group in groups]))[:, -1]
    doubt -= [WORDS.has("payment", joined(group)) for group in groups]
    most = MOST_POINTS_ON_SITE if groups[0][0].passage.url else MOST_POINTS
    listed: dict[str, SentenceGroup] = {}
    for group in (groups[at] for at in np.argsort(doubt, kind="stable")):
        if len(listed) < most and _stands_alone(group) and _is_about_the_business(group):
            listed[joined(group)] = group
    own = encode(list(listed))
    is_new = np.tril(own @ own.T, -1).max(axis=1, initial=0) < _SAME  # a site may repeat itself for each town
    return sorted(compress(zip(listed.values(), _odds(own), strict=True), is_new), key=lambda pair: pair[1][-1])


def _is_about_the_business(group: SentenceGroup) -> bool:
    return not (group[0].is_aside or is_offer(group))


def _odds(vectors: Vectors) -> NDArray[np.float32]:
    weights, bias = _model()
    odds = np.exp(vectors @ weights + bias)
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))


@cache
def _model() -> tuple[Vectors, Vectors]:
    with np.load(WEIGHTS) as stored:
        return stored["weights"].astype(np.float32), stored["bias"].astype(np.float32)


def _stories(sentences: list[Sentence]) -> Iterator[Point]:
    """A story is told whole, from its paragraph's start, so that its subject is named before "it" stands for it."""
    for _, group in groupby(sentences, lambda sentence: (sentence.section, sentence.passage.paragraph)):
        story = [one for one in group if not (_CONTACT.search(one.text) or WORDS.has("about_the_document", one.text))]
        quotations = [at for at, one in enumerate(story) if one.text[0] in '"“「']
        story = story[: quotations[1]] if len(quotations) > 1 and story[0].passage.url else story  # each is another's
        while len(joined(story)) > _LONGEST_STORY:
            story.pop()
        if story and story[0].has_stop and not story[0].depends_on_previous and _is_long_enough(text := joined(story)):
            yield Point(text=text, kind="story", source=source_of(story[0].passage, text))


def _stands_alone(group: SentenceGroup) -> bool:
    text, first = joined(group), group[0]
    is_whole = group[-1].has_stop and not (
        first.depends_on_previous or text[0].islower() or re.search(r"[?？…]|\.\.|^[\"“「]", text)
    )
    if not (is_whole and _is_long_enough(text) and len(text) <= _LONGEST) or first.passage.until:
        return False
    if first.passage.url and WORDS.opens("no_subject", text):  # a line of someone's biography, or a duty
        return False
    is_small_print = WORDS.has("restriction", text) or WORDS.has("about_the_document", text)
    return not (is_small_print or _CONTACT.search(text) or any(map(selling_prices, group)))


def _is_long_enough(text: str) -> bool:
    return len(words_of(text)) >= (8 if CHINESE.search(text) else 5)


def _without_label(text: str) -> list[str]:
    """The claims after a label such as "Strengths:", each as a sentence. A list of short items stays one."""
    if not ((label := _LABEL.match(text)) and WORDS.is_all("label", label[1])):
        return [text]
    rest = text[label.end() : -1]
    claims = parts if all(map(_is_long_enough, parts := re.split("[,;] |[，；]", rest))) else [rest]
    return [claim[0].upper() + claim[1:] + text[-1] for claim in claims]
