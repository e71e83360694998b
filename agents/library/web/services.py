"""Products and services without a price: titles under a heading such as "What we do", or pages of their own."""

from collections import defaultdict
from collections.abc import Iterator

from agents.core.prices import prices_in
from agents.crawler import urls
from agents.library.columns import role_of
from agents.library.web.layout import NAMED, PLAIN, Layout, Line
from agents.library.web.links import as_words
from agents.library.web.listing import LONGEST_DESCRIPTION, ProductListing, as_one_text
from agents.library.web.short_texts import WORDS, is_interface_text, is_name, is_variant, trimmed, word_count

_FEWEST = 3


def listings_in(layout: Layout, taken: set[Line]) -> list[ProductListing]:
    lines = [line for line in layout.lines if not line.zone]
    found: list[ProductListing] = []
    taken = set(taken)
    for at, line in enumerate(lines):
        if (
            line not in taken
            and not line.is_control
            and len(line.text) < 70
            and WORDS.is_all("services_heading", trimmed(line.text))
        ):
            listed = list(_listed(_section(lines, at), taken))
            taken.update(own for listing in listed for own in listing.lines)
            found += listed
    return found


def _section(lines: list[Line], at: int) -> list[Line]:
    """The lines under a heading. If it is a small label above a larger heading, those under the larger."""
    heading, following = lines[at], lines[at + 1 : at + 300]
    if following and following[0].level < min(heading.level, 4):
        heading, *following = following
    if heading.level == PLAIN or WORDS.has("facilities", heading.text):
        return []
    end = next((box.end for box in heading.box.outwards() if box.end - heading.at > _FEWEST + 1), 0)
    section = []
    for line in following:
        if line.at >= end or line.level <= heading.level or (line.is_title and WORDS.has("other_section", line.text)):
            break
        section.append(line)
    return section


def _listed(section: list[Line], taken: set[Line]) -> Iterator[ProductListing]:
    """The most prominent titles that share a style, if most of them could name a service."""
    styles = defaultdict(list)
    for line in section:
        if line.is_title or (line.is_item and word_count(line.text) <= 6):
            styles[line.level, line.box.style].append(line)
    alike = [
        titles
        for _, titles in sorted(styles.items(), key=lambda item: (item[0][0], item[1][0].at))
        if len(titles) >= _FEWEST
    ]
    if (
        not alike
        or any(line in taken for line in section)
        or sum(map(_names_a_service, alike[0])) < len(alike[0]) * 0.7
    ):
        return
    for title, following in zip(alike[0], [*alike[0][1:], None], strict=True):
        stop = following.at if following else section[-1].at + 1
        cards = [box for box in title.box.outwards() if sum(map(box.holds, alike[0])) == 1]
        card = cards[-1] if cards else title.box
        end = card.end if card.end > title.at + 1 or title.level > NAMED else stop
        if _names_a_service(title):
            details = _details([line for line in section if title.at < line.at < min(end, stop)], title)
            listing = ProductListing(
                trimmed(title.text), description=as_one_text([trimmed(line.text) for line in details])
            )
            listing.link, listing.picture, listing.lines = title.link or card.link, card.picture, [title, *details]
            yield _with_stated_price(listing)


def _names_a_service(line: Line) -> bool:
    return _is_service_name(trimmed(line.text))


def _is_service_name(name: str) -> bool:
    is_praise = WORDS.has("sentence", name) or WORDS.has("other_section", name) or WORDS.has("praise", name)
    return (
        is_name(name)
        and word_count(name) <= 9
        and not (is_praise or is_variant(name) or role_of(name) in ("detail", "variant", "category"))
    )


def _details(lines: list[Line], title: Line) -> list[Line]:
    found: list[Line] = []
    room = LONGEST_DESCRIPTION
    for line in lines:
        if (found and (room := room - len(line.text)) < 0) or line.level <= min(title.level, NAMED):
            break
        if (
            not is_interface_text(line.text)
            and not (line.is_control and line.link != title.link)
            and not line.text.isdigit()
        ):
            found.append(line)
    return found


def _with_stated_price(listing: ProductListing) -> ProductListing:
    """Take the price from a description that says "from $80"."""
    text = listing.description
    if len(spans := prices_in(text)) == 1 and (
        spans[0].price.is_from or WORDS.has("costs", text[: spans[0].start][-25:])
    ):
        listing.price, listing.amount = text[spans[0].start : spans[0].end], spans[0].price.amount
    return listing


def subject_of(layout: Layout, url: str, title: str) -> ProductListing | None:
    """The product or service that a page in a folder such as /products/ describes, named by its main heading."""
    folder = urls.path(url).removesuffix("index.html").rstrip("/").rpartition("/")[0] if url else ""
    if not WORDS.has("product_folder", as_words(folder)):
        return None
    lines = [line for line in layout.lines if not (line.zone or line.is_control)]
    heading = next((line for line in lines if line.level == 1), None)
    name = trimmed(heading.text) if heading else title
    below = (line for line in lines if line.at > (heading.at if heading else -1) and line.level == PLAIN)
    description = next((line.text for line in below if word_count(line.text) > 8), "")
    if not _is_service_name(name):
        return None
    return ProductListing(
        name, description=description if len(description) < LONGEST_DESCRIPTION else "", link=url, url=url
    )
