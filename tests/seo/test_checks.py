"""Every check, on a site that trips it and on a near miss that does not."""

import gzip
import json
import random
from typing import NamedTuple

import pytest

from agents.core.locales import LANGUAGES
from agents.seo.checks import CHECKS
from tests.seo.sites import Route, audit, found, links, moved, page, sitemap


class Case(NamedTuple):
    check: str
    trips: dict | str  # routes, or just the home page
    passes: dict | str
    where: str = "/"  # the paths on which the fault stands


def headed(head):
    return page(head=head)


def sent(body=None, **headers):
    return {"/": Route(body or page(), headers={name.replace("_", "-"): value for name, value in headers.items()})}


def to(route, **more):
    """The home page links to /a."""
    return {"/": page(links("/a"), title="The home page here"), "/a": route} | {f"/{k}": v for k, v in more.items()}


def robots(text, **more):
    return to(page(), **more) | {"/robots.txt": text}


def meta(name, content):
    return f'<meta name="{name}" content="{content}">'


def canonical(*hrefs):
    return headed("".join(f'<link rel="canonical" href="{href}">' for href in hrefs))


def hreflang(*pairs, **options):
    tags = (f'<link rel="alternate" hreflang="{code}" href="{href}">' for code, href in map(str.split, pairs))
    return page(head="".join(tags), **options)


def ld(*blocks):
    texts = (
        block if isinstance(block, str) else json.dumps({"@context": "https://schema.org"} | block) for block in blocks
    )
    return headed("".join(f'<script type="application/ld+json">{text}</script>' for text in texts))


def pair(a, b):
    return {"/": page(links("/a", "/b"), title="The home page here"), "/a": a, "/b": b}


def chain(length):
    return {f"/{n or ''}": page(links(f"/{n + 1}" if n < length else "/")) for n in range(length + 1)}


def hops(count):
    return to(moved("/h1"), **{f"h{n}": moved(f"/h{n + 1}") for n in range(1, count)}, **{f"h{count}": page()})


def mapped(listing, **more):
    return to(page(links("/")), **more) | {"/sitemap.xml": listing}


def text(seed, changed=0, han=False):
    chance = random.Random(seed)
    words = [chr(0x4E00 + chance.randrange(900)) if han else f"word{chance.randrange(900)} " for _ in range(300)]
    return page(f"<main>{''.join(words[changed:] + words[:changed][::-1])}</main>")


ALL, HOME, A = "User-agent: *\n", "{origin}/", "{origin}/a"
NOINDEX = headed(meta("ROBOTS", "NoIndex, follow"))
ABOUT = meta("description", "A description that is long enough to tell people what the page is about.")
ENGLISH = "<p>We have cooked for the town since 2018, and you can order from our kitchen or at the door.</p>" * 4
VIETNAMESE = "<p>Từ năm 2018, chúng tôi nấu phở và sủi cảo bên bờ sông, giao hàng miễn phí mỗi ngày.</p>" * 4
BUSY = Route(status=429, headers={"Retry-After": "0"})
PICTURE = '<img src="/i.png" alt="">'
OPEN_GRAPH = "".join(f'<meta property="og:{name}" content="x">' for name in ("title", "description", "image"))
PAIR = f"en {HOME}", f"vi {A}"

