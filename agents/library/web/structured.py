"""A page's structured data: schema.org's JSON-LD and microdata, and Open Graph."""

import html
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal
from itertools import product
from typing import Any

from selectolax.lexbor import LexborHTMLParser, LexborNode

from agents.core.prices import parse_price
from agents.library.web.faq import FaqEntry
from agents.library.web.listing import LONGEST_DESCRIPTION, ProductListing
from agents.library.web.short_texts import is_name, without_icons

Item = dict[str, Any]
_PRODUCTS = {"Product", "ProductGroup", "MenuItem", "Service", "Course", "HotelRoom", "TouristTrip", "Vehicle", "Car"}
_DEEPEST = 12


def items_in(tree: LexborHTMLParser) -> list[Item]:
    """Every item, however it is nested. One inside a named section or catalogue has that as its `category`."""
    roots: list[Any] = []
    for script in tree.css('script[type*="ld+json"]'):
        with suppress(ValueError, RecursionError):
            roots.append(json.loads(script.text(), strict=False))
    roots += [_microdata(node, 0) for node in tree.css("[itemscope]:not([itemprop])")]
    return list(_flattened(roots, "", 0))


def meta_in(tree: LexborHTMLParser) -> dict[str, str]:
    tags = (node.attributes for node in reversed(tree.tags("meta")))
    return {
        (tag.get("property") or tag.get("name") or "").lower(): " ".join((tag.get("content") or "").split())
        for tag in tags
    }


def types_of(item: Item) -> set[str]:
    return {str(kind).rpartition("/")[2] for kind in as_list(item.get("@type"))}


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def text_of(value: Any, field: str = "name") -> str:
    """The plain text of a value, which may be text, HTML, an item (whose `field` is taken) or a list of these."""
    first = next(iter(as_list(value)), "")
    if isinstance(first, dict):
        first = first.get(field) or first.get("@value") or ""
    if not isinstance(first, str | int | float):
        return ""
    return without_icons(" ".join(re.sub(r"<[^<>]*>", " ", html.unescape(html.unescape(str(first)))).split()))


def listings_in(items: list[Item], meta: dict[str, str], site_names: list[str]) -> list[ProductListing]:
    """The products. The site's name is cut from each, as SEO plug-ins use page titles ("Tart | Mill Lane")."""
    found = [listing for item in items for listing in _listings(item)]
    amount = meta.get("product:price:amount") or meta.get("og:price:amount")
    if amount and not found:
        offer = {"price": amount, "priceCurrency": meta.get("product:price:currency") or meta.get("og:price:currency")}
        shared = {
            "name": meta.get("og:title"),
            "description": meta.get("og:description"),
            "image": meta.get("og:image"),
        }
        found = list(_listings({"@type": "Product", "offers": offer} | shared))
    for listing, name in product(found, site_names):
        listing.name = re.sub(rf"(?:^| [-–—|] ){re.escape(name)}$", "", listing.name)
    return [listing for listing in found if is_name(listing.name)]


def questions_in(items: list[Item]) -> list[FaqEntry]:
    pairs = (
        (text_of(item.get("name")), text_of(item.get("acceptedAnswer"), "text"))
        for item in items
        if "Question" in types_of(item)
    )
    return [FaqEntry(question, answer) for question, answer in pairs if question and answer]


def _flattened(value: Any, category: str, depth: int) -> Iterator[Item]:
    for item in as_list(value) if depth < _DEEPEST else ():
        if isinstance(item, list):
            yield from _flattened(item, category, depth + 1)
        elif isinstance(item, dict):
            kinds = types_of(item)
            if "Offer" in kinds and isinstance(offered := item.get("itemOffered"), dict):
                yield {"@type": "Service", "category": category, "offers": item} | offered
                continue
            yield {"category": category} | item
            inner = text_of(item.get("name")) if kinds & {"MenuSection", "OfferCatalog"} else category
            for name, child in item.items():
                if isinstance(child, list | dict) and name not in ("hasVariant", "offers", "review", "itemReviewed"):
                    yield from _flattened(child, inner, depth + 1)


