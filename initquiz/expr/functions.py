"""The operators, functions and constants that work on single numbers."""

import math
import operator
from collections.abc import Callable, Mapping
from decimal import ROUND_HALF_UP

from initquiz.expr.spelling import without_binary_noise
from initquiz.expr.tree import NEGATE

CONSTANTS = {"pi": math.pi, "e": math.e}

_LARGEST_FACTORIAL = 170


def _round(value: float, decimals: float = 0) -> float:
    # Halves go up, as taught in school; Python's own round() would give 2 for 2.5.
    shift = _whole(decimals)
    scaled = without_binary_noise(value).scaleb(shift).to_integral_value(ROUND_HALF_UP)
    return float(scaled.scaleb(-shift))


def _mod(a: float, b: float) -> float:
    """So that mod(0.3, 0.1) is 0."""
    rest = a % b
    return 0.0 if min(abs(rest), abs(b - rest)) <= binary_noise(a) else rest


def _whole(value: float) -> int:
    if not _equal(value, round(value)):
        raise ValueError(value)
    return round(value)


def _factorial(n: float) -> float:
    if n > _LARGEST_FACTORIAL:
        raise OverflowError
    return math.factorial(_whole(n))


def _comb(n: float, k: float) -> float:
    # This lower bound overflows at once, where exact integers would take long to do so.
    if (fewer := min(k, n - k)) > 0:
        math.pow(n / fewer, fewer)
    return math.comb(_whole(n), _whole(k))


def binary_noise(*values: float) -> float:
    """How far off a result of this size may be, only because 0.1 has no exact binary form."""
    return min(16 * math.ulp(max(map(abs, values))), 0.25)


def _equal(a: float, b: float) -> bool:
    return abs(a - b) <= binary_noise(a, b)


def _add(a: float, b: float) -> float:
    # An answer of 5e-17 for 0.1 + 0.2 - 0.3 would make 0 a wrong answer.
    return 0.0 if (a < 0) != (b < 0) and _equal(a, -b) else a + b


def _with_true_zeros(wave: Callable[[float], float]) -> Callable[[float], float]:
    """So that cos(pi/2) is 0."""
    return lambda x: 0.0 if abs(y := wave(x)) < min(binary_noise(x), 1e-12) else y


def _snapped_to_whole(value: float) -> float:
    """So that floor(0.3/0.1) is 3."""
    return round(value) if _equal(value, round(value)) else value


_sin, _cos = _with_true_zeros(math.sin), _with_true_zeros(math.cos)


def _tan(x: float) -> float:
    """So that tan(pi/2) has no value."""
    if _cos(x) == 0:
        raise ValueError(x)
    return math.tan(x) if _sin(x) else 0.0


# A typed name that is one of these may also be a product of the card's symbols, and then it is.
RARER_FUNCTIONS: Mapping[str, Callable[[float], float]] = {
    "sec": lambda x: 1 / _cos(x),
    "csc": lambda x: 1 / _sin(x),
    "cot": lambda x: _cos(x) / _sin(x),
    "asec": lambda x: math.acos(1 / x),
    "acsc": lambda x: math.asin(1 / x),
    "acot": lambda x: math.atan(1 / x) if x else math.pi / 2,
    "sech": lambda x: 1 / math.cosh(x),
    "csch": lambda x: 1 / math.sinh(x),
    "coth": lambda x: 1 / math.tanh(x),
    "asinh": math.asinh,
    "acosh": math.acosh,
    "atanh": math.atanh,
    "asech": lambda x: math.acosh(1 / x),
    "acsch": lambda x: math.asinh(1 / x),
    "acoth": lambda x: math.atanh(1 / x),
}

SCALAR_FUNCTIONS: Mapping[str, Callable[..., float]] = {
    "+": _add,
    "-": lambda a, b: _add(a, -b),
    "*": operator.mul,
    "/": operator.truediv,
    "^": math.pow,
    NEGATE: operator.neg,
    "<": lambda a, b: a < b and not _equal(a, b),
    "<=": lambda a, b: a < b or _equal(a, b),
    ">": lambda a, b: a > b and not _equal(a, b),
    ">=": lambda a, b: a > b or _equal(a, b),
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
    "floor": lambda x: math.floor(_snapped_to_whole(x)),
    "ceil": lambda x: math.ceil(_snapped_to_whole(x)),
    "round": _round,
    "mod": _mod,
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
    "sin": _sin,
    "cos": _cos,
    "tan": _tan,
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
    **RARER_FUNCTIONS,
}

WHOLE_NUMBERS_ONLY = frozenset({"factorial", "comb", "gcd"})

OF_AN_ANGLE = frozenset({"sin", "cos", "tan", "sec", "csc", "cot"})
INVERSES = {name + h: f"a{name}{h}" for name in OF_AN_ANGLE for h in ("", "h")}
OTHER_SPELLINGS = {f"arc{name}": inverse for name, inverse in INVERSES.items()} | {"cosec": "csc"}
# Inside the brackets of these, a comma parts arguments and is never part of a number.
SEVERAL_ARGUMENTS = frozenset(
    {"min", "max", "round", "mod", "gcd", "comb", "pow", "hypot", "log", "atan2", "where"}
)
