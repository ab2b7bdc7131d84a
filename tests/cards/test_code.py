import subprocess
import sys

import pytest

from initquiz.cards.grading import grade
from initquiz.cards.making import wording_of
from initquiz.cards.pose import pose
from initquiz.study.experiments import evidence_for, lab_settings
from tests.author import ask, cards, made, quiz
from tests.decks import CODE_IN_PARTS, HE_CODE, SOFTMAX_CODE

SHAPES = [(200, 64), (3, 2), (12, 5), (784, 300)]
RIGHT = [
    "rng.normal(0, np.sqrt(2/n_in), (n_in, n_out))",
    "w = np.random.randn(n_in, n_out) / np.sqrt(n_in / 2)",
    "-rng.standard_normal((n_out, n_in)).T * math.sqrt(2 / n_in)",
    "(rng.normal(size=(n_in, n_out)) + rng.normal(size=(n_in, n_out))) / n_in ** 0.5",
    "np.random.default_rng(0).normal(scale=(2 / n_in) ** 0.5, size=(n_in, n_out))",
]
WRONG = [
    ("rng.uniform(-1, 1, (n_in, n_out)) * np.sqrt(6/n_in)", "is uniform, and should be normal"),
    ("rng.laplace(0, np.sqrt(1/n_in), (n_in, n_out))", "distribution should be normal"),
    ("rng.normal(0, 2/n_in, (n_in, n_out))", "The std should be about"),
    ("rng.normal(0, np.sqrt(2/n_in), (n_out, n_in))", "The shape should be"),
    ("rng.normal(0, np.sqrt(2/n_in))", "The shape should be"),
    ("rng.normal(0, np.sqrt(2/n_out), (n_in, n_out))", "The std should be about"),
    ("rng.normal(0, 1.05 * np.sqrt(2/n_in), (n_in, n_out))", "The std should be about"),
    ("rng.normal(0.1, 1, (n_in, n_out)) * np.sqrt(2/n_in)", "and should be about 0."),
    ("rng.normal(0, np.sqrt(2/n_in)) * np.ones((n_in, n_out))", "All its entries are equal"),
    ("np.full((n_in, n_out), rng.normal(0, np.sqrt(2/n_in)))", "All its entries are equal"),
    ("rng.normal(0, np.sqrt(2/n_in), n_out) * np.ones((n_in, 1))", "repeats along axis 0"),
    ("np.tile(rng.normal(0, np.sqrt(2/n_in), (n_in, 1)), n_out)", "repeats along axis 1"),
    ("np.sort(rng.normal(0, np.sqrt(2/n_in), (n_in, n_out)), axis=0)", "Along axis 1"),
    ("np.zeros((n_in, n_out))", "draws nothing"),
    ("np.log(rng.normal(0, 1, (n_in, n_out)))", "undefined"),
]


def he(seed=0, shape=(200, 64)):
    return ask(HE_CODE, seed, n_in=float(shape[0]), n_out=float(shape[1]))


def results(field, *responses):
    return [field.grade(response).result for response in responses]


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("line", RIGHT)
def test_a_right_initializer_is_never_failed_by_chance(line, shape):
    seeds = range(2 * RIGHT.index(line), 2 * RIGHT.index(line) + 2)  # Each line has its own draws.
    assert [seed for seed in seeds if not he(seed, shape).grade(line).right] == []


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(("line", "said"), WRONG)
def test_a_wrong_initializer_is_told_what_was_measured_and_what_differs(line, said, shape):
    mark = he(1, shape).grade(line)
    assert mark.result == "wrong"
    assert "numpy measured shape (" in mark.feedback
    assert said in mark.feedback


def test_the_feedback_gives_the_shape_and_std_and_the_mark_holds_no_array():
    mark = he().grade(RIGHT[1])
    assert (mark.feedback, mark.value) == ("numpy measured shape (200, 64) and std 0.1.", None)


@pytest.mark.parametrize(("factor", "result"), [(1.02, "right"), (0.98, "right"), (0.96, "wrong")])
def test_the_spread_must_be_within_three_percent(factor, result):
    assert results(he(), f"{factor} * {RIGHT[0]}") == [result]


