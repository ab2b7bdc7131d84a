"""A deck's statistics and its exam plan follow it to a new id, and go to no other deck."""

import pytest

from initquiz.study.decks import shelf
from initquiz.study.history import sync
from initquiz.study.planning import goals, plans
from initquiz.study.planning.goals import Goal
from initquiz.study.progress.stats import stats_of
from initquiz.study.review import today
from tests.decks import HE_STD
from tests.learner import Learner, submit

TRAP = "variance-for-std"
KEPT = (1, [TRAP], 15)
NOTHING = (0, [], None)


@pytest.fixture
def learner(learner):
    """One who has made a mistake in the deck 'deck', and plans for an exam on it."""
    shelved = shelf.add_deck(learner.library, learner.write_deck(HE_STD))
    round_ = learner.round()
    turn = round_.next_turn()
    submit(round_, turn, turn.question.fields[0].shape.trap_responses[TRAP], 10)
    plans.set_goal(learner.library, shelved, Goal(learner.library.today + 30, 15))
    learner.wait(days=1)
    return learner


def record_of(learner):
    (shelved,) = learner.shelf()
    stats = stats_of(learner.library, [shelved])
    goal = goals.goal_of(learner.library, shelved)
    return stats.reviews, [m.trap.name for m in stats.mistakes], goal and goal.minutes


def with_id(deck_id):
    return f"---\ndeck: {deck_id}\n---\n{HE_STD}"


def rename(learner, name):
    learner.deck = learner.deck.rename(learner.deck.with_name(name))


def test_they_follow_a_renamed_file(learner):
    rename(learner, "he.md")

    assert record_of(learner) == KEPT
    assert today.overview(learner.library, learner.shelf()).decks[0].last_studied


def test_they_follow_each_edit_of_the_id_and_back(learner):
    for deck_id in ("one", "two", "deck", "one"):
        learner.write_deck(with_id(deck_id))
        assert record_of(learner) == KEPT


def test_they_follow_a_deck_that_was_renamed_while_it_was_removed(learner):
    shelf.remove_deck(learner.library, "deck")
    rename(learner, "he.md")

    assert record_of(learner) == KEPT


def test_another_deck_that_takes_the_old_id_starts_afresh(learner):
    rename(learner, "he.md")
    learner.shelf()
    learner.write_deck("## Capital of Peru?\n> Lima\n")
    assert record_of(learner) == NOTHING

    learner.wait(days=1)
    learner.study()
    assert record_of(learner) == (1, [], None)


def test_a_copy_that_gets_its_own_id_takes_nothing(learner):
    original = learner.deck
    for deck_id in ("deck", "copy"):
        learner.write_deck(with_id(deck_id), "copy.md")
        learner.shelf()
    assert record_of(learner) == NOTHING

    learner.deck = original
    assert record_of(learner) == KEPT


def test_another_machine_keeps_its_statistics_before_and_after_the_rename_arrives(
    learner, tmp_path
):
    rename(learner, "he.md")
    learner.shelf()
    sync.set_up(learner.library, tmp_path / "shared")
    desktop = Learner(tmp_path / "desktop")
    with desktop.library:
        desktop.write_deck(HE_STD)
        sync.set_up(desktop.library, tmp_path / "shared")
        assert record_of(desktop)[:2] == KEPT[:2]

        rename(desktop, "he.md")
        assert record_of(desktop) == KEPT
