"""Observations of an audit: in general, or on the one topic that was asked about."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Literal

from agents.core.locales import Phrase, phrase
from agents.crawler.page import Page
from agents.seo import causes
from agents.seo.causes import Cause
from agents.seo.checks import CHECKS
from agents.seo.fetcher import Audited
from agents.seo.observations import faults, pages
from agents.seo.observations.facts import FACTS
from agents.seo.observations.observation import Observation, name_of, page_name
from agents.seo.report import Report
from agents.seo.text import comma_list

Topic = Literal[
    "all", "speed", "links", "title", "description", "headings", "images", "mobile", "security", "indexing", "sitemap",
    "canonical", "duplicates", "redirects", "structured", "languages", "sharing", "content", "phrases", "competing",
    "products", "contact", "maps", "changes", "platform", "orphans",
]  # fmt: skip
# What each topic covers: the checks whose names hold one of these.
CHECKED = {
    "speed": ("response-slow", "html-", "page-heavy", "image-heavy", "fetch-failed"),
    "links": ("link-", "http-client", "http-server", "redirect-broken", "fetch-failed"),
    "title": ("title-", "keyword-stuffing"),
    "description": ("description-",),
    "headings": ("h1-", "heading-"),
    "images": ("image-", "resource-broken"),
    "mobile": ("viewport-",),
    "security": ("https-", "tls-", "mixed-"),
    "indexing": (
        *("robots-", "noindex", "page-nofollow", "snippet-", "content-empty", "http-server", "tls-"),
        *("canonical-wrong", "canonical-to-home", "canonical-target", "canonical-elsewhere"),
    ),
    "sitemap": ("sitemap-", "page-orphan"),
    "orphans": ("page-orphan", "page-too-deep"),
    "canonical": ("canonical-",),
    "duplicates": ("-duplicate",),
    "redirects": ("redirect", "meta-refresh", "host-variants"),
    "structured": ("structured-",),
    "languages": ("lang-",),
    "sharing": ("open-graph-", "favicon-"),
    "content": ("content-",),
}
OF_THE_SITE = ("competing", "products", "contact", "maps", "changes", "platform")  # whichever page is named
NEED_OTHER_PAGES = ("title", "description", "duplicates", "sitemap", "orphans", "content", "phrases", *OF_THE_SITE)
SHOWN = 3  # faults in one answer
_NAMED = 6  # checks, in an all-clear
_SITE_CHECKS = ("robots-blocks-site", "robots-unreachable", "tls-invalid", "sitemap-missing", "sitemap-invalid")
_WRITTEN = {"structured": ("business", "product", "faq"), "indexing": ("robots",)}
# An answer on one of these topics also says what cannot be measured.
_LIMITED = ("mobile", "indexing", "maps", "phrases", "content", "security", "orphans")


def observe(audited: Audited, topic: Topic, page: Page | None = None) -> Observation:
    """The report's findings on a topic, for the whole site or for one `page`."""
    report = audited.report
    if topic == "all" or report.score is None:
        return _in_general(audited)
    found = _causes(report, topic, page)
    where = page_name(page.url) if page else phrase("seo.seen.whole_site", url=name_of(report.url), count=report.pages)
    lead = phrase("seo.seen.looked_at", topic=phrase(f"seo.topics.{topic}"), where=where)
    lines = [*FACTS[topic](audited, page)] if topic in FACTS else []
    if topic in CHECKED:
        lines += _verdict(report, topic, found, page)
    written = [fix for fix in report.fixes if fix.kind in _WRITTEN.get(topic, ()) and (not page or fix.url == page.url)]
    lines += faults.ready_to_paste(written[0], report) if written else ()
    lines += [*(report.gaps if not page else ()), *[phrase(f"seo.limits.{topic}")] * (topic in _LIMITED)]
    if topic == "maps":  # what cannot be known is most of the answer
        lead, lines = lines[-1], [lead, *lines[:-1]]
    background = _in_full(found, report)
    site = audited.outline.site
    if topic == "indexing" and (robots := site.robots.get(site.home)) and robots.lines:
        text = " / ".join(line.text for line in robots.lines if line.text.strip())[:1000]
        background.insert(0, phrase("seo.seen.robots_text", text=text))
    return Observation(lead, lines, found, background, report)


