"""Cases for the checks of a page's head, text and media."""

import json

from tests.seo.cases.builders import NOINDEX, PICTURE, A, Case, headed, hreflang, meta, sent, text, to
from tests.seo.sites import Route, links, page


def ld(*blocks):
    texts = (
        block if isinstance(block, str) else json.dumps({"@context": "https://schema.org"} | block) for block in blocks
    )
    return headed("".join(f'<script type="application/ld+json">{text}</script>' for text in texts))


def pair(a, b):
    return {"/": page(links("/a", "/b"), title="The home page here"), "/a": a, "/b": b}


ABOUT = meta("description", "A description that is long enough to tell people what the page is about.")
OPEN_GRAPH = "".join(f'<meta property="og:{name}" content="x">' for name in ("title", "description", "image"))

CASES = [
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
    Case("viewport-missing", headed(meta("viewport", "width=980")), headed(meta("Viewport", "Width = Device-Width"))),
    Case("charset-problem", sent(Content_Type="text/html"), sent(f"\ufeff{page('�')}", Content_Type="text/html")),
    Case(
        "charset-problem",
        headed('<meta charset="gbk">'),
        sent(headed('<meta charset="gb18030">'), Content_Type="text/html; charset=gb2312"),
    ),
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
