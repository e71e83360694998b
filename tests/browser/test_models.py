"""Connecting, trying and remembering a model, and following a run."""

import sys
from pathlib import Path

from playwright.sync_api import expect

from tests.model_server import Reply
from tests.support import Server
from tests.trial_answers import answers


def button(page, name):
    return page.get_by_role("button", name=name)


def type_in(page, address, key=""):
    page.get_by_text("Other compatible server").click()
    page.get_by_label("Server address").fill(address)
    button(page, "List the server's models").click()
    expect(page.get_by_text("The server offers 2 models.")).to_be_visible()
    if key:
        page.get_by_role("textbox", name="API key").fill(key)
        page.keyboard.press("Enter")
        expect(page.get_by_text("The server offers 2 models.")).to_have_count(0)
    page.get_by_role("combobox", name="Model", exact=True).fill("scripted")
    page.keyboard.press("Enter")


def written(app, home):
    return app.output.encode() + b"".join(file.read_bytes() for file in home.rglob("*") if file.is_file())


def test_a_typed_key_stays_in_its_session_and_the_servers_key_stays_home(start_app, new_page, model_server, home):
    app = start_app(OPENAI_API_KEY="sk-from-the-file", OPENAI_BASE_URL=f"{model_server.url}/configured")
    page = new_page()
    page.goto(f"{app.url}/settings")
    expect(page.get_by_text("Its key is never shown")).to_be_visible()
    type_in(page, model_server.url, "sk-typed-here")
    model_server.script(Reply(status=401, error={"message": "Wrong key: sk-typed-here"}))
    button(page, "Use this").click()
    expect(page.get_by_text("did not accept the API key")).to_be_visible()
    model_server.script(answers())
    button(page, "Use this").click()
    expect(page.get_by_text("Model: scripted")).to_be_visible()
    assert {request["authorization"] for request in model_server.requests} == {"Bearer none", "Bearer sk-typed-here"}
    assert b"sk-typed-here" not in written(app, home) and "sk-from-the-file" not in page.content()

    other = new_page()
    other.goto(f"{app.url}/settings")
    expect(other.get_by_text("Model: gpt-6-luna")).to_be_visible()


def test_the_trials_choices_and_a_remembered_model_outlive_a_restart(app, page, model_server):
    model_server.script(answers(TrialRoutes={"routes": []}))
    page.goto(f"{app.url}/settings")
    type_in(page, model_server.url)
    button(page, "Use this").click()
    expect(page.get_by_text("Order bot: done by scripted.")).to_be_visible()
    expect(page.get_by_text("Sentiment router: stays with the built-in engine.")).to_be_visible()
    button(page, "Remember on this computer").click()
    expect(button(page, "Forget")).to_be_visible()

    app.restart()
    page.goto(f"{app.url}/settings")
    page.get_by_role("link", name="Sentiment router").click()
    expect(page.get_by_text("So the built-in engine does this job.")).to_be_visible()
    page.get_by_role("link", name="Settings").click()
    page.get_by_text("Use it anyway").click()
    expect(page.get_by_text("at your wish")).to_be_visible()
    page.get_by_role("link", name="Sentiment router").click()
    expect(page.get_by_role("heading", name="Sentiment router")).to_be_visible()
    expect(page.get_by_text("Model: scripted")).to_be_visible()

    page.get_by_role("link", name="Settings").click()
    button(page, "Forget").click()
    button(page, "Forget it").click()
    expect(page.locator(".engine")).to_have_text("Built-in engine")


def test_with_no_keyring_only_the_key_is_asked_for_again(app, page, model_server, home):
    model_server.script(answers())
    page.goto(f"{app.url}/settings")
    type_in(page, model_server.url, "sk-typed-here")
    button(page, "Use this").click()
    expect(page.get_by_text("the key itself will not be saved")).to_be_visible()
    button(page, "Remember on this computer").click()
    expect(page.get_by_text("so it was not saved")).to_be_visible()
    page.reload()
    expect(page.get_by_label("Server address")).to_have_value(model_server.url)
    expect(page.get_by_role("combobox", name="Model", exact=True)).to_have_value("scripted")
    expect(page.get_by_role("textbox", name="API key")).to_have_value("")
    assert b"sk-typed-here" not in written(app, home)


def test_a_remembered_key_is_replaced_only_after_a_question(start_app, new_page, model_server):
    app, page = start_app(PYTHON_KEYRING_BACKEND="tests.core.test_connections.Store"), new_page()
    model_server.script(answers())
    page.goto(f"{app.url}/settings")
    type_in(page, model_server.url, "sk-first")
    button(page, "Use this").click()
    button(page, "Remember on this computer").click()
    expect(button(page, "Forget")).to_be_visible()
    page.get_by_role("textbox", name="API key").fill("sk-second")
    page.keyboard.press("Enter")
    button(page, "Use this").click()
    button(page, "Remember on this computer").click()
    button(page, "Forget it").click()
    expect(button(page, "Remember on this computer")).to_have_count(0)
    expect(button(page, "Forget")).to_be_visible()


def test_a_busy_server_does_not_leave_the_page_working_for_ever(page):
    script = Path(__file__).with_name("busy_app.py")
    options = "--server.port={port}", "--server.address=127.0.0.1", "--server.headless=true"
    quiet = "--browser.gatherUsageStats=false", "--logger.hideWelcomeMessage=true"
    with Server(sys.executable, "-m", "streamlit", "run", script, *options, *quiet) as server:
        page.goto(server.url)
        expect(page.get_by_text("Working")).to_be_visible()
        expect(page.get_by_text("The result")).to_be_visible(timeout=20_000)
