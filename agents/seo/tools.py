"""The six tools. Their docstrings are what a model is told of them."""

from collections.abc import Callable
from typing import Annotated, Any

from langchain_core.tools import BaseTool, tool
from langgraph.runtime import get_runtime
from pydantic import Field, StringConstraints

from agents.core.steps import as_data
from agents.seo import observations
from agents.seo.fieldwork import Fieldwork
from agents.seo.observations import Observation
from agents.seo.state import AuditContext

Address = Annotated[str, Field(description="A URL or a path on a site that the user named. Empty for the user's page.")]
Keyword = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=100)]
Result = tuple[str, Observation]


def _measuring(function: Callable[..., Any]) -> BaseTool:
    return tool(function, response_format="content_and_artifact")


@_measuring
def get_response_time(url: Address = "") -> Result:
    """Measure how fast a page answers: the median of several requests, with DNS, connection, TLS and first byte."""
    return _result(observations.of_timing(*_fieldwork().time(url)))


@_measuring
def get_seo_page_report(url: Address = "") -> Result:
    """Audit one page: its title, description, headings, images and score, and its faults with their fixes."""
    return _result(observations.of_audit(*_fieldwork().audit(url, keep=True)))


@_measuring
def check_keyword(keyword: Keyword, url: Address = "") -> Result:
    """Find where a page uses a keyword: in its title, headings, description, URL, text and alt text."""
    page = _fieldwork().read(url).page
    assert page is not None
    return _result(observations.of_keyword(page, keyword))


@_measuring
def check_links(url: Address = "") -> Result:
    """Follow the links of one page, and list those that are broken or redirected."""
    site, _ = _fieldwork().audit(url)
    return _result(observations.of_links(site))


@_measuring
def crawl_site(url: Address = "") -> Result:
    """Audit the whole site: its score, and the faults of all its pages with their fixes, the worst first."""
    return _result(observations.of_audit(*_fieldwork().audit(url, whole_site=True, keep=True)))


@_measuring
def compare_pages(other_url: Annotated[str, Field(min_length=1)], url: Address = "") -> Result:
    """Compare the user's page with the page at other_url: score, speed, size, and the faults that only one has."""
    return _result(observations.of_comparison(_fieldwork().audit(url), _fieldwork().audit(other_url)))


TOOLS = [get_response_time, get_seo_page_report, check_keyword, check_links, crawl_site, compare_pages]


def _fieldwork() -> Fieldwork:
    return get_runtime(AuditContext).context.fieldwork


def _result(observation: Observation) -> Result:
    return as_data(observation.lines()), observation
