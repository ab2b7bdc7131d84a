"""The event log. Whatever is appended here, the caches follow in the same transaction."""

import json
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import Any

from sqlalchemy import bindparam, func, select, update
from sqlalchemy.dialects.sqlite import insert

from initquiz.schedule import events as kinds
from initquiz.schedule.events import Event, heirs, history
from initquiz.schedule.memory import Memory, replay
from initquiz.schedule.settings import Settings, settings_from
from initquiz.store import tallies
from initquiz.store.database import Transaction, batches, execute_many, stored_json
from initquiz.store.schema import cards, events

Advance = Callable[[int], object]  # Is told how many more steps are done.

EVENT_COLUMNS = [events.c[name] for name in Event._fields]

_MANY_SUBJECTS = 5000
_ABOUT = select(*EVENT_COLUMNS).where(events.c.subject.in_(bindparam("subjects", expanding=True)))
_LATEST = select(func.max(events.c.at_ms)).where(
    events.c.subject.in_(bindparam("subjects", expanding=True))
)
# INSERT OR IGNORE would hide failed checks too.
_INSERT = insert(events).on_conflict_do_nothing(index_elements=["id"])
_REDATE = update(events).where(events.c.id == bindparam("event_id"))
_SET_MEMORY = update(cards).where(cards.c.key == bindparam("card_key"))

_encode = json.JSONEncoder(separators=(",", ":")).encode


def append(tx: Transaction, new_events: Iterable[Event], advance: Advance | None = None) -> None:
    """Add the events that the log does not have yet, in any order."""
    subjects: set[str] = set()
    days: set[int] = set()

    def rows() -> Iterator[tuple[Any, ...]]:
        for event in new_events:
            subjects.add(event.subject)
            days.add(event.day)
            yield row_of(event)

    before = read_settings(tx)
    execute_many(tx, _INSERT, Event._fields, rows())
    settings = read_settings(tx) if kinds.SETTINGS in subjects else before
    if settings.parameters != before.parameters:
        subjects.update(tx.scalars(select(cards.c.key).where(cards.c.head != "")))
    if len(subjects) > _MANY_SUBJECTS:
        # A new machine gets the history before the decks, and need not replay it twice.
        moved = select(events.c.subject).where(events.c.kind == kinds.MOVE)
        subjects &= {*tx.scalars(select(cards.c.key)), *tx.scalars(moved)}
    refresh_memories(tx, subjects, settings, advance)
    tallies.recount(tx, days)


def row_of(event: Event) -> tuple[Any, ...]:
    return (*event[:-1], _encode(event.payload))


def give_way(tx: Transaction, twins: Iterable[Event]) -> None:
    """Take another machine's version of each of these events, if it sorts before our own.

    An event that is its own action has an id made from what it says, so two machines may each make
    it, and date it differently: by importing one package in two time zones, say.
    """
    subjects: set[str] = set()
    days: set[int] = set()
    number = last_number(tx)
    for batch in batches(twins):
        known = select(*EVENT_COLUMNS).where(events.c.id.in_([twin.id for twin in batch]))
        ours = {row.id: row._asdict() for row in tx.execute(known)}
        rows = []
        for twin in batch:
            own, theirs = ours[twin.id], (twin.day, twin.at_ms, _encode(twin.payload))
            is_twin = (own["action"], own["kind"]) == (twin.id, twin.kind)
            if is_twin and theirs < (own["day"], own["at_ms"], own["payload"]):
                subjects.add(own["subject"])
                days |= {own["day"], twin.day}
                own["day"], own["at_ms"], own["payload"] = theirs
                number += 1  # As if it had just arrived, so that it is passed on.
                rows.append((number, twin.at_ms, twin.day, theirs[2], twin.id))
        execute_many(tx, _REDATE, ["number", "at_ms", "day", "payload"], rows)
    if subjects:
        refresh_memories(tx, subjects, read_settings(tx))
        tallies.recount(tx, days)


def rebuild(tx: Transaction, progress: Callable[[int, int], object] | None = None) -> None:
    """Compute the memories and the tallies afresh."""
    keys = set(tx.scalars(select(cards.c.key)))
    done = 0

    def advance(steps: int) -> None:
        nonlocal done
        done += steps
        if progress:
            progress(min(done, len(keys)), len(keys))

    refresh_memories(tx, keys, read_settings(tx), advance)
    tallies.clear(tx)
    tallies.recount(tx, set(tx.scalars(select(events.c.day).distinct())))


def last_number(tx: Transaction) -> int:
    """The number of the latest event to arrive, which is about how many there are."""
    return tx.scalar(select(func.max(events.c.number))) or 0


