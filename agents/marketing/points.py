"""Built-in's choice of what to say beside the products. A record that may not read well is left out."""

import re
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from urllib.parse import unquote, urlsplit

from agents.core.encoder import Vectors, encode
from agents.core.language import detect
from agents.core.lexicon import lower
from agents.core.locales import grammar
from agents.core.text import CHINESE, sentences
from agents.marketing.check.evidence import ProfileIndex
from agents.marketing.content_words import distinctive_words, single_words
from agents.marketing.cues import WORDS
from agents.marketing.topic import Topic, saving_in
from agents.marketing.typography import has_stop
from agents.profile import store
from agents.profile.records import Answer, Offer, Point, Product, Profile, Record

_CONSIDERED = 300
_SHORT_LIST = 8
_ON_TOPIC = 0.45  # the cosine from which a record is what a topic asks about
_WORTH_SAYING = 0.29  # nearness to the grammar's examples of strengths
_WORTH_SAYING_ANYWHERE = 0.4  # the same, under a home page's heading on something else
_IN_ITS_VOICE = 0.06  # what a "we" adds to that
_REPEATS = 0.5  # the share of a point's words that make it a repeat
_LONGEST_TAGLINE = 120  # a summary with no full stop
_LONGEST = {"story": 900, "answer": 500, "on a site": 230, "in a file": 330}  # characters, with a Chinese one as three


class Points:
    """The profile's points as they bear on some products."""

    def __init__(self, profile: Profile, products: Sequence[Product]) -> None:
        self._profile, self._products = profile, products
        self._names = {product.name for product in products}
        self._index = store.derived(profile, ProfileIndex)
        self.all = [point for point in store.derived(profile, _usable_points) if self._is_relevant(point)]

    def own(self) -> list[Point]:
        """The points about these products, if there are only one or two products."""
        pages = {product.source.url for product in self._products} - {""}
        return [
            point
            for point in self.all
            if point.kind in ("strength", "service") and 0 < len(self._names) <= 2
            if self._is_about_the_products(point)
            or (point.source.url in pages and WORDS.opens("covers_all", point.text))
        ]

    def strengths(self) -> list[Point]:
        """The points about the whole company, with the best reasons to choose it first."""
        general = (point for point in self.all if point.kind == "strength" and not self._about(point))
        listed = [(point, needed) for point in general if (needed := self._merit_needed(point)) < 1][:_SHORT_LIST]
        merits = _strength_scores(tuple(usable_text(point) for point, _ in listed))
        kept = [(merit, point) for (point, needed), merit in zip(listed, merits, strict=True) if merit >= needed]
        return [
            point
            for _, point in sorted(kept, key=lambda one: -one[0] - _IN_ITS_VOICE * self._is_about_the_company(one[1]))
        ]

    def payment(self) -> list[Point]:
        return [point for point in self.all if point.kind == "payment" and not is_from_a_site(point)]

    def stories(self, topic: Topic) -> list[Point]:
        words = distinctive_words(topic.subject)
        stories = [point for point in store.derived(self._profile, _usable_points) if point.kind == "story"]
        return sorted(stories, key=lambda one: (one.text[0] in '"“「', -len(words & distinctive_words(one.text))))

    def _is_about_the_products(self, point: Point) -> bool:
        """A site's point must open with the product and name no other. One that only mentions it is off topic."""
        opening = " ".join(point.text.split()[:8])[:60]
        is_its_subject = not self._names.isdisjoint(self._index.names.found_in(opening))
        is_its_subject = is_its_subject and self._names.issuperset(self._index.names.found_in(point.text))
        return is_its_subject if is_from_a_site(point) else bool(self._about(point))

    def _is_relevant(self, point: Point) -> bool:
        """False for a point about another product."""
        return not self._about(point) or not self._names or not self._names.isdisjoint(self._about(point))

    def _about(self, point: Point) -> set[str]:
        """The products that a point is about. On a site, one capitalised word of a name is enough."""
        index, business = self._index, self._profile.business
        names = set(point.products) - {business.name}
        if is_from_a_site(point):
            for word in distinctive_words(point.text) - distinctive_words(f"{business.name} | {business.summary}"):
                having = index.by_word.get(word, ())
                is_a_name = " " not in word and re.search(
                    rf"(?<=\w )(?-i:[A-Z])(?<={word[0]}){re.escape(word[1:])}", point.text, re.I
                )
                names.update(name for name in having if is_a_name and word in distinctive_words(name))
        return names

    def _merit_needed(self, point: Point) -> float:
        """The score that a point needs. A site's must be in the company's voice, on its home or about page."""
        if not is_from_a_site(point):
            return -1
        page = re.sub("[-_]", " ", unquote(urlsplit(point.source.url).path).strip("/"))
        heading = store.derived(self._profile, _headings).get(point.source.passage, "")
        is_home, is_about = page in ("", "index.html", "index.php", "index.htm", "home"), WORDS.has("about_page", page)
        if not (self._is_about_the_company(point) and (is_home or is_about)):
            return 1
        introduces = WORDS.has("about_page", heading) or lower(self._profile.business.name) in lower(heading)
        return _WORTH_SAYING if is_about or introduces or not heading else _WORTH_SAYING_ANYWHERE

    def _is_about_the_company(self, point: Point) -> bool:
        return WORDS.has("we", point.text) or lower(self._profile.business.name) in lower(point.text)


