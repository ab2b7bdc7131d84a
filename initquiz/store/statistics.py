"""Counts over a deck's cards. Each reads an index alone, and never a card's text."""

from typing import NamedTuple

from sqlalchemy import func, select

from initquiz.store.database import Transaction
from initquiz.store.schema import cards

# A card is mastered once it would be remembered for this long.
MASTERED_DAYS = 21


class TopicCount(NamedTuple):
    topic: str
    cards: int
    learned: int
    mastery: float  # Summed over its cards, each from 0 to 1.


def by_topic(tx: Transaction, deck: int) -> list[TopicCount]:
    mastery = func.total(func.min(cards.c.stability, MASTERED_DAYS)) / MASTERED_DAYS
    query = select(cards.c.topic, func.count(), func.count(cards.c.stability), mastery)
    rows = tx.execute(query.where(cards.c.deck == deck).group_by(cards.c.topic))
    return [TopicCount(*row) for row in rows]


def due_by_day(tx: Transaction, deck: int, last_day: int) -> dict[int, int]:
    query = select(cards.c.due, func.count()).where(cards.c.deck == deck, ~cards.c.suspended)
    rows = tx.execute(query.where(cards.c.due <= last_day).group_by(cards.c.due))
    return {day: count for day, count in rows}  # noqa: C416  dict() would take it for a mapping.


def suspended(tx: Transaction, deck: int) -> int:
    return tx.scalar(select(func.count()).where(cards.c.deck == deck, cards.c.suspended)) or 0
