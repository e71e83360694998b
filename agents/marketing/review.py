"""Checks a whole email, cuts what a model got wrong, and tells when an email's sources have changed."""

import re
from collections.abc import Collection
from dataclasses import replace

from agents.core.context import Context
from agents.core.locales import LANGUAGES, Problem
from agents.core.prices import prices_in
from agents.core.text import sentences
from agents.marketing.check.citations import Citations
from agents.marketing.check.claims import Checker, Claim
from agents.marketing.check.evidence import ASIDES, DETAILS, Evidence
from agents.marketing.check.model_sums import traced_sums
from agents.marketing.sender import voice_of
from agents.marketing.state import Brief, Email, Version
from agents.marketing.topic import Topic
from agents.profile import store
from agents.profile.briefing import source_sentences
from agents.profile.records import Product


def evidence_for(company_id: str, brief: Brief) -> Evidence:
    asides = "\n".join([brief.recipient, *brief.changes]).strip()
    return Evidence(store.load(company_id), Topic(brief).details, voice_of(company_id).signature, asides)


def checked(version: Version, evidence: Evidence, context: Context, settled: Collection[Claim] = ()) -> list[Claim]:
    """Built-in's own sentences have nothing to judge but their figures. A `settled` claim is not judged again."""
    known = {claim.text for claim in settled}

    def to_judge(sentence: str) -> bool:
        return sentence not in known and (version.writer == "connected" or sentence in version.own)

    judged = {claim.text: claim for claim in settled if claim.judged}
    claims = _checker(version, evidence).check(_texts(version), context, to_judge)
    return [claim if claim.has_wrong_figure else judged.get(claim.text, claim) for claim in claims]


def basis_of(version: Version, evidence: Evidence) -> dict[str, str]:
    ids = (*version.selection.chosen, *(source for claim in version.claims for source in claim.sources))
    contact = ("phones", "addresses") if not version.email.plain else ()
    return {fact.id: fact.digest for one in (*ids, *contact) for fact in evidence.with_id(one) if fact.kind != "user"}


def has_changed(version: Version, evidence: Evidence) -> bool:
    """Whether a fact that it rests on is gone, or says something else now."""
    return any([fact.digest for fact in evidence.with_id(one)] != [digest] for one, digest in version.basis.items())


def still_current(company_id: str, version: Version) -> Email:
    """The email, for a download. Its page may have been drawn before its sources changed."""
    if has_changed(version, evidence_for(company_id, version.brief)):
        raise Problem("marketing.problems.documents_changed")
    return version.email


def wrong_now(version: Version, evidence: Evidence) -> list[Claim]:
    """The sentences whose figures the sources no longer bear out."""
    return [one for one in _checker(version, evidence).figures_only(_texts(version)) if one.verdict == "unsupported"]


def without(email: Email, unwanted: set[str], spare: Email) -> Email:
    """The email less those sentences. A subject or body that it cannot do without is taken from `spare`."""

    def sound(*lines: str) -> list[str]:
        return [line for line in dict.fromkeys(lines) if _cut(line, unwanted) == line]

    subject, *others = sound(email.subject, *email.alternatives) or [spare.subject]
    preview, body = next(iter(sound(email.preview)), ""), _cut(email.body, unwanted) or spare.body
    return email.model_copy(
        update={"subject": subject, "alternatives": tuple(others), "preview": preview, "body": body}
    )


def _texts(version: Version) -> list[str]:
    """Code made the greeting, closing and footer, so only the user's or a model's words in them need a look."""
    email = version.email
    frame = sentences(f"{email.greeting}\n{email.closing}\n{email.footer}")
    foreign = email.language not in LANGUAGES
    frame = [line for line in frame if line in version.own or (foreign and line not in email.footer.split("\n")[0])]
    return [email.subject, *email.alternatives, email.preview, *frame, email.body]


def _checker(version: Version, evidence: Evidence) -> Checker:
    chosen = map(evidence.index.records.get, version.selection.chosen)
    about = tuple(dict.fromkeys(record.name for record in chosen if isinstance(record, Product)))
    present = {*about, *evidence.named(version.email.body)}
    ids = (*version.cites, *version.selection.chosen, DETAILS, ASIDES) if version.writer == "connected" else ()
    facts = [fact for one in dict.fromkeys(ids) for fact in evidence.with_id(one)]
    quotes = store.derived(evidence.profile, source_sentences) if ids else {}  # shown with their products
    facts += [replace(fact, kind="statement", text=quotes[fact.id]) for fact in facts if fact.id in quotes]
    # A fact about a product that the email never names cannot be what a figure is about.
    cited = tuple(fact for fact in facts if not fact.products or not present.isdisjoint(fact.products) or not about)
    sums = tuple(traced_sums(version.sums, cited, "\n".join(_texts(version)), evidence))
    foreign = version.email.language not in LANGUAGES
    has_bare_prices = foreign and not prices_in(version.email.body)
    return Checker(evidence, about, Citations(cited, sums, version.brief.topic, foreign, has_bare_prices))


def _cut(text: str, unwanted: set[str]) -> str:
    paragraphs = []
    for paragraph in text.split("\n\n"):
        lines = []
        for line in paragraph.split("\n"):
            kept = [
                sentence for sentence in sentences(line) if sentence not in unwanted and line.strip() not in unwanted
            ]
            if kept == sentences(line):
                lines.append(line)
            elif re.search(r"[^\W\d]", rest := " ".join(kept)):
                lines.append(re.sub("(?<=[。！？；]) ", "", rest))
        left = "\n".join(lines)
        if left and (left == paragraph or not left.endswith((":", "："))):  # no lead-in to what is gone
            paragraphs.append(left)
    return "\n\n".join(paragraphs)
