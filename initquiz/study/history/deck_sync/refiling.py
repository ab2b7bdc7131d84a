"""Mends the log when a sync has shown that two decks are one, or that one id stood for two."""

from itertools import groupby
from typing import NamedTuple

from initquiz.schedule.events import ATTEMPT, MOVE, Event, id_from, voiding
from initquiz.store import cards, local, log
from initquiz.store.database import Transaction
from initquiz.study.library import Library

# Whether answers have come from other machines under a release that did not sync decks.
SHARED_WITHOUT_DECKS = local.Value("shared without decks", bool)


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


class Parting(NamedTuple):
    """A deck has left its id to another."""

    deck: int
    old_id: str
    new_id: str
    other_origin: str  # The first version of the deck that keeps the id.


def refile(library: Library, tx: Transaction, parting: Parting, known_before: int) -> None:
    """Take the deck's history out from under the old id, and leave the other deck's there.

    Where both decks had a note of one id, only the order of arrival tells whose an event is. Those
    numbered up to `known_before` were here before this sync.
    """
    keys = {row.key for row in cards.in_deck(tx, parting.deck) if row.memory.head}
    histories = dict(log.histories(tx, keys))
    subjects = {event.subject for history in histories.values() for event in history}
    contested = cards.keys_elsewhere(tx, parting.deck, subjects)
    met_at = log.numbers_of(tx, [parting.other_origin])[parting.other_origin]
    # Had the other deck's answers come earlier, they would be among ours.
    are_ours_alone = met_at > known_before and not SHARED_WITHOUT_DECKS.get(tx)
    voided: dict[str, Event] = {}
    copies: list[Event] = []
    for key, history in histories.items():
        if shared := [e for e in history if e.kind == MOVE and e.payload.get("from") in contested]:
            numbers = log.numbers_of(tx, [event.id for event in history])
            own = [
                e for e in history if e.kind != MOVE and numbers[e.id] <= min(known_before, met_at)
            ]
            copies += [_under(parting.new_id, event)._replace(subject=key) for event in own]
            voided |= {event.id: event for event in (*shared, *(own if are_ours_alone else ()))}
        else:
            own = [e for e in history if e.kind == ATTEMPT and e.payload["deck"] == parting.old_id]
            copies += [_under(parting.new_id, event) for event in own]
            voided |= {event.id: event for event in own}
    library.record(tx, voiding(voided.values()))
    log.append(tx, copies)


def _under(deck_id: str, event: Event) -> Event:
    key = id_from(f"{deck_id}/{event.id}")
    payload = {**event.payload, "deck": deck_id} if event.kind == ATTEMPT else event.payload
    return event._replace(id=key, action=key, payload=payload)
