"""The real app in a real Chromium."""

from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support import CHROMIUM_FLAGS, app_server, find_chromium, missing

expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")  # no longer: while it lasts, Playwright holds this thread's event loop
def browser():
    if not find_chromium():
        missing("Chromium", "install Chrome, or Debian's chromium package")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_chromium(), args=CHROMIUM_FLAGS)


@pytest.fixture
def start_app():
    """Starts the app on this test's data folder, with more settings if given."""
    servers = []

    def start(*options, **environment):
        servers.append(app_server(*options, **environment).start())
        return servers[-1]

    yield start
    for server in servers:
        server.stop()
        assert "Traceback" not in server.output, server.output


@pytest.fixture
def app(start_app):
    return start_app()


@pytest.fixture
def new_page(browser):
    """Opens a page in a browser profile of its own. No page may try to reach another machine."""
    profiles, strays = [], []

    def refuse(route):
        strays.append(route.request.url)
        route.abort()

    def open_page(**options):
        profiles.append(browser.new_context(**{"viewport": {"width": 1280, "height": 1000}, "locale": "en"} | options))
        profiles[-1].set_default_timeout(60_000)
        profiles[-1].route(lambda url: urlsplit(url).hostname not in ("127.0.0.1", "localhost"), refuse)
        return profiles[-1].new_page()

    yield open_page
    for profile in profiles:
        profile.close()
    assert not strays


@pytest.fixture
def page(new_page):
    return new_page()
