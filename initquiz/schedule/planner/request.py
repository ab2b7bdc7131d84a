"""What the planner is told, and what it answers."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from initquiz.schedule.evidence import Evidence
from initquiz.schedule.memory import NEW, Memory
from initquiz.schedule.planner.arrays import Floats
from initquiz.schedule.settings import Settings

# The exam is taken to begin this long after a round on its own day.
_SAME_DAY_WAIT_DAYS = 0.25
# Keeps a miss from costing endless retries when the measured rate rests on few answers.
_LOWEST_RETRY_PASS_RATE = 0.2


class PlanCard(NamedTuple):
    key: str
    family: str
    memory: Memory = NEW


class Pace(NamedTuple):
    """How the learner answers. The defaults are typical of published review logs."""

    right_seconds: float = 9.0  # A card that has been timed has its own, and its misses scale too.
    wrong_seconds: float = 16.0
    first_pass_rate: float = 0.4
    retry_pass_rate: float = 0.8
    feedback_factor: float = 1.0  # The seconds above count the feedback, and a card's own do not.

    @property
    def answers_per_miss(self) -> float:
        """The wrong answers that a miss brings, itself included."""
        return 1 / max(self.retry_pass_rate, _LOWEST_RETRY_PASS_RATE)

    def effort(self, chance: Floats) -> Floats:
        """The expected time of visits with this chance of a pass, counted in right answers."""
        return 1 + (1 - chance) * self.answers_per_miss * self.wrong_seconds / self.right_seconds


class PlanRequest(NamedTuple):
    cards: Sequence[PlanCard]  # In deck order, without those that are suspended.
    settings: Settings  # The memory model, and the ordinary scheduling to compare with.
    today: int
    exam_day: int
    seconds_per_day: float
    seconds_spent_today: float = 0.0
    pace: Pace = Pace()
    evidence: Mapping[str, Evidence] = {}  # By key. It may be of other cards too.
    evidence_since: int = 0  # The day from which it is complete.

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
    # The keys of the cards worth a visit today, the most useful first, with the seconds that each
    # is expected to take. There are more than fit, in case they go quickly.
    visits: Mapping[str, float]
    cards_today: int  # Those that are expected to fit.
    recall: float  # The expected share of the cards recalled on exam day; unseen ones score 0.
    # Where it is likely to fall, given how little is known of the learner.
    recall_range: tuple[float, float]
    recall_without_plan: float
    minutes_by_day: tuple[float, ...]  # From what is left of today to the last study day.
    unseen_at_exam: int
