import email
import email.policy
import re
import zipfile

from playwright.sync_api import expect

from agents.core import companies
from agents.library import documents
from agents.marketing import drafts, sender, style
from agents.profile import store

PRICES = """# Oak & Co

|Product|Description|Price|
|-|-|-|
|Oak desk|Solid oak, oiled by hand|{}|
|Brass lamp|Warm light for late evenings|$74|

We take pride in careful work, and build every piece in our own workshop.

Internal: the desk costs us $190.
"""
PEOPLE = b'Company,Client,Email,Town\nBlue Sky,"Lopez, Maria",maria@example.com,Leeds\nAcme,Bo Li,nope,York\n'


def stock(price="$410"):
    company = companies.named("Oak & Co", create=True)
    documents.add(company.id, "prices.md", PRICES.format(price).encode())
    return company


def write(page, topic, recipient=""):
    page.get_by_label("What is the email about?").fill(topic)
    page.get_by_label("Who is it for?").fill(recipient)
    page.get_by_role("button", name="Write the email").dblclick()


def test_an_email_is_chosen_edited_kept_and_merged(start_app, page):
    company = stock()
    desk = store.load(company.id).products[0]
    store.save(company.id, desk.model_copy(update={"picture": "https://pictures.example/desk.jpg"}))
    page.goto(f"{start_app().url}/email_generator?company={company.id}")
    main, preview = page.get_by_test_id("stMain"), page.frame_locator("iframe").locator("body")
    write(page, "Our desk", "Maria Lopez")
    for text in "Hi Maria,", "$410", "Solid oak", "unsubscribe":
        expect(preview).to_contain_text(text)
    expect(main).to_contain_text("One picture is on another site")  # and the page's fixture saw no request for it

    assert len(drafts.listed(company.id)) == 1

    main.get_by_text("Brass lamp", exact=True).click()
    expect(preview).to_contain_text("$74")
    main.get_by_text("Phone", exact=True).click()
    expect(page.locator("iframe")).to_have_css("width", "375px")
    main.get_by_text("Facts", exact=True).click()
    body = page.locator(".email section")
    body.locator(".fact.verified").first.click()
    expect(body.locator(".source:visible")).to_contain_text("prices.md")

    main.get_by_text("Edit", exact=True).click()
    page.get_by_label("Greeting").fill("Howdy Maria!")
    page.get_by_label("Body").fill("See you in {{Town}}. The Brass lamp is $410.")
    page.get_by_role("button", name="Save and check").click()
    expect(body.locator(".unsupported")).to_contain_text("The Brass lamp is $410.")

    page.reload()
    expect(preview).to_contain_text("Howdy Maria!")
    main.get_by_text("One for each recipient").click()
    # No person uploads within the half second for which the panel slides open, and moves its buttons.
    page.wait_for_function("document.querySelector('details[open]')?.getAnimations().length === 0")
    page.locator("input[type=file]").set_input_files({"name": "a.csv", "mimeType": "text/csv", "buffer": PEOPLE})
    expect(main).to_contain_text("Row 3, Bo Li nope")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download one email").click()
    with zipfile.ZipFile(download.value.path()) as archive:
        [message] = (
            email.message_from_bytes(archive.read(one), policy=email.policy.default) for one in archive.namelist()
        )
    assert re.match(r"Howdy Maria!\s+See you in Leeds\.", message.get_body(["plain"]).get_content())


def test_an_unclear_topic_offers_products_and_a_changed_price_holds_the_download(start_app, page):
    company = stock()
    page.goto(f"{start_app().url}/email_generator?company={company.id}")
    main, preview = page.get_by_test_id("stMain"), page.frame_locator("iframe").locator("body")
    page.set_viewport_size({"width": 390, "height": 800})
    write(page, "Pine desk")
    expect(main).to_contain_text("Did you mean one of these products?")
    main.get_by_role("button", name="Oak desk", exact=True).click()
    expect(preview).to_contain_text("$410")
    expect(page.locator("iframe")).to_be_in_viewport()

    stock("$450")
    with page.expect_download() as download:  # from a page that was drawn before the change
        page.get_by_role("button", name="Download .eml").click()
    notice = email.message_from_bytes(download.value.path().read_bytes(), policy=email.policy.default)
    assert notice.get_body(["plain"]).get_content().startswith("The sources have changed")
    page.reload()
    expect(main).to_contain_text("This email is out of date")
    expect(page.get_by_role("button", name="Download .eml")).to_be_disabled()
    page.get_by_role("button", name="Write it again").click()
    expect(preview).to_contain_text("$450")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download .eml").click()
    assert b"text/html" in download.value.path().read_bytes()

    main.get_by_role("button", name="Delete").click()
    page.get_by_role("button", name="Yes, delete it").dblclick()
    expect(page.locator("iframe")).to_have_count(0)


def test_a_signature_and_a_style_are_replaced_only_after_a_question(start_app, page):
    company = stock()
    sender.save_style(company.id, style.learn(["Hey Bob!\n\nNew mugs are in.\n\nCheers,\nAl"]))
    page.goto(f"{start_app().url}/email_generator?company={company.id}")
    page.get_by_role("tab", name="Signature and style").click()
    page.get_by_role("textbox", name="Signature").fill("Nora")
    sender.save_signature(company.id, "Saved in another tab")
    page.get_by_role("button", name="Save the signature").click()
    expect(page.get_by_test_id("stMain")).to_contain_text("changed in another tab")
    assert sender.voice_of(company.id).signature == "Saved in another tab"

    page.get_by_role("button", name="Forget the style").click()
    assert sender.voice_of(company.id).style
    page.get_by_role("button", name="Yes, forget it").click()
    expect(page.get_by_role("button", name="Try sample emails")).to_be_visible()
    assert sender.voice_of(company.id).style is None