def _in_general(audited: Audited) -> Observation:
    report, site = audited.report, audited.outline.site
    lead = faults.summary(report)
    lines = [gap for gap in report.gaps if gap != lead]
    if report.causes:
        lines += [phrase("seo.answers.fix_first"), *listed(report.causes, report)]
    elif report.score is not None:
        lines.append(phrase("seo.answers.all_passed", passed=len(report.passed)))
    background = [phrase("seo.seen.problems", count=len(report.causes), passed=len(report.passed))]
    if report.causes and (score := report.score_without(report.causes[:SHOWN])) is not None:
        background.append(phrase("seo.seen.score_after", score=score))
    if report.single_page and site.pages:
        background += [
            said for topic in ("title", "description", "headings") for said in pages.facts(site.pages[0], topic)
        ]
    background += _in_full(report.causes, report)
    background += [one.text for one in report.advice if one.state == "act"]
    signals = {"more_pages"} if report.single_page and site.waiting else set()
    return Observation(
        lead, lines, report.causes, background, report, signals=signals if report.pages else {"unreadable"}
    )


def listed(found: list[Cause], report: Report, start: int = 0, *, cases: int = 1) -> Iterator[Phrase]:
    """A few faults from `start`, and how many are left."""
    shown = found[start:][:SHOWN]
    for number, cause in enumerate(shown, start + 1):
        yield from faults.entry(number, cause, report, cases=cases)
    if cases > 1:
        yield from faults.fixes(shown, report)
    if (left := len(found) - start - SHOWN) > 0:
        yield phrase("seo.answers.in_report", count=left)


def _in_full(found: list[Cause], report: Report) -> list[Phrase]:
    """Every fault with its first case, and then more cases of each."""
    first = [
        phrase("seo.seen.fix", headline=faults.headline(cause), fix=faults.evidence(cause.cases[0], cause, report))
        for cause in found
    ]
    more = (
        faults.evidence(cause.cases[n], cause, report) for n in range(1, 30) for cause in found if n < len(cause.cases)
    )
    return [*first, *more]


def _checks(topic: str) -> list[str]:
    return [check for check in CHECKS if any(part in check for part in CHECKED.get(topic, ()))]


def _causes(report: Report, topic: str, page: Page | None) -> list[Cause]:
    checks = _checks(topic)
    found = [
        finding
        for finding in report.findings
        if finding.check in checks and (not page or finding.url == page.url or finding.check in _SITE_CHECKS)
    ]
    present = {finding.check for finding in found if finding.effect_of != finding.check}
    findings = [finding if finding.effect_of in present else replace(finding, effect_of="") for finding in found]
    return causes.ranked(findings, report.roles, report.pages)


def _verdict(report: Report, topic: str, found: list[Cause], page: Page | None) -> Iterator[Phrase]:
    """The faults that were found. If there are none, the checks that ran are named."""
    if page.needs_javascript if page else any(row.needs_javascript for row in report.rows):
        yield phrase("seo.seen.needs_javascript")
    unchecked = set(report.not_checked)
    rows = [row for row in report.rows if row.words is not None and (not page or row.url == page.url)]
    hidden, comparing = sum(not row.indexable for row in rows), set(_checks(topic)) & set(_checks("duplicates"))
    if hidden and comparing:  # only pages that search engines may list are compared
        yield phrase("seo.answers.not_compared", count=hidden)
        unchecked |= comparing if hidden == len(rows) else set()
    if found:
        yield phrase("seo.answers.found")
        yield from listed(found, report, cases=8)
    elif ran := [check for check in _checks(topic) if check not in unchecked]:
        ran.sort(key=lambda check: check not in causes.HARMS["shut_out"] + causes.HARMS["kept_out"][:2])
        titles = [phrase(f"checks.{check}.title") for check in ran[:_NAMED]]
        titles += [phrase("seo.answers.other_checks", count=len(ran) - _NAMED)] * (len(ran) > _NAMED)
        yield phrase("seo.answers.none_of", faults=comma_list(titles))
    else:
        yield phrase("seo.answers.not_checked")
    if topic == "links" and "link-external-broken" in report.not_checked:
        yield phrase("seo.seen.outside_unchecked")
