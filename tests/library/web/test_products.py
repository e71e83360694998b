import json
import random

import pytest

from agents.library.web.merging import blocks_of
from agents.library.web.page import read_page
from tests.library.web.pages import SITE, blocks, cards, listed, summary, table, texts

DISHES = [("Leek Soup", "$6"), ("Fish Pie", "$14.50"), ("Plum Tart", "$7")]
LONG = "Made each morning from whatever our growers bring us, and served until it runs out."
TEMPLATES = {
    "one line": "<p>{name} - {price}</p>",
    "leader dots": "<p>{name}........{price}</p>",
    "in brackets": "<p>【{name} {price}】</p>",
    "line breaks": "{name} {price}<br>",
    "price first": "<li>{price} – {name}</li>",
    "spans": '<li><span class="a">{name}</span><span class="b">{price}</span></li>',
    "bold lead": "<p><b>{name}</b> with bread, butter and a pickle {price}</p>",
    "filtered": '<div class="menu-item filter-mains"><div><a href="#">{name}</a><span>{price}</span></div></div>',
    "in a submenu": '<div class="sub-menu"><h4>{name}</h4><p>{price}</p></div>',
    "definitions": "<dt>{name}</dt><dd>{price}</dd>",
    "card": f"<div><img src=a.png><h3>{{name}}</h3><p>{LONG}</p><p>{{price}}</p><a href=/x>Buy now</a></div>",
    "card, price above": f"<div><div><b>{{price}}</b></div><div><h3>{{name}}</h3><p>{LONG}</p></div></div>",
    "card with a brand": "<div><h5>Oak Kitchen</h5><p><a href=/p>{name}</a></p><p>{price}</p></div>",
    "no boxes": f"<h3>{{name}}</h3><p>{LONG}</p><ul><li>Serves two</li></ul><p>{{price}}</p>",
    "price after a sentence": f"<p>{{name}}</p><p>{LONG} {{price}}</p>",
    "price after a description": "<p>{name}<br>Served hot in a deep bowl with warm bread {price}</p>",
    "struck": "<div><h3>{name}</h3><p><del>$99</del> {price}</p></div>",
    "old price by its class": '<div><h3>{name}</h3><span class="old-price">$3</span><span>{price}</span></div>',
    "sale": "<div><h3>{name}</h3><p>Regular price $99</p><p>Sale price {price}</p><p>Save $5</p></div>",
    "shown twice": '<div><span class="tag">{price}</span><h3>{name}</h3><p>Fresh.</p><button>{price}</button></div>',
    "table": "<tr><td>{name}</td><td>{price}</td></tr>",
}


@pytest.mark.parametrize("template", TEMPLATES)
def test_each_price_goes_with_its_name(template):
    items = "".join(TEMPLATES[template].format(name=name, price=price) for name, price in DISHES)
    holder = "table" if template == "table" else "div"
    found = blocks(f"<section><h2>Suppers</h2><{holder}>{items}</{holder}></section>")
    assert summary(found) == [f"{name} {price}" for name, price in DISHES]
    assert {card["category"] for card in cards(found)} == {"Suppers"}


@pytest.mark.parametrize("seed", range(25))
def test_wrappers_spacing_and_order_change_nothing(seed):
    chance = random.Random(seed)
    first, second = ["Smoked", "Roast", "Wild", "Spiced", "Baked"], ["Trout", "Beets", "Duck", "Pears", "Lentils"]
    dishes = [
        (f"{one} {other}", f"${chance.randint(2, 90)}.{chance.choice(['00', '50'])}")
        for one in first
        for other in second
    ]
    dishes = chance.sample(dishes, chance.randint(3, 12))
    template = TEMPLATES[chance.choice([name for name in TEMPLATES if name != "table"])].replace(
        "><", ">\n  <" if seed % 2 else "><"
    )
    depth = chance.randint(0, 4)
    items = "".join(
        "<div>" * depth + template.format(name=name, price=price) + "</div>" * depth for name, price in dishes
    )
    assert listed(f"<h2>Suppers</h2><div>{items}</div>") == [f"{name} {price}" for name, price in dishes]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("Latte S $3 M $4 L $5", ["Latte [S] $3", "Latte [M] $4", "Latte [L] $5"]),
        ("Latte $3 small / $4 large", ["Latte [small] $3", "Latte [large] $4"]),
        ("Latte $3 / $4 / $5", ["Latte $3 - $5"]),
        ("Studio Plan $10/month or $100/year", ["Studio Plan [month] $10/month", "Studio Plan [year] $100/year"]),
        ("Trim $8, Wash and Dry $12", ["Trim $8", "Wash and Dry $12"]),
        ("Dumplings // 6 for $5.50", ["Dumplings [6 pcs] $5.50"]),
        ("12 - Fish Pie $9", ["Fish Pie $9"]),
        ("Hot Stone Massage - 60 minutes: from $80", ["Hot Stone Massage [60 minutes] from $80"]),
        ("Gội đầu dưỡng sinh: chỉ từ 120k", ["Gội đầu dưỡng sinh chỉ từ 120k"]),
        ("牛肉麵：NT$ 180", ["牛肉麵 NT$ 180"]),
        ("Free delivery on orders over $50", []),
        ("We charge a $20 fee if you cancel late.", []),
        ("Add bacon +$2", []),
        ("The oak desk costs $410.", []),
        ("Subtotal: $45.00", []),
        ("Our 4K Camera", []),
    ],
)
def test_a_line(line, expected):
    assert listed(f"<p>{line}</p>", path="menu") == expected


