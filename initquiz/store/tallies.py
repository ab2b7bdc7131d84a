"""Attempts and mistakes, summed by day."""

from collections.abc import Callable, Collection
from functools import cache
from typing import Any, NamedTuple

from sqlalchemy import (
    BindParameter,
    ColumnElement,
    Executable,
    and_,
    bindparam,
    delete,
    exists,
    func,
    select,
)
from sqlalchemy.dialects.sqlite import Insert, insert

from initquiz.schedule.events import ATTEMPT, DECKS, RENAME, VOID
from initquiz.store.database import Transaction, batches, stored_json
from initquiz.store.schema import decks, events, tallies, trap_tallies

# An imported log lies in the order of its cards, so going through it by day jumps about.
_DAYS_WORTH_A_SCAN = 200

_RENAMES = (
    select(events.c.day, events.c.payload)
    .where(events.c.subject == DECKS, events.c.kind == RENAME)
    .order_by(events.c.at_ms, events.c.id)
)


class DayTally(NamedTuple):
    day: int
    deck: str
    attempts: int
    rated: int
    new: int
    tested: int
    recalled: int
    ms: int


class TrapTally(NamedTuple):
    day: int
    deck: str
    trap: str
    chances: int
    made: int
    avoided_since: int  # The chances after the last time that day that it was made.


def recount(tx: Transaction, days: Collection[int]) -> None:
    for batch in batches(days, 10_000):
        for statement in _recounting(scans=len(batch) > _DAYS_WORTH_A_SCAN):
            tx.execute(statement, {"days": batch})


def add_latest(tx: Transaction, count: int) -> None:
    """Count the `count` events that arrived last, if none of them is voided or has a trap."""
    tx.execute(_adding(), {"count": count})


def clear(tx: Transaction) -> None:
    for table in (tallies, trap_tallies):
        tx.execute(delete(table))


def day_tallies(tx: Transaction, since_day: int = 0) -> list[DayTally]:
    id_now = current_ids(tx)
    rows = tx.execute(select(tallies).where(tallies.c.day >= since_day))
    return [DayTally(day, id_now(deck, day), *counts) for day, deck, *counts in rows]


def trap_tallies_since(tx: Transaction, since_day: int = 0) -> list[TrapTally]:
    id_now = current_ids(tx)
    rows = tx.execute(select(trap_tallies).where(trap_tallies.c.day >= since_day))
    return [TrapTally(day, id_now(deck, day), *counts) for day, deck, *counts in rows]


def was_renamed_to(tx: Transaction, deck_id: str) -> bool:
    return any(stored_json(payload)["new"] == deck_id for _, payload in tx.execute(_RENAMES))


def current_ids(tx: Transaction) -> Callable[[str, int], str]:
    """Gives today's id of the deck that had some id on some day."""
    renames = [(day, stored_json(payload)) for day, payload in tx.execute(_RENAMES)]
    here = set(tx.scalars(select(decks.c.id))) if renames else set()

    def id_now(deck_id: str, day: int) -> str:
        ids = [deck_id]
        for renamed_on, rename in renames:
            if rename["old"] == ids[-1] and day <= renamed_on:
                ids.append(rename["new"])
        # A rename on another machine may not have reached this one's files yet.
        return next((each for each in reversed(ids) if each in here), deck_id)

    return id_now


@cache
def _recounting(*, scans: bool) -> list[Executable]:
    """The statements that empty and fill both tables for some `days`."""
    day = events.c.day + 0 if scans else events.c.day  # "+ 0" keeps SQLite off the index.
    days: BindParameter[int] = bindparam("days", expanding=True)
    is_void = and_(events.c.day.in_(days), events.c.kind == VOID)
    voided = select(_field("event")).where(is_void).correlate(None)
    standing = and_(day.in_(days), events.c.kind == ATTEMPT, events.c.id.not_in(voided))
    emptying = [delete(table).where(table.c.day.in_(days)) for table in (tallies, trap_tallies)]
    return [*emptying, _count_attempts(standing), _count_traps(standing)]


@cache
def _adding() -> Insert:
    last = select(func.max(events.c.number)).correlate(None).scalar_subquery()
    is_latest = events.c.number > last - bindparam("count")
    counting = _count_attempts(is_latest & (events.c.kind == ATTEMPT))
    sums = {name: tallies.c[name] + counting.excluded[name] for name in DayTally._fields[2:]}
    return counting.on_conflict_do_update(index_elements=DayTally._fields[:2], set_=sums)


def _count_attempts(standing: ColumnElement[bool]) -> Insert:
    fields = map(_field, ("deck", "rating", "due", "stage", "ms"))
    # The limit keeps SQLite from flattening the query and parsing each payload again.
    attempt = select(events.c.day, *fields).where(standing).limit(-1).subquery().c
    is_test = attempt.stage == "review"
    sums = select(
        attempt.day,
        attempt.deck,
        func.count(),
        func.count(attempt.due),
        func.total(attempt.stage == "new"),
        func.total(is_test),
        func.total(is_test & (attempt.rating > 1)),
        func.total(attempt.ms),
    )
    return insert(tallies).from_select(DayTally._fields, sums.group_by(attempt.day, attempt.deck))


def _count_traps(standing: ColumnElement[bool]) -> Insert:
    trap = _items("chances")
    # Not IN, which gives NULL for a list with a null. Earlier releases let any `traps` in.
    is_listed = exists().where(_items("traps") == trap).correlate(events, trap.table)
    made = (trap.is_not_distinct_from(_field("trap")) | is_listed).label("made")
    chances = select(events.c.day, _field("deck"), trap.label("trap"), events.c.at_ms, made)
    # The search spares most payloads from being parsed.
    chance = chances.where(func.instr(events.c.payload, '"chances"'), standing).subquery().c
    alike = (chance.day, chance.deck, chance.trap)
    last_made = func.max(chance.at_ms * chance.made).over(partition_by=alike)
    timed = select(*chance, last_made.label("last_made")).subquery().c
    group = (timed.day, timed.deck, timed.trap)
    avoided_since = func.total(timed.at_ms > timed.last_made)
    sums = select(*group, func.count(), func.total(timed.made), avoided_since)
    return insert(trap_tallies).from_select(TrapTally._fields, sums.group_by(*group))


def _field(name: str) -> ColumnElement[Any]:
    return func.json_extract(events.c.payload, f"$.{name}").label(name)


def _items(name: str) -> ColumnElement[Any]:
    """Each item of a list in the payload, as a row of its own."""
    each = func.json_each(events.c.payload, f"$.{name}")
    return each.table_valued("value", joins_implicitly=True).c.value
