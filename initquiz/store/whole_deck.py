"""What an export asks about all of a deck's cards."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from sqlalchemy import bindparam, func, or_, select

from initquiz.deck.identity import named_key
from initquiz.store.cards import IN_ORDER
from initquiz.store.database import Transaction, batches
from initquiz.store.schema import cards, events

# A card's file, line, key, family, topic, tags and source.
Source = tuple[str, int, str, str, str, str, str]

_ROWS_AT_ONCE = 1000


def sources(tx: Transaction, deck: int) -> Iterator[Source]:
    """One for each card, in deck order."""
    card = cards.c
    query = select(card.file, card.line, card.key, card.family, card.topic, card.tags, card.source)
    query = query.where(card.deck == deck).order_by(*IN_ORDER)
    with _without_caching(tx), tx.execute(query) as result:
        for rows in result.partitions(_ROWS_AT_ONCE):
            yield from rows


def any_with_events(tx: Transaction, keys: Iterable[str]) -> bool:
    is_about = events.c.subject.in_(bindparam("keys", expanding=True))
    query = select(events.c.number).where(is_about).limit(1)
    return any(tx.scalar(query, {"keys": batch}) for batch in batches(keys, _ROWS_AT_ONCE))


def may_share_an_id(tx: Transaction, deck: int, deck_id: str) -> bool:
    """Whether a note with labelled cards may have another's id, though their keys differ."""
    card, other = cards.c, cards.alias().c
    label_at = func.instr(card.key, "#")
    note_key = func.substr(card.key, 1, label_at - 1)
    # Each range has the keys that start so: "0" follows "/", and "$" follows "#".
    is_named = card.key.between(named_key(deck_id, ""), f"{deck_id}0")
    has_its_id = other.key.between(note_key, note_key.concat("$"))
    is_elsewhere = or_(other.file != card.file, other.line != card.line)
    # "deck + 0" keeps SQLite on the index of keys.
    query = select(card.number).where(is_named, label_at > 0, card.deck + 0 == deck)
    query = query.where(has_its_id, other.deck + 0 == deck, is_elsewhere)
    return tx.scalar(query.limit(1)) is not None


@contextmanager
def _without_caching(tx: Transaction) -> Iterator[None]:
    """For pages that are read once. Keeping them would cost time and memory."""
    usual = tx.exec_driver_sql("PRAGMA cache_size").scalar()
    tx.exec_driver_sql("PRAGMA cache_size = 100")
    try:
        yield
    finally:
        if not tx.invalidated:
            tx.exec_driver_sql(f"PRAGMA cache_size = {usual}")
