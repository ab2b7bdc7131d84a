"""The functions that calculate with arrays: entry by entry, along an axis, or as matrices."""

import math
import re
from collections.abc import Callable
from operator import index

import numpy as np

from initquiz.lab.limits import PER_VALUE
from initquiz.lab.python.operands import (
    AnyArray,
    Context,
    Function,
    Operand,
    allocate,
    array_of,
    misfit,
)
from initquiz.lab.python.operators import (
    PER_REMAINDER,
    SLOW,
    entry_by_entry,
    inner_size,
    matmul,
    price_of_products,
)

_Run = Callable[..., Operand]

_MOST_DECIMALS = 308
_SUBSCRIPTS = re.compile("[A-Za-z, ]{1,60}(?:->[A-Za-z ]{0,20})?")

_QUICK: list[np.ufunc] = [
    *(np.sqrt, np.square, np.absolute, np.fabs, np.sign, np.negative, np.reciprocal),
    *(np.floor, np.ceil, np.isnan, np.isfinite, np.logical_not, np.logical_and, np.logical_or),
    *(np.add, np.subtract, np.multiply, np.divide, np.maximum, np.minimum, np.heaviside),
    *(np.equal, np.not_equal, np.greater, np.greater_equal, np.less, np.less_equal),
]
_SLOW: list[np.ufunc] = [
    *(np.exp, np.expm1, np.log, np.log1p, np.log2, np.log10, np.logaddexp, np.cbrt, np.power),
    *(np.sin, np.cos, np.tan, np.arcsin, np.arccos, np.arctan, np.arctan2, np.hypot),
    *(np.sinh, np.cosh, np.tanh, np.arctanh),
]
_OTHER_SPELLINGS = {
    "abs": "absolute",
    "pow": "power",
    "mod": "remainder",
    "true_divide": "divide",
    "amax": "max",
    "amin": "min",
}


def _elementwise(function: np.ufunc, price: float) -> _Run:
    # One more argument would be numpy's `out`, which writes into an array.
    def of_one(context: Context, x: Operand, /) -> Operand:
        return entry_by_entry(context, function, x, price=price)

    def of_two(context: Context, x1: Operand, x2: Operand, /) -> Operand:
        return entry_by_entry(context, function, x1, x2, price=price)

    return of_one if function.nin == 1 else of_two


def where(context: Context, condition: Operand, x: Operand, y: Operand, /) -> Operand:
    return entry_by_entry(context, np.where, condition, x, y)


def clip(
    context: Context,
    /,
    a: Operand,
    a_min: Operand = None,
    a_max: Operand = None,
    *,
    min: Operand = None,
    max: Operand = None,
) -> Operand:
    result = array_of(a)
    for function, *bounds in ((np.maximum, a_min, min), (np.minimum, a_max, max)):
        for bound in bounds:
            result = result if bound is None else entry_by_entry(context, function, result, bound)
    return result


def round_(context: Context, /, a: Operand, decimals: Operand = 0) -> Operand:
    return np.round(array_of(a), decimal_places(decimals))


def decimal_places(given: Operand) -> int:
    """Rounding works out that power of ten."""
    if abs(places := index(given)) > _MOST_DECIMALS:
        raise OverflowError
    return places


def _reduction(function: _Run, price: float = 0, read: _Run = array_of) -> _Run:
    def run(
        context: Context, /, a: Operand, axis: Operand = None, *, keepdims: Operand = False
    ) -> Operand:
        allocate(context, (given := read(a)).shape, price)
        return function(given, axis=axis, keepdims=bool(keepdims))

    return run


def _spread(function: _Run) -> _Run:
    def run(
        context: Context,
        /,
        a: Operand,
        axis: Operand = None,
        *,
        ddof: Operand = 0,
        keepdims: Operand = False,
    ) -> Operand:
        allocate(context, (given := _not_empty(a)).shape)
        lost = array_of(ddof).item()
        if lost and lost >= given.size / np.size(given.sum(axis=axis)):
            raise ValueError("ddof leaves no values")
        return function(given, axis=axis, ddof=lost, keepdims=bool(keepdims))

    return run


def _not_empty(a: Operand) -> AnyArray:
    """numpy would print a warning."""
    if not (given := array_of(a)).size:
        raise ValueError("the array is empty")
    return given


def _along(function: _Run, usual_axis: int | None) -> _Run:
    def run(context: Context, /, a: Operand, axis: Operand = usual_axis) -> Operand:
        allocate(context, (given := array_of(a)).shape, 2 * SLOW)
        return function(given, axis=axis)

    return run


