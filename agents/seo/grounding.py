"""Finds the sentences of a model's answer that misstate a measurement.

The same reader finds the quantities in the answer and in the observations. A quantity has a unit and often a
subject, so that the time to connect cannot pass for the response time. A figure that the model marks as its own
("~200 KB") claims nothing, and nor does plain advice ("aim for under 200 ms").
A difference, sum or ratio of two measurements holds if the answer compares, or gives both of them.
"""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import combinations, product
from typing import NamedTuple

from agents.core.language import identify
from agents.core.locales import LANGUAGES
from agents.core.text import CHINESE, fold, sentences
from agents.seo.cues import WORDS, pattern, says, source

_SCALES = {"seconds": ("ms", 1000.0), "mb": ("kb", 1024.0), "bytes": ("kb", 1 / 1024)}
_NEED_NO_UNIT = ("score", "status", "broken")
_STATUSES = ("301", "302", "403", "404", "410", "500", "502", "503")
_PROBLEMS = ("errors", "warnings", "notices")
_LISTED = ("links", "images", "problems")  # what a fault's cases may be
_ADDRESS = r"(?:https?://|localhost|\d+(?:\.\d+){3}|(?<![a-z0-9-])[a-z0-9-]+\.[a-z]{2}|(?<!\w)/[a-z])[!-~]*"
_ESTIMATE = r"[~≈] ?\d[\d.,]*(?: ?(?:[-–/~]|to|到|至|đến) ?\d[\d.,]*)?"
_NOT_PROSE = re.compile(f'{_ADDRESS}|{_ESTIMATE}|“[^”]*”|"[^"]*"')
_CODE = re.compile(r"^```.*?^```|<(?:title|meta|link)\b.*?(?:</title>|>$)", re.MULTILINE | re.DOTALL)
_WRITTEN = re.compile(r'“([^”]*)”|"([^"]*)"|<title>(.*?)</title>|^(?:\d+[.)]|[-*•])? ?(.+?) ?[(（]\d', re.MULTILINE)
_PATH = re.compile(r"(?<!\S)/[^\s:,”]*")
_PAGE_TEXT = re.compile("“([^”]*)”")
_NUMERALS: dict[str, int] = WORDS.merged("claims.numerals")
_MARKER = re.compile(r"\s*(?:\d+[.)、](?!\d)|[-*•])?\s*")
_NUMBER = r"(?<![a-z\d.,_-])\d+(?:[.,]\d+)*"


class Quantity(NamedTuple):
    readings: tuple[float, ...]  # 1.200 is two numbers
    slack: float  # how far it may have been rounded
    unit: str
    subject: str
    bound: str  # under or over, if it is one


def unconfirmed(answer: str, observed: Iterable[str], given: Iterable[str] = ()) -> list[str]:
    """The sentences with a figure that was neither measured nor `given`, as the user's own and our limits are."""
    check = _AnswerCheck(answer, list(observed), given)
    lines = (_MARKER.sub("", line, count=1) for line in check.prose.splitlines())
    said = (sentence for line in lines for sentence in _sentences(line) if not says(sentence, "claims.assumed"))
    return [sentence for sentence in said if not all(check.holds(claim, sentence) for claim in _quantities(sentence))]


