"""The `vary` lines, and drawing from them."""

import re
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from typing import NamedTuple

from initquiz.cards.seeds import random_below
from initquiz.expr.evaluate import evaluate
from initquiz.expr.functions import CONSTANTS
from initquiz.expr.parser import parse
from initquiz.expr.spelling import is_short, rounded
from initquiz.expr.tree import ExpressionError, Node, Number, names_in
from initquiz.language import tr

MAX_CHOICES = 10**15
MAX_LISTED = 2000

_RANGE = re.compile(r"(.+?)\.\.\.?(.+?)(?:\bstep\b(.+))?")
_RANGE_WITH_A_DASH = re.compile(r"(-?[0-9.]++) *(?:[-–~〜～]|to) *([0-9.]+(?: step .*)?)")
# As in "1,000" and in "0,5, 1,5".
_COMMA_IN_A_NUMBER = re.compile(r"[0-9],0[0-9]|[0-9],[0-9]+, ")
_LONGEST_RANGE = 500


class ValueList(NamedTuple):
    """Values given one by one. Several names are drawn together, a row at a time."""

    names: tuple[str, ...]
    rows: tuple[tuple[float, ...], ...]
    # By name and value, what is shown in place of a value's digits.
    expressions: Mapping[tuple[str, float], Node]

    @property
    def size(self) -> int:
        return len(self.rows)

    def values(self, index: int) -> dict[str, float]:
        return dict(zip(self.names, self.rows[index], strict=True))


class ValueRange(NamedTuple):
    """A range. It counts in decimals, so that 0.1 + 0.2 is drawn as 0.3."""

    names: tuple[str, ...]
    first: Decimal
    step: Decimal
    size: int

    def values(self, index: int) -> dict[str, float]:
        return {self.names[0]: float(self.first + index * self.step)}


Parameter = ValueList | ValueRange


def draw(parameters: Sequence[Parameter], seed: int, attempt: int) -> dict[str, float]:
    values: dict[str, float] = {}
    for parameter in parameters:
        index = random_below(parameter.size, seed, ",".join(parameter.names), attempt)
        values |= parameter.values(index)
    return values


def parse_parameter(names: tuple[str, ...], text: str) -> Parameter:
    text = text.replace("…", "..").removeprefix("[").removesuffix("]")
    if ".." in text and len(names) == 1:
        return _stepped(names, text)
    if dashed := _RANGE_WITH_A_DASH.fullmatch(text):
        meant = f"{dashed[1]}..{dashed[2]}"
        raise ExpressionError(tr("Write a range with two dots: {range}", range=meant))
    if _COMMA_IN_A_NUMBER.search(text) and len(names) == 1:
        raise ExpressionError(tr("Commas part the values here. Write 1000 and 0.5 without any."))
    entries = _split(text)
    if len(entries) > MAX_LISTED:
        raise ExpressionError(
            tr("A list has at most {limit} values. Use a range.", limit=MAX_LISTED)
        )
    if len(names) > 1:
        rows = [_split(entry.removeprefix("(").removesuffix(")")) for entry in entries]
    else:
        rows = [[entry] for entry in entries]
    if not rows or any(len(row) != len(names) for row in rows):
        raise ExpressionError(
            tr("Give one value for each name, as in 'vary a: 1, 2' or 'vary a, b: (1, 2), (3, 4)'.")
        )
    values = tuple(tuple(map(_constant, row)) for row in rows)
    columns = zip(names, zip(*rows, strict=True), strict=True)
    shown = {(name, value): node for name, texts in columns for value, node in _expressions(texts)}
    return ValueList(names, values, shown)


def _expressions(texts: Sequence[str]) -> list[tuple[float, Node]]:
    """2^10 is shown as 1024. But digits cannot show 1/3, and beside it 1/2 stays a fraction too."""
    nodes = [node for node in map(parse, texts) if not isinstance(node, Number)]
    listed: list[tuple[float, Node]] = [(evaluate(node, {}), node) for node in nodes]
    if not all(is_short(value) for value, _ in listed):
        return listed
    # All that is left to hide is binary noise, as in 0.1*3.
    tidied = ((value, float(rounded(value, 10))) for value, _ in listed)
    return [(value, Number(tidy)) for value, tidy in tidied if tidy != value]


def parse_range(text: str) -> tuple[float, float, float | None]:
    match = _RANGE.fullmatch(text) if len(text) < _LONGEST_RANGE else None
    if not match or not (low := _constant(match[1])) <= (high := _constant(match[2])):
        raise ExpressionError(tr("Write a range from low to high, as in 2..12."))
    return low, high, _constant(match[3]) if match[3] else None


def _stepped(names: tuple[str, ...], text: str) -> ValueRange:
    low, high, step = parse_range(text)
    if step is None and low.is_integer() and high.is_integer():
        step = 1.0
    if step is None or step <= 0:
        raise ExpressionError(tr("This range needs a step above zero, as in 0.4..0.7 step 0.05."))
    first, last, stride = (Decimal(repr(number)) for number in (low, high, step))
    if (last - first) / stride >= MAX_CHOICES:
        raise ExpressionError(tr("This range has too many values. Use a larger step."))
    return ValueRange(names, first, stride, int((last - first) / stride + Decimal("1e-9")) + 1)


def _constant(text: str) -> float:
    node = parse(text)
    if names := names_in(node) - CONSTANTS.keys():
        cause = tr("'{text}' is not a number.", text=min(names))
        remedy = tr("Only numbers can stand here. Relate values with 'let' or 'require'.")
        raise ExpressionError(f"{cause} {remedy}")
    return evaluate(node, {})


def _split(text: str) -> list[str]:
    return [entry for entry in map(str.strip, _outside_brackets(text)) if entry]


def _outside_brackets(text: str) -> Iterator[str]:
    depth = start = 0
    for index, character in enumerate(text):
        depth += (character == "(") - (character == ")")
        if character in ",，、" and depth == 0:
            yield text[start:index]
            start = index + 1
    yield text[start:]
