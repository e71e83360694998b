"""The score, the ranking, the exports, the demo site and the command."""

import io

import pytest
from openpyxl import load_workbook
from selectolax.lexbor import LexborHTMLParser

from agents.core.locales import LANGUAGES
from agents.seo import demo, export
from tests.seo.sites import audit, links, page, sitemap
from tests.support import free_port


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_demo_site_has_its_planted_faults_and_the_mended_copy_none(language):
    faulty, mended = (audit(demo.address(language, mended=mended)) for mended in (False, True))
    assert {one.check for one in faulty.findings} == {one.check for one in audit(demo.address("en")).findings}
    assert [cause.harm for cause in faulty.causes[:4]] == ["kept_out", "kept_out", "kept_out", "broken"]
    assert (len({one.check for one in faulty.findings}), faulty.score) == (29, 49)
    assert ([cause.check for cause in mended.causes], mended.score) == (["https-missing"], 96)


def test_blocking_ai_crawlers_costs_nothing(serve):
    open_, closed = (
        audit(serve({"/": page(), "/robots.txt": f"User-agent: GPTBot\nDisallow: {path}"}).url) for path in ("", "/")
    )
    assert (closed.score, len(closed.causes)) == (open_.score, len(open_.causes) + 1)


def test_pages_kept_out_of_search_come_first_and_a_dead_page_is_one_fix(serve):
    def service(name):
        head = '<link rel="canonical" href="{origin}/services/fitting">'
        return page(links("/", "/gone"), head, title=f"{name} for your bicycle", h1=f"<h1>{name}</h1>")

    names = {f"/services/{name.lower()}": service(name) for name in ("Fitting", "Repair", "Hire")}
    hidden = page(links("/"), '<meta name="robots" content="noindex">')
    routes = {
        "/": page(links(*names, "/gone", "/cart")),
        "/cart": hidden,
        "/sitemap.xml": sitemap("/", *names, "/gone"),
    }
    report = audit(serve(routes | names).url)
    first, second, *rest = report.causes
    assert (first.check, len(first.findings), second.check) == ("canonical-wrong-page", 2, "link-internal-broken")
    assert {one.check for one in second.effects} == {"http-client-error", "sitemap-url-not-indexable"}
    assert {"sitemap-url-not-indexable", "canonical-elsewhere"}.isdisjoint(cause.check for cause in rest)
    assert [second.in_template(case) for case in second.cases] == [True]
    assert next(cause.harm for cause in rest if cause.check == "noindex") == "cosmetic"


def test_a_page_that_sells_comes_before_one_that_does_not(serve):
    hidden = page(links("/"), '<meta name="robots" content="noindex">')
    priced = hidden + "<p>A full tune-up costs $60.</p>"
    report = audit(serve({"/": page(links("/history", "/tune-up")), "/history": hidden, "/tune-up": priced}).url)
    assert [report.show(one.url) for one in report.causes[0].findings] == ["/tune-up", "/history"]


@pytest.mark.parametrize("language", LANGUAGES)
def test_exports_keep_a_sites_text_as_text(serve, language):
    title = "=1+1 &lt;img src=x&gt;&lt;script&gt;go()&lt;/script&gt;"
    prose = "We sell &lt;script&gt; tags and other things to put on pages, all year round."
    report = audit(serve({"/": page(f'<a href="/gone">&lt;iframe&gt;</a><p>{prose}</p>', title=title)}).url)
    html = LexborHTMLParser(export.as_html(report, language))
    assert html.css("script, img, iframe, link, [src], [href]") == []
    assert "=1+1 <img src=x>" in html.css_first(".seo-preview").text()
    fixes, findings, pages, *_ = load_workbook(io.BytesIO(export.as_workbook(report, language)))
    assert (fixes.max_row, findings.max_row) == (len(report.causes) + 1, len(report.findings) + 1)
    assert fixes["E2"].value == report.causes[0].wording("fix").text(language)
    assert (pages["I2"].value[:4], pages["I2"].data_type) == ("=1+1", "s")


def test_the_command_gives_a_line_for_each_url_in_order(serve, glassdesk):
    web = serve({"/": page(title=None)})
    dead, found, sample = glassdesk("audit", f"127.0.0.1:{free_port()}", web.host, "demo", "--json").records
    assert (dead["pages"], dead["score"], found["pages"], sample["pages"]) == (0, None, 1, 6)
    assert {"check": "title-missing", "severity": "error", "url": web.url}.items() <= found["findings"][0].items()
    assert {"kind": "title", "code": "<title>Contact | Lantern Kitchen</title>"}.items() <= next(
        fix for fix in sample["fixes"] if fix["kind"] == "title" and fix["url"].endswith("/contact")
    ).items()


def test_the_command_asks(serve, glassdesk):
    web = serve({"/": page(links("/a")), "/a": page()})
    [record] = glassdesk("audit", web.url, "--ask", "Trang chủ có liên kết hỏng không?", "--json").records
    assert ("0 liên kết hỏng" in record["answer"], record["pages"], web.paths.count("/a")) == (True, 2, 1)


@pytest.mark.parametrize(
    "arguments", [["demo", "ftp://a.example"], ["demo", "--pages", "10001"], ["demo", "--output", "a.pdf"]]
)
def test_bad_input_gets_one_line(glassdesk, arguments):
    done = glassdesk("audit", *arguments, check=False)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)


def test_a_page_with_two_addresses_is_named_once(serve):
    home = page('<a href="/index.html">Home</a><img src="/a.png">')
    report = audit(serve({"/": home, "/index.html": home}).url)
    places = {cause.check: [report.show(url) for url in cause.cases[0].urls] for cause in report.causes}
    assert places["image-alt-missing"] == ["/"]
    assert {one.url for one in report.findings if one.check == "image-alt-missing"} == {row.url for row in report.rows}
