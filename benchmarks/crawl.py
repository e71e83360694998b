"""`glassdesk audit`, with all its checks, beside advertools' crawler, which passes no verdicts, and beside 0.2.0.

Both crawl Debian's python3.11-doc and postgresql-doc-15, served on loopback, and both follow only that origin's
links. Then the auditor alone crawls a generated shop of 1,000 and of 10,000 pages. Version 0.2.0 is taken from git, and
audits the same sites and a shop of 100 pages, in turns with today's. Every figure is of a whole process, start-up
included. Run: python -m benchmarks.crawl [advertools] [growth] [release]
"""

import json
import random
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from benchmarks.harness import GLASSDESK, Cost, measure, peer_python, released

# Each package's pages, and the most of advertools' CPU time that we may take.
SITES = {
    "python3.11-doc": (Path("/usr/share/doc/python3.11/html"), 1 / 10),
    "postgresql-doc-15": (Path("/usr/share/doc/postgresql-doc-15/html"), 1 / 4),
}
RELEASE_TARGET = 1.2  # the most of version 0.2.0's CPU time that we may take
ROUNDS = 5
ADVERTOOLS = """
import re, sys, advertools
url, out = sys.argv[1:]
off = dict.fromkeys(["COOKIES_ENABLED", "TELNETCONSOLE_ENABLED", "REMOTE_CONTROL_ENABLED", "LOG_ENABLED"], False)
scope = {"allowed_domains": ["127.0.0.1"], "include_url_regex": "^" + re.escape(url)}
advertools.crawl(url, out, follow_links=True, custom_settings=off, **scope)
print(sum(1 for _ in open(out, "rb")))
"""


class Handler(SimpleHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, format: str, *args: object) -> None:
        pass


class Server(ThreadingHTTPServer):
    request_queue_size = 128

    def handle_error(self, request: object, client_address: object) -> None:
        """The auditor hangs up on files that are not pages."""


@contextmanager
def serve(folder: Path) -> Iterator[str]:
    with Server(("127.0.0.1", 0), partial(Handler, directory=str(folder))) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def audit(url: str, *, source: Path | None = None) -> tuple[Cost, int]:
    """With the installed Glassdesk, or the one in the `source` folder."""
    command = [sys.executable, "-P", "-m", "glassdesk"] if source else GLASSDESK
    environment = {"PYTHONPATH": str(source)} if source else {}
    cost = measure(*command, "audit", url, "--pages", 10_000, "--json", **environment)
    return cost, json.loads(cost.output)["pages"]


def advertools(url: str) -> tuple[Cost, int]:
    python = peer_python("advertools", "advertools==0.18.0", "scrapy==2.16.0")
    with tempfile.TemporaryDirectory() as scratch:
        # It starts `scrapy` by name.
        cost = measure(python, "-c", ADVERTOOLS, url, f"{scratch}/crawl.jl", PATH=python.parent)
    return cost, int(cost.output)


def write_shop(folder: Path, pages: int) -> None:
    """Pages of 400 words, 40 links and a few faults, under one template."""
    chance = random.Random(pages)
    words = ["".join(chance.choices("abcdefghiklmnoprstu", k=chance.randint(3, 9))) for _ in range(5000)]

    def link(number: int) -> str:
        return f'<a href="/{number % pages or "index"}.html">Product {number % pages}</a>'.replace("/index.html", "/")

    for number in range(pages):
        related = [*range(20), *range(number * 10 + 1, number * 10 + 11), *chance.sample(range(pages), 10)]
        (folder / f"{number or 'index'}.html").write_text(
            f'<!DOCTYPE html><html lang="en"><meta charset="utf-8"><title>Product {number} at the shop</title>'
            f"<nav>{''.join(map(link, related))}</nav><main><h1>Product {number}</h1><img src='/photo.png'>"
            f"<p>{' '.join(words[:100] + chance.choices(words, k=300))}</p></main>"
        )


def describe(name: str, cost: Cost, count: int) -> str:
    return f"  {name:<11}{count:>6} read {cost.cpu_seconds:7.2f} CPU s {cost.seconds:7.2f} s {cost.megabytes:6.0f} MB"


def beside_advertools() -> None:
    for package, (folder, target) in SITES.items():
        if not folder.is_dir():
            sys.exit(f"{folder} is missing: apt-get install {package}")
        with serve(folder) as url:
            (ours, pages), (theirs, rows) = audit(url), advertools(url)
        print(package, describe("glassdesk", ours, pages), describe("advertools", theirs, rows), sep="\n")
        print(f"  CPU time: 1/{theirs.cpu_seconds / ours.cpu_seconds:.1f} of advertools' (target 1/{1 / target:.0f})")


def growth() -> None:
    print("generated shop")
    costs = []
    for pages in 1000, 10_000:
        with tempfile.TemporaryDirectory() as scratch, serve(Path(scratch)) as url:
            write_shop(Path(scratch), pages)
            cost, read = audit(url)
        costs.append(cost.cpu_seconds)
        print(describe("glassdesk", cost, read))
    print(f"  CPU time: {costs[1] / costs[0]:.1f} times for 10 times the pages (target 10 at most)")


def beside_release() -> None:
    with tempfile.TemporaryDirectory() as shop:
        write_shop(Path(shop), 100)
        folders = {"shop of 100": Path(shop)} | {name: folder for name, (folder, _) in SITES.items() if folder.is_dir()}
        for name, folder in folders.items():
            with serve(folder) as url:
                rounds = [(audit(url), audit(url, source=released())) for _ in range(ROUNDS)]
            # The least of each: the first round compiles the code, and other work only ever adds time.
            ours, old = (min(side, key=lambda run: run[0].cpu_seconds) for side in zip(*rounds, strict=True))
            print(name, describe("glassdesk", *ours), describe("0.2.0", *old), sep="\n")
            ratio = ours[0].cpu_seconds / old[0].cpu_seconds
            print(f"  CPU time: {ratio:.2f} of 0.2.0's (target {RELEASE_TARGET} at most)")


def main() -> None:
    parts = {"advertools": beside_advertools, "growth": growth, "release": beside_release}
    for name in sys.argv[1:] or parts:
        parts[name]()


if __name__ == "__main__":
    main()
