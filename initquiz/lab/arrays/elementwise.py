"""The operators and functions of single numbers, applied to each value of an array."""

from functools import reduce

import numpy as np

from initquiz.expr.evaluate import apply_scalar
from initquiz.expr.functions import RARER_FUNCTIONS
from initquiz.expr.tree import NEGATE
from initquiz.lab.arrays.arguments import ZERO, Function
from initquiz.lab.limits import PER_VALUE, Array, Budget
from initquiz.lab.neural.activations import ACTIVATIONS


def _equal(a: Array, b: Array) -> Array:
    return np.asarray(np.isclose(a, b, rtol=1e-14, atol=0), dtype=float)


def _round(x: Array, decimals: Array = ZERO) -> Array:
    # Halves go up, as for single numbers. The nudge makes a half of 1.005 * 100.
    scale = 10.0**decimals
    return np.asarray(np.sign(x) * np.floor(np.abs(x) * scale * (1 + 2e-16) + 0.5) / scale)


_SAME_NAME = "abs sign floor ceil sqrt cbrt exp log2 log10 degrees radians sinh cosh tanh"
_TRIGONOMETRY = ("sin", "cos", "tan", "asin", "acos", "atan", "atan2")

_VECTORIZED: dict[str, Function] = {
    **{name: getattr(np, name) for name in (*_SAME_NAME.split(), *_TRIGONOMETRY)},
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "^": np.power,
    NEGATE: np.negative,
    "<": np.less,
    "<=": np.less_equal,
    ">": np.greater,
    ">=": np.greater_equal,
    "==": _equal,
    "!=": lambda a, b: 1 - _equal(a, b),
    "and": np.logical_and,
    "or": np.logical_or,
    "not": np.logical_not,
    "where": lambda condition, a, b: np.where(condition, a, b),
    "min": lambda *values: reduce(np.minimum, values),
    "max": lambda *values: reduce(np.maximum, values),
    "hypot": lambda *values: reduce(np.hypot, values, ZERO),
    "round": _round,
    # np.mod takes a thousand times longer when the quotient is huge.
    "mod": lambda a, b: a - b * np.floor(a / b),
    "pow": np.power,
    **dict.fromkeys(("ln", "log"), lambda x, base=np.e: np.log(x) / np.log(base)),
    "sigmoid": ACTIVATIONS["sigmoid"].function,
    "relu": ACTIVATIONS["relu"].function,
}

# For each value of the result and each argument, where that is more than usual.
_PRICES = {
    **dict.fromkeys(_TRIGONOMETRY, 80),
    **dict.fromkeys(("^", "pow", "hypot"), 20),
    **dict.fromkeys(("erf", *RARER_FUNCTIONS), 1_500),
    "gcd": 5_000,
    "factorial": 5_000,
    "comb": 50_000,
}


def elementwise(budget: Budget, name: str, arguments: list[Array]) -> Array:
    shape = np.broadcast_shapes(*(argument.shape for argument in arguments))
    price = _PRICES.get(name, PER_VALUE / 2) * len(arguments)
    budget.allocate(shape, max(price, PER_VALUE))
    function = _VECTORIZED.get(name)
    if function is None:
        function = np.frompyfunc(lambda *row: apply_scalar(name, row, {}), len(arguments), 1)
    # numpy would take one more argument as the place to write to.
    if isinstance(function, np.ufunc) and len(arguments) != function.nin:
        raise TypeError
    return np.asarray(function(*arguments), dtype=float)
