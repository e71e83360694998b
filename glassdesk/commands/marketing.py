"""`glassdesk email` and `glassdesk check`."""

from collections.abc import Iterable
from pathlib import Path
from typing import cast

import click

from agents.core import companies, encoder
from agents.core.context import Context
from agents.core.locales import DEFAULT_LANGUAGE, translate
from agents.marketing.check.claims import Checker, weakest
from agents.marketing.check.evidence import Evidence
from agents.marketing.review import evidence_for
from agents.marketing.sender import voice_of
from agents.marketing.state import PURPOSES, Brief, Purpose, State, Version
from agents.profile import store
from agents.profile.records import Product
from glassdesk import console


@click.command()
@click.option("--topic", required=True, help="What the email is about.")
@click.option("--recipient", default="", help="A person or an audience.")
@click.option("--details", default="", help="Facts of your own, such as a new discount or a date.")
@click.option("--purpose", type=click.Choice(PURPOSES, case_sensitive=False), help="By default guessed from the topic.")
@click.option("--language", default="", help="By default the sources'. Another needs a connected model.")
@click.option("--plain", is_flag=True, help="A personal note, with no design and no footer.")
@click.option("--output", type=click.Path(dir_okay=False, path_type=Path), help="Also save it as this .eml file.")
@console.company_option
@console.json_option
def email(
    topic: str,
    recipient: str,
    details: str,
    purpose: Purpose | None,
    language: str,
    plain: bool,
    output: Path | None,
    company: str | None,
    as_json: bool,
) -> None:
    """Write an email from a company's profile."""
    encoder.preload()
    from agents.core.runs import Run  # LangGraph is slow to import, and `check` needs none of it
    from agents.marketing import export
    from agents.marketing.graph import AGENT
    from agents.marketing.recipients import recipient_of

    company_id = companies.named(company).id
    brief = Brief(topic, recipient, details, language.lower(), purpose, plain)
    state = cast(State, Run(AGENT, {"brief": brief}, console.context(Context, company_id), title=topic).execute().state)
    evidence = evidence_for(company_id, brief)
    if "version" not in state:
        _show_decline(state, evidence, as_json)
        return
    if output:
        output.write_bytes(export.eml(state["version"].email, recipient_of(recipient)))
    _show_email(state["version"], evidence, as_json)


@click.command()
@console.company_option
@console.json_option
def check(company: str | None, as_json: bool) -> None:
    """Check each sentence on standard input against a company's profile."""
    encoder.preload()
    company_id = companies.named(company).id
    evidence = Evidence(store.load(company_id), signature=voice_of(company_id).signature)
    for line in console.input_lines():
        context = console.context(Context, company_id)
        context.recorder.job = "marketing"
        claim = weakest(Checker(evidence).check([line], context))
        reason = claim.reason.text(DEFAULT_LANGUAGE)
        record = {"supported": claim.passes, "verdict": claim.verdict, "reason": reason}
        sources = _sources(claim.sources, evidence)
        console.show(as_json, record | {"sources": sources}, f"{claim.verdict}: {line}\n  {reason}")


def _show_decline(state: State, evidence: Evidence, as_json: bool) -> None:
    selection, suggestions = state["selection"], state["suggestions"]
    notices, nearest = [one.text(DEFAULT_LANGUAGE) for one in selection.notices], _names(selection.others, evidence)
    lines = [_say("result.uncovered"), *notices]
    for heading, items in ("result.nearest", nearest), ("result.try", suggestions):
        lines += [_say(heading), *(f"  {item}" for item in items)] if items else []
    record: dict[str, object] = {
        "status": "uncovered",
        "purpose": selection.purpose,
        "subject": "",
        "body": "",
        "sources": [],
    }
    record |= {"suggestions": suggestions, "nearest": nearest, "notices": notices}
    console.show(as_json, record, "\n".join(lines))


def _show_email(version: Version, evidence: Evidence, as_json: bool) -> None:
    written = version.email
    flagged = [claim for claim in version.claims if claim.verdict == "unsupported"]
    notices = [notice.text(DEFAULT_LANGUAGE) for notice in (*version.selection.notices, *version.notices)]
    for kind, claims in ("cut", version.cut), ("flagged", flagged):
        notices += [_say(f"notices.{kind}", text=claim.text, reason=claim.reason) for claim in claims]
    traced = (one for claim in version.claims if claim.verdict in ("verified", "similar") for one in claim.sources)
    sources = _sources(traced, evidence)
    record = {
        "status": "written",
        "purpose": version.selection.purpose,
        "subject": written.subject,
        "body": written.text,
        "sources": sources,
        "products": _names(version.selection.chosen, evidence),
        "alternatives": written.alternatives,
        "preview": written.preview,
        "language": written.language,
        "engine": version.writer,
        "notices": notices,
    }
    lines = [f"Subject: {written.subject}", *(f"     or: {other}" for other in written.alternatives)]
    lines += [f"Preview: {written.preview}", "", written.text, ""]
    lines += [f"Sources: {', '.join(dict.fromkeys(str(source['document']) for source in sources))}", *notices]
    console.show(as_json, record, "\n".join(lines))


def _sources(ids: Iterable[str], evidence: Evidence) -> list[dict[str, object]]:
    return [
        {"document": fact.source.document or _say("result.from_you"), "page": fact.source.page, "text": fact.text}
        for one in dict.fromkeys(ids)
        for fact in evidence.with_id(one)
    ]


def _names(ids: Iterable[str], evidence: Evidence) -> list[str]:
    records = map(evidence.index.records.get, ids)
    return list(dict.fromkeys(record.name for record in records if isinstance(record, Product)))


def _say(key: str, **values: object) -> str:
    return translate(f"marketing.{key}", DEFAULT_LANGUAGE, **values)
