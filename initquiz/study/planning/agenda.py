"""What is left of today's plan, and how much of it fits in the minutes that are left."""

from collections.abc import Container, Sequence
from itertools import takewhile

from initquiz.schedule.queue import Candidate
from initquiz.store import cards, practice, queue
from initquiz.store.cards import CardRow, Scope
from initquiz.store.database import Transaction
from initquiz.study.decks.rows import CardRef
from initquiz.study.decks.shelf import Shelved
from initquiz.study.library import Library
from initquiz.study.planning import goals, pace
from initquiz.study.planning.goals import Goal

SECONDS_FOR_A_REVIEW = 12

# A miss may come back this share of the day's minutes past their end.
_GRACE = 0.02
# The log does not show how long a round's last feedback was read, so this much may be left over.
_NOT_WORTH_A_ROUND = 0.05


class Agenda:
    """A card is begun if at least half of it fits. Time for the misses is set aside first."""

    def __init__(
        self, exam: Scope, missed: Sequence[Candidate], fresh: Sequence[Candidate], minutes: float
    ) -> None:
        """`fresh` has the most useful first."""
        self.exam = exam
        self.seconds_spent = 0.0
        self.cards = {card.key: card for card in [*missed, *fresh]}
        self.begun = {card.key for card in missed}
        self._fresh = [card.key for card in fresh]
        self._seconds_a_day = minutes * 60

    @property
    def is_over(self) -> bool:
        margin = max(_NOT_WORTH_A_ROUND * self._seconds_a_day, SECONDS_FOR_A_REVIEW)
        return self._seconds_a_day - self.seconds_spent < margin

    def fitting(self, waiting: Sequence[str]) -> list[str]:
        """The begun cards among `waiting`, and the most useful others, as far as the time goes.

        A day's first card always fits, even if it is longer than the day.
        """
        left = self._seconds_a_day - self.seconds_spent
        missed = [key for key in waiting if key in self.begun]
        fresh = [key for key in self._fresh if key not in self.begun]
        taken: list[str] = []
        for keys, grace in (missed, _GRACE * self._seconds_a_day), (fresh, 0):
            for key in keys:
                if left + grace < self._seconds_of(key) / 2 and (taken or self.seconds_spent):
                    return taken
                taken.append(key)
                left -= self._seconds_of(key)
        return taken

    def _seconds_of(self, key: str) -> float:
        return self.cards[key].seconds or SECONDS_FOR_A_REVIEW


class Timekeeper:
    """Revises a round before each turn, so that it ends when its plans' minutes are up."""

    def __init__(self, library: Library, agendas: dict[int, Agenda]) -> None:
        """Each agenda is under its deck's number. Any other card is left as it is."""
        self._library = library
        self._agendas = agendas
        self._owners = {CardRef(d, key): a for d, a in agendas.items() for key in a.cards}
        self._waiting: Sequence[CardRef] | None = None
        self._asked_for: set[CardRef] = set()  # By the learner, and so whatever the time.
        self._today = library.today

    def revise(self, waiting: Sequence[CardRef]) -> Sequence[CardRef]:
        before = waiting if self._waiting is None else self._waiting
        if self._waiting and self._agendas:
            # The card that was shown, and any that the round skipped.
            self._count_turn({before[0], *takewhile(lambda ref: ref not in waiting, before)})
        # The cards that the learner asks for are put before the one that was next.
        self._asked_for.update(takewhile(lambda ref: ref not in before[:2], waiting))
        fitting = [
            CardRef(deck, key)
            for deck, agenda in self._agendas.items()
            for key in agenda.fitting([ref.key for ref in waiting if ref.deck == deck])
        ]
        wanted = self._asked_for.union(fitting)
        kept = [ref for ref in waiting if ref in wanted or ref not in self._owners]
        self._waiting = list(dict.fromkeys([*kept, *fitting]))
        return self._waiting

    def _count_turn(self, begun: set[CardRef]) -> None:
        """The time is read from the log, so that the round and the home screen agree on it."""
        self._asked_for -= begun
        for ref in begun & self._owners.keys():
            self._owners[ref].begun.add(ref.key)
        now_ms = self._library.clock().timestamp() * 1000
        with self._library.db.read() as tx:
            for deck, agenda in self._agendas.items():
                agenda.seconds_spent = pace.seconds_spent(
                    tx, deck, agenda.exam, self._today, now_ms
                )


def planned_cards(
    library: Library, tx: Transaction, shelved: Shelved, goal: Goal, scope: Scope
) -> list[Candidate]:
    """Those that the learner has made due today, and then as many as fit in the minutes."""
    today = library.today
    rescheduled = dict.fromkeys(practice.rescheduled(tx, today))
    made_due = [
        _candidate(row, row.memory.seconds)
        for row in cards.with_keys(tx, shelved.number, rescheduled, scope)
        if row.memory.due == today != row.memory.last_day and not row.memory.suspended
    ]
    agenda = _agenda_of(library, tx, shelved, goal, scope, rescheduled)
    fitting = [] if agenda.is_over else agenda.fitting(list(agenda.cards))
    return [*made_due, *(agenda.cards[key] for key in fitting)]


def timekeeper_for(library: Library, shelf: Sequence[Shelved], scope: Scope) -> Timekeeper:
    planned = [(shelved, goal) for shelved in shelf if (goal := goals.goal_of(library, shelved))]
    with library.db.read() as tx:
        rescheduled = set(practice.rescheduled(tx, library.today) if planned else ())
        agendas = {
            shelved.number: _agenda_of(library, tx, shelved, goal, scope, rescheduled)
            for shelved, goal in planned
        }
    return Timekeeper(library, {deck: a for deck, a in agendas.items() if not a.is_over})


def _agenda_of(
    library: Library,
    tx: Transaction,
    shelved: Shelved,
    goal: Goal,
    scope: Scope,
    rescheduled: Container[str],
) -> Agenda:
    today, exam = library.today, goals.scope_of(tx, shelved, goal)
    plan = goals.kept_plan(library, tx, shelved, goal)
    visits = {visit.key: visit for visit in plan.visits} if plan else {}
    fresh = [
        _candidate(row, visits[row.key].seconds)
        for row in cards.with_keys(tx, shelved.number, visits, scope)
        if row.memory.head == visits[row.key].head and row.key not in rescheduled
    ]
    missed = queue.due_again(tx, shelved.number, today, scope._replace(but=Scope(but=exam)))
    agenda = Agenda(exam, missed, fresh, goal.minutes)
    agenda.seconds_spent = pace.seconds_spent(tx, shelved.number, exam, today)
    return agenda


def _candidate(row: CardRow, seconds: float | None) -> Candidate:
    return Candidate(row.key, row.family, row.memory.first_day, seconds, row.topic)
