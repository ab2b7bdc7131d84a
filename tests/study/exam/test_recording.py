import pytest

from initquiz.schedule.events import SUSPEND, Change
from initquiz.study.decks.shelf import open_path
from initquiz.study.exam.history import any_due_later, past_exams
from initquiz.study.exam.request import Request
from initquiz.study.exam.sitting import Sitting, new_exam
from initquiz.study.review.drill import bring_forward
from initquiz.study.review.rounds import Round
from tests.exams import DECK, PROBLEM, answer, resume, sit
from tests.learner import respond


def studied(learner, deck=DECK):
    """The memories of its cards, a few days after they were learned."""
    learner.write_deck(deck)
    learner.study()
    learner.wait(days=5)
    return learner.memories()


def moved(learner, before):
    now = learner.memories()
    return [card for card in now if now[card].strength != before[card].strength]


def test_a_pass_lengthens_and_a_miss_or_half_of_one_is_due_today(learner):
    before = studied(learner)
    sitting = sit(learner)
    answer(sitting, "area")
    answer(sitting, "author", "Plato")
    answer(sitting, "faces", "1 1")
    assert sitting.submit().items[2].verdict.credit == 0.5
    after, today = learner.memories(), learner.library.today
    assert after["area"].stability > before["area"].stability
    assert after["area"].due > today
    assert [(after[card].due, after[card].lapses) for card in ("author", "faces")] == [
        (today, 1)
    ] * 2
    assert sitting.memories_moved == 3


def test_an_exam_begins_no_card(learner):
    learner.write_deck(DECK)
    before = learner.memories()
    sitting = sit(learner)
    answer(sitting, "area")
    sitting.submit()
    assert learner.memories() == before


def test_only_the_days_first_answer_counts(learner):
    studied(learner)
    learner.study()
    before = learner.memories()
    sitting = sit(learner)
    answer(sitting, "area")
    answer(sitting, "author", "Plato")
    sitting.submit()
    assert (moved(learner, before), sitting.memories_moved) == ([], 0)


@pytest.mark.parametrize(
    ("responses", "counts"),
    [(["", ""], False), (["9", ""], False), (["9", "2+"], False), (["8", ""], True)],
)
def test_what_is_left_open_is_no_evidence(learner, responses, counts):
    before = studied(learner, PROBLEM)
    sitting = sit(learner)
    for field, response in enumerate(responses):
        sitting.respond(response, field)
    sitting.submit()
    assert (learner.memories() != before) == counts


def test_a_blank_can_be_brought_forward_and_its_drill_lengthens_nothing(learner):
    studied(learner)
    learner.study()
    learner.wait(days=1)
    before, missed = learner.memories(), sit(learner).submit().missed
    drill = Round(learner.library, learner.shelf(), missed[:1], "drill")
    respond(drill, drill.next_turn(), right=True)
    assert learner.memories()["area"].due <= before["area"].due
    assert any_due_later(learner.library, missed)
    bring_forward(learner.library, missed)
    assert not any_due_later(learner.library, missed)


def test_an_overruled_miss_is_no_lapse_and_lengthens_nothing(learner):
    before = studied(learner)["author"]
    sitting = sit(learner)
    answer(sitting, "area")
    answer(sitting, "author", "Euclyd")
    sitting.submit()
    area = learner.memories()["area"]
    sitting.overrule(3, 0)
    after = learner.memories()["author"]
    assert (after.lapses, after.missed, after.reviews) == (0, False, before.reviews + 1)
    assert 0 < after.due - after.last_day <= before.due - before.last_day
    assert learner.memories()["area"] == area
    assert [exam.score.earned for exam in past_exams(learner.library, "shapes")] == [3]


def test_an_answer_from_before_a_pause_of_days_is_no_evidence(learner):
    before = studied(learner)
    answer(sit(learner), "area")
    learner.wait(days=30)
    resumed = resume(learner)
    answer(resumed, "author")
    assert resumed.submit().score.earned == 3
    assert moved(learner, before) == ["author"]


def test_an_edited_or_deleted_note_stays_as_it_is(learner):
    before = studied(learner)
    sitting = sit(learner)
    for card in ("area", "triangle", "author"):
        answer(sitting, card)
    edited = DECK.replace("Which has three", "Which shape has three")
    learner.write_deck(edited[: edited.index("## Who wrote")])
    learner.shelf()
    sitting.submit()
    assert (moved(learner, before), sitting.memories_moved) == (["area"], 1)


def test_a_suspended_card_is_rated_and_stays_suspended(learner):
    before = studied(learner)
    sitting = sit(learner)
    answer(sitting, "area")
    learner.library.commit([Change(SUSPEND, sitting.items[0].ref.key, {})])
    sitting.submit()
    assert (moved(learner, before), learner.memories()["area"].suspended) == (["area"], True)


def test_a_card_that_two_decks_hold_is_rated_once(learner):
    note = "## Who wrote the Elements?\n{}```quiz\ntext: Euclid\n```\n"
    other = learner.write_deck(note.format("<!-- family: greeks -->\n"), "other.md")
    studied(learner, note.format(""))
    shelf = [*learner.shelf(), open_path(learner.library, other)]
    sitting = Sitting(learner.library, shelf, new_exam(learner.library, shelf, Request()))
    for place in range(2):
        sitting.go_to(place)
        sitting.respond("Euclid")
    sitting.submit()
    assert (sitting.memories_moved, learner.memory().reviews) == (1, 2)


def test_own_marks_are_evidence_and_a_card_that_was_skipped_is_none(learner):
    deck = "".join(f"## {name}?\n<!-- id: {name} -->\n> Yes.\n\n" for name in "abc")
    before = studied(learner, deck)
    sitting = sit(learner)
    sitting.respond("No")
    sitting.go_to(1)
    sitting.answer_in_mind()
    sitting.close()
    assert sitting.to_mark == [0, 1]
    sitting.mark(0, right=False)
    sitting.mark(1, right=True)
    assert sitting.submit().self_marked == (1, 2)
    assert moved(learner, before) == ["a", "b"]
    assert [memory.missed for memory in learner.memories().values()] == [True, False, False]


def marking(learner):
    """An exam on two studied cards that rate themselves, with the clock stopped."""
    studied(learner, "".join(f"## {name}?\n<!-- id: {name} -->\n> Yes.\n\n" for name in "ab"))
    sitting = sit(learner)
    for place in range(2):
        sitting.go_to(place)
        sitting.respond("No")
    sitting.close()
    return sitting


def test_a_mark_counts_though_the_card_is_reviewed_before_the_marking_goes_on(learner):
    marking(learner).mark(0, right=False)
    learner.study()
    reviewed = learner.memories()["a"]
    assert (reviewed.lapses, reviewed.due) == (1, learner.library.today + 1)
    resumed = resume(learner)
    resumed.mark(1, right=True)
    resumed.submit()
    assert (learner.memories()["a"], resumed.memories_moved) == (reviewed, 1)


def test_a_mark_that_is_changed_leaves_no_trace(learner):
    marking(learner).mark(0, right=False)
    resumed = resume(learner)
    resumed.mark(0, right=True)
    resumed.mark(1, right=True)
    resumed.submit()
    changed, other = learner.memories().values()
    assert (changed.strength, changed.reviews, changed.lapses) == (other.strength, 2, 0)
