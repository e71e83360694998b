"""Built-in's writer: the documents' own sentences and rows, inside frames that differ by tone and purpose."""

import re
from dataclasses import dataclass
from itertools import groupby
from string import Formatter
from typing import Any

from agents.core.locales import grammar
from agents.library import lexicon
from agents.library.lexicon import lower
from agents.marketing.facts import Fact
from agents.marketing.products import Product
from agents.marketing.state import Brief, Draft, Findings, Manner, Strategy
from agents.marketing.strategy import relation
from agents.marketing.words import WORDS

_PREVIEW = 110  # characters


@dataclass
class Composer:
    brief: Brief
    findings: Findings
    strategy: Strategy
    manner: Manner

    def __post_init__(self) -> None:
        self.frames: dict[str, Any] = grammar("email_frames", self.findings.language)
        self.gap: str = self.frames["gap"]
        self.products = self.findings.products
        self.priced = {part for p in self.products for part in p.fact.with_antecedents()}
        self.blanks = self._blanks()

    def draft(self) -> Draft:
        *body, call = self.parts().values()
        subject, *alternatives = self._filled(
            self.frames["subject"][self.findings.purpose] + self.frames["subject"]["any"]
        )
        emoji = f" {self.frames['emoji'][self.findings.purpose]}" * self.manner.emoji
        return Draft(
            subject=subject + emoji,
            alternatives=alternatives[:2],
            preview=self._preview(),
            body="\n\n".join(filter(None, body)),
            call_to_action=call,
        )

    def parts(self) -> dict[str, str]:
        """The body's paragraphs by their part in it, the call to action last."""
        hello = self.frames["hello"].get(relation(self.brief), "") if self.manner.brevity < 2 else ""
        opening = self.gap.join([*self._filled([hello]), self._frame("opening", self.findings.purpose)])
        writers = {"products": self._products, "points": self._points, "story": self._story, "offer": self._offer}
        sections = {name: writers[name]() for name in dict.fromkeys([*self.strategy.structure, *writers])}
        return {"opening": opening + " ✨" * self.manner.emoji, **sections, "call": self._call()}

    def _products(self) -> str:
        lead = (
            self._frame("bridge", "products") if self.products and self.findings.purpose in ("story", "offer") else ""
        )
        listed = bool(self.manner.bullet) and len({product.fact for product in self.products}) > 1
        lines = list(dict.fromkeys(self._product(product, listed=listed) for product in self.products))
        if listed:
            return "\n".join(filter(None, [lead, *(f"{self.manner.bullet} {line}" for line in lines)]))
        return "\n".join(filter(None, [lead, "\n\n".join(lines)]))

    def _product(self, product: Product, *, listed: bool) -> str:
        fact, colon = product.fact, self.frames["colon"]
        if not fact.passage.cells:
            told = self._joined(fact.with_antecedents())
            if lower(product.name) in lower(told):
                return told if fact.text[-1] not in ".。" or not listed else told
            return (
                f"{product.name}{colon}{told}"
                if len(told) > 40
                else f"{product.name}{self.frames['dash']}{product.price_text}"
            )
        cells = [(head, value) for head, value in fact.passage.cells[1:] if not WORDS.has("back_office", head)]
        prices = [(head, value) for head, value in cells if _is_price(head, value)]
        details = [
            value if WORDS.has("describing", head) or not head else f"{head}{colon}{value}"
            for head, value in cells
            if (head, value) not in prices
        ]
        price = self.frames["comma"].join(
            value if len(prices) == 1 and not WORDS.found("periods", head) else f"{value} ({head})"
            for head, value in prices
        )
        headline = self.frames["dash"].join(filter(None, [product.name, price]))
        if self.manner.brevity > 1 or len(self.products) > 12 or (listed and self.manner.brevity) or not details:
            return headline
        stop = self.frames["stop"]
        described = (stop + self.gap).join(_capital(detail.rstrip(".。")) for detail in details[:4]) + stop
        return f"{headline}\n{'  ' * listed}{described}"

    def _points(self) -> str:
        points = [fact for fact in self._of("point") if fact not in self.priced]
        keep = (len(points), 2, 0)[min(self.manner.brevity, 2)] + (self.findings.purpose == "news")
        kept = {part for fact in points[:keep] for part in fact.with_antecedents()} - self.priced
        first = {paragraph: rank for rank, paragraph in reversed(list(enumerate(f.paragraph for f in points)))}
        ordered = sorted(kept, key=lambda fact: (first[fact.paragraph], _place(fact)))
        groups = [self._joined(list(group)) for _, group in groupby(ordered, lambda fact: fact.paragraph)]
        if not groups or self.findings.purpose == "news":
            return "\n\n".join(groups)
        if len(groups) > 1 and self.manner.bullet:
            return "\n".join([self._frame("bridge", "points"), *(f"{self.manner.bullet} {group}" for group in groups)])
        return self.gap.join(groups)

    def _story(self) -> str:
        story, leading = self._of("story"), self.findings.purpose == "story"
        if not story or (self.manner.brevity and not leading):
            return ""
        paragraphs = [self._joined(list(group)) for _, group in groupby(story, lambda fact: fact.paragraph)]
        told = "\n\n".join(paragraphs[: 1 if self.manner.brevity else None])
        return told if leading else f"{self._frame('bridge', 'story')}{self.gap}{told}"

    def _offer(self) -> str:
        offers = [fact for fact in self._of("offer") if fact not in self.priced]
        groups = [self._joined(list(group)) for _, group in groupby(offers, lambda fact: fact.paragraph)]
        if len(groups) > 1 and self.manner.bullet:
            groups = [f"{self.manner.bullet} {group}" for group in groups]
        gives = any(lexicon.WORDS.has("benefit", fact.text) for fact in offers)
        lead = self._frame("bridge", "offer") if gives and self.findings.purpose != "offer" else ""
        return "\n".join(filter(None, [lead, *groups]))

    def _call(self) -> str:
        lead = self._frame("call", "invitation" if self.findings.purpose == "invitation" else "lead")
        contact = next((fact for fact in self._of("contact") if fact not in self.priced), None)
        if contact is None:
            return f"{lead}{self.gap}{self._frame('call', 'reply')}"
        if WORDS.opens("responding", contact.text) and not contact.leans and len(contact.text) < 160:
            return f"{lead}{self.gap}{self._joined([contact])}"
        ways = {
            "phone" if f.kind == "phone" else "mail" if "@" in f.value else "page": f.text
            for f in reversed(contact.figures)
            if f.kind in ("link", "phone")
        }
        return f"{lead}{self.gap}{self._filled(self.frames['call']['ways'], ways)[0]}"

    def _preview(self) -> str:
        cells = self.products[0].fact.passage.cells if len(self.products) == 1 else []
        described = [value for head, value in cells[1:] if WORDS.has("describing", head) and len(value) > 8]
        if described and self.findings.purpose in ("product", "invitation") and len(described[0]) <= _PREVIEW:
            return _capital(described[0].rstrip(".。")) + str(self.frames["stop"])
        return self._filled(self.frames["preview"][self.findings.purpose])[0]

    def _blanks(self) -> dict[str, str]:
        blanks = {"company": self.findings.company, "you": self.manner.address or " "}
        if len(self.products) == 1:
            blanks |= {"name": self.products[0].name, "price": self.products[0].price_text}
            if sum(figure.kind == "money" for figure in self.products[0].fact.figures) > 1:
                del blanks["price"]  # it would be only one of several
        elif self.products:
            blanks |= {"first": self.products[0].name, "second": self.products[1].name}
            blanks |= {"more": " "} if len(self.products) > 2 else {"only": " "}
        for fact in self._of("offer")[:1]:
            if saving := WORDS.pattern("headline_saving").search(lower(fact.text)):
                blanks["saving"] = _small(fact.text[saving.start() : saving.end()])
                blanks["offered"] = fact.products[0] if len(fact.products) == 1 else ""
        for fact in self._of("story")[:1]:
            blanks["customer"] = (re.split("[:：] ?", fact.heading)[1:] or [""])[0]
        for fact in self._of("point")[:1]:
            blanks["heading"] = (
                fact.heading if 2 <= len(fact.heading) <= 32 and self.findings.company not in fact.heading else ""
            )
        return blanks

    def _frame(self, kind: str, name: str) -> str:
        return self._filled(self.frames[kind][name][self.manner.tone])[0]

    def _filled(self, frames: str | list[str], more: dict[str, str] | None = None) -> list[str]:
        """Those of the frames whose every blank has a value. `more` and `only` are conditions, and show nothing."""
        values = self.blanks | (more or {})
        return [
            _capital(frame.format_map(values | {"more": "", "only": ""}))
            for frame in ([frames] if isinstance(frames, str) else frames)
            if frame and all(values.get(blank) for _, blank, *_ in Formatter().parse(frame) if blank)
        ]

    def _of(self, role: str) -> list[Fact]:
        return [fact for fact in self.findings.facts if fact.role == role]

    def _joined(self, facts: list[Fact]) -> str:
        stop = self.frames["stop"]
        texts = (_capital(fact.text) for fact in facts)
        return self.gap.join(
            text if re.search('[.!?。！？]["”)]?$', text) else text.rstrip(";；,") + stop for text in texts
        )


def _is_price(head: str, value: str) -> bool:
    return len(value) < 40 and (
        lexicon.WORDS.has("price", head) or bool(lexicon.WORDS.found("currencies", value) and re.search(r"\d", value))
    )


def _place(fact: Fact) -> int:
    return _place(fact.previous) + 1 if fact.previous else 0


def _capital(text: str) -> str:
    first = text.split(" ")[0]
    return text[0].upper() + text[1:] if first.islower() and not re.search("[./@]", first) else text


def _small(text: str) -> str:
    return text[0].lower() + text[1:]
