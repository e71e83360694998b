"""Cue words for praise, blame, questions and emergencies. The word lists are in `data/grammar`."""

import re
from functools import cache

from agents.core.lexicon import LETTER_OR_DIGIT, Lexicon
from agents.core.locales import DEFAULT_LANGUAGE, grammar
from agents.core.text import fold
from agents.sentiment.state import EMERGENCIES

_CLAUSE_END = re.compile(r"[,.;:!?。]")
_INSIDE_AMOUNT = re.compile(r"[$£€¥](?=\d)|(?<=\d)[.,](?=\d)")  # without these, the patterns take "£4.50" for a word
_SMILES = re.compile(r"[😀-😇😊-😎😘😻🙂🤩🥰🤤❤♥💕💖💯👍👏👌🙌🔥⭐🎉]|:-?\)|<3")
_FROWNS = re.compile(r"[😒😞😠😡😢😤😩😫🙁☹🙄🤬🤢🤮👎💩💔]|:-?\(")


@cache
def _grammar(language: str) -> Lexicon:
    return Lexicon("sentiment", [language], inside=LETTER_OR_DIGIT)


def _at_words(language: str, key: str) -> str:
    """A long word list, tried only where a word can start. That halves the time of a search."""
    start = "[a-z0-9]" if language == DEFAULT_LANGUAGE else r"\w"
    return f"(?={start}){_grammar(language).source(key)}"


def _alarm_pattern(language: str, kind: str) -> re.Pattern[str]:
    """English alarms always apply, as English gets mixed in."""
    return re.compile("|".join(_at_words(one, f"alarms.{kind}") for one in dict.fromkeys([language, DEFAULT_LANGUAGE])))


def plain(text: str) -> str:
    """Text as the patterns expect it."""
    return fold(text).replace("’", "'")


class Cues:
    """The patterns of one language, for tidied text."""

    def __init__(self, language: str) -> None:
        own = _grammar(language)
        self.good, self.bad, self.wish = (
            re.compile(_at_words(language, f"tone.{name}")) for name in ("good", "bad", "wish")
        )
        self.negation, self.emphasis = own.pattern("tone.negation"), own.pattern("tone.emphasis")
        self.question, self.courtesy = own.pattern("tone.question"), own.pattern("tone.courtesy")
        self.contrast = re.compile(own.source("tone.contrast"), re.IGNORECASE)  # it also cuts text as typed
        self.reach: int = grammar("sentiment", language)["tone"]["negation_reach"]
        self.filler = own.pattern("tone.filler")
        self._harmless = _alarm_pattern(language, "harmless")
        self._alarms = {kind: _alarm_pattern(language, kind) for kind in EMERGENCIES}

    def praises(self, text: str) -> bool:
        """Whether it has a word or emoji that may be praise, such as "good" or "not bad"."""
        negated_blame = self.negation.search(text) and self.bad.search(text)
        return bool(self.good.search(text) or _SMILES.search(text) or negated_blame)

    def lean(self, text: str) -> int:
        """The number of words of praise minus the number of words of blame."""
        places = (
            (sign, match.start()) for sign, words in ((1, self.good), (-1, self.bad)) for match in words.finditer(text)
        )
        return sum(-sign if self._negated(text, place) else sign for sign, place in places)

    def asks(self, text: str) -> bool:
        return "?" in text or bool(self.question.search(text))

    def reversals(self, text: str) -> tuple[bool, ...]:
        """Whether it has a negation, a "but", a smile or a frown. These reverse a meaning but barely move a vector."""
        return tuple(bool(sign.search(text)) for sign in (self.negation, self.contrast, _SMILES, _FROWNS))

    def alarms(self, text: str) -> list[str]:
        """The kinds of emergency that the words suggest."""
        text = self._harmless.sub(" ", _INSIDE_AMOUNT.sub("", text))
        return [kind for kind, words in self._alarms.items() if words.search(text)]

    def tone(self, text: str, *, asks: bool) -> list[float]:
        """Counts and flags of its cue words, as features for the classifier."""
        text, emphatic = self.emphasis.subn(" ", text)
        praise, blame = ({match.start() for match in words.finditer(text)} for words in (self.good, self.bad))
        negated = {place for place in praise | blame if self._negated(text, place)}
        meant_well, meant_ill = (praise - negated) | (blame & negated), (blame - negated) | (praise & negated)
        turn = max((match.end() for match in self.contrast.finditer(text)), default=len(text))
        counts = [
            *map(len, [praise - negated, blame - negated, praise & negated, blame & negated]),
            *(sum(place >= turn for place in places) for places in (meant_well, meant_ill)),  # after the "but"
            *(len(emoji.findall(text)) for emoji in (_SMILES, _FROWNS)),
        ]
        signs = [
            len(meant_well) > len(meant_ill),
            len(meant_well) < len(meant_ill),
            not praise and not blame,
            emphatic,
            turn < len(text),
            "!" in text,
            asks,
            self.wish.search(text),
            self.negation.search(text),
        ]
        return [min(count, 3) ** 0.5 for count in counts] + [float(bool(sign)) for sign in signs]

    def _negated(self, text: str, place: int) -> bool:
        start = max(place - self.reach, 0)
        last = max((match.end() for match in self.negation.finditer(text, start, place)), default=None)
        return last is not None and not (
            _CLAUSE_END.search(text, last, place) or self.contrast.search(text, last, place)
        )


cues_for = cache(Cues)
