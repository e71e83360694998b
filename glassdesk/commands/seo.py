"""`glassdesk audit`."""

import asyncio
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import click

from agents.core import companies
from agents.core.locales import DEFAULT_LANGUAGE, translate
from agents.seo import audits, demo
from agents.seo.crawler import urls
from agents.seo.crawler.crawl import crawl
from agents.seo.crawler.visit import DEFAULT_PAGES, MAX_PAGES, Options, Visit
from agents.seo.observations import evidence, headline, summary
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
        if question:
            answer, audit_site = _ask(owner.id, site, question, options)
        else:
            answer, audit_site = "", partial(_crawl, owner.id, site, options)
        if question and not (as_json or output):
            console.show(False, {}, answer)
            continue
        report = audit_site()
        if output:
            from agents.seo import export

            write = export.as_html if output.suffix.lower() == ".html" else export.as_workbook
            output.write_bytes(write(report, DEFAULT_LANGUAGE))
        record = _record(report) | ({"answer": answer} if question else {}) if as_json else {}
        console.show(as_json, record, "" if as_json else answer or _for_people(report))


def _crawl(company_id: str, site: str, options: Options) -> Report:
    def progress(stage: str, done: int, total: int) -> None:
        said = translate(f"seo.progress.{stage}", DEFAULT_LANGUAGE, done=done, total=total)
        print(said, end="\x1b[K\r", file=sys.stderr)

    visit = Visit(site, options, demo.addresses())
    report = report_on(asyncio.run(crawl(visit, progress=progress) if sys.stderr.isatty() else crawl(visit)))
    audits.record(company_id, report)
    return report


def _ask(company_id: str, site: str, question: str, options: Options) -> tuple[str, Callable[[], Report]]:
    """The answer, and a way to audit the site that fetches only what the agent did not."""
    from agents.seo.graph import ask  # slow to import, and a plain audit needs none of it
    from agents.seo.state import AuditContext

    context = console.context(AuditContext, company_id, text=question, address=site, options=options)
    answer = ask(context).execute().state["answer"]
    return answer, lambda: context.fieldwork.audit(site, whole_site=True, keep=True)[1]


def _record(report: Report) -> dict[str, Any]:
    findings = [
        {
            "check": finding.check,
            "severity": finding.severity,
            "url": finding.url,
            "count": finding.count,
            "evidence": [said.text(DEFAULT_LANGUAGE) for said in finding.evidence],
        }
        for group in report.groups
        for finding in group.findings
    ]
    return {
        "url": report.url,
        "score": report.score,
        "pages": report.pages,
        "partial": [gap.text(DEFAULT_LANGUAGE) for gap in report.gaps],
        "other_hosts": report.other_hosts,
        "not_checked": report.not_checked,
        "unverified": [link for link, _ in report.unverified],
        "findings": findings,
    }


def _for_people(report: Report) -> str:
    said = [*report.gaps] if report.score is None else [summary(report), *report.gaps]
    lines = [one.text(DEFAULT_LANGUAGE) for one in said]
    for group in report.groups:
        parts = headline(group), evidence(group, report), group.say("fix")
        lines.append("\n" + "\n  ".join(part.text(DEFAULT_LANGUAGE) for part in parts))
    return "\n".join(lines) + "\n"
