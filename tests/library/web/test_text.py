import random

import pytest

from agents.core.locales import Problem
from agents.library.readers import read
from tests.library.web.pages import blocks, table, texts


def saved(html):
    return read("page.html", html.encode()).blocks


@pytest.mark.parametrize(
    ("css", "element"),
    [
        ("", '<p style="display: none">'),
        ("", '<p style="color:red;VISIBILITY:hidden">'),
        ("", "<p hidden>"),
        ("", '<p style="color: white">'),
        ("body{background:url(a.png)}", '<p style="color:#123;background-color:#112233">'),
        ("", '<p class="d-none">'),
        (".old{display:none}", '<p class="old">'),
        ("/* a */ h2, div > #draft { display: none !important }", '<p id="draft">'),
    ],
)
def test_hidden_text_is_held_back(css, element):
    found = saved(f"<style>{css}</style><div><p>We make desks.</p>{element}Use the code STAFF60.</p></div>")
    assert [(block.text, block.hold) for block in found] == [
        ("We make desks.", ""),
        ("Use the code STAFF60.", "hidden"),
    ]


@pytest.mark.parametrize(
    ("head", "body"),
    [
        ("", '<div class="tab-pane" style="display:none">{}</div>'),
        ("", '<div class="slider"><div style="display:none">{}</div></div>'),
        ("", '<button aria-controls="x">Open</button><p>Hello there.</p><div id="x" hidden>{}</div>'),
        ("", '<div class="hidden md:block">{}</div>'),
        ("<style>div{background:#222}</style>", '<div style="color:#fff">{}</div>'),
        ("<style>.part{display:none}.part.on{display:block}</style>", '<div class="part">{}</div>'),
        ("<style>@media (max-width: 600px){.wide{display:none}}</style>", '<div class="wide">{}</div>'),
        ("<style>.extra{display:none}</style><script>$('.extra').show()</script>", '<div class="extra">{}</div>'),
    ],
)
def test_what_a_visitor_can_open_is_content(head, body):
    assert "We close at six." in texts(blocks(body.format("We close at six."), head))


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("$89<sup>99</sup>", "$89.99"),
        ("$410<sup>1</sup>", "$410¹"),
        ("<sup>$</sup>89", "$89"),
        ('$89<span class="cents">50</span>', "$89.50"),
        ('<span style="text-decoration:line-through">$480</span> $410', "$410"),
        ('<span class="gone">$480</span> $410', "$410"),
        ("<s>$480</s>$410", "$410"),
        ("<span>$4</span><span>10</span>", "$410"),
    ],
)
def test_a_figure_is_read_as_it_is_shown(written, shown):
    [block] = saved(
        f"<style>.gone{{text-decoration:line-through}}</style><p>The desk costs {written} in any colour.</p>"
    )
    assert block.text == f"The desk costs {shown} in any colour."


def test_the_frame_and_its_ornaments_are_dropped():
    found = blocks(
        '<nav><a href="/">Home</a><a href="/a">Our story</a></nav>'
        '<div class="cookie-bar">We bake cookies on your device.</div>'
        '<div class="mini-cart"><p>Ash Stool</p><p>$80</p></div><h2>Care</h2><div>💎</div><p>✨ Oil it once a year.</p>'
        '<a href="/b">Learn More →</a><p>Lorem ipsum dolor sit amet.</p><p>{{ title }}</p><h2>Gallery</h2>'
        '<footer><p>Call <a href="tel:1">(415) 555-0142</a></p><p>© 2027 Oak Barn. All rights reserved.</p></footer>'
    )
    assert [block.text for block in found if block.level != 1] == ["Care", "Oil it once a year.", "Call (415) 555-0142"]


@pytest.mark.parametrize(
    "html",
    [
        "<dl><dt>Saturday</dt><dd>11:30-9:00</dd></dl>",
        '<div><span class="d">Saturday</span><span class="t">11:30-9:00</span></div>',
        "<h4>Saturday</h4><p>11:30-9:00</p><p>Come early on match days.</p>",
        "<p><b>Saturday:</b><br>11:30-9:00</p>",
        table("Friday|11:00-9:00", "Saturday|11:30-9:00"),
    ],
)
def test_a_label_stays_with_its_value(html):
    assert "Saturday: 11:30-9:00" in texts(blocks(html))


@pytest.mark.parametrize(
    "template",
    [
        "<details><summary>{}</summary><p>{}</p></details>",
        (
            '<div><div><button>{}</button><span class="i">+</span></div>'
            '<div style="display:none" class="collapse">{}</div></div>'
        ),
        "<h3>{}</h3><p>{}</p>",
        "<p><b>Q: {}</b> A: {}</p>",
    ],
)
def test_questions_keep_their_answers(template):
    pairs = [
        ("Do you deliver?", "Yes, on Fridays."),
        ("Can I pay by card?", "Cash only, sorry."),
        ("Is there parking?", "Behind the barn."),
    ]
    html = (
        "<div>"
        + "".join(template.format(*pair) for pair in pairs)
        + "</div><h2>Ready to order?</h2><p>Come and see us.</p>"
    )
    assert [block.cells for block in blocks(html) if block.cells] == [
        [("question", q), ("answer", a)] for q, a in pairs
    ]


def test_a_page_in_two_languages_is_read_in_one():
    found = blocks('<div><p lang="vi">Chúng tôi làm bàn gỗ.</p><p lang="en">We make desks.</p></div>', lang="vi")
    assert texts(found) == ["Chúng tôi làm bàn gỗ."]


def test_a_saved_tables_columns_are_left_for_the_library_to_judge():
    [row] = saved(table("Product|Our cost|Price", "Lamp|$12|$30"))
    assert row.cells == [("Product", "Lamp"), ("Our cost", "$12"), ("Price", "$30")]


def test_deep_nesting_is_read_and_endless_nesting_refused():
    assert [block.text for block in saved("<div>" * 1500 + "We make desks." + "</div>" * 1500)] == ["We make desks."]
    with pytest.raises(Problem, match="too deeply nested"):
        saved("<div>" * 50_000 + "We make desks.")


@pytest.mark.parametrize("seed", range(40))
def test_any_soup_of_tags_is_read_or_refused(seed):
    chance = random.Random(seed)
    tags = [
        "div",
        "p",
        "h1",
        "h3",
        "b",
        "span",
        "sup",
        "li",
        "a",
        "del",
        "nav",
        "footer",
        "table",
        "tr",
        "td",
        "th",
        "dt",
    ]
    attributes = [
        "",
        "",
        ' class="price"',
        ' class="title"',
        " hidden",
        " rowspan=3",
        " colspan=2",
        ' href="/x"',
        ' lang="vi"',
    ]
    words = [
        "Tea",
        "Small",
        "$4",
        "$",
        "12.50",
        "99",
        "/month",
        "Price",
        "Why?",
        "-",
        "(",
        ":",
        "Our Services",
        "Free",
        "元",
        ".",
    ]
    pieces = [
        lambda: f"<{chance.choice(tags)}{chance.choice(attributes)}>",
        lambda: f"</{chance.choice(tags)}>",
        lambda: " ".join(chance.choices(words, k=chance.randint(1, 3))),
        lambda: "<br>",
    ]
    found = blocks("".join(chance.choice(pieces)() for _ in range(600)), path="menu")
    assert all(block.text.strip() for block in found)
