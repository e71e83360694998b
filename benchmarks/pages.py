"""Glassdesk's pages in Chromium, beside a bare Streamlit app and beside version 0.2.0. `python -m benchmarks.pages`"""

import os
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

import psutil
from playwright.sync_api import Browser, Locator, Page, sync_playwright

from benchmarks.harness import released
from tests.support import CHROMIUM_FLAGS, ROOT, Server, app_server, find_chromium

BARE = """
import streamlit as st

def home():
    st.title("Bare home")
    st.sidebar.button("New company")
    st.button("Check now")

def chat():
    st.title("Bare chat")
    said = st.session_state.setdefault("said", [])
    if text := st.chat_input():
        said += [("user", text), ("assistant", f"Echo {text}")]
    for role, text in said:
        st.chat_message(role).write(text)

st.navigation([st.Page(home, title="Home"), st.Page(chat, title="Chat")]).run()
"""
# Timed inside the page: from the click to the first frame after which `text` is on show and nothing is left stale.
TIMER = """([element, text]) => new Promise((done, fail) => {
    setTimeout(() => fail(new Error(`“${text}” never came`)), 30000);
    const began = performance.now(), main = () => document.querySelector('main');
    const tight = text => text.replace(/\\s/g, '');
    const idle = () => document.querySelector('[data-test-script-state="notRunning"]');
    const look = () => tight(main().textContent).includes(tight(text)) && idle()
        && !document.querySelector('[data-stale="true"]')
        ? done(performance.now() - began) : requestAnimationFrame(look);
    element.click();
    requestAnimationFrame(look);
})"""
PAGES = {
    "Home": "Check now",
    "Sentiment router": "Customer message",
    "Email generator": "Write the email",
    "SEO auditor": "Audit the whole site",
    "Order bot": "Demo sign-in",
    "Activity": "Choose a row",
    "Settings": "Who reads and writes?",
}
ROUNDS = 15
WINDOW = {"width": 1280, "height": 900}


def bare_server() -> Server:
    # These options only keep it from contacting other machines.
    quiet = "--server.headless=true", "--server.address=127.0.0.1", "--browser.gatherUsageStats=false"
    return Server(sys.executable, "-m", "streamlit", "run", "bare.py", "--server.port={port}", *quiet)


def cold_start(browser: Browser, server: Server) -> float:
    page, began = browser.new_page(locale="en"), time.perf_counter()
    with server:
        page.goto(server.url, wait_until="commit")
        page.wait_for_function("['Check now', 'New company'].every(text => document.body?.innerText.includes(text))")
        seconds = time.perf_counter() - began
    page.close()
    return seconds * 1000


def click(control: Locator, until: str) -> float:
    control.page.wait_for_timeout(350)  # a person's pause, in which the last action's work ends
    return control.page.evaluate(TIMER, [control.element_handle(), until])


def visit(page: Page, link: str, until: str) -> float:
    return click(page.get_by_test_id("stSidebarNav").get_by_role("link", name=link), until)


def chat(page: Page, text: str, until: str) -> float:
    page.get_by_test_id("stChatInputTextArea").fill(text)
    return click(page.get_by_test_id("stChatInputSubmitButton"), until)


def route(page: Page, number: int) -> float:
    page.get_by_label("Customer message").fill(text := f"Order {number + 100} came late and the soup was cold.")
    page.get_by_label("Customer message").blur()
    page.wait_for_timeout(300)
    return click(page.get_by_role("button", name="Route it"), f"{text}Sentiment")


def compare(name: str, ours: Callable[[int], float], peer: Callable[[int], float], target: float, rounds: int) -> None:
    pairs = [(ours(number), peer(number)) for number in range(rounds + 1)][1:]  # the first is a rehearsal
    mine, theirs = (median(side) for side in zip(*pairs, strict=True))
    print(
        f"{name}: {mine:.0f} ms against {theirs:.0f} ms, {mine / theirs:.2f}× (target: at most {target}×)", flush=True
    )


def compare_turns(ours: Page, bare: Page) -> None:
    def echo(number: int) -> float:
        text = f"Message {time.monotonic_ns()}"
        return chat(bare, text, f"Echo {text}")

    visit(ours, "Sentiment router", PAGES["Sentiment router"])
    visit(bare, "Chat", "Bare chat")
    compare("A sentiment turn", lambda number: route(ours, number + 1), echo, 2, ROUNDS)
    bare.reload()
    visit(ours, "Order bot", PAGES["Order bot"])
    compare("An order turn", lambda n: chat(ours, f"make it {n + 3} pizzas", f"{n + 3} × Pizza"), echo, 2, ROUNDS)


def come_back(page: Page, name: str) -> float:
    away = "Settings" if name == "Home" else "Home"
    visit(page, away, PAGES[away])
    return visit(page, name, PAGES[name])


def compare_returns(ours: Page, release: Page) -> None:
    """Both have one sorted message and one order in their history, as a page takes longer with more on it."""
    for page in ours, release:
        visit(page, "Sentiment router", PAGES["Sentiment router"])
        route(page, 0)
        visit(page, "Order bot", PAGES["Order bot"])
        chat(page, "make it 2 pizzas", "2 × Pizza")
    for name in PAGES:
        sides = (lambda _, page=page, name=name: come_back(page, name) for page in (ours, release))
        compare(f"Back to {name}, against 0.2.0", *sides, 1, ROUNDS)


def warmed_up(browser: Browser, server: Server) -> Page:
    page = browser.new_page(locale="en", viewport=WINDOW)
    page.goto(server.url)
    page.get_by_role("button", name="Check now").click()
    page.get_by_text("No model is connected").wait_for(timeout=120_000)
    return page


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        os.chdir(folder)  # away from our own Streamlit settings
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ.update(GLASSDESK_HOME=folder, GLASSDESK_ENGINE="builtin", PYTHONPATH=str(ROOT))
        Path("bare.py").write_text(BARE)
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=CHROMIUM_FLAGS)
        starts = lambda _: cold_start(browser, app_server()), lambda _: cold_start(browser, bare_server())
        compare("Cold start to Home", *starts, 1.5, 7)
        release = app_server(PYTHONPATH=str(released()), GLASSDESK_HOME=str(Path(folder, "release")))
        with app_server() as app:
            ours = warmed_up(browser, app)
            with release:
                compare_returns(ours, old := warmed_up(browser, release))
                old.close()
            with bare_server() as peer:
                bare = browser.new_page(locale="en", viewport=WINDOW)
                bare.goto(peer.url)
                compare_turns(ours, bare)
            print(f"An idle page: {psutil.Process(app.process.pid).cpu_percent(20):.2f}% of a core (target: 1%)")
        os.chdir(ROOT)


if __name__ == "__main__":
    main()
