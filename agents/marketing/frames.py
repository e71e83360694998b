"""The sentences that built-in puts around the records, with their blanks filled in for one email."""

import re
from collections.abc import Sequence
from string import Formatter
from typing import Any

from agents.core.lexicon import lower
from agents.core.locales import TRADITIONAL, grammar
from agents.core.text import CHINESE, HAN, sentences, simplified
from agents.marketing.cues import WORDS
from agents.marketing.typography import capital
from agents.profile.records import Profile

CONDITION_MET = "\u2063"  # an invisible value, for a blank such as {has_details} that only switches a frame on
_IN_TWO_SCRIPTS = re.compile(rf"([{HAN}]{{3,}})\W*[A-Za-z]+(?: [A-Za-z&.]+)+")


class Frames:
    def __init__(self, profile: Profile, language: str, **blanks: str) -> None:
        self.words = wording_for(profile, language)
        self._blanks = {
            "company": company_name(profile, language),
            "phone": next(iter(profile.business.phones), ""),
        } | blanks

    def add(self, **blanks: str) -> None:
        self._blanks |= blanks

    def add_frames(self, frames: dict[str, Any]) -> None:
        """Fill these frames, and add each one that could be filled as a blank for later frames."""
        self.add(
            **{name: text for name, frame in frames.items() if isinstance(frame, str) for text in self._filled([frame])}
        )

    def all(self, frames: str | Sequence[str]) -> list[str]:
        """The frames whose every blank has a value, filled in."""
        return [_capitals(text) for text in self._filled([frames] if isinstance(frames, str) else frames)]

    def first(self, frames: str | Sequence[str]) -> str:
        return next(iter(self.all(frames)), "")

    def listed(self, items: Sequence[str]) -> str:
        last: str = self.words["and"]
        return last.join(filter(None, [self.words["comma"].join(items[:-1]), *items[-1:]]))

    def _filled(self, frames: Sequence[str]) -> list[str]:
        return [
            frame.format_map(self._blanks).replace(CONDITION_MET, "")
            for frame in frames
            if frame and all(self._blanks.get(blank) for _, blank, *_ in Formatter().parse(frame) if blank)
        ]


def wording_for(profile: Profile, language: str) -> dict[str, Any]:
    return grammar("email_frames", TRADITIONAL if language == "zh" and writes_traditional(profile) else language)


def company_name(profile: Profile, language: str) -> str:
    """A Chinese business often signs its site in two scripts. A Chinese sentence needs only the first."""
    both = _IN_TWO_SCRIPTS.fullmatch(profile.business.name)
    return both[1] if both and language == "zh" else profile.business.name


def writes_traditional(profile: Profile) -> bool:
    business = profile.business
    texts = [business.name, business.summary, *business.addresses, *(one.text for one in profile.points[:20])]
    texts += [f"{one.name} {one.description[:60]}" for one in profile.products[:40]]
    han = "".join(CHINESE.findall(" ".join(texts)))
    return sum(own != plain for own, plain in zip(han, simplified(han), strict=True)) > len(han) / 20


def in_a_sentence(name: str, words: dict[str, Any]) -> str:
    """A product's name with "our" before it, where the language has that."""
    return name if lower(name).split()[0] in words["determiners"] else f"{words['our']}{name}"


def with_kind(name: str, kind: str) -> str:
    """The name "Guitar" becomes "khóa Guitar" (guitar course), unless the name already says what it is."""
    return name if WORDS.opens("kinds", name) else f"{kind}{name}"


def _capitals(text: str) -> str:
    """Capitalise each sentence, which may open with a blank, and drop a stop that follows one in a name."""
    for sentence in sentences(text):
        if sentence == text[: len(sentence)] or re.search(rf"[?!] {re.escape(sentence)}", text):
            text = text.replace(sentence, capital(sentence), 1)
    return re.sub(r"(?<!\.)\.\.(?!\.)", ".", text)


def team_signature(profile: Profile, language: str) -> str:
    """The signature of a company that has saved none. "The Orchard" signs as "The Orchard team"."""
    frame, name = str(wording_for(profile, language)["team"]), company_name(profile, language)
    return frame.format(company=name.removeprefix(frame.partition("{company}")[0]))
