"""What a model is shown of the business: what a new colleague would be told."""

from collections.abc import Iterable, Iterator

from agents.core.encoder import encode
from agents.core.locales import DEFAULT_LANGUAGE
from agents.core.prices import format_price
from agents.core.settings import now
from agents.profile import store
from agents.profile.finder import find_products
from agents.profile.keywords import words_in
from agents.profile.records import Offer, Product, Profile
from agents.profile.statements import Statements
from agents.profile.wording import hours_text


def briefing(profile: Profile, *, about: str = "", limit: int = 12_000) -> str:
    """The records with their ids, then the company's own words, in at most `limit` characters.

    What bears on `about` comes first. With no `about` the text is the same each time, so servers can cache it.
    """
    said = store.derived(profile, Statements)
    products, statements = list(profile.products), said.all
    if about and (products or statements):
        vector = encode([about])[0]
        products = [*(match.product for match in find_products(profile, about, vector=vector)), *products]
        ranked = sorted(said.candidates(words_in(about), vector), key=lambda one: -one.nearness - one.coverage)
        statements = [*(candidate.statement for candidate in ranked), *statements]
    ids = {point.text: point.id for point in profile.points} | {answer.text: answer.id for answer in profile.answers}
    offers = {offer.terms for offer in profile.offers}
    words = (
        f"[{ids.get(one.text) or f'passage{one.source.passage}'}] {' – '.join(filter(None, (one.heading, one.text)))}"
        for one in statements
        if one.text not in offers
    )
    head = _section("Business", _business(profile), limit // 4)
    head += _section("Offers", map(_offer_line, profile.offers), limit // 6)
    stories = (f"[{point.id}] {point.text}" for point in profile.points if point.kind == "story")
    head += _section("Customers' stories", stories, limit // 8)
    room = limit - len(head)
    needed = sum(len(statement.in_context) + 20 for statement in said.all)
    listing = _section("Products", map(product_line, products), max(room // 2, room - needed))
    return (head + listing + _section("In the company's words", words, room - len(listing))).strip()


def product_line(product: Product) -> str:
    price = format_price(product.price, DEFAULT_LANGUAGE) if product.price else "no price given"
    options = (
        f"{group.name}: {', '.join(f'{one.name} +{one.extra}' if one.extra else one.name for one in group.options)}"
        for group in product.option_groups
    )
    details = (
        "" if product.available else "not available now",
        product.category,
        product.description[:400],
        *options,
        product.link,
    )
    return " | ".join(filter(None, (f"[{product.id}] {product.title}", price, *details)))


def today_in_words() -> str:
    """It is no part of the briefing, which would then change from day to day."""
    return f"{now():%A %Y-%m-%d}"


def _offer_line(offer: Offer) -> str:
    """The owner may have set a code, days or products that its terms do not state."""
    fields = {"code": offer.code, "from": offer.first_day, "until": offer.last_day, "on": ", ".join(offer.products)}
    return " | ".join([f"[{offer.id}] {offer.terms}", *(f"{name} {value}" for name, value in fields.items() if value)])


def _business(profile: Profile) -> Iterator[str]:
    business = profile.business
    facts = {
        "name": business.name,
        "does": business.summary,
        "phone": ", ".join(business.phones),
        "email": ", ".join(business.emails),
        "address": "; ".join(business.addresses),
        "hours": hours_text(business.hours, DEFAULT_LANGUAGE),
        "site": business.site,
        "book or order at": business.booking_link,
    }
    return (f"{name}: {value}" for name, value in facts.items() if value)


def _section(title: str, lines: Iterable[str], room: int) -> str:
    """As many lines as fit, each once. The model is told when there are more, so that it denies nothing unseen."""
    kept: dict[str, None] = {}
    room -= len(title) + 40
    for line in lines:
        if line not in kept and (room := room - len(line) - 1) < 0:
            kept["(and more, not shown)"] = None
            break
        kept[line] = None
    return "\n".join([f"## {title}", *kept, "\n"]) if kept else ""
