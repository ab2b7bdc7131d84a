"""Python's own functions, and those of `math`."""

import ast
import math
from collections.abc import Callable
from functools import partial, reduce

import numpy as np

from initquiz.lab.python.arithmetic import decimal_places
from initquiz.lab.python.operands import (
    DTYPES,
    PER_ITEM,
    Context,
    Function,
    Operand,
    allocate,
    array_of,
    numeric,
)
from initquiz.lab.python.operators import operate

_Run = Callable[..., Operand]

_MATH: list[_Run] = [
    *(math.sqrt, math.cbrt, math.pow, math.hypot, math.fabs, math.floor, math.ceil, math.erf),
    *(math.exp, math.expm1, math.log, math.log1p, math.log2, math.log10),
    *(math.sin, math.cos, math.tan, math.asin, math.acos, math.atan, math.atan2),
    *(math.sinh, math.cosh, math.tanh, math.atanh),
]


def items_of(context: Context, value: Operand) -> list[Operand]:
    """What a loop over it would give."""
    if not isinstance(value, tuple | list):
        value = array_of(value)
    context.budget.spend(PER_ITEM * len(value))
    return list(value)


def _of_numbers(function: _Run) -> _Run:
    def run(context: Context, /, *x: Operand) -> Operand:
        return function(*map(_one_number, x))

    return run


def _one_number(value: Operand) -> Operand:
    if type(value) is not int and np.ndim(numeric(value)):
        raise TypeError("it takes single numbers, and no arrays")
    return value


def _extreme(function: _Run) -> _Run:
    def run(context: Context, /, *values: Operand) -> Operand:
        items = items_of(context, values[0]) if len(values) == 1 else values
        context.budget.spend(2 * PER_ITEM * len(items))
        return function(map(_one_number, items))

    return run


def _folded(sign: type[ast.AST], neutral: int) -> _Run:
    def run(context: Context, iterable: Operand, /, start: Operand = neutral) -> Operand:
        return reduce(partial(operate, context, sign), items_of(context, iterable), start)

    return run


def _abs(context: Context, x: Operand, /) -> Operand:
    return abs(x)


def _len(context: Context, x: Operand, /) -> Operand:
    return len(x)


def _pow(context: Context, /, base: Operand, exp: Operand) -> Operand:
    return operate(context, ast.Pow, base, exp)


def _round(context: Context, /, number: Operand, ndigits: Operand = None) -> Operand:
    return round(_one_number(number), None if ndigits is None else decimal_places(ndigits))


def _range(context: Context, /, *bounds: Operand) -> Operand:
    numbers = range(*bounds)
    allocate(context, (len(numbers),), PER_ITEM)
    return list(numbers)


def _list(context: Context, iterable: Operand, /) -> Operand:
    return items_of(context, iterable)


def _tuple(context: Context, iterable: Operand, /) -> Operand:
    return tuple(items_of(context, iterable))


def _converted(name: str) -> _Run:
    def run(context: Context, x: Operand, /) -> Operand:
        return DTYPES[name].type(array_of(x))

    return run


_RUNS: dict[str, _Run] = {
    **{f"math.{each.__name__}": _of_numbers(each) for each in _MATH},
    **{each.__name__: _of_numbers(each) for each in (bool, int, float)},
    **{f"np.{name}": _converted(name) for name in ("int32", "int64", "float32", "float64")},
    "math.prod": _folded(ast.Mult, 1),
    "sum": _folded(ast.Add, 0),
    "max": _extreme(max),
    "min": _extreme(min),
    "len": _len,
    "pow": _pow,
    "round": _round,
    "range": _range,
    "list": _list,
    "tuple": _tuple,
}

FUNCTIONS = {name: Function(run) for name, run in _RUNS.items()} | {
    "abs": Function(_abs, is_elementwise=True)
}
