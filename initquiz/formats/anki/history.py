"""A card's review log and present state as our events."""

import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from initquiz.formats.anki.collection import AnkiCard, LogRow
from initquiz.formats.format import Happening
from initquiz.schedule import events
from initquiz.schedule.attempts import MAX_SECONDS, stage_of

_LEARNING, _REVIEW, _RELEARNING, _FILTERED, _MANUAL = range(5)
_MAX_DAYS = 36_500
_USUAL_DIFFICULTY = 5.0
_EARLIEST_TIME = 1_000_000_000  # A greater due is in seconds, and a smaller one in days.
_LATEST_MS = 4_102_444_800_000  # The year 2100.


class Calendar(NamedTuple):
    day_of: Callable[[int], int]
    first_day: int
    has_v1_scheduler: bool
    saved_at_ms: int


def happenings(
    card: AnkiCard, log: Sequence[LogRow], name: str, calendar: Calendar
) -> list[Happening]:
    """`name` tells this card's events from those of any other."""
    log = [row for row in log if 0 < row.at_ms < _LATEST_MS]
    past = _logged(log, name, calendar)
    # Anki does not log all that it does to a card, so the card's own state has the last word.
    last_ms = log[-1].at_ms if log else 0
    logged_due = past[-1].payload.get("due") if past else None
    at_ms = max(_changed_at_ms(card, calendar), last_ms + 1)
    day = calendar.day_of(at_ms)
    if card.is_new:
        if logged_due is not None:
            past.append(Happening(f"{name}-{last_ms}-new", at_ms, events.RESET, {}, day))
    elif (due := _due_day(card, calendar)) != logged_due or log[-1].kind >= _MANUAL:
        uid = f"{name}-{last_ms}-{due}"
        payload: dict[str, Any] = {"due": due}
        if logged_due is None and card.interval > 0:
            payload["known"] = _known(card, due, day)
        past.append(Happening(uid, at_ms, events.RESCHEDULE, payload, day))
    # Nor does it log suspensions, and an earlier export may have brought one.
    kind = events.SUSPEND if card.is_suspended else events.RESUME
    past.append(Happening(f"{name}-{card.changed_at}-{kind}", at_ms, kind, {}, day))
    return past


def is_untouched(card: AnkiCard) -> bool:
    """Whether it is as it was made. Its id is the time of that."""
    return card.is_new and not card.is_suspended and card.changed_at * 1000 <= card.id


def _changed_at_ms(card: AnkiCard, calendar: Calendar) -> int:
    # A card's time is in whole seconds. The collection's puts two exports of one second in order.
    second_ms = min(card.changed_at * 1000, _LATEST_MS)
    return min(max(calendar.saved_at_ms, second_ms), second_ms + 999)


def _logged(log: Sequence[LogRow], name: str, calendar: Calendar) -> list[Happening]:
    past = []
    last_day: int | None = None
    has_graduated = False
    for at_ms, button, interval, factor, ms, kind in log:
        day = calendar.day_of(at_ms)
        is_answer = 1 <= button <= 4 and not (kind == _FILTERED and factor == 0)
        is_reset = kind == _MANUAL and factor == 0 and not is_answer
        # Older releases logged no reset, but only a new card goes back to learning.
        if is_reset or (is_answer and kind == _LEARNING and has_graduated):
            reset_ms = at_ms - 1 if is_answer else at_ms
            past.append(Happening(f"{name}-{at_ms}-reset", reset_ms, events.RESET, {}, day))
            last_day, has_graduated = None, False
        if not is_answer:
            continue
        if calendar.has_v1_scheduler and kind in (_LEARNING, _RELEARNING) and button in (2, 3):
            button += 1  # It had no Hard button while learning.
        if interval >= 0:
            due = day + min(interval, _MAX_DAYS)
        else:
            due = calendar.day_of(min(at_ms - interval * 1000, _LATEST_MS))
        attempt = {
            "ms": min(max(ms, 0), MAX_SECONDS * 1000),
            "rating": button,
            "due": due,
            "stage": stage_of(last_day, day),
        }
        past.append(Happening(f"{name}-{at_ms}", at_ms, events.ATTEMPT, attempt, day))
        last_day, has_graduated = day, has_graduated or kind == _REVIEW
    return past


def _known(card: AnkiCard, due: int, changed_day: int) -> dict[str, float]:
    """How well a card with no reviews is known: as Anki's FSRS has it, else by its interval."""
    interval = min(card.interval, _MAX_DAYS)
    known = {"stability": interval, "difficulty": _USUAL_DIFFICULTY}
    with suppress(ValueError, LookupError, TypeError):
        state = json.loads(card.data)
        if 0.001 <= state["s"] <= _MAX_DAYS and 1 <= state["d"] <= 10:
            known = {"stability": state["s"], "difficulty": state["d"]}
    return known | {"day": min(due - interval, changed_day)}


def _due_day(card: AnkiCard, calendar: Calendar) -> int:
    if card.due > _EARLIEST_TIME:
        return calendar.day_of(min(card.due * 1000, _LATEST_MS))
    return calendar.first_day + min(max(card.due, -_MAX_DAYS), 2 * _MAX_DAYS)
