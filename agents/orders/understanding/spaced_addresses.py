"""Finds an address among spaced words. It is a chain of parts: "Flat 2", "14 Larkmoor Road", "phường 5"."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from agents.core.locales import DEFAULT_LANGUAGE, LANGUAGES, grammar
from agents.core.text import HAN
from agents.orders.understanding.addresses import Address, address_pattern, best_address
from agents.orders.understanding.times import clock_at, day_at
from agents.orders.understanding.tokens import NOTHING, Token

_CLOCK = r"\d\d?:\d\d[a-z]*"  # one word, so that its minutes are no house number
_WORD = re.compile(rf"{_CLOCK}|#?[^\W_{HAN}]+(?:['/.-][^\W_{HAN}]+)*|\S|\n")
_ROLES = ("suffix", "street", "weak_street", "unit", "house", "place", "city", "abbreviation")
_OWN_ROLES = ("middle_name", "name_or_day", "stop")  # in the conversation's language alone
_FOOD = ("dish", "food", "measure", "people", "ingredient", "whole_option")
_LONGEST_STREET = 6  # words
_LONGEST_PART = 20


@dataclass
class AddressWord:
    start: int = 0
    end: int = 0
    text: str = ""
    token: Token = field(default_factory=lambda: NOTHING)  # what the examples and the menu make of it
    # Those of `addresses.toml`, and number, name, capital, clock, day and date.
    roles: set[str] = field(default_factory=set)

    def is_a(self, *roles: str) -> bool:
        return not self.roles.isdisjoint(roles)


def find_spaced_address(
    typed: str, tokens: Sequence[Token], text: str, language: str, expected: bool
) -> Address | None:
    """The address in normalized `text`; the last, if there are several. An `expected` one needs less evidence."""
    language = language if grammar("addresses", language)["spaced"] else DEFAULT_LANGUAGE
    finder = _AddressFinder(_words(typed, tokens, text, language), text, language, expected)
    found, index = [], 0
    while index < len(finder.words):
        end = finder.end(index) if finder.may_start(index) else index
        if end > index and (address := finder.address_in(index, end)):
            found.append(address)
            index = end
        else:
            index += 1
    return best_address(found, text, language)


def _words(typed: str, tokens: Sequence[Token], text: str, language: str) -> list[AddressWord]:
    owners = {position: token for token in tokens for position in range(token.start, token.end)}
    words = [AddressWord(*match.span(), match[0], owners.get(match.start(), NOTHING)) for match in _WORD.finditer(text)]
    shouted = typed.isupper()
    for word in words:
        found = {
            "number": re.match(r"(?!x\d|\d+x$)#?[a-z]{0,2}-?\d", word.text),
            "name": word.text[0].isalpha() and word.text[0].upper() != word.text[0],
            "capital": typed[word.start].isupper() and not shouted and word.text not in ("i", "i'm", "i'd", "i'll"),
            "clock": clock_at(text, word.start, language),
            "day": (day_ends := day_at(text, word.start, language)),
            "date": day_ends > word.end,
        }
        word.roles = {role for role, holds in found.items() if holds}
    # Streets keep their own language in any conversation, but "to" is no Vietnamese name in an English one.
    for code in (code for code in LANGUAGES if grammar("addresses", code)["spaced"]):
        own = [word for word in words if code == language or word.is_a("capital") or not word.token.kinds]
        for role in _ROLES + _OWN_ROLES if code == language else _ROLES:
            for match in address_pattern(role, code).finditer(text):
                for word in own:
                    word.roles |= {role} if match.start() <= word.start < match.end() else set()
    return words


@dataclass
class _AddressFinder:
    words: list[AddressWord]
    text: str
    language: str
    expected: bool

    def at(self, index: int) -> AddressWord:
        return self.words[index] if 0 <= index < len(self.words) else AddressWord()

    def follows_cue(self, name: str, index: int) -> bool:
        start = self.words[index].start
        return bool(address_pattern(name, self.language).search(self.text, max(start - 50, 0), start))

    def may_start(self, index: int) -> bool:
        word, following = self.words[index], self.at(index + 1)
        if word.is_a("number"):  # 12H is a house if a name follows, and otherwise noon
            if word.token.is_a("dish") and word.token.start < word.start:  # "Bia 333"
                return False
            if word.is_a("date"):  # "15 March" is a day, unless "Road" follows
                return self._street_end(index) > index
            named = following.is_a("capital", "street", "weak_street") and not following.is_a("day", "stop")
            named = named and not following.token.is_a("people")  # "11h ông bà tới"
            return not word.is_a("clock") or (named and bool(re.fullmatch(r"\d+[hg]", word.text)))
        if word.is_a("unit") and (following.is_a("number") or self.at(index + 2).is_a("number")):
            return True
        if not word.is_a("name") or word.is_a("clock", "day") or (word.is_a("stop") and not word.is_a("unit", "place")):
            return False
        if following.is_a("number") and not word.is_a("capital", "street", "place"):
            return False
        opens = self.follows_cue("cue", index) or (self.expected and self.at(index - 1).text in ("", ",", "the"))
        is_proper = not word.token.kinds or (
            word.is_a("capital") and following.is_a("capital") and not word.token.is_a("name")
        )
        return opens and (word.is_a("street", "place", "unit", "weak_street") or is_proper)

    def end(self, start: int) -> int:
        end = self._part_end(start)
        while self.at(end).text in (",", "-", "\n") or (
            self.at(end).text == "." and self.at(end - 1).is_a("abbreviation")
        ):
            resumed = end + 1 + (self.at(end + 1).text == ",")
            further = self._part_end(resumed)
            if further == resumed or not self._continues_address(self.words[start:end], self.words[resumed:further]):
                break
            end = further
        return end

    def _part_end(self, start: int) -> int:
        end = self._street_end(start)
        while end < min(len(self.words), start + _LONGEST_PART) and self._is_in_part(start, end):
            end += 1
        return end

    def _street_end(self, start: int) -> int:
        """Between a house number and a word like "Road", even "Pizza" and "Friday" are part of the name."""
        for index in range(start + 1, start + _LONGEST_STREET) if self.at(start).is_a("number") else ():
            word = self.at(index)
            ends = word.is_a("suffix") or (
                word.is_a("weak_street") and word.is_a("capital") and self.at(index - 1).is_a("day")
            )
            if ends and index > start + 1 and not word.token.is_a("dish"):
                return index + 1
            if word.is_a("stop") or not (word.is_a("name") or re.fullmatch(r"\d+(?:st|nd|rd|th)|\.", word.text)):
                break
        return start

    def _is_in_part(self, start: int, index: int) -> bool:
        """A part runs on until a word that belongs to the rest of the sentence."""
        word, before, following = self.words[index], self.at(index - 1), self.at(index + 1)
        labelled = index > start and before.is_a("unit", "street")
        if word.is_a("number"):
            if index == start:
                return self.may_start(index)
            if self.at(start + 1).token.is_a("dish") and not self.at(start + 1).is_a("street"):  # "2 cokes 9 Elm Row"
                return index < self._street_end(start)
            counts = following.token.is_a("dish") or (
                following.token.is_a(*_FOOD) and not following.is_a("capital", "street")
            )
            return (labelled and not word.is_a("clock")) or not (counts or word.is_a("clock", "day"))
        if not word.is_a("name"):
            return False
        if word.is_a("day") and not (word.is_a("city") or before.is_a("street")):
            # "Bùi Sương Mai" is a street, and "Lê Lợi mai" is that street tomorrow.
            if not word.is_a("name_or_day") or index == start or word.is_a("capital") or before.is_a("capital"):
                return word.is_a("capital") and word.is_a("name_or_day") and index > start
            return index - start <= 2 or following.text in ("", ",")
        if labelled and len(word.text) == 1 and word.text.isascii():  # block A
            return True
        if word.is_a("capital") and (labelled or before.is_a("capital", "number")):
            return not (
                word.is_a("stop") and word.token.kinds and before.is_a("suffix") and not following.is_a("capital")
            )
        if word.is_a("unit", "street", "city"):
            return not word.token.is_a("dish") or before.is_a("number") or following.is_a("capital")
        if word.is_a("clock") or (before.is_a("capital") and word.token.kinds and not word.is_a("suffix", "place")):
            return False
        if word.is_a("stop"):  # unaccented, many names are spelt like small words: Tô Hiệu, Nguyễn Thị Định
            first = word.is_a("weak_street") and (before.is_a("number") or labelled)
            return first or (word.is_a("middle_name") and before.is_a("weak_street", "middle_name"))
        counts = word.token.is_a("number") and following.token.is_a("dish", "measure")
        return not counts and not (word.token.is_a("dish") and index > start + 1)

    @staticmethod
    def _continues_address(so_far: list[AddressWord], part: list[AddressWord]) -> bool:
        """Whether the part after a comma is more of the same address."""
        if any(word.token.is_a("dish") and not word.is_a("capital", "street") for word in part):
            return False
        if not any(word.is_a("number", "capital", "street", "suffix", "place", "unit") for word in so_far):
            return False  # "back from the gym, 12 Mill Road"
        counted = so_far[0].is_a("number") and (len(so_far) == 1 or so_far[1].token.is_a(*_FOOD))
        if counted and not any(word.is_a("street", "suffix") for word in so_far):  # "2 burgers, 3 Ash Close"
            return len(so_far) == 1 and part[0].is_a("name")
        if part[0].is_a("city") or (
            len(part) > 1 and any(word.is_a("unit", "street", "suffix", "place") for word in part)
        ):
            return True
        if part[0].is_a("number"):
            postcode = len(part) <= 2 and re.fullmatch(r"\d{5,6}|[a-z]+\d\w*|\d+[a-z]|#\w+", part[0].text)
            return bool(postcode or (len(part) > 1 and so_far[0].is_a("unit") and not so_far[0].is_a("house")))
        names = all(word.is_a("capital", "number") for word in part)
        return names and (len(part) > 1 or not part[0].token.kinds)

    def address_in(self, start: int, end: int) -> Address | None:
        """Whether a chain is an address, and not "2 Pad Thai" or "my place"."""
        words = self.words[start:end]
        first, names = words[0], [word for word in words if word.is_a("name")]
        address = Address((first.start, words[-1].end))
        if not names or len(words) < 2 or address_pattern("vague", self.language).fullmatch(self.text, *address.span):
            return None
        strong = self.follows_cue("strong_cue", start)
        told = strong or (self.follows_cue("cue", start) and not self.follows_cue("swap", start))
        street = first.is_a("street") or any(word.is_a("street", "suffix") for word in words[1:])
        place, numbered, weak = (any(word.is_a(role) for word in words) for role in ("place", "number", "weak_street"))
        capitals = sum(word.is_a("capital") and not word.token.is_a("dish", "food") for word in names)
        unknown = sum(not word.token.kinds for word in names)

        if first.is_a("unit") and not first.is_a("house"):
            named = street or place or unknown > 2 or any(word.is_a("capital") and word.text[1:] for word in names[1:])
            return address._replace(detail=not named) if numbered or (place and (told or self.expected)) else None
        if not first.is_a("number", "house"):
            known = street or (place and (capitals or unknown)) or (strong and (capitals or numbered))
            return address if known else None
        name = names[1] if first.is_a("house") and len(names) > 1 else names[0]
        labels = name.is_a("street") and not name.token.is_a("dish") and len(words) > 2  # đường is sugar too
        if name.token.is_a(*_FOOD) and not labels and not (name.is_a("capital") and capitals > 1):
            # "21 Pizza Hill Road", and "21 pho Hang Lam", which has no accent to tell the street from the soup.
            sure = capitals or self._street_end(start) > start or (unknown > 1 and (told or self.expected))
            edible = ("dish",) if strong else ("dish", "food")
            surname = weak and len(names) > 1 and not any(word.token.is_a(*edible) for word in names)  # Lý, Tô
            return address if (street and sure) or (surname and (strong or self.expected)) else None
        is_house_number = not first.text.isdigit() or int(first.text) > 12  # few order that many
        if street or place or capitals > 1:
            return address
        address = address._replace(
            doubtful=not (strong or capitals) and (first.is_a("clock") or len(names) < 2 or not weak)
        )
        if weak and len(names) > 1 and (unknown or is_house_number or told or self.expected):
            return address
        if not (capitals or unknown) or (not re.match(r"#?\d", first.text) and not (told and capitals)):
            return None
        plausible = capitals or is_house_number or len(names) > 1
        return (
            address
            if told or (self.expected and plausible) or (is_house_number and (capitals or unknown > 1))
            else None
        )
