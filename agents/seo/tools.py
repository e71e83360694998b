"""The tools. Their docstrings are what a model is told of them."""

from collections.abc import Callable
from typing import Annotated, Any, Literal

from langchain_core.tools import BaseTool, tool
from langgraph.runtime import get_runtime
from pydantic import Field, StringConstraints

from agents.core.prompting import as_data
from agents.crawler.page import Page
from agents.seo.fetcher import Fetcher
from agents.seo.observations import keywords, pages, topics
from agents.seo.observations.observation import Observation
from agents.seo.observations.topics import Topic
from agents.seo.questions.pages import find
from agents.seo.state import AuditContext

Address = Annotated[str, Field(description="A URL or a path. Empty for the user's page.")]
Words = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=100)]
Place = Literal["title", "h1", "subheadings", "description", "text", "alt", "url"]
Result = tuple[str, Observation]


def _measuring(function: Callable[..., Any]) -> BaseTool:
    return tool(function, response_format="content_and_artifact")


@_measuring
def find_page(name: Words, url: Address = "") -> Result:
    """Find the path of a page that the user calls by a name, such as "about". It lists the site's pages too."""
    text = get_runtime(AuditContext).context.text
    found = find(name, outline := _fetcher().outline(url, whole_site=False), within=text, by_meaning=False)
    if not found.sure:  # no link of the first page is called just that
        found = find(name, outline := _fetcher().outline(url, whole_site=True), within=text)
    return _result(pages.of_search(name, found, outline))


@_measuring
def read_page(url: Address = "") -> Result:
    """Read a page's title, description, headings, tags, alt texts and text, to judge or rewrite them."""
    return _result(pages.of_text(_page(url)))


@_measuring
def get_response_time(url: Address = "") -> Result:
    """Measure one page's speed: the time to its first and last byte, and its weight with pictures and scripts."""
    trail, samples = _fetcher().time(url)
    return _result(pages.of_timing(trail, samples, _fetcher().audit(url, keep=False).outline.site))


@_measuring
def get_seo_page_report(url: Address = "", topic: Topic = "all") -> Result:
    """Audit one page: its faults with their fixes, on one topic or all."""
    if topic == "all":
        return _result(topics.observe(_fetcher().audit(url), topic))
    page = _page(url)
    if topic in topics.NEED_OTHER_PAGES:
        audited = _fetcher().audit(url, whole_site=True)
        if page in audited.outline.site.pages:
            return _result(topics.observe(audited, topic, None if topic in topics.OF_THE_SITE else page))
    return _result(topics.observe(_fetcher().audit(url), topic, page))


@_measuring
def crawl_site(url: Address = "", topic: Topic = "all") -> Result:
    """Audit the whole site, worst first. A topic gives that in full, page by page: phrases (what each page is about),
    competing (pages), products (with no page), contact (name, address, phone, hours), changes (since the last audit).
    """
    return _result(topics.observe(_fetcher().audit(url, whole_site=True), topic))


@_measuring
def check_keyword(
    keyword: Words, url: Address = "", places: tuple[Place, ...] = (), whole_site: bool = False
) -> Result:
    """Find where a page uses a keyword, or which pages of the whole site do."""
    if whole_site:
        return _result(keywords.on_site(_fetcher().outline(url, whole_site=True), keyword, places))
    return _result(keywords.on_page(_page(url), keyword, places))


@_measuring
def check_links(url: Address = "") -> Result:
    """Follow the links of one page, and list those that are broken or redirected."""
    return _result(pages.of_links(_fetcher().audit(url, keep=False)))


@_measuring
def draft_snippet(url: Address = "") -> Result:
    """Draft a title and a description from a page's own words, and say where they go in the site's builder."""
    return _result(pages.of_snippet(_page(url), _fetcher().outline(url, whole_site=True)))


@_measuring
def compare_pages(other_url: Annotated[str, Field(min_length=1)], url: Address = "") -> Result:
    """Compare the user's page with the page at other_url: score, speed, size, and the faults that only one has."""
    return _result(pages.of_comparison(_fetcher().audit(url, keep=False), _fetcher().audit(other_url, keep=False)))


TOOLS = [
    *(find_page, read_page, get_response_time, get_seo_page_report, crawl_site),
    *(check_keyword, check_links, draft_snippet, compare_pages),
]


def _fetcher() -> Fetcher:
    return get_runtime(AuditContext).context.fetcher


def _page(url: str) -> Page:
    page = _fetcher().read(url).page
    assert page is not None
    return page


def _result(observation: Observation) -> Result:
    return as_data(observation.lines(get_runtime(AuditContext).context.room_for_a_result)), observation
