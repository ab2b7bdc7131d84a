"""Attempts and mistakes, summed by day."""

from collections.abc import Callable, Collection
from typing import NamedTuple

from sqlalchemy import TextClause, bindparam, delete, select, text

from initquiz.schedule.events import DECKS, RENAME
from initquiz.store.database import Transaction, batches, stored_json
from initquiz.store.schema import decks, events, tallies, trap_tallies

# An imported log lies in the order of its cards, so going through it by day jumps about.
_DAYS_WORTH_A_SCAN = 200

_STANDING_ATTEMPTS = """
    day IN :days AND kind = 'attempt' AND events.id NOT IN (
        SELECT json_extract(payload, '$.event') FROM events WHERE day IN :days AND kind = 'void')
"""
_COUNT_ATTEMPTS = f"""
    INSERT INTO tallies
    SELECT day, deck, count(*), count(rating), total(stage = 'new'), total(stage = 'review'),
           total(stage = 'review' AND rating > 1), total(ms)
    FROM (SELECT day, json_extract(payload, '$.deck') AS deck,
                 json_extract(payload, '$.rating') AS rating,
                 json_extract(payload, '$.stage') AS stage, json_extract(payload, '$.ms') AS ms
          FROM events WHERE {_STANDING_ATTEMPTS} LIMIT -1)
    GROUP BY day, deck
"""  # The LIMIT keeps SQLite from flattening the query and parsing each payload again.
_COUNT_TRAPS = f"""
    INSERT INTO trap_tallies
    SELECT day, deck, trap, count(*), total(made), total(at_ms > last_made)
    FROM (SELECT *, max(at_ms * made) OVER (PARTITION BY day, deck, trap) AS last_made
          FROM (SELECT day, at_ms, json_extract(payload, '$.deck') AS deck, chance.value AS trap,
                       chance.value IS json_extract(payload, '$.trap') AS made
                FROM events, json_each(payload, '$.chances') AS chance
                WHERE instr(payload, '"chances"') AND {_STANDING_ATTEMPTS}))
    GROUP BY day, deck, trap
"""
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
        for table, counting in ((tallies, _COUNT_ATTEMPTS), (trap_tallies, _COUNT_TRAPS)):
            tx.execute(delete(table).where(table.c.day.in_(batch)))
            tx.execute(_over_days(counting, len(batch)), {"days": batch})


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


def _over_days(sql: str, count: int) -> TextClause:
    if count > _DAYS_WORTH_A_SCAN:
        sql = sql.replace("day IN :days", "+day IN :days")  # The "+" keeps SQLite off the index.
    return text(sql).bindparams(bindparam("days", expanding=True))
