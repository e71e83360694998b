import csv
from urllib.parse import unquote

from playwright.sync_api import expect

from tests.model_server import material


def route(page, message):
    page.get_by_label("Customer message").fill(message)
    page.get_by_role("button", name="Route it").click()


def button(page, name):
    return page.get_by_role("button", name=name)


def test_a_message_is_routed_shown_as_text_and_corrected(app, page):
    page.goto(f"{app.url}/sentiment_router")
    message = "Not good: $20, now $15 ![x](http://images.example/x.png) <video src=http://images.example/y.png>"
    route(page, message)
    verdict = page.locator(".verdict")
    expect(verdict.locator("blockquote")).to_have_text(message)

    route(page, "The noodles were not good.")
    expect(verdict.locator("mark")).to_have_text("The noodles were not good.")
    expect(verdict.locator("header")).to_have_text("Apologise")
    expect(page.locator(".timeline header b")).to_have_text(["Read", "Apologise", "Collect"])

    page.get_by_text("Correct the label").click()
    page.get_by_text("Urgent: escalate it").click()
    button(page, "Save correction").click()
    expect(verdict).to_contain_text("Marked urgent by you")
    page.get_by_role("tab", name="Teach it").click()
    button(page, "Remove correction").click()
    expect(page.get_by_text("No corrections yet")).to_be_visible()
    page.get_by_role("tab", name="One message").click()
    expect(verdict.locator("header")).to_have_text("Apologise")

    button(page, "Review below").click()
    page.get_by_role("slider").press("End")
    expect(button(page, "Review below 100%")).to_be_visible()
    page.reload()
    expect(button(page, "Review below 100%")).to_be_visible()


def test_the_owner_works_through_the_inbox_and_a_theme_filters_it(app, page):
    page.goto(f"{app.url}/sentiment_router?tab=inbox")
    button(page, "Try the sample inbox").click()
    verdict, reply = page.locator(".verdict blockquote"), page.locator(".st-key-sentiment_reply textarea")
    expect(button(page, "Escalate 3")).to_be_visible()
    first = verdict.inner_text()

    # A click straight after typing must open the mail program with what was typed.
    page.evaluate(
        "document.addEventListener('click', e => { e.preventDefault(); window.opened = e.target.closest('a')?.href },"
        "{once: true})"
    )
    reply.fill("We are on it & will call.")
    page.get_by_role("link", name="Open in my mail").click()
    assert unquote(page.evaluate("window.opened")).endswith("&body=We are on it & will call.")
    expect(page.get_by_text("Reply, with your changes")).to_be_visible()
    page.reload()
    expect(reply).to_have_value("We are on it & will call.")

    button(page, "Mark done").dblclick()
    expect(button(page, "Escalate 2")).to_be_visible()
    expect(verdict).not_to_have_text(first)
    button(page, "Undo: one marked done").click()
    expect(button(page, "Escalate 3")).to_be_visible()

    page.locator(".st-key-sentiment_list button").nth(1).click()
    expect(verdict).not_to_have_text(first)
    second = verdict.inner_text()
    page.get_by_text("Correct the label").click()
    page.get_by_text("Urgent: escalate it").click()
    button(page, "Save correction").click()
    expect(page.locator(".verdict")).to_contain_text("Your correction")
    expect(verdict).to_have_text(second)

    page.get_by_role("tab", name="What people say").click()
    with page.expect_download() as download:
        button(page, "One-page report").click()
    name = page.locator(".theme b").first.inner_text()
    assert name in download.value.path().read_text(encoding="utf-8")
    count = int((show := button(page, "Show").first).inner_text().split()[1])
    show.click()
    expect(button(page, "Theme:")).to_contain_text(name)
    expect(page.locator(".st-key-sentiment_list button")).to_have_count(count)


def test_a_file_is_sorted_by_a_model_added_once_exported_and_removed(start_app, model_server, page, tmp_path):
    def answer(body):
        labels = {"sentiment": "positive", "topic": "product", "reply": "Thank you!"}
        rows = [row for row in material(body) if "lovely" in row["message"]]
        return {"rows": [{"id": row["id"], "evidence": "lovely"} | labels for row in rows]}

    model_server.script(answer)
    rows = [f"2027-03-{day:02};Meal {day} was lovely" for day in range(11, 16)] + ["2027-03-25;我的卡被扣了两次钱"]
    (file := tmp_path / "march.csv").write_text("\n".join(["Inbox", "", "when;what", *rows]), encoding="gbk")
    page.goto(f"{start_app(**model_server.environment).url}/sentiment_router?tab=inbox")
    page.locator("input[type=file]").set_input_files(file)
    expect(page.get_by_text("This will take")).to_be_visible()
    assert not model_server.requests
    button(page, "Sort 6 messages").click()
    expect(page.locator(".verdict")).to_contain_text("as the model failed")

    button(page, "Add messages").or_(page.get_by_role("radio", name="Add messages")).click()
    page.locator("input[type=file]").set_input_files(file)
    button(page, "Sort 6 messages").click()
    expect(page.get_by_text("6 were already here")).to_be_visible()
    page.get_by_placeholder("Search messages").fill("MEAL 14")
    page.keyboard.press("Enter")
    expect(page.locator(".verdict blockquote")).to_have_text("Meal 14 was lovely")

    page.get_by_text("Files and export").click()
    with page.expect_download() as download:
        button(page, "CSV").click()
    exported = list(csv.reader(download.value.path().open(encoding="utf-8-sig", newline="")))
    assert [";".join(row[:2]) for row in exported[1:]] == rows and exported[-1][2] == "Escalate"
    button(page, "Remove").click()
    button(page, "Remove these messages").click()
    expect(button(page, "Try the sample inbox")).to_be_visible()


def test_an_old_tab_does_not_remove_a_topic_named_in_another(app, page):
    def name_topic(tab, name):
        tab.get_by_test_id("stMultiSelect").locator("input").fill(name)
        tab.keyboard.press("Enter")
        expect(tab.locator(".theme b").get_by_text(name, exact=True)).to_be_visible()

    page.goto(f"{app.url}/sentiment_router?tab=inbox")
    button(page, "Try the sample inbox").click()
    expect(button(page, "Escalate 3")).to_be_visible()
    page.get_by_role("tab", name="What people say").click()
    expect(page.get_by_test_id("stMultiSelect")).to_be_visible()
    other = page.context.new_page()
    other.goto(f"{app.url}/sentiment_router?tab=themes")
    name_topic(other, "parking")
    name_topic(page, "invoices")
    expect(page.locator(".theme b").get_by_text("parking", exact=True)).to_be_visible()