CASES = [
    Case("fetch-failed", to(lambda request: None), to(Route(status=404)), "/a"),
    Case("http-client-error", to(Route(status=403)), to(BUSY), "/a"),
    Case("http-server-error", to(BUSY), to(Route(status=410)), "/a"),
    Case("http-server-error", to(Route(status=500)), page(PICTURE), "/a"),
    Case("soft-404", {"/": page(), "/robots.txt": "", "*": moved("/")}, {"/": page(), "*": Route(page(), 404)}),
    Case("redirect-broken", to(moved("/b"), b=moved("/a")), to(moved("b"), b=page()), "/a"),
    Case("redirect-broken", hops(11), hops(10), "/a"),
    Case("redirect-broken", to(Route(status=302)), to(Route(status=204)), "/a"),
    Case("redirect-broken", to(moved("http://[oops")), to(moved("mailto:a@example.com")), "/a"),
    Case("redirect-chain", hops(2), hops(1), "/a"),
    Case("redirect-temporary", to(moved("/a/", 302)), to(moved("/login", 302)), "/a"),
    Case("redirect-temporary", to(moved("/a/", 307)), to(moved("/a/", 308)), "/a"),
    Case("meta-refresh", *(headed(f'<meta http-equiv="Refresh" content="{c}">') for c in ("0;URL='/a'", "30"))),
    Case("meta-refresh", sent(Refresh="5; url=/a"), sent(Refresh="5; url=/")),
    Case("response-slow", to(Route(page(), delay=0.85)), to(page()), "/a"),
    Case("html-too-large", page("x" * 2_200_000), page("x" * 1_900_000)),
    Case(
        "html-uncompressed",
        page("x" * 11_000),
        sent(gzip.compress(page("x" * 11_000).encode()), Content_Encoding="gzip"),
    ),
    Case("content-type-wrong", sent(Content_Type="text/plain"), sent("About <html>", Content_Type="text/plain")),
    Case("content-type-wrong", sent(Content_Type=None), sent(Content_Type="application/xhtml+xml")),
    Case("robots-unreachable", robots(Route(status=500)), robots(Route(status=403)), "/robots.txt"),
    Case("robots-unreachable", robots(lambda request: None), robots(moved("/robots.txt")), "/robots.txt"),
    Case(
        "robots-blocks-site",
        robots("User-agent: googlebot/2.1\nDisallow: /"),
        robots("User-agent: Google\nDisallow: /"),
    ),
    Case("robots-blocks-site", robots(f"\ufeff{ALL}Disallow: /*"), robots(f"{ALL}Disallow: /\nAllow: /$")),
    Case("robots-invalid", robots(f"Disallow: /x\n{ALL}"), robots(f"Sitemap: {HOME}s\n{ALL}Disallow:"), "/robots.txt"),
    Case("robots-invalid", robots(f"{ALL}Disallow /x"), robots(f"# no colon\n{ALL}Host: x"), "/robots.txt"),
    Case("robots-invalid", robots(f"{ALL}Allow: x"), robots(f"{ALL}Disallow: *.pdf"), "/robots.txt"),
    Case("robots-invalid", robots(page()), robots(Route(ALL, headers={"Content-Type": "text/html"})), "/robots.txt"),
    Case("robots-invalid", robots(ALL + "#\n" * 260_000), robots(ALL + "#\n" * 250_000), "/robots.txt"),
    Case("robots-unsupported-rule", robots(f"{ALL}Noindex: /a"), robots(f"{ALL}Clean-param: a"), "/robots.txt"),
    Case(
        "robots-blocks-ai-crawlers",
        robots("User-agent: ClaudeBot\nDisallow: /"),
        robots(f"{ALL}Disallow: /"),
        "/robots.txt",
    ),
    Case(
        "robots-blocks-page", robots(f"{ALL}Disallow: /a$"), robots(f"{ALL}Disallow: /a\nAllow: /a\nDisallow: /A"), "/a"
    ),
    Case(
        "robots-blocks-resource",
        *({"/": page(PICTURE), "/robots.txt": f"{ALL}Disallow: /*.{e}"} for e in ("png", "gif")),
    ),
    Case("noindex", NOINDEX, headed(meta("bingbot", "noindex") + meta("robots", "max-image-preview:none"))),
    Case(
        "noindex", sent(X_Robots_Tag=["otherbot: nofollow", "none"]), sent(X_Robots_Tag="otherbot: nofollow, noindex")
    ),
    Case("noindex", *(sent(X_Robots_Tag=f"unavailable_after: Fri, 25 Jun {y} 15:00:00 PST") for y in (2010, 2049))),
    Case("noindex", page(meta("googlebot", "noindex")), page(f"<!-- {meta('robots', 'noindex')} -->")),
    Case("noindex-hidden-by-robots", robots("User-agent: Googlebot\nDisallow: /a", a=NOINDEX), to(NOINDEX), "/a"),
    Case("page-nofollow", headed(meta("robots", "none")), NOINDEX),
    Case("snippet-restricted", headed(meta("robots", "max-snippet: 0")), headed(meta("robots", "max-snippet:-1"))),
    Case("sitemap-missing", {"*": page()}, mapped(sitemap("/"))),
    Case("sitemap-invalid", mapped(sitemap("/?a&b")), mapped(gzip.compress(sitemap().encode())), "/sitemap.xml"),
    Case("sitemap-invalid", robots(f"Sitemap: {HOME}s"), robots(f"Sitemap: {HOME}s", s=f"{HOME}\n{A}\n"), "/s"),
    Case("sitemap-invalid", mapped('<!DOCTYPE u [<!ENTITY e "x">]><urlset/>'), mapped("<rss/>"), "/sitemap.xml"),
    Case("sitemap-too-large", *(mapped(sitemap(*["/"] * n)) for n in (50_001, 50_000)), "/sitemap.xml"),
    Case("sitemap-url-invalid", mapped(sitemap("a.html")), mapped(sitemap(f"\n {A} ")), "/sitemap.xml"),
    Case("sitemap-url-not-indexable", mapped(sitemap("/b"), b=moved("/a")), mapped(sitemap("/a")), "/b"),
    Case("sitemap-url-not-indexable", *(mapped(sitemap("/b"), b=canonical(to)) for to in (A, "/b")), "/b"),
    Case("sitemap-omits-page", mapped(sitemap("/")), mapped(sitemap("/"), a=NOINDEX), "/a"),
    Case("canonical-missing", page(f'<link rel="canonical" href="{HOME}">'), sent(Link=f'<{HOME}>; rel="canonical"')),
    Case(
        "canonical-conflict",
        sent(canonical(HOME), Link=f"</x,y>; rel=preload, <{A}>; rel=canonical"),
        canonical(HOME, "/"),
    ),
    Case("canonical-invalid", canonical(f"{HOME}#top"), canonical("/")),
    Case("canonical-invalid", canonical(""), page()),
    Case("canonical-relative", canonical("/"), canonical(HOME)),
    Case("canonical-target-bad", {"/": canonical(A), "/a": NOINDEX}, {"/": canonical(A), "/a": page()}),
    Case("canonical-target-bad", canonical(A), canonical("https://elsewhere.example/")),
    Case(
        "canonical-chain", {"/": canonical(A), "/a": moved("/b"), "/b": page()}, {"/": canonical(A), "/a": canonical(A)}
    ),
    Case(
        "canonical-to-home",
        to(canonical(HOME)),
        {"/": canonical(HOME) + links("/a"), "/a": canonical(HOME) + links("/a")},
        "/a",
    ),
    Case("canonical-elsewhere", canonical("https://elsewhere.example/"), canonical("{origin}")),
    Case(
        "head-ended-early", headed(f"<div></div>{ABOUT}"), headed(f"{ABOUT}<noscript>{PICTURE}</noscript>{ABOUT}<div>")
    ),
    Case("head-ended-early", headed(PICTURE + ABOUT), page(ABOUT)),
    Case("metadata-outside-head", page(ABOUT), page('<svg><title>Icon</title></svg><meta itemprop="a" content="b">')),
    Case("title-missing", page("<svg><title>Icon</title></svg>", title=None), page()),
    Case("title-missing", page(title="&nbsp; "), to(Route(page(title=None), 404))),
    Case("title-multiple", headed("<title>Two</title>"), page("<svg><title>Icon</title></svg>")),
    Case("title-long", page(title="咖" * 31), page(title="e\u0302\u0301" * 60)),
    Case("title-vague", page(title="Untitled Document"), page(title="灯笼厨房菜")),
    Case("title-duplicate", pair(page(title="Our Menu"), page(title="our  menu")), pair(page(), NOINDEX), "/a /b"),
    Case("title-duplicate", pair(page(), page()), pair(*[hreflang(f"en {A}", "vi {origin}/b")] * 2), "/a /b"),
    Case("description-missing", headed(meta("description", " ")), headed(meta("Description", "Some"))),
    Case("description-multiple", headed(ABOUT * 2), headed(ABOUT + meta("og:description", "Other"))),
    Case("description-length", headed(meta("description", "x" * 49)), headed(meta("description", "咖" * 25))),
    Case("description-length", headed(meta("description", "咖" * 81)), page()),
    Case("description-duplicate", pair(headed(ABOUT), headed(ABOUT)), pair(page(), page()), "/a /b"),
    Case("h1-missing", page(h1="<h1> </h1>"), page(h1='<h1><img src="data:," alt="Logo"></h1>')),
    Case("h1-missing", page(h1="<template><h1>Later</h1></template>"), page("<script>go()</script>", h1="")),
    Case("heading-empty", page("<h2><script>go()</script></h2>"), page('<h2><img src="data:," alt="Logo"></h2>')),
    Case("heading-level-skipped", page("<h3>Three</h3>"), page("<h2>a</h2><h3>b</h3><h1>c</h1>")),
    Case("content-empty", page("<noscript>Turn it on</noscript><script>go()</script>", h1=""), page(PICTURE, h1="")),
    Case(
        "content-duplicate",
        pair(page("<nav>a</nav>Same"), page("<nav>b</nav>Same")),
        pair(text(1), text(1, 3)),
        "/a /b",
    ),
    Case("content-near-duplicate", pair(text(1), text(1, 9)), pair(text(1), text(1, 70)), "/a /b"),
    Case("content-near-duplicate", pair(text(1, han=True), text(1, 9, han=True)), pair(text(1), text(1)), "/a /b"),
    Case(
        "keyword-stuffing", page(title="Cheap shoes, cheap shoes, CHEAP shoes"), page(title="Tea, green tea, iced tea")
    ),
    Case("keyword-stuffing", page(f'<img alt="{"北京烤鸭 " * 3}">'), page('<img alt="黑咖啡、白咖啡、牛奶咖啡">')),
    Case("viewport-missing", headed(meta("viewport", "width=980")), headed(meta("Viewport", "Width = Device-Width"))),
    Case("charset-problem", sent(Content_Type="text/html"), sent(f"\ufeff{page('�')}", Content_Type="text/html")),
    Case(
        "charset-problem",
        headed('<meta charset="gbk">'),
        sent(headed('<meta charset="gb18030">'), Content_Type="text/html; charset=gb2312"),
    ),
    Case("lang-missing-or-invalid", page(lang="vn"), page(lang="zh-Hans-CN")),
    Case("lang-missing-or-invalid", page(lang="en_US"), page(lang="es-419")),
    Case("lang-mismatch", page(VIETNAMESE), page(VIETNAMESE, lang="vi-VN")),
    Case("lang-mismatch", hreflang(f"zh {HOME}", body=ENGLISH), page(ENGLISH[:90], lang="vi")),
    Case(
        "lang-mismatch",
        page("<p>我们在水边烹制河粉和饺子。</p>" * 20),
        page("<p>私たちは水辺で料理を作ります。</p>" * 20, lang="ja"),
    ),
    *(
        Case("hreflang-code-invalid", hreflang(f"{bad} {HOME}"), hreflang(f"{good} {HOME}"))
        for bad, good in [
            ("vn", "VI"),
            ("en-UK", "en-gb"),
            ("en_US", "X-Default"),
            ("es-419", "zh-Hans"),
            ("eng", "zh-Hant-TW"),
        ]
    ),
    Case("hreflang-url-relative", hreflang("en /"), hreflang(f"en {HOME}")),
    Case("hreflang-self-missing", hreflang(f"vi {A}"), hreflang(*PAIR)),
    Case(
        "hreflang-code-conflict", hreflang(f"en {HOME}", f"EN {A}"), hreflang(f"en {HOME}", f"en {HOME}", f"vi {HOME}")
    ),
    Case(
        "hreflang-return-missing",
        {"/": hreflang(*PAIR), "/a": page()},
        {"/": hreflang(*PAIR), "/a": Route(page(), headers={"Link": f'<{HOME}>; rel="alternate"; hreflang="en"'})},
    ),
    Case(
        "hreflang-return-missing",
        {"/": hreflang(*PAIR), "/a": hreflang(f"vi {A}")},
        mapped(f'<urlset xmlns:x="x"><url><loc>{A}</loc><x:link hreflang="en" href="{HOME}"/></url></urlset>')
        | {"/": hreflang(*PAIR)},
    ),
    Case("hreflang-target-bad", {"/": hreflang(*PAIR), "/a": NOINDEX}, {"/": hreflang(*PAIR), "/a": hreflang(*PAIR)}),
    Case("link-internal-broken", to(moved("/gone")), to(Route(status=401))),
    Case("link-internal-broken", to(lambda request: None), robots(f"{ALL}Disallow: /a", a=Route(status=404))),
    Case("link-internal-redirect", hops(1), to(page())),
    Case("link-fragment-missing", page(links("#nowhere")), page(links("#", "#TOP", "#!x", "#/x", "#:~:text=a"))),
    Case(
        "link-fragment-missing",
        {"/": page(links("/a#Giá")), "/a": page('<p id="giá">')},
        {"/": page(links("/a#gi%C3%A1", "/a#n")), "/a": page('<p id="giá"><a name="n"></a>')},
    ),
    Case(
        "link-uncrawlable",
        page('<a onclick="go()">Shop</a>'),
        page('<a>Soon</a><a href="tel:1" onclick="go()">Call</a>'),
    ),
    Case("link-uncrawlable", page(links("http://")), page(links("mailto:a@example.com", ""))),
    Case(
        "link-text-missing",
        page(f'<a href="/">{PICTURE}</a>'),
        page('<a href="/" aria-label="Home"></a><a href="/"><img alt="Logo"></a>'),
    ),
    Case("link-text-generic", page('<a href="/">Xem thêm »</a>'), page('<a href="/">Read more about tea</a>')),
    Case(
        "link-internal-nofollow",
        *(page(f'<a href="{href}" rel="noopener NOFOLLOW">It</a>') for href in ("/", "https://elsewhere.example")),
    ),
    Case(
        "page-orphan",
        mapped(sitemap("/b"), b=page(links("/b"))),
        mapped(sitemap("/", "/b"), a=moved("/b"), b=page()),
        "/b",
    ),
    Case("page-dead-end", to(page(links("#top", "https://elsewhere.example"))), to(page(links("/"))), "/a"),
    Case("page-too-deep", chain(5), chain(4), "/5"),
    *(
        Case("url-untidy", *({"/": page(links(path)), path: page()} for path in (bad, good)), bad)
        for bad, good in [
            ("/a%20b", "/Ph%E1%BB%9F_B"),
            ("/a//b", "/a?to=http://b"),
            ("/a/a/a", "/a/a"),
            ("/a?PHPSESSID=1", "/a?side=1"),
        ]
    ),
    Case(
        "image-alt-missing",
        page("<img src=/i.png>"),
        page('<img alt><img role="presentation"><img aria-label="A dog">'),
    ),
    Case(
        "resource-broken",
        page('<picture><source srcset="/i.png 2x"></picture>'),
        {"/": page(PICTURE), "/i.png": Route(status=403)},
    ),
    Case(
        "resource-broken",
        headed('<script src="/a.js"></script>'),
        {"/": page(PICTURE), "/i.png": lambda request: Route(status=500 if request.command == "HEAD" else 200)},
    ),
    Case(
        "image-heavy",
        *(
            {"/": page(PICTURE), "/i.png": Route(b"x" * n, headers={"Content-Length": None})}
            for n in (520_000, 490_000)
        ),
    ),
    Case(
        "image-size-missing",
        page('<img width="5" style="max-height: 5px">'),
        page('<img width=5 height=5><img style="aspect-ratio: 2">'),
    ),
    Case("structured-data-syntax", ld('{"a": NaN}'), ld("[]", {"@type": "Article"})),
    Case(
        "structured-data-incomplete",
        ld({"@type": "Product", "name": "Tea"}),
        ld({"@type": "Product", "name": "Tea", "offers": {"price": 1}}),
    ),
    Case(
        "structured-data-incomplete",
        ld('{"@type": "Article"}'),
        ld({"@graph": [{"@type": "Organization"}, {"@id": "#a"}]}),
    ),
    Case(
        "structured-data-incomplete",
        ld({"@graph": [{"@type": ["Restaurant"], "name": "A"}]}),
        ld({"@type": "Article", "about": {"@type": "Event"}}),
    ),
    Case("open-graph-missing", headed(OPEN_GRAPH.replace("image", "type")), headed(OPEN_GRAPH)),
    Case("favicon-missing", headed('<link rel="icon" href="/i.png">'), {"/": page(), "/favicon.ico": "icon"}),
    Case(
        "favicon-missing",
        {"*": Route(page(), headers={"Content-Type": "text/html"})},
        {"/": headed('<link rel="Shortcut Icon" href="/i.png">'), "/i.png": "icon"},
    ),
]
TESTED_BELOW = {"https-missing", "tls-invalid", "mixed-content", "host-variants-split", "link-to-local-address"}
TESTED_BELOW |= {"link-external-broken"}


