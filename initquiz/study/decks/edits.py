"""Carries history across an edit: from the cards that left a deck to those that came."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from functools import cache

from initquiz.cards.card import Card
from initquiz.cards.kinds import kind_named
from initquiz.cards.making import wording_of
from initquiz.deck.identity import card_key, digest, named_key, visible_text
from initquiz.deck.model import Deck
from initquiz.schedule.events import MOVE, RESCHEDULE, Change, moving
from initquiz.store import cards, local, log, orphans
from initquiz.store.cards import CardRow
from initquiz.store.database import Transaction
from initquiz.store.orphans import Wording
from initquiz.study.decks.matching import likeliest, match_edits
from initquiz.study.decks.rows import card_of
from initquiz.study.library import Library

# For each old key, the wording of the new card to ask the learner about.
DOUBTS = local.Value("doubtful edits", dict[str, Wording])
# For more edits than this, reading all of a file's answers is quicker than a search for each.
_MOST_SEARCHES = 30

Move = tuple[str, str]  # The old key and the new.


def wording_of_row(row: CardRow, deck: Deck) -> Wording | None:
    card = card_of(row, deck)
    return card and replace(wording_of_card(card), key=row.key)


def wording_of_card(card: Card) -> Wording:
    question, answer = map(visible_text, wording_of(card))
    return Wording(card.key, card.deck.id, card.note.place.file, question, answer)


def moves_by_note_id(old_deck_id: str, left: Sequence[CardRow], came: Sequence[Card]) -> list[Move]:
    """When a deck's id changes, a note with an id is the same note whatever else has changed."""
    studied = {row.key for row in left if row.memory.head}
    named = (card for card in came if card.note.id)
    moves = {(card_key(named_key(old_deck_id, c.note.id), c.label), c.key) for c in named}
    return sorted(move for move in moves if move[0] in studied)


def carry_history(
    library: Library,
    tx: Transaction,
    deck: Deck,
    number: int,
    left: Sequence[CardRow],
    came: Sequence[Card],
    removed_files: Collection[str],
    certain: Sequence[Move] = (),
) -> None:
    """Give each card that came its memory, and keep the wording of each studied one that left.

    The index already has the cards that came, and no longer those that left.
    """
    known = {row.key: row for row in left}
    came_keys = {card.key for card in came}
    memories = ((*row.memory, key) for key, row in known.items() if key in came_keys)
    log.set_memories(tx, memories)
    log.refresh_memories(tx, log.with_events(tx, came_keys - known.keys()), library.settings)

    just_left = [
        old for row in known.values() if row.memory.head and (old := wording_of_row(row, deck))
    ]
    before = {old.key: old for old in (*orphans.all_orphans(tx), *just_left)}
    moves = [*certain, *_renames(tx, deck, came)]
    present = cards.keys_in(tx, number, before)
    settled = {key for move in moves for key in move} | present
    vanished = [old for key, old in before.items() if key not in settled]
    fresh = (card for card in came if card.key not in known and card.key not in settled)
    appeared = list(map(wording_of_card, fresh)) if vanished else []
    moves += _edits(tx, deck, number, vanished, appeared, removed_files)
    library.record(tx, [change for move in moves for change in moving(*move)])

    forebears = {new: before[old] for old, new in moves if old in before} | before
    corrected = [c for c in came if c.key in forebears and _has_new_answer(c, forebears[c.key])]
    library.record(tx, _due_again(tx, number, corrected, library.today))

    settled |= {key for move in moves for key in move}
    lost = [old for old in just_left if old.key not in settled]
    orphans.keep(tx, lost)
    orphans.forget(tx, settled & before.keys())
    unplaced = [old for old in vanished if old.key not in settled]
    unclaimed = [new for new in appeared if new.key not in settled]
    _note_doubts(tx, lost, unplaced, unclaimed, gone=known.keys() - came_keys)


def _note_doubts(
    tx: Transaction,
    lost: Sequence[Wording],
    unplaced: Sequence[Wording],
    unclaimed: Sequence[Wording],
    gone: Collection[str],
) -> None:
    """Ask about the cards just `lost`, and anew about those whose likely heir is `gone` too."""
    before = DOUBTS.get(tx) or {}
    kept = {key: new for key, new in before.items() if new.key not in gone}
    reopened = [old for old in unplaced if old.key in before and old.key not in kept]
    if (doubts := kept | likeliest([*lost, *reopened], unclaimed)) != before:
        DOUBTS.put(tx, doubts)


def _has_new_answer(card: Card, before: Wording) -> bool:
    return (
        kind_named(card.note.kind).grades_itself and wording_of_card(card).answer != before.answer
    )


def _edits(
    tx: Transaction,
    deck: Deck,
    number: int,
    vanished: Sequence[Wording],
    appeared: Sequence[Wording],
    removed_files: Collection[str],
) -> list[Move]:
    def answers_of(rows: Iterable[CardRow]) -> Counter[str]:
        wordings = (wording_of_row(row, deck) for row in {row.key: row for row in rows}.values())
        return Counter(each.answer for each in wordings if each)

    @cache
    def answers_in(file: str) -> Counter[str]:
        return answers_of(cards.in_file(tx, number, file))

    def answer_is_unique(new: Wording) -> bool:
        file = files[new.key]
        if min(len(vanished), len(appeared)) > _MOST_SEARCHES:
            return answers_in(file)[new.answer] == 1
        rows = cards.mentioning(tx, number, max(new.answer.split(), key=len), file=file)
        return new.answer not in answers_of(row for row in rows if row.key != new.key)

    files = {new.key: new.file for new in appeared}
    if removed_files:
        # A file that is gone was renamed or merged, so its cards may be in any that changed.
        changed = {*removed_files, *files.values()}
        vanished = [replace(old, file="") if old.file in changed else old for old in vanished]
        appeared = [replace(new, file="") for new in appeared]
    return [(old.key, new.key) for old, new in match_edits(vanished, appeared, answer_is_unique)]


def _renames(tx: Transaction, deck: Deck, came: Sequence[Card]) -> list[Move]:
    """The moves that `was:` asks for, and that have not been made yet."""
    moves = []
    for card in came:
        for old_id in card.note.was:
            old_key = card_key(named_key(deck.id, old_id), card.label)
            made = (e.payload for e in log.history_of(tx, card.key) if e.kind == MOVE)
            if log.with_events(tx, [old_key]) and {"from": old_key} not in made:
                moves.append((old_key, card.key))
    return moves


def _due_again(tx: Transaction, number: int, corrected: Sequence[Card], today: int) -> list[Change]:
    """What was learned of a card whose key has changed is now wrong."""
    answers = {card.key: digest(wording_of_card(card).answer) for card in corrected}
    changes = []
    for row in cards.with_keys(tx, number, answers):
        told = [e.payload["new_key"] for e in log.history_of(tx, row.key) if "new_key" in e.payload]
        # Another machine may have seen the same edit first.
        if row.memory.stability and told[-1:] != [answers[row.key]]:
            payload = {"due": min(row.memory.due or today, today), "new_key": answers[row.key]}
            changes.append(Change(RESCHEDULE, row.key, payload))
    return changes
