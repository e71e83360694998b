"""A report's faults, fixes and changes, as sentences."""

from collections.abc import Iterator

from agents.core.locales import Phrase, phrase
from agents.seo.causes import Case, Cause
from agents.seo.checks import SEVERITIES
from agents.seo.fixes import Fix
from agents.seo.fixes.platforms import where
from agents.seo.observations.observation import bullet, bullets, name_of
from agents.seo.report import Change, Report

MAX_NAMED = 10  # pages, for one case
MAX_CODE = 1200  # characters in an answer; the report has longer fixes


def summary(report: Report) -> Phrase:
    if report.score is None:
        return report.gaps[0] if not report.pages else phrase("seo.seen.needs_javascript")
    key = "seo.seen.page" if report.single_page else "seo.seen.site"
    return phrase(key, url=name_of(report.url), score=report.score, count=report.pages, tally=tally(report))


def tally(report: Report) -> Phrase:
    errors, warnings, notices = (phrase(f"seo.counts.{name}", count=report.count(name)) for name in SEVERITIES)
    return phrase("seo.seen.tally", error=errors, warning=warnings, notice=notices)


def headline(cause: Cause) -> Phrase:
    return phrase(
        "seo.seen.headline",
        severity=phrase(f"seo.severity.{cause.severity}"),
        title=cause.wording("title"),
        count=len(cause.findings),
        cases=phrase("seo.seen.cases", count=sum(finding.count for finding in cause.findings)),
    )


def places(case: Case, cause: Cause, report: Report) -> Phrase:
    """The pages on which a case stands."""
    if cause.in_template(case):
        return phrase("seo.seen.in_template", count=len(case.urls))
    shown = ", ".join(report.show(url)[:200] for url in case.urls[:MAX_NAMED])
    if len(case.urls) > MAX_NAMED:
        return phrase("seo.seen.and_others", urls=shown, count=len(case.urls) - MAX_NAMED)
    return phrase("seo.seen.home") if shown == "/" else phrase("seo.seen.paths", urls=shown)


def evidence(case: Case, cause: Cause, report: Report) -> Phrase:
    said = phrase("seo.seen.evidence", url=places(case, cause, report), evidence=case.evidence)
    target = next((fix for fix in report.fixes_for(cause) if fix.kind == "link" and fix.before == case.item), None)
    return phrase("seo.seen.fix", headline=said, fix=phrase("seo.seen.link_to", url=target.after)) if target else said


def link_target(fix: Fix) -> Phrase:
    return phrase("seo.fixes.link_target" if fix.after else "seo.fixes.no_target", link=fix.before, url=fix.after)


def entry(number: int, cause: Cause, report: Report, *, cases: int = 1, explain: bool = False) -> Iterator[Phrase]:
    """One numbered fault: where it is, and how to mend it."""
    yield phrase("seo.answers.fix", number=number, title=cause.wording("title"), count=len(cause.findings))
    lines = [evidence(case, cause, report) for case in cause.cases[:cases]]
    yield from map(bullet, lines)
    if cases > 1 and len(cause.cases) > cases:
        yield bullet(phrase("seo.answers.and_more", count=len(cause.cases) - cases))
    if explain:
        yield bullet(cause.wording("why"))
    yield bullet(cause.wording("fix"))


def fixes(causes: list[Cause], report: Report) -> Iterator[Phrase]:
    """The first fix to paste for each cause. One that serves several is given once."""
    given: list[Fix] = []
    for cause in causes:
        affected = {finding.url for finding in cause.findings}
        written = [fix for fix in report.fixes_for(cause) if fix.kind != "link" and fix.code]
        written = [fix for fix in written if fix.url in affected or fix.kind in ("sitemap", "robots")]
        if written and written[0] not in given:
            given.append(written[0])
            yield from ready_to_paste(written[0], report)


def ready_to_paste(fix: Fix, report: Report) -> Iterator[Phrase]:
    label = phrase(f"seo.fixes.kinds.{fix.kind}")
    if len(fix.code) > MAX_CODE:
        yield phrase("seo.answers.paste_from_report", kind=label, url=report.show(fix.url))
        return
    yield phrase("seo.answers.paste", kind=label, url=report.show(fix.url), where=where(fix, report.platform))
    yield phrase("seo.answers.code", code=fix.code.strip())


def changes(report: Report) -> Iterator[Phrase]:
    if not (changed := report.changes):
        yield phrase("seo.report.interrupted" if report.is_interrupted else "seo.report.first_audit")
        return
    yield phrase(
        "seo.report.since", date=f"{changed.since:%Y-%m-%d %H:%M}", before=changed.score or 0, after=report.score or 0
    )
    for name, listed in ("fixed", changed.fixed), ("new", changed.new):
        if listed:
            yield phrase(f"seo.answers.{name}", count=sum(one.count for one in listed))
            yield from bullets(list(map(change, listed)), 8)
    if not (changed.fixed or changed.new):
        yield phrase("seo.report.unchanged")


def change(one: Change) -> Phrase:
    title = phrase(f"checks.{one.check}.title")
    return phrase("seo.seen.change", title=title, url=one.shown or "—", what=one.evidence or one.item, count=one.count)
