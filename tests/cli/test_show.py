import pytest

from tests.author import quiz
from tests.learner import run, run_json

NOTE = quiz(
    "vary n: 128, 256",
    "number: sqrt(2/n)",
    "trap no-root: 2/n",
    "measure: 1 / rms(relu(normal(0, sqrt(n), 50000)))",
    question="xs[i] [red] [/b] has @{n} inputs.",
    quote="> Why.\n> - no-root: Take the root.",
)


@pytest.fixture
def deck(tmp_path):
    (tmp_path / "a.md").write_text(NOTE, encoding="utf-8")
    return tmp_path / "a.md"


def test_a_question_is_shown_with_its_solution_and_a_verdict(deck):
    shown = run_json("show", deck, "q", "--seed", 7, "--set", "n=512", "--answer", "2/512")
    assert shown["question"] == "xs[i] [red] [/b] has 512 inputs."
    assert (shown["seed"], shown["values"], shown["answer"]) == (7, {"n": 512}, 0.0625)
    assert shown["traps"] == {"no-root": 0.00390625}
    assert shown["measured"] == pytest.approx(0.0625, rel=0.05)
    verdict = shown["verdict"]
    assert (verdict["result"], verdict["read_as"], verdict["trap"]) == ("wrong", "2/512", "no-root")
    assert "Take the root." in verdict["feedback"]


def test_a_seed_repeats_the_question_and_its_measurement(deck):
    first, second = (run_json("show", deck, "q", "--seed", 3) for _ in range(2))
    assert first == second
    assert first["verdict"] is None


def test_a_wrong_answer_exits_0_and_nothing_is_recorded(deck):
    result = run("show", deck, "q", "--answer", "5")
    assert (result.exit_code, "Why." in result.stdout) == (0, True)
    assert not (deck.parent / "home").exists()


@pytest.mark.parametrize(
    ("arguments", "status", "told"),
    [
        (["qq"], 1, "Did you mean 'q'?"),
        (["q", "--set", "m=1"], 1, "no parameter 'm'"),
        (["q", "--set", "n=0"], 1, "a.md:5: That divides by zero."),
        (["q", "--set", "n"], 2, "NAME=VALUE"),
    ],
)
def test_what_cannot_be_shown_is_told(deck, arguments, status, told):
    result = run("show", deck, *arguments)
    assert (result.exit_code, told in result.stderr) == (status, True)
