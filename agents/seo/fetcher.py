"""The fetching done for one question. Its tools share it, and it reaches only what the user named."""

import threading
from collections import defaultdict
from functools import partial
from typing import NamedTuple

from anyio.from_thread import BlockingPortalProvider

from agents.core.context import Context
from agents.core.locales import Problem, phrase
from agents.crawler import urls
from agents.crawler.crawl import crawl
from agents.crawler.replies import Trail, trail
from agents.crawler.site import why_unread
from agents.crawler.timing import Phases
from agents.crawler.visit import Options, Visit, Work
from agents.seo import audits, demo
from agents.seo.outline import Outline, outline_for
from agents.seo.questions.question import Question
from agents.seo.report import Report, report_on

TIMED_REQUESTS = 5


class AddressRefused(Problem):
    """The address is not on a site that the user named."""


class PageUnreadable(Problem):
    """The page could not be fetched or parsed. The reason becomes the tool's result."""


class Audited(NamedTuple):
    outline: Outline
    report: Report


class Fetcher:
    def __init__(self, question: Question, options: Options, context: Context) -> None:
        self._context = context
        self._visits: list[Visit] = []
        for address in question.named:  # the address in the box is the first, and a bare path is taken to be on it
            if not self._visit_for(urls.typed(address)[0]):
                self._visits.append(Visit(address, options, demo.addresses()))
        self._question = question
        self._audits: dict[tuple[str, bool], Audited] = {}
        self._locks: defaultdict[object, threading.Lock] = defaultdict(threading.Lock)
        self._loop = BlockingPortalProvider()  # one event loop for all the tools that are running

    def read(self, address: str) -> Trail:
        """The page at an address, after any redirects."""
        visit, url = self._locate(address)
        self._attempt(visit, partial(visit.follow, url))
        if not (found := trail(visit.replies, url)).page or not visit.scope.holds(found.url):
            why = why_unread(found, visit.robots)
            raise PageUnreadable(why.key, **why.values)
        return found

    def time(self, address: str) -> tuple[Trail, list[Phases]]:
        found, (visit, _) = self.read(address), self._locate(address)
        samples: list[Phases] = []

        async def sample() -> None:
            samples.extend(await visit.sample(found.url, TIMED_REQUESTS))

        self._attempt(visit, sample)
        if not samples:
            raise PageUnreadable("seo.gaps.unreachable", url=found.url, why=phrase("checks.reasons.timeout"))
        return found, samples

    def outline(self, address: str, *, whole_site: bool) -> Outline:
        """The pages alone, without the files and outside links that an audit looks up."""
        visit, url = self._locate(address)
        found = self._crawl(visit, visit.start if whole_site else url, whole_site, references=False)
        if not found.site.pages:
            raise PageUnreadable(found.site.gaps[0].key, **found.site.gaps[0].values)
        return found

    def audit(self, address: str, *, whole_site: bool = False, keep: bool = True) -> Audited:
        """Audit one page or its site; if `keep`, the report goes into the company's history.

        A site is always crawled from the address that the user typed, so that its audits can be compared.
        """
        visit, url = self._locate(address)
        key = visit.start if whole_site else url, whole_site
        with self._locks[key]:
            if key not in self._audits:
                outline = self._crawl(visit, *key, references=True)
                self._audits[key] = Audited(outline, report_on(outline))
                if keep:
                    asked_for = "audit" in self._question.intents
                    audits.record(self._context.company_id, self._audits[key].report, asked_for=asked_for)
            return self._audits[key]

    def release(self) -> None:
        """Free the crawled pages' memory, once the question is answered."""
        self._visits, self._audits = [], {}

    def _crawl(self, visit: Visit, url: str, whole_site: bool, *, references: bool) -> Outline:
        context = self._context
        work = partial(
            crawl,
            visit,
            url,
            None if whole_site else 1,
            references=references,
            stopping=lambda: context.stopping,
            progress=lambda stage, done, total: context.progress(f"seo.progress.{stage}", done, total),
        )
        with self._loop as loop:
            site = loop.call(work)
        return outline_for(context.company_id, site)

    def _locate(self, address: str) -> tuple[Visit, str]:
        """The visit and the URL for an address or a path that the user or a model gave."""
        address = address.strip() or self._question.own_page
        is_path = address.startswith("/") and not address.startswith("//")
        try:
            spellings = [] if is_path else urls.typed(address)
        except Problem as problem:
            raise AddressRefused(problem.phrase.key, **problem.phrase.values) from None
        visit = next(iter(self._visits), None) if is_path else self._visit_for(spellings[0])
        if visit:
            self._attempt(visit)
            if is_path:
                url = urls.resolve(visit.landing, address) or ""
            else:
                url = next((url for url in spellings if url[:5] == visit.start[:5]), spellings[0])
            if visit.scope.holds(url):
                return visit, url
        raise AddressRefused("seo.problems.not_named")

    def _visit_for(self, url: str) -> Visit | None:
        return next((visit for visit in self._visits if visit.scope.holds(url)), None)

    def _attempt(self, visit: Visit, work: Work | None = None) -> None:
        with self._loop as loop:
            if cut := loop.call(visit.attempt, work, lambda: self._context.stopping):
                raise PageUnreadable(f"seo.gaps.{cut}")
