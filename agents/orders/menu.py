"""A company's dishes, currency and opening hours."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import time
from decimal import Decimal
from functools import cached_property, lru_cache
from uuid import uuid4

from sqlalchemy import select
from sqlalchemy.orm import Session

from agents.core import companies
from agents.core.database import reading, writing
from agents.core.locales import DATA, Problem
from agents.core.schema import Company
from agents.core.text import fold
from agents.orders.grammar.dishes import DishIndex
from agents.orders.grammar.tokenizer import Tokenizer
from agents.orders.schedule import Hours
from agents.orders.schema import Customer, FoodItem, Shop

DEFAULT_CURRENCY = "USD"
DEFAULT_HOURS = Hours(time(8), time(22))


def name_in(names: Mapping[str, str], language: str) -> str:
    return names.get(language) or next(iter(names.values()))


@dataclass(frozen=True)
class Dish:
    sku: str
    price: Decimal
    names: dict[str, str]
    aliases: list[str]


@dataclass(frozen=True)
class Menu:
    dishes: dict[str, Dish]  # by sku, in the owner's order
    currency: str = DEFAULT_CURRENCY
    hours: Hours = DEFAULT_HOURS
    revision: str = ""

    @cached_property
    def index(self) -> DishIndex:
        return DishIndex({sku: [*dish.names.values(), *dish.aliases] for sku, dish in self.dishes.items()})

    @cached_property
    def tokenizer(self) -> Tokenizer:
        return Tokenizer(self.index)

    def name(self, sku: str, language: str) -> str:
        return name_in(self.dishes[sku].names, language)


def load(company_id: str) -> Menu:
    """The menu as it is now. One small query, unless it has changed."""
    return _load(company_id, open_shop(company_id))


def open_shop(company_id: str) -> str:
    """The revision of a company's shop, which is set up on first use; a sample's with its dishes and customers."""
    with reading() as session:
        if revision := session.scalar(select(Shop.revision).filter_by(company_id=company_id)):
            return revision
    companies.seed_once(company_id, "orders", lambda session, _: _add_samples(session, company_id))
    with writing() as session:
        if session.get(Company, company_id, with_for_update=True) is None:  # others wait here, then find the shop
            raise Problem("core.companies.gone")
        return (session.get(Shop, company_id) or _add_shop(session, company_id)).revision


def replace(company_id: str, dishes: Sequence[Dish], currency: str | None = None) -> None:
    open_shop(company_id)
    with writing() as session:
        shop = locked_shop(session, company_id)
        shop.currency, shop.revision = currency or shop.currency, uuid4().hex
        _put(session, company_id, dishes)


def set_terms(company_id: str, currency: str, hours: Hours) -> None:
    open_shop(company_id)
    with writing() as session:
        shop = locked_shop(session, company_id)
        shop.currency, shop.opens, shop.closes, shop.revision = currency, hours.opens, hours.closes, uuid4().hex


def locked_shop(session: Session, company_id: str) -> Shop:
    """The company's shop, locked until the transaction ends."""
    if shop := session.get(Shop, company_id, with_for_update=True):
        return shop
    raise Problem("core.companies.gone")


def sample_dishes() -> list[Dish]:
    from agents.orders.menu_file import read_menu  # which imports this module

    return read_menu("menu.csv", (DATA / "samples" / "menu.csv").read_bytes()).dishes


def _add_shop(session: Session, company_id: str) -> Shop:
    shop = Shop(company_id=company_id, currency=DEFAULT_CURRENCY, revision=uuid4().hex, **DEFAULT_HOURS._asdict())
    session.add(shop)
    return shop


def _add_samples(session: Session, company_id: str) -> None:
    _add_shop(session, company_id)
    _put(session, company_id, sample_dishes())
    names = (DATA / "samples" / "customers.txt").read_text(encoding="utf-8").splitlines()
    session.add_all(Customer(company_id=company_id, name=name, lookup=fold(name)) for name in names)


def _put(session: Session, company_id: str, dishes: Sequence[Dish]) -> None:
    items = {item.sku: item for item in session.scalars(select(FoodItem).filter_by(company_id=company_id))}
    for position, dish in enumerate(dishes):
        item = items.pop(dish.sku, None) or FoodItem(company_id=company_id, sku=dish.sku)
        item.names, item.aliases, item.price, item.position = dish.names, dish.aliases, dish.price, position
        session.add(item)
    for item in items.values():
        item.position = None


@lru_cache(maxsize=64)
def _load(company_id: str, revision: str) -> Menu:
    offered = select(FoodItem).filter_by(company_id=company_id).where(FoodItem.position.is_not(None))
    with reading() as session:
        shop = session.get_one(Shop, company_id)
        items = session.scalars(offered.order_by(FoodItem.position))
        dishes = {item.sku: Dish(item.sku, item.price, item.names, item.aliases) for item in items}
    return Menu(dishes, shop.currency, Hours(shop.opens, shop.closes), revision)
