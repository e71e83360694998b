"""Checks a whole email, and cuts from it what the sources do not bear out."""

import re
from collections.abc import Iterator
from dataclasses import replace

from agents.core.text import sentences
from agents.marketing.factcheck import Checker, Claim
from agents.marketing.sources import Sources
from agents.marketing.state import Email, Findings


def check_email(
    email: Email, findings: Findings, sources: Sources, own: frozenset[str], *, reworded: bool
) -> list[Claim]:
    checker = Checker(sources)
    about = tuple(product.name for product in findings.products if product.name in sources.products)
    # Code made the greeting and the closing, so only the user's changes to them need a look.
    frame = [line for line in sentences(f"{email.greeting}\n{email.closing}") if line in own]
    headlines = [email.subject, *email.alternatives, email.preview, *frame]
    claims = [claim for line in headlines for claim in checker.check_text(line, about, reworded=False)]
    return [*claims, *checker.check_text(email.body, about, reworded=reworded)]


def sentences_of(email: Email) -> frozenset[str]:
    return frozenset(sentences("\n".join([email.subject, *email.alternatives, email.preview, email.text])))


def without(email: Email, faults: list[Claim], spare: Email) -> Email:
    """The email less those sentences. What it cannot do without is taken from `spare`, built-in's own draft."""

    def sound(*lines: str) -> Iterator[str]:
        return (line for line in dict.fromkeys(lines) if not any(fault.text in line for fault in faults))

    subject, *alternatives = [*sound(email.subject, *email.alternatives, spare.subject, *spare.alternatives)] or [""]
    body = _cut(email.body, {fault.text for fault in faults})
    if len(body) < len(email.body) * 0.3:
        body = _cut(spare.body, {fault.text for fault in faults})
    elif not list(sound(call := email.body.rpartition("\n\n")[2])) and not _cut(call, {f.text for f in faults}):
        body += "\n\n" + spare.body.rpartition("\n\n")[2]
    preview = next(sound(email.preview, spare.preview), "")
    return replace(email, subject=subject, alternatives=tuple(alternatives[:2]), preview=preview, body=body)


def _cut(text: str, unwanted: set[str]) -> str:
    lines = []
    for line in text.split("\n"):
        rest = line
        for sentence in unwanted.intersection([line.strip(), *sentences(line)]):
            rest = rest.replace(sentence, "", 1)
        if rest == line or re.search(r"[^\W\d]", rest):
            lines.append(line if rest == line else " ".join(rest.split()))
    kept = re.sub(
        r"(?m)^.*[:：]\n(?=\n|\Z)" if unwanted else "(?!)", "", "\n".join(lines) + "\n"
    )  # an emptied list's lead
    return re.sub(r"\n{3,}", "\n\n", kept).strip()
