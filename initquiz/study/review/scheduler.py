"""What an answer does to its card's schedule, whether in a review, a drill or an exam."""

from collections.abc import Mapping, Sequence
from functools import cache, partial
from typing import NamedTuple

from initquiz.schedule import events
from initquiz.schedule.attempts import Attempt, Mode, stage_of
from initquiz.schedule.events import Event
from initquiz.schedule.intervals import next_intervals
from initquiz.schedule.memory import Memory, replay
from initquiz.schedule.model import Rating
from initquiz.schedule.wrong_clocks import is_ahead, with_believable_days
from initquiz.store import log, statistics
from initquiz.store.cards import CardRow
from initquiz.store.database import Transaction
from initquiz.study.library import Library


class Standing(NamedTuple):
    """Where a card stands before it is answered."""

    key: str
    deck_id: str
    memory: Memory
    history: Sequence[Event]
    had_help_today: bool  # By a hint, or a miss that showed an answer, even if undone or left.

    def is_scheduled_in(self, mode: Mode) -> bool:
        """Only a review begins a card. From then on, any answer counts."""
        return mode == "review" or (mode != "retry" and self.memory.strength is not None)


def standing_of(library: Library, tx: Transaction, row: CardRow, deck_id: str) -> Standing:
    """As of today, which may show that some of its reviews were dated by a wrong clock."""
    today, memory = library.today, row.memory
    events_of = cache(partial(log.all_about, tx))
    history = events.history(row.key, events_of)
    if with_believable_days(history, today) is not history:
        memory = replay(history, library.settings.model, today)
    if is_ahead(row.memory.last_day, today):
        memory = memory._replace(due=today)
    had_help = any(_gave_help(event, today) for event in events_of(row.key))
    return Standing(row.key, deck_id, memory, history, had_help)


class Scheduler:
    """Serves one round or one exam, and keeps count of the cards due on the days that it fills."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._cards_due: dict[int, int] = {}

    def intervals(self, standing: Standing, *, hinted: bool = False) -> dict[Rating, int]:
        """The days that each rating would give."""
        return next_intervals(
            standing.key,
            standing.memory,
            self._library.today,
            self._library.settings.of_deck(standing.deck_id),
            helped=hinted or standing.had_help_today,
            workload=self._workload,
        )

    def scheduled(
        self, attempt: Attempt, standing: Standing, rating: Rating, intervals: Mapping[Rating, int]
    ) -> Attempt:
        """The attempt with its due date and, if it is the day's first, with its rating."""
        today, is_pass = self._library.today, rating != Rating.AGAIN
        attempt = attempt.copy()
        attempt["stage"] = stage_of(standing.memory.last_day, today)
        attempt["due"] = due = today + intervals[rating]
        if attempt["stage"] == "repeat":
            attempt["right"] = is_pass
        else:
            attempt["rating"] = int(rating)
            had_help = attempt.get("hinted") or not attempt["right"] or standing.had_help_today
            if is_pass and had_help:
                attempt["helped"] = True
        if due in self._cards_due:
            self._cards_due[due] += 1
        return attempt

    def _workload(self, days: range) -> Sequence[int]:
        if unread := [day for day in days if day not in self._cards_due]:
            with self._library.db.read() as tx:
                found = statistics.due_by_day(tx, range(unread[0], unread[-1] + 1))
            self._cards_due.update({day: found.get(day, 0) for day in unread})
        return [self._cards_due[day] for day in days]


def _gave_help(event: Event, day: int) -> bool:
    if event.day != day or event.kind not in (events.ATTEMPT, events.HELP):
        return False
    # A card that rates itself always shows its answer, and is undone to mend a slip of the finger.
    was_missed = "response" in event.payload and not event.payload.get("right")
    return event.kind == events.HELP or "hinted" in event.payload or was_missed
