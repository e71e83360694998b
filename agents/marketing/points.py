"""Built-in's choice of what to say beside the products. A record that may not read well there is left out."""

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
from agents.profile.records import Answer, Offer, Point, Product, Profile

_CONSIDERED = 300
_SHORT_LIST = 8
_ON_TOPIC = 0.45  # the cosine from which a record is what a topic asks about
_WORTH_SAYING = 0.29  # nearness to the grammar's examples of strengths
_IN_ITS_VOICE = 0.06  # what a "we" adds to that
_REPEATS = 0.5  # the share of a point's words that make it a repeat
_LONGEST = {"story": 900, "answer": 500, "on a site": 230, "in a file": 330}  # characters, with a Chinese one as three


class Points:
    """The profile's points as they bear on some products."""

    def __init__(self, profile: Profile, products: Sequence[Product]) -> None:
        self._profile, self._products = profile, products
        self._names = {product.name for product in products}
        self._index = store.derived(profile, ProfileIndex)
        self.all = [point for point in store.derived(profile, _usable_points) if self._is_relevant(point)]

    def own(self) -> list[Point]:
        """Those about these very products, if they are few."""
        pages = {product.source.url for product in self._products} - {""}
        return [
            point
            for point in self.all
            if point.kind in ("strength", "service") and 0 < len(self._names) <= 2
            if self._is_about_the_products(point)
            or (point.source.url in pages and WORDS.opens("covers_all", point.text))
        ]

    def strengths(self) -> list[Point]:
        """Those of the whole company, the most like a reason to choose it first."""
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
        """On a site it must open with the product, as a sentence that only mentions one is about something else."""
        opening = " ".join(point.text.split()[:8])[:60]
        is_its_subject = not self._names.isdisjoint(self._index.names.found_in(opening))
        return is_its_subject if is_from_a_site(point) else bool(self._about(point))

    def _is_relevant(self, point: Point) -> bool:
        """Not one about another product."""
        return not self._about(point) or not self._names or not self._names.isdisjoint(self._about(point))

    def _about(self, point: Point) -> set[str]:
        """On a site, a rare word of a product's name is enough."""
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
        """On a site, it must stand where the company introduces itself. Elsewhere it is of one room or person."""
        if not is_from_a_site(point):
            return -1
        page = re.sub("[-_]", " ", unquote(urlsplit(point.source.url).path).strip("/"))
        heading = store.derived(self._profile, _headings).get(point.source.passage, "")
        is_home, is_about = page in ("", "index.html", "index.php", "index.htm", "home"), WORDS.has("about_page", page)
        introduces = WORDS.has("about_page", heading) or lower(self._profile.business.name) in lower(heading)
        return (
            _WORTH_SAYING
            if self._is_about_the_company(point) and (is_about or (is_home and (introduces or not heading)))
            else 1
        )

    def _is_about_the_company(self, point: Point) -> bool:
        return WORDS.has("we", point.text) or lower(self._profile.business.name) in lower(point.text)


def usable_text(point: Point) -> str:
    """On a site, a strength's later sentences often stray from it."""
    return sentences(point.text)[0] if is_from_a_site(point) and point.kind == "strength" else point.text


def summary_of(profile: Profile) -> str:
    """The line on what the company does, if it is whole sentences with the company as their subject."""
    told = [one for one in sentences(profile.business.summary) if not WORDS.has("refers_to_its_page", one)]
    text = ("" if CHINESE.search(profile.business.summary) else " ").join(told)
    speaks = WORDS.has("we", text) or lower(profile.business.name) in lower(text)
    return text if speaks and has_stop(text) and reads_well(text, profile.language, 30, 280) else ""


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

    def is_described(offer: Offer) -> bool:
        return not names and len(topic.words & single_words(offer.terms)) > len(topic.words) / 2

    fitting = [
        offer
        for offer in profile.offers
        if reads_well(offer.terms, profile.language, 8, 400)
        if not is_from_a_site(offer) or offer.code or saving_in(offer.terms) or is_described(offer)
        if not (names and offer.products) or not names.isdisjoint(offer.products)
        if not (topic.purpose == "welcome" and is_from_a_site(offer)) or WORDS.has("newcomers_only", offer.terms)
        if not (is_a_customer and WORDS.has("newcomers_only", offer.terms))
    ]
    return sorted(fitting, key=lambda one: (names.isdisjoint(one.products), -len(words & distinctive_words(one.terms))))


def on_topic(profile: Profile, topic: Topic) -> list[Point | Answer | Offer]:
    """For a topic that is no product, such as delivery: the records that share its words and its meaning."""
    answers = [
        one for one in profile.answers[:_CONSIDERED] if reads_well(one.text, profile.language, 24, _LONGEST["answer"])
    ]
    points = [point for point in store.derived(profile, _usable_points) if point.kind != "story"]
    texts: list[tuple[Point | Answer | Offer, str]] = [
        *((point, point.text) for point in points),
        *((answer, f"{answer.question} {answer.text}") for answer in answers),
        *((offer, offer.terms) for offer in offers_for(profile, topic, [])),
    ]
    words = topic.words
    shares = [(len(words & single_words(text)) / len(words), record, text) for record, text in texts]
    listed = sorted((one for one in shares if one[0] >= 0.5), key=lambda one: -one[0])[:_SHORT_LIST]
    wanted, *vectors = encode([topic.subject, *(text for *_, text in listed)])
    near = [(share + float(wanted @ one), record) for (share, record, _), one in zip(listed, vectors, strict=True)]
    return [record for score, record in sorted(near, key=lambda one: -one[0]) if score >= 0.55 + _ON_TOPIC]


def reads_well(text: str, language: str, shortest: int, longest: int) -> bool:
    """A whole statement in the language, if one is given, and of a length to read in an email."""
    length = len(text) + 2 * len(CHINESE.findall(text))
    is_cut = re.search(r"(?:\.\.\.|…|[:：,，、])$|[|｜→»<>{}*]|[a-zà-ỹ]\.[A-ZĐ]", text) or WORDS.has(
        "page_controls", text
    )
    is_shouted = text.isupper() and not CHINESE.search(text)
    return (
        shortest <= length <= longest
        and not is_cut
        and not is_shouted
        and (not language or detect(text, language) == language)
    )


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


def is_from_a_site(record: Point | Offer) -> bool:
    """As it was found there. What the owner has confirmed or edited is taken on trust."""
    return bool(record.source.url) and record.status == "found"
