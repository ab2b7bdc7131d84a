"""The log's events. They are the truth about the learner, and all else is rebuilt from them."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from hashlib import blake2b
from typing import Any, NamedTuple

# A card's key is the subject of these. Unknown kinds, from a later release, are kept and skipped.
ATTEMPT = "attempt"  # See attempts.py.
HELP = "help"  # The card gave a hint or its lesson before it was answered.
# {"due": day}, with "new_key", a hash of the card's answer, if that was corrected.
# A card imported without its first reviews has "known": {"stability", "difficulty", "day"}.
# So has one that the learner tested out of, with "passed": true.
RESCHEDULE = "reschedule"
RESET = "reset"
SUSPEND = "suspend"
RESUME = "resume"
REMARK = "remark"  # {"text": ...}: the learner's own words. Empty ones remove it.
MOVE = "move"  # {"from": key} on the new key, and {"to": key} on the old one.
VOID = "void"  # {"event": id}, with that event's subject and day.

SETTING = "setting"  # {"name": ..., "value": ...}, with the subject SETTINGS.
SETTINGS = "settings"

# {"seed": ..., "ms": ..., "decks": {id: {"earned", "points", "questions"}}}, about EXAMS.
EXAM = "exam"
EXAMS = "exams"

RENAME = "rename"  # {"old": id, "new": id}, about DECKS.
DECKS = "decks"

VERSION = "version"  # A state of a deck's files, about VERSIONS. See deck_sync/versions.py.
VERSIONS = "versions"


class Event(NamedTuple):
    """Events sort by time and then by id, which is the order of replay on every machine."""

    at_ms: int  # Since 1970, in UTC.
    id: str
    action: str  # Shared by the events of one thing that the learner did.
    day: int  # Fixed when it is written, so that travel cannot rewrite history.
    kind: str
    subject: str
    payload: Mapping[str, Any]


class Change(NamedTuple):
    """An event before it has a time and an id."""

    kind: str
    subject: str
    payload: Mapping[str, Any] = {}
    day: int | None = None  # Today, unless given.


def new_id() -> str:
    return os.urandom(10).hex()


def id_from(text: str) -> str:
    """For an event that any machine may make, and that must have the same id on each."""
    return blake2b(text.encode(), digest_size=10).hexdigest()


def voiding(events: Iterable[Event]) -> list[Change]:
    return [Change(VOID, event.subject, {"event": event.id}, event.day) for event in events]


def moving(old_key: str, new_key: str) -> list[Change]:
    return [Change(MOVE, old_key, {"to": new_key}), Change(MOVE, new_key, {"from": old_key})]


def setting(name: str, value: object) -> Change:
    return Change(SETTING, SETTINGS, {"name": name, "value": value})


def history(subject: str, events_of: Callable[[str], Sequence[Event]]) -> list[Event]:
    """What counts for `subject`, in order: its own events and inherited ones, less the voided.

    A move hands on all that happened before it, and takes nothing from the old key. So a machine
    whose deck still has the old wording loses nothing, and undoing an edit needs no special case.
    """
    found: dict[str, Event] = {}
    reached: dict[str, float] = {}
    pending = [(subject, float("inf"))]
    while pending:
        key, until_ms = pending.pop()
        if until_ms <= reached.get(key, -1):
            continue
        reached[key] = until_ms
        for event in _standing(events_of(key)):
            if event.at_ms <= until_ms:
                found[event.id] = event
                if event.kind == MOVE and "from" in event.payload:
                    pending.append((event.payload["from"], event.at_ms))
    return sorted(found.values())


def heirs(events: Iterable[Event]) -> list[str]:
    """The keys that inherit from the subject of `events`."""
    return [e.payload["to"] for e in events if e.kind == MOVE and "to" in e.payload]


def _standing(events: Sequence[Event]) -> Sequence[Event]:
    voided = {event.payload["event"] for event in events if event.kind == VOID}
    return [e for e in events if e.kind != VOID and e.id not in voided] if voided else events
