"""Merging sources, the owner's word, and doubts."""

import pytest

from agents.core import history
from agents.core.prices import parse_price
from agents.library import documents
from agents.profile import store
from agents.profile.answerer import answer
from agents.profile.briefing import briefing
from agents.profile.records import Answer, Product


def prices(company):
    return {product.title: product.price and product.price.amount for product in store.load(company.id).products}


def product(company, name):
    return next(one for one in store.load(company.id).products if one.name == name)


def choose(company, label):
    [doubt] = store.load(company.id).doubts
    store.settle(company.id, doubt.id, next(one.value for one in doubt.choices if label in one.label.text("en")))


@pytest.mark.usefixtures("either_storage")
def test_an_edit_outlives_a_new_reading_and_the_other_fields_follow_the_source(company, read):
    read({"a.csv": "Name,Price,Description\nDesk,$410,Solid oak\nShelf,$95,Pine\nStool,$30,Ash"})
    store.save(
        company.id,
        product(company, "Desk").model_copy(update={"price": parse_price("$399")}),
        product(company, "Shelf").model_copy(update={"description": "Pine, waxed"}),
        product(company, "Stool").model_copy(update={"status": "hidden"}),
        Product(name="Lamp", price=parse_price("$20")),
    )
    run = read({"a.csv": "Name,Price,Description\nDesk,$420,Solid walnut\nShelf,$99,Pine\nStool,$31,Ash\nBed,$800,Oak"})
    assert prices(company) == {"Desk": 399, "Shelf": 99, "Bed": 800, "Lamp": 20}
    assert [product(company, name).description for name in ("Desk", "Shelf")] == ["Solid walnut", "Pine, waxed"]
    assert [change.text("en") for change in run.state["changes"]] == ["Shelf: $95 is now $99", "New: Bed"]
    store.revert(company.id, product(company, "Desk").id, product(company, "Lamp").id)
    assert prices(company) == {"Desk": 420, "Shelf": 99, "Bed": 800}


def test_what_the_owner_changed_or_hid_is_not_quoted_from_its_source(company, read):
    read({"a.txt": "The oak desk costs $410.\n\nThe pine shelf costs $95."})
    store.save(
        company.id,
        product(company, "Oak desk").model_copy(update={"price": parse_price("$399")}),
        product(company, "Pine shelf").model_copy(update={"status": "hidden"}),
    )
    profile = store.load(company.id)
    replies = answer(profile, ["How much is the oak desk?", "How much is the pine shelf?"], ["en", "en"])
    assert [reply.text for reply in replies] == ["The price of Oak desk is $399.", ""]
    assert not {"410", "95"} & set(briefing(profile, about="desk shelf").replace("$", " ").replace(".", " ").split())


@pytest.mark.parametrize(("label", "expected"), [("b.txt", [390]), ("Each is right", [410, 390])])
def test_two_prices_are_kept_back_until_the_owner_chooses(company, read, label, expected):
    read({"a.csv": "Name,Price\nOak desk,$410\nShelf,$95", "b.txt": "The oak desk costs $390."})
    assert prices(company) == {"Oak desk": None, "Shelf": 95}
    choose(company, label)
    profile = store.load(company.id)
    assert [one.price.amount for one in profile.products if one.name == "Oak desk"] == expected
    assert not profile.doubts
    assert read({"b.txt": "The oak desk costs $380."}).profile.doubts


def test_namesakes_in_two_sections_of_one_source_are_two_products(company, read):
    menu = "# Thai\n\n## Lunch\n\nPad thai: $9\n\n## Dinner\n\nPad thai: $12"
    assert not read({"menu.md": menu}).profile.doubts
    assert prices(company) == {"Pad thai (Lunch)": 9, "Pad thai (Dinner)": 12}


@pytest.mark.parametrize(
    ("table", "label", "amount", "currency"),
    [("Name,Price\nDesk,410", "GBP", 410, "GBP"), ("Tên món,Giá\nPhở bò tái,45", "Thousands", 45_000, "VND")],
)
def test_a_bare_price_is_usable_at_once_and_its_currency_is_asked(company, read, table, label, amount, currency):
    assert read({"a.csv": table}).profile.products[0].price.currency == ""
    choose(company, label)
    price = store.load(company.id).products[0].price
    assert (price.amount, price.currency) == (amount, currency)


