"""Counts over a deck's cards. Each reads an index alone, and never a card's text."""

from typing import NamedTuple

from sqlalchemy import func, select

from initquiz.store.database import Transaction
from initquiz.store.schema import cards, decks

# A card is mastered once it would be remembered for this long.
MASTERED_DAYS = 21


class TopicCount(NamedTuple):
    cards: int
    learned: int  # Those whose last answer was right.
    mastery_sum: float  # Each card adds from 0 to 1.
    # These leave out the suspended cards, which no one waits for.
    unseen: int
    missed: int
    unmastered: int


def by_topic(tx: Transaction, deck: int) -> dict[str, TopicCount]:
    stability, is_active = cards.c.stability, ~cards.c.suspended
    is_learned = stability.is_not(None) & ~cards.c.missed
    query = select(
        cards.c.topic,
        func.count(),
        func.count().filter(is_learned),
        func.total(func.min(stability, MASTERED_DAYS)).filter(is_learned) / MASTERED_DAYS,
        func.count().filter(is_active, stability.is_(None)),
        func.count().filter(is_active, cards.c.missed),
        func.count().filter(is_active, ~(is_learned & (stability >= MASTERED_DAYS))),
    )
    rows = tx.execute(query.where(cards.c.deck == deck).group_by(cards.c.topic))
    return {topic: TopicCount(*counts) for topic, *counts in rows}


def due_by_day(tx: Transaction, days: range, deck: int | None = None) -> dict[int, int]:
    """With no deck, in the whole library."""
    query = select(cards.c.due, func.count()).where(
        cards.c.deck.in_(select(decks.c.number) if deck is None else [deck]),
        cards.c.suspended == False,  # noqa: E712  "IS" would skip the index.
        cards.c.due.between(days.start, days.stop - 1),
    )
    return dict(tx.execute(query.group_by(cards.c.due)).all())


def suspended(tx: Transaction, deck: int) -> int:
    return tx.scalar(select(func.count()).where(cards.c.deck == deck, cards.c.suspended)) or 0
