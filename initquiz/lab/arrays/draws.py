"""Random arrays. Each scales standard draws, so that two answers can share the same ones."""

import numpy as np

from initquiz.expr.tree import ExpressionError
from initquiz.lab.arrays.arguments import Bench, Function, number, require_fit, sizes, spread, whole
from initquiz.lab.limits import PER_CALL, PER_VALUE, NegativeSpreadError
from initquiz.lab.neural.activations import Array
from initquiz.language import tr

_TWO = np.array(2.0)
_LARGEST_INTEGER = 2**53


def _reserve(bench: Bench, shape: tuple[Array, ...], *parameters: Array) -> tuple[int, ...]:
    full = sizes(shape)
    if full:
        bench.budget.allocate(full)
        require_fit(np.broadcast_shapes(full, *(p.shape for p in parameters)) == full)
    else:
        full = np.broadcast_shapes(*(p.shape for p in parameters))
        bench.budget.allocate(full)
    return full


def _require_order(low: Array | int, high: Array | int) -> None:
    if np.any(low > high):
        raise NegativeSpreadError(tr("The low end lies above the high end."))


def normal(bench: Bench, mean: Array, std: Array, *shape: Array) -> Array:
    return mean + spread(std) * bench.rng.standard_normal(_reserve(bench, shape, mean, std))


def uniform(bench: Bench, low: Array, high: Array, *shape: Array) -> Array:
    draws = bench.rng.random(_reserve(bench, shape, low, high))
    _require_order(low, high)
    return low + (high - low) * draws


def integers(bench: Bench, low: Array, high: Array, *shape: Array) -> Array:
    first, last = whole(low), whole(high)
    _require_order(first, last)
    if max(-first, last) > _LARGEST_INTEGER:
        raise ExpressionError(tr("The value is too large."))
    return bench.rng.integers(first, last, _reserve(bench, shape), endpoint=True).astype(float)


def truncated_normal(
    bench: Bench, mean: Array, std: Array, *shape: Array, cut: Array = _TWO
) -> Array:
    limit = number(cut)
    if not limit > 0:
        raise ExpressionError(tr("The cut must be above 0."))
    full = _reserve(bench, shape, mean, std)
    draws = bench.rng.standard_normal(full).reshape(-1)
    outside = np.flatnonzero(np.abs(draws) > limit)
    while outside.size:
        bench.budget.spend(PER_CALL + 2 * PER_VALUE * outside.size)
        draws[outside] = bench.rng.standard_normal(outside.size)
        outside = outside[np.abs(draws[outside]) > limit]
    return mean + spread(std) * draws.reshape(full)


def choice(bench: Bench, values: Array, *shape: Array, weights: Array | None = None) -> Array:
    full = _reserve(bench, shape)
    # Picks from a long array miss the cache.
    bench.budget.spend(PER_VALUE * values.size)
    bench.budget.allocate(full, 10 * PER_VALUE if values.size > 1000 else PER_VALUE)
    if weights is None:
        return np.asarray(bench.rng.choice(values.ravel(), full))
    require_fit(weights.shape == values.shape)
    if np.any(weights < 0) or not 0 < weights.sum() < np.inf:
        raise ExpressionError(tr("Weights cannot be negative, nor all zero."))
    return np.asarray(bench.rng.choice(values.ravel(), full, p=weights.ravel() / weights.sum()))


def orthogonal(bench: Bench, rows: Array, columns: Array | None = None) -> Array:
    height, width = sizes((rows, rows if columns is None else columns))
    short, long = sorted((height, width))
    bench.budget.allocate((height, width), 3 * PER_VALUE + short / 2)
    q, r = np.linalg.qr(bench.rng.standard_normal((long, short)))
    # QR's own choice of signs would favour some matrices over others.
    matrix: Array = q * np.sign(np.diag(r))
    return matrix if height >= width else matrix.T


FUNCTIONS: dict[str, Function] = {
    function.__name__: function
    for function in (normal, uniform, integers, truncated_normal, choice, orthogonal)
}
