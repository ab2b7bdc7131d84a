"""An exam to plan for, and the cards that its plan chose for today.

The plan is an overlay on the queue. It writes no due dates, so moving the exam leaves no damage.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from initquiz.schedule.queue import Candidate
from initquiz.schedule.settings import plan_name
from initquiz.store import cards, local, practice
from initquiz.store.cards import CardRow, Scope
from initquiz.store.database import Transaction
from initquiz.study.decks.shelf import Shelved
from initquiz.study.library import Library

SECONDS_FOR_A_REVIEW = 12


class Goal(NamedTuple):
    day: int
    minutes: float  # A day.
    tag: str | None = None


@dataclass(frozen=True)
class DayPlan:
    """Solved once a day, and kept."""

    # Each key with its memory's head. Once that has changed, the card has been dealt with.
    today: dict[str, str]
    spare: dict[str, str]
    cards: int
    recall: float
    recall_without_plan: float
    minutes_by_day: list[float]
    unseen_at_exam: int


@dataclass(frozen=True)
class _Circumstances:
    """A plan holds until one of these changes."""

    today: int
    exam_day: int
    minutes: float
    tag: str | None
    cards: int


@dataclass(frozen=True)
class _Kept:
    circumstances: _Circumstances
    plan: DayPlan


_KEPT = local.Value("plan", _Kept)  # For each deck.


def goal_of(library: Library, shelved: Shelved) -> Goal | None:
    """The deck's exam, unless it is over."""
    saved = library.settings.others.get(plan_name(shelved.id))
    if not saved or saved["day"] < library.today or shelved.missing:
        return None
    return Goal(saved["day"], saved["minutes"], saved["tag"])


def kept_plan(library: Library, tx: Transaction, shelved: Shelved, goal: Goal) -> DayPlan | None:
    kept = _KEPT.get(tx, shelved.id)
    fits = kept and kept.circumstances == _circumstances(library, tx, shelved, goal)
    return kept.plan if kept and fits else None


def keep_plan(
    library: Library, tx: Transaction, shelved: Shelved, goal: Goal, plan: DayPlan
) -> None:
    _KEPT.put(tx, _Kept(_circumstances(library, tx, shelved, goal), plan), shelved.id)


def planned_cards(
    library: Library, tx: Transaction, shelved: Shelved, goal: Goal, scope: Scope
) -> list[Candidate]:
    """What is left of today's plan. A learner who was quicker than expected gets spare cards."""
    plan = kept_plan(library, tx, shelved, goal)
    if plan is None:
        return []
    today = library.today

    def waiting(heads: dict[str, str]) -> list[CardRow]:
        rows = cards.with_keys(tx, shelved.number, heads, scope)
        return [row for row in rows if row.memory.head == heads[row.key]]

    asked_for = cards.with_keys(tx, shelved.number, practice.rescheduled(tx, today), scope)
    rows = [row for row in asked_for if row.memory.due == today != row.memory.last_day]
    rows += waiting(plan.today)
    if not rows:
        seconds = goal.minutes * 60 - seconds_spent(tx, shelved, goal, today)
        rows = _fitting(waiting(plan.spare), seconds)
    return [
        Candidate(row.key, row.family, row.memory.first_day, row.memory.seconds)
        for row in {row.key: row for row in rows}.values()
        if not row.memory.suspended
    ]


def seconds_spent(tx: Transaction, shelved: Shelved, goal: Goal, today: int) -> float:
    """On today's reviews of the exam's cards."""
    attempts = [e for e in practice.recent_attempts(tx, today) if "rating" in e.payload]
    own = cards.with_keys(
        tx, shelved.number, {event.subject for event in attempts}, Scope(goal.tag)
    )
    keys = {row.key for row in own}
    return float(sum(event.payload["ms"] for event in attempts if event.subject in keys)) / 1000


def _fitting(rows: Sequence[CardRow], seconds: float) -> list[CardRow]:
    taken = []
    for row in rows:
        seconds -= row.memory.seconds or SECONDS_FOR_A_REVIEW
        if seconds < 0:
            break
        taken.append(row)
    return taken


def _circumstances(
    library: Library, tx: Transaction, shelved: Shelved, goal: Goal
) -> _Circumstances:
    return _Circumstances(library.today, *goal, cards.count(tx, shelved.number)[0])
