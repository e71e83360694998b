"""A response's bytes as markup that is safe to parse."""

import re
from typing import NamedTuple

from w3lib import encoding

from agents.core.locales import Phrase, phrase
from agents.crawler.client import Response

MAX_TAGS = 400_000
MAX_UNCLOSED = 2000  # an HTML5 parser takes time in the square of the depth, and cannot be interrupted
_TAG = re.compile(r"<(/?)([a-zA-Z][\w-]*)[^<>]*")
_EMPTY_ELEMENT = re.compile(r"<(script|style|title|textarea|iframe|a)\b([^<>]*)/>")
_NEED_NO_END = re.compile(
    "area|base|br|col|embed|hr|img|input|link|meta|source|track|wbr|a|p|li|d[dt]|t[dhr]|option", re.IGNORECASE
)


class Markup(NamedTuple):
    html: str
    truncated: bool
    charset_fault: Phrase | None


def decode(response: Response) -> Markup:
    codec, html = encoding.html_to_unicode(response.headers.get("Content-Type"), response.body)
    if response.content_type == "application/xhtml+xml":  # in HTML, <script/> would swallow the rest of the page
        html = _EMPTY_ELEMENT.sub(r"<\1\2></\1>", html)
    end = safe_length(html)
    return Markup(html[:end], response.truncated or end < len(html), _charset_fault(response, codec, html))


def safe_length(html: str) -> int:
    """How much of the markup can be parsed before it has too many tags, or too many unclosed ones."""
    tags = html.count("<")
    if tags > MAX_TAGS or (tags > MAX_UNCLOSED and tags - 2 * html.count("</") > MAX_UNCLOSED):
        unclosed = 0
        for number, tag in enumerate(_TAG.finditer(html)):
            if not (_NEED_NO_END.fullmatch(tag[2]) or (tag[0].endswith("/") and tag[2] != "div")):
                unclosed += -1 if tag[1] else 1
            if unclosed > MAX_UNCLOSED or number > MAX_TAGS:
                return tag.start()
    return len(html)


def _charset_fault(response: Response, codec: str, html: str) -> Phrase | None:
    declarations = (
        encoding.read_bom(response.body)[0],
        encoding.http_content_type_encoding(response.headers.get("Content-Type")),
        encoding.html_body_declared_encoding(response.body[:1024]),
    )
    declared = sorted({"gb18030" if name == "gbk" else name for name in declarations if name})
    if not declared:
        return phrase("checks.reasons.no_charset")
    if len(declared) > 1:
        return phrase("checks.reasons.charsets_differ", names=", ".join(declared))
    if "\ufffd" in html and not response.truncated:  # the page may hold that character in its own right
        try:
            response.body.decode(declared[0])
        except (UnicodeDecodeError, LookupError):
            return phrase("checks.reasons.bad_bytes", name=codec)
    return None