class _AnswerCheck:
    def __init__(self, answer: str, observed: list[str], given: Iterable[str]) -> None:
        self.prose = _CODE.sub("", answer)
        # A model may count the characters of the text that it writes.
        lengths = {len(text) for found in _WRITTEN.findall(answer) for text in found if text}
        lengths |= {len(line) for code in _CODE.findall(answer) for line in code.splitlines()[1:-1]}
        self.facts = _all_in(observed) + [Quantity((length,), 0, "characters", "written", "") for length in lengths]
        self.page_texts = [text for line in observed for text in _PAGE_TEXT.findall(line)]
        self.repeatable = _all_in([*given, *self.page_texts])
        self.paths = {path.rstrip(".") for line in observed for path in _PATH.findall(line)}
        self.numbers = {figure for written in re.findall(_NUMBER, self.prose) for figure in _readings(written)}
        self.is_foreign = identify(self.prose) not in ("", *LANGUAGES)

    def holds(self, claim: Quantity, sentence: str) -> bool:
        if (
            claim.unit == "words"
            and CHINESE.search(sentence)
            and self.holds(claim._replace(unit="characters"), sentence)
        ):
            return True  # 字 means both
        if self._is_derived(claim, sentence):
            self.facts.append(claim._replace(subject="derived"))  # a total may go into a share
            return True
        is_repeated = any(_repeats(claim, one) for one in self.repeatable)
        return _is_measured(claim, self.facts) or is_repeated or self._is_own_count(claim, sentence)

    def _is_own_count(self, claim: Quantity, sentence: str) -> bool:
        """It may count some of the pages and cases that were listed, and a word that no tool has counted."""
        if claim.unit == "times":
            units = {one.unit for one in self.facts}
            is_ratio = not units.isdisjoint(("ms", "kb")) and says(sentence, "claims.comparison")
            return "times" not in units and not is_ratio and bool(self.page_texts)
        if claim.unit == "pages":
            counted = (one.readings[0] for one in self.facts if one.unit == "pages")
            return claim.readings[0] <= max([len(self.paths), *counted])
        cases = sum(one.readings[0] for one in self.facts if one.unit == "cases")
        return claim.unit in _LISTED and not claim.subject and claim.readings[0] <= cases

    def _is_derived(self, claim: Quantity, sentence: str) -> bool:
        alike = [
            one.readings[0]
            for one in self.facts
            if one.unit == claim.unit and (one.unit or one.subject == claim.subject)
        ]
        if claim.unit == "times" and _is_near(claim, _sums(alike)):
            return True
        if claim.unit in ("percent", "times"):
            ratios = (_ratios(stated, claim.unit) for stated in _operands(self.facts, self.numbers))
            return any(_is_near(claim._replace(slack=0.5), found) for found in ratios)
        stated = [value for value in alike if value in self.numbers and value not in claim.readings]
        if self.is_foreign:  # we cannot tell what it speaks of, and take a round figure for advice
            return _is_near(claim, alike + _differences(alike) + _sums(stated)) or claim.readings[0] % 100 == 0
        differences = _differences(alike if says(sentence, "claims.comparison") else stated)
        return _is_near(claim, differences + _sums(alike if says(sentence, "claims.total") else stated))


def _repeats(claim: Quantity, given: Quantity) -> bool:
    return claim._replace(slack=0, subject=claim.subject or given.subject) == given._replace(slack=0)


def _all_in(lines: Iterable[str]) -> list[Quantity]:
    return [quantity for line in lines for sentence in _sentences(line) for quantity in _quantities(sentence)]


def _readings(written: str) -> set[float]:
    *head, tail = re.split("[.,]", written)
    return {float("".join([*head, tail])), float(f"{''.join(head)}.{tail}" if head else tail)}


def _operands(facts: list[Quantity], numbers: set[float]) -> list[list[float]]:
    """For each unit, the measurements that the answer states."""
    stated = [fact for fact in facts if fact.readings[0] in numbers]
    kinds = ({unit, "cases"} if unit in _LISTED else {unit} for unit in {fact.unit for fact in stated})
    return [[fact.readings[0] for fact in stated if fact.unit in units] for units in kinds]


def _differences(values: list[float]) -> list[float]:
    return [abs(a - b) for a, b in combinations(values[:60], 2)]


def _sums(values: list[float]) -> list[float]:
    few = values[:12]
    return [sum(parts) for size in (2, 3, len(few)) if size > 1 for parts in combinations(few, size)]


def _ratios(values: list[float], unit: str) -> list[float]:
    ratios = [a / b for a, b in product(set(values), repeat=2) if b]
    return ratios if unit == "times" else [share for ratio in ratios for share in (100 * ratio, abs(100 * ratio - 100))]


def _is_near(claim: Quantity, values: list[float]) -> bool:
    return any(abs(said - value) <= claim.slack for said in claim.readings for value in values)


def _sentences(line: str) -> list[str]:
    return [sentence for part in re.split(r"(?<=ms\.) ", line) for sentence in sentences(part)]  # not Ms. Smith


def _is_measured(claim: Quantity, facts: list[Quantity]) -> bool:
    if claim.unit:
        units = {claim.unit}
        units |= {"problems", *_PROBLEMS} if claim.unit in ("problems", "errors") else set()
        alike = [fact for fact in facts if fact.unit in units]
        alike += [fact for fact in facts if fact.unit == "cases" and claim.unit in _LISTED]
        subject = claim.subject or ("response" if claim.unit == "ms" and claim.bound else "")
        alike = [fact for fact in alike if subject and fact.subject in (subject, "written")] or alike
    else:
        alike = [fact for fact in facts if fact.subject in (claim.subject, "status")]
    pairs = [(said, fact.readings[0]) for said in claim.readings for fact in alike]
    if claim.bound:
        return any(measured <= said if claim.bound == "under" else measured >= said for said, measured in pairs)
    return any(abs(said - measured) <= claim.slack for said, measured in pairs)


