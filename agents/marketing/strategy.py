"""Strategy: the key message, tone, points and structure for this recipient."""

from typing import NamedTuple

from agents.core.locales import grammar, translate
from agents.core.steps import LanguageStep
from agents.marketing import prompts
from agents.marketing.recipients import recipient_of
from agents.marketing.research import numbered
from agents.marketing.state import Brief, Findings, Purpose, Section, Strategy, Tone
from agents.marketing.words import WORDS

_STRUCTURES: dict[Purpose, list[Section]] = {
    "story": ["story", "products", "points", "offer"],
    "offer": ["offer", "products", "points", "story"],
    "news": ["points", "products", "story", "offer"],
}
_USUAL: list[Section] = ["products", "points", "story", "offer"]


class Planning(NamedTuple):
    brief: Brief
    findings: Findings
    language: str  # the user's


def relation(brief: Brief) -> str:
    """What the recipient is to the company: new, loyal, lapsed, business, or nothing that is known."""
    found = WORDS.found("relations", brief.recipient) or WORDS.found("relations", brief.topic) - {"business"}
    return next((kind for kind in ("lapsed", "new", "loyal", "business") if kind in found), "")


def _plan(given: Planning) -> Strategy:
    brief, findings, language = given
    tones: dict[str, Tone] = {"business": "formal", "loyal": "warm", "lapsed": "warm", "new": "warm"}
    tone = tones.get(relation(brief), "formal" if recipient_of(brief.recipient).title else "friendly")
    comma = grammar("email_frames", language)["comma"]
    subject = comma.join(product.name for product in findings.products[:4]) or findings.company
    present = {
        "products": findings.products,
        "points": findings.having("point"),
        "story": findings.having("story"),
        "offer": findings.having("offer"),
    }
    return Strategy(
        key_message=translate(f"marketing.messages.{findings.purpose}", language, subject=subject),
        tone=tone,
        points=list(range(1, len(findings.facts) + 1)),
        structure=[section for section in _STRUCTURES.get(findings.purpose, _USUAL) if present[section]],
    )


STRATEGY = LanguageStep[Planning, Strategy](
    prompts.STRATEGY,
    Strategy,
    lambda given: {
        "topic": given.brief.topic,
        "recipient": given.brief.recipient,
        "facts": numbered(given.findings.facts),
    },
    _plan,
)
