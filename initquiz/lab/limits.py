"""What keeps numpy quick and quiet, whatever a stranger's deck asks of it."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits  # type: ignore[import-untyped]

from initquiz.expr.tree import ExpressionError
from initquiz.expr.values import too_many_entries
from initquiz.language import tr

Array = NDArray[np.float64]

MAX_VALUES = 4_000_000
MAX_AXES = 6

# Work is priced beforehand, in rough nanoseconds, so that every machine refuses the same decks.
MAX_WORK = 1e9
MAX_WORK_FOR_A_VALUE = 1e7  # A question may be drawn many times over.
PER_VALUE = 20  # It bounds memory too: 50 million values in all.
PER_MULTIPLICATION = 0.05
PER_CALL = 80_000


class NegativeSpreadError(ExpressionError):
    """A std, variance or bound is below zero. A chart says so in its caption."""


class Budget:
    """The work that one measurement or chart has left. Pay first, then compute."""

    def __init__(self, work: float = MAX_WORK) -> None:
        self._work = self._left = work

    @property
    def spent(self) -> float:
        return self._work - self._left

    def spend(self, work: float) -> None:
        self._left -= work
        if self._left < 0:
            raise ExpressionError(
                tr("That is more than a second of work. Use smaller sizes or fewer steps.")
                if self._work == MAX_WORK
                else tr("That is too much work for a question's values. Use smaller sizes.")
            )

    def allocate(self, shape: Sequence[int], price: float = PER_VALUE) -> None:
        if len(shape) > MAX_AXES:
            raise ExpressionError(tr("An array has at most {limit} axes.", limit=MAX_AXES))
        size = math.prod(shape)
        if size > MAX_VALUES:
            raise too_many_entries(shape, MAX_VALUES)
        self.spend(size * price)


@contextmanager
def calm_numpy() -> Iterator[None]:
    """Overflow is a result here, and no cause for a warning."""
    _use_one_thread()
    with np.errstate(all="ignore"):
        yield


@cache
def _use_one_thread() -> None:
    # BLAS threads spin while they wait for each other, which takes long if a core is busy.
    threadpool_limits(1, user_api="blas")