def test_a_subtitle_is_no_category_and_a_wrapped_name_is_whole():
    drinks = "<h2>Drinks</h2><h4>No refills</h4><p>Cola $2</p><p>Hot Cocoa with<br>Whipped Cream $4</p>"
    assert [(card["name"], card["category"]) for card in cards(blocks(drinks))] == [
        ("Cola", "Drinks"),
        ("Hot Cocoa with Whipped Cream", "Drinks"),
    ]


def test_a_price_set_in_pieces():
    plan = (
        '<div><h3>{}</h3><div><span class="s">$</span><span class="n">{}</span>'
        '<sup>99</sup><span class="u">/month</span></div></div>'
    )
    assert listed(plan.format("Solo", 9) + plan.format("Studio", 29)) == ["Solo $9.99 /month", "Studio $29.99 /month"]


def test_variants_listed_under_their_product():
    found = listed(
        "<div><h3>Sauna</h3><p>Adult - $30</p><p>Child with a paying adult - $10</p></div>"
        "<div><h3>Float</h3><div><span class=a>60 min</span><span class=b>$50</span></div>"
        "<div><span class=a>90 min</span><span class=b>$70</span></div></div>"
    )
    assert found == [
        "Sauna [Adult] $30",
        "Sauna [Child with a paying adult] $10",
        "Float [60 min] $50",
        "Float [90 min] $70",
    ]


def test_a_label_that_every_dish_has_is_a_variant():
    dishes = [("Pad Thai", 9), ("Fried Rice", 8), ("Red Curry", 11)]
    found = listed("".join(f"<h3>{name}</h3><p>Tofu ${price}</p><p>Prawn ${price + 2}</p>" for name, price in dishes))
    assert found[:3] == ["Pad Thai [Tofu] $9", "Pad Thai [Prawn] $11", "Fried Rice [Tofu] $8"]


def test_a_matrix_of_divs():
    rows = [("Van", "City", "Coast"), ("Comet", "$40", "$55"), ("Meteor", "$60", "$75")]
    found = listed("".join(f"<div>{''.join(f'<div>{cell}</div>' for cell in row)}</div>" for row in rows))
    assert found == ["Comet [City] $40", "Comet [Coast] $55", "Meteor [City] $60", "Meteor [Coast] $75"]


def test_a_column_of_names_beside_a_column_of_prices():
    names, prices = ("".join(f"<p>{text}</p>" for text in column) for column in zip(*DISHES, strict=True))
    assert listed(f"<div>{names}</div><div>{prices}</div>") == [f"{name} {price}" for name, price in DISHES]


