"""Carries history across an edit: from the cards that left a deck to those that came."""

from collections.abc import Collection, Sequence

from initquiz.cards.card import Card
from initquiz.cards.kinds import kind_named
from initquiz.cards.making import make_cards, wording_of
from initquiz.deck.blocks import Block
from initquiz.deck.identity import card_key, named_key, wording
from initquiz.deck.model import Deck
from initquiz.deck.notes import parse_note
from initquiz.schedule.events import MOVE, RESCHEDULE, Change, moving
from initquiz.store import cards, log, orphans
from initquiz.store.cards import CardRow
from initquiz.store.database import Transaction
from initquiz.store.orphans import Wording
from initquiz.study.library import Library
from initquiz.study.matching import match_edits


def card_of(row: CardRow, deck: Deck) -> Card | None:
    """The card that an index row stands for, parsed from the source that the row keeps."""
    note = parse_note(Block(False, row.line, row.source), row.file, [])
    if note is None:
        return None
    part = row.key.partition("#")[2]
    made = make_cards(deck, note._replace(topic=row.topic), [])
    same_key = (card for card in made if card.key == row.key)
    # The deck may have had another id when the row was written.
    return next(same_key, None) or next((card for card in made if card.part == part), None)


def wording_of_row(row: CardRow, deck: Deck) -> Wording | None:
    card = card_of(row, deck)
    return card and wording_of_card(card)._replace(key=row.key)


def wording_of_card(card: Card) -> Wording:
    question, answer = map(wording, wording_of(card))
    return Wording(card.key, card.deck.id, card.note.place.file, question, answer)


def hand_over(
    library: Library,
    tx: Transaction,
    deck: Deck,
    number: int,
    left: Sequence[CardRow],
    came: Sequence[Card],
    lost_files: Collection[str],
) -> None:
    """Give each card that came its memory, and keep the wording of each studied one that left.

    The index already has the cards that came, and no longer those that left.
    """
    known = {row.key: row for row in left}
    came_keys = {card.key for card in came}
    memories = ((*row.memory, key) for key, row in known.items() if key in came_keys)
    log.set_memories(tx, memories)
    log.refresh_memories(tx, log.with_events(tx, came_keys - known.keys()), library.settings)

    studied = [row for row in known.values() if row.memory.head]
    before = {old.key: old for old in orphans.all_orphans(tx)}
    fresh = [old for row in studied if (old := wording_of_row(row, deck))]
    before |= {old.key: old for old in fresh}
    changes = _renames(tx, deck, came)
    if not before:
        library.record(tx, changes)
        return

    renamed = {change.payload.get("from") or change.payload["to"] for change in changes}
    present = cards.keys_in(tx, number, before)
    vanished = [old for key, old in before.items() if key not in present and key not in renamed]
    now = {card.key: (card, wording_of_card(card)) for card in came}
    appeared = [new for key, (_, new) in now.items() if key not in known and key not in renamed]
    pairs = _edits(tx, deck, number, vanished, appeared, lost_files)
    for old, new in pairs:
        changes += moving(old.key, new.key)
    library.record(tx, changes)

    successors = {change.subject: change.payload.get("from") for change in changes}
    forebears = {key: before.get(successors.get(key) or key) for key in now}
    rekeyed = [
        key
        for key, (card, new) in now.items()
        if (old := forebears[key]) and old.answer != new.answer and _grades_itself(card)
    ]
    library.record(tx, _due_again(tx, number, rekeyed, library.today))
    orphans.keep(tx, (old for old in fresh if old.key not in present))
    orphans.forget(tx, present | renamed | {old.key for old, _ in pairs})


def _grades_itself(card: Card) -> bool:
    return kind_named(card.note.kind).grades_itself


def _edits(
    tx: Transaction,
    deck: Deck,
    number: int,
    vanished: Sequence[Wording],
    appeared: Sequence[Wording],
    lost_files: Collection[str],
) -> list[tuple[Wording, Wording]]:
    def answer_is_unique(new: Wording) -> bool:
        file = files[new.key]
        rows = cards.mentioning(tx, number, max(new.answer.split(), key=len), file=file)
        others = (wording_of_row(row, deck) for row in rows if row.key != new.key)
        return not any(other and other.answer == new.answer for other in others)

    files = {new.key: new.file for new in appeared}
    if lost_files:
        # A file that is gone was renamed or merged, so its cards may be in any that changed.
        changed = {*lost_files, *files.values()}
        vanished = [old._replace(file="") if old.file in changed else old for old in vanished]
        appeared = [new._replace(file="") for new in appeared]
    return match_edits(vanished, appeared, answer_is_unique)


def _renames(tx: Transaction, deck: Deck, came: Sequence[Card]) -> list[Change]:
    """The moves that `was:` asks for, and that have not been made yet."""
    changes = []
    for card in came:
        for old_id in card.note.was:
            old_key = card_key(named_key(deck.id, old_id), card.part)
            moves = (e.payload for e in log.history_of(tx, card.key) if e.kind == MOVE)
            if log.with_events(tx, [old_key]) and {"from": old_key} not in moves:
                changes += moving(old_key, card.key)
    return changes


def _due_again(tx: Transaction, number: int, keys: Sequence[str], today: int) -> list[Change]:
    """What was learned of a card whose key has changed is now wrong."""
    rows = filter(None, (cards.find(tx, number, key) for key in keys))
    later = (row.key for row in rows if row.memory.stability and (row.memory.due or 0) > today)
    return [Change(RESCHEDULE, key, {"due": today}) for key in later]
