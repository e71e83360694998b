"""Checks a whole email, and cuts from it what the sources do not bear out."""

import re
from dataclasses import replace

from agents.core.text import sentences
from agents.marketing.factcheck import Checker, Claim
from agents.marketing.sources import Sources
from agents.marketing.state import Email, Findings

_WORTH_KEEPING = 0.3  # the share of a draft that must be left after the cuts


def check_email(
    email: Email, findings: Findings, sources: Sources, own: frozenset[str], *, reworded: bool
) -> list[Claim]:
    about = tuple(product.name for product in findings.products if product.name in sources.products)
    checker = Checker(sources, about, findings.company)
    # Code made the greeting and the closing, so only the user's changes to them need a look.
    frame = [line for line in sentences(f"{email.greeting}\n{email.closing}") if line in own]
    headlines = [email.subject, *email.alternatives, email.preview, *frame]
    claims = [claim for line in headlines for claim in checker.check_text(line, reworded=False)]
    return [*claims, *checker.check_text(email.body, reworded=reworded)]


def sentences_of(email: Email) -> frozenset[str]:
    return frozenset(sentences("\n".join([email.subject, *email.alternatives, email.preview, email.text])))


def without(email: Email, unwanted: set[str], spare: Email) -> Email:
    """The email less those sentences. What it cannot do without is taken from `spare`, built-in's own draft."""

    def sound(*lines: str) -> list[str]:
        return [line for line in dict.fromkeys(lines) if _cut(line, unwanted) == line]

    subjects = sound(email.subject, *email.alternatives, spare.subject, *spare.alternatives)
    subject, *alternatives = subjects or [spare.subject]
    body = _cut(email.body, unwanted)
    if len(body) < len(email.body) * _WORTH_KEEPING:
        body = _cut(spare.body, unwanted)
    elif not _cut(_call(email), unwanted):
        body += f"\n\n{_call(spare)}"
    preview = next(iter(sound(email.preview, spare.preview)), "")
    return replace(email, subject=subject, alternatives=tuple(alternatives[:2]), preview=preview, body=body)


def _call(email: Email) -> str:
    return email.body.rpartition("\n\n")[2]


def _cut(text: str, unwanted: set[str]) -> str:
    paragraphs = []
    for paragraph in text.split("\n\n"):
        lines = []
        for line in paragraph.split("\n"):
            kept = [sentence for sentence in sentences(line) if sentence not in unwanted]
            if kept == sentences(line):
                lines.append(line)
            elif re.search(r"[^\W\d]", rest := " ".join(kept)):
                lines.append(re.sub("(?<=[。！？；]) ", "", rest))
        left = "\n".join(lines)
        if left and (left == paragraph or not left.endswith((":", "："))):  # no lead-in to what is gone
            paragraphs.append(left)
    return "\n\n".join(paragraphs)
