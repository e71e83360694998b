"""Makes one list of products from all sources. Where they give two prices for one thing, the owner is asked."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

from agents.core.locales import DEFAULT_LANGUAGE, phrase
from agents.core.prices import format_price
from agents.profile.records import Choice, Doubt, Product, record_id

ALL_ARE_RIGHT = "all"
_FILLED_IN = ("category", "description", "link", "picture", "option_groups")
# A page with this many clashes is no slip: its prices vary by something that was not read, such as the vehicle.
_MANY_CLASHES = 3
Merged = tuple[Product, Doubt | None]


def merged(products: Iterable[Product], choices: Mapping[str, str]) -> Iterator[Merged]:
    """Each product with its id, and the doubt about its price if there is one.

    `choices` are the owner's answers, by the id of the doubt.
    """
    by_id: dict[str, list[Product]] = {}
    for product in products:
        by_id.setdefault(record_id("product", product.name, product.variant), []).append(product)
    with_variants = {group[0].name for group in by_id.values() if group[0].variant}
    groups = {
        product_id: _by_price(group)
        for product_id, group in by_id.items()
        if any(product.price or product.variant for product in group) or group[0].name not in with_variants
    }
    clashes = Counter(map(_page_of_clash, groups.values()))
    for product_id, namesakes in groups.items():
        if (page := _page_of_clash(namesakes)) and clashes[page] >= _MANY_CLASHES:
            namesakes = [_as_range(namesakes)]
        yield from _resolved(product_id, namesakes, choices)


def _page_of_clash(namesakes: list[Product]) -> str:
    """The web page that gives all these prices for one product, if one page does and nothing tells them apart."""
    if len(namesakes) < 2 or any(product.unsure for product in namesakes) or _as_separate_products(namesakes):
        return ""
    places = {(one.source.url, one.price and (one.price.currency, one.price.unit)) for one in namesakes}
    return namesakes[0].source.url if len(places) == 1 else ""


def _as_range(namesakes: list[Product]) -> Product:
    prices = [product.price for product in namesakes if product.price]
    ends = {"amount": min(one.amount for one in prices), "up_to": max(one.up_to or one.amount for one in prices)}
    price = prices[0].model_copy(update=ends | {"figure": "", "is_from": False})
    return namesakes[0].model_copy(update={"price": price})


def _by_price(group: list[Product]) -> list[Product]:
    """One record for each price, with its blanks filled in from the others at that price or with none."""
    if len(group) == 1:
        return group
    unpriced = [product for product in group if not product.price]
    alike: dict[object, list[Product]] = {}
    for product in group:
        if product.price:
            alike.setdefault(product.price.amount, []).append(product)
    return [_combined([*same, *unpriced]) for same in alike.values()] or [_combined(unpriced)]


def _combined(same: list[Product]) -> Product:
    first = min(same, key=lambda one: (not one.price, one.unsure, not (one.price and one.price.currency)))
    filled = {name: next(filter(None, (getattr(one, name) for one in [first, *same])), None) for name in _FILLED_IN}
    available = all(product.available for product in same)
    return first.model_copy(update={name: value for name, value in filled.items() if value} | {"available": available})


def _resolved(product_id: str, namesakes: list[Product], choices: Mapping[str, str]) -> Iterator[Merged]:
    """Products of one name and variant at different prices: kept separate, settled by the owner, or in doubt."""
    if len(namesakes) > 1 and (apart := _as_separate_products(namesakes)):
        yield from ((product, None) for product in apart)
        return
    first = namesakes[0].model_copy(update={"id": product_id})
    if len(namesakes) == 1 and not (first.unsure and first.price):
        yield first, None
        return
    doubt = _doubt(first, namesakes)
    if (choice := choices.get(doubt.id)) is None:
        yield first.model_copy(update={"price": None}), doubt
    elif choice == ALL_ARE_RIGHT:
        yield from ((_with_own_id(product, _amount(product), status="confirmed"), None) for product in namesakes)
    else:
        chosen = next((product for product in namesakes if _amount(product) == choice), None)
        taken = {"price": chosen and chosen.price, "source": (chosen or first).source}
        yield first.model_copy(update=taken | {"status": "confirmed", "unsure": False}), None


def _as_separate_products(namesakes: list[Product]) -> list[Product]:
    """The namesakes with ids of their own, if they differ in unit, currency, or place in one source; else none."""

    def differ(values: list[str]) -> bool:
        return len(set(values)) == len(namesakes) and all(values)

    prices = [product.price for product in namesakes if product.price]
    for values in [price.unit for price in prices], [price.currency for price in prices]:
        if differ(values):
            return [_with_own_id(product, value) for product, value in zip(namesakes, values, strict=True)]
    if len({product.source.document for product in namesakes}) == 1:
        if differ([product.category for product in namesakes]):
            variants = (", ".join(filter(None, (product.variant, product.category))) for product in namesakes)
            return [_with_own_id(one, "", variant=variant) for one, variant in zip(namesakes, variants, strict=True)]
        for field in "link", "description", "picture":
            if differ([getattr(product, field) for product in namesakes]):
                return [_with_own_id(product, getattr(product, field)) for product in namesakes]
    return []


def _with_own_id(product: Product, difference: str, **changes: str) -> Product:
    product_id = record_id("product", product.name, changes.get("variant", product.variant), difference)
    return product.model_copy(update={"id": product_id, **changes})


def _amount(product: Product) -> str:
    return f"{product.price.amount.normalize():f}" if product.price else ""


def _doubt(product: Product, namesakes: list[Product]) -> Doubt:
    """The doubt's id includes the prices, so that the owner is asked again when one changes."""
    shown = {_amount(one): format_price(one.price, DEFAULT_LANGUAGE) for one in namesakes if one.price}
    doubt_id, sources = record_id("doubt", product.id, *sorted(shown)), tuple(one.source for one in namesakes)
    if len(namesakes) == 1:
        question = phrase("profile.doubts.unsure_price", product=product.title, price=shown[_amount(product)])
        yes, no = phrase("profile.doubts.yes"), phrase("profile.doubts.no_price")
        answers = Choice(label=yes, value=_amount(product)), Choice(label=no, value="none")
        return Doubt(id=doubt_id, kind="unsure_price", question=question, choices=answers, sources=sources)
    prices = [
        Choice(label=phrase("profile.doubts.price", price=price, source=source.label), value=amount)
        for (amount, price), source in zip(shown.items(), sources, strict=True)
    ]
    question = phrase("profile.doubts.two_prices", product=product.title)
    choices = *prices, Choice(label=phrase("profile.doubts.all_right"), value=ALL_ARE_RIGHT)
    return Doubt(id=doubt_id, kind="two_prices", question=question, choices=choices, sources=sources)
