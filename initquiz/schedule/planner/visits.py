"""What one visit to a card does to its memory, tabulated from the memory model.

A visit is one answer and, after a miss, retries in the same round until the card is passed.
A state is a node of a grid over difficulty and stability. A memory that lies between nodes is
shared among its neighbours.
"""

from functools import lru_cache
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from initquiz.schedule.model import MemoryModel, Rating, Strength
from initquiz.schedule.planner.request import Pace

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.intp]
Bools = NDArray[np.bool_]

_STABILITIES = np.concatenate([np.geomspace(0.02, 2000, 26), [5000, 36500]])
_DIFFICULTIES = np.array([1.0, 2.1, 4.5, 6.4, 8.8, 10.0])
_GAPS_DAYS = np.array([1, 2, 3, 5, 8, 14, 25, 50, 100, 300, 1000, 36500])
_STRENGTHS = [Strength(float(s), float(d)) for d, s in product(_DIFFICULTIES, _STABILITIES)]
_MOST_FAILED_RETRIES = 3

STATE_COUNT = len(_STRENGTHS)
STATE_STABILITY = np.array([strength.stability for strength in _STRENGTHS])
_FIRST_PASS = 2 * STATE_COUNT
_FIRST_MISS = _FIRST_PASS + 1


class Shares(NamedTuple):
    """Each column is one thing, shared out among some nodes. Its weights add up to 1."""

    nodes: Ints
    weights: Floats

    def of(self, columns: Ints | Bools) -> "Shares":
        return Shares(self.nodes[:, columns], self.weights[:, columns])


class Visits(NamedTuple):
    """Each column is one visit."""

    outcomes: Shares  # Over the rows of `VisitTable.endings`.
    effort: Floats  # The expected time, counted in right answers.


def share_along(axis: Floats, values: ArrayLike) -> Shares:
    """Share each value between the two nearest nodes of a rising axis."""
    position = np.interp(np.asarray(values), axis, np.arange(len(axis)))
    lower = position.astype(np.intp)
    upper = np.minimum(lower + 1, len(axis) - 1)
    return Shares(np.stack([lower, upper]), np.stack([1 + lower - position, position - lower]))


def share_jointly(outer: Shares, inner: Shares, inner_size: int) -> Shares:
    """Shares over every pair of an outer and an inner node."""
    nodes = outer.nodes[:, None] * inner_size + inner.nodes
    weights = outer.weights[:, None] * inner.weights
    return Shares(np.concatenate(nodes), np.concatenate(weights))


def recall_after(model: MemoryModel, stability: ArrayLike, days: ArrayLike) -> Floats:
    # The model's formula is plain arithmetic, so it takes arrays as they are.
    return np.asarray(model.recall(stability, days))  # type: ignore[arg-type]


class VisitTable:
    """A visit in two steps: the first answer gives an outcome, which ends in a state.

    The outcomes are a pass for each state, a miss for each state, and a pass and a miss at first
    sight. Only the first step depends on the days since the last visit, and it is sparse.
    """

    def __init__(self, model: MemoryModel, pace: Pace) -> None:
        self.model = model
        self._first_pass_rate = pace.first_pass_rate
        self._miss_effort = pace.wrong_seconds / pace.right_seconds * pace.answers_per_miss
        self._log_stability = _tabulate_first_answers(model)
        self.endings = _tabulate_endings(model, 1 / pace.answers_per_miss)

    def visit(self, seen: Bools, states: Ints, gaps_days: Ints) -> Visits:
        recall = recall_after(self.model, STATE_STABILITY[states], gaps_days)
        chance = np.where(seen, recall, self._first_pass_rate)
        gaps = share_along(np.log(_GAPS_DAYS), np.log(np.maximum(gaps_days, 1)))
        stability = np.exp((self._log_stability[:, gaps.nodes, states] * gaps.weights).sum(axis=1))
        passed, missed = (_share_stability(self.model, each) for each in stability)
        same_difficulty = states - states % len(_STABILITIES)
        nodes = np.concatenate([passed.nodes, missed.nodes + STATE_COUNT]) + same_difficulty
        nodes[:2, ~seen] = _FIRST_PASS
        nodes[2:, ~seen] = _FIRST_MISS
        weights = np.concatenate([passed.weights * chance, missed.weights * (1 - chance)])
        effort = 1 + (1 - chance) * self._miss_effort
        # Single precision halves the time that the timing spends on these.
        return Visits(Shares(nodes, weights.astype(np.float32)), effort.astype(np.float32))


def share_states(model: MemoryModel, stability: ArrayLike, difficulty: ArrayLike) -> Shares:
    by_difficulty = share_along(_DIFFICULTIES, difficulty)
    return share_jointly(by_difficulty, _share_stability(model, stability), len(_STABILITIES))


def _share_stability(model: MemoryModel, stability: ArrayLike) -> Shares:
    # A card's worth is nearly linear in its recall some days on, so that scale loses least.
    days = 5
    axis = recall_after(model, _STABILITIES, days)
    return share_along(axis, recall_after(model, np.asarray(stability), days))


@lru_cache(maxsize=4)
def _tabulate_first_answers(model: MemoryModel) -> Floats:
    """The log of the new stability, by pass or miss, gap and state."""
    stability = [
        model.review(strength, int(gap), rating).stability
        for rating, gap, strength in product((Rating.GOOD, Rating.AGAIN), _GAPS_DAYS, _STRENGTHS)
    ]
    return np.log(stability).reshape(2, len(_GAPS_DAYS), STATE_COUNT)


@lru_cache(maxsize=4)
def _tabulate_endings(model: MemoryModel, retry_pass_rate: float) -> Floats:
    """The chance that a visit ends in each state, by outcome."""

    def answered(rating: Rating) -> list[Strength]:
        # The outcome already holds the new stability; the new difficulty is the same at any gap.
        return [s._replace(difficulty=model.review(s, 1, rating).difficulty) for s in _STRENGTHS]

    def passes(strengths: list[Strength]) -> Floats:
        shares = share_states(model, *np.transpose(strengths))
        chances = np.zeros((len(strengths), STATE_COUNT))
        np.add.at(chances, (np.arange(len(strengths)), shares.nodes), shares.weights)
        return chances

    def retries(strengths: list[Strength], failures_left: int = _MOST_FAILED_RETRIES) -> Floats:
        passed = passes([model.review(s, 0, Rating.GOOD) for s in strengths])
        if not failures_left:
            return passed
        failed = retries([model.review(s, 0, Rating.AGAIN) for s in strengths], failures_left - 1)
        return retry_pass_rate * passed + (1 - retry_pass_rate) * failed

    rows = [
        passes(answered(Rating.GOOD)),
        retries(answered(Rating.AGAIN)),
        passes([model.review(None, 0, Rating.GOOD)]),
        retries([model.review(None, 0, Rating.AGAIN)]),
    ]
    return np.concatenate(rows).astype(np.float32)
