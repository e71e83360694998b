"""A page's links, and which of them to read first."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Literal, NamedTuple
from urllib.parse import unquote

from selectolax.lexbor import LexborHTMLParser

from agents.crawler import urls
from agents.library.web.short_texts import WORDS

Kind = Literal["page", "pdf", "picture", "translation", "other"]
_KINDS: dict[Kind, str] = {
    "pdf": "pdf",
    "picture": "jpe?g|png|webp|heic",
    "other": "gif|svg|ico|avif|css|js|json|xml|rss|atom|txt|zip|rar|gz|mp[34]|mov|webm|docx?|xlsx?|pptx?|ics|vcf",
}
# Never requested: addresses that do something (cart, sign-in), and sorted or filtered copies of a list.
_NEVER = re.compile(
    r"/(?:(?:shopping-)?carts?(?:-page)?|checkout|basket|gio-hang|(?:my-)?account|log-?(?:in|out)|sign-?(?:in|up|out)|register|dang-(?:nhap|ky)|"
    r"wishlist|compare|search|tim-kiem|feed|wp-(?:admin|json|login)|xmlrpc|cdn-cgi|admin|customer_authentication|embed)(?:[/.?]|$)|"
    r"[?&](?:add[-_]to[-_]\w+|remove\w*|action|sort\w*|order(?:by)?|filter[\w.]*|variant|replytocom|share|s|q|view|currency|m(?:in|ax)_price)=",
    re.IGNORECASE,
)
_TRACKING = re.compile(r"(?<=[?&])(?:utm_\w+|fbclid|gclid|ref|_pos|_sid|_ss|pr_\w+)=[^&]*&?")
_ARTICLE = re.compile(
    r"/(?:blogs?|news|posts?|articles?|tin-tuc|bai-viet|cam-nang|kien-thuc|tags?|author|20\d\d/\d\d)/.|/blog-",
    re.IGNORECASE,
)
_LANGUAGE = re.compile(
    r"(?:/|[-_]|[?&](?:lang|locale|language)=)(en|vi|vn|zh|cn|tw|ja|jp|ko|kr|fr|de|es|ru|th|pt|it|nl)(?:[-_][a-z]{2,4})?(?=/|\.html?$|&|$)",
    re.IGNORECASE,
)


class Link(NamedTuple):
    url: str
    text: str = ""
    kind: Kind = "page"


def base_of(tree: LexborHTMLParser, url: str) -> str:
    base = tree.css_first("base[href]")
    return (base and absolute(url, base.attributes["href"] or "")) or url


def absolute(base: str, reference: str) -> str:
    """The absolute http(s) address of a reference, or "" if it is of another kind."""
    url = urls.resolve(base or "about:blank", reference) if reference and reference[0] != "#" else None
    return url if url and urls.is_web(url) and len(url) <= urls.MAX_LENGTH else ""


def picture_in(attributes: Mapping[str, str | None]) -> str:
    """An <img>'s address. A lazily loaded picture keeps it in a data attribute."""
    for name in ("data-src", "data-lazy-src", "data-original", "data-lazyload", "src", "srcset", "data-srcset"):
        if (address := (attributes.get(name) or "").strip()) and not address.startswith("data:"):
            return (address.split()[0].rstrip(",") if "srcset" in name else address).replace("{width}", "600")
    return ""


def links_in(tree: LexborHTMLParser, base: str) -> list[Link]:
    written: dict[tuple[str, Kind | None], str] = {}
    for node in tree.css("link[hreflang], meta[http-equiv=refresh i], a, area, frame, iframe, embed, object, img"):
        attributes = node.attributes
        if node.tag == "link":
            written[attributes.get("href") or "", "translation"] = attributes.get("hreflang") or ""
        elif node.tag == "meta":
            written[(attributes.get("content") or "").partition("=")[2].strip("'\" "), None] = ""
        elif node.tag == "img":
            written[picture_in(attributes), "picture"] = attributes.get("alt") or ""
        else:
            address = attributes.get("href") or attributes.get("src") or attributes.get("data") or ""
            written[address, None] = written.get((address, None)) or " ".join(node.text().split())[:80]
    found = ((absolute(base, address.strip()), text, kind) for (address, kind), text in written.items())
    return [link_to(url, text) if kind is None else Link(url, text, kind) for url, text, kind in found if url]


@lru_cache(maxsize=4096)
def link_to(url: str, text: str = "") -> Link:
    path = urls.path(url).partition("?")[0]
    kind = next(
        (kind for kind, endings in _KINDS.items() if re.search(rf"\.(?:{endings})$", path, re.IGNORECASE)), None
    )
    # Shopify shows a product again under each of its collections.
    url = re.sub(r"/collections/[^/]+(?=/products/)", "", _TRACKING.sub("", url).rstrip("?&"))
    return Link(url, text, kind or ("other" if _NEVER.search(urls.path(url)) else "page"))


def rank(link: Link) -> int:
    """Priority, lowest first: prices, FAQ and contact; services and shop; other pages; articles and legal pages."""
    path = urls.path(link.url)
    words = f"{link.text if len(link.text) < 40 else ''} / {as_words(path.rstrip('/').rpartition('/')[2])}"
    if is_article(link.url) or WORDS.has("last_page", words):
        return 8
    if len(words) < 70 and (
        WORDS.has("price_page", words) or WORDS.has("faq", words) or WORDS.has("contact_page", words)
    ):
        return 0
    return 2 if WORDS.has("second_page", words) else 3 if WORDS.has("second_page", as_words(path)) else 4


def is_article(url: str) -> bool:
    return bool(_ARTICLE.search(url))


def language_of(url: str) -> str:
    """The language that an address names, as in /en/menu."""
    if not (named := _LANGUAGE.search(urls.path(url))):
        return ""
    code = named[1].lower()
    if named[0][0] in "-_" and code in ("it", "de", "es", "th", "vn"):  # an ordinary word, as in /book-it
        return ""
    if re.fullmatch(r"/(?:en|fr|de|es)-[a-z]{2}", named[0], re.IGNORECASE):
        return named[0][1:].lower()  # a shop's copy for another country, in its currency
    return {"vn": "vi", "cn": "zh", "tw": "zh", "jp": "ja", "kr": "ko"}.get(code, code)


def as_words(address: str) -> str:
    """An address with its punctuation and digits turned to spaces, to be matched against word lists."""
    return re.sub(r"[-_/.+=?\d]+", " ", unquote(address))