def test_a_trap_is_known_however_it_is_written():
    mark = he().grade("np.random.randn(n_in, n_out) * 2 / n_in")
    assert mark.trap == "variance-for-std"
    assert mark.feedback.startswith("numpy takes a std")
    assert mark.feedback.endswith("std 0.01. The std should be about 0.1.")


@pytest.mark.parametrize(
    ("key", "right", "wrong"),
    [
        (
            "x * (rng.random(x.shape) > p) / (1 - p)",
            [
                "x * rng.binomial(1, 1 - p, x.shape) / 0.8",
                "np.where(rng.random(x.shape) < 0.8, x / 0.8, 0)",
            ],
            ["x * (rng.random(x.shape) > p)", "x * (rng.random(x.shape) < p) / (1 - p)", "x"],
        ),
        (
            "x * (rng.random(x.shape) > p)",
            ["x * rng.choice([0, 1], x.shape, p=[p, 1 - p])"],
            ["x[::-1] * (rng.random(x.shape) > p)", "x * (rng.random(6) > p)"],
        ),
        (
            "x + rng.normal(0, 0.1, x.shape)",
            ["rng.normal(x, 0.1)"],
            ["rng.normal(x, 0.01)", "x + rng.uniform(-1, 1, x.shape) * 0.03 ** 0.5"],
        ),
        (
            "rng.normal(0, [1, 2], (50, 2))",
            ["rng.normal(size=(50, 2)) * [1, 2]"],
            ["rng.normal(0, [2, 1], (50, 2))"],
        ),
        (
            "rng.uniform(-1, 1)",
            ["2 * np.random.rand() - 1"],
            ["rng.random()", "[rng.uniform(-1, 1)]"],
        ),
        ("rng.integers(1, 7, 3)", ["np.ceil(6 * rng.random(3))"], ["rng.integers(1, 6, 3)"]),
        (
            "np.full((3, 4), rng.normal())",
            ["rng.normal() + np.zeros((3, 4))"],
            ["np.random.randn(3, 4)"],
        ),
        ("rng.permutation(5)", ["rng.choice(5, 5, replace=False)"], ["rng.choice(5, 5)"]),
        ("np.zeros(6)", ["x[0] * 0", "[0] * 6", "rng.normal(0, 0, 6)"], ["0", "np.full(6, 1e-8)"]),
        ("x.mean(0) - x.T.mean(1)", ["np.zeros(6)"], ["rng.normal(0, 1e-3, 6)"]),
        ("x.shape", ["(8, 6)", "8, 6"], ["6, 8"]),
        ("np.where(x > 0, x, -np.inf)", ["np.where(x <= 0, -math.inf, x)"], ["np.maximum(x, 0)"]),
        ("x.max()", ["max(x.ravel())", "x.max() * (1 + 1e-7)"], ["x.max() * (1 + 1e-5)"]),
    ],
)
def test_other_answers(key, right, wrong):
    note = quiz("let p: 0.2", "sample x: normal(0, 1, 8, 6)", f"code: {key}")
    assert results(ask(note, 0), key) == ["right"]
    for field in (ask(note, 1), ask(note, 2)):
        assert results(field, *right, *wrong) == ["right"] * len(right) + ["wrong"] * len(wrong)


def test_a_line_that_draws_nothing_must_agree_on_five_draws_of_the_samples():
    fields = [ask(quiz("sample x: normal(0, 1)", "code: abs(x)"), seed) for seed in range(64)]
    assert all(field.grade("max(x, -x)").right for field in fields)
    assert sum(field.grade("x").right for field in fields) < 8  # One draw would pass half.


def test_softmax():
    field = ask(SOFTMAX_CODE)
    stable = "np.exp(z - z.max(1)[:, None]) / np.exp(z - z.max(1)[:, None]).sum(1)[:, None]"
    assert field.grade(stable).right
    assert "At [0, 0] it has" in field.grade("np.exp(z) / np.exp(z).sum(axis=0)").feedback
    misfit = field.grade("np.exp(z) / np.exp(z).sum(axis=1)")
    assert (misfit.result, "(4, 3), (4,)" in misfit.feedback) == ("wrong", True)
    assert results(field, "softmax(z)", "answer", "z ^ 2", "", "'a'", "np") == ["again"] * 6


