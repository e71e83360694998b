"""Reads a brief: the email's purpose and occasion, and what it asks for."""

import re
from decimal import Decimal
from functools import cached_property
from typing import cast

from agents.core.lexicon import lower
from agents.core.text import CHINESE, sentences
from agents.library.figures import Figure, figures_in
from agents.marketing.check.sentence import StatedFigure
from agents.marketing.content_words import single_words
from agents.marketing.cues import WORDS, without
from agents.marketing.state import Brief, Purpose
from agents.marketing.typography import capital, has_stop, one_line

_QUALIFIERS = "wedding", "family"  # the occasions that have products of their own


class Topic:
    def __init__(self, brief: Brief) -> None:
        self.brief = brief
        self.requests = WORDS.found("requests", brief.topic)
        in_topic = WORDS.found("relations", brief.topic) - {"business"}  # there, a business is what it is about
        self.relations = WORDS.found("relations", brief.recipient) | in_topic

    @cached_property
    def purpose(self) -> Purpose:
        """The first purpose, in the grammar's order, that the topic has a cue for. Failing that, the details decide."""
        if self.brief.purpose:
            return self.brief.purpose
        topic = without(self.brief.topic, "requests.any_offer")
        guessed = _first("purposes", topic) or ("notice" if _first("notices", topic) else "")
        if guessed == "winback" and WORDS.has("purposes.reminder", topic) and self.reminder != "reminder":
            guessed = "reminder"
        if not guessed and self.details:
            guessed = "offer" if self.has_incentive else ""
            guessed = guessed or ("notice" if _first("notices", self.details) else "")
        return cast(Purpose, guessed or "introduce")

    @property
    def notice(self) -> str:
        """What kind of notice it is."""
        return _first("notices", self.brief.topic) or _first("notices", self.details) or "notice"

    @property
    def reminder(self) -> str:
        """What kind of reminder it is."""
        return _first("reminders", self.brief.topic) or "reminder"

    @property
    def occasion(self) -> str:
        return _first("occasions", self.brief.topic)

    @cached_property
    def details(self) -> str:
        """The user's own facts, as sentences. With none typed, a topic that states a discount or a date serves."""
        typed = self.brief.details
        is_a_booking_reminder = WORDS.has("reminders.early", self.brief.topic)
        if not (typed.strip() or is_a_booking_reminder) and any(map(self._states_a_fact, figures_in(self.brief.topic))):
            instruction = WORDS.pattern("instruction").match(lower(self.brief.topic))
            typed = self.brief.topic[instruction.end() if instruction else 0 :].lstrip(" :：,，")
        return "\n".join(_as_sentences(line) for line in map(one_line, typed.splitlines()) if line)

    @property
    def saving(self) -> str:
        return saving_in(self.details)

    @property
    def has_paused_orders(self) -> bool:
        """Whether the brief says that orders are not being taken now."""
        return WORDS.has("orders_paused", f"{self.brief.topic} {self.details}")

    @property
    def has_incentive(self) -> bool:
        """Whether the details give the reader something."""
        return bool(self.saving) or any(WORDS.has(key, self.details) for key in ("purposes.offer", "promises.free"))

    @cached_property
    def price_range(self) -> tuple[Decimal, Decimal] | None:
        """As in "under $500"."""
        for figure in figures_in(self.brief.topic):
            if figure.kind == "money" or (figure.kind == "quantity" and not figure.unit and not figure.spelled):
                stated, price = StatedFigure(figure, self.brief.topic), getattr(figure, "price", None)
                if stated.is_in_phrase("at_most"):
                    return Decimal(0), figure.value
                if price and price.up_to:
                    return price.amount, price.up_to
                if (
                    stated.is_in_phrase("at_least")
                    and not self.saving
                    and not WORDS.has("purposes.offer", self.brief.topic)
                ):
                    return figure.value, Decimal("Infinity")
        return None

    @cached_property
    def subject(self) -> str:
        """The topic without its figures and its words about the email itself."""
        topic = self.brief.topic
        for figure in reversed(figures_in(topic)):
            if figure.kind in ("money", "percent", "date", "time", "code"):
                topic = f"{topic[: figure.start]} {topic[figure.end :]}"
        cues = [f"{table}.{name}" for table in ("requests", "purposes") for name in WORDS.merged(table)]
        bare = without(topic, *cues, "about_the_email")
        return " ".join(bare.replace("|", " ").split()).strip(" ,，.。")

    @cached_property
    def words(self) -> set[str]:
        """The words of the subject that could name something for sale."""
        occasions = (f"occasions.{name}" for name in WORDS.merged("occasions") if name != self._qualifier)
        return single_words(without(self.subject, *occasions, "incidental"))

    def coverage_by(self, text: str) -> float:
        """The share of the topic's words that a text has."""
        return len(self.words & single_words(text)) / len(self.words) if self.words else 0

    def is_about(self, company: str) -> bool:
        """Whether it asks to introduce the company itself, and not a product."""
        if self.purpose != "introduce" or self.details or self.requests & {"all", "story"}:
            return False
        is_named = bool(company) and lower(company) in lower(self.brief.topic) and self.words <= single_words(company)
        return is_named or "company" in self.requests

    @property
    def action(self) -> str:
        """What "remind customers to book early for Easter" asks of the reader, in the owner's words."""
        topic = self.brief.topic
        instruction = WORDS.pattern("instruction").match(lower(topic))
        text = topic[instruction.end() :].strip(" .。!！").removeprefix("to ") if instruction else ""
        return "" if WORDS.has("they", text) else text

    def phrase_for(self, names: str) -> str:
        """The owner's words for these products in the topic, which read better than a price list's label."""
        cues = [f"{table}.{name}" for table in ("requests", "purposes", "occasions") for name in WORDS.merged(table)]
        topic, own = self.brief.topic, single_words(names) & self.words
        marked = lower(topic)
        for key in *cues, "about_the_email", "between_phrases":
            marked = WORDS.pattern(key).sub(lambda found: "|" * len(found[0]), marked)
        runs = (run for run in re.finditer(r"[^|,，.。;?？!！:：]+", marked) if single_words(run[0]) & own)
        run = max(runs, key=lambda run: len(single_words(run[0]) & own), default=None)
        text = topic[run.start() : run.end()].strip() if run else ""
        return text if len(text.encode()) <= 48 else ""

    @cached_property
    def _qualifier(self) -> str:
        """An occasion that says what kind of thing is wanted: "wedding photos", unlike "photos for a wedding"."""
        for phrase in without(self.brief.topic, "about_the_email", "between_phrases", "incidental").split("|"):
            for name in _QUALIFIERS:
                if WORDS.has(f"occasions.{name}", phrase) and single_words(without(phrase, f"occasions.{name}")):
                    return name
        return ""

    def _states_a_fact(self, figure: Figure) -> bool:
        stated = StatedFigure(figure, self.brief.topic)
        return figure.kind in ("date", "time") or (
            figure.kind in ("percent", "money") and stated.is_in_phrase("discount")
        )


def saving_in(text: str) -> str:
    """The words of a discount that could head an email: "20% off"."""
    found = WORDS.pattern("saving").search(lower(text))
    return text[found.start() : found.end()] if found else ""


def _first(table: str, text: str) -> str:
    found = WORDS.found(table, text)
    return next((name for name in WORDS.merged(table) if name in found), "")


def _as_sentences(line: str) -> str:
    """Turn a jotted note into sentences: "closed on Monday" becomes "We will be closed on Monday"."""
    for opening, subject in WORDS.merged("subjectless").items():
        if re.match(opening, lower(line)):
            line = subject + line[0].lower() + line[1:]
    ends_in_link = re.search(r"(?:://|www\.)\S+$", line)
    stop = "" if has_stop(line) or ends_in_link or line[-1] in ":：" else "。" if CHINESE.search(line) else "."
    for sentence in sentences(line):
        line = line.replace(sentence, capital(sentence), 1)
    return line + stop
