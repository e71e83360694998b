"""robots.txt (RFC 9309).

Protego matches the paths. The groups are chosen here, because it takes "Google" to name Googlebot, and because a
finding quotes the line that decides.
"""

import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from protego import Protego

from agents.core.locales import Phrase
from agents.crawler.replies import outcome

MAX_BYTES = 500 * 1024
GOOGLEBOT = "googlebot"
_FIELD = re.compile(r"(user-agent|allow|disallow|[^:]*?)(?:\s*:\s*|(?<=allow)\s+|(?<=agent)\s+)(.*)", re.IGNORECASE)


class RobotsLine(NamedTuple):
    number: int
    name: str  # in lower case; empty if the line has no field
    value: str
    text: str


@dataclass
class RuleGroup:
    """The lines that apply to one crawler."""

    lines: list[RobotsLine] = field(default_factory=list)

    def allows(self, url: str) -> bool:
        return not self.lines or self._matcher.can_fetch(url, "*")

    def blocking_line(self, url: str) -> RobotsLine | None:
        if self.allows(url):
            return None
        return next(line for line, alone in self._disallows if not alone.can_fetch(url, "*"))

    @property
    def crawl_delay(self) -> float:
        return self._matcher.crawl_delay("*") or 0.0

    @cached_property
    def _matcher(self) -> Protego:
        return _matcher(self.lines)

    @cached_property
    def _disallows(self) -> list[tuple[RobotsLine, Protego]]:
        longest_first = sorted(self.lines, key=lambda line: -len(line.value))
        return [(line, _matcher([line])) for line in longest_first if line.name == "disallow"]


@dataclass
class Robots:
    url: str
    status: int = 404
    failure: str = ""
    is_html: bool = False
    truncated: bool = False
    lines: list[RobotsLine] = field(default_factory=list)

    @property
    def unreachable(self) -> bool:
        """If robots.txt cannot be fetched, RFC 9309 forbids all crawling."""
        return bool(self.failure) or self.status == 429 or self.status >= 500

    @property
    def site_is_down(self) -> bool:
        """No connection could be made, so that every page would fail in the same way."""
        return self.failure in ("dns", "refused", "tls")

    @property
    def outcome(self) -> Phrase:
        return outcome(self.status, self.failure)

    @property
    def sitemaps(self) -> list[str]:
        return [line.value for line in self.lines if line.name == "sitemap" and line.value]

    def group(self, token: str) -> RuleGroup:
        return self._groups.get(token.lower()) or self._groups["*"]

    @cached_property
    def _groups(self) -> dict[str, RuleGroup]:
        groups = {"*": RuleGroup()}
        current: dict[str, RuleGroup] = {}
        has_rules = False
        for line in self.lines:
            if line.name == "user-agent":
                token = re.split(r"[^\w*-]|(?<=\w)\*", line.value.lower())[0]
                current, has_rules = {} if has_rules else current, False
                current[token] = groups.setdefault(token, RuleGroup())
            elif line.name in ("allow", "disallow", "crawl-delay"):
                has_rules = has_rules or line.name != "crawl-delay"
                for group in current.values():
                    group.lines.append(line)
        return groups


def read_lines(body: bytes) -> list[RobotsLine]:
    lines = []
    for number, raw in enumerate(re.split(r"\r\n?|\n", body.decode("utf-8-sig", "replace")), 1):
        if text := raw.partition("#")[0].strip()[:2100]:
            parts = _FIELD.fullmatch(text)
            lines.append(
                RobotsLine(number, parts[1].lower(), parts[2], text) if parts else RobotsLine(number, "", "", text)
            )
    return lines


def _matcher(lines: list[RobotsLine]) -> Protego:
    return Protego.parse("\n".join(["user-agent: *", *(f"{line.name}: {line.value}" for line in lines)]))