def usable_text(point: Point) -> str:
    """Of a site's strength only the first sentence, as the later ones often stray from it."""
    return sentences(point.text)[0] if is_from_a_site(point) and point.kind == "strength" else point.text


def summary_of(profile: Profile) -> str:
    """The line on what the company does, as whole sentences. Empty if it is a list of search terms, or cut short."""
    summary = profile.business.summary
    told = [one for one in sentences(summary) if not WORDS.has("refers_to_its_page", one)]
    text = ("" if CHINESE.search(summary) else " ").join(told)
    is_a_tagline = reading_length(text) <= _LONGEST_TAGLINE and len(re.findall("[,，、]", text)) <= 2
    return text if (has_stop(text) or is_a_tagline) and reads_well(text, profile.language, 30, 280) else ""


def distinct(points: Iterable[Point], count: int, said: str = "") -> list[Point]:
    """The first few that repeat neither each other nor what is already said."""
    kept: list[Point] = []
    seen = single_words(said)
    for point in points:
        words = single_words(usable_text(point))
        if len(kept) < count and len(words & seen) <= len(words) * _REPEATS:
            kept.append(point)
            seen |= words
    return kept


def offers_for(profile: Profile, topic: Topic, products: Sequence[Product]) -> list[Offer]:
    """The current offers that this reader could use on these products, those that the topic describes first."""
    names, words = {product.name for product in products}, distinctive_words(topic.brief.topic)
    is_a_customer = bool(topic.relations & {"loyal", "lapsed"}) or topic.purpose in ("winback", "reminder", "review")

    fitting = [
        offer
        for offer in profile.offers
        if reads_well(offer.terms, profile.language, 8, 400)
        if not is_from_a_site(offer)
        or offer.code
        or saving_in(offer.terms)
        or (not names and topic.coverage_by(offer.terms) > 0.5)
        if not (names and offer.products) or not names.isdisjoint(offer.products)
        if not (topic.purpose == "welcome" and is_from_a_site(offer)) or WORDS.has("newcomers_only", offer.terms)
        if not (is_a_customer and WORDS.has("newcomers_only", offer.terms))
    ]
    return sorted(fitting, key=lambda one: (names.isdisjoint(one.products), -len(words & distinctive_words(one.terms))))


