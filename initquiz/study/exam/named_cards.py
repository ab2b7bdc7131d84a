"""The cards that an instructor lists by id."""

from collections import defaultdict
from collections.abc import Sequence

from initquiz.cards.kinds import kind_names
from initquiz.cards.making import SHORT_ID
from initquiz.errors import UserError, did_you_mean
from initquiz.language import tr
from initquiz.store import cards, exams
from initquiz.store.cards import EVERYTHING
from initquiz.store.database import Transaction
from initquiz.study.decks.lookup import find_card
from initquiz.study.decks.rows import card_of
from initquiz.study.decks.shelf import Shelved
from initquiz.study.exam.selection import Chosen, portable_key, shuffled, variant
from initquiz.study.library import Library


def named_cards(
    library: Library, shelf: Sequence[Shelved], ids: Sequence[str], seed: int, count: int | None
) -> list[Chosen]:
    """In the order of `ids`. None is left out in silence, unless `count` asks for fewer."""
    with library.db.read() as tx:
        finders = [_Finder(tx, shelved) for shelved in shelf if not shelved.missing]
        chosen = [_only(finders, card_id) for card_id in ids]
    seen = set()
    for card_id, each in zip(ids, chosen, strict=True):
        if each.row.number in seen:
            raise UserError(tr("The card '{card}' is listed twice.", card=card_id))
        seen.add(each.row.number)
        variant(each.card, seed)
    kept = sorted(shuffled(len(chosen), seed, "choice")[:count])
    return [chosen[place] for place in kept]


class _Finder:
    def __init__(self, tx: Transaction, shelved: Shelved) -> None:
        self._tx = tx
        self.shelved = shelved
        self.keys: defaultdict[str, list[str]] = defaultdict(list)  # By their note's id.
        for _, key, _ in exams.candidates(tx, shelved.number, kind_names(), EVERYTHING):
            named = portable_key(key, shelved.id)
            self.keys[key[:SHORT_ID] if named == key else named.partition("#")[0]].append(key)

    def find(self, card_id: str) -> Chosen | None:
        """A note's id stands for its first card."""
        keys = self.keys.get(card_id) or self.keys.get(card_id.rpartition(":")[0], [])
        rows = filter(None, (cards.find(self._tx, self.shelved.number, key) for key in keys))
        for row in sorted(rows, key=lambda row: row.number):
            card = card_of(row, self.shelved.deck)
            if card and (card_id == card.id or card_id in self.keys):
                return Chosen(self.shelved, row, card)
        return None


def _only(finders: Sequence[_Finder], card_id: str) -> Chosen:
    ways = (finder.find(card_id.removeprefix(f"{finder.shelved.id}/")) for finder in finders)
    found = list(filter(None, ways))
    if len(found) > 1:
        example = f"{found[0].shelved.id}/{card_id}"
        raise UserError(
            tr("Several decks have a card '{card}'. Write {name}.", card=card_id, name=example)
        )
    if found:
        return found[0]
    if len(finders) == 1:
        find_card(finders[0].shelved.deck.path, card_id)  # It can tell why a note is broken.
    known = [note for finder in finders for note in finder.keys]
    remedy = did_you_mean(card_id, known, otherwise=tr("'initquiz list' gives the ids."))
    raise UserError(f"{tr('No deck here has a card {card!r}.', card=card_id)} {remedy}")