def routes_of(site):
    return site if isinstance(site, dict) else {"/": site}


def assert_found(report, check, paths):
    assert found(report, check) == paths
    for group in report.groups:
        for said in [*map(group.say, ("title", "why", "fix")), *group.findings[0].evidence]:
            assert len({said.text(language) for language in LANGUAGES}) == len(LANGUAGES)


def test_all_90_checks_are_tested():
    assert len(CHECKS) == 90
    assert {case.check for case in CASES} | TESTED_BELOW == set(CHECKS)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.check)
def test_trips(case, serve):
    assert_found(audit(serve(routes_of(case.trips)).url), case.check, case.where.split())


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.check)
def test_passes(case, serve):
    assert found(audit(serve(routes_of(case.passes)).url), case.check) == []


def test_https_missing(serve, certificate):
    assert_found(audit(serve({"/": page()}).url), "https-missing", ["/"])
    assert "https-missing" in audit(serve({"/": page()}, certificate()).url).passed


def test_tls_invalid(serve, certificate):
    report = audit(serve({"/": page()}, certificate("other.example")).url)
    assert_found(report, "tls-invalid", ["/"])
    assert (len(report.findings), report.score) == (1, None)
    assert "tls-invalid" in audit(serve({"/": page()}, certificate()).url).passed