def offers_on_topic(profile: Profile, topic: Topic) -> list[Offer]:
    """The offers that have most of the topic's words, or its meaning. One shared word is chance."""
    if not (offers := offers_for(profile, topic, [])[:_SHORT_LIST]):
        return []
    wanted, *vectors = encode([topic.subject, *(offer.terms for offer in offers)])
    cosines = {offer.id: float(vector @ wanted) for offer, vector in zip(offers, vectors, strict=True)}
    near = (offer for offer in offers if topic.coverage_by(offer.terms) > 0.5 or cosines[offer.id] >= _ON_TOPIC)
    return sorted(near, key=lambda offer: -cosines[offer.id])


def on_topic(profile: Profile, topic: Topic) -> list[Point | Answer]:
    """For a topic that is no product, such as delivery: the records that share its words and its meaning.

    A site has much text that only mentions a topic, so there an answer's question, or a point, must have all its words.
    """
    answers = [
        one for one in profile.answers[:_CONSIDERED] if reads_well(one.text, profile.language, 24, _LONGEST["answer"])
    ]
    points = [point for point in store.derived(profile, _usable_points) if point.kind != "story"]
    texts: list[tuple[Point | Answer, str]] = [
        *((point, point.text) for point in points),
        *((one, one.question if is_from_a_site(one) else f"{one.question} {one.text}") for one in answers),
    ]
    shares = [(topic.coverage_by(text), record, text) for record, text in texts]
    sharing = (one for one in shares if one[0] >= (1 if is_from_a_site(one[1]) else 0.5))
    listed = sorted(sharing, key=lambda one: -one[0])[:_SHORT_LIST]
    wanted, *vectors = encode([topic.subject, *(text for *_, text in listed)])
    near = [
        (share + cosine, record)
        for (share, record, _), vector in zip(listed, vectors, strict=True)
        if (cosine := float(wanted @ vector)) >= _ON_TOPIC or not is_from_a_site(record)
    ]
    return [record for score, record in sorted(near, key=lambda one: -one[0]) if score >= 0.55 + _ON_TOPIC]


def reads_well(text: str, language: str, shortest: int, longest: int) -> bool:
    """A whole statement in the language, if one is given, and of a length to read in an email."""
    is_cut = re.search(r"(?:\.\.\.|…|[:：,，、])$|[|｜→»<>{}*]|[a-zà-ỹ]\.[A-ZĐ]", text) or WORDS.has(
        "page_controls", text
    )
    is_shouted = text.isupper() and not CHINESE.search(text)
    return (
        shortest <= reading_length(text) <= longest
        and not is_cut
        and not is_shouted
        and (not language or detect(text, language) == language)
    )


def reading_length(text: str) -> int:
    """A Chinese character says about as much as three letters."""
    return len(text) + 2 * len(CHINESE.findall(text))


@lru_cache(maxsize=64)
def _strength_scores(texts: tuple[str, ...]) -> list[float]:
    return [float((_strengths() @ vector).max()) for vector in encode(texts)]


@cache
def _strengths() -> Vectors:
    return encode(grammar("marketing", "en")["examples"]["strengths"])


def _headings(profile: Profile) -> dict[int, str]:
    return {entry.id: entry.heading.rpartition("\n")[2] for entry in store.shelf_of(profile).usable}


def _usable_points(profile: Profile) -> list[Point]:
    return [point for point in profile.points[:_CONSIDERED] if point.status != "found" or _stands_alone(point, profile)]


def _stands_alone(point: Point, profile: Profile) -> bool:
    if point.kind == "story":
        return (
            reads_well(point.text, profile.language, 24, _LONGEST["story"])
            and len(re.findall('["“「]', point.text)) <= 2
        )
    is_on_a_site = is_from_a_site(point)
    longest = _LONGEST["on a site" if is_on_a_site else "in a file"]
    is_whole = reads_well(usable_text(point), profile.language, 40 if is_on_a_site else 24, longest)
    return (
        is_whole
        and not WORDS.opens("refers_back", point.text)
        and not (is_on_a_site and WORDS.has("refers_to_its_page", point.text))
    )


def is_from_a_site(record: Record) -> bool:
    """Whether it is as found on a site. What the owner has confirmed or edited is trusted like a file."""
    return bool(record.source.url) and record.status == "found"
