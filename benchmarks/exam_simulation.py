"""One simulated learner studies for one exam, through the product's own memory updates."""

import copy
import math
import random
from functools import lru_cache
from typing import NamedTuple

from exam_learner import RIGHT_SECONDS, WRONG_SECONDS, Learner
from exam_policies import Morning, PlainFsrs, Policy

from initquiz.schedule.attempts import suggest_rating
from initquiz.schedule.events import ATTEMPT, Event
from initquiz.schedule.intervals import next_intervals
from initquiz.schedule.memory import NEW, Memory, apply
from initquiz.schedule.settings import Settings

CARD_COUNT = 200
FIRST_DAY = 100


class Scenario(NamedTuple):
    total_minutes: int  # Split evenly over the days. A missed day's share is lost.
    days_studied_before: int = 0  # With the default settings and no limit on time.
    misses_days: bool = False  # One in each five, which no policy knows beforehand.
    matches_model: bool = False


class Outcome(NamedTuple):
    forgotten: float
    minutes: float


class Student:
    """A learner, and what the product has recorded of them."""

    def __init__(self, learner: Learner) -> None:
        self.learner = learner
        self.memories: dict[str, Memory] = {str(card): NEW for card in range(CARD_COUNT)}

    def study(self, policy: Policy, morning: Morning) -> float:
        """Begin cards until the day's time is up, and return the seconds taken."""
        seconds, settings = 0.0, policy.settings
        for key in policy.choose(morning):
            if morning.seconds_owed + seconds >= morning.seconds_per_day:
                break
            for right in self.learner.visit(int(key), morning.today):
                seconds += self._record(key, morning.today, settings, right=right)
        return seconds

    def _record(self, key: str, today: int, settings: Settings, *, right: bool) -> float:
        memory = self.memories[key]
        rating = suggest_rating(right=right, hinted=False)
        seconds = RIGHT_SECONDS if right else WRONG_SECONDS
        due = today + next_intervals(key, memory, today, settings)[rating]
        payload = {"rating": rating, "due": due, "ms": seconds * 1000}
        event = Event(0, "", "", today, ATTEMPT, key, payload)
        self.memories[key] = apply(memory, event, settings.model)
        return seconds


def first_morning(scenario: Scenario, days: int, seed: int) -> Morning:
    memories = _student_on_first_day(scenario, seed).memories
    return Morning(memories, FIRST_DAY, FIRST_DAY + days, scenario.total_minutes * 60 / days, 0)


def simulate(policy: Policy, scenario: Scenario, days: int, seed: int) -> Outcome:
    student = copy.deepcopy(_student_on_first_day(scenario, seed))
    morning = first_morning(scenario, days, seed)._replace(memories=student.memories)
    missed = _missed_days(days, seed) if scenario.misses_days else set()
    total_seconds = owed = 0.0
    for day in sorted(set(range(days)) - missed):
        seconds = student.study(policy, morning._replace(today=FIRST_DAY + day, seconds_owed=owed))
        total_seconds += seconds
        owed = max(owed + seconds - morning.seconds_per_day, 0)
    return Outcome(student.learner.share_forgotten(morning.exam_day), total_seconds / 60)


@lru_cache(maxsize=256)
def _student_on_first_day(scenario: Scenario, seed: int) -> Student:
    student = Student(Learner(seed, CARD_COUNT, matches_model=scenario.matches_model))
    for day in range(FIRST_DAY - scenario.days_studied_before, FIRST_DAY):
        student.study(PlainFsrs(), Morning(student.memories, day, FIRST_DAY, math.inf, 0))
    return student


def _missed_days(days: int, seed: int) -> set[int]:
    draws = random.Random(f"missed {seed}")
    return {first + draws.randrange(5) for first in range(0, days, 5)}
