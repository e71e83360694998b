"""Installs the wheel, and the repository by its git URL, outside the checkout, and runs all four agents from each."""

import json
import os
import subprocess
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.support import CHROMIUM_FLAGS, ROOT, Server, find_chromium

UV = os.environ.get("UV", "uv")  # set by `uv run`


def try_commands(program):
    def last_record(*arguments, stdin=""):
        done = subprocess.run(
            [program, *arguments, "--json"], input=stdin, stdout=subprocess.PIPE, text=True, check=True
        )
        return json.loads(done.stdout.splitlines()[-1])

    Path("inbox.csv").write_text("message\nThank you for the lovely dinner!\n")
    assert last_record("triage", "inbox.csv")["route"] == "thank"
    assert "$11" in last_record("email", "--topic", "Office lunch catering", "--recipient", "Office managers")["body"]
    assert "ms" in last_record("audit", "demo", "--ask", "What is the response time?")["answer"]
    turns = "".join(json.dumps({"text": text}) + "\n" for text in ("2 pizzas to 14 Larkmoor Road at 7pm", "yes"))
    assert last_record("order", stdin=turns)["orders"][0]["items"] == {"pizza": 2}


def try_pages(program):
    with Server(program, "--server.port={port}", "--server.headless=true") as app, sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=find_chromium(), args=CHROMIUM_FLAGS).new_page()
        for agent in "sentiment", "marketing", "seo", "orders":
            page.goto(app.url)
            page.locator(f".st-key-try_{agent} button").click()
            page.get_by_text("Made by the built-in engine").first.wait_for(timeout=120_000)


with tempfile.TemporaryDirectory() as scratch:
    subprocess.run([UV, "build", "--quiet", "--wheel", "--out-dir", scratch, ROOT], check=True)
    for name, source in {"wheel": next(Path(scratch).glob("*.whl")), "git": f"git+{ROOT.as_uri()}"}.items():
        (folder := Path(scratch, name)).mkdir()
        os.chdir(folder)
        os.environ.update(
            GLASSDESK_HOME=str(folder / "home"), GLASSDESK_ENGINE="builtin", GLASSDESK_NOW="2027-03-10T09:00"
        )
        subprocess.run([UV, "venv", "--quiet", "environment"], check=True)
        subprocess.run([UV, "pip", "install", "--quiet", "--python", "environment", source], check=True)
        try_commands(folder / "environment/bin/glassdesk")
        try_pages(folder / "environment/bin/glassdesk")
        print(f"From the {name} install, all four agents ran on the command line and in the browser.")
