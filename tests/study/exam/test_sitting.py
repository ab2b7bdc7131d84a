import pytest
from hypothesis import given
from hypothesis import strategies as st

from initquiz.errors import UserError
from initquiz.study.exam.history import past_exams
from initquiz.study.exam.sitting import TakenOverError
from initquiz.study.progress.mistakes import worst_mistake
from initquiz.study.review.drill import bring_forward
from tests.exams import DECK, answer, fall_into_the_trap, resume, shape, sit


@pytest.fixture(autouse=True)
def _deck(learner):
    learner.write_deck(DECK)


def number_question(learner, rule):
    learner.write_deck(f"## How much?\n```quiz\nnumber: {rule}\n```\n")
    return sit(learner).items[0].question.fields[0]


def test_points_and_partial_credit_add_up_by_topic(learner):
    sitting = sit(learner)
    answer(sitting, "area")
    answer(sitting, "faces", f"{shape(sitting, 'faces').right_response[0]} ?")
    answer(sitting, "author", "Plato")
    result = sitting.submit()
    assert result.score == (2.5, 5)
    assert result.by_topic == [("Solids", (0.5, 2)), ("Areas", (2, 3))]


def test_an_exam_names_mistakes(learner):
    sitting = sit(learner)
    fall_into_the_trap(sitting)
    result = sitting.submit()
    assert [(trap.name, count) for trap, count in result.mistakes] == [("perimeter", 1)]
    assert worst_mistake(learner.library, learner.shelf()).trap.name == "perimeter"


def test_an_exam_resumes_with_its_answers_flags_and_clock(learner):
    sitting = sit(learner, minutes=10)
    answer(sitting, "author")
    learner.wait(minutes=3)
    sitting.toggle_flag()
    learner.wait(days=2)
    resumed = resume(learner)
    assert (resumed.seconds_left, resumed.place) == (420, 3)
    assert (resumed.entries[3].response, resumed.entries[3].flagged) == ("Euclid", True)


@pytest.mark.parametrize(
    "edited", [DECK.replace("a*b/7", "a*b"), "---\ndeck: shapes\n---\n## All new?\n> Yes.\n"]
)
def test_editing_the_deck_does_not_change_an_unfinished_exam(learner, edited):
    answer(sit(learner), "area")
    learner.write_deck(edited)
    assert resume(learner).submit().score == (2, 5)


def test_a_miss_follows_its_card_through_a_rewording(learner):
    learner.write_deck("## Who wrot it?\n```quiz\ntext: Euclid of Alexandria\n```\n")
    learner.study()
    sit(learner)
    learner.write_deck("## Who wrote it?\n```quiz\ntext: Euclid of Alexandria\n```\n")
    assert bring_forward(learner.library, resume(learner).submit().missed) == 1


def test_an_answer_after_the_time_is_up_does_not_count(learner):
    sitting = sit(learner, minutes=1)
    learner.wait(seconds=61)
    answer(sitting, "author")
    result = sitting.submit()
    assert (result.timed_out, result.seconds, result.score.earned) == (True, 60, 0)


def test_a_clock_that_is_set_back_gives_no_extra_time(learner):
    sitting = sit(learner, minutes=1)
    learner.wait(hours=-1)
    sitting.tick()
    assert sitting.seconds_left == 60


def test_two_windows_cannot_overwrite_each_other_or_submit_twice(learner):
    first, second = sit(learner), resume(learner)
    answer(second, "author")
    with pytest.raises(TakenOverError):
        first.tick()
    assert second.submit().score.earned == 1
    for window in (first, second):
        with pytest.raises(TakenOverError):
            window.submit()
    assert len(past_exams(learner.library, "shapes")) == 1


def test_a_result_that_cannot_be_written_leaves_the_exam_unfinished(learner, tmp_path):
    sitting = sit(learner, name="Ann")
    sitting.save_to = str(tmp_path / "gone" / "ann.json")
    answer(sitting, "author")
    with pytest.raises(UserError, match="Your answers are kept"):
        sitting.submit()
    assert past_exams(learner.library, "shapes") == []
    assert resume(learner).entries[3].response == "Euclid"


def test_past_exams_give_the_trend_of_one_deck(learner):
    sit(learner).submit()
    sitting = sit(learner)
    answer(sitting, "area")
    sitting.submit()
    assert [exam.score.share for exam in past_exams(learner.library, "shapes")] == [0, 0.4]
    assert past_exams(learner.library, "another") == []


def test_too_few_digits_are_not_pointed_out_but_nonsense_is(learner):
    learner.write_deck("## How much?\n```quiz\nnumber: 0.125\n```\n")
    sitting = sit(learner)
    sitting.respond("0.13")
    assert sitting.faults_at(0) == [""]
    sitting.respond("2+")
    assert "counts as wrong" in sitting.faults_at(0)[0]


@pytest.mark.parametrize(
    ("tolerance", "asked", "spec"),
    [
        ("1%", "three significant digits", ".3g"),
        ("0.5%", "three significant digits", ".3g"),
        ("0.1%", "4 significant digits", ".4g"),
        ("0.004%", "6 significant digits", ".6g"),
        ("0.005", "2 decimal places", ".2f"),
        ("0.004", "3 decimal places", ".3f"),
    ],
)
def test_the_digits_that_are_asked_for_are_always_enough(learner, tolerance, asked, spec):
    question = number_question(learner, f"1 +- {tolerance}")
    assert question.guidance(exam=True) == asked

    @given(st.floats(1e-3, 1e4))
    def rounding_is_accepted(key):
        assert question.shape.tolerance.accepts(float(format(key, spec)), key)

    rounding_is_accepted()


def test_while_marking_the_clock_stands_and_no_answer_changes(learner):
    sit(learner, minutes=1, self_rated=True).close()
    resumed = resume(learner)
    learner.wait(minutes=5)
    answer(resumed, "author")
    assert (resumed.seconds_left, resumed.submit().score.earned) == (60, 0)
