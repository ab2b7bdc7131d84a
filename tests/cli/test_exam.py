import json
import subprocess
import sys

import pytest

from initquiz.errors import UserError
from tests.exams import DECK, PROBLEM, shape, sit
from tests.learner import run


@pytest.fixture
def deck(learner):
    return learner.write_deck(DECK)


def test_a_plain_exam_reads_one_line_for_each_question(learner, deck):
    triangle = shape(sit(learner, seed=1), "triangle").right_response
    lines = f"2+\n{triangle}\n\nEuclid\nspare\n"
    result = run("exam", deck, "--seed", 1, "--new", input=lines)
    during, after = result.stdout.split("[1/4] Areas")
    assert result.exit_code == 0
    assert "It counts as wrong." in during
    assert "three significant digits" in during
    assert not any(word in during for word in ("✓", "✗", "Answer:", "tiles", "Solids"))
    assert "2 of 5 points (40%)" in after


def test_the_end_of_input_submits(deck):
    assert "0 of 5 points" in run("exam", deck, input="").stdout
    assert "0% → 0%" in run("exam", deck, input="").stdout


def test_more_questions_than_cards_are_explained(deck):
    result = run("exam", deck, "--questions", 50, input="")
    assert (result.exit_code, "only 4 cards" in result.stderr) == (0, True)


@pytest.mark.parametrize("minutes", ["0", "-5", "nan", "1e9"])
def test_impossible_minutes_are_a_wrong_call(deck, minutes):
    result = run("exam", deck, "--minutes", minutes)
    assert (result.exit_code, "more than 0 minutes" in result.stderr) == (2, True)


def test_a_killed_exam_resumes_and_is_still_handed_in(deck, tmp_path):
    file = tmp_path / "ann.json"
    command = [sys.executable, "-m", "initquiz", "exam", deck, "--save", file, "--name", "Ann"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, **pipes) as process:
        process.stdin.write(b"12\n1\n1 2\n")
        process.stdin.flush()
        assert any(line.startswith(b"[4/4]") for line in process.stdout)
        process.kill()
    assert "Resuming" in run("exam", deck, input="Euclid\n").stderr
    questions = json.loads(file.read_bytes())["questions"]
    assert [question["response"] for question in questions[::3]] == ["12", "Euclid"]
    assert [len(question["chosen"]) for question in questions[1:3]] == [1, 2]


def test_another_exam_leaves_an_unfinished_one_alone(learner, deck):
    sit(learner, seed=1).respond("12")
    assert "Resuming" not in run("exam", deck, "--seed", 2, input="").stderr
    assert "Resuming" in run("exam", deck, "--seed", 1, input="").stderr


@pytest.mark.parametrize("place", ["deck.md", "missing/ann.json", "home", "bob.json"])
def test_a_bad_place_to_save_is_refused_before_the_first_question(deck, tmp_path, place):
    run("exam", deck, "--seed", 1, "--save", tmp_path / "bob.json", "--name", "Bob", input="")
    before = {path: path.read_bytes() for path in (deck, tmp_path / "bob.json")}
    result = run("exam", deck, "--seed", 1, "--save", tmp_path / place, "--name", "Ann", input="")
    assert (result.exit_code, result.stdout) == (1, "")
    assert place in result.stderr.replace("\\", "/")
    assert {path: path.read_bytes() for path in before} == before


def test_a_second_sitting_is_refused_before_it_starts_and_the_result_stays(deck, tmp_path):
    command = ["exam", deck, "--seed", 1, "--save", tmp_path / "a.json", "--name", "Ann"]
    run(*command, input="\n\n\nEuclid\n")
    second = run(*command, input="")
    assert (second.exit_code, second.stdout, "a.json exists" in second.stderr) == (1, "", True)
    assert json.loads((tmp_path / "a.json").read_bytes())["earned"] == 1


def test_a_result_that_appears_during_a_sitting_stays_and_so_do_the_answers(learner, deck):
    first, second = (learner.folder / name for name in ("a.json", "b.json"))
    sitting = sit(learner, seed=1, name="Ann")
    sitting.save_to = str(first)
    sitting.respond("12")
    first.write_text("handed in", encoding="utf-8")

    with pytest.raises(UserError, match="Your answers are kept"):
        sitting.submit()
    resumed = run("exam", deck, "--plain", input="")
    run("exam", deck, "--save", second, "--name", "Ann", input="")

    assert (resumed.exit_code, resumed.stdout) == (1, "")
    assert first.read_text(encoding="utf-8") == "handed in"
    assert json.loads(second.read_bytes())["questions"][0]["response"] == "12"


def test_saving_needs_a_name(deck, tmp_path):
    assert run("exam", deck, "--save", tmp_path / "a.json").exit_code == 2


def test_several_decks_and_topics_make_one_exam_in_any_order(learner, deck):
    other = learner.write_deck(f"# Squares\n\n{PROBLEM}", "other.md")
    options = "--topic", "solids", "--topic", "Squares", "--seed", 1
    for decks in [(deck, other), (other, deck, other)]:
        assert "3 questions · seed 1\n" in run("exam", *decks, *options, input="").stdout
    assert "Did you mean 'solids'" in run("exam", deck, "--topic", "solid").stderr
    assert "studied yet" in run("exam", deck, "--studied").stderr


def test_an_exam_on_two_decks_does_not_resume_one_on_either(learner, deck):
    sit(learner).respond("12")
    other = learner.write_deck(PROBLEM, "other.md")
    assert "5 questions" in run("exam", deck, other, input="").stdout


def test_two_decks_with_one_id_are_refused(learner, deck):
    assert "the same id" in run("exam", deck, learner.write_deck(DECK, "copy.md")).stderr


def test_a_plain_exam_takes_marks_after_the_answers_and_waits_for_them(deck):
    first = run("exam", deck, "--self-rated", input="\n\n\nEuclid\nIt rolls\n")
    during, marking = first.stdout.split("The clock is stopped.")
    assert "least surface" not in during
    assert "least surface" in marking
    assert "You wrote: It rolls" in marking
    assert "paused" in first.stderr
    assert "'yes' is no mark" in run("exam", deck, input="yes\n").stderr
    assert "2 of 6 points" in run("exam", deck, input="2\n").stdout


def test_own_marks_are_never_handed_in(learner, deck, tmp_path):
    saving = "--save", tmp_path / "ann.json", "--name", "Ann"
    assert run("exam", deck, "--self-rated", *saving).exit_code == 2
    sit(learner, self_rated=True, name="Ann")
    for path in (deck, learner.write_deck("## Why?\n> Because.\n", "why.md")):
        assert "only graded answers" in run("exam", path, *saving, input="").stderr
    assert not (tmp_path / "ann.json").exists()
