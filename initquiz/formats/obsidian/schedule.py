"""A card's `<!--SR:…-->` comment as events. It has a present state for each sibling, no history."""

from collections.abc import Iterator
from datetime import date, datetime
from typing import NamedTuple

from initquiz.formats.format import MAX_DAYS, USUAL_DIFFICULTY, Happening
from initquiz.schedule import events

_NEVER_REVIEWED = ("2000-01-01", "-")  # The date of a new card whose sibling has a schedule.
_FIRST_DAY, _LAST_DAY = date(1970, 1, 1).toordinal(), date(2200, 1, 1).toordinal()
_MS_PER_DAY = 86_400_000


class _State(NamedTuple):
    due: int
    last_day: int
    stability: float
    difficulty: float


def sibling_schedules(comment: str) -> list[str]:
    return comment.removeprefix("!").split("!") if comment else []


def happenings(schedule: str, name: str) -> list[Happening]:
    """`name` tells this card's events from any other's. Raises ValueError if it is garbled."""
    return list(_happenings([field.strip() for field in schedule.split(",")], f"{name}-{schedule}"))


def _happenings(fields: list[str], uid: str) -> Iterator[Happening]:
    state = _state(fields)
    day = state.last_day if state else _FIRST_DAY
    at_ms = (day - _FIRST_DAY) * _MS_PER_DAY
    if state:
        known = {"stability": state.stability, "difficulty": state.difficulty, "day": day}
        yield Happening(uid, at_ms, events.RESCHEDULE, {"due": state.due, "known": known}, day)
    if "suspended" in fields:
        yield Happening(f"{uid}-{events.SUSPEND}", at_ms + 1, events.SUSPEND, {}, day)


def _state(fields: list[str]) -> _State | None:
    is_fsrs = fields[0] == "fsrs"
    due_text, interval_text, *rest = fields[is_fsrs:]
    if due_text in _NEVER_REVIEWED:
        return None
    due, interval = _day(due_text), _within(interval_text, 0, MAX_DAYS)
    last_day = max(due - round(interval), _FIRST_DAY)
    if not is_fsrs:
        return _State(due, last_day, max(interval, 1), USUAL_DIFFICULTY)
    stability, difficulty, *_ = rest
    return _State(due, last_day, _within(stability, 0.001, MAX_DAYS), _within(difficulty, 1, 10))


def _day(text: str) -> int:
    """Of a date or a time, whatever this machine's time zone."""
    is_day_first = text[2:3] == "-"  # As early releases wrote it.
    moment = datetime.fromisoformat("-".join(reversed(text.split("-"))) if is_day_first else text)
    if not _FIRST_DAY <= moment.toordinal() <= _LAST_DAY:
        raise ValueError(text)
    return moment.toordinal()


def _within(text: str, low: float, high: float) -> float:
    return min(high, max(low, float(text)))
