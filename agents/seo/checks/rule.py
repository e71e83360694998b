"""How a check is declared and run. Its wording stands under its name in `data/locales/*/checks.toml`."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeVar

from agents.core.locales import Phrase, Value
from agents.crawler.page import Page
from agents.crawler.replies import Reply
from agents.crawler.site import Site

Severity = Literal["error", "warning", "notice"]
SEVERITIES: tuple[Severity, ...] = ("error", "warning", "notice")
Evidence = dict[str, Value]  # the blanks of the check's `evidence` sentence
Found = Iterable[Evidence]
FoundAt = Iterable[tuple[str, Evidence]]  # each with the URL on which the fault stands
SiteRule = Callable[[Site], FoundAt]
Condition = Callable[[Site], object]
Subject = TypeVar("Subject", Page, Reply)
Rule = Callable[[Subject, Site], Found]
KEPT_EVIDENCE = 20  # for each check on each page
# The blanks that tell one case from another. The rest (a time, a size, a line's number) may change while it lasts.
_IDENTIFYING = ("target", "source", "address", "link", "written", "code", "line", "text", "type")


class Check(NamedTuple):
    name: str
    area: str
    severity: Severity
    applies: Condition  # if not, it is "not checked" rather than passed
    find: SiteRule


@dataclass(slots=True)
class Finding:
    """All that one check found on one page."""

    check: str
    severity: Severity
    url: str
    evidence: list[Phrase]
    count: int = 0
    items: list[str] = field(default_factory=list)  # for each case, the link or picture that it is about, if any
    effect_of: str = ""  # the check whose fault causes this one; its own, if the page is a copy of another

    def evidence_with_items(self) -> list[tuple[Phrase, str]]:
        return [(said, _item(said.values)) for said in self.evidence]


CHECKS: dict[str, Check] = {}


def site_rule(severity: Severity, when: Condition) -> Callable[[SiteRule], SiteRule]:
    """Declare a rule that looks at the whole site."""

    def declare(rule: SiteRule) -> SiteRule:
        _register(rule, severity, when, rule)
        return rule

    return declare


def rule(severity: Severity, each: Callable[[Site], list[Subject]]) -> Callable[[Rule[Subject]], Rule[Subject]]:
    """Declare a rule that looks at `each` page or answer in turn."""

    def declare(judge: Rule[Subject]) -> Rule[Subject]:
        def find(site: Site) -> FoundAt:
            return ((subject.url, evidence) for subject in each(site) for evidence in judge(subject, site))

        _register(judge, severity, each, find)
        return judge

    return declare


def pages(site: Site) -> list[Page]:
    return site.pages


def static_pages(site: Site) -> list[Page]:
    """The pages whose body can be judged without running their scripts."""
    return [page for page in site.pages if not page.needs_javascript]


def indexable(site: Site) -> list[Page]:
    return site.indexable


def answers(site: Site) -> list[Reply]:
    return site.answers


def successes(site: Site) -> list[Reply]:
    return [reply for reply in site.answers if reply.status == 200]


def is_complete(site: Site) -> bool:
    """Whether the crawl saw every link."""
    return bool(site.pages) and not site.gaps


def has_pages_to_compare(site: Site) -> bool:
    """One page is enough if it is the whole site."""
    return len(site.pages) > 1 or is_complete(site)


def run_checks(site: Site) -> tuple[list[Finding], list[str]]:
    """The findings, and the checks that could not run."""
    findings: dict[tuple[str, str], Finding] = {}
    not_checked = []
    for check in CHECKS.values():
        if not check.applies(site):
            not_checked.append(check.name)
            continue
        key = f"checks.{check.name}.evidence"
        for url, evidence in check.find(site):
            if (finding := findings.get((check.name, url))) is None:
                finding = findings[check.name, url] = Finding(check.name, _severity(check, url, site), url, [])
            finding.count += 1
            finding.items.append(_item(evidence))
            if len(finding.evidence) < KEPT_EVIDENCE and (said := Phrase(key, evidence)) not in finding.evidence:
                finding.evidence.append(said)
    return list(findings.values()), not_checked


def _item(evidence: Evidence) -> str:
    """The link, picture or line that a piece of evidence is about."""
    for name in _IDENTIFYING:
        if name in evidence:
            return str(evidence[name])
    return ""


def _register(named: Callable[..., object], severity: Severity, when: Condition, find: SiteRule) -> None:
    name = named.__name__.replace("_", "-")
    CHECKS[name] = Check(name, named.__module__.rpartition(".")[2], severity, when, find)


def _severity(check: Check, url: str, site: Site) -> Severity:
    """A noindex on a minor page may be intended. On the home page, or the one asked about, it is an error."""
    vital = check.name == "noindex" and url in (site.trail(site.start).url, site.trail(site.home).url)
    return "error" if vital else check.severity
