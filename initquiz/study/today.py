"""What there is to study today."""

from collections.abc import Sequence
from contextlib import closing
from typing import NamedTuple

from initquiz.errors import UserError, did_you_mean
from initquiz.language import tr
from initquiz.schedule.days import streak
from initquiz.schedule.queue import Queue, todays_queue
from initquiz.store import cards, queue, tallies
from initquiz.store.database import Transaction
from initquiz.study.library import Library
from initquiz.study.shelf import Shelved

SECONDS_FOR_A_REVIEW = 12
SECONDS_FOR_A_NEW_CARD = 30
RECALL_WINDOW_DAYS = 30


class CardRef(NamedTuple):
    deck: int  # Its number in the index.
    key: str


class DeckOverview(NamedTuple):
    shelved: Shelved
    due: int
    new: int
    minutes: float
    cards: int
    learned: int
    recall: float | None  # The share of recent reviews that were passed.
    last_studied: int  # A day, or 0.
    next_due: tuple[int, int] | None  # The next later day with cards, and how many.


class Overview(NamedTuple):
    today: int
    streak: int
    decks: list[DeckOverview]


def queue_of(library: Library, tx: Transaction, shelved: Shelved, tag: str | None = None) -> Queue:
    if shelved.missing:
        return Queue([], [])
    number, today = shelved.number, library.today
    answered = queue.answered(tx, number, today)
    missed = queue.due_again(tx, number, today, tag) if answered else []
    with (
        closing(queue.due(tx, number, today, tag)) as due,
        closing(queue.unseen(tx, number, tag)) as unseen,
    ):
        return todays_queue(due, unseen, answered, today, library.settings, missed_today=missed)


def todays_cards(
    library: Library, shelf: Sequence[Shelved], tag: str | None = None
) -> list[CardRef]:
    """All the decks' reviews, and then their new cards."""
    with library.db.read() as tx:
        queues = [(shelved.number, queue_of(library, tx, shelved, tag)) for shelved in shelf]
    reviews = [CardRef(deck, card.key) for deck, queue in queues for card in queue.reviews]
    new = [CardRef(deck, card.key) for deck, queue in queues for card in queue.new]
    if tag and not reviews and not new:
        require_tag(library, shelf, tag)
    # A note that stands in two decks has one memory, and is asked once.
    return list({ref.key: ref for ref in reviews + new}.values())


def require_tag(library: Library, shelf: Sequence[Shelved], tag: str) -> None:
    with library.db.read() as tx:
        tags = {tag for shelved in shelf for tag in cards.tags_in(tx, shelved.number)}
    if not any(f"{known}::".lower().startswith(f"{tag}::".lower()) for known in tags):
        some = tr("Use one of: {names}.", names=", ".join(sorted(tags)[:20])) if tags else ""
        remedy = did_you_mean(tag, tags, otherwise=some)
        raise UserError(f"{tr('No card has the tag {tag!r}.', tag=tag)} {remedy}".strip())


def overview(library: Library, shelf: Sequence[Shelved]) -> Overview:
    today = library.today
    with library.db.read() as tx:
        days = tallies.day_tallies(tx)
        decks = [_deck_overview(library, tx, shelved, days) for shelved in shelf]
    return Overview(today, streak({tally.day for tally in days}, today), decks)


def _deck_overview(
    library: Library, tx: Transaction, shelved: Shelved, days: Sequence[tallies.DayTally]
) -> DeckOverview:
    today = library.today
    reviews, new = queue_of(library, tx, shelved)
    seconds = sum(card.seconds or SECONDS_FOR_A_REVIEW for card in reviews)
    own = [tally for tally in days if tally.deck == shelved.id]
    recent = [tally for tally in own if tally.day > today - RECALL_WINDOW_DAYS]
    tested = sum(tally.tested for tally in recent)
    return DeckOverview(
        shelved,
        len(reviews),
        len(new),
        (seconds + len(new) * SECONDS_FOR_A_NEW_CARD) / 60,
        *cards.count(tx, shelved.number),
        sum(tally.recalled for tally in recent) / tested if tested else None,
        max((tally.day for tally in own), default=0),
        queue.next_due(tx, shelved.number, today),
    )
