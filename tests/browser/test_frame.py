"""What all pages share: language, companies, settings, consent, passwords and guests."""

from playwright.sync_api import expect

from agents.core import companies, history
from tests.model_server import Reply
from tests.system import journeys


def button(page, name):
    return page.get_by_role("button", name=name)


def test_a_deep_link_works_on_a_cold_start_in_the_browsers_language(app, new_page):
    page = new_page(locale="vi-VN")
    page.goto(f"{app.url}/activity")
    expect(page.get_by_role("heading", name="Hoạt động")).to_be_visible()
    expect(page.get_by_role("combobox", name="Công ty")).to_have_value("Bếp Đèn Lồng (mẫu)")
    page.get_by_text("中文").click()
    expect(page.get_by_role("combobox", name="公司")).to_have_value("灯笼厨房（示例）")
    page.reload()
    expect(page.get_by_role("heading", name="运行记录")).to_be_visible()


def test_the_theme_menu_is_translated(app, new_page):
    page = new_page(locale="zh-CN")
    page.goto(app.url)
    expect(page.get_by_role("link", name="设置")).to_be_visible()
    page.get_by_test_id("stMainMenuButton").click()
    expect(page.get_by_role("menuitemradio", name="深色")).to_be_visible()
    expect(page.get_by_text("Record screen")).to_be_hidden()


def test_one_press_of_back_leaves_a_page(app, page):
    page.goto(f"{app.url}/activity")
    page.get_by_role("link", name="Settings").click()
    expect(page.get_by_text("This is a sample")).to_be_visible()
    page.go_back()
    expect(page.get_by_role("heading", name="Activity")).to_be_visible()


def test_a_company_is_made_shown_as_typed_and_deleted(app, page):
    name = "$20, now $15 :smile: **Ltd** ![x](http://127.0.0.1:1/x.png)"
    page.goto(f"{app.url}/settings")
    button(page, "New company").click()
    page.get_by_label("Company name").fill(name)
    button(page, "Create").click()
    shown = page.locator("strong", has_text="now")
    expect(shown).to_be_visible()
    assert shown.inner_text().replace("\u2060", "") == name
    expect(page.get_by_test_id("stMain").locator("img, .katex")).to_have_count(0)

    page.reload()
    button(page, "Delete this company").click()
    button(page, "Erase it all").click()
    expect(page.get_by_text("This is a sample")).to_be_visible()
    assert all(company.sample for company in companies.listed())


def test_a_run_outlives_a_change_of_page_and_stop_ends_it(start_app, page, model_server):
    model_server.script(Reply('{"slowly": "' + "arriving " * 900 + '"}', pause=0.2))
    page.goto(start_app(**model_server.environment).url)
    page.locator(".st-key-try_sentiment button").click()
    expect(page.locator(".timeline .streamed")).to_contain_text("arriving arriving")
    page.get_by_role("link", name="Activity").click()
    expect(page.get_by_text("Nothing has run")).to_be_visible()
    page.get_by_role("link", name="Sentiment router").click()
    expect(page.locator(".timeline .streamed")).to_be_visible()
    page.get_by_test_id("stMain").get_by_role("button", name="Stop").click()
    expect(page.get_by_text("You stopped this run.")).to_be_visible()
    assert len(model_server.requests) == 1


def test_a_run_is_replayed_and_reset_spares_the_users_own_company(app, page, company):
    page.goto(app.url)
    page.locator(".st-key-try_sentiment button").click()
    expect(page.get_by_text("Made by the built-in engine")).to_be_visible()
    page.get_by_role("link", name="Activity").click()
    button(page, "Replay").click()
    expect(page.locator(".timeline li")).to_have_count(1)
    button(page, "Next").click()
    expect(page.locator(".timeline li")).to_have_count(2)
    page.get_by_role("tab", name="Charts").click()
    expect(page.get_by_test_id("stVegaLiteChart")).to_have_count(2)

    page.get_by_role("link", name="Home").click()
    button(page, "Check now").click()
    expect(page.get_by_text("No model is connected")).to_be_visible()
    page.get_by_text("What is an agent?").click()
    expect(page.get_by_test_id("stGraphVizChart").locator("svg")).to_have_count(4)
    button(page, "Reset the demo").click()
    button(page, "Reset the samples").click()
    expect(page.get_by_text("The samples are as new.")).to_be_visible()
    page.get_by_role("link", name="Activity").click()
    expect(page.get_by_text("Nothing has run")).to_be_visible()
    assert companies.get(company.id).name == company.name


def test_a_double_click_deletes_one_run_and_an_old_tab_deletes_no_other(app, page, new_page, company):
    for _ in range(3):
        journeys.sentiment(company_id=company.id)
    older = [run.id for run in history.recent(company.id)][1:]
    old_tab = new_page()
    for tab in page, old_tab:
        tab.goto(f"{app.url}/activity?company={company.id}")
        button(tab, "Delete this run").click()
        expect(tab.get_by_role("dialog")).to_be_visible()
    for tab in page, old_tab:
        button(tab.get_by_role("dialog"), "Delete this run").dblclick(delay=60)
        expect(tab.get_by_role("dialog")).to_have_count(0)
        expect(tab.locator(".totals dd").first).to_have_text("2")
    assert [run.id for run in history.recent(company.id)] == older


def test_an_old_tab_of_a_deleted_company_deletes_no_other(app, page, company):
    other = companies.named("Other Ltd", create=True)
    page.goto(f"{app.url}/settings?company={company.id}")
    expect(button(page, "Delete this company")).to_be_visible()
    companies.erase(company.id)
    companies.remember(other)
    button(page, "Delete this company").click()
    expect(page.get_by_text("This is a sample")).to_be_visible()
    expect(page.get_by_role("dialog")).to_have_count(0)
    assert companies.get(other.id).name == "Other Ltd"


def test_a_company_that_is_renamed_meanwhile_stays_open(app, page, company):
    page.goto(f"{app.url}/activity?company={company.id}")
    expect(page.get_by_text("Nothing has run")).to_be_visible()
    companies.rename(company.id, "Oak Barn")
    for link in "Settings", "Activity":
        page.get_by_role("link", name=link).click()
        expect(page.get_by_role("heading", name=link)).to_be_visible()
        expect(page.get_by_role("combobox", name="Company")).to_have_value("Oak Barn")


def test_guests_get_a_private_copy_and_nothing_else(start_app, new_page, company):
    app = start_app(GLASSDESK_PASSWORD="stage", GLASSDESK_GUEST_PASSWORD="audience")

    def enter(password, path):
        page = new_page()
        page.goto(app.url + path)
        page.get_by_label("Password").fill(password)
        button(page, "Enter").click()
        return page

    first = enter("audience", f"/?company={company.id}")
    first.locator(".st-key-try_sentiment button").click()
    expect(first.get_by_text("Made by the built-in engine")).to_be_visible()
    assert company.id not in first.url

    second = enter("audience", f"/activity?{first.url.partition('?')[2]}")
    expect(second.get_by_text("Nothing has run")).to_be_visible()
    second.goto(f"{app.url}/settings")
    expect(second.get_by_text("What is an agent?")).to_be_visible()
    for hidden in "Settings", "Reset the demo", "New company", company.name:
        expect(second.get_by_text(hidden)).to_have_count(0)

    presenter = enter("stage", f"/settings?company={company.id}")
    expect(button(presenter, "Delete this company")).to_be_visible()
