"""Finds the addresses that a question mentions, and what it puts in quotes."""

import re

from agents.core.text import HAN, words_of
from agents.seo.cues import pattern, says
from agents.seo.questions.model import QUOTED

_IN_URL = rf"[^\s<>\"“”‘’「」，。？！；：、（）{HAN}]"
_PATH = rf"(?:[/?]{_IN_URL}*(?:(?<=[/=])[{HAN}]+{_IN_URL}*)*)"
_ADDRESS = re.compile(
    rf"(?<![a-z0-9@./-])(?:(?P<scheme>[a-z]+://(?:\[[\da-f:]+\]|[^\W{HAN}]|[.@:-])+|localhost\b|\d+(?:\.\d+){{3}})"
    rf"|(?:[a-z0-9-]+\.)+(?P<ending>[a-z]{{2,}})(?![a-z0-9@à-ỹ]))(?P<port>:\d+)?{_PATH}?"
    rf"|(?<![a-z0-9à-ỹ/<])(?P<path>(?=/\w){_PATH})",
    re.IGNORECASE,
)
_ENDINGS = "com net org edu gov info biz app dev shop store online site xyz blog tech cloud cafe asia top club pro test"
_FILES = ("js", "py", "md", "gz")
_QUOTED = re.compile(r"[\"“「『«《]([^\"”」』»》]+)[\"”」』»》]|(?<![a-zà-ỹ])['‘](.+?)['’](?![a-zà-ỹ])", re.IGNORECASE)


def split_question(text: str) -> tuple[list[str], tuple[str, ...], str]:
    """The addresses, the keywords in quotes, and the rest."""
    addresses: list[str] = []
    keywords: list[str] = []

    def take_address(found: re.Match[str]) -> str:
        if not (found["scheme"] or found["port"] or found["path"] or _is_domain(found[0], found["ending"] or "")):
            return found[0]  # robots.txt
        # Chinese runs straight on: in "a.cn/菜单" the last word is a path, and in "a.cn/快吗" it is not.
        prose = pattern("page.prose").search(found[0])
        addresses.append(found[0][: prose.start() if prose else None].rstrip(".,;:!?)'"))
        return f" {prose[0]}" if prose else " "

    def take_keyword(found: re.Match[str]) -> str:
        quoted = (found[1] or found[2]).strip()
        if _ADDRESS.fullmatch(quoted) and not says(text, "page.mentioned"):
            return f" {quoted} "
        if says(f"{text[: found.start()]}§{text[found.end() :]}", "page.called"):
            return quoted
        keywords.append(quoted)
        return f" {QUOTED} "

    rest = _ADDRESS.sub(take_address, _QUOTED.sub(take_keyword, text))
    return addresses, tuple(dict.fromkeys(word[:80] for word in keywords if words_of(word)))[:3], rest


def _is_domain(name: str, ending: str) -> bool:
    is_country = len(ending) == 2 and ending.islower() and ending not in _FILES
    is_shouted = name.isupper() and ending == "COM"
    return ending in _ENDINGS.split() or is_country or is_shouted or name.lower().startswith("www.")
