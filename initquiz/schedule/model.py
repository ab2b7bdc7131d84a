"""The FSRS memory model, counted in study days."""

from collections.abc import Sequence
from enum import IntEnum
from math import e
from typing import NamedTuple

from fsrs.scheduler import (
    DEFAULT_PARAMETERS,
    MAX_DIFFICULTY,
    MIN_DIFFICULTY,
    STABILITY_MIN,
    Scheduler,
)


class Rating(IntEnum):
    AGAIN = 1
    HARD = 2
    GOOD = 3
    EASY = 4


class Strength(NamedTuple):
    stability: float  # The days until recall has fallen to 90%.
    difficulty: float  # From 1 to 10.


_AGAIN, _HARD, _GOOD, _EASY = map(int, Rating)  # An enum's members are slow to look up.


class MemoryModel:
    """The formulas of FSRS-6, with `w` for its parameters, as it is published.

    A test holds them equal to py-fsrs, which gives them only as part of scheduling a card. That
    takes five times as long, and an import may replay a million reviews.
    """

    def __init__(self, parameters: Sequence[float] | None = None) -> None:
        """Raises ValueError if they are out of bounds."""
        w: tuple[float, ...] = Scheduler(parameters or DEFAULT_PARAMETERS).parameters
        self.parameters = w
        self.decay = -w[20]
        self.factor: float = 0.9 ** (1 / self.decay) - 1
        self._easiest = self._first_difficulty(_EASY)
        self._loss_within_a_day: float = e ** (w[17] * w[18])

    def recall(self, stability: float, elapsed_days: float) -> float:
        """The chance of recalling a card that was last reviewed `elapsed_days` ago."""
        chance: float = (1 + self.factor * elapsed_days / stability) ** self.decay
        return chance

    def days_until(self, stability: float, recall: float) -> float:
        days: float = stability / self.factor * (recall ** (1 / self.decay) - 1)
        return days

    def review_with_help(self, before: Strength | None, elapsed_days: int) -> Strength:
        """A hard pass, which shows no more stability than there was."""
        after = self.review(before, elapsed_days, Rating.HARD)
        return after._replace(stability=min(after.stability, (before or after).stability))

    def review(self, before: Strength | None, elapsed_days: int, rating: int) -> Strength:
        w = self.parameters
        if before is None:
            stability, difficulty = w[rating - 1], self._first_difficulty(rating)
        else:
            stability = self._next_stability(before, elapsed_days, rating)
            step = (MAX_DIFFICULTY - before.difficulty) * (w[6] * (_GOOD - rating)) / 9
            difficulty = w[7] * self._easiest + (1 - w[7]) * (before.difficulty + step)
        if not MIN_DIFFICULTY <= difficulty <= MAX_DIFFICULTY:
            difficulty = min(max(difficulty, MIN_DIFFICULTY), MAX_DIFFICULTY)
        return Strength(stability if stability > STABILITY_MIN else STABILITY_MIN, difficulty)

    def _first_difficulty(self, rating: int) -> float:
        difficulty: float = self.parameters[4] - e ** (self.parameters[5] * (rating - 1)) + 1
        return difficulty

    def _next_stability(self, before: Strength, elapsed_days: int, rating: int) -> float:
        w, (stability, difficulty) = self.parameters, before
        if elapsed_days < 1:
            growth: float = e ** (w[17] * (rating - _GOOD + w[18])) * stability ** -w[19]
            return stability * (growth if rating == _AGAIN else max(growth, 1))
        forgotten = 1 - self.recall(stability, elapsed_days)
        if rating == _AGAIN:
            kept: float = w[11] * difficulty ** -w[12] * ((stability + 1) ** w[13] - 1)
            kept *= e ** (forgotten * w[14])
            return min(kept, stability / self._loss_within_a_day)
        growth = e ** w[8] * (11 - difficulty) * stability ** -w[9] * (e ** (forgotten * w[10]) - 1)
        bonus = w[15] if rating == _HARD else w[16] if rating == _EASY else 1
        after: float = stability * (1 + growth * bonus)
        return after
