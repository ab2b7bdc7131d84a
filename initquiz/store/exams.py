"""The queries behind an exam."""

from collections.abc import Collection, Sequence

from sqlalchemy import ColumnElement, distinct, func, select

from initquiz.store.cards import has_tag
from initquiz.store.database import Transaction
from initquiz.store.schema import cards


def candidates(
    tx: Transaction, deck: int, kinds: Collection[str], tag: str | None
) -> Sequence[tuple[str, str, str]]:
    """The topic, key and family of each card, in no order."""
    query = select(cards.c.topic, cards.c.key, cards.c.family).where(*_wanted(deck, kinds, tag))
    return tx.execute(query).all()


def count(tx: Transaction, deck: int, kinds: Collection[str], tag: str | None) -> int:
    query = select(func.count(distinct(cards.c.key))).where(*_wanted(deck, kinds, tag))
    return tx.scalar(query) or 0


def tag_texts(tx: Transaction, deck: int, kinds: Collection[str]) -> list[str]:
    return list(tx.scalars(select(cards.c.tags).where(*_wanted(deck, kinds, None)).distinct()))


def _wanted(deck: int, kinds: Collection[str], tag: str | None) -> list[ColumnElement[bool]]:
    return [cards.c.deck == deck, cards.c.kind.in_(kinds), has_tag(tag)]
