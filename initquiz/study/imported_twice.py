"""Two machines that import one package under two deck ids each log its reviews."""

from itertools import groupby

from initquiz.schedule.events import ATTEMPT, Event, voiding
from initquiz.store import cards, log
from initquiz.store.database import Transaction
from initquiz.study.library import Library


def void_repeated_reviews(library: Library, tx: Transaction, deck: int) -> None:
    """Once the two decks are one, each review must count once. Every machine keeps the same one."""
    keys = {row.key for row in cards.in_deck(tx, deck) if row.memory.reviews > 1}
    repeats: dict[str, Event] = {}
    for _, history in log.histories(tx, keys):
        imported = (e for e in history if e.kind == ATTEMPT and e.id == e.action)
        for _, same in groupby(imported, lambda event: event.at_ms):
            _, *others = sorted(same, key=lambda event: (event.payload["deck"], event.id))
            repeats.update({event.id: event for event in others})
    library.record(tx, voiding(repeats.values()))
