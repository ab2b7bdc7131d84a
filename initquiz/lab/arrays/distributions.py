"""Probability distributions, as MATLAB names them. scipy is loaded at the first call."""

import math
from collections.abc import Callable
from functools import wraps
from importlib import import_module
from typing import Any

import numpy as np

from initquiz.lab.arrays.arguments import ONE, ZERO, Context, Function
from initquiz.lab.limits import Array

_PRICE = 3000  # For each value. An inverse is found by iteration.

FUNCTIONS: dict[str, Function] = {}


def _distribution(function: Callable[..., Any]) -> Function:
    """Lists `function`, which gets scipy.special in place of the context."""

    @wraps(function)
    def priced(context: Context, *arrays: Array, **keywords: Array) -> Any:
        shapes = (np.shape(array) for array in (*arrays, *keywords.values()))
        context.budget.allocate(np.broadcast_shapes(*shapes), _PRICE)
        return function(import_module("scipy.special"), *arrays, **keywords)

    FUNCTIONS[function.__name__] = priced
    return priced


def _positive(x: Array) -> Array:
    return np.where(x > 0, x, np.nan)


def _is_a_count(x: Array) -> Any:
    return (x >= 0) & (x == np.floor(x))


@_distribution
def normpdf(_special: Any, x: Array, mu: Array = ZERO, sigma: Array = ONE) -> Any:
    return np.exp(-(((x - mu) / sigma) ** 2) / 2) / (_positive(sigma) * math.sqrt(2 * math.pi))


@_distribution
def normcdf(special: Any, x: Array, mu: Array = ZERO, sigma: Array = ONE) -> Any:
    return special.ndtr((x - mu) / _positive(sigma))


@_distribution
def norminv(special: Any, p: Array, mu: Array = ZERO, sigma: Array = ONE) -> Any:
    return mu + _positive(sigma) * special.ndtri(p)


@_distribution
def tcdf(special: Any, x: Array, nu: Array) -> Any:
    return special.stdtr(nu, x)


@_distribution
def tinv(special: Any, p: Array, nu: Array) -> Any:
    return np.where(p == 0.5, 0 * _positive(nu), special.stdtrit(nu, p))


@_distribution
def chi2cdf(special: Any, x: Array, nu: Array) -> Any:
    return special.gammainc(_positive(nu) / 2, np.maximum(x, 0) / 2)


@_distribution
def chi2inv(special: Any, p: Array, nu: Array) -> Any:
    return 2 * special.gammaincinv(_positive(nu) / 2, p)


@_distribution
def fcdf(special: Any, x: Array, nu1: Array, nu2: Array) -> Any:
    return special.fdtr(nu1, nu2, np.maximum(x, 0))


@_distribution
def finv(special: Any, p: Array, nu1: Array, nu2: Array) -> Any:
    return special.fdtri(nu1, nu2, p)


@_distribution
def binopdf(special: Any, x: Array, n: Array, p: Array) -> Any:
    k = np.clip(x, 0, n)
    ways = -np.log(n + 1) - special.betaln(k + 1, n - k + 1)
    chance = np.exp(ways + special.xlogy(k, p) + special.xlog1py(n - k, -p))
    return np.where(_is_a_binomial(n, p), chance * (_is_a_count(x) & (x <= n)), np.nan)


@_distribution
def binocdf(special: Any, x: Array, n: Array, p: Array) -> Any:
    k = np.floor(x)
    below = np.where(k < 0, 0, np.where(k >= n, 1, special.betainc(n - k, k + 1, 1 - p)))
    return np.where(_is_a_binomial(n, p), below, np.nan)


def _is_a_binomial(n: Array, p: Array) -> Any:
    return _is_a_count(n) & (p >= 0) & (p <= 1)


@_distribution
def poisspdf(special: Any, x: Array, mean: Array) -> Any:
    k = np.maximum(x, 0)
    chance = np.exp(special.xlogy(k, mean) - mean - special.gammaln(k + 1))
    return np.where(mean >= 0, chance * _is_a_count(x), np.nan)


@_distribution
def poisscdf(special: Any, x: Array, mean: Array) -> Any:
    return special.pdtr(np.floor(np.maximum(x, 0)), mean) * (x >= 0)
