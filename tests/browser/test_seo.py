from playwright.sync_api import expect

from tests.seo.sites import Route, Web, links
from tests.seo.sites import page as html


def test_asking_about_ones_own_page_then_stopping_a_crawl(app, page):
    heading = "<h1>$20, now $15 ![x](http://elsewhere.example/x.png)</h1>"
    web = Web({"/": html(links("/a", "/hangs"), h1=heading), "/a": html(), "/hangs": Route(delay=60)})
    page.goto(f"{app.url}/seo_auditor")
    page.get_by_label("Web site").fill(web.host)
    page.get_by_label("Your question").fill("Is the heading optimised for 'marketing'?")
    page.get_by_label("Your question").press("Enter")
    answer = page.locator(".st-key-seo_answer")
    expect(answer).to_contain_text("No: “marketing” is not in the main heading.")
    expect(answer).to_contain_text(heading[4:-5])
    for step in "Rule:", "Action:", "Observation:", "Answer:":
        expect(page.locator(".timeline")).to_contain_text(step)

    page.get_by_role("button", name="Audit the whole site").click()
    expect(answer).to_contain_text("Reading pages: 2 of")
    page.get_by_role("button", name="Stop").click()
    expect(page.locator(".st-key-seo_report")).to_contain_text("2 pages read")
    expect(page.locator(".seo-gap")).to_contain_text("was stopped")
    web.close()


def test_the_demo_site_its_report_and_its_mended_copy(app, page):
    page.goto(f"{app.url}/seo_auditor")
    page.get_by_role("button", name="Give me SEO suggestions").click()
    expect(page.locator(".seo-score b")).to_have_text("49")
    with page.expect_download() as download:
        page.get_by_role("button", name="Report (HTML)").click()
    assert "Broken link" in download.value.path().read_text(encoding="utf-8")
    page.get_by_role("tab", name="Ready to paste").click()
    expect(page.locator(".st-key-seo_report")).to_contain_text("After the fix")
    page.get_by_role("button", name="Audit the mended copy").dblclick()
    expect(page.locator(".seo-score b")).to_have_text("96")
    page.get_by_role("tab", name="Changes").click()
    expect(page.get_by_text("the score went from 49 to 96")).to_be_visible()


def test_an_unclear_page_is_asked_about_and_buttons_keep_to_the_site_in_the_box(app, page):
    own = Web({"/": html('<a href="/a">Lunch menu</a> <a href="/b">Dinner menu</a>'), "/a": html(), "/b": html()})
    rival = Web({"/": html()})
    page.goto(f"{app.url}/seo_auditor")
    page.get_by_label("Web site").fill(own.host)
    answer = page.locator(".st-key-seo_answer")
    page.get_by_label("Your question").fill("How fast is the menu page?")
    page.get_by_label("Your question").press("Enter")
    answer.get_by_role("button", name="Dinner menu").dblclick()
    expect(answer).to_contain_text(f"I timed the page {own.host}/b")

    page.get_by_label("Your question").fill(f"How fast is {rival.url}?")
    page.get_by_label("Your question").press("Enter")
    expect(answer).to_contain_text(f"I timed the home page ({rival.host})")
    page.get_by_role("button", name="Audit the whole site").click()
    expect(answer).to_contain_text(f"{own.host} scores")

    page.reload()
    expect(page.get_by_label("Web site")).to_have_value(own.url)
    expect(page.locator(".st-key-seo_report")).to_contain_text("3 pages read")
    own.close()
    rival.close()
