"""The writer's step, and what code adds to any draft: greeting, one form of address, sign-off and signature."""

import re
from dataclasses import dataclass, replace

from agents.core.locales import DEFAULT_LANGUAGE, grammar
from agents.core.steps import LanguageStep
from agents.marketing import prompts
from agents.marketing.composer import Composer
from agents.marketing.factcheck import Claim
from agents.marketing.recipients import address_for, greeting_for, recipient_of, with_address
from agents.marketing.research import numbered
from agents.marketing.state import MAX_BODY, Brief, Draft, Email, Findings, Manner, Strategy, Tone
from agents.marketing.style import Style
from agents.marketing.words import WORDS, terms

REVISIONS = {"shorter": "Make it about half as long.", "warmer": "Make it warmer.", "formal": "Make it more formal."}
_SHORT = 70  # words in liked emails under which ours leave things out


@dataclass(frozen=True)
class Assignment:
    brief: Brief
    findings: Findings
    strategy: Strategy
    manner: Manner
    earlier: Email | None = None
    request: str = ""
    own: frozenset[str] = frozenset()
    faults: tuple[Claim, ...] = ()

    def composer(self, manner: Manner | None = None) -> Composer:
        manner = manner or self.manner
        return Composer(self.brief, self.findings, self.strategy, addressed(manner, self.brief, self.findings.language))


def manner_of(style: Style | None, tone: Tone, language: str) -> Manner:
    """The strategy's tone, bent to the style that was learned. Its phrases suit only their own language."""
    if style is None:
        return Manner(tone)
    tone = "formal" if style.formal else "friendly" if tone == "formal" else tone
    manner = Manner(tone, int(style.words < _SHORT), bullet=style.bullet, emoji=style.emoji, words=max(style.words, 60))
    if style.language != language:
        return manner
    return replace(manner, greeting=style.greeting, sign_off=style.sign_off, address=style.address)


def revised(manner: Manner, request: str) -> Manner:
    if request == "shorter":
        return replace(manner, brevity=manner.brevity + 1, words=max(manner.words // 2, 40))
    if request == "formal":
        return replace(manner, tone="formal", greeting="", sign_off="", address="", emoji=False)
    return replace(manner, tone="warm", greeting="", sign_off="", address="") if request == "warmer" else manner


def addressed(manner: Manner, brief: Brief, language: str) -> Manner:
    return replace(manner, address=address_for(recipient_of(brief.recipient), language, manner.tone, manner.address))


def assemble(draft: Draft, given: Assignment, language: str, signature: str) -> Email:
    frames, manner = grammar("email_frames", language), addressed(given.manner, given.brief, language)
    greeting = greeting_for(recipient_of(given.brief.recipient), language, manner.tone, manner.address, manner.greeting)
    sign_off = manner.sign_off or frames["sign_off"][manner.tone].format(you=manner.address)
    if WORDS.opens("sign_off", signature):
        sign_off = ""
    body, call = (_plain(text) for text in (draft.body, draft.call_to_action))
    body = _without_frame(body)
    subject, *others = (with_address(one_line(_plain(s)), manner.address) for s in [draft.subject, *draft.alternatives])
    return Email(
        subject=subject,
        alternatives=tuple(other for other in dict.fromkeys(others) if other and other != subject)[:2],
        preview=with_address(one_line(_plain(draft.preview)), manner.address),
        greeting=greeting,
        body=with_address(body if call in body else f"{body}\n\n{call}", manner.address)[:MAX_BODY].strip(),
        closing=f"{sign_off}\n{signature or frames['team'].format(company=given.findings.company)}".strip(),
        language=language,
        address=manner.address,
    )


def is_off_topic(draft: Draft, given: Assignment, language: str) -> bool:
    """A small model may copy the prompt's example instead, and say not a word of the products."""
    names = {term for product in given.findings.products for term in product.name_terms}
    return bool(names) and language == given.findings.language and names.isdisjoint(terms(draft.body))


def around_edits(given: Assignment, before: Manner, fresh: Email) -> Email:
    """Built-in revises an edited email paragraph by paragraph, and leaves alone those that the user touched."""
    assert given.earlier
    email, new = given.earlier, given.composer().parts()
    body = email.body
    for part, old in given.composer(before).parts().items():
        if old := with_address(old, email.address):
            body = body.replace(old, new[part])
    kept = {
        name: value
        for name in ("subject", "preview", "greeting", "closing")
        if any(line in (value := getattr(email, name)) for line in given.own)
    }
    return replace(fresh, body=with_address(re.sub(r"\n{3,}", "\n\n", body).strip(), fresh.address), **kept)


def one_line(text: str) -> str:
    return " ".join("".join(c if c.isprintable() or c == "\u200d" else " " for c in text).split())[:200]


def _plain(text: str) -> str:
    """Models write Markdown even when told not to."""
    text = re.sub(r"!?\[([^\]]*)\]\(([^)\s]+)\)", r"\1 (\2)", text.replace("\r", "").replace("\0", ""))
    return re.sub(r"\n{3,}", "\n\n", re.sub(r"\*\*|^#+ ", "", text, flags=re.MULTILINE)).strip()


def _without_frame(body: str) -> str:
    """Nor do they always leave out the greeting and the signature."""
    lines = body.split("\n")
    if (
        len(lines) > 1
        and len(lines[0]) < 50
        and (WORDS.opens("greeting", lines[0]) or WORDS.has("greeting_last", lines[0]))
    ):
        lines.pop(0)
    closings = (
        at
        for at in range(max(len(lines) - 6, 1), len(lines))
        if len(lines[at]) < 24 and WORDS.opens("sign_off", lines[at])
    )
    return "\n".join(lines[: next(closings, None)]).strip()


def _material(given: Assignment) -> dict[str, object]:
    findings, strategy = given.findings, given.strategy
    manner = addressed(given.manner, given.brief, given.brief.language or findings.language)
    material: dict[str, object] = {
        "company": findings.company,
        "topic": given.brief.topic,
        "recipient": given.brief.recipient,
        "facts": numbered(findings.facts),
        "must_name": [product.name for product in findings.products],
        "strategy": strategy.model_dump(exclude={"tone"}),
        "manner": {name: getattr(manner, name) for name in ("tone", "words", "bullet", "emoji")}
        | {"you": manner.address},
    }
    if given.earlier:
        material["earlier_draft"] = {"subject": given.earlier.subject, "body": given.earlier.body}
        material |= {"change": REVISIONS.get(given.request, given.request), "keep": sorted(given.own)}
    if given.faults:
        material["faults"] = [{"sentence": c.text, "why": c.reason.text(DEFAULT_LANGUAGE)} for c in given.faults]
    return material


WRITER = LanguageStep[Assignment, Draft](prompts.WRITER, Draft, _material, lambda given: given.composer().draft())
