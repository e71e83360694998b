"""LocalBusiness, Product and FAQ data. Google wants such data only for what the page shows."""

import json
from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from agents.core.text import fold
from agents.crawler.page import Page
from agents.seo.checks import structured_data
from agents.seo.fixes.fix import MAX_PAGES, Fix, Kind
from agents.seo.outline import Outline

if TYPE_CHECKING:
    from agents.profile.records import Business, Product

_DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_MAX_ITEMS = 30  # on one page


def fixes(outline: Outline) -> Iterator[Fix]:
    if not (outline.pages and (outline.profile or outline.details.phones or outline.details.addresses)):
        return
    home, business = outline.home, _business_of(outline)
    enough = structured_data.BUSINESSES if business.addresses else [*structured_data.BUSINESSES, "Organization"]
    if home and home in outline.pages and business.name and not _has(home, *enough):
        yield _fix("business", home, _business(business, outline.site.home))
    if not (profile := outline.profile):
        return
    for page in outline.pages[:MAX_PAGES] if profile.products or profile.answers else ():
        text = fold(str(page.main_text))
        named = fold(" ".join(page.main_headings))
        listed = outline.products_on(page) or [one for one in profile.products[:200] if fold(one.name) in named]
        sold = [one for one in listed if one.price and one.price.currency and fold(one.name) in text][:_MAX_ITEMS]
        if sold and not _has(page, "Product", "Menu"):
            yield _fix("product", page, {"@graph": _products(sold, page)})
        asked = [one for one in profile.answers[:200] if fold(one.question) in text and fold(one.text)[:30] in text]
        if len(asked) > 1 and not _has(page, "FAQPage"):
            questions = [
                {"@type": "Question", "name": one.question, "acceptedAnswer": {"@type": "Answer", "text": one.text}}
                for one in asked[:_MAX_ITEMS]
            ]
            yield _fix("faq", page, {"@type": "FAQPage", "mainEntity": questions})


def _business_of(outline: Outline) -> "Business":
    """The profile's business, or else one made of the details on which the site's pages agree."""
    from agents.profile.records import Business

    if outline.profile:
        return outline.profile.business
    found = outline.details
    phones, addresses = (
        tuple(one.value for one in stated if len(stated) == 1) for stated in (found.phones, found.addresses)
    )
    hours = found.hours[0].value if len(found.hours) == 1 else {}
    return Business(name=outline.name if phones or addresses else "", phones=phones, addresses=addresses, hours=hours)


def _business(business: "Business", home: str) -> dict[str, Any]:
    days = defaultdict(list)
    for day, spans in sorted(business.hours.items()):
        for opens, closes in spans:
            days[f"{opens:%H:%M}", f"{closes:%H:%M}"].append(_DAYS[day])
    hours = [
        {"@type": "OpeningHoursSpecification", "dayOfWeek": names, "opens": opens, "closes": closes}
        for (opens, closes), names in days.items()
    ]
    address = business.addresses and {"@type": "PostalAddress", "streetAddress": business.addresses[0]}
    return _filled(
        {"@type": "LocalBusiness" if address else "Organization"},  # a LocalBusiness must have an address
        name=business.name,
        description=business.summary,
        url=home,
        telephone=next(iter(business.phones), ""),
        email=next(iter(business.emails), ""),
        address=address,
        logo=business.logo,
        openingHoursSpecification=address and hours,
    )


def _products(products: list["Product"], page: Page) -> list[dict[str, Any]]:
    items = []
    for product in products:
        price = product.price
        assert price is not None
        stock = f"https://schema.org/{'InStock' if product.available else 'OutOfStock'}"
        if price.is_from or price.up_to:
            figures = {"@type": "AggregateOffer", "lowPrice": f"{price.amount:f}"}
            figures = _filled(figures, highPrice=price.up_to and f"{price.up_to:f}")
        else:
            figures = {"@type": "Offer", "price": f"{price.amount:f}"}
        offer = _filled(figures, priceCurrency=price.currency, availability=stock, url=page.url)
        details = {"name": product.title, "description": product.description, "image": product.picture}
        items.append(_filled({"@type": "Product"}, **details, offers=offer))
    return items


def _filled(item: dict[str, Any], **properties: object) -> dict[str, Any]:
    return item | {name: value for name, value in properties.items() if value}


def _has(page: Page, *kinds: str) -> bool:
    items = (item for block in page.json_ld for item in structured_data.items(str(block)) or ())
    return any(set(structured_data.types(item)) & set(kinds) for item in items)


def _fix(kind: Kind, page: Page, data: dict[str, Any]) -> Fix:
    text = json.dumps({"@context": "https://schema.org"} | data, ensure_ascii=False, indent=2)
    inert = text.replace("<", "\\u003c")  # so that no name can close the script
    return Fix(kind, page.url, f'<script type="application/ld+json">\n{inert}\n</script>')
