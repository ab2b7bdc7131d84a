"""`code:` answers, through each command."""

import re
from pathlib import Path

import pytest

from tests.author import ask, quiz
from tests.decks import CODE_IN_PARTS, HE_CODE, SOFTMAX_CODE
from tests.learner import run, run_json

MANUAL = (Path(__file__).parents[2] / "docs" / "code-answers.md").read_text(encoding="utf-8")
EXAMPLES = "\n".join(re.findall(r"(?ms)^````markdown\n(.*?)^````", MANUAL))
HE = "np.random.randn(n_in, n_out) / np.sqrt(n_in / 2)"
SOFTMAX = "(np.exp(z).T / np.exp(z).sum(1)).T"


@pytest.fixture
def deck(learner):
    return learner.write_deck(HE_CODE + SOFTMAX_CODE + CODE_IN_PARTS)


def test_they_check_clean_though_no_value_is_shown(deck):
    assert run_json("check", deck) == {"notes": 3, "cards": 3, "problems": []}


def test_the_manuals_examples_check_clean(learner):
    assert run_json("check", learner.write_deck(EXAMPLES))["problems"] == []


@pytest.mark.parametrize(
    ("typed", "verdict"), re.findall(r"(?m)^\| `(.*)` \| (right|wrong|again) \|", MANUAL)
)
def test_the_manuals_table_is_true(typed, verdict):
    assert ask(EXAMPLES).grade(typed).result == verdict


def test_show_grades_and_prints_no_array(deck):
    shown = run_json("show", deck, "he-code", "--set", "n_in=50", "--answer", HE)
    assert (shown["kind"], shown["key"]) == (
        "code",
        "rng.normal(0, np.sqrt(2/n_in), (n_in, n_out))",
    )
    assert (shown["verdict"]["result"], shown["verdict"]["value"]) == ("right", None)
    assert "shape (50, " in shown["verdict"]["feedback"]


def test_they_are_studied_drilled_and_examined(learner):
    deck = learner.write_deck(SOFTMAX_CODE)
    studied = run("study", deck, input=f"z^2\n{SOFTMAX}\n").stdout
    assert "(one line of numpy, with z, np, math, rng):\n? In Python, '^'" in studied
    assert "1 of 1 right" in studied
    assert "✓ Right" in run("drill", deck, input=f"{SOFTMAX}\n").stdout
    assert "1 of 1 points" in run("exam", deck, input=f"{SOFTMAX}\n").stdout


def test_a_paper_leaves_a_whole_line_and_its_key_has_the_code(deck, tmp_path):
    run("print", deck, "--out", tmp_path)
    paper, key = ((tmp_path / f"{n}-1.html").read_text(encoding="utf-8") for n in ("paper", "key"))
    assert (paper.count('class="work long"'), "rng.normal" in paper) == (3, False)
    assert "<code>rng.normal(0, 2/n_in, (n_in, n_out))</code>" in key
    assert "their own answers: fan = (a); rng.normal" in key


@pytest.mark.parametrize("extension", ["xml", "gift", "csv", "apkg"])
def test_an_export_lists_the_loss_of_its_grading(learner, tmp_path, extension):
    file = tmp_path / f"out.{extension}"
    result = run("export", learner.write_deck(SOFTMAX_CODE), file)
    assert "cannot grade" in result.output
    assert extension == "apkg" or "keepdims" in file.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("lines", "line", "severity", "said"),
    [
        (["code: np.ones(k)"], 6, "error", "'k' is not defined"),
        (["code: np.onse(n)"], 6, "error", "Did you mean 'ones'"),
        (["code: np.ones(n) + np.ones(2)"], 6, "error", "With n = 3"),
        (["code: np.log(np.zeros(n) - 1)"], 6, "error", "not marked right"),
        (["code: np.arange(rng.integers(9))"], 6, "error", "shape changes"),
        (["code: n", "also: np.nothing"], 7, "error", "'np.nothing'"),
        (["code: n", "trap t: n.T"], 7, "error", "'.T'"),
        (
            ["code: np.random.randn(n)", "trap t: rng.normal(0, 1.01, n)"],
            7,
            "error",
            "cannot be told",
        ),
        (["code: np.ones((n, m))", "trap t: np.ones((m, n))"], 7, "warning", "n = 3, m = 3"),
        (["code: n", "trap t: -n", "trap u: 0 - n"], 8, "error", "too close to 't'"),
        (["sample z: normal(0, -1, 2)", "code: z"], 6, "error", "std"),
        (["sample z: nothing + 1", "code: z"], 6, "error", "'nothing'"),
        (["code: np.ones((n, n))", "demo: line(answer)"], 7, "error", "one row"),
    ],
)
def test_check_runs_each_line(learner, lines, line, severity, said):
    names = re.findall(r"trap (\w)", " ".join(lines))
    quote = "".join(f"> - {name}: No.\n" for name in names)
    deck = learner.write_deck(quiz("vary n: 2, 3", "vary m: 3, 4", *lines, quote=quote))
    (problem,) = run_json("check", deck)["problems"]
    assert (problem["line"], problem["severity"]) == (line, severity)
    assert said in problem["message"]