def test_mixed_content(serve, certificate):
    framed, linked = page('<iframe src="http://maps.example/"></iframe>'), page(links("http://maps.example/"))
    assert_found(audit(serve({"/": framed}, certificate()).url), "mixed-content", ["/"])
    assert "mixed-content" in audit(serve({"/": linked}, certificate()).url).passed


def test_host_variants_split(pretend):
    home = "https://shop.example/"
    pretend({home: page(), "https://www.shop.example/": page()})
    assert_found(audit(home), "host-variants-split", ["/"])
    pretend({home: page(), "https://www.shop.example/": canonical(home), "http://shop.example/": moved(home)})
    assert "host-variants-split" in audit(home).passed


def test_link_to_local_address(pretend):
    asked = pretend({"https://shop.example/": page(links("http://localhost:3000/", "http://192.168.1.9/"))})
    assert_found(audit("shop.example", external=True), "link-to-local-address", ["/"])
    assert all("shop.example" in url for url in asked)
    pretend({"https://shop.example/": page(links("https://localhost.example/"))})
    assert "link-to-local-address" in audit("shop.example").passed


@pytest.mark.parametrize(("status", "broken"), [(404, True), (500, True), (403, False), (999, False)])
def test_link_external_broken(serve, configure, status, broken):
    other = serve({"/": Route(status=status)})
    configure(GLASSDESK_AUDIT_ALLOW=other.host)
    report = audit(serve({"/": page(links(other.url))}).url, external=True)
    assert_found(report, "link-external-broken", ["/"] * broken)
    assert [link for link, _ in report.unverified] == [other.url] * (not broken)


def test_noindex_is_an_error_only_where_it_cannot_be_meant(serve):
    web = serve({"/": NOINDEX + links("/a", "/b"), "/a": NOINDEX, "/b": NOINDEX})
    report = audit(f"{web.origin}/b")
    severities = {report.show(one.url): one.severity for one in report.findings if one.check == "noindex"}
    assert severities == {"/": "error", "/a": "warning", "/b": "error"}
    assert report.score <= 30


def test_a_page_that_needs_javascript_leaves_its_body_not_checked(serve):
    report = audit(serve({"/": page('<div id="app"></div><script>go()</script>', h1="")}).url)
    assert {"h1-missing", "page-dead-end", "image-alt-missing"} <= set(report.not_checked)
