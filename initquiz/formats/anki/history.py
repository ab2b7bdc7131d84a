"""A card's review log and present state as our events."""

import json
import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import takewhile
from typing import Any, NamedTuple

from fsrs.scheduler import DEFAULT_PARAMETERS

from initquiz.formats.anki.collection import AnkiCard, LogRow
from initquiz.formats.format import MAX_DAYS, USUAL_DIFFICULTY, Happening
from initquiz.schedule import events
from initquiz.schedule.attempts import MAX_SECONDS, stage_of
from initquiz.schedule.model import Strength

_LEARNING, _REVIEW, _RELEARNING, _FILTERED, _MANUAL = range(5)
_DAY_SECONDS = 86_400
_USUAL_FACTOR = 2500
_LARGEST_FSRS_FACTOR = 1100  # Up to here a factor is a difficulty, and above it an ease.
_USUAL_FORGETTING = 0.1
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
    past += _estimated_start(card, log, name, calendar)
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
    for row in log:
        at_ms, button, kind = row.at_ms, row.button, row.kind
        day = calendar.day_of(at_ms)
        is_answer = _is_answer(row)
        # Older releases logged no reset, but only a new card goes back to learning.
        if (kind == _LEARNING and has_graduated) if is_answer else _is_reset(row):
            reset_ms = at_ms - 1 if is_answer else at_ms
            past.append(Happening(f"{name}-{at_ms}-reset", reset_ms, events.RESET, {}, day))
            last_day, has_graduated = None, False
        if not is_answer:
            continue
        if calendar.has_v1_scheduler and kind in (_LEARNING, _RELEARNING) and button in (2, 3):
            button += 1  # It had no Hard button while learning.
        attempt = {
            "ms": min(max(row.ms, 0), MAX_SECONDS * 1000),
            "rating": button,
            "due": _due_after(row, day, calendar),
            "stage": stage_of(last_day, day),
        }
        past.append(Happening(f"{name}-{at_ms}", at_ms, events.ATTEMPT, attempt, day))
        last_day, has_graduated = day, has_graduated or kind != _LEARNING
    return past


def _is_answer(row: LogRow) -> bool:
    return 1 <= row.button <= 4 and not (row.kind == _FILTERED and row.factor == 0)


def _is_reset(row: LogRow) -> bool:
    return row.kind == _MANUAL and row.factor == 0 and not _is_answer(row)


def _due_after(row: LogRow, day: int, calendar: Calendar) -> int:
    if row.interval >= 0:
        return day + min(row.interval, MAX_DAYS)
    return calendar.day_of(min(row.at_ms - row.interval * 1000, _LATEST_MS))


def _estimated_start(
    card: AnkiCard, log: Sequence[LogRow], name: str, calendar: Calendar
) -> list[Happening]:
    """For a log that lacks the learning steps, whose first answer would pass for a first sight.

    As in Anki, the first answer that earned a day or more tells how well the card was known.
    """
    answers: list[LogRow] = []
    for row in takewhile(lambda row: not _is_reset(row), reversed(log)):
        if _is_answer(row):
            if row.kind == _LEARNING:
                return []
            answers.append(row)
    if card.is_new or not answers:
        return []
    start = next((row for row in reversed(answers) if _interval_days(row) >= 1), answers[0])
    day = calendar.day_of(start.at_ms)
    strength = _strength_after(start) if _interval_days(start) >= 1 else _present_strength(card)
    # The card's own due date may be logged within these two milliseconds, and must hold.
    due = _due_day(card, calendar) if start == log[-1] else _due_after(start, day, calendar)
    payload = {"due": due, "known": strength._asdict() | {"day": day}}
    # Only a card with no strength takes one that is known, so the answer's own is cleared first.
    return [
        Happening(f"{name}-{start.at_ms}-cleared", start.at_ms + 1, events.RESET, {}, day),
        Happening(f"{name}-{start.at_ms}-known", start.at_ms + 2, events.RESCHEDULE, payload, day),
    ]


def _interval_days(row: LogRow) -> float:
    return min(row.interval if row.interval >= 0 else -row.interval / _DAY_SECONDS, MAX_DAYS)


def _strength_after(row: LogRow) -> Strength:
    stability, factor = _interval_days(row), row.factor or _USUAL_FACTOR
    if factor <= _LARGEST_FSRS_FACTOR:
        difficulty = 1 + 9 * (factor - 100) / 1000
    else:
        # The difficulty at which FSRS would lengthen the interval as much as this ease does.
        scale, damping, spacing = DEFAULT_PARAMETERS[8:11]
        growth = math.exp(scale) * stability**-damping * math.expm1(_USUAL_FORGETTING * spacing)
        difficulty = 11 - (factor / 1000 - 1) / growth
    return Strength(stability, round(min(max(difficulty, 1), 10), 4))


def _known(card: AnkiCard, due: int, changed_day: int) -> dict[str, float]:
    """How well a card with no reviews is known, and since when."""
    day = min(due - min(card.interval, MAX_DAYS), changed_day)
    return _present_strength(card)._asdict() | {"day": day}


def _present_strength(card: AnkiCard) -> Strength:
    """As Anki's FSRS has it, else by the card's interval."""
    with suppress(ValueError, LookupError, TypeError):
        state = json.loads(card.data)
        if 0.001 <= state["s"] <= MAX_DAYS and 1 <= state["d"] <= 10:
            return Strength(state["s"], state["d"])
    return Strength(min(max(card.interval, 1), MAX_DAYS), USUAL_DIFFICULTY)


def _due_day(card: AnkiCard, calendar: Calendar) -> int:
    if card.due > _EARLIEST_TIME:
        return calendar.day_of(min(card.due * 1000, _LATEST_MS))
    return calendar.first_day + min(max(card.due, -MAX_DAYS), 2 * MAX_DAYS)
