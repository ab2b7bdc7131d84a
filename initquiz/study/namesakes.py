"""History is kept under a deck's id, so a deck that merely has another's id is given its own."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import count, islice
from pathlib import Path

from initquiz.cards.making import cards_of
from initquiz.deck.model import Deck
from initquiz.deck.reader import read_deck
from initquiz.store import cards, decks, log, orphans, tallies
from initquiz.store.database import Transaction
from initquiz.store.decks import BUILT_IN, DeckRow
from initquiz.store.orphans import Wording
from initquiz.study import home_decks
from initquiz.study.succession import wording_of_card, wording_of_row

SAMPLE = 200


def id_for(tx: Transaction, home: Path, row: DeckRow, deck: Deck) -> str:
    """The deck's own id, unless that is the id of a different deck. A copy shares it."""

    @cache
    def wordings() -> list[Wording]:
        contents = read_deck(deck.path)
        return list(map(wording_of_card, cards_of(contents._replace(deck=deck))))

    def is_anothers(deck_id: str) -> bool:
        rows = [other for other in decks.all_decks(tx) if other.number != row.number]
        if elders := [each for each in rows if each.id == deck_id and _rank(each) < _rank(row)]:
            return not any(_is_same_deck(_sample(tx, each, deck), wordings()) for each in elders)
        if deck_id == row.id:
            return False
        # A deck that was removed or renamed has left its history under this id.
        id_now = tallies.current_ids(tx)(deck_id, 0)
        earlier = [old for old in orphans.all_orphans(tx) if old.deck == deck_id]
        for renamed in (each for each in rows if each.id == id_now != deck_id):
            earlier += _sample(tx, renamed, deck)
        if not earlier:
            return False
        studied = log.with_events(tx, (new.key for new in wordings()))
        inheriting = [new for new in wordings() if new.key in studied and deck_id == deck.id]
        return not _is_same_deck(earlier, inheriting)

    if row.location == BUILT_IN:
        return deck.id
    return next(each for each in _candidates(home, deck) if not is_anothers(each))


def _rank(row: DeckRow) -> tuple[bool, bool, int]:
    return row.location != BUILT_IN, not row.listed, row.number


def _candidates(home: Path, deck: Deck) -> Iterator[str]:
    yield deck.id
    # A name rather than a number, since it should come out the same on another machine.
    if deck.path.parent != home_decks.folder_of(home):
        yield f"{home_decks.folder_name(deck.path.parent.name)}-{deck.id}"
    yield from (f"{deck.id}-{number}" for number in count(2))


def _sample(tx: Transaction, row: DeckRow, deck: Deck) -> list[Wording]:
    rows = list(islice(cards.in_deck(tx, row.number), SAMPLE))
    return [old for card in rows if (old := wording_of_row(card, deck))]


def _is_same_deck(old: Sequence[Wording], new: Sequence[Wording]) -> bool:
    """Whether most cards of the smaller are in the larger, a few of them reworded."""
    if not old or not new:
        return True
    whole = {(card.question, card.answer) for card in new}
    questions, answers = map(set, zip(*whole, strict=True))
    same = sum((card.question, card.answer) in whole for card in old)
    alike = sum(card.question in questions or card.answer in answers for card in old) - same
    return 2 * (same + min(alike, max(same, 1))) > min(len(old), len(new))
