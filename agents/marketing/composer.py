"""The built-in writer: the profile's records, inside the frames of the email's shape."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from agents.core.language import detect
from agents.core.lexicon import lower
from agents.core.locales import traditional
from agents.core.text import sentences
from agents.marketing.check.evidence import SUMMARY
from agents.marketing.choosing import is_plain_name
from agents.marketing.cues import WORDS
from agents.marketing.frames import CONDITION_MET, Frames, in_a_sentence, with_kind, writes_traditional
from agents.marketing.listing import ProductLines, tidy
from agents.marketing.material import Material
from agents.marketing.points import Points, summary_of, usable_text
from agents.marketing.state import Draft, Manner, Section, Strategy
from agents.marketing.strategy import structure_of
from agents.marketing.topic import saving_in
from agents.marketing.typography import capital, has_stop
from agents.profile.records import Product
from agents.profile.wording import hours_text

Parts = Iterator[tuple[str, str]]  # paragraphs, each with a name by which the user's edit of it is kept
MOST_BRIEF = 2  # the step of brevity at which only the products, the news and the call are left
_MOST_CARDS = 4
_LONGEST_SUBJECT = 78  # characters, with a Chinese one as two
_LONG_LINK = 100  # characters; such a link holds the state of one visit
_NOTICES = ("closure", "hours", "prices", "move", "notice")
_LINK = re.compile(r"https?://[^\s，。）)]+")


class Composer:
    def __init__(self, material: Material, strategy: Strategy, manner: Manner) -> None:
        self._material, self._manner, self._shape = material, manner, material.shape
        self._structure = list(dict.fromkeys([*strategy.structure, *structure_of(material)]))
        self._frames = Frames(material.evidence.profile, material.language, you=manner.address or CONDITION_MET)
        self._words = self._frames.words
        self._shape_frames, self._trade = self._words["shapes"][self._shape], self._words["trades"][material.trade]
        self._listing = ProductLines(material.language, self._words, manner.bullet)
        profile = material.evidence.profile
        is_sold_out = not profile.products and any(isinstance(record, Product) for record in profile.withheld)
        self._has_paused_orders = is_sold_out or material.topic.has_paused_orders
        self._fill_blanks()

    def draft(self) -> Draft:
        frames, emoji = self._frames, f" {self._shape_frames['emoji']}" * self._manner.emoji
        subjects = dict.fromkeys(frames.all([*self._shape_frames["subject"], *self._words["call"]["subject"]]))
        fitting = [
            subject for subject in subjects if len(subject.encode("gb18030")) <= _LONGEST_SUBJECT or len(subject) <= 60
        ]
        subject, *others = fitting or subjects
        return Draft(
            subject=subject + emoji,
            alternatives=others[:2],
            preview=frames.first(self._shape_frames["preview"]),
            body="\n\n".join(self.parts().values()),
        )

    def parts(self) -> dict[str, str]:
        sections = (part for section in self._structure for part in self._section(section))
        return {name: text for name, text in (("opening", self._opening()), *sections, *self._call()) if text}

    def _fill_blanks(self) -> None:
        material, frames, topic = self._material, self._frames, self._material.topic
        first_detail = next(iter(sentences(topic.details or "".join(one.terms for one in material.offers[:1]))), "")
        frames.add(has_details=CONDITION_MET * bool(topic.details), detail=first_detail * (len(first_detail) <= 140))
        self._fill_products()
        if self._shape == "early" and self._is_in_its_language():
            frames.add(action=topic.action)
        if self._shape == "due":
            after_the_cue = WORDS.pattern("purposes.reminder").split(lower(topic.brief.topic))[1:][-1:]
            named = list(material.families) or (after_the_cue if WORDS.has("due_for", topic.brief.topic) else [])
            frames.add(due=self._phrase_from_topic(" | ".join(named)))
        if self._shape == "offer":
            self._fill_offer(first_detail.rstrip(".。!！"))
        if material.business.addresses and material.business.hours and not topic.details:
            frames.add(address=material.business.addresses[0])
        platform = WORDS.pattern("platform").search(f"{topic.brief.topic} {topic.details}".lower())
        frames.add(platform=platform[0].title() if platform else "")
        frames.add(has_link=CONDITION_MET * bool(_LINK.search(topic.details)))
        frames.add_frames(self._words["occasions"].get(topic.occasion, {}))
        frames.add_frames(self._trade)

    def _fill_products(self) -> None:
        families, frames = self._material.families, self._frames
        names = [tidy(name) for name in families]
        if len(names) == 1:
            short = re.sub(r" ?[(（].*", "", names[0]) or names[0]
            frames.add(name=short, full_name=names[0], price=self._listing.prices(next(iter(families.values()))))
            if is_plain_name(short):
                frames.add(it_fits=CONDITION_MET, it=in_a_sentence(short, self._words))
                frames.add(service=with_kind(short, self._trade.get("kind", "")))
        elif names and self._shape in ("range", "all"):
            is_few = len(names) <= 3 and all(map(is_plain_name, names))
            frames.add(first=names[0], second=names[1], names=frames.listed(names) if is_few else "")
            frames.add(category=self._category())

    def _fill_offer(self, headline: str) -> None:
        details = self._material.topic.details
        terms = details or self._material.offers[0].terms
        named = self._material.evidence.named(terms)
        self._frames.add(
            headline=headline if details and saving_in(headline) and len(headline) <= 60 else "",
            saving=saving_in(terms),
            offered=tidy(named[0]) if len(named) == 1 and is_plain_name(named[0]) else "",
        )

    def _category(self) -> str:
        """What to call the products: their category if the topic has it, or else the topic's own words for them."""
        material = self._material
        categories = {family[0].category for family in material.families.values()}
        category = categories.pop() if len(categories) == 1 else ""
        if category and is_plain_name(category) and lower(category) in lower(material.topic.brief.topic):
            return tidy(category)
        return self._phrase_from_topic(f"{category} | {' | '.join(material.families)}")

    def _phrase_from_topic(self, names: str) -> str:
        return self._material.topic.phrase_for(names) if self._is_in_its_language() else ""

    def _is_in_its_language(self) -> bool:
        """Whether the topic is in the email's language, so that its words can be used."""
        return detect(self._material.topic.brief.topic, self._material.language) == self._material.language

    def _opening(self) -> str:
        tone = self._manner.tone
        warmth = self._frames.first(self._words["thanks"]["warm"]) if tone == "warm" else ""
        opening = self._frames.first(self._shape_frames["formal" if tone == "formal" else "friendly"])
        return str(self._words["gap"].join(filter(None, (warmth, opening))))

    def _section(self, section: Section) -> Parts:
        material, brevity = self._material, self._manner.brevity
        if section == "details":
            text = material.topic.details
            heading = self._frames.first(self._shape_frames.get("gift", "")) if material.topic.has_incentive else ""
            is_button = self._shape == "review" and self._is_only_a_link(text)
            yield "details", "" if is_button else "\n".join(filter(None, (heading, text)))
        elif section == "products":
            yield from self._products()
        elif section == "offer":
            for offer in material.offers:
                heading = "" if self._shape == "offer" else self._frames.first(self._words["headings"]["offer"])
                yield f"offer:{offer.id}", "\n".join(filter(None, (heading, self._as_sentence(offer.terms))))
        elif section == "story" and (not brevity or self._shape == "story"):
            for story in material.points("story"):
                is_quoted = story.text[0] in '"“「' and self._shape != "story"
                heading = self._frames.first(self._words["headings"]["quotation"]) if is_quoted else ""
                yield f"story:{story.id}", "\n".join(filter(None, (heading, story.text)))
        elif section == "points" and (brevity < MOST_BRIEF or self._shape == "news"):
            yield from self._points()
        elif section == "payment" and not brevity:
            yield from ((f"payment:{point.id}", self._as_sentence(point.text)) for point in material.points("payment"))
        elif (
            section == "about"
            and SUMMARY in material.selection.chosen
            and (not brevity or self._shape in ("news", "about"))
        ):
            summary = summary_of(material.evidence.profile)
            yield "about", summary and self._as_sentence(summary)
        elif section == "hours" and (not brevity or self._shape == "hours"):
            yield "hours", self._hours()

    def _products(self) -> Parts:
        material, listing, headings = self._material, self._listing, self._words["headings"]
        families = list(material.families.values())
        if not families or self._shape == "review":
            return
        lead = {"welcome": headings["samples"], "about": headings["samples"], "winback": headings["again"]}.get(
            self._shape, ""
        )
        is_reduced = (self._shape == "offer" and material.topic.saving) or self._has_price()
        lead = self._frames.first(lead)
        described = self._manner.brevity < MOST_BRIEF
        has_more = any(listing.description(family) or family[0].picture for family in families)
        has_room = len(families) <= _MOST_CARDS and not self._manner.brevity and not lead
        is_named = self._shape == "offer" or (self._shape == "product" and self._frames.first("{it}"))
        if len(families) == 1 and is_named and not (has_more or listing.prices(families[0])):
            return  # a card would only repeat its name
        if len(families) == 1 or (has_room and has_more):
            frame = self._words["usually"] if is_reduced else "{price}"
            yield "lead", lead
            for family in families:
                yield (
                    f"product:{family[0].id}",
                    listing.card(family, described=described, alone=len(families) == 1, price_frame=frame),
                )
            return
        lead = self._frames.first(headings["usual"]) if is_reduced else lead
        order = {category: at for at, category in enumerate(dict.fromkeys(one[0].category for one in families))}
        is_grouped = len(families) > 6 and 1 < len(order) <= len(families) / 2 and "" not in order
        grouped = sorted(families, key=lambda one: order[one[0].category]) if is_grouped else families
        for category, run in groupby(grouped, lambda family: family[0].category if is_grouped else ""):
            members = list(run)
            heading = [tidy(category) + self._words["colon"].strip()] if category else [lead] * bool(lead)
            yield f"list:{','.join(one[0].id for one in members)}", "\n".join([*heading, *map(listing.line, members)])
        if any(notice.key == "marketing.notices.many" for notice in material.selection.notices):
            yield "more", self._frames.first(headings["more"])

    def _points(self) -> Parts:
        material = self._material
        for answer in material.answers:
            yield f"answer:{answer.id}", f"{answer.question}\n{self._as_sentence(answer.text)}"
        points = material.points("strength", "service")[: 1 if self._manner.brevity else None]
        on_products = Points(material.evidence.profile, material.records(Product)).own()
        own = [point for point in points if point in on_products or point.kind == "service" or self._shape == "news"]
        general = [point for point in points if point not in own]
        gap, bullet = self._words["gap"], self._manner.bullet
        yield (
            f"points:{','.join(point.id for point in own)}",
            gap.join(self._as_sentence(usable_text(point)) for point in own),
        )
        texts = [self._as_sentence(usable_text(point)) for point in general]
        heading = self._frames.first(self._words["headings"]["strengths"])
        if len(texts) > 1 and bullet:
            texts, gap = [heading, *(f"{bullet} {text}" for text in texts)], "\n"
        elif texts and len(material.families) > 1 and self._shape not in ("welcome", "winback", "about"):
            texts, gap = [heading, gap.join(texts)], "\n"
        yield f"strengths:{','.join(point.id for point in general)}", gap.join(texts)

    def _hours(self) -> str:
        """The opening hours. A notice that gives hours of its own leaves them out, as they may be the old ones."""
        material = self._material
        if self._shape == "hours":
            is_wanted = not material.topic.details
        else:
            is_wanted = material.trade == "food" if self._shape == "winback" else material.trade != "rental"
        if not (is_wanted and material.business.hours):
            return ""
        text = hours_text(material.business.hours, material.language)
        lines = re.split("[;；] ?", traditional(text) if writes_traditional(material.evidence.profile) else text)
        return "\n".join([self._words["hours"], *map(capital, lines)])

    def _call(self) -> Parts:
        frames, call = self._frames, self._words["call"]
        is_a_question = self._shape in _NOTICES or (
            self._shape in ("welcome", "news", "about") and not self._material.families
        )
        close = frames.first(self._shape_frames.get("close", ""))
        invitation = [*self._trade.get("come", []), *call["act"]]
        text = frames.first(
            self._shape_frames.get("call") or (call["ask"] if is_a_question or self._has_paused_orders else invitation)
        )
        if self._shape in _NOTICES:
            yield "call", self._words["gap"].join((close, text))
            return
        yield "call", text
        yield "button", self._button()
        is_selling = self._shape in ("product", "range", "all", "offer") and not self._manner.brevity
        is_loyal = is_selling and "loyal" in self._material.topic.relations
        yield "close", frames.first(self._words["thanks"]["loyal"]) if is_loyal else close

    def _button(self) -> str:
        material, business = self._material, self._material.business
        if self._shape == "review":
            typed = _LINK.search(material.topic.details) if self._is_only_a_link(material.topic.details) else None
            label, link = self._shape_frames["button"], typed[0].rstrip(".") if typed else ""
        else:
            pages = [product.link or product.source.url for product in material.records(Product)]
            page = _main_page(pages)
            is_a_shop = "/product" in page  # where food is sold by the packet, and not from a menu
            see = (self._words["trades"]["goods"] if is_a_shop else self._trade)["see"]
            choices = [(see, page), (self._trade["book"], business.booking_link)]
            choices = [one for one in choices if one[1].rstrip("/") != business.site.rstrip("/")]
            choices = choices if material.trade == "goods" else choices[::-1]
            choices = [one for one in choices if len(one[1]) < _LONG_LINK and not self._has_paused_orders]
            label, link = next((one for one in choices if one[1]), (self._words["call"]["site"], business.site))
        return f"{label}{self._words['colon']}{link}" if link else ""

    def _has_price(self) -> bool:
        """Whether the user's details name a price of their own."""
        prices = {one.price.amount for family in self._material.families.values() for one in family if one.price}
        typed = {
            figure.value
            for fact in self._material.evidence.with_id("details")
            for figure in fact.figures
            if figure.kind == "money"
        }
        return bool(typed) and typed.isdisjoint(prices)

    def _is_only_a_link(self, text: str) -> bool:
        """As in "Google review link: https://…", which becomes the button."""
        return bool(_LINK.search(text)) and len(_LINK.sub("", text).encode()) < 50

    def _as_sentence(self, text: str) -> str:
        return capital(text) + ("" if has_stop(text) else self._words["stop"])


def _main_page(pages: list[str]) -> str:
    """The page that at least half of the products are on, unless each has its own."""
    page, count = next(iter(Counter(pages).most_common(1)), ("", 0))
    return page if count * 2 >= len(pages) and (count > 1 or len(pages) == 1) else ""
