"""Predicts exam-day recall under ordinary scheduling, by simulating it on the visit table."""

import math

import numpy as np

from initquiz.schedule.planner.cards import Cards
from initquiz.schedule.planner.request import PlanRequest
from initquiz.schedule.planner.visits import (
    STATE_STABILITY,
    Floats,
    Ints,
    Shares,
    VisitTable,
    recall_after,
)

# A small deck is simulated in many copies, so that luck evens out.
_FEWEST_CARDS = 1000
# The queue looks this many times past a daily limit, for cards to replace buried siblings.
_LOOK_AHEAD = 8


def recall_with_routine(request: PlanRequest, cards: Cards, table: VisitTable) -> float:
    simulation = _Simulation(request, cards, table)
    overrun_seconds = min(request.seconds_spent_today, request.seconds_per_day)
    for day in range(request.study_days):
        seconds = request.seconds_per_day - overrun_seconds
        overrun_seconds = max(simulation.study(day, seconds) - seconds, 0)
    return simulation.recall_on(request.days_to_exam)


class _Simulation:
    def __init__(self, request: PlanRequest, cards: Cards, table: VisitTable) -> None:
        self._table = table
        self._settings = request.settings
        self._random = np.random.default_rng(0)
        self._copies = copies = math.ceil(_FEWEST_CARDS / len(cards.seen))
        original = np.arange(len(cards.seen)).repeat(copies)
        self._family = cards.family[original] * copies + np.arange(len(original)) % copies
        self._seen = cards.seen[original]
        self._seconds = cards.seconds[original]
        self._stability = cards.stability[original]
        self._last_day = -cards.age_days[original]
        self._states = self._draw(cards.states.of(original))

        memories = [card.memory for card in request.cards]
        due_days = np.array([memory.due or request.today for memory in memories]) - request.today
        self._due_day = due_days[original]
        self._started_today = sum(memory.first_day == request.today for memory in memories)
        self._reviewed_today = int(cards.done_today.sum()) - self._started_today

    def study(self, day: int, seconds: float) -> float:
        """Do the day's queue until the time is up, and return the seconds that it took."""
        queue = self._queue(day)
        if not len(queue):
            return 0.0
        outcomes, effort = self._table.visit(
            self._seen[queue], self._states[queue], day - self._last_day[queue]
        )
        costs = effort * self._seconds[queue] / self._copies
        begun = costs.cumsum() - costs < seconds
        visited = queue[begun]
        endings = self._table.endings[self._draw(outcomes.of(begun))]
        self._states[visited] = self._draw_rows(endings.T)
        self._stability[visited] = STATE_STABILITY[self._states[visited]]
        self._last_day[visited] = day
        self._due_day[visited] = day + self._intervals(self._stability[visited])
        self._seen[visited] = True
        return float(costs[begun].sum())

    def recall_on(self, day: float) -> float:
        recall = recall_after(self._table.model, self._stability, day - self._last_day)
        return float((recall * self._seen).mean())

    def _intervals(self, stability: Floats) -> Ints:
        days = stability * self._table.model.days_until(1.0, self._settings.retention)
        return days.round().clip(1, self._settings.max_interval_days).astype(np.intp)

    def _queue(self, day: int) -> Ints:
        """The due cards, the longest overdue first, and then unseen ones."""
        reviewed, started = (self._reviewed_today, self._started_today) if day == 0 else (0, 0)
        review_limit = max(self._settings.reviews_per_day - reviewed, 0) * self._copies
        new_limit = max(self._settings.new_per_day - started, 0) * self._copies
        due = np.flatnonzero(self._seen & (self._due_day <= day) & (self._last_day < day))
        due = due[_lowest(self._due_day[due], review_limit * _LOOK_AHEAD)]
        reviews = self._one_per_family(due)[:review_limit]
        unseen = np.flatnonzero(~self._seen)[: new_limit * _LOOK_AHEAD]
        return self._one_per_family(np.concatenate([reviews, unseen]))[: len(reviews) + new_limit]

    def _one_per_family(self, queue: Ints) -> Ints:
        _, firsts = np.unique(self._family[queue], return_index=True)
        return queue[np.sort(firsts)]

    def _draw(self, shares: Shares) -> Ints:
        rows = self._draw_rows(shares.weights)
        return shares.nodes[rows, np.arange(len(rows))]

    def _draw_rows(self, chances: Floats) -> Ints:
        """One row for each column of chances."""
        running = chances.cumsum(axis=0)
        rows: Ints = (running < self._random.random(chances.shape[1]) * running[-1]).sum(axis=0)
        return rows


def _lowest(values: Ints, count: int) -> Ints:
    """The places of the lowest values, in rising order, without sorting the rest."""
    places = (
        np.argpartition(values, count)[:count] if count < len(values) else np.arange(len(values))
    )
    return places[np.argsort(values[places], kind="stable")]
