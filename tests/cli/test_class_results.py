"""Students with ids, what they chose, the questions' statistics, and the gradebook."""

import csv
import json

import numpy as np
import pytest

from tests.exams import DECK, answer, handed_in, ids, pick, row_with, sit
from tests.learner import run

NO_IDS = (
    "## Who wrote the Elements?\n```quiz\ntext: Euclid\n```\n\n## Pick.\n- [x] This\n- [ ] That\n"
)


@pytest.fixture
def results(learner):
    learner.write_deck(DECK)
    return learner.folder / "results"


def hand_in(learner, file, right=(), **request):
    with handed_in(learner, file, **request) as sitting:
        for card_id in ids(sitting) if right == "all" else right:
            answer(sitting, card_id)


def gradebook(results):
    file = results.parent / "grades.csv"
    assert run("report", results, "--gradebook", file).exit_code == 0
    return list(csv.reader(file.read_text(encoding="utf-8-sig").splitlines()))


def test_an_id_gives_its_own_numbers_and_order_whatever_the_name(learner, results):
    def paper(**request):
        return [
            (item.question.card.id, item.question.drawn) for item in sit(learner, **request).items
        ]

    assert paper(student="s1", name="Kim") == paper(student=" S1", name="M. Kim")
    papers = [paper(student=f"s{number}", name="Kim") for number in range(4)]
    assert len({str(dict(each)["area"]) for each in papers}) == 4
    assert len({tuple(dict(each)) for each in papers}) > 1
    listed = ("author", "area", "faces")
    assert tuple(dict(paper(student="s2", cards=listed, in_order=True))) == listed


def test_the_command_takes_an_id_and_listed_cards(learner, tmp_path, results):
    options = ["--cards", "author,area", "--in-order", "--student", "007", "--title", "Quiz 1"]
    run("exam", learner.deck, *options, "--save", tmp_path / "a.json", input="Euclid\n1\n")
    assert row_with("007", tmp_path / "a.json").startswith("007 1 3 33%")
    assert row_with("Shapes", tmp_path / "a.json").startswith("Shapes · Quiz 1 · 2 questions")


def test_two_students_with_one_name_both_count_and_one_id_counts_once(learner, results):
    hand_in(learner, "a", ["area"], student="1", name="Kim")
    hand_in(learner, "b", ["author"], student="2", name="Kim")
    hand_in(learner, "c", "all", student="2", name="Kim Minsu")
    assert row_with("Mean", results).startswith("Students 2 Mean 30%")
    assert "2 Kim Minsu A duplicate id, with 5/5" in row_with("c.json", results)


def test_wrong_options_that_are_pictures_can_be_told_apart(learner, results):
    learner.write_deck(DECK.replace("- [ ] Square", "- [ ] ![](square.png)\n- [ ] ![](star.png)"))
    hand_in(learner, "a", "all", student="1")
    assert row_with("star.png", results).endswith("0 0% [Image] star.png")


def test_wrong_options_are_counted_wherever_they_stood(learner, results):
    learner.write_deck(DECK.replace("- [ ] Square", "- [ ] Circle\n- [ ] Star\n- [ ] Square"))
    places = set()
    for number, text in enumerate(["Square", "Square", "Square", "Circle", "Triangle"]):
        with handed_in(learner, number, student=f"n{number}") as sitting:
            pick(sitting, "triangle", text)
            places |= {sitting.responses(sitting.place)[0]} if text == "Square" else set()

    assert len(places) > 1
    saved = json.loads((results / "0.json").read_bytes())["questions"][1]
    assert (saved["response"], saved["chosen"]) == ("Square", [3])
    rows = [row_with(word, results) for word in ("Square", "Circle", "Star")]
    assert rows == ["Q2 3 60% Square", "Q2 1 20% Circle", "Q2 0 0% Star"]


