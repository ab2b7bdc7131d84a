"""Whether two formulas have the same values."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product

from initquiz.cards.logic import Symbol
from initquiz.cards.seeds import random_below
from initquiz.cards.tolerance import Tolerance
from initquiz.expr.conditions import is_condition, is_equation, same_set
from initquiz.expr.evaluate import apply_scalar, evaluate, evaluate_with, value_at
from initquiz.expr.functions import WHOLE_NUMBERS_ONLY
from initquiz.expr.spelling import spell
from initquiz.expr.tree import (
    Call,
    Node,
    Number,
    exponents_in,
    functions_in,
    names_in,
    substitute,
)

# For formulas with a rounded number in them, such as 0.707.
AGREEMENT = 1e-3
FEWEST_POINTS = 8

_POINTS = 32
_POINTS_FOR_AN_EQUATION = 2
_SMALLEST = 1e-300
# For all others, as a share of their largest intermediate value.
CLOSE_AGREEMENT = 1e-9
# Where the answer is 0, an equal formula may leave rounding noise: this share of a typical value.
_NOISE = 1e-12
# A typical value of 2^n is so large that its noise would hide the 1 of 2^n - 1.
_MOST_NOISE = 1e-6
_DECIMAL = re.compile(r"[0-9]*\.[0-9]+")

Point = dict[str, float]


@dataclass(frozen=True)
class Comparer:
    """Compares formulas where `answer` has a value."""

    answer: Node
    symbols: tuple[Symbol, ...]
    # If this names a symbol, formulas may differ by anything that is constant in it.
    integrated: str = ""
    tolerance: Tolerance | None = None  # The author's, for a formula with measured numbers in it.

    @cached_property
    def points(self) -> list[Point]:
        points: list[Point] = []
        for point in _test_points(self.symbols):
            # A factorial or (-1)^n has a value at whole numbers only.
            for candidate in (point, _whole(point, self.symbols)):
                if value_at(self.answer, candidate) is not None:
                    points.append(candidate)
                    break
        return points

    def require_a_value(self, node: Node) -> None:
        points = self._points_for(node)
        if all(value_at(node, point) is None for point in points):
            evaluate(node, points[0])  # Raises, with the reason.

    def is_same(self, node: Node, reference: Node, typed: str) -> bool:
        """`typed` is the text of `node`, which tells 0.500 from 0.5."""
        is_rounded = has_rounded_number(typed) or has_rounded_number(spell(reference))
        names = names_in(node) | names_in(reference)
        used = [symbol for symbol in self.symbols if symbol.name in names]
        rounding = AGREEMENT if is_rounded else 0
        if len(used) == 1 and is_condition(node) and is_condition(reference):
            (symbol,) = used
            ends = symbol.low, symbol.high
            return same_set(node, reference, symbol.name, ends, rounding)
        if is_equation(reference):
            return is_condition(node) and self._meet_alike(node, reference, used, rounding)
        pair = self._without_constants(node, reference)
        if self.tolerance and self._are_within(*pair, self.tolerance):
            return True
        return self._agree(*pair, closely=True) or (
            is_rounded and self._agree(*pair, closely=False)
        )

    def are_apart(self, node: Node, reference: Node) -> bool:
        """Whether rounding cannot turn one into the other."""
        if is_equation(node) and is_equation(reference):
            return not self.is_same(node, reference, spell(node))
        return not self._agree(*self._without_constants(node, reference), closely=False)

    def _meet_alike(
        self, node: Node, equation: Node, used: Sequence[Symbol], rounding: float
    ) -> bool:
        """No test point lies on an equation, so it is solved for each symbol with the rest held."""
        for point, symbol in product(self.points[-_POINTS_FOR_AN_EQUATION:], used):
            held: dict[str, Node] = {k: Number(v) for k, v in point.items() if k != symbol.name}
            # A solution may lie outside the range, but a mass or a length stays positive.
            domain = (_SMALLEST if symbol.low >= 0 else -math.inf, math.inf)
            one, other = substitute(node, held), substitute(equation, held)
            if not same_set(one, other, symbol.name, (symbol.low, symbol.high), rounding, domain):
                return False
        return True

    def _are_within(self, node: Node, reference: Node, tolerance: Tolerance) -> bool:
        """Near a zero of `reference`, a relative tolerance is one of a typical value."""
        inside = (point for point in self._points_for(node) if not self._on_an_end(point))
        pairs = [(value_at(node, point), value_at(reference, point)) for point in inside]
        sizes = sorted(abs(value) for _, value in pairs if value is not None)
        changes_sign = len({value < 0 for _, value in pairs if value}) > 1
        least = sizes[len(sizes) // 2] if changes_sign else 0.0
        return bool(sizes) and all(
            got is not None and abs(got - value) <= tolerance.margin(max(abs(value), least))
            for got, value in pairs
            if value is not None
        )

    def _without_constants(self, node: Node, reference: Node) -> tuple[Node, Node]:
        """Of antiderivatives, each less its own value at one place."""
        # The last points lie inside the ranges.
        for point in reversed(self.points) if self.integrated else ():
            if value_at(node, point) is not None and value_at(reference, point) is not None:
                place = {self.integrated: Number(point[self.integrated])}
                one, other = (Call("-", (f, substitute(f, place))) for f in (node, reference))
                return one, other
        return node, reference

    def _agree(self, node: Node, reference: Node, *, closely: bool) -> bool:
        values = ((point, value_at(reference, point)) for point in self._points_for(node))
        expected = [(point, value) for point, value in values if value is not None]
        if not expected:
            return False
        typical = sorted(abs(value) for _, value in expected)[len(expected) // 2] or 1
        noise = _MOST_NOISE * typical if closely else min(_NOISE * typical, _MOST_NOISE)
        for point, value in expected:
            got = value_at(node, point)
            if got is None and self._on_an_end(point):
                continue  # x/sqrt(x) is sqrt(x), though it has no value at 0.
            # Also when close, or the large f in a tiny h*f would let anything pass.
            if got is None or not math.isclose(got, value, rel_tol=AGREEMENT, abs_tol=noise):
                return False
            if closely and abs(got - value) > CLOSE_AGREEMENT * _largest([node, reference], point):
                return False
        return True

    def _points_for(self, node: Node) -> list[Point]:
        """comb(n, 2) is n(n - 1)/2, though it has no value between whole numbers."""
        if functions_in(node) & WHOLE_NUMBERS_ONLY:
            points = [_whole(point, self.symbols) for point in self.points]
            points = [point for point in points if value_at(node, point) is not None]
            if len({tuple(point.values()) for point in points}) >= FEWEST_POINTS // 2:
                return points
        # Nor has (-1)^n x^n, which is (-x)^n.
        names = {name for exponent in exponents_in(node) for name in names_in(exponent)}
        exponents = [symbol for symbol in self.symbols if symbol.name in names]
        return [
            _whole(point, exponents) if exponents and value_at(node, point) is None else point
            for point in self.points
        ]

    def _on_an_end(self, point: Point) -> bool:
        return any(s.low < s.high and point[s.name] in (s.low, s.high) for s in self.symbols)


def has_rounded_number(text: str) -> bool:
    return any(len(number.replace(".", "").lstrip("0")) >= 3 for number in _DECIMAL.findall(text))


def _largest(nodes: Sequence[Node], point: Point) -> float:
    """The size of the largest value that comes up while they are worked out."""
    sizes = [0.0]

    def apply(function: str, arguments: Sequence[float], keywords: Mapping[str, float]) -> float:
        result = apply_scalar(function, arguments, keywords)
        sizes.extend(map(abs, (result, *arguments)))
        return result

    results = [abs(evaluate_with(apply, node, point)) for node in nodes]
    return max(*sizes, *results)


def _whole(point: Point, symbols: Sequence[Symbol]) -> Point:
    """`point`, with the counts among `symbols` rounded."""
    counts = filter(_is_a_count, symbols)
    return point | {symbol.name: float(round(point[symbol.name])) for symbol in counts}


def _is_a_count(symbol: Symbol) -> bool:
    """Its range has whole ends. A share, such as p in 0..1, is no count."""
    return symbol.low.is_integer() and symbol.high.is_integer() and symbol.high - symbol.low > 1


def _test_points(symbols: Sequence[Symbol]) -> Iterator[Point]:
    """The ends of the ranges, alone and against each other, then points all over them."""
    for end, opposite in ((0.0, 1.0), (1.0, 0.0)):
        yield {symbol.name: _along(symbol, end) for symbol in symbols}
        for odd_one in symbols:
            yield {s.name: _along(s, opposite if s is odd_one else end) for s in symbols}
    for index in range(_POINTS):
        yield {s.name: _along(s, _share(s.name, index), by_ratio=index % 2 == 0) for s in symbols}


def _share(name: str, index: int) -> float:
    """Scattered between 0 and 1, and never on either."""
    return (random_below(10**9, name, index) + 1) / (10**9 + 1)


def _along(symbol: Symbol, share: float, *, by_ratio: bool = False) -> float:
    # Even steps over 2..2000 would all but miss the small values, where n and n + 1 differ.
    if by_ratio and symbol.low > 0:
        return math.exp(math.log(symbol.low) * (1 - share) + math.log(symbol.high) * share)
    return symbol.low * (1 - share) + symbol.high * share
