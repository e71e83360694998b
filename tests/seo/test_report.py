"""The score, the history, the exports, the demo site and the command."""

import io

import pytest
from openpyxl import load_workbook
from selectolax.lexbor import LexborHTMLParser

from agents.core import companies
from agents.core.locales import LANGUAGES
from agents.seo import audits, demo, export
from tests.seo.sites import audit, links, page
from tests.support import free_port


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_demo_site_has_its_planted_faults_and_the_mended_copy_none(language):
    faulty, mended = (audit(demo.address(language, mended=mended)) for mended in (False, True))
    assert {group.check for group in faulty.groups} == {group.check for group in audit(demo.address("en")).groups}
    assert (len(faulty.groups), faulty.groups[0].check, faulty.score) == (29, "link-internal-broken", 49)
    assert ([group.check for group in mended.groups], mended.score) == (["https-missing"], 96)


def test_blocking_ai_crawlers_costs_nothing(serve):
    open_, closed = (
        audit(serve({"/": page(), "/robots.txt": f"User-agent: GPTBot\nDisallow: {path}"}).url) for path in ("", "/")
    )
    assert (closed.score, len(closed.groups)) == (open_.score, len(open_.groups) + 1)


@pytest.mark.usefixtures("either_storage")
def test_what_changed_since_the_last_audit(serve, company):
    web = serve({"/": page(links("/a", "/b"), h1=""), "/a": page(title="Nul\0"), "/b": page(h1="")})

    def audited(**options):
        audits.record(company.id, report := audit(web.url, **options))
        return report

    assert audited().changes is None
    web.routes["/"] = page(links("/a", "/b", "/gone"))
    partial = audited(pages=2)  # it does not see /b, and so cannot call it fixed
    assert (partial.changes.fixed["h1-missing"], partial.changes.new["link-internal-broken"]) == (1, 1)
    assert "h1-missing" not in audited().changes.new
    latest = [audited() for _ in range(4)][-1]
    stored = audits.recent(company.id)
    assert (len(stored), audits.load(company.id, stored[0].id)) == (5, latest)
    assert audits.load(companies.sample().id, stored[0].id) is None
    companies.erase(company.id)
    assert audits.recent(company.id) == []


@pytest.mark.parametrize("language", LANGUAGES)
def test_exports_keep_a_sites_text_as_text(serve, language):
    title = "=1+1 &lt;img src=x&gt;&lt;script&gt;go()&lt;/script&gt;"
    report = audit(serve({"/": page('<a href="/gone">&lt;iframe&gt;</a>', title=title)}).url)
    html = LexborHTMLParser(export.as_html(report, language))
    assert html.css("script, img, iframe, link, [src], [href]") == []
    assert "=1+1 <img src=x>" in html.css_first(".seo-preview").text()
    fixes, findings, pages, _ = load_workbook(io.BytesIO(export.as_workbook(report, language)))
    assert (fixes.max_row, findings.max_row) == (len(report.groups) + 1, len(report.findings) + 1)
    assert fixes["E2"].value == report.groups[0].say("fix").text(language)
    assert (pages["I2"].value[:4], pages["I2"].data_type) == ("=1+1", "s")


def test_the_command_gives_a_line_for_each_url_in_order(serve, glassdesk):
    web = serve({"/": page(title=None)})
    dead, found, sample = glassdesk("audit", f"127.0.0.1:{free_port()}", web.host, "demo", "--json").records
    assert (dead["pages"], dead["score"], found["pages"], sample["pages"]) == (0, None, 1, 6)
    assert {"check": "title-missing", "severity": "error", "url": web.url}.items() <= found["findings"][0].items()


def test_the_command_asks(serve, glassdesk):
    web = serve({"/": page(links("/a")), "/a": page()})
    [record] = glassdesk("audit", web.url, "--ask", "Có liên kết hỏng không?", "--json").records
    assert ("0 liên kết hỏng" in record["answer"], record["pages"], web.paths.count("/a")) == (True, 2, 1)


@pytest.mark.parametrize(
    "arguments", [["demo", "ftp://a.example"], ["demo", "--pages", "10001"], ["demo", "--output", "a.pdf"]]
)
def test_bad_input_gets_one_line(glassdesk, arguments):
    done = glassdesk("audit", *arguments, check=False)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
