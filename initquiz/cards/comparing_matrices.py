"""Whether two formulas in matrices have the same values. Importing this loads numpy."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from initquiz.cards.comparing import AGREEMENT, CLOSE_AGREEMENT
from initquiz.cards.logic import Symbol
from initquiz.expr.evaluate import evaluate_with
from initquiz.expr.matrices import MATRIX_POWER
from initquiz.expr.tree import TRANSPOSE, Node, wrong_arguments
from initquiz.lab.arrays.elementwise import elementwise
from initquiz.lab.limits import MAX_WORK_FOR_A_VALUE, Array, Budget, calm_numpy

_POINTS = 4
_ATTEMPTS = 12
# Beyond it, an inverse is mostly rounding error.
_WORST_CONDITION = 1e10
_LARGEST_POWER = 100
_NOISE = 1e-12

Point = dict[str, Array]


class _Result(NamedTuple):
    value: Array
    largest: float  # Of all the entries that came up on the way.


@dataclass(frozen=True)
class MatrixComparer:
    """Compares formulas, whose sizes fit, where `answer` has a value."""

    answer: Node
    symbols: tuple[Symbol, ...]

    @cached_property
    def points(self) -> list[Point]:
        """Empty if there are too few."""
        generator, points = np.random.default_rng(0), []
        for _ in range(_ATTEMPTS):
            drawn = {
                s.name: np.asarray(generator.uniform(s.low, s.high, s.size)) for s in self.symbols
            }
            if (point := self._usable(drawn)) is not None:
                points.append(point)
            if len(points) == _POINTS:
                return points
        return []

    def is_same(self, node: Node, reference: Node, rounding: float) -> bool:
        """They may differ by the share `rounding` of the largest entry."""
        for point in self.points:
            got, expected = _result(node, point), _result(reference, point)
            if got is None or expected is None:
                return False
            size = np.abs(expected.value).max()
            close = CLOSE_AGREEMENT * max(got.largest, expected.largest)
            # Also near, or adding and taking away a huge number would let anything pass.
            near = AGREEMENT * size + _NOISE * expected.largest
            if np.abs(got.value - expected.value).max() > max(min(close, near), rounding * size):
                return False
        return True

    def value_at(self, point: Point) -> Array | None:
        sizes = {symbol.name: symbol.size for symbol in self.symbols}
        fits = all(value.shape == sizes[name] for name, value in point.items())
        result = _result(self.answer, point) if fits else None
        return result and result.value

    def _usable(self, drawn: Point) -> Point | None:
        """Entries have both signs, except in a matrix that must be positive, as in log(P)."""
        if self._has_values(drawn):
            return drawn
        matrices = [symbol.name for symbol in self.symbols if symbol.size]
        point = drawn | {name: np.abs(drawn[name]) for name in matrices}
        if not self._has_values(point):
            return None
        for name in matrices:
            if self._has_values(signed := point | {name: drawn[name]}):
                point = signed
        return point

    def _has_values(self, point: Point) -> bool:
        return _result(self.answer, point) is not None


def _result(node: Node, point: Point) -> _Result | None:
    budget = Budget(MAX_WORK_FOR_A_VALUE)
    sizes = [0.0]

    def apply(name: str, arguments: Sequence[Array | float], _: Mapping[str, object]) -> Array:
        arrays = [np.asarray(argument, dtype=float) for argument in arguments]
        if name in _FUNCTIONS:
            result = np.asarray(_FUNCTIONS[name](*arrays))
        else:
            try:
                result = elementwise(budget, {"⊙": "*", ".^": "^"}.get(name, name), arrays)
            except TypeError:
                raise wrong_arguments(name) from None
        sizes.append(float(np.abs(result).max()))
        return result.reshape(()) if result.size == 1 else result

    with calm_numpy():
        try:
            value = np.asarray(evaluate_with(apply, node, point))
        except np.linalg.LinAlgError:
            return None
    return _Result(value, max(sizes)) if np.isfinite(sizes).all() else None


def _inverse(matrix: Array) -> Array:
    inverse = np.linalg.inv(matrix)
    if not np.abs(matrix).max() * np.abs(inverse).max() < _WORST_CONDITION:
        raise np.linalg.LinAlgError
    return np.asarray(inverse)


def _power(matrix: Array, exponent: Array) -> Array:
    if exponent % 1 or not abs(exponent) <= _LARGEST_POWER:
        raise np.linalg.LinAlgError
    return np.linalg.matrix_power(_inverse(matrix) if exponent < 0 else matrix, abs(int(exponent)))


def _sum(matrix: Array, axis: Array | None = None) -> Array:
    return np.asarray(matrix.sum(None if axis is None else int(axis), keepdims=True))


_FUNCTIONS: Mapping[str, Callable[..., Array | np.floating]] = {
    "@": lambda left, right: np.atleast_2d(left) @ np.atleast_2d(right),
    TRANSPOSE: np.transpose,
    "inv": _inverse,
    MATRIX_POWER: _power,
    "det": np.linalg.det,
    "trace": np.trace,
    "diag": lambda a: np.diagflat(a) if 1 in a.shape else np.diag(a)[:, np.newaxis],
    "identity": lambda side: np.eye(int(side)),
    "norm": np.linalg.norm,
    "sum": _sum,
}
