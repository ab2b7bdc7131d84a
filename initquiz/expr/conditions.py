"""Conditions in one symbol, compared as the sets of numbers for which they hold."""

import math
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise

from initquiz.expr.evaluate import TooLargeError, evaluate, value_at
from initquiz.expr.functions import OF_AN_ANGLE, WHOLE_NUMBERS_ONLY
from initquiz.expr.spelling import is_short
from initquiz.expr.tree import (
    PRECEDENCE,
    Call,
    ExpressionError,
    Node,
    Number,
    functions_in,
    precedence_of,
    walk,
)

_SAME = 1e-9  # Boundaries that differ by less than this share are one.
_STEPS = 64
_HALVINGS = 64
_GLANCE = 7  # A first look takes every seventh point of the grid.
_AROUND = 0.01
_MAGNITUDES = [10 ** (power / 4) for power in range(-36, 49)]
_PERIODIC = OF_AN_ANGLE | {"mod"}

# Where each of two conditions changes, if both do so in the same place.
_Boundary = tuple[float, float]


def is_condition(node: Node) -> bool:
    """Whether it is true or false, and can be so between whole numbers too."""
    return precedence_of(node) < PRECEDENCE["+"] and not functions_in(node) & WHOLE_NUMBERS_ONLY


def is_equation(node: Node) -> bool:
    """Whether it holds, or fails, only where its sides happen to meet."""
    return isinstance(node, Call) and node.function in ("==", "!=") and is_condition(node)


def same_set(
    one: Node,
    other: Node,
    name: str,
    usual_range: tuple[float, float],
    rounding: float,
    domain: tuple[float, float] = (-math.inf, math.inf),
) -> bool:
    """They are tried at, beside and between the boundaries of both.

    A boundary that digits cannot give, such as √2, may be missed by the share `rounding`.
    """
    grid = [x for x in _grid([one, other], *usual_range) if domain[0] <= x <= domain[1]]
    if any(_differ_around(x, one, other, name) for x in grid[::_GLANCE]):
        return False
    boundaries = _paired(_changes(one, name, grid), _changes(other, name, grid), rounding)
    edges = [(grid[0], grid[0]), *boundaries, (grid[-1], grid[-1])]
    between = [(max(left) + min(right)) / 2 for left, right in pairwise(edges)]
    beside = [x for x in grid if not any(min(pair) <= x <= max(pair) for pair in boundaries)]
    on_them = (
        {_holds(_settled(one, name, x), name, x), _holds(_settled(other, name, y), name, y)}
        for x, y in boundaries
    )
    elsewhere = ({_holds(one, name, x), _holds(other, name, x)} for x in (*between, *beside))
    return all(len(pair - {None}) < 2 for pair in chain(on_them, elsewhere))


def _settled(condition: Node, name: str, x: float) -> Node:
    """Each comparison whose sides meet at `x` gets equal ones, since rounding may part them."""
    if not isinstance(condition, Call) or precedence_of(condition) > PRECEDENCE["=="]:
        return condition
    if precedence_of(condition) < PRECEDENCE["=="]:
        inner = tuple(_settled(each, name, x) for each in condition.arguments)
        return condition._replace(arguments=inner)
    gap = Call("-", condition.arguments)
    here, *beside = (value_at(gap, {name: x * (1 + step)}) for step in (0, -_SAME, _SAME))
    meet = here is not None and any(abs(here) < _AROUND * abs(each or 0) for each in beside)
    return condition._replace(arguments=(Number(0), Number(0))) if meet else condition


def _differ_around(x: float, one: Node, other: Node, name: str) -> bool:
    """Over more than rounding can explain. It spares most wrong answers the search."""
    places = (x, x * (1 - _AROUND), x * (1 + _AROUND))
    return x != 0 and all(
        {_holds(one, name, y), _holds(other, name, y)} == {True, False} for y in places
    )


def _grid(conditions: Sequence[Node], low: float, high: float) -> list[float]:
    """Where to look for boundaries. A periodic condition has no last one, so it keeps in range."""
    grid = {low + (high - low) * step / _STEPS for step in range(_STEPS + 1)}
    if not any(functions_in(condition) & _PERIODIC for condition in conditions):
        parts = (part for condition in conditions for part in walk(condition))
        written = [part.value for part in parts if isinstance(part, Number)]
        sizes = [0.0, *_MAGNITUDES, *written, *(2 * value for value in written)]
        grid |= {sign * size for size in sizes for sign in (-1, 1) if math.isfinite(size)}
    return sorted(grid)


def _changes(condition: Node, name: str, grid: Sequence[float]) -> list[float]:
    """Where the two sides of one of its comparisons meet, or cease to have a value."""
    comparisons = (part for part in walk(condition) if precedence_of(part) == PRECEDENCE["=="])
    gaps = {Call("-", part.arguments) for part in comparisons if isinstance(part, Call)}
    return sorted({x for gap in gaps for x in _sign_changes(gap, name, grid)})


def _sign_changes(gap: Node, name: str, grid: Sequence[float]) -> Iterator[float]:
    def sign(x: float) -> float | None:
        try:
            return evaluate(Call("sign", (gap,)), {name: x})
        except ExpressionError:
            return None

    for (low, below), (high, above) in pairwise((x, sign(x)) for x in grid):
        if below == above:
            continue
        for _ in range(_HALVINGS):
            if 0 in (below, above):
                break
            middle = (low + high) / 2
            if (there := sign(middle)) == below:
                low = middle
            else:
                high, above = middle, there
        yield low if below == 0 or (below is None and above != 0) else high


def _paired(ours: Sequence[float], theirs: Sequence[float], rounding: float) -> list[_Boundary]:
    def is_same(x: float, y: float) -> bool:
        share = _SAME if is_short(x) and is_short(y) else max(rounding, _SAME)
        return math.isclose(x, y, rel_tol=share)

    pairs = {(x, next((y for y in theirs if is_same(x, y)), x)) for x in ours}
    pairs |= {(y, y) for y in theirs if not any(is_same(x, y) for x in ours)}
    return sorted(pairs)


def _holds(condition: Node, name: str, x: float) -> bool | None:
    """None if it cannot be told."""
    try:
        return bool(evaluate(condition, {name: x}))
    except TooLargeError:
        return None
    except ExpressionError:
        return False
