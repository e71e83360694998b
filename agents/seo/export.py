"""Renders a report as HTML (in parts for the page, and whole for a file) and as a spreadsheet."""

from collections import Counter, defaultdict
from datetime import datetime
from functools import cache, partial
from pathlib import Path
from typing import Any

from babel.dates import format_datetime
from jinja2 import Environment, FileSystemLoader

from agents.core.locales import translate
from agents.core.tables import write_workbook
from agents.crawler import urls
from agents.seo.checks import AREAS, CHECKS, SEVERITIES
from agents.seo.fixes import Fix
from agents.seo.fixes.platforms import where
from agents.seo.observations import faults
from agents.seo.report import Report
from agents.seo.text import clip_to_width, display_width

TEMPLATES = Path(__file__).with_name("templates")
_SPEEDS = {"< 200 ms": 200, "200-800 ms": 801, "> 800 ms": float("inf")}
Table = tuple[list[str], list[list[Any]]]
Chart = dict[str, dict[str, int]]  # each bar's label, and its parts by tone


def as_html(report: Report, language: str) -> bytes:
    """One self-contained file, in UTF-8 whatever the system's locale."""
    tables: dict[str, object] = {"charts": charts(report, language), "page_table": page_table(report, language)}
    tables["fixes_by_place"] = fixes_by_place(report, language)
    return _templates().get_template("report.html").render(_values(report, language) | tables).encode()


def part(name: str, report: Report, language: str, *arguments: object) -> str:
    """One macro of `parts.html`."""
    return str(
        getattr(_templates().get_template("parts.html").make_module(_values(report, language)), name)(*arguments)
    )


def as_workbook(report: Report, language: str) -> bytes:
    t = partial(_say, language)
    overview: list[list[object]] = [[t("report.score"), report.score], [t("report.pages"), report.pages]]
    overview += [[t("report.partial"), gap.text(language)] for gap in report.gaps]
    return write_workbook(
        {
            t("report.fixes"): _fix_table(report, language),
            t("report.findings"): _finding_table(report, language),
            t("report.pages"): page_table(report, language),
            t("report.paste"): _paste_table(report, language),
            t("report.advice"): _advice_table(report, language),
            t("report.changes"): _change_table(report, language),
            t("report.title"): ([urls.readable(report.url), date(report.made_at, language)], overview),
        }
    )


def fixes_by_place(report: Report, language: str) -> dict[str, list[Fix]]:
    """Under the page or file that they are for. Pages with a new search result come first."""
    places = defaultdict(list)
    for fix in sorted(report.fixes, key=lambda fix: fix.kind not in ("title", "description")):
        places[_say(language, "fixes.links") if fix.kind == "link" else report.show(fix.url)].append(fix)
    return dict(places)


def _fix_table(report: Report, language: str) -> Table:
    """A row for each cause, so that its advice stands once, however many pages it is on."""
    t = partial(_say, language)
    rows = []
    for cause in report.causes:
        title, why, fix = (cause.wording(name).text(language) for name in ("title", "why", "fix"))
        rows.append([t(f"harms.{cause.harm}"), title, len(cause.findings), why, fix])
    return list(map(t, ["columns.harm", "columns.check", "report.pages", "report.why", "report.fix"])), rows


def _finding_table(report: Report, language: str) -> Table:
    t = partial(_say, language)
    severities, readable = {name: t(f"severity.{name}") for name in SEVERITIES}, cache(urls.readable)
    titles = {check: _title_of(check, language) for check in CHECKS}
    rows = []
    for finding in (finding for cause in report.causes for finding in cause.findings + cause.effects):
        evidence = "\n".join(said.text(language) for said in finding.evidence)
        rows.append(
            [severities[finding.severity], titles[finding.check], readable(finding.url), finding.count, evidence]
        )
    return [t(f"columns.{name}") for name in ("severity", "check", "url", "count", "evidence")], rows


