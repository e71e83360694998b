"""Faults that users reported in other SEO tools, each restated as a small site. Model-written and model-labelled."""

import json
from pathlib import Path
from urllib.parse import unquote

import pytest

from tests.seo.sites import Route, audit, found, gaps, links, moved, page

CASES = list(map(json.loads, Path(__file__).with_name("reported_bugs.jsonl").read_text(encoding="utf-8").splitlines()))


def route_of(given):
    def answer(request):
        body = given.get("body", "").replace("{origin}", request.server.origin).encode(given.get("encoding", "utf-8"))
        return Route(body, given.get("status", 200), given.get("headers", {}))

    return answer


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_reported_bug(case, serve):
    web = serve({path: route_of(given) for path, given in case["routes"].items()})
    report = audit(web.url)

    def has(check, path):
        return any(path in (None, unquote(where)) for where in found(report, check))

    assert [item for item in case.get("present", []) if not has(*item)] == []
    assert [item for item in case.get("absent", []) if has(*item)] == []
    assert set(case.get("crawled", [])) <= set(web.paths)
    assert not set(case.get("never_fetched", [])) & set(web.paths)


def test_a_site_open_to_google_alone_is_explained(serve):
    web = serve({"/robots.txt": "User-agent: Googlebot\nAllow: /\n\nUser-agent: *\nDisallow: /"})
    assert gaps(audit(web.url)) == ["only_google"]
    assert web.paths == ["/robots.txt"]


@pytest.mark.parametrize(
    ("codec", "label", "written", "title"),
    [
        ("gbk", "gb2312", "咖啡", "咖啡"),
        ("cp1258", "windows-1258", "Phơ\u0309", "Phở"),
        ("cp1252", "iso-8859-1", "€5", "€5"),
    ],
)
def test_legacy_encodings(serve, codec, label, written, title):
    body = f'<meta charset="{label}"><title>{written}</title>'.encode(codec)
    assert audit(serve({"/": Route(body, headers={"Content-Type": "text/html"})}).url).rows[0].title == title


def test_three_spellings_of_one_address_are_one_request(serve):
    web = serve({"/": page(links("/café", "/caf%C3%A9", "./café#top")), "/caf%C3%A9": page()})
    assert audit(web.url).pages == 2
    assert web.paths.count("/caf%C3%A9") == 1


@pytest.mark.parametrize(
    "home",
    [
        moved("/café"),  # sent in Latin-1
        moved("/%e4%b8%ad"),
        Route(page(links("/" + "x" * 5000)), headers={"Set-Cookie": ["a=b"] * 200}),
        Route(page(head='<script src="data:,"/>'), headers={"Content-Type": "application/xhtml+xml"}),
    ],
)
def test_odd_but_working_answers_are_read(serve, home):
    report = audit(serve({"/": home, "/caf%E9": page(), "/%e4%b8%ad": page()}).url)
    assert (report.pages, gaps(report)) == (1, [])
    assert "h1-missing" in report.passed


def test_many_empty_blocks_make_one_short_finding(serve):
    web = serve({"/": page(head='<script type="application/ld+json"> </script>' * 500)})
    [finding] = [finding for finding in audit(web.url).findings if finding.check == "structured-data-syntax"]
    assert (finding.count, len(finding.evidence)) == (500, 20)


def test_the_report_is_utf_8_whatever_the_locale(serve, glassdesk, configure, tmp_path):
    configure(LC_ALL="C", PYTHONUTF8=0, PYTHONCOERCECLOCALE=0)
    glassdesk("audit", serve({"/": page(title="Cơm tấm")}).url, "--output", tmp_path / "report.html")
    assert "Cơm tấm" in (tmp_path / "report.html").read_text(encoding="utf-8")