def test_a_plain_sign_in_taiwan_is_its_own_dollar(company, read):
    store.save_business(company.id, addresses=("台中市西區柳川路12號",))
    profile = read({"a.csv": "品名,價格\n香腸,210元\n臘肉,$300\n禮盒,US$20"}).profile
    assert [product.price.currency for product in profile.products] == ["TWD", "TWD", "USD"]


def test_a_bracket_around_a_name_and_its_price_is_no_part_of_the_name(read):
    profile = read({"a.txt": "【手工香腸210元、蒜味香腸200元】(真空一斤裝)"}).profile
    assert profile.products[0].name == "手工香腸"


def test_an_offer_leaves_the_profile_on_the_day_after_its_last(company, read, configure):
    assert read({"a.txt": "Get 10% off with code SPRING10 until 30 April 2027."}).profile.offers
    configure(GLASSDESK_NOW="2027-05-01T09:00")
    profile = store.load(company.id)
    assert not profile.offers and "SPRING10" not in briefing(profile)


def test_a_held_passage_gives_its_records_once_it_is_allowed(company, read):
    read({"a.txt": "The shelf costs $95.\n\n# Internal\n\nThe oak desk costs $410."})
    assert prices(company) == {"Shelf": 95}
    documents.release(company.id, [entry.id for entry in documents.opened(company.id).entries if not entry.usable])
    assert prices(company) == {"Shelf": 95, "Oak desk": 410}


def test_the_businesss_details_can_be_corrected_one_by_one(company, read):
    read({"a.txt": "The shelf costs $95."})
    store.save_business(company.id, name="Oak & Ash")
    store.save_business(company.id, phones=("0117 496 0123",))
    business = read({"a.txt": "The shelf costs $99."}).profile.business
    assert (business.name, business.phones, business.currency) == ("Oak & Ash", ("0117 496 0123",), "USD")


def test_a_removed_source_is_in_no_file_and_the_owners_own_records_stay(company, read, home):
    read({"a.txt": "The zanzibarite desk costs $410."})
    read({"a.txt": "The zanzibarite desk costs $420.", "b.txt": "The zanzibarite desk costs $1."})
    store.remove_source(company.id, "b.txt")
    store.save(company.id, product(company, "Zanzibarite desk").model_copy(update={"description": "Lovely"}))
    store.save(company.id, Answer(question="Do you deliver?", text="Yes, on Fridays."))
    store.remove_source(company.id, "a.txt")
    assert not [file for file in home.rglob("*") if file.is_file() and b"anzibarite" in file.read_bytes()]
    assert [record.text for record in store.load(company.id).records] == ["Yes, on Fridays."]
    assert len(history.recent(company.id)) == 2


def test_one_refusal_keeps_no_other_source_out(read):
    results = read({"a.exe": "x", "folder/b.txt": "We open at nine."}).state["results"]
    assert [result.status for result in results] == ["refused", "added"]


def test_the_command_lists_a_product_in_doubt_with_its_question(company, glassdesk, tmp_path):
    (tmp_path / "a.csv").write_text("Name,Price\nOak desk,$410\nShelf,$9.50")
    (tmp_path / "b.txt").write_text("The oak desk costs $390.")
    glassdesk("docs", "add", "a.csv", "b.txt", "--company", company.name)
    [found] = glassdesk("profile", "--company", company.name, "--json").records
    listed = [(one["name"], one["price"], one["currency"], one["source"]) for one in found["products"]]
    assert listed == [("Oak desk", None, None, "a.csv"), ("Shelf", 9.5, "USD", "a.csv")]
    assert found["questions"] == ["Which is the right price for Oak desk?"]


@pytest.mark.parametrize(
    ("address", "currency"), [("4 Elm Street, Salem, OR 97301", "USD"), ("9 Mill Lane, Leeds LS6 2AB", "GBP")]
)
def test_the_businesss_address_settles_a_bare_prices_currency(company, read, address, currency):
    store.save_business(company.id, addresses=(address,))
    profile = read({"a.csv": "Name,Price\nDesk,410"}).profile
    assert (profile.products[0].price.currency, profile.doubts) == (currency, ())
