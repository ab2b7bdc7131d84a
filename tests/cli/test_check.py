from pathlib import Path

import pytest

from tests.learner import run, run_json

WARNED = "## What is $\\oops$?\n> A\n"


@pytest.fixture
def notes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("course").mkdir()
    return Path("course", "a.md")


def test_problems_have_a_path_that_opens_from_here_and_a_summary(notes):
    notes.write_text(f"{WARNED}\n## No answer\n", encoding="utf-8")
    result = run("check", "course")
    warning, error, summary = result.stdout.splitlines()
    assert warning.startswith(f"{notes}:1: warning: The macro \\oops")
    assert error.startswith(f"{notes}:4: This note has no answer.")
    assert (summary, result.exit_code) == ("2 notes, 1 card: 1 error, 1 warning.", 1)


def test_warnings_alone_exit_0_and_json_names_files_within_the_deck(notes):
    notes.write_text(WARNED, encoding="utf-8")
    assert run("check", notes).exit_code == 0
    found = run_json("check", "course")
    assert "\\oops" in found["problems"][0].pop("message")
    problem = {"file": "a.md", "line": 1, "severity": "warning"}
    assert found == {"notes": 1, "cards": 1, "problems": [problem]}


def test_checking_creates_no_home(notes):
    notes.write_text("## Q\n> A", encoding="utf-8")
    assert run("check", notes).stdout == "1 note, 1 card: no problems.\n"
    assert not Path("home").exists()


def test_a_deck_that_is_not_there_is_told_on_stderr(notes):
    result = run("check", notes)
    assert (result.exit_code, result.stdout) == (1, "")
    assert "There is no deck" in result.stderr


def test_a_translation_is_checked_against_its_source(notes):
    notes.write_text("## [[One]]\n<!-- id: q; kind: cloze -->\n", encoding="utf-8")
    translation = notes.with_name("a.ko.md")
    translation.write_text("## [[하나]]\n<!-- id: q -->\n", encoding="utf-8")
    assert run("check", translation).stdout == "1 note, 1 card: no problems.\n"


@pytest.mark.parametrize(
    ("fence", "quote", "line", "words"),
    [
        ("integer: 2^64 - 1", "", 4, "too large to grade exactly"),
        ("vary n: 1..5\nvary m: n..9\nnumber: n*m", "", 5, "Relate values with"),
        ("vary n: red, blue\nnumber: n", "", 4, "'red' is not a number"),
        ("number: normal(1, 2)", "", 4, "'normal' works only in 'sample', 'measure' and 'demo'"),
        ("text: one", "> It is @{answer}.", 6, "Write the answer out"),
    ],
)
def test_what_a_fence_cannot_do_is_told_with_a_remedy_that_works(notes, fence, quote, line, words):
    notes.write_text(f"## Q\n<!-- id: q -->\n```quiz\n{fence}\n```\n{quote}", encoding="utf-8")
    problem, _summary = run("check", notes).stdout.splitlines()
    assert problem.startswith(f"{notes}:{line}: ")
    assert words in problem
