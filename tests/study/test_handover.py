"""What an edit means for history, decided without a database."""

from dataclasses import replace
from pathlib import Path

from initquiz.cards.making import make_cards
from initquiz.deck.blocks import split_blocks
from initquiz.deck.model import Deck
from initquiz.deck.notes import parse_note
from initquiz.study.decks import handover
from initquiz.study.decks.handover import Edit, Handover, handover_of
from initquiz.study.decks.wordings import wording_of_card
from tests.decks import BY_KIND


def card(text, file="a.md"):
    (block,) = split_blocks(text, 1)
    (made,) = make_cards(Deck("deck", Path()), parse_note(block, file, []), [])
    return made


def edit(studied, came, **others):
    left = {old.key for old in studied}
    wordings = [wording_of_card(old) for old in studied]
    present = left & {new.key for new in came}
    return replace(Edit(came, left, wordings, [], present, set(), [], {}), **others)


def unique(new, edits):
    return True


TYPO = card("## Captial of Peru?\n> Lima\n")
MENDED = card("## Capital of Peru?\n> Lima\n")
OTHER = card("## Which city?\n> The City of Kings\n")


def test_a_mended_question_inherits():
    assert handover_of(edit([TYPO], [MENDED]), unique) == Handover(
        moves=[(TYPO.key, MENDED.key)], corrected=[], lost=[], found={TYPO.key}, doubts={}
    )


def test_a_shared_answer_makes_a_doubt_and_no_move():
    assert handover_of(edit([TYPO], [MENDED]), lambda *_: False) == Handover(
        moves=[],
        corrected=[],
        lost=[wording_of_card(TYPO)],
        found=set(),
        doubts={TYPO.key: wording_of_card(MENDED)},
    )


def test_a_certain_move_comes_before_any_likeness():
    certain = [(TYPO.key, OTHER.key)]
    assert handover_of(edit([TYPO], [MENDED, OTHER], certain=certain), unique).moves == certain


def test_a_card_that_was_there_before_inherits_nothing():
    both_left = edit([TYPO], [MENDED], left={TYPO.key, MENDED.key})
    decided = handover_of(both_left, unique)
    assert (decided.moves, decided.doubts) == ([], {})


def test_an_orphan_is_found_by_a_later_edit():
    decided = handover_of(edit([], [MENDED], orphans=[wording_of_card(TYPO)]), unique)
    assert (decided.moves, decided.found) == ([(TYPO.key, MENDED.key)], {TYPO.key})


def test_a_mended_question_is_sought_in_another_file_only_if_its_own_is_gone():
    moved = edit([TYPO], [card("## Capital of Peru?\n> Lima\n", "b.md")])
    assert handover_of(moved, unique).moves == []

    renamed = replace(moved, removed_files={"a.md"})
    assert handover_of(renamed, lambda new, _: new.file == "b.md").moves == [(TYPO.key, MENDED.key)]


def test_a_doubt_is_asked_anew_when_its_likely_heir_is_gone():
    doubts = {TYPO.key: wording_of_card(MENDED)}
    second = edit([], [OTHER], left={MENDED.key}, orphans=[wording_of_card(TYPO)], doubts=doubts)
    assert handover_of(second, unique).doubts == {TYPO.key: wording_of_card(OTHER)}


def test_a_new_answer_is_a_correction():
    old, new = card(BY_KIND["text"]), card(BY_KIND["text"].replace("Shakespeare", "Marlowe"))
    assert handover_of(edit([old], [new]), unique).corrected == [new]


def test_no_card_is_worded_unless_some_history_seeks_one(monkeypatch):
    monkeypatch.delattr(handover, "wording_of_card")
    assert handover_of(edit([], [MENDED, OTHER]), unique).moves == []
