"""The strategy step: an email's key message, tone and order."""

from typing import NamedTuple

from agents.core.locales import translate
from agents.core.steps import LanguageStep
from agents.marketing import prompts
from agents.marketing.material import Material
from agents.marketing.state import Section, Strategy

_USUAL: list[Section] = ["products", "details", "offer", "points", "about", "story", "payment"]
_STRUCTURES: dict[str, list[Section]] = {
    "story": ["story", "products", "details", "offer", "points"],
    "about": ["details", "about", "points", "products", "hours"],
    "news": ["details", "about", "points", "story", "offer", "payment"],
    "offer": ["details", "offer", "products", "points", "story"],
    "hours": ["details", "hours"],
    "due": ["details", "products", "offer", "points", "hours"],
    "early": ["details", "products", "offer", "points"],
    "renewal": ["details", "products", "offer", "points", "payment"],
    "reminder": ["details", "products", "offer", "points"],
    "review": ["details"],
    "welcome": ["about", "details", "offer", "points", "products", "hours"],
    "winback": ["details", "offer", "about", "points", "products", "hours"],
}


class Planning(NamedTuple):
    material: Material
    language: str  # the user's


def structure_of(material: Material) -> list[Section]:
    """The shape's own order, with room for anything else that was chosen."""
    own = _STRUCTURES.get(material.shape, _USUAL)
    return list(
        dict.fromkeys([*own, *(section for section in _USUAL if (section, material.shape) != ("products", "review"))])
    )


def _by_rules(planning: Planning) -> Strategy:
    material = planning.material
    subject = ", ".join(list(material.families)[:3]) or material.business.name
    return Strategy(
        key_message=translate(f"marketing.aims.{material.selection.purpose}", planning.language, subject=subject),
        tone="formal" if "business" in material.topic.relations else "friendly",
        structure=structure_of(material),
    )


def _material(planning: Planning) -> dict[str, object]:
    material, brief = planning.material, planning.material.topic.brief
    return {
        "company": f"{material.business.name}. {material.business.summary}".strip(),
        "purpose": material.selection.purpose,
        "topic": brief.topic,
        "recipient": brief.recipient,
        "details": brief.details,
        "records": [fact.text[:240] for fact in material.facts[:16]],
    }


STRATEGY = LanguageStep[Planning, Strategy](prompts.STRATEGY, Strategy, _material, _by_rules)
