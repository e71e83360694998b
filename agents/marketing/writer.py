"""The writer's step, and what code adds to any draft: greeting, one form of address, signature, footer and design."""

import re
from dataclasses import dataclass, replace
from functools import cached_property

from agents.core.lexicon import lower
from agents.core.locales import DEFAULT_LANGUAGE, LANGUAGES
from agents.core.steps import LanguageStep
from agents.marketing import prompts
from agents.marketing.check.claims import Claim
from agents.marketing.composer import MOST_BRIEF, Composer
from agents.marketing.cues import WORDS
from agents.marketing.frames import team_signature, wording_for, writes_traditional
from agents.marketing.material import Material
from agents.marketing.recipients import Recipient, address_for, greeting_for, recipient_of, with_address
from agents.marketing.sender import SenderVoice
from agents.marketing.state import MAX_BODY, Card, Design, Draft, Email, Manner, Strategy, Version
from agents.marketing.typography import one_line
from agents.profile.briefing import today_in_words

REVISIONS = {"shorter": "Make it about half as long.", "warmer": "Make it warmer.", "formal": "Make it more formal."}
_FORMULA_ENDS = (",", "，", "：")  # of a greeting or a sign-off
_LIKED = 1500  # characters of each liked email that a model is shown


@dataclass(frozen=True)
class Assignment:
    material: Material
    strategy: Strategy
    manner: Manner
    voice: SenderVoice
    earlier: Version | None = None
    request: str = ""
    faults: tuple[Claim, ...] = ()
    room: int = 0  # characters that a model can be shown

    @cached_property
    def recipient(self) -> Recipient:
        return recipient_of(self.material.topic.brief.recipient)

    @cached_property
    def composer(self) -> Composer:
        address = self.address(self.material.language)
        return Composer(self.material, self.strategy, self.manner.model_copy(update={"address": address}))

    @property
    def language(self) -> str:
        """The one asked for, as a code or a name."""
        if self.earlier and self.earlier.writer == "connected" and (self.request or self.faults):
            return self.earlier.email.language
        return self.material.topic.brief.language or self.material.language

    def shortened(self) -> "Assignment":
        """At the first step of brevity that leaves something out."""
        length = len(self.earlier.email.body) if self.earlier else 0
        steps = (
            self.manner.model_copy(update={"brevity": step}) for step in range(self.manner.brevity, MOST_BRIEF + 1)
        )
        tried = (replace(self, manner=manner) for manner in steps)
        return next((one for one in tried if len(one.composer.draft().body) < length), self)

    def address(self, language: str) -> str:
        learned = self.manner.address if self.voice.style and self.voice.style.language == language else ""
        return address_for(self.recipient, language, self.manner.tone, learned)


def assemble(draft: Draft, given: Assignment, language: str) -> Email:
    material, manner, address = given.material, given.manner, given.address(language)
    business, is_known = material.business, language in LANGUAGES
    words = wording_for(material.evidence.profile, language if is_known else DEFAULT_LANGUAGE)
    if is_known:
        greeting = greeting_for(given.recipient, language, words["greeting"], manner, address)
        sign_off, opt_out = manner.sign_off or words["sign_off"][manner.tone].format(you=address), words["opt_out"]
    else:
        template = manner.model_copy(
            update={"greeting": manner.greeting or one_line(draft.greeting).replace("{name}", "{whom}")}
        )
        greeting = greeting_for(given.recipient, language, words["greeting"], template, address)
        sign_off, opt_out = one_line(draft.sign_off), one_line(draft.opt_out) or words["opt_out"]
    signature = given.voice.signature or (
        team_signature(material.evidence.profile, language) if is_known else business.name
    )
    subject, *others = (with_address(_line(text), address) for text in (draft.subject, *draft.alternatives))
    addresses = [address for address in business.addresses if not re.search(r"[?？]", address)]
    name = "" if addresses and lower(business.name) in lower(addresses[0]) else business.name
    contact = " · ".join(filter(None, (name, *addresses[:1], *business.phones[:1])))
    return Email(
        subject=subject,
        alternatives=tuple(other for other in dict.fromkeys(others) if other and other != subject)[:2],
        preview=with_address(_line(draft.preview), address),
        greeting=greeting,
        body=with_address(draft.body, address)[:MAX_BODY].strip(),
        closing=signature if WORDS.opens("sign_off", signature) else f"{sign_off}\n{signature}".strip(),
        footer=f"{contact}\n{opt_out}",
        language=language,
        address=address,
        plain=material.topic.brief.plain,
        design=design_of(material, draft.body),
    )


