"""Mends the log when a sync has shown that two decks are one, or that one id stood for two."""

from hashlib import blake2b
from itertools import groupby

from initquiz.schedule.events import ATTEMPT, Event, voiding
from initquiz.store import cards, log
from initquiz.store.database import Transaction
from initquiz.study.library import Library


def void_repeated_reviews(library: Library, tx: Transaction, deck: int) -> None:
    """A package that was imported under two deck ids has had its reviews logged twice."""
    keys = {row.key for row in cards.in_deck(tx, deck) if row.memory.reviews > 1}
    repeats: dict[str, Event] = {}
    for _, history in log.histories(tx, keys):
        imported = (e for e in history if e.kind == ATTEMPT and e.id == e.action)
        for _, same in groupby(imported, lambda event: event.at_ms):
            # Sorted, so that every machine keeps the same one.
            _, *others = sorted(same, key=lambda event: (event.payload["deck"], event.id))
            repeats.update({event.id: event for event in others})
    library.record(tx, voiding(repeats.values()))


def refile_answers(library: Library, tx: Transaction, deck: int, old_id: str, new_id: str) -> None:
    """The deck has left its id to another, and its answers must not count as that one's."""
    keys = {row.key for row in cards.in_deck(tx, deck) if row.memory.head}
    histories = (history for _, history in log.histories(tx, keys))
    answers = {
        event.id: event
        for history in histories
        for event in history
        if event.kind == ATTEMPT and event.payload["deck"] == old_id
    }
    others = cards.keys_elsewhere(tx, deck, {event.subject for event in answers.values()})
    own = [event for event in answers.values() if event.subject not in others]
    library.record(tx, voiding(own))
    log.append(tx, (_under(new_id, event) for event in own))


def _under(deck_id: str, answer: Event) -> Event:
    """With the same id on every machine that does this."""
    key = blake2b(f"{deck_id}/{answer.id}".encode(), digest_size=10).hexdigest()
    return answer._replace(id=key, action=key, payload={**answer.payload, "deck": deck_id})
