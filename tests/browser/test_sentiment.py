import csv

from playwright.sync_api import expect

from tests.model_server import material


def route(page, message):
    page.get_by_label("Customer message").fill(message)
    page.get_by_role("button", name="Route it").click()


def test_a_message_is_routed_shown_as_text_and_corrected(app, page):
    page.goto(f"{app.url}/sentiment_router")
    message = "Not good: $20, now $15 ![x](http://images.example/x.png) <img src=http://images.example/y.png>"
    route(page, message)
    verdict = page.locator(".verdict")
    expect(verdict.locator("blockquote")).to_have_text(message)

    route(page, "The noodles were not good.")
    expect(verdict.locator("mark")).to_have_text("The noodles were not good.")
    expect(verdict.locator("header")).to_have_text("Apologise")
    expect(page.locator(".st-key-sentiment_reply")).to_contain_text("We are sorry")
    expect(page.locator(".timeline header b")).to_have_text(["Read", "Apologise", "Collect"])

    page.get_by_text("Correct the label").click()
    page.get_by_text("Urgent: escalate it").click()
    page.get_by_role("button", name="Save correction").click()
    expect(verdict).to_contain_text("Marked urgent by you")

    page.reload()
    route(page, "the noodles were NOT good!!")
    expect(verdict).to_contain_text("Your correction")
    page.get_by_role("tab", name="Your corrections").click()
    page.get_by_role("button", name="Remove correction").click()
    expect(page.get_by_text("No corrections yet")).to_be_visible()
    page.get_by_role("tab", name="One message").click()
    expect(verdict.locator("header")).to_have_text("Apologise")

    page.get_by_role("button", name="Review below").click()
    page.get_by_role("slider").press("End")
    expect(verdict.locator("header")).to_contain_text("Review")


def test_a_spreadsheet_is_sorted_filtered_charted_exported_and_kept(start_app, model_server, page, tmp_path):
    def answer(body):
        labels = {"sentiment": "positive", "emergency": "none", "topic": "product", "confidence": 0.9}
        rows = [row for row in material(body) if "lovely" in row["message"]]
        return {"rows": [{"id": row["id"], "evidence": "lovely"} | labels for row in rows]}

    model_server.script(answer)
    rows = [f"2027-03-{day:02};Meal {day} was lovely" for day in range(1, 25)] + ["2027-03-25;我的卡被扣了两次钱"]
    (file := tmp_path / "march.csv").write_text("\n".join(["Inbox", "", "when;what", *rows]), encoding="gbk")
    page.goto(f"{start_app(**model_server.environment).url}/sentiment_router")
    page.get_by_role("tab", name="Spreadsheet").click()
    page.locator("input[type=file]").set_input_files(file)
    expect(page.get_by_text("This will take 2 calls")).to_be_visible()
    assert not model_server.requests
    page.get_by_role("button", name="Sort 25 messages").click()

    verdict = page.locator(".verdict")
    expect(verdict).to_contain_text("Fraud or a wrong charge")
    expect(verdict).to_contain_text("as the model failed")
    assert len(model_server.requests) == 2
    page.get_by_test_id("stDataFrame").click(position={"x": 250, "y": 35 * 2.5})
    expect(verdict.locator("blockquote")).to_contain_text("was lovely")
    page.get_by_placeholder("Search messages").fill("MEAL 17")
    page.keyboard.press("Enter")
    expect(verdict.locator("blockquote")).to_have_text("Meal 17 was lovely")

    page.reload()
    page.get_by_role("tab", name="Spreadsheet").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="CSV", exact=False).last.click()
    exported = list(csv.reader(download.value.path().open(encoding="utf-8-sig", newline="")))
    assert [";".join(row[:2]) for row in exported[1:]] == rows and exported[-1][2] == "Escalate"
    page.get_by_role("tab", name="Charts").click()
    expect(page.get_by_test_id("stVegaLiteChart")).to_have_count(3)
