"""An email's text as HTML. Its paragraphs become cards, price lists, boxes and a button by how they are written."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any, Literal, NamedTuple
from urllib.parse import urlsplit

from markupsafe import Markup, escape

from agents.core.locales import DATA
from agents.marketing.check.evidence import wording_of
from agents.marketing.state import Card, Design, Email

_COLOUR = "#1f4e5f"  # for a company whose own is not known
_BULLET = re.compile(r"[-•*–·] +")
_DASH = re.compile(r" [–—-] |： ?|: ")
_BUTTON = re.compile(r"([^\n.。]{2,40}?)(?:: |： ?)(https?://\S+?)[.。]?")
_LINK = re.compile(r"https?://[^\s<>\"，。）]*[^\s<>\"，。）.,;:!?)]")
_LONGEST_HEADING = 60
_MOST_LUMINANCE = 1.05 / 4.5 - 0.05


class PriceRow(NamedTuple):
    text: str
    price: str = ""
    card: Card | None = None


@dataclass(frozen=True)
class Paragraph:
    kind: Literal["text", "card", "highlight", "button"]
    heading: str = ""  # or a card's name, or a button's label
    price: str = ""
    lines: tuple[str, ...] = ()
    rows: tuple[PriceRow, ...] = ()
    picture: str = ""
    link: str = ""


def html(email: Email) -> str:
    if email.plain:
        return str(_template("plain.html").render(email=email))
    import mrml

    colour = email.design.colour if re.fullmatch(r"#[0-9a-fA-F]{6}", email.design.colour) else _COLOUR
    source = _template("designed.mjml").render(
        email=email, blocks=_paragraphs(email.body, email.design), colour=_darkened(colour)
    )
    source = re.sub(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]", "", source)  # XML has no such characters
    # By default, MJML links to the web fonts that it knows.
    return mrml.to_html(source, render_options=mrml.RenderOptions(fonts={})).content


def preview(email: Email, sites: Collection[str]) -> tuple[str, int]:
    """The HTML for the app's own page, and the number of pictures left out because they are not on these sites."""
    hosts = {_host(site) for site in sites}
    design = email.design
    elsewhere = {
        one
        for one in (design.logo, *(card.picture for card in design.cards))
        if _picture(one) and _host(one) not in hosts
    }
    cards = tuple(
        card.model_copy(update={"picture": ""}) if card.picture in elsewhere else card for card in design.cards
    )
    shown = design.model_copy(update={"cards": cards, "logo": "" if design.logo in elsewhere else design.logo})
    # The browser enforces this policy on redirects too.
    origins = " ".join(
        f"{scheme}://{www}{host}"
        for host in sorted(hosts)
        for scheme in ("http", "https")
        for www in ("", "www.")
        if re.fullmatch(r"[\w.-]+(:\d+)?", host)
    )
    policy = f"img-src data: {origins}; font-src 'none'; media-src 'none'; frame-src 'none'; connect-src 'none'"
    head = (
        f'<head><meta http-equiv="Content-Security-Policy" content="{policy}">'
        '<meta http-equiv="x-dns-prefetch-control" content="off"><meta name="referrer" content="no-referrer">'
    )
    page = html(email.model_copy(update={"design": shown})).replace("<head>", head, 1)
    # A browser may connect to a link's host as soon as the pointer is over it.
    return re.sub(r'(<a\b[^>]*?) href="', r'\1 title="', page), 0 if email.plain else len(elsewhere)


@lru_cache(maxsize=8)  # the emails of a mail merge mostly have the same body
def _paragraphs(body: str, design: Design) -> list[Paragraph]:
    cards = sorted(design.cards, key=lambda card: -len(card.name))
    return [
        _paragraph(paragraph.strip(), cards, design.highlights) for paragraph in body.split("\n\n") if paragraph.strip()
    ]


def _paragraph(paragraph: str, cards: list[Card], highlights: tuple[str, ...]) -> Paragraph:
    if button := _BUTTON.fullmatch(paragraph):
        return Paragraph("button", button[1], link=button[2])
    all_lines = paragraph.split("\n")
    listed = next((at for at, line in enumerate(all_lines) if _BULLET.match(line)), len(all_lines))
    lines = all_lines[:listed]
    rows = tuple(_row(_BULLET.sub("", line, 1) if _BULLET.match(line) else line, cards) for line in all_lines[listed:])
    first = _row(lines[0], cards) if lines else None
    if first and first.card and not first.price.endswith((".", "。", "!", "！")):
        rows = tuple(_variant_row(row.text) for row in rows)
        return Paragraph(
            "card",
            first.text,
            first.price,
            tuple(lines[1:]),
            rows,
            _picture(first.card.picture),
            _web_address(first.card.link),
        )
    said = " ".join(wording_of(paragraph))
    is_highlight = any(" ".join(wording_of(text)) in said for text in highlights)
    has_heading = lines and len(all_lines) > 1 and len(lines[0]) <= _LONGEST_HEADING and lines[0][-1] in ":：?？"
    heading = lines.pop(0) if has_heading else ""
    return Paragraph("highlight" if is_highlight else "text", heading, lines=tuple(lines), rows=rows)


def _row(line: str, cards: list[Card]) -> PriceRow:
    """A line such as "Latte (Large) – $5" is split into the product and its price."""
    for card in cards:
        if line.casefold().startswith(card.name.casefold()) and (
            rest := re.fullmatch(rf"( \(.*?\))?(?:(?:{_DASH.pattern})(.+))?", line[len(card.name) :])
        ):
            return PriceRow(line[: len(card.name)] + (rest[1] or ""), rest[2] or "", card)
    return PriceRow(line)


def _variant_row(line: str) -> PriceRow:
    *label, price = re.split(r" [–—] |：", line)
    return PriceRow(" – ".join(label), price) if label else PriceRow(line)


def _linked(text: str) -> Markup:
    parts: list[Markup] = []
    end = 0
    for link in _LINK.finditer(text):
        parts += [escape(text[end : link.start()]), Markup('<a href="{0}">{0}</a>').format(link[0])]
        end = link.end()
    return Markup("").join([*parts, escape(text[end:])]).replace("\n", Markup("<br/>"))


def _web_address(link: str) -> str:
    return link if re.match(r"https?://[^\s\"<>]+$", link) else ""


def _picture(link: str) -> str:
    """The link, unless it is an SVG, which Gmail and Outlook do not draw."""
    return "" if link.partition("?")[0].lower().endswith(".svg") else _web_address(link)


def _host(link: str) -> str:
    try:
        return urlsplit(link).netloc.lower().removeprefix("www.")
    except ValueError:
        return ""


def _darkened(colour: str) -> str:
    """The colour, darkened until white text on it has the contrast of 4.5 that WCAG asks for."""
    channels = [float(value) for value in bytes.fromhex(colour[1:])]
    while _luminance(channels) > _MOST_LUMINANCE:
        channels = [channel * 0.95 for channel in channels]
    return "#" + bytes(map(int, channels)).hex()


def _luminance(channels: list[float]) -> float:
    weights = 0.2126, 0.7152, 0.0722
    return float(sum(w * ((c / 255 + 0.055) / 1.055) ** 2.4 for w, c in zip(weights, channels, strict=True)))


@cache
def _template(name: str) -> Any:
    from jinja2 import Environment, FileSystemLoader

    environment = Environment(loader=FileSystemLoader(DATA / "email"), autoescape=True)
    environment.filters |= {"linked": _linked, "address": _web_address, "picture": _picture}
    return environment.get_template(name)
