"""A report: the score, the faults in the order in which to mend them, the fixes to paste, and a row for each page."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property
from math import prod
from urllib.parse import unquote

from agents.core.locales import Phrase
from agents.core.settings import now
from agents.crawler import urls
from agents.crawler.replies import Reply
from agents.crawler.site import Site
from agents.seo import advice, causes, fixes
from agents.seo.advice import Advice
from agents.seo.causes import Cause
from agents.seo.checks import CHECKS, SEVERITIES, Finding, Severity, run_checks
from agents.seo.checks.links import is_broken
from agents.seo.fixes import Fix
from agents.seo.outline import Outline, Role

COSTS = {"error": 0.12, "warning": 0.04, "notice": 0.01}  # the share of the score that a check takes, on every page
UNSCORED = "robots-blocks-ai-crawlers"  # a choice, not a fault
HIDDEN_SCORE = 30  # at most, when Google is shut out
_INTERRUPTIONS = ("seo.gaps.stopped", "seo.gaps.time", "seo.gaps.wait")


@dataclass(slots=True)
class PageRow:
    url: str
    status: int
    ms: int  # to the first byte
    kb: float  # of HTML
    title: str = ""
    description: str = ""
    words: int | None = None  # None if it is not an HTML page
    clicks: int | None = None
    indexable: bool = False
    total_ms: int | None = None  # to the last byte of its HTML
    total_kb: int | None = None  # with its pictures, styles and scripts
    needs_javascript: bool = False


@dataclass
class Change:
    check: str
    path: str  # empty in what version 0.2.0 stored, which counted pages
    count: int = 1
    item: str = ""
    evidence: Phrase | None = None

    @property
    def shown(self) -> str:
        return unquote(self.path)


@dataclass
class Changes:
    since: datetime
    score: int | None
    fixed: list[Change]
    new: list[Change]


@dataclass(kw_only=True)
class Report:
    url: str
    made_at: datetime
    single_page: bool
    rows: list[PageRow]
    findings: list[Finding]
    not_checked: list[str]
    gaps: list[Phrase]  # why this is not the whole site
    other_hosts: list[str]
    unverified: list[tuple[str, Phrase]] = field(default_factory=list)  # outside links that gave no clear answer
    changes: Changes | None = None
    roles: dict[str, Role] = field(default_factory=dict)  # by URL
    fixes: list[Fix] = field(default_factory=list)
    advice: list[Advice] = field(default_factory=list)
    platform: str = ""  # the site builder, if we know it

    @cached_property
    def pages(self) -> int:
        return sum(row.words is not None for row in self.rows)

    @cached_property
    def causes(self) -> list[Cause]:
        """The most harmful first."""
        return causes.ranked(self.findings, self.roles, self.pages)

    @cached_property
    def score(self) -> int | None:
        """None if no page could be read, or none says anything until its scripts have run."""
        if not any(row.words is not None and not row.needs_javascript for row in self.rows):
            return None
        failed = defaultdict(list)
        for finding in self.findings:
            failed[finding.check].append(finding.severity)
        costs = (self._cost(severities) for check, severities in failed.items() if check != UNSCORED)
        score = round(100 * prod(1 - cost for cost in costs))
        is_hidden = any("error" in failed.get(check, ()) for check in ("robots-blocks-site", "noindex"))
        return min(score, HIDDEN_SCORE) if is_hidden else score

    @property
    def grade(self) -> str:
        return "none" if self.score is None else "good" if self.score >= 85 else "fair" if self.score >= 60 else "poor"

    @property
    def passed(self) -> list[str]:
        others = {*self.not_checked, *(finding.check for finding in self.findings)}
        return [check for check in CHECKS if check not in others]

    @cached_property
    def is_interrupted(self) -> bool:
        return any(gap.key in _INTERRUPTIONS for gap in self.gaps)

    @cached_property
    def is_cut_short(self) -> bool:
        return self.is_interrupted or any(gap.key in ("seo.gaps.pages", "seo.gaps.depth") for gap in self.gaps)

    def count(self, severity: Severity) -> int:
        """How many causes have this severity."""
        return sum(cause.severity == severity for cause in self.causes)

    def score_without(self, mended: list[Cause]) -> int | None:
        gone = {id(finding) for cause in mended for finding in (*cause.findings, *cause.effects)}
        return replace(self, findings=[finding for finding in self.findings if id(finding) not in gone]).score

    def fixes_for(self, cause: Cause) -> list[Fix]:
        return [fix for fix in self.fixes if cause.check in fix.clears]

    def show(self, url: str) -> str:
        return urls.readable(url, self.url)

    def _cost(self, severities: list[Severity]) -> float:
        reach = min(len(severities) / self.pages, 1)
        return COSTS[min(severities, key=SEVERITIES.index)] * (1 + reach) / 2


def report_on(outline: Outline) -> Report:
    site = outline.site
    findings, not_checked = run_checks(site)
    causes.mark_effects(findings, site)
    causes.mark_copies(findings, outline.preferred)
    indexable, audited = ({page.url for page in pages} for pages in (site.indexable, site.pages))

    def row(reply: Reply) -> PageRow:
        found = PageRow(reply.url, reply.status, round(reply.seconds * 1000), round(reply.size / 1024, 1))
        if (page := reply.page) and reply.url in audited:
            found.title, found.description, found.words = page.title, page.description, page.words
            found.clicks, found.indexable = site.clicks.get(reply.url), reply.url in indexable
            found.total_ms = round((reply.seconds + reply.body_seconds) * 1000)
            found.total_kb, found.needs_javascript = round(site.weight(page) / 1024), page.needs_javascript
        return found

    arrived = site.trail(site.start).url
    roles = {url: outline.role(url) for url in dict.fromkeys(finding.url for finding in findings)}
    return Report(
        url=arrived if site.scope.holds(arrived) else site.start,
        made_at=now(),
        single_page=site.budget == 1,
        rows=[row(reply) for reply in site.answers if reply.url in audited or reply.status != 200],
        findings=findings,
        not_checked=not_checked,
        gaps=[gap for gap in site.gaps if site.budget > 1 or gap.key != "seo.gaps.pages"],
        other_hosts=site.other_hosts,
        unverified=_unverified(site),
        roles={url: role for url, role in roles.items() if role != "other"},
        fixes=fixes.write(outline, findings),
        advice=advice.give(outline) if site.budget > 1 else [],
        platform=fixes.platform_of(site),
    )


def _unverified(site: Site) -> list[tuple[str, Phrase]]:
    outside = dict.fromkeys(link for page in site.pages if site.external for link in page.links)
    return [
        (link, site.trail(link).outcome)
        for link in outside
        if not (site.scope.holds(link) or 200 <= site.trail(link).status < 300 or is_broken(link, site))
    ]
