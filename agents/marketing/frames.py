"""The sentences that built-in puts around the documents' own, with their blanks filled in for one email."""

import re
from string import Formatter
from typing import Any

from agents.core.lexicon import lower
from agents.core.locales import grammar
from agents.marketing.products import Product
from agents.marketing.state import Findings, Manner
from agents.marketing.words import WORDS

_SUBJECT = 70  # bytes, so that Chinese is shorter
_HEADING = 32  # characters of one that can serve as a subject
_HOLDS = " "  # the value of a blank that is only a condition


class Frames:
    def __init__(self, findings: Findings, manner: Manner) -> None:
        self.words: dict[str, Any] = grammar("email_frames", findings.language)
        self._findings, self._tone = findings, manner.tone
        self._blanks = {"company": findings.company, "you": manner.address or _HOLDS}
        self._blanks |= self._about_products() | self._about_offer() | self._about_headings()

    def toned(self, kind: str, name: str) -> str:
        """The first frame of a kind that can be filled, in the email's tone."""
        return self.filled(self.words[kind][name][self._tone])[0]

    def filled(self, frames: str | list[str], **more: str) -> list[str]:
        """Those of the frames whose every blank has a value. `more` and `only` are conditions, and show nothing."""
        values = self._blanks | more
        return [
            capital(frame.format_map(values | {"more": "", "only": ""}))
            for frame in ([frames] if isinstance(frames, str) else frames)
            if frame and all(values.get(blank) for _, blank, *_ in Formatter().parse(frame) if blank)
        ]

    def price(self, text: str) -> str:
        """4.500.000đ reads better than a price list's 4.500 nghìn đồng."""
        for pattern, spelling in self.words["respelled"]:
            text = re.sub(pattern, spelling, text)
        return text

    def _about_products(self) -> dict[str, str]:
        match self._findings.products:
            case [product]:
                return self._about(product)
            case [first, second, *others]:
                return {"first": first.name, "second": second.name, "more" if others else "only": _HOLDS}
        return {}

    def _about(self, product: Product) -> dict[str, str]:
        stated = {product.fact, *(fact for fact in self._findings.facts if fact.from_user)}
        has_one_price = sum(figure.kind == "money" for fact in stated for figure in fact.figures) == 1
        fits = len(f"{product.name}{product.description}".encode()) <= _SUBJECT
        return {
            "name": product.name,
            "it": self._in_a_sentence(product.name),
            "price": self.price(product.price_text) if has_one_price else "",
            "tagline": product.description if fits else "",
        }

    def _about_offer(self) -> dict[str, str]:
        offer = next(iter(self._findings.having("offer")), None)
        if not offer or not (saving := WORDS.pattern("headline_saving").search(lower(offer.text))):
            return {}
        named = [name for name in offer.products if lower(name) in lower(offer.text)]
        return {
            "saving": _small(offer.text[saving.start() : saving.end()]),
            "offered": self._in_a_sentence(named[0]) if len(named) == 1 else "",
        }

    def _about_headings(self) -> dict[str, str]:
        blanks = {}
        for story in self._findings.having("story")[:1]:  # "Case study: Acme"
            blanks["customer"] = story.heading.replace("：", ":").partition(":")[2].strip()
        for point in self._findings.having("point")[:1]:
            is_title = point.passage.paragraph <= 1 or self._findings.company.split()[0] in point.heading
            blanks["heading"] = point.heading if 1 < len(point.heading) <= _HEADING and not is_title else ""
        return blanks

    def _in_a_sentence(self, name: str) -> str:
        """With "the" or "our" if the documents say so, and else with "our" for what is no proper name."""
        said = lower(" ".join(fact.text for fact in self._findings.facts))
        for word in self.words["article"], self.words["our"]:
            if word and lower(word + name) in said:
                return f"{word}{name}"
        is_plain = " " in name and name[1:] == name[1:].lower() and not re.search(r"\d", name)
        return self.words["our"] + (name if WORDS.opens("proper", name) else _small(name)) if is_plain else name


def capital(text: str) -> str:
    """With a capital first letter, unless it opens with an address or a name such as iPad."""
    first = text.split(" ")[0]
    return text[0].upper() + text[1:] if first.islower() and not re.search(r"[.@]\w", first) else text


def _small(text: str) -> str:
    return text[0].lower() + text[1:]
