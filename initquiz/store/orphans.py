"""The wording of studied cards that have left their deck."""

from collections.abc import Iterable
from dataclasses import astuple, dataclass

from sqlalchemy import delete, exists, insert, select

from initquiz.store.database import Transaction, batches, execute_many
from initquiz.store.schema import cards, orphans


@dataclass(frozen=True, slots=True)
class Wording:
    key: str
    deck: str
    file: str
    question: str
    answer: str


def all_orphans(tx: Transaction) -> list[Wording]:
    return [Wording(*row) for row in tx.execute(select(orphans))]


def without_a_card(tx: Transaction) -> list[Wording]:
    """Leaves out those that have only moved to another deck."""
    lost = select(orphans).where(~exists().where(cards.c.key == orphans.c.key))
    return [Wording(*row) for row in tx.execute(lost)]


def keep(tx: Transaction, wordings: Iterable[Wording]) -> None:
    statement = insert(orphans).prefix_with("OR REPLACE")
    execute_many(tx, statement, orphans.columns.keys(), map(astuple, wordings))


def forget(tx: Transaction, keys: Iterable[str]) -> None:
    """Their history has found a card. The history itself is never deleted."""
    for batch in batches(keys):
        tx.execute(delete(orphans).where(orphans.c.key.in_(batch)))
