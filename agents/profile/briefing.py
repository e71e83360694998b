"""What a model is shown of the business: what a new colleague would be told."""

from collections.abc import Iterable, Iterator, Sequence

from agents.core.encoder import encode
from agents.core.locales import DEFAULT_LANGUAGE
from agents.core.prices import format_price
from agents.core.settings import now
from agents.core.text import fold, words_of
from agents.profile import store
from agents.profile.finder import find_products
from agents.profile.keywords import words_in
from agents.profile.records import Doubt, Offer, Product, Profile
from agents.profile.statements import Statement, Statements
from agents.profile.wording import hours_text

LEFT_OUT = "(and more, not shown)"
_LONGEST_QUOTE = 500  # characters


def briefing(profile: Profile, *, about: str = "", limit: int = 12_000) -> str:
    """The records with their ids, then the company's own words, in at most `limit` characters.

    If not all of it fits, what bears on `about` comes first. Otherwise the text is the same each time, so servers can
    cache it.
    """
    said = store.derived(profile, Statements)
    whole = _written(profile, profile.products, said.all, limit)
    if not about or LEFT_OUT not in whole:
        return whole
    vector = encode([about])[0]
    products = [match.product for match in find_products(profile, about, vector=vector)]
    ranked = sorted(said.candidates(words_in(about), vector), key=lambda one: -one.nearness - one.coverage)
    return _written(profile, [*products, *profile.products], [*(one.statement for one in ranked), *said.all], limit)


def _written(profile: Profile, products: Iterable[Product], statements: Sequence[Statement], limit: int) -> str:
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
    needed = sum(len(statement.in_context) + 20 for statement in set(statements))
    listing = _section("Products", (product_line(profile, one) for one in products), max(room // 2, room - needed))
    return (head + listing + _section("In the company's words", words, room - len(listing))).strip()


def product_line(profile: Profile, product: Product) -> str:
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
    quote = store.derived(profile, source_sentences).get(product.id, "")
    return " | ".join(filter(None, (f"[{product.id}] {product.title}", price, *details, quote and f"“{quote}”")))


def source_sentences(profile: Profile) -> dict[str, str]:
    """By product, the sentence that it was found in, where that says more: a minimum, an age limit, what is included.

    A sentence is given once, and not at all if the owner has changed, hidden or been asked about anything in it.
    """
    changed = [*profile.withheld, *(record for record in profile.records if record.status != "found")]
    doubted = (source for doubt in profile.doubts if _keeps_its_sentences_back(doubt) for source in doubt.sources)
    prose = {entry.id for entry in store.shelf_of(profile).usable if not entry.cells}
    prose -= {source.passage for source in (*(record.source for record in changed), *doubted)}
    changed_names = {fold(record.name) for record in changed if isinstance(record, Product)}
    found: dict[str, str] = {}
    for product in profile.products:
        if product.source.passage in prose and product.author == "builtin":
            quote = " ".join(product.source.quote.split())[:_LONGEST_QUOTE]
            price = format_price(product.price, profile.language) if product.price else ""
            told = words_of(fold(f"{product.title} {price} {product.category} {product.description}"))
            if len(set(words_of(fold(quote))).difference(told)) > 1 and not any(
                name in fold(quote) for name in changed_names
            ):
                found.setdefault(quote, product.id)
    return {product: quote for quote, product in found.items()}


def _keeps_its_sentences_back(doubt: Doubt) -> bool:
    """Two prices in one sentence contradict nothing: the sentence says what each is for."""
    is_one_sentence = doubt.kind == "two_prices" and len({source.quote for source in doubt.sources}) == 1
    return doubt.kind != "currency" and not is_one_sentence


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
            kept[LEFT_OUT] = None
            break
        kept[line] = None
    return "\n".join([f"## {title}", *kept, "\n"]) if kept else ""
