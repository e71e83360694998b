"""What a page's markup says of the business itself."""

import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote

from selectolax.lexbor import LexborHTMLParser

from agents.library.web.layout import Layout
from agents.library.web.links import picture_in
from agents.library.web.short_texts import WORDS, without_icons
from agents.library.web.structured import Item, as_list, text_of, types_of

Details = dict[str, list[str]]
_BUSINESS_PROPERTIES = {"telephone", "address", "logo", "openingHours"}
_NOT_THE_BUSINESS = {
    "Person",
    "PostalAddress",
    "ContactPoint",
    "Event",
    "Product",
    "Offer",
    "Place",
    "JobPosting",
    "Service",
}
_LOGO = '[class*="logo" i], [id*="logo" i], .navbar-brand, .brand, .site-title, img[src*="logo" i], img[alt*="logo" i]'
_BRAND_COLOUR = re.compile(
    r"--(?:[\w-]*-)?(?:primary|brand|accent|main|theme)(?:-colou?r)?\s*:\s*(#[0-9a-f]{3,6})\b", re.I
)


def details_in(tree: LexborHTMLParser, layout: Layout, items: list[Item], meta: dict[str, str]) -> Details:
    """The values of each kind (names, phones, logos and so on), the likeliest first. Links are not yet resolved."""
    title = tree.css_first("title")
    found = [
        *_from_structured_data(items),
        ("titles", title.text() if title else ""),
        ("site_names", meta.get("og:site_name") or meta.get("application-name", "")),
        ("descriptions", meta.get("description") or meta.get("og:description", "")),
        ("colours", meta.get("theme-color", "")),
        *(("colours", colour) for node in tree.tags("style") for colour in colours_in(node.text())),
        *_logos(tree),
        *_from_links(tree),
        *(
            ("copyrights", line.text)
            for line in layout.lines[-40:]
            if len(line.text) < 200 and WORDS.has("copyright", line.text)
        ),
    ]
    details: Details = {}
    for kind, value in dict.fromkeys((kind, without_icons(" ".join(value.split()))[:500]) for kind, value in found):
        if value:
            details.setdefault(kind, []).append(value)
    return details


def colours_in(css: str) -> list[str]:
    """The colours that a style sheet calls primary or the like, except the defaults of Bootstrap and WordPress."""
    return [
        match[1]
        for match in _BRAND_COLOUR.finditer(css)
        if not re.match("--(?:bs|wp-admin|swiper)-|.*#007bff", match[0])
    ][:3]


def _from_structured_data(items: list[Item]) -> Iterator[tuple[str, str]]:
    for item in items:
        kinds = types_of(item)
        is_business = item.keys() & _BUSINESS_PROPERTIES or kinds & {"Organization", "LocalBusiness"}
        if "WebSite" in kinds:
            yield "site_names", text_of(item.get("name"))
        if "ContactPoint" in kinds or (is_business and not kinds & _NOT_THE_BUSINESS):
            yield "names", "" if "ContactPoint" in kinds else text_of(item.get("name"))
            yield "descriptions", text_of(item.get("description"))
            yield "phones", text_of(item.get("telephone"))
            yield "emails", text_of(item.get("email")).removeprefix("mailto:")
            yield "logos", text_of(item.get("logo"), "url")
            yield from (("addresses", _address(address)) for address in as_list(item.get("address")))
            yield from (("hours", text_of(hours)) for hours in as_list(item.get("openingHours")))
            yield from (("hours", _hours(hours)) for hours in as_list(item.get("openingHoursSpecification")))
        yield "currencies", text_of(item.get("currenciesAccepted"))[:3]


def _address(address: Any) -> str:
    if not isinstance(address, dict):
        return text_of(address)
    street, *rest = (
        text_of(address.get(part)) for part in ("streetAddress", "addressLocality", "addressRegion", "postalCode")
    )
    return ", ".join([street, *(part for part in dict.fromkeys(rest) if part not in street)]) if street else ""


def _hours(hours: Any) -> str:
    if not isinstance(hours, dict) or "validThrough" in hours:
        return ""
    days = ", ".join(text_of(day, "@id").rpartition("/")[2] for day in as_list(hours.get("dayOfWeek")))
    opens, closes = text_of(hours.get("opens"))[:5], text_of(hours.get("closes"))[:5]
    return f"{days} {'closed' if opens == closes else f'{opens}-{closes}'}" if days and opens else ""


def _logos(tree: LexborHTMLParser) -> Iterator[tuple[str, str]]:
    """The text and picture of the first two logos only, as later ones may be partners'."""
    for node in [node for node in tree.css(_LOGO) if node.tag not in ("html", "body", "link", "style")][:2]:
        if len(text := " ".join(node.text(separator=" ").split())) < 60:
            picture = node if node.tag == "img" else node.css_first("img")
            yield "logo_texts", text
            yield "logo_texts", (picture.attributes.get("alt") or "") if picture else ""
            yield "logos", picture_in(picture.attributes) if picture else ""


def _from_links(tree: LexborHTMLParser) -> Iterator[tuple[str, str]]:
    for link in tree.css("a[href]"):
        href = (link.attributes["href"] or "").strip()
        if href.lower().startswith(("tel:", "mailto:")):
            yield (
                "phones" if href[0] in "tT" else "emails",
                unquote(href.partition(":")[2].partition("?")[0]).strip("/ "),
            )
        elif (
            href
            and not href.startswith(("#", "javascript:"))
            and len(text := link.text().strip()) < 40
            and WORDS.opens("booking", without_icons(text))
        ):
            yield "booking_links", href
    for node in tree.css("[data-cfemail]"):  # Cloudflare hides addresses by XOR with the first byte
        if re.fullmatch(r"(?:[0-9a-f]{2})+", code := node.attributes["data-cfemail"] or ""):
            mask, *rest = bytes.fromhex(code)
            yield "emails", bytes(byte ^ mask for byte in rest).decode(errors="ignore")
