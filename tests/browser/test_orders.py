"""The order bot's chat, menu editor and kitchen, and the customer's phone."""

import re
from decimal import Decimal
from uuid import uuid4

from playwright.sync_api import expect

from agents.core import companies
from agents.core.settings import now
from agents.library import documents
from agents.orders import customers, kitchen, proposal, shop, store
from agents.profile import store as profiles

PHONE = {"width": 390, "height": 780}
CAFE = b"""Name,Size,Price,Category
Latte,Small,$3,Coffee
Latte,Large,$4,Coffee
Scone,,$2,Cakes
Oat milk,,$0.50,Coffee extras"""


def button(page, name):
    return page.get_by_role("button", name=name)


def say(page, text, reply):
    box = page.get_by_test_id("stChatInputTextArea")
    box.fill(text)
    box.press("Enter")
    expect(page.locator(".order-chat .bot").first).to_contain_text(reply)


def place(name, **more):
    lines = [store.QuotedLine("cola", 1, Decimal(2))]
    quote = store.Quote(lines=lines, currency="USD", deliver_at=now(), pickup=True, **more)
    return store.place(customers.named(companies.sample().id, name), uuid4().hex, quote)


def type_in_cell(page, table, row, column, text):
    """The tables are drawn on a canvas, so the keyboard finds the cell."""
    grid = page.get_by_test_id("stDataFrame").nth(table)
    grid.scroll_into_view_if_needed()
    grid.click(position={"x": 70, "y": 53})
    for key in ["ArrowDown"] * row + ["ArrowRight"] * column + ["Enter"]:
        page.wait_for_timeout(150)
        page.keyboard.press(key)
    editor = page.locator(".gdg-input")
    editor.fill(text)
    editor.press("Enter")


def test_an_order_made_in_chat_is_in_the_database_after_a_restart(app, page):
    page.goto(f"{app.url}/order_bot")
    say(page, "2 pizzas and a tea", "tea")
    page.locator(".replies").get_by_role("button", name="Iced tea").click()
    expect(page.locator(".order-card")).to_contain_text("1 × Iced tea")
    page.get_by_text("A whole order").click()
    button(page, "Keep my order").click()
    say(page, "to 14 Larkmoor Road at 7pm", "Shall I place it?")

    page.reload()
    button(page, "Confirm order").dblclick()
    expect(page.locator(".order-card")).to_contain_text("Order #1")
    app.restart()
    page.reload()
    expect(page.locator(".order-chat")).to_contain_text("Order #1 is placed")
    [order] = kitchen.board(companies.sample().id).open
    assert order.total == Decimal("20.5")

    page.get_by_test_id("stChatInputTextArea").fill(markup := "<b>who</b> is ![this](that.png)?")
    page.keyboard.press("Enter")
    expect(page.locator(".order-chat .customer").first).to_have_text(markup)

    for number in range(customers.LISTED):
        customers.named(order.company_id, f"Customer {number}")
    page.get_by_role("combobox", name="Demo sign-in").fill("Nora")
    page.keyboard.press("Enter")
    expect(page.locator(".order-chat")).to_contain_text("Hello, Nora!")
    expect(page).to_have_url(re.compile("Nora"))
    page.reload()
    expect(page.locator(".order-chat")).to_contain_text("Hello, Nora!")


def test_the_board_is_live_shows_every_order_and_takes_a_double_click_as_one(app, page):
    for number in range(12):
        place(f"Customer {number}")
    page.goto(f"{app.url}/order_bot")
    page.get_by_role("tab", name="Kitchen").click()
    tickets = page.locator(".ticket")
    expect(tickets).to_have_count(12)
    page.reload()
    expect(tickets).to_have_count(12)

    store.call_staff(place("Ann").customer, "allergy", "Is there <i>sesame</i>?")
    page.get_by_label("Reply to their phone").fill("None at all.")
    place("<b>Bao", allergies="peanuts")
    expect(page.locator(".ticket.allergic")).to_contain_text("<b>Bao")
    expect(page.locator(".call")).to_contain_text("Is there <i>sesame</i>?")
    button(page.locator(".call"), "Done").click()  # the reply has outlived the board's update
    expect(page.locator(".call")).to_have_count(0)
    assert store.calls_of(customers.named(companies.sample().id, "Ann"), 1)[0].reply == "None at all."

    button(page, "Start preparing").first.dblclick(delay=60)
    expect(button(page, "Mark ready")).to_have_count(1)
    button(page, "Cancel order").first.dblclick(delay=60)
    expect(tickets).to_have_count(13)
    button(page.locator("[data-part=finished]"), "Undo").click()
    expect(tickets).to_have_count(14)
    statuses = [order.status for order in kitchen.board(companies.sample().id).open]
    assert statuses == ["preparing"] + ["placed"] * 13