def _paste_table(report: Report, language: str) -> Table:
    t, platform = partial(_say, language), report.platform
    rows = [
        [place, t(f"fixes.kinds.{fix.kind}"), fix.before, fix.after, fix.code, where(fix, platform).text(language)]
        for place, fixes in fixes_by_place(report, language).items()
        for fix in fixes
    ]
    header = "columns.url", "columns.kind", "report.before", "report.after", "columns.code", "columns.where"
    return list(map(t, header)), rows


def _advice_table(report: Report, language: str) -> Table:
    t = partial(_say, language)
    rows = [[t(f"advice.topics.{one.topic}"), one.text.text(language)] for one in report.advice]
    return [t("report.advice"), t("columns.evidence")], rows


def _change_table(report: Report, language: str) -> Table:
    t = partial(_say, language)
    rows: list[list[Any]] = [[next(faults.changes(report)).text(language)]]
    for name in ("fixed", "new") if report.changes else ():
        for one in getattr(report.changes, name):
            what = one.evidence.text(language) if one.evidence else one.item
            rows.append([t(f"report.{name}"), _title_of(one.check, language), one.shown, one.count, what])
    return [t(f"columns.{name}") for name in ("change", "check", "url", "count", "evidence")], rows


def page_table(report: Report, language: str) -> Table:
    t = partial(_say, language)
    counts = Counter(finding.url for finding in report.findings)
    names = "url", "findings", "status", "indexable", "ms", "kb", "words", "clicks", "title", "total_ms", "total_kb"
    rows = [
        [
            report.show(row.url),
            counts[row.url],
            row.status or None,
            t("report.yes" if row.indexable else "report.no"),
            row.ms,
            row.kb,
            row.words,
            row.clicks,
            row.title,
            row.total_ms,
            row.total_kb,
        ]
        for row in report.rows
    ]
    return [t(f"columns.{name}") for name in names], rows


def charts(report: Report, language: str) -> dict[str, Chart]:
    """The report's bar charts, by title."""
    t = partial(_say, language)
    found = Counter((CHECKS[finding.check].area, finding.severity) for finding in report.findings)
    pages = [row for row in report.rows if row.words is not None]
    speeds = Counter(next(name for name, limit in _SPEEDS.items() if (row.total_ms or row.ms) < limit) for row in pages)
    depths = Counter(7 if row.clicks is None else min(row.clicks, 6) for row in pages)
    depth_names = {6: "6+", 7: t("charts.unlinked")}
    return {
        t("charts.areas"): {t(f"areas.{area}"): {tone: found[area, tone] for tone in SEVERITIES} for area in AREAS},
        t("charts.speed"): {name: {"good": speeds[name]} for name in _SPEEDS},
        t("charts.depth"): {depth_names.get(n, str(n)): {"good": depths[n]} for n in sorted(depths)},
    }


def date(moment: datetime, language: str) -> str:
    return format_datetime(moment, _say(language, "report.date_format"), locale=language)


def _say(language: str, key: str, **values: object) -> str:
    return translate(f"seo.{key}", language, **values)


def _title_of(check: str, language: str) -> str:
    return translate(f"checks.{check}.title", language)


def _clipped(text: str, width: int) -> str:
    """The text as a search result would cut it."""
    return text if display_width(text) <= width else f"{clip_to_width(text, width)} …"


def _values(report: Report, language: str) -> dict[str, Any]:
    return {
        "report": report,
        "language": language,
        "t": partial(_say, language),
        "date": partial(date, language=language),
        "readable": urls.readable,
        "clipped": _clipped,
        "places": lambda case, cause: faults.places(case, cause, report).text(language),
        "where": lambda fix: where(fix, report.platform).text(language),
        "link_target": lambda fix: faults.link_target(fix).text(language),
    }


@cache
def _templates() -> Environment:
    loader = FileSystemLoader(TEMPLATES)
    templates = Environment(loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True)
    templates.filters["title_of"] = _title_of
    return templates
