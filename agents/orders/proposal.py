"""A menu made from the profile's products, for the owner to accept."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

from agents.core.text import fold, stem, words_of
from agents.orders import shop
from agents.orders.menu import ANY_LANGUAGE, DEFAULT_CURRENCY
from agents.orders.menu_rows import MAX_NAME, MAX_ROWS, MENU_WORDS, DishRow, MenuRows, OptionRow, tidy
from agents.orders.products import exact_price
from agents.orders.rules import WEEK, Hours
from agents.profile.records import OptionGroup, Product, Profile

_USUAL_CURRENCY = {"vi": "VND", "zh": "CNY"}


class Proposal(NamedTuple):
    rows: MenuRows
    left_out: list[Product]  # with no one exact price in the menu's currency


def propose(products: Collection[Product], currency: str = "", language: str = "") -> Proposal:
    """Variants become sizes, and a category of toppings becomes options."""
    stated = Counter(product.price.currency for product in products if product.price and product.price.currency)
    currency = max(stated, key=stated.__getitem__, default=currency or _USUAL_CURRENCY.get(language, DEFAULT_CURRENCY))
    usable: dict[tuple[str, str], Product] = {}
    for product in products:
        if len(usable) < MAX_ROWS and _can_be_ordered(product, currency):
            usable.setdefault((fold(product.name), fold(product.variant)), product)
    mains = [product for product in usable.values() if not _is_topping(product)]
    toppings = [product for product in usable.values() if _is_topping(product)]
    if not mains:
        mains, toppings = toppings, []

    groups = _named_groups(group for product in mains for group in product.option_groups if group.options)
    taken = {fold(name) for name in groups.values()}
    toppings = [product for product in toppings if fold(product.category) not in taken]
    served = {category: _served_with(category, mains) for category in dict.fromkeys(one.category for one in toppings)}
    dishes = [
        DishRow(
            names={ANY_LANGUAGE: tidy(product.name)},
            price=exact_price(product) or Decimal(),
            size=tidy(product.variant),
            category=tidy(product.category),
            description=tidy(product.description),
            groups=[groups[group] for group in product.option_groups if group.options]
            + [tidy(category) for category, categories in served.items() if product.category in categories],
            product=product.id,
        )
        for product in mains
    ]
    options = [
        OptionRow(names={ANY_LANGUAGE: tidy(option.name)}, price=option.extra, group=name, choose=group.choose)
        for group, name in groups.items()
        for option in group.options
    ] + [
        OptionRow(
            names={ANY_LANGUAGE: tidy(one.title)},
            price=exact_price(one) or Decimal(),
            group=tidy(one.category),
            product=one.id,
        )
        for one in toppings
    ]
    kept = set(map(id, usable.values()))
    return Proposal(MenuRows(dishes, options, currency), [product for product in products if id(product) not in kept])


def accept(profile: Profile, rows: MenuRows) -> MenuRows:
    """Replaces the menu. A first menu brings the business's hours along. Returns the menu as it was."""
    before = shop.edit(profile.company_id, lambda _: rows)
    days = tuple(profile.business.hours.get(day, ()) for day in range(WEEK))
    if any(days) and not before.dishes:
        shop.edit_rules(profile.company_id, lambda rules: replace(rules, hours=Hours(days)))
    return before


def _can_be_ordered(product: Product, currency: str) -> bool:
    is_priced = product.price and product.price.currency in ("", currency) and exact_price(product) is not None
    return bool(is_priced and not product.unsure and words_of(product.name) and len(product.title) <= MAX_NAME)


def _is_topping(product: Product) -> bool:
    return MENU_WORDS.has("toppings", product.category)


def _served_with(toppings: str, mains: Iterable[Product]) -> set[str]:
    """The categories that a category of toppings names, as "Pizza toppings" does; all if it names none."""
    categories = {product.category for product in mains}
    named = set(map(stem, words_of(MENU_WORDS.pattern("toppings").sub("", fold(toppings)))))
    return {
        category for category in categories if named.intersection(map(stem, words_of(fold(category))))
    } or categories


def _named_groups(groups: Iterable[OptionGroup]) -> dict[OptionGroup, str]:
    """Groups that differ need different names: "Milk", "Milk (2)"."""
    names: dict[OptionGroup, str] = {}
    counts: Counter[str] = Counter()
    for group in dict.fromkeys(groups):
        name = tidy(group.name)
        counts[fold(name)] += 1
        names[group] = name if counts[fold(name)] == 1 else f"{name} ({counts[fold(name)]})"
    return names
