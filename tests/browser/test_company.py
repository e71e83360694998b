"""From a client's address to a profile that the owner corrects."""

import sys
import time
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect

from agents.core import companies, history
from agents.core.runs import Run
from agents.library import documents
from agents.profile import store
from agents.profile.graph import AGENT
from agents.profile.records import Product
from agents.profile.state import ReadingContext
from tests.support import Server, free_port


def button(page, name):
    return page.get_by_role("button", name=name)


def upload(page, files):
    payloads = [{"name": name, "mimeType": "text/plain", "buffer": text.encode()} for name, text in files.items()]
    page.locator("input[type=file]").set_input_files(payloads)


def click_cell(page, row, x, **options):
    """The tables are drawn on a canvas, with rows 35 pixels high."""
    table = page.get_by_test_id("stDataFrame").first
    table.scroll_into_view_if_needed()
    page.wait_for_timeout(500)
    box = table.bounding_box()
    page.mouse.click(box["x"] + x, box["y"] + 35 * (row + 1) + 18, delay=60, **options)


@contextmanager
def bakery():
    prices = {"Carrot cake": 24, "Lemon tart": 18, "Rye bread": 6}
    cards = "".join(f"<div><h3>{name}</h3><p>${price}</p></div>" for name, price in prices.items())
    Path("site").mkdir()
    Path("site/index.html").write_text(f"<title>Mill Lane Bakery</title><h1>Mill Lane Bakery</h1>{cards}")
    with Server(sys.executable, "-m", "http.server", "{port}", "--bind", "127.0.0.1", "--directory", "site") as server:
        yield server.url


def own_company():
    [company] = [one for one in companies.listed() if not one.sample]
    return company


def test_files_make_a_company_and_a_double_click_settles_one_doubt(app, page):
    page.goto(f"{app.url}/company")
    upload(page, {"a.csv": "Name,Price\nDesk,$410\nShelf,$95", "b.csv": "Name,Price\nDesk,$390\nShelf,$99"})
    expect(page.get_by_text("2 questions for you")).to_be_visible()
    page.wait_for_timeout(500)
    button(page, "$390, in b.csv").dblclick(delay=120)
    expect(page.get_by_text("One question for you")).to_be_visible()
    expect(page.locator(".business li").first).to_have_text("Desk$390")
    assert len(store.load(own_company().id).doubts) == 1
    assert len(documents.listed(companies.sample().id)) == 4

    page.goto(f"{app.url}/company")  # the plain address opens the last company
    expect(page.get_by_text("One question for you")).to_be_visible()


def test_an_edit_in_an_old_tab_goes_to_its_own_record(app, page, company):
    documents.add(company.id, "b.csv", b"Name,Price\nDesk,$410\nShelf,$95")
    page.goto(f"{app.url}/company?company={company.id}")
    expect(page.locator(".business li")).to_have_count(2)
    documents.add(company.id, "a.csv", b"Name,Price\nBed,$800")  # now the first row, but not in this tab
    click_cell(page, 0, 120)
    page.keyboard.press("Enter")
    page.locator("#portal textarea, #portal input").fill("Oak desk")
    page.keyboard.press("Enter")
    expect(page.locator(".business li")).to_have_text(["Bed$800", "Oak desk$410", "Shelf$95"])


def test_the_business_form_keeps_what_was_typed_when_it_is_refused(app, page, company):
    page.goto(f"{app.url}/company?company={company.id}")
    page.get_by_role("tab", name="Business").click()
    page.get_by_role("textbox", name="Name", exact=True).fill("Oak & Ash")
    page.get_by_role("textbox", name="Monday").fill("nine to five")
    button(page, "Save").click()
    expect(page.get_by_text("is not understood")).to_be_visible()
    page.get_by_role("textbox", name="Monday").fill("9-5:30")
    button(page, "Save").click()
    expect(page.get_by_role("textbox", name="Monday")).to_have_value("09:00-17:30")
    assert store.load(company.id).business.name == "Oak & Ash"


