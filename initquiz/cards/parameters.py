"""The `vary` lines, and drawing from them."""

import re
from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import NamedTuple

from initquiz.cards.evaluation import value_for
from initquiz.cards.seeds import random_below
from initquiz.deck.model import NOWHERE
from initquiz.errors import Place, ProblemError
from initquiz.expr.brackets import cut_outside_brackets
from initquiz.expr.evaluate import evaluate
from initquiz.expr.functions import CONSTANTS, SCALAR_FUNCTIONS
from initquiz.expr.parser import parse
from initquiz.expr.spelling import is_short, rounded
from initquiz.expr.tokens import QUOTED, outside_quotes
from initquiz.expr.tree import Call, ExpressionError, Name, Node, Number, names_in
from initquiz.expr.typed import read_typed
from initquiz.expr.values import Value
from initquiz.language import tr

MAX_CHOICES = 10**15
MAX_LISTED = 2000

_RANGE = re.compile(r"(.+?)\.\.\.?(.+?)(?:\bstep\b(.+))?")
_RANGE_WITH_A_DASH = re.compile(r"(-?[0-9.]++) *(?:[-–~〜～]|to) *([0-9.]+(?: step .*)?)")
# As in "1,000" and in "0,5, 1,5".
_COMMA_IN_A_NUMBER = re.compile(r"[0-9],0[0-9]|[0-9],[0-9]+, ")
_FLAT_LIST = re.compile(r"\[[^\[\]]*\]")
_CALLED = re.compile(r"\b([^\W\d]\w*+) *\(")
_LONGEST_RANGE = 500


class ValueList(NamedTuple):
    """Values given one by one. Several names are drawn together, a row at a time."""

    names: tuple[str, ...]
    rows: tuple[tuple[Value, ...], ...]
    # By name and value, what is shown in place of a value's digits.
    expressions: Mapping[tuple[str, Value], Node]

    @property
    def size(self) -> int:
        return len(self.rows)

    def values(self, index: int, _earlier: Mapping[str, Value]) -> dict[str, Value]:
        return dict(zip(self.names, self.rows[index], strict=True))


class ValueRange(NamedTuple):
    """A range. It counts in decimals, so that 0.1 + 0.2 is drawn as 0.3."""

    names: tuple[str, ...]
    first: Decimal
    step: Decimal
    size: int

    def values(self, index: int, _earlier: Mapping[str, Value]) -> dict[str, Value]:
        return {self.names[0]: float(self.first + index * self.step)}


class RandomData(NamedTuple):
    """An expression that draws, such as normal(160, 10, 9). It may use earlier parameters."""

    names: tuple[str, ...]
    node: Node
    place: Place
    size: int = 1 << 62

    def values(self, index: int, earlier: Mapping[str, Value]) -> dict[str, Value]:
        from initquiz.lab.sampling import drawn

        try:
            return {self.names[0]: drawn(self.node, earlier, f"{self.names[0]} {index}")}
        except ExpressionError as error:
            raise ProblemError(self.place, str(error)) from None


Parameter = ValueList | ValueRange | RandomData


def draw(
    parameters: Sequence[Parameter], seed: int, attempt: int, fixed: Mapping[str, Value] = {}
) -> dict[str, Value]:
    return values_at(parameters, indexes_for(parameters, seed, attempt), fixed)


def indexes_for(parameters: Sequence[Parameter], seed: int, attempt: int) -> list[int]:
    return [random_below(each.size, seed, ",".join(each.names), attempt) for each in parameters]


def values_at(
    parameters: Sequence[Parameter], indexes: Sequence[int], fixed: Mapping[str, Value] = {}
) -> dict[str, Value]:
    """Raises ProblemError if some random data cannot be drawn."""
    values: dict[str, Value] = {}
    for parameter, index in zip(parameters, indexes, strict=True):
        drawn = parameter.values(index, values)
        values |= {name: fixed.get(name, value) for name, value in drawn.items()}
    return values


def parse_parameter(names: tuple[str, ...], text: str, place: Place = NOWHERE) -> Parameter:
    if len(names) == 1 and _draws(text):
        return RandomData(names, parse(text), place)
    if _FLAT_LIST.fullmatch(outside_quotes(text)):
        text = text[1:-1]
    plain = outside_quotes(text).replace("…", "..")
    if ".." in plain and len(names) == 1:
        return _stepped(names, plain)
    if dashed := _RANGE_WITH_A_DASH.fullmatch(plain):
        meant = f"{dashed[1]}..{dashed[2]}"
        raise ExpressionError(tr("Write a range with two dots: {range}", range=meant))
    if _COMMA_IN_A_NUMBER.search(plain) and len(names) == 1 and "[" not in plain:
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
    values = tuple(tuple(map(constant, row)) for row in rows)
    columns = zip(names, zip(*rows, strict=True), strict=True)
    shown = {(name, value): node for name, texts in columns for value, node in _expressions(texts)}
    return ValueList(names, values, shown)


def read_fixed(parameters: Sequence[Parameter], name: str, text: str) -> Value:
    """A value as it is typed on a command line, where a word needs no quotes."""
    lists = (each for each in parameters if isinstance(each, ValueList) and name in each.names)
    listed = (row[each.names.index(name)] for each in lists for row in each.rows)
    if any(isinstance(value, str) for value in listed):
        return QUOTED.sub(r"\1", text.strip())
    return constant(text) if text.lstrip().startswith("[") else evaluate(read_typed(text).node, {})


def _draws(text: str) -> bool:
    if not (called := set(_CALLED.findall(outside_quotes(text))) - SCALAR_FUNCTIONS.keys()):
        return False
    from initquiz.lab.arrays.calls import RANDOM

    return not called.isdisjoint(RANDOM)


def _expressions(texts: Sequence[str]) -> Sequence[tuple[Value, Node]]:
    """2^10 is shown as 1024. But digits cannot show 1/3, and beside it 1/2 stays a fraction too."""
    nodes = [node for node in map(parse, texts) if isinstance(node, Name | Call)]
    pairs = ((value_for(node, {}), node) for node in nodes)
    listed = [(value, node) for value, node in pairs if isinstance(value, float)]
    if not all(is_short(value) for value, _ in listed):
        return listed
    # All that is left to hide is binary noise, as in 0.1*3.
    tidied = ((value, float(rounded(value, 10))) for value, _ in listed)
    return [(value, Number(tidy)) for value, tidy in tidied if tidy != value]


def parse_range(text: str) -> tuple[float, float, float | None]:
    match = _RANGE.fullmatch(text) if len(text) < _LONGEST_RANGE else None
    if not match or not (low := _number(match[1])) <= (high := _number(match[2])):
        raise ExpressionError(tr("Write a range from low to high, as in 2..12."))
    return low, high, _number(match[3]) if match[3] else None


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


def constant(text: str) -> Value:
    node = parse(text)
    if names := names_in(node) - CONSTANTS.keys():
        cause = tr("'{text}' is not a number.", text=min(names))
        remedy = tr("Put a word in quotes. Relate values with 'let' or 'require'.")
        raise ExpressionError(f"{cause} {remedy}")
    return value_for(node, {})


def _number(text: str) -> float:
    if not isinstance(value := constant(text), float):
        raise ExpressionError(tr("'{text}' is not a number.", text=text.strip()))
    return value


def _split(text: str) -> list[str]:
    pieces = cut_outside_brackets(outside_quotes(text), "[,，、]")
    return [entry for piece in pieces if (entry := text[piece].strip())]
