"""What changed from one audit to the next, item by item."""

from collections import Counter
from collections.abc import Iterator

from agents.crawler import urls
from agents.seo.checks import Finding
from agents.seo.report import Change, Changes, Report


def between(before: Report, after: Report) -> Changes:
    return Changes(before.made_at, before.score, fixed=list(_only_in(before, after)), new=list(_only_in(after, before)))


def _only_in(one: Report, other: Report) -> Iterator[Change]:
    """The faults of one report that the other would have found too, had they been there."""
    others = {(finding.check, urls.path(finding.url)): finding for finding in other.findings}
    own, theirs = ({urls.path(row.url): row for row in report.rows} for report in (one, other))

    def was_looked_at(path: str) -> bool:
        """A page that failed to load, or that a partial crawl did not reach, cannot count as fixed."""
        if path not in theirs:
            return not (other.is_cut_short and path in own)
        fails = theirs[path].words is None and theirs[path].status not in (404, 410)
        return not (fails and path in own and own[path].words is not None)

    for cause in one.causes:
        for finding in cause.findings + cause.effects:
            if was_looked_at(path := urls.path(finding.url)) and finding.check not in other.not_checked:
                yield from _difference(finding, others.get((finding.check, path)), path)


def _difference(finding: Finding, other: Finding | None, path: str) -> Iterator[Change]:
    if not finding.items or (other and not other.items):  # version 0.2.0 kept only a count
        if (count := finding.count - (other.count if other else 0)) > 0:
            yield Change(finding.check, path, count, evidence=None if other else finding.evidence[0])
        return
    evidence = {item: said for said, item in reversed(finding.evidence_with_items())}
    for item, count in (Counter(finding.items) - Counter(other.items if other else ())).items():
        yield Change(finding.check, path, count, item, evidence.get(item))