def test_a_menu_from_the_companys_products_is_ordered_from_a_phone(app, page, new_page, company):
    documents.add(company.id, "prices.csv", CAFE)
    page.goto(f"{app.url}/order_bot?company={company.id}")
    button(page, "Use this menu").click()
    button(page, "Open the shop").click()
    expect(page.get_by_text("Sharing is off")).to_be_visible()

    phone = new_page(viewport=PHONE)
    phone.goto(page.locator(".board aside a").get_attribute("href"))
    button(phone, "Scone").dblclick()
    button(phone, "Latte").click()
    phone.get_by_label("Large").check()
    phone.get_by_role("checkbox", name="Oat milk").check()
    button(phone, "Add · $4.50").click()
    button(phone, "View your order (2)").click()
    button(phone.locator(".order-card"), "1 × Latte").first.click()
    phone.get_by_role("checkbox", name="Oat milk").uncheck()
    button(phone, "One more").click()
    button(phone, "Save · $8.00").click()
    expect(phone.locator(".total")).to_contain_text("$10.00")
    button(phone.locator(".order-card"), "Allergy").click()
    phone.get_by_label("What must the kitchen keep out?").fill("walnuts")
    phone.keyboard.press("Enter")
    button(phone.locator(".order-card"), "Pickup").click()
    button(phone.locator(".order-card"), "Time").click()
    button(phone.locator("dialog"), "As soon as possible").click()
    button(phone, "Confirm order").dblclick()

    expect(page.locator(".ticket")).to_contain_text(re.compile("Guest 1.*walnuts.*Scone.*2 × Latte\\s+Large", re.S))
    for step in "Start preparing", "Mark ready":
        button(page, step).click()
    expect(phone.get_by_text("Ready to pick up")).to_be_visible()
    assert phone.evaluate("document.documentElement.scrollWidth") == PHONE["width"]

    button(page, "Close the shop").click()
    button(page, "Close it").click()
    expect(phone.get_by_text("This shop is closed")).to_be_visible()


def test_two_tabs_edit_prices_and_hours_and_lose_nothing(app, page, new_page, company):
    address = f"{app.url}/order_bot?company={company.id}"
    page.goto(address)
    button(page, "Add a menu").click()
    sheet = {"name": "menu.csv", "mimeType": "text/csv", "buffer": "Tên món;Giá\nBún chả;45k\nChè;15.000đ".encode()}
    page.locator("input[type=file]").set_input_files(sheet)
    expect(page.get_by_text("The menu now has 2 dishes, priced in VND.")).to_be_visible()
    other = new_page()
    other.goto(f"{address}&tab=menu")
    expect(other.get_by_label("Sunday")).to_be_visible()

    type_in_cell(page, 0, 0, 2, "50k")
    expect(page.get_by_test_id("stToast").first).to_contain_text("Saved")
    page.get_by_label("Sunday").fill("10:00-14:00")
    page.keyboard.press("Enter")
    type_in_cell(other, 0, 1, 2, "soon")
    expect(other.get_by_text("Not saved yet. Row 2")).to_be_visible()
    type_in_cell(other, 0, 1, 2, "20k")
    expect(other.get_by_test_id("stToast").first).to_contain_text("Saved")
    expect(other.get_by_label("Sunday")).to_have_value("10:00-14:00")
    assert [product.price.amount for product in profiles.load(company.id).products] == [50_000, 20_000]

    button(page, "Undo").click()
    expect(button(page, "Undo")).to_be_disabled()
    page.get_by_role("tab", name="Chat").click()
    expect(page.locator(".order-menu")).to_contain_text(re.compile("45,000.*20,000", re.S))
    assert [dish.price for dish in shop.load(company.id).dishes.values()] == [45_000, 20_000]


def test_a_dropped_dish_is_kept_with_a_click_and_copying_hours_asks_first(app, page, company):
    documents.add(company.id, "prices.csv", CAFE)
    profile = profiles.load(company.id)
    proposal.accept(profile, proposal.propose(profile.products).rows)
    documents.add(company.id, "prices.csv", CAFE.replace(b"Scone,,$2,Cakes\n", b""))
    page.goto(f"{app.url}/order_bot?company={company.id}&tab=menu")
    expect(page.get_by_text("so they are off sale: Scone")).to_be_visible()
    button(page, "Keep selling them").dblclick()
    expect(button(page, "Keep selling them")).to_have_count(0)
    assert "scone" in shop.load(company.id).dishes

    page.get_by_label("Monday", exact=True).fill("10:00-14:00")
    page.keyboard.press("Enter")
    expect(page.get_by_test_id("stToast").first).to_contain_text("Saved")
    button(page, "Use Monday's hours every day").click()
    expect(page.get_by_role("dialog")).to_contain_text("all the other days")
    assert len(set(shop.load(company.id).hours.days)) == 2
    button(page, "Replace them").click()
    expect(page.get_by_label("Sunday")).to_have_value("10:00-14:00")
