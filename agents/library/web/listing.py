"""A product as one page lists it."""

from dataclasses import dataclass, field
from decimal import Decimal

from agents.library.blocks import Block
from agents.library.tables import row_text
from agents.library.web.layout import Line

LONGEST_DESCRIPTION = 500


@dataclass(eq=False)
class ProductListing:
    name: str
    variant: str = ""
    price: str = ""  # as shown; a service may have none
    amount: Decimal | None = None
    currency: str = ""
    description: str = ""
    link: str = ""
    picture: str = ""
    is_sold_out: bool = False
    category: str = ""
    headings: list[str] = field(default_factory=list)  # those above it, the nearest first
    url: str = ""  # of the page
    lines: list[Line] = field(default_factory=list)  # its source; emptied once the page is read

    def as_block(self) -> Block:
        cells = {
            "name": self.name,
            "variant": self.variant,
            "price": self.price,
            "currency": self.currency,
            "category": self.category,
            "description": self.description,
            "availability": "out of stock" if self.is_sold_out else "",
        }
        worded = [(heading, value) for heading, value in cells.items() if value]
        addresses = [(heading, value) for heading, value in (("link", self.link), ("picture", self.picture)) if value]
        return Block(row_text(worded), cells=worded + addresses, url=self.url)


def as_one_text(parts: list[str]) -> str:
    """Join lines and bullets into one text, with punctuation between them."""
    text = ""
    for part in dict.fromkeys(filter(None, parts)):
        is_chinese = text[-1:] > "\u2fff"
        if text and text[-1] not in ".!?:;,。！？：；，、":
            text += "；" if is_chinese else " " if part[0].islower() and len(text) > 40 else "; "
        elif text and not is_chinese:
            text += " "
        text += part
    return text