def numbers_of(tx: Transaction, ids: Iterable[str]) -> dict[str, int]:
    query = select(events.c.id, events.c.number)
    return {
        key: n
        for batch in batches(ids)
        for key, n in tx.execute(query.where(events.c.id.in_(batch)))
    }


def count(tx: Transaction) -> int:
    return tx.scalar(select(func.count()).select_from(events)) or 0


def last_day(tx: Transaction) -> int:
    """The day of the latest event to arrive, or 0."""
    return tx.scalar(select(events.c.day).order_by(events.c.number.desc()).limit(1)) or 0


def refresh_memories(
    tx: Transaction, keys: Collection[str], settings: Settings, advance: Advance | None = None
) -> None:
    """Replay these cards, and those that inherit their history."""
    done: set[str] = set()
    pending = set(keys)
    while pending:
        done |= pending
        inheriting: set[str] = set()
        for batch in batches(sorted(pending)):
            events_of = _Reader(tx, batch)
            memories = [(*replay(history(key, events_of), settings.model), key) for key in batch]
            set_memories(tx, memories)
            inheriting.update(heir for key in batch for heir in heirs(events_of(key)))
            if advance:
                advance(len(batch))
        pending = inheriting - done


def set_memories(tx: Transaction, rows: Iterable[tuple[Any, ...]]) -> None:
    """Each row is a memory's fields and then its key."""
    execute_many(tx, _SET_MEMORY, Memory._fields, rows)


def history_of(tx: Transaction, subject: str) -> list[Event]:
    return history(subject, _Reader(tx, [subject]))


def all_about(tx: Transaction, subject: str) -> list[Event]:
    """Its own events, the voided ones too, in no order."""
    return _Reader(tx, [subject])(subject)


def histories(tx: Transaction, subjects: Iterable[str]) -> Iterator[tuple[str, list[Event]]]:
    for batch in batches(subjects):
        events_of = _Reader(tx, batch)
        yield from ((subject, history(subject, events_of)) for subject in batch)


def all_subjects(tx: Transaction) -> list[str]:
    return list(tx.scalars(select(events.c.subject).distinct()))


def subjects_of_kind(tx: Transaction, kind: str) -> set[str]:
    """It steps from day to day in their index, which has the kinds too, and scans no log."""
    days = select(func.min(events.c.day).label("day")).cte(recursive=True)
    following = select(func.min(events.c.day)).where(events.c.day > days.c.day)
    days = days.union_all(select(following.scalar_subquery()).where(days.c.day.is_not(None)))
    query = select(events.c.subject).where(events.c.day.in_(select(days)), events.c.kind == kind)
    return set(tx.scalars(query))


def with_events(tx: Transaction, subjects: Iterable[str]) -> set[str]:
    """Those of `subjects` that the log knows."""
    query = select(events.c.subject).distinct()
    wanted = set(subjects)
    # A large new deck has more cards than the log has events.
    if len(wanted) > last_number(tx):
        return wanted.intersection(tx.scalars(query))
    query = query.where(events.c.subject.in_(bindparam("subjects", expanding=True)))
    return {
        key for batch in batches(wanted, 5000) for key in tx.scalars(query, {"subjects": batch})
    }


def suspended_keys(tx: Transaction) -> set[str]:
    return set(tx.scalars(select(cards.c.key).where(cards.c.suspended)))


def latest_ms(tx: Transaction, subjects: Iterable[str]) -> int:
    times = (tx.scalar(_LATEST, {"subjects": batch}) for batch in batches(subjects))
    return max(filter(None, times), default=0)


def read_settings(tx: Transaction) -> Settings:
    return settings_from(history_of(tx, kinds.SETTINGS))


def event_of(row: Sequence[Any]) -> Event:
    """The event in a row of EVENT_COLUMNS."""
    at_ms, event_id, action, day, kind, subject, payload = row
    return Event(at_ms, event_id, action, day, kind, subject, stored_json(payload))


class _Reader:
    """The events of each subject: fetched together for those expected, else one by one."""

    def __init__(self, tx: Transaction, expected: list[str]) -> None:
        self._tx = tx
        self._events: dict[str, list[Event]] = {}
        self._fetch(expected)

    def __call__(self, subject: str) -> list[Event]:
        if subject not in self._events:
            self._fetch([subject])
        return self._events[subject]

    def _fetch(self, subjects: list[str]) -> None:
        found = defaultdict(list)
        rows = self._tx.execute(_ABOUT, {"subjects": subjects}).all()
        # One call parses all the payloads in a third of the time that a call for each takes.
        payloads = stored_json(f"[{','.join([row[-1] for row in rows])}]")
        for (*fields, subject, _), payload in zip(rows, payloads, strict=True):
            found[subject].append(Event._make((*fields, subject, payload)))
        self._events.update({subject: found[subject] for subject in subjects})
