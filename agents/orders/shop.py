"""A company's menu and rules: loading them, and changing them."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import replace as changed
from functools import lru_cache
from uuid import uuid4

from sqlalchemy import select
from sqlalchemy.orm import Session

from agents.core import companies
from agents.core.database import reading, writing
from agents.core.locales import DATA, Problem
from agents.core.schema import Company, Seeded
from agents.core.text import fold
from agents.orders import products, stored_menu
from agents.orders.menu import DEFAULT_CURRENCY, Dish, Menu, OptionGroup, name_in
from agents.orders.menu_file import read_menu
from agents.orders.menu_rows import AnyRow, MenuRows, Row, menu_of, rows_of
from agents.orders.rules import Rules
from agents.orders.schema import Customer, Shop
from agents.profile import store as profiles
from agents.profile.records import Profile, record_id

_editing = threading.RLock()  # a change is written to the profile and then to the menu, with no reading in between


def load(company_id: str) -> Menu:
    """What customers can order now, at the profile's prices. A few small queries, unless something has changed."""
    profile = _profile(company_id)
    return _on_sale(company_id, set_up(company_id), profile and profile.revision)


def rows(company_id: str) -> MenuRows:
    """The whole menu as its owner edits it, with the dishes that the profile holds back."""
    with _editing:
        load(company_id)
        return rows_of(_stored(company_id))


def gone_from_sources(company_id: str, menu: MenuRows) -> list[Row]:
    """The dishes and options that are off sale because the source that they came from no longer has them."""
    profile = _profile(company_id)
    return products.without_product(menu, profile) if profile else []


def keep_selling(company_id: str, gone: Sequence[Row]) -> MenuRows:
    """Makes these rows the owner's own, at their last prices. Returns the menu as it was."""
    lost = {row.product for row in gone}

    def own(row: AnyRow) -> AnyRow:
        return changed(row, product="") if row.product in lost else row

    return edit(company_id, lambda now: MenuRows(list(map(own, now.dishes)), list(map(own, now.options)), now.currency))


def edit(company_id: str, change: Callable[[MenuRows], MenuRows]) -> MenuRows:
    """Applies a change to the menu as it is at this moment. Returns the menu as it was."""
    with _editing:
        before = rows(company_id)
        checked = rows_of(menu_of(change(before)))
        _write(company_id, products.publish(company_id, checked, before))
    return before


def replace(
    company_id: str, dishes: Sequence[Dish], currency: str | None = None, groups: Sequence[OptionGroup] = ()
) -> MenuRows:
    """`groups` keeps shared groups that no dish has yet. Returns the menu as it was."""
    shared = {group.name: group for group in (*groups, *(g for dish in dishes for g in dish.groups if not g.is_size))}
    given = rows_of(Menu({dish.sku: dish for dish in dishes}, groups=tuple(shared.values())))
    return edit(company_id, lambda before: given._replace(currency=currency or before.currency))


def edit_rules(company_id: str, change: Callable[[Rules], Rules]) -> None:
    set_up(company_id)
    with writing() as session:
        shop = locked(session, company_id)
        rules = change(stored_menu.RULES.validate_python(shop.rules))
        rules.check()
        shop.rules, shop.revision = stored_menu.RULES.dump_python(rules, mode="json"), uuid4().hex


def set_up(company_id: str) -> str:
    """The revision of a company's shop, which is made on first use; a sample's with its dishes and customers."""
    with reading() as session:
        if revision := session.scalar(select(Shop.revision).filter_by(company_id=company_id)):
            return revision
    companies.seed_once(company_id, "orders", lambda session, language: _add_samples(session, company_id, language))
    with writing() as session:
        if session.get(Company, company_id, with_for_update=True) is None:  # others wait here, then find the shop
            raise Problem("core.companies.gone")
        return (session.get(Shop, company_id) or _add_shop(session, company_id)).revision


def locked(session: Session, company_id: str) -> Shop:
    """The company's shop, locked until the transaction ends."""
    if shop := session.get(Shop, company_id, with_for_update=True):
        return shop
    raise Problem("core.companies.gone")


def name_and_colour(company: Company) -> tuple[str, str]:
    """The name and the colour by which customers know the business."""
    profile = _profile(company.id)
    return (profile.business.name, profile.business.colour) if profile else (company.name, "")


def sample_dishes() -> list[Dish]:
    return read_menu("menu.csv", (DATA / "samples" / "menu.csv").read_bytes()).dishes


def _profile(company_id: str) -> Profile | None:
    """None for a sample whose documents are not read yet, as reading them would need the encoder."""
    is_read = select(Seeded).filter_by(company_id=company_id, part="library").exists()
    with reading() as session:
        unread = session.scalar(select(Company.sample).filter_by(id=company_id).where(~is_read))
    return None if unread else profiles.load(company_id)


@lru_cache(maxsize=64)
def _on_sale(company_id: str, revision: str, profile_revision: str | None) -> Menu:
    if profile_revision is None:
        return _stored(company_id)
    with _editing:
        stored = current = rows_of(_stored(company_id))
        if not all(row.product for row in stored.dishes):  # version 0.2.0 stored it, and its prices stand
            current = products.publish(company_id, stored, stored)
        profile = profiles.load(company_id)
        if (current := products.at_profile_prices(current, profile)) != stored:
            _write(company_id, current)
        menu = _stored(company_id)
    held = products.held_back(current, profile)
    return changed(_without(menu, held), revision=f"{menu.revision}{profile.revision}") if held else menu


def _without(menu: Menu, held: set[str]) -> Menu:
    def offered(group: OptionGroup) -> OptionGroup:
        return changed(group, options=tuple(option for option in group.options if option.product not in held))

    dishes = [changed(dish, groups=tuple(map(offered, dish.groups))) for dish in menu.dishes.values()]
    complete = (dish for dish in dishes if all(group.options or group.choose != "required" for group in dish.groups))
    return changed(
        menu,
        dishes={dish.sku: dish for dish in complete if dish.product not in held},
        groups=tuple(map(offered, menu.groups)),
    )


def _stored(company_id: str) -> Menu:
    with reading() as session:
        return stored_menu.read(session, session.get_one(Shop, company_id))


def _write(company_id: str, given: MenuRows) -> None:
    menu = menu_of(given)
    with writing() as session:
        shop = locked(session, company_id)
        shop.revision = uuid4().hex
        stored_menu.write(session, shop, menu)


def _add_shop(session: Session, company_id: str) -> Shop:
    shop = Shop(company_id=company_id, currency=DEFAULT_CURRENCY, rules={}, revision=uuid4().hex)
    session.add(shop)
    return shop


def _add_samples(session: Session, company_id: str, language: str) -> None:
    dishes = [changed(dish, product=record_id("product", name_in(dish.names, language))) for dish in sample_dishes()]
    stored_menu.write(session, _add_shop(session, company_id), Menu({dish.sku: dish for dish in dishes}))
    names = (DATA / "samples" / "customers.txt").read_text(encoding="utf-8").splitlines()
    session.add_all(Customer(company_id=company_id, name=name, lookup=fold(name)) for name in names)
