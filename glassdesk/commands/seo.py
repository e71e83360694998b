"""`glassdesk audit`."""

import asyncio
import signal
import sys
import threading
from pathlib import Path
from typing import Any

import click

from agents.core import companies
from agents.core.locales import DEFAULT_LANGUAGE, translate
from agents.crawler import urls
from agents.crawler.crawl import crawl
from agents.crawler.visit import DEFAULT_PAGES, MAX_PAGES, Options, Visit
from agents.seo import audits, demo
from agents.seo.fixes.platforms import where
from agents.seo.observations.faults import changes, evidence, headline, summary
from agents.seo.outline import outline_for
from agents.seo.report import Report, report_on
from glassdesk import console

DEMO_NAMES = {"demo": False, "demo-mended": True}


@click.command()
@click.argument("addresses", metavar="URL...", nargs=-1, required=True)
@click.option("--pages", type=click.IntRange(1, MAX_PAGES), default=DEFAULT_PAGES, help="The most pages to read.")
@click.option("--ask", "question", metavar="QUESTION", help="Have the agent answer this, with the tools it chooses.")
@click.option("--external", is_flag=True, help="Check links to other sites too.")
@click.option("--output", type=click.Path(dir_okay=False, path_type=Path), help="Save the report as .html or .xlsx.")
@console.company_option
@console.json_option
def audit(
    addresses: tuple[str, ...],
    pages: int,
    question: str | None,
    external: bool,
    output: Path | None,
    company: str | None,
    as_json: bool,
) -> None:
    """Audit web sites. `demo` and `demo-mended` are the sample company's."""
    if output and (len(addresses) > 1 or output.suffix.lower() not in (".html", ".xlsx")):
        raise click.UsageError("--output takes one URL, and a file name that ends in .html or .xlsx.")
    owner, options = companies.named(company), Options(pages, external, local=True)
    language = owner.sample or DEFAULT_LANGUAGE
    sites = [demo.address(language, mended=DEMO_NAMES[name]) if name in DEMO_NAMES else name for name in addresses]
    for site in sites:
        urls.typed(site)  # refuse a bad one before any is crawled
    for site in sites:
        report: Report | None
        if question:
            report, answer, choices = _ask(owner.id, site, question, options, audit_too=as_json or bool(output))
        else:
            report, answer, choices = _crawl(owner.id, site, options), "", []
        if report and output:
            _save(report, output)
        if report and as_json:
            console.show(True, _record(report) | ({"answer": answer, "choices": choices} if question else {}), "")
        else:
            offered = "".join(f"\n  [{choice}]" for choice in choices)
            console.show(False, {}, _for_people(report) if report and not question else answer + offered)
        if report and any(gap.key == "seo.gaps.stopped" for gap in report.gaps):
            raise click.Abort


def _crawl(company_id: str, site: str, options: Options) -> Report:
    """Ctrl+C ends the crawl, and keeps what it has."""

    def progress(stage: str, done: int, total: int) -> None:
        if on_terminal:
            said = translate(f"seo.progress.{stage}", DEFAULT_LANGUAGE, done=done, total=total)
            print(said, end="\x1b[K\r", file=sys.stderr)

    on_terminal, stop = sys.stderr.isatty(), threading.Event()
    usual = signal.signal(signal.SIGINT, lambda *_: stop.set())
    found = asyncio.run(crawl(Visit(site, options, demo.addresses()), stopping=stop.is_set, progress=progress))
    signal.signal(signal.SIGINT, usual)
    audits.record(company_id, report := report_on(outline_for(company_id, found)))
    return report


def _ask(
    company_id: str, site: str, question: str, options: Options, *, audit_too: bool
) -> tuple[Report | None, str, list[str]]:
    """The report, the answer, and the labels of the buttons that the page would offer."""
    from agents.seo.graph import ask  # slow to import, and a plain audit needs none of it
    from agents.seo.state import AuditContext

    context = console.context(AuditContext, company_id, text=question, address=site, options=options)
    state = ask(context).execute().state
    choices = [choice.label.text(choice.question.language) for choice in state["choices"]]
    return context.fetcher.audit(site, whole_site=True).report if audit_too else None, state["answer"], choices


def _save(report: Report, file: Path) -> None:
    from agents.seo import export

    write = export.as_html if file.suffix.lower() == ".html" else export.as_workbook
    file.write_bytes(write(report, DEFAULT_LANGUAGE))


def _record(report: Report) -> dict[str, Any]:
    findings = [
        {
            "check": finding.check,
            "severity": finding.severity,
            "url": finding.url,
            "count": finding.count,
            "cause": cause.check,
            "evidence": [said.text(DEFAULT_LANGUAGE) for said in finding.evidence],
        }
        for cause in report.causes
        for finding in cause.findings + cause.effects
    ]
    fixes = [vars(fix) | {"where": where(fix, report.platform).text(DEFAULT_LANGUAGE)} for fix in report.fixes]
    changed = report.changes and {
        name: [{"check": one.check, "path": one.path, "item": one.item, "count": one.count} for one in listed]
        for name, listed in (("fixed", report.changes.fixed), ("new", report.changes.new))
    }
    return {
        "url": report.url,
        "score": report.score,
        "pages": report.pages,
        "partial": [gap.text(DEFAULT_LANGUAGE) for gap in report.gaps],
        "other_hosts": report.other_hosts,
        "not_checked": report.not_checked,
        "unverified": [link for link, _ in report.unverified],
        "findings": findings,
        "fixes": fixes,
        "advice": [{"topic": one.topic, "text": one.text.text(DEFAULT_LANGUAGE)} for one in report.advice],
        "changes": changed,
        "platform": report.platform,
    }


def _for_people(report: Report) -> str:
    lines = [one.text(DEFAULT_LANGUAGE) for one in [summary(report), *report.gaps]]
    lines = list(dict.fromkeys(lines))
    for cause in report.causes:
        parts = headline(cause), evidence(cause.cases[0], cause, report), cause.wording("fix")
        lines.append("\n" + "\n  ".join(part.text(DEFAULT_LANGUAGE) for part in parts))
    if report.changes:
        lines += ["", *(one.text(DEFAULT_LANGUAGE) for one in changes(report))]
    if report.fixes:
        lines.append(f"\nFixes to paste: {len(report.fixes)}. Add --output report.html to get them.")
    return "\n".join(lines) + "\n"
