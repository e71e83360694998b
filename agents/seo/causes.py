"""Groups findings by their cause, and ranks the causes by harm."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from agents.core.locales import Phrase, phrase
from agents.crawler import urls
from agents.crawler.site import Site
from agents.seo.checks import AREAS, CHECKS, SEVERITIES, Finding, Severity
from agents.seo.outline import ROLES, Role

_DEAD = ("http-client-error", "http-server-error", "fetch-failed", "redirect-broken")
_WRONG_CANONICAL = ("canonical-wrong-page", "canonical-to-home", "canonical-target-bad")
# Each check, and those that explain its findings when they are about the same address.
_EXPLAINED_BY = {
    "http-client-error": ("link-internal-broken", "resource-broken", "canonical-target-bad"),
    "link-internal-broken": _DEAD[1:],
    "link-internal-redirect": ("link-internal-broken", "redirect-broken", "redirect-chain"),
    "sitemap-url-not-indexable": ("link-internal-broken", *_DEAD, *_WRONG_CANONICAL, "noindex", "robots-blocks-page"),
    "canonical-elsewhere": (*_WRONG_CANONICAL, "canonical-chain"),
    "title-duplicate": ("content-duplicate",),
    "description-duplicate": ("content-duplicate",),
    "title-long": ("keyword-stuffing",),
    "robots-blocks-page": ("robots-blocks-site",),
    "metadata-outside-head": ("head-ended-early",),
}
_ABOUT_TARGETS = ("link-internal-broken", "link-internal-redirect", "resource-broken")
_SET_BY_TEMPLATES = (
    "viewport-missing",
    "lang-missing-or-invalid",
    "charset-problem",
    "title-multiple",
    "head-ended-early",
)
HARMS = {
    "shut_out": ("robots-blocks-site", "robots-unreachable", "tls-invalid"),
    "kept_out": ("noindex", "robots-blocks-page", *_WRONG_CANONICAL, "content-empty", *_DEAD[1:]),
    "broken": ("link-internal-broken", "http-client-error", "resource-broken", "html-too-large", "canonical-conflict"),
    "visitors": (
        *("title-missing", "title-vague", "title-duplicate", "description-missing", "viewport-missing"),
        *("https-missing", "mixed-content", "response-slow", "html-slow", "page-heavy", "keyword-stuffing"),
    ),
    "lesser": (),  # any other error or warning
    "cosmetic": (),  # any other notice
}


class Case(NamedTuple):
    """One thing to mend, such as a dead address or a picture, and the pages on which it stands."""

    evidence: Phrase
    urls: list[str]
    item: str


@dataclass
class Cause:
    check: str
    findings: list[Finding]  # those on the most valuable pages first
    effects: list[Finding]  # the findings of other checks that mending it clears too
    role: Role  # of its most valuable page
    site_pages: int

    def wording(self, part: str) -> Phrase:
        """Its `title`, `why` it matters, or how to `fix` it."""
        return phrase(f"checks.{self.check}.{part}")

    @property
    def severity(self) -> Severity:
        return min((finding.severity for finding in self.findings), key=SEVERITIES.index)

    @property
    def harm(self) -> str:
        named = next((harm for harm, checks in HARMS.items() if self.check in checks), "")
        if named == "kept_out" and self.role in ("home", "service"):  # hiding a cart or a login page is usual
            return "shut_out" if self.role == "home" else "cosmetic"
        return named or ("cosmetic" if self.severity == "notice" else "lesser")

    @cached_property
    def cases(self) -> list[Case]:
        cases: dict[str, Case] = {}
        for finding in self.findings:
            for said, item in finding.evidence_with_items():
                case = cases.setdefault(item or str(said.values), Case(said, [], item))
                if case.urls[-1:] != [finding.url]:
                    case.urls.append(finding.url)
        return list(cases.values())

    def in_template(self, case: Case) -> bool:
        """Whether the same thing is wrong on so many pages that it must be in their shared template."""
        is_shared = self.check in _SET_BY_TEMPLATES or (bool(case.item) and not self.check.endswith("-duplicate"))
        return is_shared and len(case.urls) >= max(3, self.site_pages / 2)


def mark_effects(findings: list[Finding], site: Site) -> None:
    """Mark each finding that is only the effect of another."""

    def addresses(finding: Finding) -> list[set[str]]:
        """For each thing that a finding is about, every address that it goes by."""
        if finding.check not in _ABOUT_TARGETS:
            return [{finding.url}]
        links = filter(None, (urls.resolve(site.home, item) for item in finding.items))
        return [{link, site.trail(link).url} for link in links]

    involved = {*_EXPLAINED_BY, *(cause for causes in _EXPLAINED_BY.values() for cause in causes)}
    relevant = [(finding, addresses(finding)) for finding in findings if finding.check in involved]
    affected: defaultdict[str, set[str]] = defaultdict(set)
    for finding, about in relevant:
        affected[finding.check].update(*about)
        if finding.check == "canonical-target-bad":
            affected[finding.check].update(filter(None, (urls.resolve(site.home, item) for item in finding.items)))
    for finding, about in relevant:
        for cause in _EXPLAINED_BY.get(finding.check, ()):
            if about and not any(map(affected[cause].isdisjoint, about)):
                finding.effect_of = cause
                break


def mark_copies(findings: list[Finding], preferred: Mapping[str, str]) -> None:
    """A fault on /index.html is the one on /, so it becomes that one's effect and the page is named once."""
    on_copies = [one for one in findings if preferred.get(one.url, one.url) != one.url and not one.effect_of]
    originals = {(one.check, one.url) for one in findings if not one.effect_of} if on_copies else set()
    for finding in on_copies:
        if (finding.check, preferred[finding.url]) in originals and not finding.check.endswith("-duplicate"):
            finding.effect_of = finding.check


def ranked(findings: list[Finding], roles: Mapping[str, Role], site_pages: int) -> list[Cause]:
    """By harm; then what touches a page that sells; then by severity and reach."""

    def role(finding: Finding) -> Role:
        return roles.get(finding.url, "other")

    own: defaultdict[str, list[Finding]] = defaultdict(list)
    effects: defaultdict[str, list[Finding]] = defaultdict(list)
    for finding in sorted(findings, key=lambda finding: ROLES.index(role(finding))):
        (effects[finding.effect_of] if finding.effect_of else own[finding.check]).append(finding)
    for check in [check for check in effects if check not in own and check in _EXPLAINED_BY]:  # an effect itself
        effects[next((one.effect_of for one in findings if one.check == check), "")] += effects.pop(check)
    causes = [Cause(check, found, effects[check], role(found[0]), site_pages) for check, found in own.items()]
    return sorted(causes, key=_priority)


def _priority(cause: Cause) -> tuple[int, ...]:
    worth = max(ROLES.index(cause.role), ROLES.index("selling"))
    area = AREAS.index(CHECKS[cause.check].area)
    return list(HARMS).index(cause.harm), worth, SEVERITIES.index(cause.severity), -len(cause.findings), area