def test_discrimination_is_the_correlation_with_the_rest_of_the_exam(learner, results):
    cards, points = ["area", "triangle", "faces", "author"], np.array([2, 1, 1, 1])
    right = np.array([[1, 1, 1, 0], [1, 1, 0, 0], [1, 0, 1, 0], [0, 1, 0, 1], [0, 0, 0, 1]])
    for number, row in enumerate(right):
        hand_in(
            learner, number, [c for c, r in zip(cards, row, strict=True) if r], student=f"s{number}"
        )

    for place, card in enumerate(cards):
        rest = right @ points - right[:, place] * points[place]
        expected = np.corrcoef(right[:, place], rest)[0, 1]
        assert float(row_with(f" {card} ", results).split()[2]) == round(expected, 2)
    run("report", results, "--out", learner.folder / "class.csv")
    assert "4,40%,-0.94," in (learner.folder / "class.csv").read_text(encoding="utf-8")


@pytest.mark.parametrize("deck", [DECK, NO_IDS])
@pytest.mark.parametrize("words", ["Who first wrote the Elements?", "Name the Elements' author."])
def test_rewording_a_question_drops_no_one(learner, results, deck, words):
    learner.write_deck(deck)
    hand_in(learner, "a", "all", student="1")
    hand_in(learner, "b", "all", student="2")
    learner.write_deck(deck.replace("Who wrote the Elements?", words))
    hand_in(learner, "c", student="3")

    assert row_with("Mean", results).startswith("Students 3 Mean 67%")
    assert "which differs in Q" in row_with("c.json", results)
    is_paired = deck == DECK or "wrote" in words
    assert row_with("Who wrote", results).split()[1] == ("67%" if is_paired else "100%")


def test_the_gradebook_has_a_row_for_each_student_and_a_column_for_each_exam(learner, results):
    hand_in(learner, "a1", ["area"], student="10", name="=Ann", title="Quiz")
    hand_in(learner, "b1", "all", student="9", name="Bob", title="Quiz")
    hand_in(learner, "b2", ["author"], student="9", cards=("author", "area"))
    hand_in(learner, "c2", student="11", name="Bob", cards=("area", "author"))

    assert gradebook(results) == [
        ["Student ID", "Name", "Quiz (5)", "Shapes 2027-01-04 (3)"],
        ["9", "Bob", "5", "1"],
        ["10", "'=Ann", "2", ""],
        ["11", "Bob", "", "0"],
    ]


@pytest.mark.parametrize("second", ["quiz1.md", "quiz2.md"])
def test_two_quizzes_with_the_same_ids_are_two_exams(learner, results, second):
    for week, file in enumerate(["quiz1.md", second]):
        note = f"## Week {week}?\n<!-- id: q1 -->\n```quiz\nnumber: {week + 1}\n```\n"
        learner.write_deck(f"---\ntitle: Stats\n---\n{note}", file)
        hand_in(learner, week, ["q1"] * week, student="1")
    assert gradebook(results)[1:] == [["1", "", "0", "1"]]


def test_a_result_with_a_name_alone_joins_the_only_student_of_that_name(learner, results):
    for student, name in enumerate(["Ann", "Kim", "Kim"], 1):
        hand_in(learner, student, student=str(student), name=name, seed=1)
    hand_in(learner, "ann", "all", name="ann", seed=2)
    hand_in(learner, "kim", "all", name="Kim", seed=2)
    assert [row[::3] for row in gradebook(results)[1:]] == [
        ["1", "5"],
        ["2", ""],
        ["3", ""],
        ["", "5"],
    ]


def test_points_that_changed_between_students_are_scaled(learner, results):
    for student in "12":
        hand_in(learner, student, student=student)
    learner.write_deck(DECK.replace("points: 2", "points: 7"))
    hand_in(learner, "3", ["area"], student="3")
    assert gradebook(results)[3] == ["3", "", "3.5"]


def test_a_gradebook_is_replaced_only_if_nothing_is_lost(learner, results):
    hand_in(learner, "a", student="1")
    gradebook(results)
    hand_in(learner, "b", student="2", seed=5)
    assert len(gradebook(results)) == 3

    file = learner.folder / "grades.csv"
    for edited in (file.read_bytes().replace(b"1,,0", b"1,,4"), b"\xff\xfe", b"notes"):
        file.write_bytes(edited)
        assert "--force" in run("report", results, "--gradebook", file).stderr
        assert file.read_bytes() == edited


def test_students_who_give_only_their_names_and_no_seed_sit_one_exam(learner, results):
    for name in ("Ann", "Bob"):
        hand_in(learner, name, name=name)
    assert row_with("Mean", results).startswith("Students 2 ")
