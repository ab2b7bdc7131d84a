"""Whether an event from outside is one that the log can take, and every replay can read.

The log forgets nothing, so this is the only chance to keep a bad event out. Kinds, fields and
settings that this release does not know are let in, since a later one may have written them.
"""

import math
from collections.abc import Callable, Mapping
from datetime import date
from typing import Any

from initquiz.schedule import events
from initquiz.schedule.events import Event
from initquiz.schedule.model import MemoryModel

_Test = Callable[[Any], bool]

_DEEPEST = 8


def _whole(low: int, high: int) -> _Test:
    return lambda value: type(value) is int and low <= value <= high


def _is_text(value: Any) -> bool:
    # Half of a surrogate pair is legal in JSON, but cannot be stored or printed.
    return type(value) is str and (
        value.isascii() or value.encode(errors="replace").decode() == value
    )


def _is_key(value: Any) -> bool:
    return _is_text(value) and value not in ("", events.SETTINGS)


def _is_flag(value: Any) -> bool:
    return type(value) is bool


def _is_number(value: Any) -> bool:
    return type(value) in (int, float) and abs(value) < math.inf


def _between(low: float, high: float) -> _Test:
    return lambda value: _is_number(value) and low <= value <= high


def _record(**tests: _Test) -> _Test:
    return lambda value: (
        type(value) is dict
        and value.keys() == tests.keys()
        and all(test(value[name]) for name, test in tests.items())
    )


def _is_plain(value: Any, depth: int = _DEEPEST) -> bool:
    if isinstance(value, dict):
        return _is_plain([*value, *value.values()], depth)
    if isinstance(value, list):
        return depth > 0 and all(_is_plain(item, depth - 1) for item in value)
    return value is None or _is_flag(value) or _is_text(value) or _is_number(value)


def _are_parameters(value: Any) -> bool:
    if type(value) is not list or not all(map(_is_number, value)):
        return False
    try:
        MemoryModel(value)
    except ValueError:
        return False
    return True


_is_time = _whole(0, 2**53)
_is_day = _whole(date(1900, 1, 1).toordinal(), date(3000, 1, 1).toordinal())
_is_due = _whole(1, date.max.toordinal())
_is_duration = _whole(0, 2**40)
_is_score = _record(
    earned=_between(0, 1e300), points=_between(0, 1e300), questions=_whole(1, 10**9)
)
_is_known = _record(stability=_between(0.001, 36500), difficulty=_between(1, 10), day=_is_due)
_is_goal = _record(
    day=_is_due, minutes=_between(1, 720), tag=lambda tag: tag is None or _is_text(tag)
)

_FIELDS: Mapping[str, Mapping[str, _Test]] = {
    events.ATTEMPT: {
        "deck": _is_text,
        "ms": _is_duration,
        "rating": _whole(1, 4),
        "due": _is_due,
        "stage": _is_text,
        "mode": _is_text,
        "right": _is_flag,
        "seed": lambda value: type(value) is int,
        "values": lambda value: type(value) is dict and _is_plain(value),
        "response": _is_text,
        "hinted": _is_flag,
        "chances": lambda value: type(value) is list and all(map(_is_text, value)),
        "trap": _is_text,
    },
    events.RESCHEDULE: {"due": _is_due, "known": _is_known},
    events.MOVE: {"from": _is_key, "to": _is_key},
    events.RENAME: {"old": _is_text, "new": _is_text},
    events.VOID: {"event": _is_text},
    events.SETTING: {"name": _is_text},
    events.EXAM: {
        "ms": _is_duration,
        "decks": lambda value: type(value) is dict and all(map(_is_score, value.values())),
    },
}
_REQUIRED = {
    events.ATTEMPT: {"deck", "ms"},
    events.RESCHEDULE: {"due"},
    events.RENAME: {"old", "new"},
    events.VOID: {"event"},
    events.SETTING: {"name", "value"},
    events.EXAM: {"ms", "decks"},
}
_SETTINGS: Mapping[str, _Test] = {
    "retention": lambda value: type(value) is float and 0.5 <= value < 1,
    "new_per_day": _whole(0, 10**9),
    "reviews_per_day": _whole(0, 10**9),
    "max_interval_days": _whole(1, 36500),
    "day_starts_at": _whole(0, 23),
    "theme": _is_text,
    "language": _is_text,
    "parameters": _are_parameters,
    "plan": _is_goal,  # Its full name ends in a colon and a deck's id.
}


def is_valid(event: Event) -> bool:
    """The fields of `event` may be anything that JSON can hold."""
    at_ms, event_id, action, day, kind, subject, payload = event
    if not (_is_time(at_ms) and _is_day(day) and type(payload) is dict):
        return False
    if not all(map(_is_text, (event_id, action, kind, subject))):
        return False
    tests = _FIELDS.get(kind, {})
    return (
        payload.keys() >= _REQUIRED.get(kind, set())
        and all(tests.get(name, _is_plain)(value) for name, value in payload.items())
        and _is_coherent(event)
    )


def _is_coherent(event: Event) -> bool:
    payload = event.payload
    match event.kind:
        case events.ATTEMPT:
            return "rating" not in payload or "due" in payload
        case events.MOVE:
            return _is_key(event.subject) and ("from" in payload or "to" in payload)
        case events.SETTING:
            fits = _SETTINGS.get(payload["name"].partition(":")[0], _is_plain)
            value = payload["value"]
            return event.subject == events.SETTINGS and (value is None or fits(value))
    return True