def _quantities(sentence: str) -> Iterator[Quantity]:
    text = pattern("claims.out_of_100").sub(" points ", _NOT_PROSE.sub(" ", fold(sentence)))
    text = _part_of_whole().sub(r"\g<whole> \g<unit>, \g<part> \g<unit>", text)  # "2 of 18 links" is two claims
    earlier = ""
    for clause in pattern("claims.clause_ends").split(text):
        for found in _quantity().finditer(clause):
            before, after = clause[: found.start()], clause[found.end() :]
            is_advice = pattern("claims.advice").search(before) and not pattern("claims.stated").search(before)
            if is_advice or pattern("claims.norm").search(after[:24]):
                continue
            unit, subject = _kind(found, _subject(clause, found), _last_subject(earlier))
            if unit or (subject in _NEED_NO_UNIT and found["number"] and not after.startswith(":")):
                bound = next((name for name in ("under", "over") if pattern(f"claims.{name}").search(before)), "")
                yield _measure(found, unit, subject, bound)
        earlier += clause


def _kind(found: re.Match[str], subject: str, earlier_subject: str) -> tuple[str, str]:
    """A quantity's unit and subject. Scores and status codes have no unit."""
    unit = "" if found.lastgroup in ("number", "numeral") else str(found.lastgroup)
    if unit == "points" or (unit == "percent" and subject == "score"):
        return "", "score"
    if unit in ("errors", "pages", "") and found["number"] in _STATUSES:  # "a 404 error"
        return "", "status" if unit or subject else ""
    return unit, subject or (earlier_subject if unit == "characters" else "")


def _measure(found: re.Match[str], unit: str, subject: str, bound: str) -> Quantity:
    written = found["number"] or str(_NUMERALS[found["numeral"]])
    *head, tail = re.split("[.,]", written)
    whole, decimal = float("".join([*head, tail])), float(f"{''.join(head)}.{tail}" if head else tail)
    is_grouped = len(tail) == 3 and bool(head) and head[0] != "0"
    unit, scale = _SCALES.get(unit, (unit, 1.0))
    slack = 0.0
    if unit in ("ms", "kb") or (unit == "words" and whole >= 100):
        last_digit = 10.0 ** (-len(tail) if head and not is_grouped else 0)
        rounded = 10.0 ** (len(tail) - len(tail.rstrip("0"))) if decimal == whole or is_grouped else 0
        value = whole if is_grouped else decimal
        slack = max(last_digit / 2, min(rounded / 2, value * 0.15), value * 0.025 * (unit == "kb")) * scale + 0.05
    readings = (whole, decimal) if is_grouped else (decimal,)
    return Quantity(tuple(reading * scale for reading in readings), slack, unit, subject, bound)


def _subject(clause: str, quantity: re.Match[str]) -> str:
    """The nearest subject in the clause."""

    def distance(found: re.Match[str]) -> int:
        return max(quantity.start() - found.end(), found.start() - quantity.end())

    nearest = min(_any_of("subjects").finditer(clause), key=distance, default=None)
    return str(nearest.lastgroup) if nearest else ""


def _last_subject(text: str) -> str:
    subjects = [str(found.lastgroup) for found in _any_of("subjects").finditer(text)]
    return subjects[-1] if subjects else ""


@cache
def _any_of(table: str) -> re.Pattern[str]:
    names = WORDS.merged(f"claims.{table}")
    return re.compile("|".join(f"(?P<{name}>{source(f'claims.{table}.{name}')})" for name in names))


def _numeral() -> str:
    return "|".join(word if CHINESE.match(word) else rf"\b{word}\b" for word in _NUMERALS)


@cache
def _part_of_whole() -> re.Pattern[str]:
    unit = "|".join(source(f"claims.units.{name}") for name in ("links", "images", "pages"))
    return re.compile(rf"(?P<part>\d+|{_numeral()}){source('claims.of')}(?P<whole>\d+) ?(?P<unit>{unit})")


@cache
def _quantity() -> re.Pattern[str]:
    unit = f"[ -]*{source('claims.fillers')}*?(?:{_any_of('units').pattern})(?![a-zà-ỹ])"
    numeral = f"(?<!{source('claims.before_no_count')})(?P<numeral>{_numeral()})"
    return re.compile(f"(?:(?P<number>{_NUMBER})|{numeral})(?:{unit})?")
