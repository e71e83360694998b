"""Reads and checks a sum that a model shows, such as "8 * 19 + 5 = 157"."""

import ast
import operator
import re
from collections.abc import Iterable, Iterator, Set
from contextlib import suppress
from decimal import Decimal
from typing import NamedTuple

from agents.core.amounts import AMOUNT, value_of
from agents.core.text import fold

HOW_TO_SHOW = 'How each figure that you worked out follows: "8 * 19 + 5 = 157"'  # describes a schema's field
CALENDAR = frozenset(map(Decimal, (7, 12, 24, 30, 52, 60, 365)))  # the factors between units of time
SMALL_COUNTS = frozenset(map(Decimal, range(1, 13)))  # may go unstated: "my wife and I" is a count too
_OPERATIONS = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv}
_SIGNS = str.maketrans({"×": "*", "÷": "/", "−": "-", "–": "-", "≈": "="})
_ROUGHLY = Decimal("0.02")  # how far a rounded result may be off


class Sum(NamedTuple):
    """A sum whose arithmetic is right. Whether its numbers may be used is for the caller to ask."""

    result: Decimal
    terms: tuple[frozenset[Decimal], ...]  # the numbers in each part that is added or subtracted
    divisors: frozenset[Decimal]

    @property
    def numbers(self) -> frozenset[Decimal]:
        return frozenset().union(*self.terms)

    def follows_from(self, amounts: Set[Decimal], factors: Set[Decimal]) -> bool:
        """Whether each term is one of the amounts, at most scaled by the factors."""
        return all(term & amounts and term <= {*amounts, *factors, 1, 100} for term in self.terms)


def right_sums(shown: Iterable[str]) -> Iterator[Sum]:
    """Those that add up, each after the steps within it.

    1.125 may be a fraction or have a thousands separator, so both readings are tried.
    """
    for line in shown:
        text = re.sub(r"(?<![a-z])x(?![a-z])", "*", fold(line[:200]).translate(_SIGNS))
        for reading in dict.fromkeys([AMOUNT.sub(lambda amount: f"{value_of(amount):f}", text), text]):
            with suppress(SyntaxError, ValueError, KeyError, ArithmeticError):
                yield from _checked(reading, is_rough="≈" in line)


def is_rounded_from(amount: Decimal, results: Iterable[Decimal]) -> bool:
    """Whether the amount is one of the results, or one given roughly: "about $109" for 109.08."""
    last_digit = Decimal(1).scaleb(int(amount.normalize().as_tuple().exponent))
    return any(abs(amount - result) <= min(last_digit / 2, abs(result) * _ROUGHLY) for result in results)


def percent_factors(percentages: Iterable[Decimal]) -> set[Decimal]:
    """The ways to write taking, adding or taking off each percentage: 10, 110, 90, 0.1, 1.1 and 0.9."""
    return {share / whole for one in percentages for share in (one, 100 + one, 100 - one) for whole in (1, 100)}


def _checked(text: str, *, is_rough: bool) -> list[Sum]:
    """Raises if the text is no sum, or a wrong one. Words, units and the steps between are passed over."""
    working, *_, stated = re.sub(r"/(?! ?[\d(])|[^\d.+*/()=%-]", "", text).replace("()", "").split("=")
    tree = ast.parse(working.replace("%", "/100"), mode="eval").body
    value, result = _value(tree), Decimal(stated.strip("%.()"))
    slack = abs(value) * _ROUGHLY if is_rough else Decimal("0.5").scaleb(int(result.as_tuple().exponent))
    if all(abs(value * scale - result) > slack for scale in ((1, 100) if "%" in stated else (1,))):
        raise ValueError(text)
    steps = [node for node in ast.walk(tree) if isinstance(node, ast.BinOp) and node is not tree]
    return [*(_sum(step, round(_value(step), 2)) for step in reversed(steps)), _sum(tree, result)]


def _sum(tree: ast.expr, result: Decimal) -> Sum:
    quotients = (node for node in ast.walk(tree) if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Div))
    return Sum(result, tuple(_terms(tree)), frozenset().union(*(_numbers(node.right) for node in quotients)))


def _value(node: ast.expr) -> Decimal:
    match node:
        case ast.BinOp(left, sign, right):
            return Decimal(_OPERATIONS[type(sign)](_value(left), _value(right)))
        case ast.Constant(int() | float() as number):
            return Decimal(str(number))
    raise ValueError(node)


def _terms(node: ast.expr) -> Iterator[frozenset[Decimal]]:
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub):
        yield from (*_terms(node.left), *_terms(node.right))
    else:
        yield _numbers(node)


def _numbers(node: ast.expr) -> frozenset[Decimal]:
    return frozenset(_value(leaf) for leaf in ast.walk(node) if isinstance(leaf, ast.Constant))
