"""The fetching done for one question. Its tools share it, and it reaches only what the user named."""

import threading
from collections.abc import Sequence
from functools import partial

from anyio.from_thread import BlockingPortalProvider

from agents.core.context import Context
from agents.core.locales import Problem, phrase
from agents.seo import audits, demo
from agents.seo.crawler import urls
from agents.seo.crawler.crawl import crawl
from agents.seo.crawler.replies import Trail, trail
from agents.seo.crawler.site import Site, why_unread
from agents.seo.crawler.timing import Phases
from agents.seo.crawler.visit import Options, Visit, Work
from agents.seo.report import Report, report_on

TIMED_REQUESTS = 5


class Refused(Problem):
    """Not an address on a site that the user named."""


class Unreadable(Problem):
    """The page gave nothing to measure. That is a result too."""


class Fieldwork:
    def __init__(self, named: Sequence[str], subject: str, options: Options, context: Context) -> None:
        self._context = context
        self._visits: list[Visit] = []
        for address in sorted(named[::-1], key=lambda address: address != subject):  # a path is on the first
            if not self._holder(urls.typed(address)[0]):
                self._visits.append(Visit(address, options, demo.addresses()))
        self._subject = subject
        self._reports: dict[tuple[str, bool], tuple[Site, Report]] = {}
        self._recording = threading.Lock()
        self._loop = BlockingPortalProvider()  # one event loop for all the tools that are running

    def read(self, address: str) -> Trail:
        """The page at an address, after any redirects."""
        visit, url = self._locate(address)
        self._attempt(visit, partial(visit.follow, url))
        if not (found := trail(visit.replies, url)).page or not visit.scope.holds(found.url):
            why = why_unread(found, visit.robots)
            raise Unreadable(why.key, **why.values)
        return found

    def time(self, address: str) -> tuple[Trail, list[Phases]]:
        found, (visit, _) = self.read(address), self._locate(address)
        samples: list[Phases] = []

        async def sample() -> None:
            samples.extend(await visit.sample(found.url, TIMED_REQUESTS))

        self._attempt(visit, sample)
        if not samples:
            raise Unreadable("seo.gaps.unreachable", url=found.url, why=phrase("checks.reasons.timeout"))
        return found, samples

    def audit(self, address: str, *, whole_site: bool = False, keep: bool = False) -> tuple[Site, Report]:
        """Audit one page or its site; if `keep`, the report goes into the company's history."""
        visit, url = self._locate(address)
        if known := self._reports.get((url, whole_site)):
            return known
        context = self._context
        with self._loop as loop:
            site = loop.call(
                partial(
                    crawl,
                    visit,
                    url,
                    None if whole_site else 1,
                    stopping=lambda: context.stopping,
                    progress=lambda stage, done, total: context.progress(f"seo.progress.{stage}", done, total),
                )
            )
        audited = site, report_on(site)
        with self._recording:
            if keep and self._reports.setdefault((url, whole_site), audited) is audited:
                audits.record(context.company_id, audited[1])
        return audited

    def _locate(self, address: str) -> tuple[Visit, str]:
        """The visit and the URL for an address or a path that the user or a model gave."""
        address = address.strip() or self._subject
        if not self._visits:
            raise Refused("seo.problems.not_named")
        if address.startswith("/") and not address.startswith("//"):
            visit = self._visits[0]
            self._attempt(visit)
            arrived = trail(visit.replies, visit.start).url
            candidates = [urls.resolve(arrived if visit.scope.holds(arrived) else visit.start, address) or ""]
        else:
            try:
                candidates = urls.typed(address)
            except Problem as problem:
                raise Refused(problem.phrase.key, **problem.phrase.values) from None
        if (holder := self._holder(candidates[0])) is None:
            raise Refused("seo.problems.not_named")
        self._attempt(holder)
        return holder, next((url for url in candidates if url[:5] == holder.start[:5]), candidates[0])

    def _holder(self, url: str) -> Visit | None:
        return next((visit for visit in self._visits if visit.scope.holds(url)), None)

    def _attempt(self, visit: Visit, work: Work | None = None) -> None:
        with self._loop as loop:
            if cut := loop.call(visit.attempt, work, lambda: self._context.stopping):
                raise Unreadable(f"seo.gaps.{cut}")
