"""A clock that was once wrong hides no card, and leaves the memory as it would have been."""

import pytest

from initquiz.study.history.automatic import upkeep
from initquiz.study.planning import plans
from initquiz.study.planning.goals import Goal
from tests.decks import numbered
from tests.learner import Learner


def after(folder, *days):
    """The memory of a card that was passed on each of these days."""
    learner = Learner(folder)
    learner.write_deck(numbered(1))
    with learner.library:
        for earlier, day in zip((0, *days), days, strict=False):
            learner.wait(days=day - earlier)
            assert len(learner.study()) == 1
        assert learner.study() == []
        return learner.memory()


def test_an_answer_from_the_future_counts_as_given_when_the_clock_was_set_right(tmp_path):
    wrong = after(tmp_path / "wrong", 0, 10, 3650, 60)
    right = after(tmp_path / "right", 0, 10, 60)

    assert (wrong.reviews, wrong.last_day) == (4, right.last_day)
    assert wrong.stability == pytest.approx(right.stability, rel=0.05)
    assert wrong.due == pytest.approx(right.due, abs=20)


def test_when_that_day_really_comes_the_card_is_no_stronger_for_it(tmp_path):
    wrong = after(tmp_path / "wrong", 0, 100, 5, 60, 2000)
    right = after(tmp_path / "right", 0, 5, 60, 2000)
    assert right.stability / 2 < wrong.stability <= right.stability


@pytest.mark.parametrize("true_days", [(0,), (0, 10, 60)])
@pytest.mark.parametrize("behind", [(-9000,), (-9000, -8990, -8900)])
def test_a_clock_that_was_behind_neither_hides_a_card_nor_weakens_it(tmp_path, true_days, behind):
    wrong = after(tmp_path / "wrong", *true_days, *behind, 300)
    right = after(tmp_path / "right", *true_days, 300)
    assert wrong.stability == pytest.approx(right.stability, rel=0.05)
    assert wrong.due == pytest.approx(right.due, abs=50)


def test_a_card_that_was_put_off_in_the_future_is_asked_now(learner):
    learner.write_deck(numbered(1))
    learner.wait(days=3650)
    round_ = learner.round()
    round_.postpone(round_.next_turn())
    learner.wait(days=-3650)

    assert len(learner.study()) == 1
    assert learner.study() == []


def test_putting_such_a_card_off_again_hides_it_only_until_tomorrow(learner):
    learner.write_deck(numbered(1))
    for days in (3650, -3650):
        learner.wait(days=days)
        round_ = learner.round()
        round_.postpone(round_.next_turn())

    assert learner.memory().due == learner.library.today + 1


def test_such_cards_are_asked_under_an_exam_plan_too_and_the_clock_is_told(learner):
    learner.write_deck(numbered(2))
    learner.wait(days=3650)
    learner.study()
    learner.wait(days=-3650)
    told = []
    with upkeep(learner.library, told.append):
        plans.set_goal(learner.library, learner.shelf()[0], Goal(learner.library.today + 9, 5))

        assert len(learner.study()) == 2

    assert "The clock says 2027-01-04, but you have answers from 2037-01-01" in told[0]


def test_flying_west_asks_no_card_twice(learner):
    learner.write_deck(numbered(2))
    learner.study()
    learner.wait(days=-1)
    assert learner.study() == []