def test_figures_without_a_sign_are_prices_only_in_a_price_list():
    items = "".join(f"<p>{name} {price}</p>" for name, price in [("Scone", 4), ("Bun", 3), ("Pasty", 7), ("Loaf", 12)])
    assert listed(items, path="menu") == ["Scone 4", "Bun 3", "Pasty 7", "Loaf 12"]
    assert listed(items, path="about") == []
    assert listed("".join(f"<p>Step {n}</p>" for n in range(1, 6)), path="menu") == []


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (["|Small|Large", "Mocha|3.50|4.50"], ["Mocha [Small] 3.50", "Mocha [Large] 4.50"]),
        (["STT|Dịch vụ|Đơn vị|Giá (nghìn đồng)", "1|Trám răng|Răng|200"], ["Trám răng 200k/răng"]),
        (["Tea|$2|Cake|$4", "Milk|$1|Pie|$5"], ["Tea $2", "Cake $4", "Milk $1", "Pie $5"]),
        (["rowspan=2>Pizza|Thin crust|$9", "Deep pan|$11"], ["Pizza [Thin crust] $9", "Pizza [Deep pan] $11"]),
        (["|Solo|Crew", "Users|1|9", "Price|$5|$20"], ["Solo $5", "Crew $20"]),
        (
            ["Dog Boarding|1 Dog|2 Dogs|3 Dogs", "Per Day|£45|£70|POA"],
            ["Dog Boarding [Per Day, 1 Dog] £45", "Dog Boarding [Per Day, 2 Dogs] £70"],
        ),
        (["Breed|Price from", "Collie|£45"], ["Collie from £45"]),
        (["Costume|Size|Price", "Elf|16|$35"], ["Elf [16] $35"]),
        (["Item|Old price|Sale price", "Lamp|$40|$30"], ["Lamp $30"]),
        (
            ["Service|Price", "Check-up|Free", "Crown|On request", "Filling|$90"],
            ["Check-up Free", "Crown", "Filling $90"],
        ),
        (["房型|平日|假日", "雙人房|2,000|2,400"], ["雙人房 [平日] 2,000", "雙人房 [假日] 2,400"]),
    ],
)
def test_a_table(rows, expected):
    assert listed(table(*rows)) == expected


def test_a_card_keeps_its_description_link_and_picture():
    card = (
        '<div><a href="/p/{0}"><img src="data:," data-src="/{0}.jpg">'
        "<h3>{0}</h3></a><p>Hand made.</p><p>$9</p>{1}</div>"
    )
    first, second = cards(
        blocks(card.format("Mug", "<button>Add to cart</button>") + card.format("Jug", "<p>Sold out</p>"))
    )
    assert first == {
        "name": "Mug",
        "price": "$9",
        "description": "Hand made.",
        "link": f"{SITE}p/Mug",
        "picture": f"{SITE}Mug.jpg",
    }
    assert second["availability"] == "out of stock"


def test_a_products_own_page_is_named_by_its_heading():
    assert listed("<h1>Ash Stool</h1><div><p>Colour</p><p>Natural finish</p><div><p>$80</p></div></div>") == [
        "Ash Stool $80"
    ]


def test_services_without_a_price_but_not_reasons_to_choose_us():
    section = "<section><h2>{}</h2>{}</section>"
    tiles = lambda *names: "".join(f"<div><span>💎</span><h3>{name}</h3><p>{LONG}</p></div>" for name in names)  # noqa: E731
    found = blocks(
        section.format("Our Services", tiles("Root Canals", "Braces", "Whitening"))
        + section.format("Why choose us", tiles("Gentle Hands", "Late Opening", "New Chairs"))
    )
    assert summary(found) == ["Root Canals", "Braces", "Whitening"]
    assert cards(found)[0]["description"] == LONG


@pytest.mark.parametrize("path", ["blog/best-cafes", "shipping-policy"])
def test_prices_in_articles_and_policies_stay_text(path):
    found = blocks("<p>Blue Door - $4</p><p>Corner House - $5</p>", path=path)
    assert (summary(found), texts(found)) == ([], ["Blue Door - $4", "Corner House - $5"])


def script(item):
    return f'<script type="application/ld+json">{json.dumps(item)}</script>'


def test_structured_data():
    offers = [
        {"name": size, "price": price, "priceCurrency": "EUR"} for size, price in (("250 g", "8.5"), ("1 kg", 28))
    ]
    dish = {
        "@type": "MenuItem",
        "name": "Pho",
        "offers": {"price": "65.000", "availability": "https://schema.org/SoldOut"},
    }
    head = script(
        {
            "@graph": [
                {"@type": "Product", "name": "Ember Beans - Oak Barn", "offers": offers},
                {"@type": "WebSite", "name": "Oak Barn"},
            ]
        }
    )
    head += script(
        {"@type": "Menu", "hasMenuSection": {"@type": "MenuSection", "name": "Noodles", "hasMenuItem": [dish]}}
    )
    body = (
        '<div itemscope itemtype="https://schema.org/Product"><meta itemprop="name" content="Kettle">'
        '<div itemprop="offers" itemscope><meta itemprop="price" content="30"></div></div>'
    )
    found = blocks(body, head + '<script type="application/ld+json">{broken</script>')
    assert summary(found) == ["Ember Beans [250 g] 8.50", "Ember Beans [1 kg] 28", "Pho 65,000", "Kettle 30"]
    assert cards(found)[0]["currency"] == "EUR"
    assert (cards(found)[2]["category"], cards(found)[2]["availability"]) == ("Noodles", "out of stock")


