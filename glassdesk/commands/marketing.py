"""`glassdesk email` and `glassdesk check`."""

from pathlib import Path

import click

from agents.core import companies, encoder
from agents.core.locales import DEFAULT_LANGUAGE, LANGUAGES, translate
from agents.marketing.factcheck import Checker
from agents.marketing.facts import Fact
from agents.marketing.sender import voice_of
from agents.marketing.sources import sources_of
from glassdesk import console


@click.command()
@click.option("--topic", required=True, help="What the email is about.")
@click.option("--recipient", default="", help="A person or an audience.")
@click.option("--details", default="", help="Facts of your own, such as a new discount or a date.")
@click.option("--language", type=click.Choice(LANGUAGES, case_sensitive=False), help="By default the documents'.")
@click.option("--output", type=click.Path(dir_okay=False, path_type=Path), help="Also save it as this .eml file.")
@console.company_option
@console.json_option
def email(
    topic: str,
    recipient: str,
    details: str,
    language: str | None,
    output: Path | None,
    company: str | None,
    as_json: bool,
) -> None:
    """Write a marketing email from a company's documents."""
    encoder.preload()
    from agents.core.context import Context  # LangGraph is slow to import, and `check` needs none of it
    from agents.core.runs import Run
    from agents.marketing import export
    from agents.marketing.graph import AGENT
    from agents.marketing.recipients import recipient_of
    from agents.marketing.state import Brief

    given = {"brief": Brief(topic, recipient, details, language or "")}
    state = Run(AGENT, given, console.context(Context, companies.named(company).id), title=topic).execute().state
    notices = [notice.text(DEFAULT_LANGUAGE) for notice in (*state["findings"].notices, *state["notices"])]
    notices += [
        translate("marketing.notices.cut", DEFAULT_LANGUAGE, text=c.text, reason=c.reason) for c in state["cut"]
    ]
    if "email" not in state:
        record = {"status": "uncovered", "subject": "", "body": "", "sources": [], "suggestions": state["suggestions"]}
        lines = [translate("marketing.result.uncovered", DEFAULT_LANGUAGE), *notices]
        lines += [translate("marketing.result.try", DEFAULT_LANGUAGE), *(f"  {t}" for t in state["suggestions"])]
        console.show(as_json, record | {"notices": notices}, "\n".join(lines))
        return
    written = state["email"]
    if output:
        output.write_bytes(export.eml(written, recipient_of(recipient)))
    cited = dict.fromkeys(fact for claim in state["claims"] if claim.verdict == "verified" for fact in claim.facts)
    record = {
        "status": "written",
        "subject": written.subject,
        "body": written.text,
        "sources": list(map(_source, cited)),
    }
    record |= {"alternatives": written.alternatives, "preview": written.preview, "language": written.language}
    lines = [f"Subject: {written.subject}", *(f"     or: {other}" for other in written.alternatives)]
    lines += [f"Preview: {written.preview}", "", written.text, ""]
    lines += [f"Sources: {', '.join(dict.fromkeys(str(_source(fact)['document']) for fact in cited))}", *notices]
    console.show(as_json, record | {"engine": state["writer"], "notices": notices}, "\n".join(lines))


@click.command()
@console.company_option
@console.json_option
def check(company: str | None, as_json: bool) -> None:
    """Check each sentence on standard input against a company's documents."""
    encoder.preload()
    company_id = companies.named(company).id
    checker = Checker(sources_of(company_id, signature=voice_of(company_id).signature))
    for line in console.input_lines():
        claim = checker.weakest(line)
        reason = claim.reason.text(DEFAULT_LANGUAGE)
        record = {"supported": claim.verdict in ("verified", "similar"), "verdict": claim.verdict, "reason": reason}
        console.show(
            as_json, record | {"sources": list(map(_source, claim.facts))}, f"{claim.verdict}: {line}\n  {reason}"
        )


def _source(fact: Fact) -> dict[str, object]:
    document = translate("marketing.result.from_you", DEFAULT_LANGUAGE) if fact.from_user else fact.passage.document
    return {"document": document, "page": fact.passage.page, "text": fact.text}