def _microdata(node: LexborNode, depth: int) -> Item:
    item: Item = {"@type": node.attributes.get("itemtype") or ""}
    waiting = list(node.iter())[::-1]
    while waiting and depth < _DEEPEST:
        child = waiting.pop()
        attributes = child.attributes
        if name := attributes.get("itemprop"):
            written = (
                attributes.get(source)
                for source in ("content", "src", "href" if name in ("url", "availability", "image") else "")
            )
            value = (
                _microdata(child, depth + 1)
                if "itemscope" in attributes
                else next(filter(None, written), None) or child.text(separator=" ")
            )
            item.setdefault(name, []).append(value)
        if "itemscope" not in attributes:
            waiting += list(child.iter())[::-1]
    return item


def _listings(item: Item) -> Iterator[ProductListing]:
    kinds = types_of(item)
    if not (kinds & _PRODUCTS or ("Offer" in kinds and item.get("name"))):
        return
    name = text_of(item.get("name"))
    variants = [variant for variant in as_list(item.get("hasVariant")) if isinstance(variant, dict)] or [item]
    offers = [
        (variant, offer)
        for variant in variants
        for offer in as_list(variant.get("offers", variant))
        if isinstance(offer, dict)
    ]
    prices = [_price(offer) for _, offer in offers]
    in_stock = [
        not re.search("OutOfStock|SoldOut|Discontinued", text_of(offer.get("availability"), "@id"))
        for _, offer in offers
    ]
    labels = [
        text_of(offer.get("name") or variant.get("name")).removeprefix(name).strip(" -–/,") for variant, offer in offers
    ]
    if len({amount for amount, _ in prices}) == 1 or len(set(labels)) < len(labels):  # colours, or sizes with no names
        lowest = min(range(len(offers)), key=lambda at: prices[at][0] or Decimal("Infinity"))
        offers, prices, labels, in_stock = [offers[lowest]], [prices[lowest]], [""], [any(in_stock)]
    for (_, offer), (amount, price), label, available in zip(offers, prices, labels, in_stock, strict=True):
        yield ProductListing(
            name,
            label,
            price,
            amount,
            currency=text_of(offer.get("priceCurrency")).upper()[:3] if price else "",
            description=_shortened(text_of(item.get("description"))),
            link=text_of(item.get("url")),
            picture=text_of(item.get("image"), "url"),
            is_sold_out=not available,
            category=re.split(r" ?[>/] ", text_of(item.get("category")))[-1],
        )


def _price(offer: Item) -> tuple[Decimal | None, str]:
    specification = next(
        (one for one in as_list(offer.get("priceSpecification")) if isinstance(one, dict) and "priceType" not in one),
        {},
    )
    low = _amount(
        offer.get("price") or offer.get("lowPrice") or specification.get("price") or specification.get("minPrice")
    )
    high = _amount(offer.get("highPrice") or specification.get("maxPrice"))
    if not low:
        return None, ""
    figures = [f"{end:,.0f}" if end == int(end) else f"{end:,.2f}" for end in (low, high) if end]
    return low, " - ".join(figures if high and high > low else figures[:1])


def _amount(value: Any) -> Decimal | None:
    """schema.org asks for a plain number, but shops give the price as they show it."""
    price = parse_price(re.sub(r"[^\d.,]", "", text_of(value))[:20])
    return price.amount if price else None


def _shortened(text: str) -> str:
    if len(text) <= LONGEST_DESCRIPTION:
        return text
    whole = re.match(r".*[.!?。！？](?=\s|[^\x00-\x7f])", text[:LONGEST_DESCRIPTION])
    return whole[0] if whole else text[:LONGEST_DESCRIPTION].rpartition(" ")[0]