def test_open_graph():
    tags = {"og:title": "Wool Hat", "product:price:amount": "19.00", "product:price:currency": "GBP"}
    assert listed("<p>Warm.</p>", head="".join(f'<meta property="{k}" content="{v}">' for k, v in tags.items())) == [
        "Wool Hat 19"
    ]


def test_the_price_on_show_outranks_stale_markup():
    head = script({"@type": "Product", "name": "Ash Stool", "description": "Three legs.", "offers": {"price": 60}})
    assert cards(blocks("<h1>Ash Stool</h1><p>$80</p>", head)) == [
        {"name": "Ash Stool", "price": "$80", "description": "Three legs."}
    ]


def site(**pages):
    return blocks_of([read_page(html, SITE + path) for path, html in pages.items()])


def test_a_card_is_merged_with_its_own_page():
    shop = "<h2>Seats</h2>" + "".join(
        f"<div><a href=/{n}><h3>{n} Stool</h3></a><p>$80</p></div>" for n in ("Ash", "Elm")
    )
    ash, _ = cards(site(shop=shop, Ash="<div><h1>Ash stool</h1><p>$80.00</p><p>Three legs, no nails.</p></div>"))
    assert ash == {
        "name": "Ash Stool",
        "price": "$80",
        "category": "Seats",
        "description": "Three legs, no nails.",
        "link": f"{SITE}Ash",
    }


def test_lunch_and_dinner_prices_are_variants_but_a_contradiction_is_kept_for_the_owner():
    menu = "<h1>{}</h1><p>Fish Pie {}</p><p>Tea $2</p>"
    assert summary(site(a=menu.format("Lunch Menu", "$9"), b=menu.format("Dinner Menu", "$12"))) == [
        "Fish Pie [Lunch] $9",
        "Tea $2",
        "Fish Pie [Dinner] $12",
    ]
    assert summary(site(a=menu.format("Welcome", "$9"), b=menu.format("Menu", "$12"))) == [
        "Fish Pie $9",
        "Tea $2",
        "Fish Pie $12",
    ]


def test_days_of_the_week_are_variants_of_their_heading():
    body = "<h2>Cabin Stay</h2><p>Weekdays (Sun-Thu): for two to ten guests with breakfast $150</p><p>Weekend $180</p>"
    assert listed(body) == ["Cabin Stay [Weekdays (Sun-Thu)] $150", "Cabin Stay [Weekend] $180"]


@pytest.mark.parametrize("heading", ["Clear Pricing for Everyone", "Choose your supper", "Made with love."])
def test_a_slogan_is_no_category(heading):
    items = "".join(TEMPLATES["card"].format(name=name, price=price) for name, price in DISHES)
    assert [card.get("category") for card in cards(blocks(f"<div><h2>{heading}</h2>{items}</div>"))] == [None] * 3


def test_a_cards_title_outranks_the_label_above_it():
    titles = {"60 minutes": "Massage", "90 minutes": "Massage", "Half Day": "Package", "Blowdry": "Add-on"}
    card = '<div><p>{}</p><h3 class="title">{}</h3><p>${}</p></div>'
    body = "".join(card.format(label, title, 50 + 7 * n) for n, (title, label) in enumerate(titles.items()))
    assert listed(body)[-1] == "Blowdry $71"


def test_a_site_that_lists_nothing_has_the_subjects_of_its_product_pages():
    pages = [read_page(f"<h1>{name}</h1><p>{LONG}</p>", f"{SITE}products/{n}") for n, (name, _) in enumerate(DISHES)]
    assert summary(blocks_of(pages)) == [name for name, _ in DISHES]
    priced = read_page("<p>Rye Bread - $6</p><p>Oat Loaf - $5</p>", SITE)
    assert summary(blocks_of([priced, *pages])) == ["Rye Bread $6", "Oat Loaf $5"]
