"""Finds plain FSRS's best settings for one scenario and one exam date."""

from dataclasses import replace
from functools import cache
from statistics import fmean
from typing import Any

from exam_policies import PlainFsrs
from exam_simulation import Scenario, simulate

# None of these learners is among those whose results are reported.
_SEEDS = range(-6, 0)
_CHOICES: dict[str, tuple[Any, ...]] = {
    "retention": (0.7, 0.8, 0.85, 0.9, 0.93, 0.95, 0.97, 0.99),
    "new_per_day": (4, 7, 12, 20, 35, 70, 200),
    "new_first": (False, True),
    "weakest_first": (False, True),
}
_STARTS = (PlainFsrs(), PlainFsrs(0.97, 200, new_first=True, weakest_first=True))


def best_tuned(scenario: Scenario, days: int) -> PlainFsrs:
    """Change one setting at a time until none helps, from two distant starting points."""

    @cache
    def forgotten(policy: PlainFsrs) -> float:
        return fmean(simulate(policy, scenario, days, seed).forgotten for seed in _SEEDS)

    def descend(start: PlainFsrs) -> PlainFsrs:
        best = start
        for name, values in _CHOICES.items():
            best = min(best, *(replace(best, **{name: value}) for value in values), key=forgotten)
        return best if best == start else descend(best)

    return min(map(descend, _STARTS), key=forgotten)
