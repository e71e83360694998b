import sys
from pathlib import Path

from tests.support import Server


def test_a_slow_browser_gets_its_file_while_runs_keep_ending(page):
    script = Path(__file__).with_name("download_app.py")
    options = "--server.port={port}", "--server.address=127.0.0.1", "--server.headless=true"
    with Server(
        sys.executable, "-m", "streamlit", "run", script, *options, "--browser.gatherUsageStats=false"
    ) as server:
        page.goto(server.url)
        with page.expect_download() as download:
            page.get_by_role("button", name="Get").click()
        page.wait_for_timeout(1000)
        assert len(page.request.get(download.value.url).body()) == 32
