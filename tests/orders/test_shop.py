"""The stored menu: one price with the profile, the menu made from products, and edits from two places."""

import sqlite3
import zipfile
from contextlib import closing
from dataclasses import replace
from datetime import datetime, time
from decimal import Decimal

import pytest

from agents.core import companies
from agents.core.locales import LANGUAGES, Problem
from agents.core.prices import Price
from agents.library import documents
from agents.orders import kitchen, proposal, shop
from agents.orders.menu_edits import merged
from agents.orders.menu_file import read_menu
from agents.orders.menu_rows import DishRow, menu_of
from agents.orders.rules import Hours, Rules
from agents.profile import store
from agents.profile.records import Option, OptionGroup, Product
from tests.support import ROOT

PRICE_LIST = (
    "Name,Size,Price,Category\nLatte,S,$3,Coffee\nLatte,L,$4,Coffee\nScone,,$2,Cakes\nOat milk,,$0.50,Coffee extras"
)


def add(company, name, text):
    documents.add(company.id, name, text.encode())


def upload(company, text):
    found = read_menu("menu.csv", text.encode())
    shop.replace(company.id, found.dishes, found.currency, found.groups)


def accept(company):
    profile = store.load(company.id)
    proposal.accept(profile, proposal.propose(profile.products).rows)


def product(company, title):
    return next(product for product in store.load(company.id).products if product.title == title)


def set_product(company, title, **changes):
    store.save(company.id, product(company, title).model_copy(update=changes))


def with_row(rows, at, **changes):
    return rows._replace(dishes=[replace(row, **changes) if n == at else row for n, row in enumerate(rows.dishes)])


def test_sizes_become_a_group_toppings_options_and_the_hours_come_along(company):
    add(company, "prices.csv", f"{PRICE_LIST}\nCake to order,,from $30,Cakes")
    store.save_business(company.id, hours={0: ((time(7), time(15)),)})
    assert [one.name for one in proposal.propose(store.load(company.id).products).left_out] == ["Cake to order"]
    assert not shop.load(company.id).dishes
    accept(company)
    menu = shop.load(company.id)
    assert {sku: [group.name for group in dish.groups] for sku, dish in menu.dishes.items()} == {
        "latte": ["Size", "Coffee extras"],
        "scone": [],
    }
    assert menu.dishes["latte"].price_with({"size_l": "with", "coffee_extras_oat_milk": "with"}) == Decimal("4.5")
    assert menu.hours.days == (((time(7), time(15)),), *[()] * 6)


def test_groups_of_one_name_with_other_prices_stay_apart():
    def drink(name, extra):
        milk = OptionGroup(name="Milk", choose="one", options=(Option(name="Oat", extra=extra),))
        return Product(name=name, price=Price(amount=3, currency="GBP"), option_groups=(milk,))

    menu = menu_of(proposal.propose([drink("Latte", 1), drink("Mocha", 2), drink("Chai", 1)]).rows)
    assert [option.price for dish in menu.dishes.values() for option in dish.options.values()] == [1, 2, 1]
    assert (len(menu.groups), menu.currency) == (2, "GBP")


def test_a_new_reading_of_the_source_reprices_dishes_sizes_and_toppings(company):
    add(company, "prices.csv", PRICE_LIST)
    accept(company)
    add(
        company, "prices.csv", PRICE_LIST.replace("$4", "$5").replace("$0.50", "$0.75").replace("Scone,,$2,Cakes\n", "")
    )
    menu = shop.load(company.id)
    assert menu.dishes["latte"].price_with({"size_l": "with", "coffee_extras_oat_milk": "with"}) == Decimal("5.75")


def test_what_its_source_drops_is_off_sale_until_it_is_back_or_the_owner_keeps_it(company):
    def on_sale():
        return {sku: list(dish.options) for sku, dish in shop.load(company.id).dishes.items()}

    add(company, "prices.csv", PRICE_LIST)
    accept(company)
    whole = on_sale()
    add(company, "prices.csv", "Name,Size,Price,Category\nLatte,L,$5,Coffee")
    shop.edit(company.id, lambda rows: with_row(rows, 1, description="Hot"))  # another edit brings nothing back
    assert on_sale() == {"latte": ["size_l"]}
    add(company, "prices.csv", PRICE_LIST)
    assert on_sale() == whole
    store.remove_source(company.id, "prices.csv")
    assert on_sale() == {}
    shop.keep_selling(company.id, shop.gone_from_sources(company.id, shop.rows(company.id)))
    assert on_sale() == whole
    assert product(company, "Latte (L)").price.amount == 4


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_dish_of_a_sample_stays_on_sale_once_its_documents_are_read(language):
    sample = companies.sample(language)
    store.load(sample.id)
    assert len(shop.load(sample.id).dishes) == len(shop.sample_dishes())


def test_either_side_can_edit_the_samples_price():
    sample = companies.sample("vi")
    set_product(sample, "Phở bò", price=Price(amount=11, currency="USD"))
    assert shop.load(sample.id).dishes["pho_beef"].price == 11
    shop.edit(sample.id, lambda rows: with_row(rows, 0, price=Decimal(12)))
    assert product(sample, "Pizza").price.amount == shop.load(sample.id).dishes["pizza"].price == 12
    assert sum(one.status == "edited" for one in store.load(sample.id).products) == 2


