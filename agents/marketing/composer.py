"""Built-in's writer: the documents' own sentences and rows, inside frames that differ by tone and purpose."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from string import Formatter
from typing import Any

from agents.core.lexicon import lower
from agents.core.locales import grammar
from agents.library.figures import figures
from agents.library.words import WORDS as LIBRARY_WORDS
from agents.marketing.facts import Fact
from agents.marketing.products import Product
from agents.marketing.state import Brief, Draft, Findings, Manner, Strategy
from agents.marketing.strategy import relation
from agents.marketing.words import WORDS

_PREVIEW = 110  # characters
_SUBJECT = 70  # bytes, so that Chinese is shorter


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
            preview=self._preview(subject),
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
        if not self.products:
            return ""
        lead = self._frame("bridge", "products") if self.findings.purpose in ("story", "offer") else ""
        lines = list(dict.fromkeys(map(self._product, self.products)))
        if len(lines) > 1 and self.manner.bullet:
            told = "\n".join(f"{self.manner.bullet} {line}".replace("\n", "\n  ") for line in lines)
        else:
            told = "\n\n".join(lines)
        return f"{lead}\n{told}".strip()

    def _product(self, product: Product) -> str:
        fact, headline = (
            product.fact,
            self.frames["dash"].join(filter(None, [product.name, self._price(product.price_text)])),
        )
        if fact.passage.cells:
            return self._row(product)
        # A single product keeps the paragraph that describes it.
        beside = [f for f in self._kept if f.paragraph == fact.paragraph] if len(self.products) == 1 else []
        facts = sorted({*fact.with_antecedents(), *beside}, key=_place)
        if not _is_sentence(fact.text):  # a line of a price list
            says_more = len(fact.text) > len(headline) + 3 and lower(product.name) in lower(fact.text)
            return fact.text if says_more else headline
        told = self._joined(facts)
        if lower(product.name) in lower(told) or (
            len(self.products) == 1 and self.findings.purpose in ("product", "invitation")
        ):
            return told
        return f"{product.name}{self.frames['colon']}{told}"

    def _row(self, product: Product) -> str:
        """The name and price, and under them the rest of the row."""
        cells = [(head, value) for head, value in product.fact.passage.cells[1:] if not WORDS.has("back_office", head)]
        priced = [cell for cell in cells if LIBRARY_WORDS.has("price", cell[0])] or [
            c for c in cells if _is_amount(c[1])
        ]
        prices = [(head, self._price(value)) for head, value in priced]
        bare = len(prices) == 1 and not WORDS.found("periods", prices[0][0])
        price = self.frames["comma"].join(value if bare or not head else f"{value} ({head})" for head, value in prices)
        headline = self.frames["dash"].join(filter(None, [product.name, price]))
        details = [self._detail(head, value) for head, value in cells if (head, value) not in priced]
        terse = len(self.products) > 10 or self.manner.brevity > (len(self.products) == 1)
        return headline if terse or not details else f"{headline}\n{self.gap.join(details[:4])}"

    def _price(self, text: str) -> str:
        """4.500.000đ reads better than a price list's 4.500 nghìn đồng."""
        for pattern, spelling in self.frames["respelled"]:
            text = re.sub(pattern, spelling, text)
        return text

    @cached_property
    def _kept(self) -> list[Fact]:
        """The selling points that this length allows, the best section first, and each in its own order."""
        points = [fact for fact in self._of("point") if fact not in self.priced]
        count = (len(points), 1, 0)[min(self.manner.brevity, 2)] + 2 * (self.findings.purpose == "news")
        kept = {part for fact in points[:count] for part in fact.with_antecedents()} - self.priced
        sections = [fact.section for fact in points]
        return sorted(kept, key=lambda fact: (sections.index(fact.section), fact.paragraph, _place(fact)))

    def _points(self) -> str:
        only = self.products[0] if len(self.products) == 1 else None
        told = only.fact.paragraph if only and _is_sentence(only.fact.text) and not only.fact.passage.cells else None
        points = [fact for fact in self._kept if fact.paragraph != told]
        prose = [f for f in points if (f.products or self.findings.purpose == "news") and f.passage.kind != "item"]
        listed = self._paragraphs([fact for fact in points if fact not in prose])
        if len(listed) > 1 and self.manner.bullet:
            listed = [
                "\n".join([self._frame("bridge", "points"), *(f"{self.manner.bullet} {point}" for point in listed)])
            ]
        return "\n\n".join(filter(None, [*self._paragraphs(prose), self.gap.join(listed)]))

    def _story(self) -> str:
        story, leading = self._of("story"), self.findings.purpose == "story"
        if not story or (self.manner.brevity and not leading):
            return ""
        paragraphs = self._paragraphs(story)
        told = "\n\n".join(paragraphs[: 1 if self.manner.brevity else None])
        return told if leading else f"{self._frame('bridge', 'story')}{self.gap}{told}"

    def _offer(self) -> str:
        offers = [fact for fact in self._of("offer") if fact not in self.priced]
        groups = self._paragraphs(offers)
        if len(groups) > 1 and self.manner.bullet:
            groups = [f"{self.manner.bullet} {group}" for group in groups]
        gives = any(LIBRARY_WORDS.has("benefit", fact.text) for fact in offers)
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

    def _preview(self, subject: str) -> str:
        described = self._description()
        if (
            self.findings.purpose in ("product", "invitation")
            and 0 < len(described) <= _PREVIEW
            and described[1:] not in subject
        ):
            return _stopped(described, self.frames["stop"])
        return self._filled(self.frames["preview"][self.findings.purpose])[0]

    def _description(self) -> str:
        cells = self.products[0].fact.passage.cells if len(self.products) == 1 else []
        described = (value.rstrip(".。") for head, value in cells[1:] if WORDS.has("describing", head))
        return max((value for value in described if len(value) > 7), key=len, default="")

    def _blanks(self) -> dict[str, str]:
        blanks = {"company": self.findings.company, "you": self.manner.address or " "}
        if len(self.products) == 1:
            blanks |= {"name": self.products[0].name, "price": self._price(self.products[0].price_text)}
            blanks["it"], described = self._in_a_sentence(blanks["name"]), self._description()
            blanks["tagline"] = described if len(f"{blanks['name']}{described}".encode()) <= _SUBJECT else ""
            stated = {self.products[0].fact, *(fact for fact in self.findings.facts if fact.from_user)}
            if sum(figure.kind == "money" for fact in stated for figure in fact.figures) > 1:
                del blanks["price"]  # it would be only one of several
        elif self.products:
            blanks |= {"first": self.products[0].name, "second": self.products[1].name}
            blanks |= {"more": " "} if len(self.products) > 2 else {"only": " "}
        for fact in self._of("offer")[:1]:
            if saving := WORDS.pattern("headline_saving").search(lower(fact.text)):
                blanks["saving"] = _small(fact.text[saving.start() : saving.end()])
                named = [name for name in fact.products if lower(name) in lower(fact.text)]
                blanks["offered"] = self._in_a_sentence(named[0]) if len(named) == 1 else ""
        for fact in self._of("story")[:1]:
            blanks["customer"] = (re.split("[:：] ?", fact.heading)[1:] or [""])[0]
        for fact in self._of("point")[:1]:
            is_title = fact.passage.paragraph <= 1 or self.findings.company.split()[0] in fact.heading
            blanks["heading"] = fact.heading if 2 <= len(fact.heading) <= 32 and not is_title else ""
        return blanks

    def _in_a_sentence(self, name: str) -> str:
        """ "the Office Crate" if the documents say so, and "our nail trim" for what is no proper name."""
        said = lower(" ".join(fact.text for fact in self.findings.facts))
        for word in self.frames["article"], self.frames["our"]:
            if word and lower(word + name) in said:
                return f"{word}{name}"
        is_plain = " " in name and name[1:] == name[1:].lower() and not re.search(r"\d", name)
        return self.frames["our"] + (name if WORDS.opens("proper", name) else _small(name)) if is_plain else name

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

    def _paragraphs(self, facts: list[Fact]) -> list[str]:
        return [self._joined(list(group)) for _, group in groupby(facts, lambda fact: fact.paragraph)]

    def _joined(self, facts: list[Fact]) -> str:
        return self.gap.join(_stopped(self._spoken(fact), self.frames["stop"]) for fact in facts)

    def _spoken(self, fact: Fact) -> str:
        """A row of a table of offers, as a line of prose."""
        if not fact.passage.cells:
            return fact.text
        (_, name), *cells = fact.passage.cells
        return name + str(self.frames["colon"]) + self.gap.join(self._detail(head, value) for head, value in cells)

    def _detail(self, head: str, value: str) -> str:
        labelled = head and not WORDS.has("describing", head)
        return _stopped(f"{head}{self.frames['colon']}{value}" if labelled else value, self.frames["stop"])


def _is_amount(cell: str) -> bool:
    return len(cell) < 40 and any(figure.kind == "money" for figure in figures(cell))


def _place(fact: Fact) -> int:
    return _place(fact.previous) + 1 if fact.previous else 0


def _is_sentence(text: str) -> bool:
    return bool(re.search('[.!?。！？]["”)]?$', text))


def _stopped(text: str, stop: str) -> str:
    return _capital(text if _is_sentence(text) else text.rstrip(";；,") + stop)


def _capital(text: str) -> str:
    first = text.split(" ")[0]
    return text[0].upper() + text[1:] if first.islower() and not re.search(r"[.@]\w", first) else text


def _small(text: str) -> str:
    return text[0].lower() + text[1:]
