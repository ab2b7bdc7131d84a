"""Determinants, inverses, eigenvalues and the products of vectors."""

import numpy as np

from initquiz.expr.tree import ExpressionError
from initquiz.lab.arrays.arguments import Context, Function, require_fit
from initquiz.lab.arrays.matrices import matmul
from initquiz.lab.limits import PER_VALUE, Array
from initquiz.language import tr

# Elimination leaves this share of the largest value that could have come out, in place of a 0.
_NOISE = 1e-13


def _square(context: Context, matrix: Array) -> None:
    require_fit(matrix.ndim == 2 and matrix.shape[0] == matrix.shape[1])
    context.budget.spend(matrix.size * (PER_VALUE + len(matrix) / 2))


def det(context: Context, matrix: Array) -> float:
    _square(context, matrix)
    value = float(np.linalg.det(matrix))
    if np.all(matrix == np.round(matrix)):
        return float(np.round(value))
    # The bound is of use only for the small matrices that people work out by hand.
    largest = np.prod(np.linalg.norm(matrix, axis=1)) if len(matrix) <= 10 else 0
    return 0.0 if abs(value) < _NOISE * largest else value


def inv(context: Context, matrix: Array) -> Array:
    _square(context, matrix)
    if not np.isfinite(matrix).all() or np.linalg.matrix_rank(matrix) < len(matrix):
        raise ExpressionError(tr("This matrix has no inverse."))
    inverse = np.linalg.inv(matrix)
    sizes = np.abs(inverse)
    neighbours = np.minimum(sizes.max(axis=0, keepdims=True), sizes.max(axis=1, keepdims=True))
    return np.where(sizes < _NOISE * neighbours, 0.0, inverse)


def trace(context: Context, matrix: Array) -> float:
    _square(context, matrix)
    return float(np.trace(matrix))


def eigenvalues(context: Context, matrix: Array) -> Array:
    _square(context, matrix)
    context.budget.spend(10 * matrix.size * len(matrix))
    require_fit(bool(np.isfinite(matrix).all()))
    values, largest = np.linalg.eigvals(matrix), np.abs(matrix).max() or 1.0
    # A whole one that is repeated may be far off, but then their polynomial is still the same.
    nearest = np.round(values.real) + 0.0
    candidates = np.where(np.abs(values - nearest) < 1e-2, nearest, values)
    if np.allclose(np.poly(candidates / largest), np.poly(values / largest), rtol=0, atol=_NOISE):
        values = candidates
    # Any other that is repeated is found only to the square root of the precision.
    if np.abs(values.imag).max() > 1e-7 * largest:
        raise ExpressionError(tr("This matrix has eigenvalues that are not real."))
    is_whole = np.abs(values.real - nearest) < 1e-7 * min(largest, 1.0)
    return np.sort(np.where(is_whole, nearest, values.real))[::-1]


def dot(context: Context, a: Array, b: Array) -> Array:
    return matmul(context, a, b)


def cross(_context: Context, a: Array, b: Array) -> Array:
    require_fit(a.shape == b.shape == (3,))
    return np.asarray(np.cross(a, b), dtype=float)


FUNCTIONS: dict[str, Function] = {f.__name__: f for f in (det, inv, trace, eigenvalues, dot, cross)}
