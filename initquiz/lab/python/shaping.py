"""The functions that make arrays, or rearrange them."""

import math
from collections.abc import Callable
from operator import index

import numpy as np

from initquiz.lab.python.operands import (
    PER_ITEM,
    AnyArray,
    Context,
    Function,
    Operand,
    allocate,
    array_of,
    dtype_of,
    sizes_of,
)

_Run = Callable[..., Operand]


def array(context: Context, /, a: Operand, dtype: Operand = None) -> Operand:
    return np.asarray(array_of(a), dtype_of(dtype))


def full(
    context: Context, /, shape: Operand, fill_value: Operand, dtype: Operand = None
) -> Operand:
    allocate(context, sizes := sizes_of(shape))
    return np.full(sizes, array_of(fill_value), dtype_of(dtype))


def full_like(
    context: Context, /, a: Operand, fill_value: Operand, dtype: Operand = None
) -> Operand:
    return np.full_like(array_of(a), array_of(fill_value), dtype_of(dtype))


def _filled_with(value: float) -> _Run:
    def run(context: Context, /, shape: Operand, dtype: Operand = None) -> Operand:
        if isinstance(dtype, int):
            raise TypeError("the shape must be one tuple")
        return full(context, shape, value, dtype)

    return run


def _like_with(value: float) -> _Run:
    def run(context: Context, /, a: Operand, dtype: Operand = None) -> Operand:
        return full_like(context, a, value, dtype)

    return run


def eye(
    context: Context,
    /,
    N: Operand,  # noqa: N803 - numpy's own keywords
    M: Operand = None,  # noqa: N803
    k: Operand = 0,
    dtype: Operand = "float",
) -> Operand:
    rows, columns = sizes_of((N, N if M is None else M))
    allocate(context, (rows, columns))
    return np.eye(rows, columns, index(k), dtype_of(dtype))


def identity(context: Context, /, n: Operand, dtype: Operand = "float") -> Operand:
    return eye(context, n, dtype=dtype)


def arange(
    context: Context,
    /,
    start: Operand,
    stop: Operand = None,
    step: Operand = 1,
    dtype: Operand = None,
) -> Operand:
    low, high, step = (
        array_of(x).item() for x in ((0, start, step) if stop is None else (start, stop, step))
    )
    allocate(context, (math.ceil((high - low) / step),))
    return np.arange(low, high, step, dtype=dtype_of(dtype))


def linspace(
    context: Context, /, start: Operand, stop: Operand, num: Operand = 50, endpoint: Operand = True
) -> Operand:
    allocate(context, (index(num),))
    return np.linspace(array_of(start).item(), array_of(stop).item(), num, endpoint=bool(endpoint))


def diag(context: Context, /, v: Operand) -> Operand:
    return np.diag(_maybe_squared(context, v))


def _triangle(function: _Run) -> _Run:
    def run(context: Context, /, m: Operand, k: Operand = 0) -> Operand:
        return function(_maybe_squared(context, m), index(k))

    return run


def _maybe_squared(context: Context, given: Operand) -> AnyArray:
    """A vector is about to become a square matrix."""
    if (a := array_of(given)).ndim == 1:
        allocate(context, a.shape * 2)
    return a


def reshape(context: Context, /, a: Operand, shape: Operand) -> Operand:
    return array_of(a).reshape(sizes_of(shape))


def transpose(context: Context, /, a: Operand, axes: Operand = None) -> Operand:
    return array_of(a).transpose(None if axes is None else sizes_of(axes))


def swapaxes(context: Context, /, a: Operand, axis1: Operand, axis2: Operand) -> Operand:
    return array_of(a).swapaxes(axis1, axis2)


def broadcast_to(context: Context, /, array: Operand, shape: Operand) -> Operand:
    allocate(context, sizes := sizes_of(shape))
    return np.broadcast_to(array_of(array), sizes)


def tile(context: Context, /, a: Operand, reps: Operand) -> Operand:
    given, times = array_of(a), sizes_of(reps)
    allocate(context, (math.prod(max(n, 1) for n in (*given.shape, *times[:64])),))
    return np.tile(given, times)


def repeat(context: Context, /, a: Operand, repeats: Operand, axis: Operand = None) -> Operand:
    given, times = array_of(a), array_of(repeats)
    allocate(context, (math.prod(max(n, 1) for n in (*given.shape, int(times.max()))),))
    return np.repeat(given, times, axis)


def _of_one(function: _Run) -> _Run:
    def run(context: Context, /, a: Operand) -> Operand:
        return function(array_of(a))

    return run


def _with_axis(function: _Run) -> _Run:
    def run(context: Context, /, a: Operand, axis: Operand = None) -> Operand:
        return function(array_of(a), axis)

    return run


def _joined(function: _Run) -> _Run:
    def run(context: Context, /, arrays: Operand, axis: Operand = 0) -> Operand:
        return function(_each_of(context, arrays), axis)

    return run


def _joined_on_its_axis(function: _Run) -> _Run:
    def run(context: Context, arrays: Operand, /) -> Operand:
        return function(_each_of(context, arrays))

    return run


def _each_of(context: Context, arrays: Operand) -> list[AnyArray]:
    context.budget.spend(5 * PER_ITEM * len(arrays))
    return list(map(array_of, arrays))


def _reshape_method(context: Context, a: Operand, /, *shape: Operand) -> Operand:
    return reshape(context, a, shape[0] if len(shape) == 1 else shape)


def _transpose_method(context: Context, a: Operand, /, *axes: Operand) -> Operand:
    return transpose(context, a, axes[0] if len(axes) == 1 else axes or None)


def _astype(context: Context, a: Operand, /, dtype: Operand) -> Operand:
    return a.astype(dtype_of(dtype))


_RUNS: dict[str, _Run] = {
    **{each.__name__: each for each in (array, full, full_like, eye, identity, arange, linspace)},
    **{each.__name__: each for each in (diag, reshape, transpose, swapaxes, tile, repeat)},
    **{each.__name__: _of_one(each) for each in (np.ravel, np.copy, np.shape, np.size, np.ndim)},
    **{each.__name__: _with_axis(each) for each in (np.squeeze, np.expand_dims, np.flip)},
    "asarray": array,
    "broadcast_to": broadcast_to,
    "zeros": _filled_with(0.0),
    "ones": _filled_with(1.0),
    "zeros_like": _like_with(0.0),
    "ones_like": _like_with(1.0),
    "tril": _triangle(np.tril),
    "triu": _triangle(np.triu),
    "concatenate": _joined(np.concatenate),
    "stack": _joined(np.stack),
    "hstack": _joined_on_its_axis(np.hstack),
    "vstack": _joined_on_its_axis(np.vstack),
}

FUNCTIONS = {f"np.{name}": Function(run) for name, run in _RUNS.items()}
METHODS = {
    **{name: Function(_RUNS[name]) for name in ("ravel", "copy", "squeeze", "swapaxes", "repeat")},
    "reshape": Function(_reshape_method),
    "transpose": Function(_transpose_method),
    "flatten": Function(_RUNS["ravel"]),
    "item": Function(_of_one(np.ndarray.item)),
    "astype": Function(_astype, is_elementwise=True),
}
