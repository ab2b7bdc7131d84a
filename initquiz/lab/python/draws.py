"""The draws of `rng` and of `np.random`. Both use the line's own generator."""

from collections.abc import Callable
from functools import partial
from operator import index

import numpy as np

from initquiz.lab.limits import MAX_AXES, PER_VALUE
from initquiz.lab.python.operands import (
    Context,
    Function,
    Namespace,
    NotStackableError,
    Operand,
    allocate,
    array_of,
    broadcast,
    dtype_of,
    misfit,
    numeric,
    sizes_of,
)
from initquiz.lab.python.operators import SLOW


def _draw(
    context: Context,
    method: Callable[..., Operand],
    size: Operand,
    *parameters: Operand,
    price: float = PER_VALUE,
) -> Operand:
    numbers = list(map(numeric, parameters))
    shapes = [each.shape for each in numbers if isinstance(each, np.ndarray) and each.ndim]
    shape = broadcast(*shapes) if size is None else sizes_of(size)
    if shapes and broadcast(shape, *shapes) != shape:
        raise misfit(*shapes, shape)
    if context.runs > 1:
        size = shape = (context.runs, *[1] * (MAX_AXES - len(shape)), *shape)
    allocate(context, shape, price)
    return method(*numbers, size=size)


def normal(
    context: Context, /, loc: Operand = 0.0, scale: Operand = 1.0, size: Operand = None
) -> Operand:
    return _draw(context, context.rng.normal, size, loc, scale)


def uniform(
    context: Context, /, low: Operand = 0.0, high: Operand = 1.0, size: Operand = None
) -> Operand:
    return _draw(context, context.rng.uniform, size, low, high)


def laplace(
    context: Context, /, loc: Operand = 0.0, scale: Operand = 1.0, size: Operand = None
) -> Operand:
    return _draw(context, context.rng.laplace, size, loc, scale)


def lognormal(
    context: Context, /, mean: Operand = 0.0, sigma: Operand = 1.0, size: Operand = None
) -> Operand:
    return _draw(context, context.rng.lognormal, size, mean, sigma)


def exponential(context: Context, /, scale: Operand = 1.0, size: Operand = None) -> Operand:
    return _draw(context, context.rng.exponential, size, scale)


def poisson(context: Context, /, lam: Operand = 1.0, size: Operand = None) -> Operand:
    return _draw(context, context.rng.poisson, size, lam, price=2 * SLOW)


def binomial(context: Context, /, n: Operand, p: Operand, size: Operand = None) -> Operand:
    return _draw(context, context.rng.binomial, size, n, p, price=2 * SLOW)


def standard_normal(context: Context, /, size: Operand = None, dtype: Operand = "float") -> Operand:
    return _draw(context, partial(context.rng.standard_normal, dtype=dtype_of(dtype)), size)


def random(context: Context, /, size: Operand = None, dtype: Operand = "float") -> Operand:
    return _draw(context, partial(context.rng.random, dtype=dtype_of(dtype)), size)


def integers(
    context: Context,
    /,
    low: Operand,
    high: Operand = None,
    size: Operand = None,
    dtype: Operand = "int",
    endpoint: Operand = False,
) -> Operand:
    method = partial(context.rng.integers, dtype=dtype_of(dtype), endpoint=bool(endpoint))
    return _draw(context, method, size, *((0, low) if high is None else (low, high)))


def choice(
    context: Context,
    /,
    a: Operand,
    size: Operand = None,
    replace: Operand = True,
    p: Operand = None,
) -> Operand:
    items = _items(context, a)
    if context.runs > 1 and (items.ndim > 1 or not replace):
        raise NotStackableError
    allocate(context, (*(() if size is None else sizes_of(size)), *items.shape[1:]))
    weights = None if p is None else array_of(p)
    # Without replacement, weights may take a pass over the items for each pick.
    price = SLOW if replace or p is None else SLOW + PER_VALUE * len(items)
    method = partial(context.rng.choice, items, replace=bool(replace), p=weights)
    return _draw(context, method, size, price=price)


def permutation(context: Context, /, x: Operand) -> Operand:
    if context.runs > 1:
        raise NotStackableError
    items = _items(context, x)
    allocate(context, items.shape, SLOW)
    return context.rng.permutation(items)


def randn(context: Context, /, *sizes: Operand) -> Operand:
    return standard_normal(context, tuple(map(index, sizes)) or None)


def rand(context: Context, /, *sizes: Operand) -> Operand:
    return random(context, tuple(map(index, sizes)) or None)


def randint(
    context: Context, /, low: Operand, high: Operand = None, size: Operand = None
) -> Operand:
    return integers(context, low, high, size)


def default_rng(context: Context, /, seed: Operand = None) -> Operand:
    """The seed is ignored: with it, every run would be the same."""
    return Namespace.GENERATOR


def _items(context: Context, given: Operand) -> Operand:
    """A whole number stands for those below it."""
    if (array := array_of(given)).ndim:
        return array
    allocate(context, (index(given),))
    return np.arange(given)


_OF_BOTH: list[Callable[..., Operand]] = [
    *(normal, standard_normal, uniform, random, binomial, choice, permutation),
    *(laplace, lognormal, exponential, poisson),
]
_LEGACY: list[Callable[..., Operand]] = [*_OF_BOTH, randn, rand, randint, default_rng]

FUNCTIONS = {
    **{f"rng.{each.__name__}": Function(each) for each in _OF_BOTH},
    **{f"np.random.{each.__name__}": Function(each) for each in _LEGACY},
    "rng.integers": Function(integers),
    "np.random.random_sample": Function(random),
}
