"""Built-in reply drafts: by name, in the customer's language, about what they wrote, and promising nothing."""

import re
import zlib
from collections.abc import Mapping
from urllib.parse import quote, urlencode

from agents.core.language import in_script_of
from agents.core.locales import DEFAULT_LANGUAGE, LANGUAGES, translate, wording
from agents.profile import store
from agents.profile.names import ProductNames
from agents.profile.records import Answer, Profile
from agents.sentiment.answers import FoundAnswers, look_up
from agents.sentiment.classifier.cues import cues_for
from agents.sentiment.mail.names import form_of_address
from agents.sentiment.mail.new_words import WORDS, is_reply_subject, new_words
from agents.sentiment.state import Message, Reading, Route, Triaged

_QUOTED_BYTES = range(16, 120)
_UNQUOTABLE = re.compile(r"[@#*<>“”\"]|://|\d{4}|[A-Z]{4}|[\u2600-\U0001faff]")


def drafts(profile: Profile, readings: Mapping[Message, Reading], threshold: float) -> dict[Message, Triaged]:
    """Made when they are needed and never stored, so that a reply states what the profile says today."""
    results = {}
    for (message, reading), found in zip(readings.items(), look_up(profile, list(readings.values())), strict=True):
        route = reading.route(threshold)
        if route != "ignore" and reading.draft:
            results[message] = Triaged(reading, route, reading.draft, reading.sources, found.nearest)
        elif route == "ignore" or not reading.evidence or reading.language not in LANGUAGES:
            results[message] = Triaged(reading, route, nearest=found.nearest)
        else:
            reply = _Draft(profile, message, reading, found).text(route)
            results[message] = Triaged(reading, route, reply, found.sources, found.nearest)
    return results


def with_answer(reply: str, answer: str) -> str:
    """The reply with the answer above its signature, and without the draft's promise to check."""
    languages = (in_script_of(reply, language) for language in LANGUAGES)
    checking = {text for language in languages for text in wording("sentiment.replies.checking", language).values()}
    paragraphs = [one for one in reply.strip().split("\n\n") if one and one not in checking]
    if answer not in reply:
        paragraphs.insert(len(paragraphs) - (len(paragraphs) > 1), answer)
    return "\n\n".join(paragraphs)


def save_as_answer(company_id: str, reading: Reading, reply: str) -> str:
    """Keep a reply, less its greeting and signature, for such messages from now on. Returns what was kept."""
    paragraphs = re.split(r"\n\s*\n", reply.strip())
    if len(paragraphs) > 1 and WORDS.is_all("signature.greeting", paragraphs[0]):
        del paragraphs[0]
    if len(paragraphs) > 1 and store.load(company_id).business.name in paragraphs[-1].split("\n"):
        del paragraphs[-1]
    body = new_words("\n\n".join(paragraphs)).text
    question = reading.questions[0] if len(reading.questions) == 1 and len(reading.gist) > 200 else reading.gist
    if body and question:
        store.save(company_id, Answer(question=question, text=body))
    return body if question else ""


def mail_link(address: str, message: Message, reading: Reading, reply: str) -> str:
    """An RFC 6068 link, which opens the reply in the owner's own mail program."""
    language = in_script_of(message.words, reading.language if reading.language in LANGUAGES else DEFAULT_LANGUAGE)
    subject = " ".join(message.subject.split()) or translate("sentiment.replies.subject", language)
    if message.subject and not is_reply_subject(subject):
        subject = f"Re: {subject}"
    fields = {"subject": subject, "body": "\r\n".join(reply.splitlines())}
    return f"mailto:{quote(address, safe='@')}?{urlencode(fields, quote_via=quote)}"


class _Draft:
    def __init__(self, profile: Profile, message: Message, reading: Reading, found: FoundAnswers) -> None:
        self.profile, self.message, self.reading, self.found = profile, message, reading, found
        self.language = in_script_of(message.sender + message.words, reading.language)

    def text(self, route: Route) -> str:
        name = form_of_address(self.message.sender) or form_of_address(self.message.body.signed)
        greeting = self.say("greeting_by_name", name=name) if name else self.say("greeting")
        signature = self.say("signature", company=self.profile.business.name)
        return "\n\n".join(filter(None, [greeting, *self.body(route), signature]))

    def body(self, route: Route) -> list[str]:
        reading, found = self.reading, self.found
        if route == "escalate":
            return [self.joined(self.say(f"escalate.{reading.emergency}"), self.phone("phone_urgent")), *found.texts]
        if found.is_saved:
            return self.answers()
        if route == "apologise":
            return [self.joined(self.opening("complaint"), self.about("apologise")), *found.texts]
        if route == "thank":
            return [self.joined(self.opening("praise"), self.about("thank")), *self.answers()]
        if found.texts or reading.questions:
            is_praise = route == "answer" and reading.sentiment == "positive"
            opening = self.opening("praise" if is_praise else "question" if reading.questions else "note")
            return [opening, *self.answers(), "" if found.texts else self.phone("phone")]
        if route == "answer":
            return [self.opening("note"), self.say("checking.request"), self.phone("phone")]
        return [self.joined(self.opening("note"), self.say("noted"))]

    def answers(self) -> list[str]:
        """What the profile says, and a promise to check on any question that it leaves open."""
        if self.found.texts:
            return [*self.found.texts, self.say("checking.rest") if self.found.is_partial else ""]
        return [self.say("checking.question")] if self.reading.questions else []

    def opening(self, kind: str) -> str:
        """It names the product where the customer has named just one."""
        named = store.derived(self.profile, _product_names).found_in(self.message.words[:1000])
        if len(named) == 1 and not self.found.texts:
            return self.say(
                f"opening_on_product.{kind}",
                product=named[0].lower() if named[0].lower() in self.message.words else named[0],
            )
        return self.say(f"opening.{kind}")

    def about(self, route: str) -> str:
        """The sentence for the message's aspect or, if that is unknown, one that quotes the customer."""
        if not self.reading.aspect and (words := self.quotable()):
            return self.say(f"{route}.quoting", words=words)
        known = self.reading.aspect in wording(f"sentiment.replies.{route}", self.language)
        return self.say(f"{route}.{self.reading.aspect if known else 'general'}")

    def quotable(self) -> str:
        evidence = self.reading.evidence
        but = cues_for(self.reading.language).contrast.match(evidence)
        words = evidence[but.end() if but else 0 :].strip(" .,;:!?…。，；！？、~")
        fits = len(words.encode()) in _QUOTED_BYTES and not _UNQUOTABLE.search(words)
        is_question = any(evidence in question for question in self.reading.questions)
        return words if fits and not is_question and not WORDS.has("reply.coarse", words) else ""

    def phone(self, key: str) -> str:
        phones = self.profile.business.phones
        return self.say(key, phone=phones[0]) if phones else ""

    def joined(self, *sentences: str) -> str:
        return self.say("between_sentences").join(filter(None, sentences))

    def say(self, key: str, **values: str) -> str:
        """Where there are several wordings, the message's hash picks one, so replies vary but each stays the same."""
        template = wording(f"sentiment.replies.{key}", self.language)
        if isinstance(template, list):
            template = template[zlib.crc32(self.message.words.encode(errors="replace")) % len(template)]
        return str(template).format_map(values)


def _product_names(profile: Profile) -> ProductNames:
    return ProductNames(product.name for product in profile.products)