def design_of(material: Material, body: str) -> Design:
    business, families = material.business, material.evidence.index.families
    cards = []
    for name in dict.fromkeys([*material.families, *material.evidence.named(body)]):
        picture = next((one.picture for one in families[name] if one.picture), "")
        cards.append(Card(name=name, picture=picture, link=next((one.link for one in families[name] if one.link), "")))
    highlights = [material.topic.details.split("\n")[0], *(offer.terms for offer in material.offers)]
    return Design(
        company=business.name,
        logo=business.logo,
        colour=business.colour,
        site=business.site,
        cards=tuple(cards),
        highlights=tuple(filter(None, highlights)),
    )


def tidied(draft: Draft) -> Draft:
    """Models write Markdown, a greeting and a signature even when told not to. "Hello spring!" is no such greeting."""
    lines = _without_markdown(draft.body).split("\n")

    def is_formula(line: str, *kinds: str) -> bool:
        return len(line) < 50 and line.rstrip().endswith(_FORMULA_ENDS) and any(WORDS.has(one, line) for one in kinds)

    if len(lines) > 1 and is_formula(lines[0], "greeting", "greeting_last"):
        lines.pop(0)
    last = range(max(len(lines) - 4, 1), len(lines))
    end = next((at for at in last if is_formula(lines[at], "sign_off") and WORDS.opens("sign_off", lines[at])), None)
    return draft.model_copy(update={"body": "\n".join(lines[:end]).strip()})


def _line(text: str) -> str:
    return one_line(_without_markdown(text))[:200]


def _without_markdown(text: str) -> str:
    text = re.sub(r"!?\[([^\]]*)\]\(([^)\s]+)\)", r"\1: \2", text.replace("\r", "").replace("\0", ""))
    return re.sub(r"\n{3,}", "\n\n", re.sub(r"\*\*|^#+ ", "", text, flags=re.MULTILINE)).strip()


def _background(given: Assignment) -> str:
    room = given.room - len(str(_material(given)))
    return given.material.evidence.briefing(given.material.topic.brief.topic, room)


def _material(given: Assignment) -> dict[str, object]:
    material, manner, brief = given.material, given.manner, given.material.topic.brief
    is_traditional = given.language == "zh" and writes_traditional(material.evidence.profile)
    shown: dict[str, object] = {
        "today": today_in_words(),
        "purpose": material.selection.purpose,
        "topic": brief.topic,
        "recipient": brief.recipient,
        "details": brief.details,
        "use": [f"[{fact.id}] {fact.text}" for fact in material.facts],
        "strategy": given.strategy.model_dump(exclude={"tone"}),
        "language": "Traditional Chinese" if is_traditional else given.language,
        "manner": manner.model_dump(include={"tone", "words", "bullet", "emoji"})
        | {"you": given.address(given.language)},
        "liked_emails": [liked[: min(_LIKED, given.room // 12)] for liked in given.voice.liked[:3]],
    }
    if given.earlier and (given.request or given.faults):
        shown["earlier_draft"] = {"subject": given.earlier.email.subject, "body": given.earlier.email.body}
        shown["change"] = "" if given.faults else REVISIONS.get(given.request, given.request)
        shown["faults"] = [{"sentence": one.text, "why": one.reason.text(DEFAULT_LANGUAGE)} for one in given.faults]
    shown["keep"] = sorted(given.earlier.own) if given.earlier else []
    return {name: value for name, value in shown.items() if value}


def _draft_faults(given: Assignment, draft: Draft) -> list[str]:
    """A draft must be about what was chosen, and cite only what exists."""
    evidence, chosen = given.material.evidence, given.material.families
    problems = [f"No record has the id {one}." for one in draft.cites if one != "details" and not evidence.with_id(one)]
    cited = {name for one in draft.cites for fact in evidence.with_id(one) for name in fact.products}
    is_selling = given.material.selection.purpose == "introduce" and not given.request
    if is_selling and chosen and chosen.keys().isdisjoint({*evidence.named(draft.body), *cited}):
        problems.append(f"The email must name {', '.join(list(chosen)[:5])}.")
    return problems


WRITER = LanguageStep[Assignment, Draft](
    prompts.WRITER,
    Draft,
    _material,
    lambda given: given.composer.draft(),
    background=_background,
    check=_draft_faults,
    streams="body",
)