def test_a_source_is_removed_after_a_question(app, page, company):
    documents.add(company.id, "a.csv", b"Name,Price\nDesk,$410")
    page.goto(f"{app.url}/company?company={company.id}")
    page.get_by_role("tab", name="Sources").click()
    button(page, "Remove").click()
    assert documents.listed(company.id)
    button(page, "Remove it").click()
    expect(page.get_by_text("No sources yet")).to_be_visible()


def test_a_click_on_a_runs_text_chooses_it_and_a_double_click_deletes_it_alone(app, page, company):
    for title in "first", "second", "third":
        Run(AGENT, {"sources": []}, ReadingContext(company_id=company.id), title=title).execute()
    page.goto(f"{app.url}/activity?company={company.id}")
    expect(button(page, "Delete this run")).to_be_visible()
    click_cell(page, 1, 300)
    expect(page.get_by_role("group", name="Company").get_by_text("second")).to_be_visible()
    button(page, "Delete this run").click()
    page.get_by_role("dialog").get_by_role("button", name="Delete this run").dblclick()
    expect(page.get_by_role("dialog")).to_have_count(0)
    assert [run.title for run in history.recent(company.id)] == ["third", "first"]


def test_an_address_on_home_becomes_a_company_and_one_that_fails_changes_nothing(app, page):
    def read(address):
        page.goto(app.url)
        page.get_by_role("textbox", name="Web address").fill(address)
        button(page, "Read this business").click()

    read(f"http://127.0.0.1:{free_port()}/")
    expect(page.get_by_role("alert")).to_have_count(1)
    expect(page.locator(".business h2")).to_have_text("Lantern Kitchen")
    assert all(company.sample for company in companies.listed())

    with bakery() as address:
        read(address)
        expect(page.locator(".business h2")).to_have_text("Mill Lane Bakery")
        expect(page.locator(".business li")).to_have_text(["Carrot cake$24", "Lemon tart$18", "Rye bread$6"])
        expect(page.get_by_role("combobox", name="Company")).to_have_value("Mill Lane Bakery")
        page.get_by_role("tab", name="Sources").click()
        home = Path("site/index.html")
        home.write_text(home.read_text().replace("$18", "$19"))
        button(page, "Read again").dblclick(delay=120)
        expect(page.get_by_text("Lemon tart: $18 is now $19")).to_be_visible()
        button(page, "Answer a customer").click()
        expect(page.get_by_text("The price of Carrot cake is $24.").first).to_be_visible()
    assert own_company().name == "Mill Lane Bakery"


def test_a_new_company_gets_its_name_although_the_page_is_reloaded_meanwhile(app, page):
    with bakery() as address:
        page.goto(app.url)
        page.get_by_role("textbox", name="Web address").fill(address)
        button(page, "Read this business").click()
        page.get_by_test_id("stMain").get_by_role("button", name="Stop").wait_for()

        deadline = time.monotonic() + 60
        while own_company().name != "Mill Lane Bakery":
            assert time.monotonic() < deadline
            page.reload()
            page.wait_for_timeout(1000)


def test_nothing_that_the_owner_typed_is_lost_without_a_question(app, page, company):
    documents.add(company.id, "Notes.txt", b"We deliver on Fridays.")
    store.save(company.id, Product(name="Stool"))
    page.goto(f"{app.url}/company?company={company.id}")
    button(page, "Add a product").click()
    page.get_by_role("textbox", name="Name", exact=True).fill("stool")
    button(page, "Save").click()
    expect(page.get_by_text("The table has this row already")).to_be_visible()
    page.keyboard.press("Escape")

    expect(page.get_by_text("No prices were found")).to_be_visible()
    page.get_by_text("Paste text instead").click()
    page.get_by_role("textbox", name="Title").fill("Notes")
    page.get_by_role("textbox", name="Text", exact=True).fill("We are closed in August.")
    page.get_by_role("textbox", name="Title").click()
    button(page, "Add this text").click()
    expect(page.get_by_role("status").filter(has_text="Notes (2).txt")).to_be_visible()

    click_cell(page, 0, 520)
    button(page, "Delete it").click()
    expect(page.get_by_text("deleted for good")).to_be_visible()
    assert store.load(company.id).products
    button(page, "Yes").click()
    expect(page.get_by_text("Nothing here yet")).to_be_visible()
