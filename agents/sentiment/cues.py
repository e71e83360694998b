"""What words alone tell of a sentence: praise, blame, a question, an alarm. The words are in `data/grammar`."""

import re
from functools import cache

from agents.core.locales import DEFAULT_LANGUAGE, grammar
from agents.core.text import HAN, fold
from agents.sentiment.state import EMERGENCIES

_LETTER = rf"[^\W{HAN}]"
_EDGE = rf"(?:(?<!{_LETTER})|(?!{_LETTER}))"  # anywhere but inside a word
_CLAUSE_END = re.compile(r"[,.;:!?。]")
_SMILES = re.compile(r"[😀-😇😊-😎😘😻🙂🤩🥰🤤❤♥💕💖💯👍👏👌🙌🔥⭐🎉]|:-?\)|<3")
_FROWNS = re.compile(r"[😒😞😠😡😢😤😩😫🙁☹🙄🤬🤢🤮👎💩💔]|:-?\(")


def entries(listed: str) -> list[str]:
    return re.split(r", |\n", listed.strip())


@cache
def pattern(*lists: str) -> re.Pattern[str]:
    """Matches any entry of the lists, as whole words."""
    either = "|".join(entry for listed in lists for entry in entries(listed))
    return re.compile(rf"(?=\S){_EDGE}(?:{either}){_EDGE}")


def plain(text: str) -> str:
    """Text as the patterns expect it."""
    return fold(text).replace("’", "'")


class Cues:
    """The patterns of one language, for tidied text. English alarms always apply, as English gets mixed in."""

    def __init__(self, language: str) -> None:
        own, english = grammar("sentiment", language), grammar("sentiment", DEFAULT_LANGUAGE)
        tone = own["tone"]
        self.good, self.bad, self.wish = pattern(tone["good"]), pattern(tone["bad"]), pattern(tone["wish"])
        self.negation, self.emphasis = pattern(tone["negation"]), pattern(tone["emphasis"])
        self.question, self.courtesy = pattern(tone["question"]), pattern(tone["courtesy"])
        self.contrast = re.compile(pattern(tone["contrast"]).pattern, re.IGNORECASE)  # it also cuts text as typed
        self.reach: int = tone["negation_reach"]
        alarms = {
            name: pattern(*dict.fromkeys([words, english["alarms"][name]])) for name, words in own["alarms"].items()
        }
        self.harmless, self.emergencies = alarms.pop("harmless"), alarms
        self._hints = {kind: list(map(pattern, lists)) for kind, lists in own["hints"].items()}

    def praises(self, text: str) -> bool:
        """Whether a word or emoji might be praise, as "good" and "not bad" both are."""
        return any(words.search(text) for words in (self.good, self.negation, _SMILES))

    def hints(self, text: str) -> list[bool]:
        """For each kind of emergency, whether the text has the makings of one."""
        return [all(words.search(text) for words in self._hints[kind]) for kind in EMERGENCIES]

    def asks(self, text: str) -> bool:
        return "?" in text or bool(self.question.search(text))

    def alarms(self, text: str) -> list[str]:
        """The kinds of emergency that the words suggest."""
        text = self.harmless.sub(" ", text)
        return [kind for kind, words in self.emergencies.items() if words.search(text)]

    def tone(self, text: str) -> list[float]:
        """Signs for the classifier to weigh."""
        text, emphatic = self.emphasis.subn(" ", text)
        praise, blame = ([match.start() for match in words.finditer(text)] for words in (self.good, self.bad))
        negated = {place for place in praise + blame if self._negated(text, place)}
        meant_well = [*(set(praise) - negated), *(set(blame) & negated)]
        meant_ill = [*(set(blame) - negated), *(set(praise) & negated)]
        turn = max((match.end() for match in self.contrast.finditer(text)), default=len(text))
        counts = [
            *(len(set(places) - negated) for places in (praise, blame)),
            *(len(set(places) & negated) for places in (praise, blame)),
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
            self.asks(text),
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
