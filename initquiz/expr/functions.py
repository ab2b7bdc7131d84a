"""The operators, functions and constants that work on single numbers."""

import math
import operator
from collections.abc import Callable, Mapping
from decimal import ROUND_HALF_UP, Decimal

from initquiz.expr.tree import NEGATE

CONSTANTS = {"pi": math.pi, "e": math.e}

_LARGEST_FACTORIAL = 170


def _round(value: float, decimals: float = 0) -> float:
    # Halves go up, as taught in school; Python's own round() would give 2 for 2.5.
    shift = _whole(decimals)
    scaled = Decimal(repr(value)).scaleb(shift).to_integral_value(ROUND_HALF_UP)
    return float(scaled.scaleb(-shift))


def _whole(value: float) -> int:
    if value != int(value):
        raise ValueError(value)
    return int(value)


def _factorial(n: float) -> float:
    if n > _LARGEST_FACTORIAL:
        raise OverflowError
    return math.factorial(_whole(n))


def _comb(n: float, k: float) -> float:
    # Past this, the result overflows anyway, and exact integers would take long to say so.
    if min(k, n - k) > 515:
        raise OverflowError
    return math.comb(_whole(n), _whole(k))


def _equal(a: float, b: float) -> bool:
    return math.isclose(a, b, rel_tol=1e-14)


SCALAR_FUNCTIONS: Mapping[str, Callable[..., float]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "^": math.pow,
    NEGATE: operator.neg,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": _equal,
    "!=": lambda a, b: not _equal(a, b),
    "and": lambda a, b: bool(a and b),
    "or": lambda a, b: bool(a or b),
    "not": operator.not_,
    "where": lambda condition, a, b: a if condition else b,
    "abs": abs,
    "sign": lambda x: (x > 0) - (x < 0),
    "min": lambda *values: min(values),
    "max": lambda *values: max(values),
    "floor": math.floor,
    "ceil": math.ceil,
    "round": _round,
    "mod": operator.mod,
    "gcd": lambda *values: math.gcd(*map(_whole, values)),
    "factorial": _factorial,
    "comb": _comb,
    "sqrt": math.sqrt,
    "cbrt": math.cbrt,
    "pow": math.pow,
    "hypot": math.hypot,
    "exp": math.exp,
    "ln": math.log,
    "log": math.log,
    "log2": math.log2,
    "log10": math.log10,
    "sin": math.sin,
    "cos": math.cos,
    "tan": math.tan,
    "asin": math.asin,
    "acos": math.acos,
    "atan": math.atan,
    "atan2": math.atan2,
    "degrees": math.degrees,
    "radians": math.radians,
    "sinh": math.sinh,
    "cosh": math.cosh,
    "tanh": math.tanh,
    "erf": math.erf,
    "sigmoid": lambda x: math.exp(min(x, 0)) / (1 + math.exp(-abs(x))),
    "relu": lambda x: max(x, 0.0),
}

# Inside the brackets of these, a comma parts arguments and is never part of a number.
SEVERAL_ARGUMENTS = frozenset(
    {"min", "max", "round", "mod", "gcd", "comb", "pow", "hypot", "log", "atan2", "where"}
)
