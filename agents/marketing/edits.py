"""Keeps the user's edits when built-in writes an email again, in another tone or with other records."""

from difflib import SequenceMatcher

from agents.core.text import sentences
from agents.marketing.state import Email, Version

FIELDS = "subject", "preview", "closing", "footer"


def recorded(earlier: Version, edited: Email) -> tuple[dict[str, str], dict[str, str]]:
    """The email's named parts after an edit, and all the edits so far. A new paragraph joins the part before it."""
    edits = earlier.edits | {
        name: getattr(edited, name) for name in FIELDS if getattr(edited, name) != getattr(earlier.email, name)
    }
    owners = [(name, text) for name, part in earlier.parts.items() for text in part.split("\n\n") if text]
    if not owners:
        return {}, edits
    paragraphs = edited.body.split("\n\n")
    grouped: dict[str, list[str]] = {name: [] for name in earlier.parts}
    matcher = SequenceMatcher(None, [text for _, text in owners], paragraphs, autojunk=False)
    for _, start, end, new_start, new_end in matcher.get_opcodes():
        for at in range(new_start, new_end):
            grouped[owners[max(min(start + at - new_start, end - 1), 0)][0]].append(paragraphs[at])
    parts = {name: "\n\n".join(texts) for name, texts in grouped.items()}
    return parts, edits | {name: text for name, text in parts.items() if text != earlier.parts[name]}


def applied(parts: dict[str, str], edits: dict[str, str]) -> dict[str, str]:
    return {name: edits.get(name, text) for name, text in parts.items()}


def left_out(parts: dict[str, str], edits: dict[str, str]) -> list[str]:
    """The edits of parts that the email no longer has."""
    return [name for name, text in edits.items() if text and name not in parts and name not in FIELDS]


def sentences_of(email: Email) -> frozenset[str]:
    return frozenset(sentences("\n".join([email.subject, *email.alternatives, email.preview, email.text])))
