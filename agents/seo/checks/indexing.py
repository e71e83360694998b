"""What search engines are allowed to crawl and show: robots.txt and the robots rules of each page."""

from agents.core.locales import phrase
from agents.crawler import urls
from agents.crawler.page import Page
from agents.crawler.replies import Reply
from agents.crawler.robots import Robots, RobotsLine
from agents.crawler.site import Site
from agents.seo.checks.rule import Evidence, Found, FoundAt, pages, rule, site_rule, successes

AI_TRAINING = (
    *("GPTBot", "ClaudeBot", "anthropic-ai", "Google-Extended", "Applebot-Extended", "CCBot", "Bytespider"),
    *("Meta-ExternalAgent", "Amazonbot", "cohere-ai"),
)
AI_SEARCH = (
    *("OAI-SearchBot", "ChatGPT-User", "Claude-SearchBot", "Claude-User", "PerplexityBot", "Perplexity-User"),
    "DuckAssistBot",
)


def _own(site: Site) -> list[Robots]:
    """The site's robots.txt, if we were allowed to ask for it."""
    return [found for found in [site.robots.get(site.home)] if found and found.failure not in ("private", "tls")]


def _readable(site: Site) -> list[Robots]:
    return [robots for robots in _own(site) if not robots.unreachable]


def _quote(line: RobotsLine) -> Evidence:
    return {"number": line.number, "line": line.text[:200]}


@site_rule("error", when=_own)
def robots_unreachable(site: Site) -> FoundAt:
    return ((robots.url, {"why": robots.outcome}) for robots in _own(site) if robots.unreachable)


@site_rule("error", when=_readable)
def robots_blocks_site(site: Site) -> FoundAt:
    if line := site.blocking_line(site.home):
        yield site.home, _quote(line)


@site_rule("warning", when=_readable)
def robots_invalid(site: Site) -> FoundAt:
    robots = site.robots[site.home]
    if robots.is_html or robots.truncated:
        yield robots.url, {"why": phrase("checks.reasons.is_html" if robots.is_html else "checks.reasons.over_500k")}
        return
    has_agent = False
    for line in robots.lines:
        has_agent = has_agent or line.name == "user-agent"
        is_rule = line.name in ("allow", "disallow")
        if ":" not in line.text:
            yield robots.url, {"why": phrase("checks.reasons.no_colon", **_quote(line))}
        elif is_rule and not has_agent:
            yield robots.url, {"why": phrase("checks.reasons.no_agent", **_quote(line))}
        elif is_rule and line.value and not line.value.startswith(("/", "*")):
            yield robots.url, {"why": phrase("checks.reasons.bad_path", **_quote(line))}


@site_rule("notice", when=_readable)
def robots_unsupported_rule(site: Site) -> FoundAt:
    robots = site.robots[site.home]
    return ((robots.url, _quote(line)) for line in robots.lines if line.name in ("noindex", "nofollow", "crawl-delay"))


@site_rule("notice", when=_readable)
def robots_blocks_ai_crawlers(site: Site) -> FoundAt:
    robots = site.robots[site.home]
    training, search = (
        ", ".join(bot for bot in bots if not robots.group(bot).allows(site.home)) for bots in (AI_TRAINING, AI_SEARCH)
    )
    if (training or search) and not site.blocking_line(site.home):
        yield robots.url, {"training": training or "—", "search": search or "—"}


@site_rule("warning", when=_readable)
def robots_blocks_page(site: Site) -> FoundAt:
    for url in dict.fromkeys([*site.tried, *(site.trail(start).url for start in site.tried)]):
        if site.scope.holds(url) and (line := site.blocking_line(url)):
            yield url, _quote(line)


@rule("warning", each=pages)
def robots_blocks_resource(page: Page, site: Site) -> Found:
    for url in page.files:
        if line := site.blocking_line(url):
            yield {"address": urls.readable(url, site.home), **_quote(line)}


@rule("warning", each=successes)
def noindex(reply: Reply, site: Site) -> Found:
    if "noindex" in reply.rules:
        in_tag = reply.page and "noindex" in reply.page.rules
        yield {"source": '<meta name="robots">' if in_tag else "X-Robots-Tag"}


@rule("warning", each=successes)
def noindex_hidden_by_robots(reply: Reply, site: Site) -> Found:
    if "noindex" in reply.rules and (line := site.blocking_line(reply.url)):
        yield _quote(line)


@rule("warning", each=pages)
def page_nofollow(page: Page, site: Site) -> Found:
    if "nofollow" in site.replies[page.url].rules:
        yield {}


@rule("notice", each=successes)
def snippet_restricted(reply: Reply, site: Site) -> Found:
    if found := reply.rules & {"nosnippet", "max-snippet:0", "noimageindex"}:
        yield {"rules": ", ".join(sorted(found))}
