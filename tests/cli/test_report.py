import csv
import json
import shutil

import pytest

from tests.exams import DECK, answer, fall_into_the_trap, handed_in, row_with
from tests.learner import run


@pytest.fixture
def results(learner, tmp_path):
    """Ann has 3 of 5 points and Bob 1, and Bob fell into the trap."""
    learner.write_deck(DECK)
    hand_in(learner, "ann", "Ann", right=["area", "author"])
    hand_in(learner, "bob", "Bob", right=["author"])
    return tmp_path / "results"


def hand_in(learner, file, name, right=(), **request):
    with handed_in(learner, file, name=name, **{"seed": 1, **request}) as sitting:
        fall_into_the_trap(sitting)
        for card_id in right:
            answer(sitting, card_id)


def test_a_report_gives_scores_difficulty_and_mistakes(results):
    assert row_with("Mean", results).startswith("Students 2 Mean 40%")
    assert row_with("Ann", results).startswith("Ann 3 5 60%")
    assert row_with("rectangle", results).startswith("1 50% 0 area")
    assert row_with("Elements", results).startswith("4 100% 0 author")
    assert row_with("perimeter", results) == "1 50% perimeter Q1 A perimeter for an area."


def test_a_student_counts_once_with_their_first_result(learner, results):
    shutil.copy(results / "ann.json", results / "copy.json")
    hand_in(learner, "a-retake", "BOB", right=["area", "author"])
    assert "A duplicate of" in row_with("copy.json", results)
    assert "A duplicate name, with 3/5" in row_with("a-retake.json", results)
    assert row_with("Mean", results).startswith("Students 2 Mean 40%")


def test_of_two_identical_files_the_copy_is_the_duplicate(results):
    shutil.copy(results / "ann.json", results / "ann (1).json")
    assert row_with("A duplicate", results).startswith(str(results / "ann (1).json"))


def test_another_exam_is_named_and_left_out(learner, results):
    hand_in(learner, "cy", "Cy", seed=2)
    assert "another exam: shapes · 4 questions · seed 2" in row_with("cy.json", results)
    assert row_with("Mean", results).startswith("Students 2 ")


def test_results_that_differ_harmlessly_are_named_and_counted(learner, results):
    hand_in(learner, "cy", "Cy", minutes=90)
    learner.write_deck(DECK.replace("least surface", "smallest surface"))
    hand_in(learner, "di", "Di")
    assert "Had 90 minutes" in row_with("cy.json", results)
    assert "these questions are the same" in row_with("di.json", results)
    assert row_with("Mean", results).startswith("Students 4 ")


def test_a_deck_with_windows_line_ends_is_the_same_version(learner, results):
    learner.deck.write_bytes(DECK.replace("\n", "\r\n").encode("utf-8-sig"))
    hand_in(learner, "cy", "Cy")
    assert "cy.json" not in run("report", results).stdout
    assert row_with("Mean", results).startswith("Students 3 ")


def test_damaged_files_are_named_and_the_rest_are_reported(results):
    good = (results / "ann.json").read_text(encoding="utf-8")
    changes = [{"name": 5}, {"questions": []}, {"questions": [1]}, {"earned": 5}, {"seed": []}]
    changes += [{"seconds": float("nan")}, {"minutes": "6"}, {"version": None}]
    texts = ["", good[:200], "[]", "null", "[" * 100_000]
    texts += [json.dumps(json.loads(good) | change) for change in changes]
    for number, text in enumerate(texts):
        (results / f"bad{number}.json").write_text(text, encoding="utf-8")
    result = run("report", results, results / "absent.json")
    assert result.exit_code == 0
    assert result.stdout.count("Damaged") == len(texts)
    assert "no such file" in result.stdout
    assert "Students 2 " in result.stdout


def test_no_result_at_all_is_an_error(learner):
    result = run("report", learner.write_deck(DECK))
    assert (result.exit_code, "deck.md: Damaged" in result.stderr) == (1, True)


def test_a_name_stays_text_in_every_output(learner, results, tmp_path):
    for file, name in enumerate(["=1+1", "<b>x</b>", "\x1b[2Jy"]):
        hand_in(learner, file, name)
    shown = run("report", results, "--out", tmp_path / "class.html").stdout
    run("report", results, "--out", tmp_path / "class.csv")
    page = (tmp_path / "class.html").read_text(encoding="utf-8")
    with (tmp_path / "class.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = {row[0]: row[1:] for row in csv.reader(file)}
    assert ("=1+1" in shown, "<b>x</b>" in shown, "\x1b" in shown) == (True, True, False)
    assert ("&lt;b&gt;x&lt;/b&gt;" in page, "<b>" in page) == (True, False)
    assert {"'=1+1", "<b>x</b>"} <= rows.keys()
    assert rows["Ann"] == ["3", "5", "60%", "0", "2", "0", "0", "1"]


@pytest.mark.parametrize("name", ["class.csv", "class.html"])
def test_a_report_replaces_only_an_untouched_report_of_the_same_exam(learner, results, name):
    out = learner.folder / name
    run("report", results, "--out", out)
    hand_in(learner, "cy", "Cyrus")
    hand_in(learner, "di", "Di", seed=2)
    assert run("report", results, "--out", out).exit_code == 0
    assert "--force" in run("report", results / "di.json", "--out", out).stderr

    written = out.read_bytes()
    for edited in (written.replace(b"Cyrus", b"Cy"), written + b"Well done", b"my grades"):
        out.write_bytes(edited)
        assert "--force" in run("report", results, "--out", out).stderr
        assert out.read_bytes() == edited
    run("report", results, "--out", out, "--force")
    assert out.read_bytes() == written


def test_a_terminal_gets_rows_that_fit_it(results, monkeypatch):
    (results / "broken.json").write_text("{", encoding="utf-8")
    monkeypatch.chdir(results)
    monkeypatch.setenv("COLUMNS", "70")
    monkeypatch.setattr("click.testing._NamedTextIOWrapper.isatty", lambda _: True)
    told = run("report", ".").stdout
    assert max(map(len, told.splitlines())) <= 70
    assert "It stops being JSON at line 1." in " ".join(told.split())


def test_a_long_question_ends_in_an_ellipsis(learner, results):
    learner.write_deck(DECK.replace("Elements", "Elements" + " and more" * 30))
    hand_in(learner, "cy", "Cy")
    assert row_with("Elements", results / "cy.json").endswith("…")
