"""The ways to choose a day's cards that the exam benchmark compares."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from initquiz.schedule.memory import Memory
from initquiz.schedule.planner import PlanCard, PlanRequest, plan_exam
from initquiz.schedule.queue import Candidate, todays_queue
from initquiz.schedule.settings import Settings

DEFAULTS = Settings(retention=0.9, new_per_day=20, reviews_per_day=200)  # Anki's too.


class Morning(NamedTuple):
    """All that a policy may know."""

    memories: Mapping[str, Memory]  # In deck order.
    today: int
    exam_day: int
    seconds_per_day: float
    seconds_owed: float  # What yesterday's last card ran over.


class Policy(Protocol):
    @property
    def settings(self) -> Settings: ...

    def choose(self, morning: Morning) -> Sequence[str]: ...


class Planner:
    settings = DEFAULTS

    def choose(self, morning: Morning) -> Sequence[str]:
        plan = plan_exam(plan_request(morning))
        return plan.today + plan.spare


@dataclass(frozen=True)
class PlainFsrs:
    """The product's ordinary queue."""

    retention: float = DEFAULTS.retention
    new_per_day: int = DEFAULTS.new_per_day
    new_first: bool = False
    weakest_first: bool = False  # Otherwise the longest overdue is first.

    @property
    def settings(self) -> Settings:
        return DEFAULTS._replace(retention=self.retention, new_per_day=self.new_per_day)

    def choose(self, morning: Morning) -> Sequence[str]:
        memories, today = morning.memories, morning.today
        due_days = {key: m.due for key, m in memories.items() if m.due is not None}
        due = sorted(
            (key for key, day in due_days.items() if day <= today), key=due_days.__getitem__
        )
        if self.weakest_first:
            due = _weakest_first(due, morning)
        unseen = (key for key in memories if key not in due_days)
        reviews, new = todays_queue(
            (Candidate(key, key) for key in due),
            (Candidate(key, key) for key in unseen),
            [],
            today,
            self.settings,
        )
        return [card.key for card in (new + reviews if self.new_first else reviews + new)]


class Cramming:
    """Every card, the lowest recall first. So unseen cards lead."""

    settings = DEFAULTS

    def choose(self, morning: Morning) -> Sequence[str]:
        return _weakest_first(list(morning.memories), morning)


def plan_request(morning: Morning) -> PlanRequest:
    cards = [PlanCard(key, key, memory) for key, memory in morning.memories.items()]
    return PlanRequest(
        cards,
        DEFAULTS,
        morning.today,
        morning.exam_day,
        morning.seconds_per_day,
        morning.seconds_owed,
    )


def _weakest_first(keys: list[str], morning: Morning) -> list[str]:
    model = DEFAULTS.model
    return sorted(keys, key=lambda key: morning.memories[key].recall(morning.today, model))
