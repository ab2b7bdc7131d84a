"""Whole histories of many cards, as an import brings them, replayed on their way into the log."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from functools import partial
from operator import itemgetter
from typing import Any

import msgspec

from initquiz.schedule.events import Event
from initquiz.schedule.memory import Memory, replay
from initquiz.store import cards, log, schema, tallies
from initquiz.store.database import Transaction, batches
from initquiz.store.loading import MOST_VALUES, in_background, insert_missing, without_indexes

_Row = tuple[Any, ...]

_LOG_INDEXES = sorted(schema.events.indexes, key=str)
_MEMORY_INDEXES = [
    index
    for index in sorted(schema.cards.indexes, key=str)
    if any(name in index.columns for name in Memory._fields)
]
_day_in, _key_in = (itemgetter(Event._fields.index(name)) for name in ("day", "subject"))
_encode = msgspec.json.Encoder().encode


def append(tx: Transaction, histories: Iterable[Sequence[Event]], count: int) -> None:
    """As `log.append`, but for a card that is new to the log, no event is read back.

    There are `count` histories. Each is about one card, and has no move, void or trap. They are
    made while `tx` is busy, so making them must not use it.
    """
    settings = log.read_settings(tx)
    model, logged = settings.model, set(log.all_subjects(tx))
    memories: dict[str, Memory] = {}  # Of the cards whose whole history is the one given.

    def rows() -> Iterator[_Row]:
        for history in filter(None, histories):
            key = history[0].subject
            if key in logged:
                memories.pop(key, None)
            else:
                logged.add(key)
                memories[key] = replay(sorted(history), model)
            yield from map(_row_of, history)

    changed: set[str] = set()
    days_to_recount: set[int] = set()
    written = in_background(partial(_write, tx), batches(rows(), MOST_VALUES // len(Event._fields)))
    with without_indexes(tx, _LOG_INDEXES if count > 2 * len(logged) else ()), closing(written):
        for batch, added in written:
            keys = set(map(_key_in, batch))
            if added < len(batch):  # The log may have an event under an earlier key of its card.
                for key in keys:
                    memories.pop(key, None)
            if added:
                changed |= keys
            if added and not keys <= memories.keys():  # One of those may have been voided.
                days_to_recount.update(map(_day_in, batch))
    _set_memories(tx, memories)
    log.refresh_memories(tx, changed - memories.keys(), settings)
    tallies.recount(tx, days_to_recount)


def _write(tx: Transaction, batch: list[_Row]) -> tuple[list[_Row], int]:
    if added := insert_missing(tx, schema.events.c.id, Event._fields, batch):
        tallies.add_latest(tx, added)
    return batch, added


def _set_memories(tx: Transaction, memories: Mapping[str, Memory]) -> None:
    with without_indexes(tx, _MEMORY_INDEXES if 2 * len(memories) > cards.last_number(tx) else ()):
        log.set_memories(tx, ((*memory, key) for key, memory in memories.items()))


def _row_of(event: Event) -> _Row:
    """As `log.row_of`. msgspec is six times as fast as json, but escapes no letters."""
    at_ms, event_id, action, day, kind, key, payload = event
    text = _encode(payload).decode()
    return (at_ms, event_id, action, day, kind, key, text) if text.isascii() else log.row_of(event)
