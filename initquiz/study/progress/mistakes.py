"""Named mistakes, counted across cards against the chances to make them."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from initquiz.deck.model import Trap
from initquiz.store import cards, tallies
from initquiz.store.database import Transaction
from initquiz.store.tallies import TrapTally
from initquiz.study.decks.lookup import translated_card
from initquiz.study.decks.shelf import Shelved
from initquiz.study.library import Library

# A mistake has faded once it was avoided this often in a row, or was not made for this long.
FADES_AFTER_CHANCES = 5
_FADES_AFTER_DAYS = 60
_HALF_LIFE_DAYS = 14
_WEEK_DAYS = 7


class Mistake(NamedTuple):
    shelved: Shelved
    trap: Trap
    made: int
    chances: int
    made_this_week: int
    heat: float  # How often it was made lately. It falls to zero as the mistake fades.

    @property
    def title(self) -> str:
        return self.trap.title.rstrip(".。")

    @property
    def faded(self) -> bool:
        return self.heat == 0


def mistakes_in(library: Library, shelf: Sequence[Shelved]) -> list[Mistake]:
    """Every mistake that was ever made in these decks, the most pressing first."""
    by_trap: defaultdict[tuple[str, str], list[TrapTally]] = defaultdict(list)
    with library.db.read() as tx:
        for tally in sorted(tallies.trap_tallies_since(tx)):
            by_trap[tally.deck, tally.trap].append(tally)
        found = [
            _mistake(shelved, _trap(tx, shelved, name), days, library.today)
            for shelved in shelf
            for (deck_id, name), days in by_trap.items()
            if deck_id == shelved.id and any(day.made for day in days)
        ]
    return sorted(found, key=lambda mistake: (-mistake.heat, -mistake.made, mistake.trap.name))


def worst_mistake(library: Library, shelf: Sequence[Shelved]) -> Mistake | None:
    present = [shelved for shelved in shelf if not shelved.missing]
    return next((mistake for mistake in mistakes_in(library, present) if not mistake.faded), None)


def _mistake(shelved: Shelved, trap: Trap, days: Sequence[TrapTally], today: int) -> Mistake:
    last = max(index for index, tally in enumerate(days) if tally.made)
    avoided = sum(tally.avoided_since for tally in days[last:])
    lately = sum(
        tally.made * 0.5 ** (max(today - tally.day, 0) / _HALF_LIFE_DAYS) for tally in days
    )
    is_recent = today - days[last].day < _FADES_AFTER_DAYS
    heat = lately * max(1 - avoided / FADES_AFTER_CHANCES, 0) * is_recent
    return Mistake(
        shelved,
        trap,
        sum(tally.made for tally in days),
        sum(tally.chances for tally in days),
        sum(tally.made for tally in days if tally.day > today - _WEEK_DAYS),
        heat,
    )


def _trap(tx: Transaction, shelved: Shelved, name: str) -> Trap:
    trap = shelved.deck.traps.get(name)
    if trap is None:
        rows = cards.mentioning(tx, shelved.number, f"{name}:", limit=5)
        holders = filter(None, (translated_card(row, shelved) for row in rows))
        trap = next(filter(None, (card.trap(name) for card in holders)), Trap(name))
    # A title with a placeholder means nothing away from its question.
    return trap if trap.title and "@{" not in trap.title else trap._replace(title=name)
