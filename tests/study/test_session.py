from concurrent.futures import ThreadPoolExecutor

import pytest

from initquiz.language import own_language, tr
from initquiz.schedule.model import Rating
from initquiz.study.progress.mistakes import mistakes_in
from initquiz.study.review.drill import Focus, drill_round
from initquiz.study.review.session import Session
from tests.decks import BOUND, CONV, HE_STD


def started(learner, text=None, round_=None):
    if text:
        learner.write_deck(text)
    session = Session(round_ or learner.round())
    session.start()
    return session


def working(session):
    return session.view.card.working


def answer(session, *traps):
    """Answer a field for each entry: rightly for "", and otherwise by that trap or by giving up."""
    for trap in traps:
        shape = working(session).field.shape
        response = shape.trap_responses.get(trap) if trap else shape.right_response
        session.submit(session.view.token, response)


def test_an_unreadable_response_is_no_attempt(learner):
    session = started(learner, HE_STD)
    session.submit(session.view.token, "2+")
    assert "missing" in working(session).objection
    assert learner.memory().reviews == 0


def test_a_command_that_is_sent_twice_counts_once(learner):
    session = started(learner, CONV)
    token = session.view.token
    for _ in range(2):
        session.submit(token, "99")
    assert len(working(session).marks) == 1


@pytest.mark.parametrize(("middle", "rating"), [("", Rating.GOOD), ("give up", Rating.AGAIN)])
def test_a_problem_is_saved_once_and_is_right_if_every_part_is(learner, middle, rating):
    session = started(learner, CONV)
    answer(session, "", middle)
    assert learner.memory().reviews == 0
    answer(session, "")
    assert (learner.memory().reviews, session.view.card.suggested) == (1, rating)


def test_the_mistakes_of_all_parts_are_counted_and_can_be_drilled(learner):
    session = started(learner, CONV)
    answer(session, "in-before-out", "", "variance-for-std")
    found = mistakes_in(learner.library, learner.shelf())
    assert {m.trap.name: m.made for m in found} == {"in-before-out": 1, "variance-for-std": 1}
    assert "channels first" in found[0].trap.feedback
    assert len(session.round.summary().mistakes) == 2
    drill = drill_round(learner.library, learner.shelf(), Focus(trap="in-before-out"))
    assert drill.progress == (0, 1)


def test_undo_takes_back_one_part_at_a_time(learner):
    session = started(learner, CONV)
    answer(session, "", "", "variance-for-std")
    for left in (2, 1, 0):
        session.undo(session.view.token)
        assert (len(working(session).marks), learner.memory().reviews) == (left, 0)
    assert not session.view.can_undo


def test_steps_come_at_first_sight_and_after_a_miss_and_are_otherwise_on_offer(learner):
    session = started(learner, BOUND)
    answer(session, "", "", "give up")
    session.rate(session.view.token)
    answer(session, "", "", "")
    assert session.view.card.suggested == Rating.GOOD

    learner.wait(days=30)
    session = started(learner)
    assert (len(working(session).question.fields), working(session).offers_steps) == (1, True)
    session.hint(session.view.token)
    answer(session, "", "", "")
    assert session.view.card.suggested == Rating.HARD


def test_steps_fade_in_a_drill_too(learner):
    learner.write_deck(BOUND)
    for fields in (3, 1):
        session = started(learner, round_=drill_round(learner.library, learner.shelf(), Focus()))
        assert len(working(session).question.fields) == fields
        answer(session, *[""] * fields)


def test_an_edit_in_the_middle_of_a_problem_keeps_the_parts_that_are_done(learner):
    session = started(learner, CONV)
    answer(session, "")
    learner.write_deck(CONV.replace("its fan-in", "the fan-in"))
    session.refresh()
    assert (len(working(session).marks), working(session).field.prompt) == (
        1,
        "What is the fan-in?",
    )

    learner.write_deck(CONV.partition("### What is the std")[0])
    session.refresh()
    assert working(session).marks == ()


def test_correcting_one_parts_answer_makes_the_problem_due_again(learner):
    answer(started(learner, CONV), "", "", "")
    learner.write_deck(CONV.replace("sqrt(2/fan)", "sqrt(1/fan)"))
    assert (learner.memory().reviews, learner.memory().due) == (1, learner.library.today)


def test_threads_can_each_have_a_language():
    def word_in(code):
        with own_language(code):
            return tr("Hint")

    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(word_in, ["ko", "ja"])) == ["힌트", "ヒント"]
    assert tr("Hint") == "Hint"


@pytest.mark.parametrize(("deck", "help_"), [(BOUND, "hint"), (CONV, "a missed part")])
def test_help_is_remembered_for_the_day_though_the_round_is_left(learner, deck, help_):
    def days_for_good():
        session = started(learner)
        answer(session, *[""] * len(working(session).question.fields))
        days = session.view.card.intervals[Rating.GOOD]
        session.undo(session.view.token)
        return days

    learner.write_deck(deck)
    learner.study()
    learner.wait(days=30)
    unhelped, before = days_for_good(), learner.memory()

    left = started(learner)
    if help_ == "hint":
        left.hint(left.view.token)
    else:
        answer(left, "give up")

    assert learner.memory() == before
    assert days_for_good() < unhelped
    learner.wait(days=1)
    assert days_for_good() >= unhelped
