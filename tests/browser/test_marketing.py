import email
import email.policy
import re

from playwright.sync_api import expect

from tests.support import ROOT

PRICES = b"""# Oak & Co

|Product|Description|Price|
|-|-|-|
|Oak desk|Was $450, now $410 ![x](http://images.example/x.png) <q>|$410|
|Brass lamp|Warm light|$74|

Internal: the desk costs us $190.
"""


def test_own_documents_become_an_email_whose_facts_open_their_source(app, page):
    page.goto(f"{app.url}/email_generator")
    main = page.get_by_test_id("stMain")
    page.get_by_role("tab", name="Documents").click()
    expect(main).to_contain_text("catering.md")
    scan = (ROOT / "tests/library/files/scan.pdf").read_bytes()
    files = [
        {"name": name, "mimeType": "text/plain", "buffer": data}
        for name, data in (("prices.md", PRICES), ("scan.pdf", scan))
    ]
    page.locator("input[type=file]").set_input_files(files)
    main.get_by_label("Company name").fill("Oak & Co")
    main.get_by_role("button", name="Create").click()
    for text in "prices.md was added.", "scan.pdf is a scan", "You can paste the missing text", "costs us $190":
        expect(main).to_contain_text(text)
    expect(main).not_to_contain_text("catering.md")

    page.get_by_role("tab", name="Write").click()
    page.get_by_label("What is the email about?").fill("Our desk")
    page.get_by_label("Who is it for?").fill("Maria Lopez")
    page.get_by_role("button", name="Write the email").click()
    body = page.locator(".email section")
    expect(body).to_contain_text("Hi Maria,")
    expect(body).to_contain_text("Was $450, now $410 <q>")
    expect(body).not_to_contain_text("$190")
    body.locator(".fact").first.click()
    expect(body.locator(".source:visible")).to_contain_text("prices.md")

    main.get_by_text("Edit", exact=True).click()
    expect(page.get_by_label("Body")).to_have_value(re.compile(r"Oak desk – \$410"))
    page.get_by_label("Body").fill("The Brass lamp is $410.")
    page.get_by_role("button", name="Save and check").click()
    expect(body.locator(".unsupported")).to_contain_text("The Brass lamp is $410.")

    main.get_by_text(re.compile(r"^1\. ")).click()
    expect(body).to_contain_text("Oak desk – $410")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download .eml").click()
    message = email.message_from_bytes(download.value.path().read_bytes(), policy=email.policy.default)
    assert "Oak desk – $410" in message.get_body(["plain"]).get_content()