def test_whole_numbers_are_sizes_and_indexes_and_a_comparison_is_a_mask():
    field = ask(
        quiz(
            "let shape: [2, 3]",
            "let sum: 4",
            "sample z: normal(0, 1, 4, 3)",
            "sample y: integers(0, 2, 4)",
            "sample kept: z > -9",
            "code: z[np.arange(sum), y].sum() + z[kept][1:3].sum() + np.ones(shape)",
        )
    )
    assert results(field, "(z * np.eye(3)[y]).sum() + z[0, 1:].sum() + np.ones((2, 3))") == [
        "right"
    ]
    assert field.guidance() == "one line of numpy, with shape, sum, z, y, kept, np, math, rng"


def test_also_gives_another_right_answer():
    field = ask(quiz("code: rng.normal(0, 1, 9)", "also: rng.uniform(-3**0.5, 3**0.5, 9)"))
    typed = ["np.random.randn(9)", "(rng.random(9) - 0.5) * 12**0.5", "rng.random(9)"]
    assert results(field, *typed) == ["right", "right", "wrong"]


def test_a_broken_answer_blames_the_card():
    mark = ask(quiz("code: np.nothing(3)")).grade("1")
    assert (mark.result, "card's own answer" in mark.feedback) == ("again", True)


def test_a_part_follows_from_the_learners_own_earlier_answer():
    question = pose(cards(CODE_IN_PARTS)[0], 0)
    verdict = grade(question, ["3", "rng.normal(0, np.sqrt(2/3), (8, 3, 5, 5))"], exam=True)
    assert [(mark.right, mark.follows) for mark in verdict.marks] == [(False, False), (True, True)]


def test_the_demo_runs_both_arrays_through_the_network():
    field = he()
    chart = evidence_for(field, field.grade("rng.normal(0, 2/n_in, (n_in, n_out))")).chart
    right, yours = chart.series
    assert (right.label, yours.label) == ("Answer", "yours")
    assert (0.3 < right.y[-1] < 3, yours.y[-1] < 1e-9) == (True, True)
    assert lab_settings(field)[1]["std"] == pytest.approx(0.1, rel=0.03)
    for response in (RIGHT[0], "np.ones(2) + np.ones(3)", None):
        assert len(evidence_for(field, field.grade(response)).chart.series) == 1


def test_a_sample_may_rest_on_the_answer_and_is_then_out_of_the_learners_reach():
    lines = ["code: np.eye(3)", "sample h: ones(2, 3) @ answer", "measure: sum(h)", "demo: hist(h)"]
    field = ask(quiz(*lines))
    evidence = evidence_for(field, field.grade("np.eye(4)"))
    assert (evidence.measured, "Yours is not drawn" in evidence.chart.caption) == (6, True)
    assert results(field, "h") == ["again"]


def test_its_identity_holds_its_lets_and_not_its_spacing():
    def wording(*lines):
        return wording_of(cards(quiz(*lines))[0])

    assert wording("let n: 2", "code: np.ones( n )") == wording("let n: 2", "code: np.ones(n)")
    assert wording("let n: 2", "code: np.ones(n)") != wording("let n: 3", "code: np.ones(n)")


@pytest.mark.parametrize(
    ("lines", "said"),
    [
        (["code: np.ones(@{n})"], "Leave out the @{…}"),
        (["code: n^2"], "'**'"),
        (["code: np.ones(n"], "not Python"),
        (["code:"], "one expression"),
        (["code: 1", "code: 2"], "one answer"),
        (["code w: 1"], "'code: …'"),
    ],
)
def test_a_line_that_cannot_be_read_breaks_its_note(lines, said):
    found, problems = made(quiz("let n: 2", *lines))
    assert (found, [said in problem.text for problem in problems]) == ([], [True])


def test_posing_loads_no_numpy():
    program = (
        "import sys; from tests.author import ask; from tests.decks import HE_CODE\n"
        "ask(HE_CODE).guidance(); sys.exit('numpy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0
