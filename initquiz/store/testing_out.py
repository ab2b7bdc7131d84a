"""The queries behind testing out."""

from collections.abc import Collection, Sequence

from sqlalchemy import func, select

from initquiz.schedule.events import Event
from initquiz.store.cards import Scope
from initquiz.store.database import Transaction
from initquiz.store.log import histories
from initquiz.store.schema import cards


def families_by_topic(
    tx: Transaction, deck: int, untyped: Collection[str], scope: Scope
) -> dict[str, int]:
    """How many each topic has of the kinds that are not `untyped`."""
    query = select(cards.c.topic, func.count(cards.c.family.distinct())).group_by(cards.c.topic)
    query = query.where(cards.c.deck == deck, ~cards.c.suspended, cards.c.kind.not_in(untyped))
    return dict(tx.execute(query.where(*scope.conditions())).all())


def sample(
    tx: Transaction, deck: int, untyped: Collection[str], scope: Scope, size: int
) -> list[str]:
    """The keys of some typed cards, at random: first one of each family, unseen first."""
    place = func.row_number().over(partition_by=cards.c.family, order_by=func.random())
    query = select(cards.c.key).where(cards.c.deck == deck, ~cards.c.suspended, *scope.conditions())
    query = query.where(cards.c.kind.not_in(untyped))
    query = query.order_by(place, cards.c.stability.is_not(None), func.random())
    return list(tx.scalars(query.limit(size)))


def unconfirmed_passes(tx: Transaction, deck: int, scope: Scope) -> Sequence[Event]:
    """The events that passed those cards which no answer has followed."""
    unanswered = (cards.c.stability.is_not(None), cards.c.seconds.is_(None))
    query = select(cards.c.key).where(cards.c.deck == deck, *unanswered, *scope.conditions())
    found = histories(tx, set(tx.scalars(query)))
    return [event for _, history in found for event in history if "passed" in event.payload]
