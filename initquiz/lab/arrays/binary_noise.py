"""Takes out of a question's arrays what is there only because 0.1 has no exact binary form.

Single numbers get the same in `expr/functions.py`. An answer of 5e-17 would make 0 a wrong one.
"""

import math
import operator
from collections.abc import Callable, Mapping, Sequence

import numpy as np

from initquiz.lab.arrays.arguments import ZERO, Function
from initquiz.lab.limits import Array

_Arrays = Sequence[Array]
_SUMS = ("sum", "mean", "cumsum", "trace", "@", "matmul", "dot")
_COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}
_MOST_FOR_A_WAVE = 1e-12


def without_noise(
    name: str, result: Array, arguments: _Arrays, again: Callable[[_Arrays], Array]
) -> Array:
    """`result` is what numpy gave. `again` makes the same call with other arguments."""
    if name not in _NOISY or not all(np.isfinite(each).all() for each in (result, *arguments)):
        return result
    if name in _SUMS:
        return _or_zero(result, again([np.abs(each) for each in arguments]))
    if name in _COMPARISONS:
        return np.asarray(_COMPARISONS[name](_gap(*arguments), 0), dtype=float)
    return np.asarray(_MENDS[name](result, *arguments))


def _noise(size: Array) -> Array:
    return np.asarray(np.minimum(16 * np.spacing(np.abs(size)), 0.25))


def _or_zero(values: Array, size: Array) -> Array:
    """`size` is that of the numbers from which they were worked out."""
    return np.where(np.abs(values) <= _noise(size), 0.0, values)


def _gap(a: Array, b: Array) -> Array:
    return _or_zero(a - b, np.maximum(np.abs(a), np.abs(b)))


def _whole(result: Array, x: Array) -> Array:
    return np.where(_gap(x, np.round(x)), result, np.round(x))


def _rounded(result: Array, x: Array, decimals: Array = ZERO) -> Array:
    scale = 10.0**decimals
    scaled = np.abs(x) * scale
    is_a_half = _gap(scaled, np.floor(scaled) + 0.5) == 0
    return np.where(is_a_half & (scaled % 1 > 0), np.sign(x) * np.ceil(scaled) / scale, result)


def _remainder(result: Array, a: Array, b: Array) -> Array:
    return np.where(_or_zero(b - result, a), _or_zero(result, a), 0.0)


def _wave(result: Array, angle: Array) -> Array:
    return np.where(np.abs(result) < _MOST_FOR_A_WAVE, _or_zero(result, angle), result)


def _largest(*arrays: Array) -> Array:
    """The product of their largest entries."""
    return np.asarray(math.prod(np.abs(each).max() for each in arrays))


# Each takes numpy's result, and then the call's arguments.
_MENDS: Mapping[str, Function] = {
    "+": lambda _, a, b: _gap(a, -b),
    "-": lambda _, a, b: _gap(a, b),
    "floor": _whole,
    "ceil": _whole,
    "round": _rounded,
    "mod": _remainder,
    **dict.fromkeys(("sin", "cos", "tan"), _wave),
    **dict.fromkeys(("cross", "std"), lambda result, *given: _or_zero(result, _largest(*given))),
    "var": lambda result, x: np.where(_or_zero(np.sqrt(result), _largest(x)), result, 0.0),
}
_NOISY = {*_SUMS, *_COMPARISONS, *_MENDS}
