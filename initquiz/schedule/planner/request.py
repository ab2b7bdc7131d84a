"""What the planner is told, and what it answers."""

from collections.abc import Sequence
from typing import NamedTuple

from initquiz.schedule.model import MemoryModel, Strength

# The exam is taken to begin this long after a round on its own day.
_SAME_DAY_WAIT_DAYS = 0.25


class PlanCard(NamedTuple):
    key: str
    family: str
    strength: Strength | None = None  # None until the card has been seen.
    last_day: int = 0
    seconds: float | None = None  # For a right answer, if this card has been timed.


class Pace(NamedTuple):
    """How the learner answers. The defaults are typical of published review logs."""

    right_seconds: float = 9.0
    wrong_seconds: float = 16.0
    first_pass_rate: float = 0.4
    retry_pass_rate: float = 0.8


class Routine(NamedTuple):
    """Ordinary scheduling, which the plan is compared with."""

    retention: float = 0.9
    new_per_day: int = 20
    reviews_per_day: int = 200


class PlanRequest(NamedTuple):
    cards: Sequence[PlanCard]  # In deck order, without those that are suspended.
    model: MemoryModel
    today: int
    exam_day: int
    seconds_per_day: float
    seconds_spent_today: float = 0.0
    pace: Pace = Pace()
    routine: Routine = Routine()

    @property
    def study_days(self) -> int:
        """Study ends on the eve of the exam, except that the day itself allows a last look."""
        return max(self.exam_day - self.today, 1)

    @property
    def days_to_exam(self) -> float:
        return max(self.exam_day - self.today, _SAME_DAY_WAIT_DAYS)

    @property
    def seconds_left_today(self) -> float:
        return max(self.seconds_per_day - self.seconds_spent_today, 0.0)


class Plan(NamedTuple):
    today: tuple[str, ...]  # Card keys, the most useful first.
    spare: tuple[str, ...]  # Worth doing next, if today's cards leave time.
    recall: float  # The expected share of the cards recalled on exam day; unseen ones score 0.
    recall_without_plan: float
    minutes_by_day: tuple[float, ...]  # From what is left of today to the last study day.
    unseen_at_exam: int
