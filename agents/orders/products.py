"""Gives a dish and its product in the profile one price.

Each row of the menu names its product. The menu's changes are saved to the profile, and the menu follows the profile's.
"""

from collections.abc import Iterable
from dataclasses import replace
from decimal import Decimal
from itertools import count

from agents.core.prices import Price
from agents.core.text import fold
from agents.orders.menu import name_in
from agents.orders.menu_rows import MAX_PRICE, AnyRow, DishRow, MenuRows, OptionRow, Row, label_of
from agents.profile import records, store
from agents.profile.records import Product, Profile, Source, record_id

FROM_MENU = Source(quote="menu")  # marks a product that is only there for its dish


def exact_price(product: Product) -> Decimal | None:
    """What a customer would pay. Nobody can order at "from $8"."""
    price = product.price
    if price and not price.is_from and price.up_to is None and price.amount <= MAX_PRICE:
        return round(price.amount, 3)
    return None


def at_profile_prices(rows: MenuRows, profile: Profile) -> MenuRows:
    """The rows at the profile's prices. One whose product is gone keeps its last price, for the owner to see."""
    products = _by_id(profile.products)
    linked = [products[row.product] for row in rows.dishes if row.product in products]
    currencies = {product.price.currency for product in linked if product.price} - {""}
    currency = currencies.pop() if len(currencies) == 1 and len(linked) == len(rows.dishes) else rows.currency
    extras = {
        (fold(name), fold(option.name)): round(option.extra, 3)
        for row in rows.dishes
        if row.product in products
        for group in products[row.product].option_groups
        for name in row.groups
        if fold(group.name) == fold(label_of(name))
        for option in group.options
    }

    def priced(row: AnyRow) -> AnyRow:
        product = products.get(row.product)
        price = _price_in(product, currency) if product else None
        return row if price is None else replace(row, price=price)

    options = [replace(row, price=extras.get((fold(row.group), fold(row.name)), row.price)) for row in rows.options]
    return MenuRows(list(map(priced, rows.dishes)), list(map(priced, options)), currency)


def held_back(rows: MenuRows, profile: Profile) -> set[str]:
    """The products that cannot be sold now: hidden, gone from their source, or with no one exact price."""
    priced = {product.id for product in profile.products if _price_in(product, rows.currency) is not None}
    return {row.product for row in (*rows.dishes, *rows.options) if row.product} - priced


def without_product(rows: MenuRows, profile: Profile) -> list[Row]:
    known = _by_id([*profile.products, *profile.withheld])
    return [row for row in (*rows.dishes, *rows.options) if row.product and row.product not in known]


def publish(company_id: str, rows: MenuRows, before: MenuRows) -> MenuRows:
    """Saves what has changed since `before` to the profile, and returns the rows with their products' ids."""
    profile = store.load(company_id)
    known = _by_id([*profile.withheld, *profile.products])
    titles = {record_id("product", product.title): product for product in known.values()}
    groups = _groups(rows.options)
    earlier = [*before.dishes, *(row for row in before.options if row.product)]
    unchanged = {(row.product, row.price) for row in earlier if before.currency == rows.currency}
    claimed = {row.product for row in rows.dishes}  # two dishes with much the same name must not share a price
    changed = []

    def link(row: AnyRow, product: Product) -> AnyRow:
        outranks_source = not row.product and product.status == "found"  # a dish from before there was a profile
        if product.id not in known or (row.product, row.price) not in unchanged or outranks_source:
            product = _at_price(product, row.price, rows.currency)
        if product != known.get(product.id):
            changed.append(product)
        return replace(row, product=product.id)

    def product_of(row: DishRow) -> Product:
        keys = (record_id("product", f"{name} {row.size}") for name in row.names.values())
        namesakes = (titles[key] for key in keys if key in titles and titles[key].id not in claimed)
        product = known.get(row.product) or next(namesakes, None) or _new_product(row, profile.language, claimed)
        claimed.add(product.id)
        if product.option_groups or product.source == FROM_MENU:
            return product.model_copy(update={"option_groups": tuple(groups[fold(name)] for name in row.groups)})
        return product

    def has_lost_product(row: DishRow) -> bool:
        """Until its price is edited, it is not made anew, so that it follows its source if that comes back."""
        return bool(row.product) and row.product not in known and (row.product, row.price) in unchanged

    dishes = [row if has_lost_product(row) else link(row, product_of(row)) for row in rows.dishes]
    options = [link(row, known[row.product]) if row.product in known else row for row in rows.options]
    if changed:
        store.save(company_id, *changed)
    kept = {row.product for row in (*dishes, *options)}
    if dropped := [key for key, product in known.items() if product.source == FROM_MENU and key not in kept]:
        store.revert(company_id, *dropped)
    return MenuRows(dishes, options, rows.currency)


def _by_id(found: Iterable[records.AnyRecord]) -> dict[str, Product]:
    return {record.id: record for record in found if isinstance(record, Product)}


def _price_in(product: Product, currency: str) -> Decimal | None:
    return exact_price(product) if product.price and product.price.currency in ("", currency) else None


def _at_price(product: Product, amount: Decimal, currency: str) -> Product:
    """To put a product on the menu at a price is also to say that it is on sale."""
    if product.status == "hidden" or not product.available:
        product = product.model_copy(update={"status": "edited", "available": True})
    if _price_in(product, currency) == amount:
        return product
    price = Price(amount=amount, currency=currency, unit=product.price.unit if product.price else "")
    return product.model_copy(update={"price": price})


def _new_product(row: DishRow, language: str, claimed: set[str]) -> Product:
    name = name_in(row.names, language)
    ids = (record_id("product", name, row.size, str(repeat or "")) for repeat in count())
    product_id = row.product or next(one for one in ids if one not in claimed)
    details = {"variant": row.size, "category": row.category, "description": row.description}
    return Product(id=product_id, name=name, source=FROM_MENU).model_copy(update=details)


def _groups(rows: Iterable[OptionRow]) -> dict[str, records.OptionGroup]:
    members: dict[str, list[OptionRow]] = {}
    for row in rows:
        members.setdefault(fold(row.group), []).append(row)
    return {
        key: records.OptionGroup(
            name=label_of(group[0].group),
            choose=group[0].choose or "any",
            options=tuple(records.Option(name=row.name, extra=row.price) for row in group),
        )
        for key, group in members.items()
    }