def test_an_uploaded_menus_dishes_become_products_and_go_with_the_next_menu(company):
    add(company, "prices.csv", "Name,Price\nScone,$2\nMug,$9")
    upload(company, "Name,Size,Price\nLatte,S,$3\nLatte,L,$4\nscone,,$2.50")
    assert {one.title: one.price.amount for one in store.load(company.id).products} == {
        "Scone": 2.5,
        "Mug": 9,
        "Latte (S)": 3,
        "Latte (L)": 4,
    }
    upload(company, "Name,Price\nTea,$1")
    assert [one.title for one in store.load(company.id).products] == ["Scone", "Mug", "Tea"]


def test_dishes_with_much_the_same_name_keep_their_own_prices(company):
    for _ in range(2):
        upload(company, "name_en,name_vi,price\nTea,Trà đá,1\nTea,Trà nóng,2\nTea!,Trà,3")
        assert [dish.price for dish in shop.load(company.id).dishes.values()] == [1, 2, 3]
        assert len(store.load(company.id).products) == 3


def test_a_dish_is_held_back_while_its_product_is_hidden_or_its_price_in_doubt(company):
    add(company, "prices.csv", PRICE_LIST)
    accept(company)
    set_product(company, "Latte (S)", status="hidden")
    add(company, "other.csv", "Name,Price\nScone,$2.20")
    [latte] = shop.load(company.id).dishes.values()
    assert [latte.price_with({size.sku: "with"}) for size in latte.sizes] == [4]
    shop.edit(company.id, lambda rows: with_row(rows, 1, sold_out=True))  # an edit of another row settles nothing
    [doubt] = store.load(company.id).doubts
    store.settle(company.id, doubt.id, "2.2")
    assert shop.load(company.id).dishes["scone"].price == Decimal("2.2")
    assert len(shop.load(company.id).dishes["latte"].sizes) == 1


def test_renaming_a_dish_does_not_reprice_the_old_product(company):
    add(company, "prices.csv", PRICE_LIST)
    accept(company)
    seen = shop.rows(company.id)
    shop.edit(company.id, lambda now: merged(seen, with_row(seen, 2, names={"": "Brownie"}, price=Decimal(6)), now))
    assert (product(company, "Scone").price.amount, product(company, "Brownie").price.amount) == (2, 6)


def test_two_editors_keep_each_others_changes(company):
    upload(company, "Name,Size,Price\nLatte,S,3\nLatte,L,4\nScone,,2\nTea,,1")
    seen = shop.rows(company.id)
    first = with_row(with_row(seen, 2, price=Decimal(9)), 1, category="Coffee")
    first.dishes.append(DishRow(names={"": "Soup"}, price=Decimal(5)))
    second = with_row(seen, 2, sold_out=True)
    del second.dishes[3]
    for edited in first, second:
        shop.edit(company.id, lambda now, edited=edited: merged(seen, edited, now))
    assert [(row.name, row.price, row.sold_out, row.category) for row in shop.rows(company.id).dishes] == [
        ("Latte", 3, False, "Coffee"),
        ("Latte", 4, False, "Coffee"),
        ("Scone", 9, True, ""),
        ("Soup", 5, False, ""),
    ]
    with pytest.raises(Problem, match="“Tea” was removed or renamed"):
        shop.edit(company.id, lambda now: merged(seen, with_row(seen, 3, price=Decimal(2)), now))


def test_a_shop_offers_something_and_opens_some_time(company):
    for changes in {"pickup": False, "delivery": False}, {"hours": Hours(((),) * 7)}:
        with pytest.raises(Problem):
            shop.edit_rules(company.id, lambda rules, changes=changes: replace(rules, **changes))


def test_hours_by_weekday_with_a_break_and_a_late_friday():
    lunch, late = (time(11), time(14)), (time(18), time(2))
    hours = Hours(((), (), (), (), (lunch, late), (), ()))
    friday, saturday = (lambda hour, day=day: datetime(2027, 3, day, hour) for day in (12, 13))
    assert [hours.include(moment) for moment in (friday(12), friday(15), saturday(1), saturday(3))] == [1, 0, 1, 0]
    assert (hours.last_until(friday(15)), hours.next_from(friday(15))) == (friday(14), friday(18))
    assert hours.next_from(saturday(3)) == datetime(2027, 3, 19, 11)


def test_a_shop_of_the_first_format_opens_whole_and_its_dishes_become_products(home):
    with zipfile.ZipFile(ROOT / "tests/system/formats/0001.zip") as archive:
        archive.extractall(home)
    with closing(sqlite3.connect(home / "glassdesk.db")) as old, old:
        old.execute("UPDATE shops SET opens = '18:00:00.000000', closes = '02:30:00.000000'")
        prices = {sku: Decimal(price) / 1000 for sku, price in old.execute("SELECT sku, price FROM food_items")}
    cafe = companies.named("Mill Lane Café")
    menu = shop.load(cafe.id)
    assert menu.rules == Rules(pickup=False, hours=Hours.daily(time(18), time(2, 30)))
    assert {sku: dish.price for sku, dish in menu.dishes.items()} == prices
    assert product(cafe, "Pizza").price.amount == prices["pizza"]
    [order] = kitchen.board(cafe.id).open
    assert (order.total, order.pickup, order.lines[0].options) == (19, False, [])