def norm(
    context: Context,
    /,
    x: Operand,
    ord: Operand = None,
    axis: Operand = None,
    keepdims: Operand = False,
) -> Operand:
    given = array_of(x)
    # Some norms of a matrix need its singular values.
    is_spectral = ord in (2, -2, "nuc") and given.ndim > 1 and not isinstance(axis, int)
    if is_spectral and not np.isfinite(given).all():
        raise OverflowError
    shorter = sorted(given.shape)[-2] if is_spectral else 0
    allocate(context, given.shape, SLOW + 2 * shorter + 1000 * is_spectral)
    return np.linalg.norm(given, ord, axis, bool(keepdims))


def dot(context: Context, /, a: Operand, b: Operand) -> Operand:
    left, right = array_of(a), array_of(b)
    if not (left.ndim and right.ndim):
        return entry_by_entry(context, np.multiply, left, right)
    shape = (*left.shape[:-1], *right.shape[:-2], *right.shape[1:][-1:])
    allocate(context, shape, price_of_products(left, right, inner_size(left, right)))
    return np.dot(left, right)


def outer(context: Context, /, a: Operand, b: Operand) -> Operand:
    return entry_by_entry(context, np.multiply, array_of(a).reshape(-1, 1), array_of(b).ravel())


def einsum(context: Context, subscripts: Operand, /, *operands: Operand) -> Operand:
    arrays = list(map(array_of, operands))
    if not isinstance(subscripts, str) or not _SUBSCRIPTS.fullmatch(subscripts):
        raise ValueError("the subscripts must be letters, as in 'ij,jk->ik'")
    sizes: dict[str, int] = {}
    given, arrow, output = subscripts.replace(" ", "").partition("->")
    for letters, array in zip(given.split(","), arrays, strict=False):
        for letter, size in zip(letters, array.shape, strict=False):
            if size != 1 and sizes.setdefault(letter, size) != size:
                raise misfit(*(each.shape for each in arrays))
    # numpy goes through every combination of the indexes.
    context.budget.spend(math.prod(max(n, 1) for n in sizes.values()) * len(arrays) * PER_VALUE)
    kept = output if arrow else [letter for letter in sizes if given.count(letter) == 1]
    allocate(context, [sizes.get(letter, 1) for letter in kept])
    return np.einsum(subscripts, *arrays)


def bincount(context: Context, x: Operand, /, minlength: Operand = 0) -> Operand:
    values = array_of(x)
    allocate(context, (max(int(values.max(initial=0)) + 1, index(minlength)),))
    return np.bincount(values, minlength=minlength)


def trace(context: Context, /, a: Operand) -> Operand:
    return np.trace(array_of(a))


_ELEMENTWISE: dict[str, _Run] = {
    **{each.__name__: _elementwise(each, PER_VALUE) for each in _QUICK},
    **{each.__name__: _elementwise(each, SLOW) for each in _SLOW},
    **{
        each.__name__: _elementwise(each, PER_REMAINDER) for each in (np.floor_divide, np.remainder)
    },
    "where": where,
    "clip": clip,
    "round": round_,
}
_ALSO_METHODS: dict[str, _Run] = {
    **{each.__name__: _reduction(each) for each in (np.sum, np.prod, np.any, np.all)},
    **{each.__name__: _reduction(each) for each in (np.max, np.min, np.argmax, np.argmin)},
    "mean": _reduction(np.mean, read=_not_empty),
    "std": _spread(np.std),
    "var": _spread(np.var),
    "cumsum": _along(np.cumsum, None),
    "cumprod": _along(np.cumprod, None),
    "argsort": _along(np.argsort, -1),
    "dot": dot,
    "trace": trace,
}
_OTHERS: dict[str, _Run] = {
    "count_nonzero": _reduction(np.count_nonzero),
    "median": _reduction(np.median, 2 * SLOW, _not_empty),
    "sort": _along(np.sort, -1),
    "matmul": matmul,
    "outer": outer,
    "einsum": einsum,
    "bincount": bincount,
    "linalg.norm": norm,
}
_ALL = {
    **{name: Function(run, is_elementwise=True) for name, run in _ELEMENTWISE.items()},
    **{name: Function(run) for name, run in (_ALSO_METHODS | _OTHERS).items()},
}

FUNCTIONS = {
    f"np.{name}": _ALL[_OTHER_SPELLINGS.get(name, name)] for name in (*_ALL, *_OTHER_SPELLINGS)
}
METHODS = {name: _ALL[name] for name in (*_ALSO_METHODS, "clip", "round")}
