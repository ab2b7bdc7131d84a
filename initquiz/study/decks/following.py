"""Finds a card again after an edit, so that an answer goes to the card that it was given to."""

from initquiz.deck.model import Deck
from initquiz.deck.retouching import is_retouched
from initquiz.schedule.events import heirs
from initquiz.store import cards, decks, log, orphans
from initquiz.store.cards import CardRow
from initquiz.store.database import Transaction
from initquiz.store.orphans import Wording
from initquiz.study.decks.edits import DOUBTS
from initquiz.study.decks.matching import likeliest
from initquiz.study.decks.wordings import wording_of_row


def row_or_heir(tx: Transaction, deck: int, key: str) -> CardRow | None:
    if row := cards.find(tx, deck, key):
        return row
    keys = reversed(heirs(log.history_of(tx, key)))
    return next(filter(None, (cards.find(tx, deck, each) for each in keys)), None)


def row_now(tx: Transaction, shown: CardRow, deck: Deck, after: int) -> CardRow | None:
    """The card that was `shown`, which another window may have indexed anew since."""
    if row := row_or_heir(tx, shown.deck, shown.key):
        return row
    if all(row.number != shown.deck for row in decks.all_decks(tx)):
        return cards.twin_of(tx, shown)  # Its deck has moved.
    return rewritten(tx, shown, deck, after)


def rewritten(tx: Transaction, shown: CardRow, deck: Deck, after: int) -> CardRow | None:
    """A card with no history leaves no trail when it is edited, so it is known by its wording.

    Only cards numbered above `after` are considered, since the rest were there before the edit.
    """
    if shown.memory.head or (old := wording_of_row(shown, deck)) is None:
        return None
    alike = [
        row
        for row, new in _newcomers(tx, shown, deck, after)
        if new.question == old.question
        or (
            row.line == shown.line
            and (new.answer == old.answer or is_retouched(old.question, new.question))
        )
    ]
    return alike[0] if len(alike) == 1 else None


def keep_for_linking(tx: Transaction, shown: CardRow, deck: Deck, after: int) -> None:
    """The card is gone, and has just got history. The learner will be asked where that belongs."""
    if old := wording_of_row(shown, deck):
        orphans.keep(tx, [old])
        newcomers = [new for _, new in _newcomers(tx, shown, deck, after)]
        if doubt := likeliest([old], newcomers):
            DOUBTS.put(tx, doubt | (DOUBTS.get(tx) or {}))


def _newcomers(
    tx: Transaction, shown: CardRow, deck: Deck, after: int
) -> list[tuple[CardRow, Wording]]:
    rows = cards.in_file(tx, shown.deck, shown.file)
    unseen = (row for row in rows if row.number > after and not row.memory.head)
    return [(row, new) for row in unseen if (new := wording_of_row(row, deck))]
