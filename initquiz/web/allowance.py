"""How much of something one may use: a stock that fills up again with time."""

import time

_MOST_OWED = 1  # So that reading a large deck once does not lock a student out.


class Allowance:
    def __init__(self, stock: float, per_second: float) -> None:
        self._full = self._left = stock
        self._per_second = per_second
        self._counted_at = time.monotonic()

    @property
    def seconds_to_wait(self) -> float:
        """Until what was overspent is made up."""
        self.spend(0)
        return max(-self._left / self._per_second, 0)

    def spend(self, amount: float) -> None:
        now = time.monotonic()
        refilled = self._left + (now - self._counted_at) * self._per_second
        self._left, self._counted_at = max(min(refilled, self._full) - amount, -_MOST_OWED), now
