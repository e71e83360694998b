"""Built-in's writer: the documents' own sentences and rows, inside frames that differ by tone and purpose."""

from collections.abc import Iterable
from functools import cached_property
from itertools import groupby

from agents.core.lexicon import lower
from agents.library.figures import figures
from agents.library.words import WORDS as LIBRARY_WORDS
from agents.marketing.facts import Fact, whole
from agents.marketing.frames import Frames, capital
from agents.marketing.products import Product
from agents.marketing.state import Brief, Draft, Findings, Manner, Strategy
from agents.marketing.strategy import relation
from agents.marketing.words import WORDS, has_stop

_PREVIEW = 110  # characters
_DETAILED = 10  # products in a list that still has room for more than their prices


class Composer:
    def __init__(self, brief: Brief, findings: Findings, strategy: Strategy, manner: Manner) -> None:
        self.brief, self.findings, self.strategy, self.manner = brief, findings, strategy, manner
        self.products, self.purpose = findings.products, findings.purpose
        self.frames = Frames(findings, manner)
        self.words = self.frames.words
        self.gap: str = self.words["gap"]
        self.captions = self._captions()
        self.listed = {*whole(product.fact for product in self.products), *self.captions.values()}

    def draft(self) -> Draft:
        *body, call = self.parts().values()
        subject, *alternatives = self.frames.filled(self.words["subject"][self.purpose] + self.words["subject"]["any"])
        return Draft(
            subject=f"{subject} {self.words['emoji'][self.purpose]}" if self.manner.emoji else subject,
            alternatives=alternatives[:2],
            preview=self._preview(subject),
            body="\n\n".join(filter(None, body)),
            call_to_action=call,
        )

    def parts(self) -> dict[str, str]:
        """The body's paragraphs by their part in it, the call to action last."""
        hello = self.words["hello"].get(relation(self.brief), "") if self.manner.brevity < 2 else ""
        opening = self.gap.join([*self.frames.filled(hello), self.frames.toned("opening", self.purpose)])
        writers = {"products": self._products, "points": self._points, "story": self._story, "offer": self._offer}
        sections = {name: writers[name]() for name in dict.fromkeys([*self.strategy.structure, *writers])}
        return {"opening": f"{opening} ✨" if self.manner.emoji else opening, **sections, "call": self._call()}

    def _products(self) -> str:
        if not self.products:
            return ""
        lead = self.frames.toned("bridge", "products") if self.purpose in ("story", "offer") else ""
        lines = list(dict.fromkeys(map(self._product, self.products)))
        told = "\n".join(self._bulleted(lines)) if len(lines) > 1 and self.manner.bullet else "\n\n".join(lines)
        return f"{lead}\n{told}".strip()

    def _product(self, product: Product) -> str:
        if product.fact.passage.cells:
            return self._row(product)
        return self._prose(product) if product.fact.is_sentence else self._price_line(product)

    def _row(self, product: Product) -> str:
        """The name and price, and under them the rest of the row."""
        cells = [(head, value) for head, value in product.fact.passage.cells[1:] if not WORDS.has("back_office", head)]
        priced = [cell for cell in cells if LIBRARY_WORDS.has("price", cell[0])]
        priced = priced or [cell for cell in cells if _is_amount(cell[1])]
        bare = len(priced) == 1 and not WORDS.found("periods", priced[0][0])
        prices = (value if bare or not head else f"{value} ({head})" for head, value in priced)
        details = [self._detail(head, value) for head, value in cells if (head, value) not in priced]
        return self._entry(self._headline(product, self.words["comma"].join(prices)), details[:4])

    def _price_line(self, product: Product) -> str:
        line, headline = product.fact.text, self._headline(product, product.price_text)
        says_more = len(line) > len(headline) + 3 and lower(product.name) in lower(line)
        caption = [self._joined([self.captions[product]])] if product in self.captions else []
        return self._entry(line if says_more else headline, caption)

    def _prose(self, product: Product) -> str:
        """A single product keeps the paragraph that describes it."""
        alone = len(self.products) == 1
        beside = [fact for fact in self._kept if alone and fact.paragraph == product.fact.paragraph]
        told = self._joined(sorted({*product.fact.with_antecedents(), *beside}, key=_place))
        is_introduced = lower(product.name) in lower(told) or (alone and self.purpose in ("product", "invitation"))
        return told if is_introduced else f"{product.name}{self.words['colon']}{told}"

    def _headline(self, product: Product, price: str) -> str:
        return capital(self.words["dash"].join(filter(None, [product.name, self.frames.price(price)])))

    def _entry(self, headline: str, details: list[str]) -> str:
        allowed_brevity = 1 if len(self.products) == 1 else 0
        terse = len(self.products) > _DETAILED or self.manner.brevity > allowed_brevity
        return headline if terse or not details else f"{headline}\n{self.gap.join(details)}"

    def _captions(self) -> dict[Product, Fact]:
        """In a list of several, a product that has only a price line takes along the first thing said of it."""
        first = {fact.products: fact for fact in reversed(self.findings.having("point")) if not fact.is_price_line}
        lines = (product for product in self.products if product.fact.is_price_line and len(self.products) > 1)
        return {product: first[(product.name,)] for product in lines if (product.name,) in first}

    @cached_property
    def _kept(self) -> list[Fact]:
        """The selling points that this length allows, the best section first, and each in its own order."""
        points = [fact for fact in self.findings.having("point") if fact not in self.listed]
        count = (len(points), 1, 0)[min(self.manner.brevity, 2)] + (2 if self.purpose == "news" else 0)
        sections = [fact.section for fact in points]
        kept = set(whole(points[:count])) - self.listed
        return sorted(kept, key=lambda fact: (sections.index(fact.section), fact.paragraph, _place(fact)))

    def _points(self) -> str:
        """What is said of a product stays prose, and the rest makes a list."""
        told = [product.fact.paragraph for product in self.products if product.fact.is_sentence]
        points = [fact for fact in self._kept if len(self.products) != 1 or fact.paragraph not in told]
        prose = [f for f in points if (f.products or self.purpose == "news") and f.passage.kind != "item"]
        rest = self._paragraphs([fact for fact in points if fact not in prose])
        if len(rest) > 1 and self.manner.bullet:
            rest = ["\n".join([self.frames.toned("bridge", "points"), *self._bulleted(rest)])]
        return "\n\n".join(filter(None, [*self._paragraphs(prose), self.gap.join(rest)]))

    def _story(self) -> str:
        story, leading = self.findings.having("story"), self.purpose == "story"
        if not story or (self.manner.brevity and not leading):
            return ""
        told = "\n\n".join(self._paragraphs(story)[: 1 if self.manner.brevity else None])
        return told if leading else f"{self.frames.toned('bridge', 'story')}{self.gap}{told}"

    def _offer(self) -> str:
        offers = [fact for fact in self.findings.having("offer") if fact not in self.listed]
        groups = self._paragraphs(offers)
        if len(groups) > 1 and self.manner.bullet:
            groups = self._bulleted(groups)
        gives = any(LIBRARY_WORDS.has("benefit", fact.text) for fact in offers)
        lead = self.frames.toned("bridge", "offer") if gives and self.purpose != "offer" else ""
        return "\n".join(filter(None, [lead, *groups]))

    def _call(self) -> str:
        lead = self.frames.toned("call", "invitation" if self.purpose == "invitation" else "lead")
        contact = next((fact for fact in self.findings.having("contact") if fact not in self.listed), None)
        return f"{lead}{self.gap}{self._way_to_respond(contact) if contact else self.frames.toned('call', 'reply')}"

    def _way_to_respond(self, contact: Fact) -> str:
        """The documents' own words if they are a call to action, or else their link and number in ours."""
        if WORDS.opens("responding", contact.text) and not contact.leans and len(contact.text) < 160:
            return self._joined([contact])
        ways = {
            "phone" if figure.kind == "phone" else "mail" if "@" in figure.value else "page": figure.text
            for figure in reversed(contact.figures)
            if figure.kind in ("link", "phone")
        }
        return self.frames.filled(self.words["call"]["ways"], **ways)[0]

    def _preview(self, subject: str) -> str:
        described = self.products[0].description if self.purpose in ("product", "invitation") else ""
        if 0 < len(described) <= _PREVIEW and described[1:] not in subject:
            return self._stopped(described)
        return self.frames.filled(self.words["preview"][self.purpose])[0]

    def _bulleted(self, entries: list[str]) -> list[str]:
        return [f"{self.manner.bullet} {entry}".replace("\n", "\n  ") for entry in entries]

    def _paragraphs(self, facts: list[Fact]) -> list[str]:
        return [self._joined(group) for _, group in groupby(facts, lambda fact: fact.paragraph)]

    def _joined(self, facts: Iterable[Fact]) -> str:
        return self.gap.join(self._stopped(self._spoken(fact)) for fact in facts)

    def _spoken(self, fact: Fact) -> str:
        """A row of a table of offers, as a line of prose."""
        if not fact.passage.cells:
            return fact.text
        (_, name), *cells = fact.passage.cells
        return f"{name}{self.words['colon']}{self.gap.join(self._detail(head, value) for head, value in cells)}"

    def _detail(self, head: str, value: str) -> str:
        labelled = head and not WORDS.has("describing", head)
        return self._stopped(f"{head}{self.words['colon']}{value}" if labelled else value)

    def _stopped(self, text: str) -> str:
        return capital(text if has_stop(text) else text.rstrip(";；,") + self.words["stop"])


def _is_amount(cell: str) -> bool:
    return len(cell) < 40 and any(figure.kind == "money" for figure in figures(cell))


def _place(fact: Fact) -> int:
    return _place(fact.previous) + 1 if fact.previous else 0
