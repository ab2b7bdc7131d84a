"""The draws behind a question's own data. numpy's may change with any of its releases."""

import math
from hashlib import shake_256
from statistics import NormalDist

import numpy as np

from initquiz.expr.values import MAX_ENTRIES, too_many_entries
from initquiz.lab.limits import Array

Size = int | tuple[int, ...]


class StableGenerator:
    """As much of numpy's Generator as the array functions use, made from a hash."""

    def __init__(self, seed: str) -> None:
        self._seed = seed
        self._calls = 0

    def random(self, size: Size) -> Array:
        """Above 0 and below 1."""
        shape = size if isinstance(size, tuple) else (size,)
        if (count := math.prod(shape)) > MAX_ENTRIES:
            raise too_many_entries(shape)
        self._calls += 1
        data = shake_256(f"{self._seed} {self._calls}".encode()).digest(8 * count)
        return np.asarray(((np.frombuffer(data, ">u8") >> 12) + 0.5).reshape(shape) / 2**52)

    def standard_normal(self, size: Size) -> Array:
        shares = self.random(size)
        return np.array(list(map(NormalDist().inv_cdf, shares.flat))).reshape(shares.shape)

    def integers(self, low: int, high: int, size: Size, *, endpoint: bool) -> Array:
        return np.asarray(low + np.floor(self.random(size) * (high - low + endpoint)))

    def choice(self, values: Array, size: Size, p: Array | None = None) -> Array:
        totals = np.cumsum(np.ones(len(values)) if p is None else p)
        return np.asarray(values[np.searchsorted(totals, self.random(size) * totals[-1])])
