import math
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from initquiz.expr.evaluate import apply_scalar
from initquiz.expr.functions import SCALAR_FUNCTIONS
from initquiz.expr.parser import parse
from initquiz.expr.tree import Call, ExpressionError
from initquiz.lab.arrays.calls import FUNCTIONS
from initquiz.lab.sampling import demo, demo_settings, measure

pytestmark = pytest.mark.filterwarnings("error")


def parsed(samples):
    return [(name, parse(text)) for name, text in samples.items()]


def measured(text, seed=1, **samples):
    return measure(parsed(samples), parse(text), {"n": 4}, seed)


def charted(text, answer=0.5, yours=None, **samples):
    return demo(parsed(samples), parse(text), {"answer": answer}, 1, yours=yours)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("sum(range(1, n))", 10),
        ("size(range(0, 0.3, 0.1))", 4),
        ("at(cumprod(range(1, 5)), -1)", 120),
        ("sum(max(range(1, 4), 3)) + max(range(1, 4))", 17),
        ("count(range(1, 9) > 6)", 3),
        ("at(sum(reshape(range(1, 6), 2, 3), axis=1), 1)", 15),
        ("median(array(9, 1, 2)) + quantile(range(0, 10), 0.3)", 5),
        ("norm(matmul(matrix_power(1.5 * identity(2), 9), array(0.6, 0.8)))", 1.5**9),
        ("sum(diag(diag(array(1, 2))))", 3),
        ("min(singular_values(orthogonal(5, 8)))", 1),
        ("distinct(transpose(matmul(normal(0, 1, 8, 3), ones(3, 5))))", 1),
        ("interp(5, array(10, 0), array(3, 1))", 2),
        ("cross_entropy(zeros(5, 10), integers(0, 9, 5))", math.log(10)),
        ("max(softmax(array(1000, 0)))", 1),
        ("leaky_relu(-2, 0.2)", -0.4),
        ("derivative(0, act=sigmoid)", 0.25),
        ("mean(conv2d(ones(2, 8, 5, 5), ones(4, 2, 3, 3), groups=4))", 18),
        ("min(conv2d(ones(1, 1, 5, 5), ones(1, 1, 3, 3), padding=1))", 4),
        ("size(forward(ones(2, 8), 0.1, width=array(4, 3)))", 6),
        ("size(backward_rms(ones(2, 8), 0.1, 5))", 6),
    ],
)
def test_functions_give_exact_values(text, expected):
    assert measured(text) == pytest.approx(expected, rel=1e-9)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("var(sum(integers(1, 6, 20000, n), axis=1))", 35 * 4 / 12),
        ("var(uniform(-3, 3, 50000))", 3),
        ("std(truncated_normal(0, 1, 50000))", 0.87962566),
        ("mean(choice(array(0, 10), 50000, weights=array(1, 3)))", 7.5),
        ("1 / rms(gelu(normal(0, 1, 100000)))", 1.5335),
        ("1 / rms(silu(normal(0, 1, 100000)))", 1.6765),
        ("var(selu(normal(0, 1, 100000)))", 1),
        ("rms(relu(batch_norm(normal(5, 9, 200, 100))))", 0.7071),
        ("rms(relu(layer_norm(normal(5, 9, 200, 100))))", 0.7071),
        ("rms(forward(normal(0, 1, 128, 256), 1/16, 5, act=tanh))", 0.322),
        ("rms(backward(normal(0, 1, 128, 256), 1/16, width=64, act=linear))", 0.5),
    ],
)
def test_measurements_find_the_known_values(text, expected):
    assert measured(text) == pytest.approx(expected, rel=0.04)


@pytest.mark.parametrize("name", SCALAR_FUNCTIONS)
@pytest.mark.parametrize("numbers", [(0.5,), (2.5,), (-2.5,), (4,), (6, 4), (-7, 2), (0, 2, 3)])
def test_arrays_agree_with_single_numbers(name, numbers):
    try:
        expected = apply_scalar(name, [float(x) for x in numbers], {})
    except ExpressionError:
        return
    call = Call(name, tuple(parse(f"array({x}, {x})") for x in numbers))
    assert measure([], Call("mean", (call,)), {}, 0) == pytest.approx(expected)


def test_a_sample_depends_on_its_seed_and_name_alone():
    draw = "normal(0, 1, 9)"
    alone = measured("sum(z)", z=draw)
    assert measured("sum(z) + 0 * sum(y)", y=draw, z=draw) == alone
    assert measured("sum(y)", y=draw) != alone
    assert measured("sum(z)", seed=2, z=draw) != alone


def test_an_unused_sample_is_never_drawn():
    assert measured("n", z="normal(0, 1, 10^12)") == 4


def test_a_long_chain_of_samples_needs_no_recursion():
    chain = {f"s{i + 1}": f"s{i} + 1" for i in range(1500)}
    assert measured("s1500", s0="0", **chain) == 1500


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("mean(nromal(0, 1, 5))", "Did you mean 'normal'"),
        ("sum(ones(3) + ones(4))", "shape 3, 4"),
        ("sum(matmul(ones(2, 3), ones(2, 3)))", "2×3, 2×3. Each needs as many columns"),
        ("mean(ones(3), axis=2)", "any axis"),
        ("mean(ones(3), axes=0)", "Did you mean 'axis'"),
        ("normal(0)", r"Write normal\(mean, std, \*shape\)"),
        ("sum(sqrt(ones(3), ones(3)))", "wrong arguments"),
        ("ones(2, 3)", "array of 2×3, and no single number"),
        ("sum(ones(2.5))", "2.5 is no whole number"),
        ("sum(ones(0))", "1 or more"),
        ("sum(range(5, 1))", "never lead"),
        ("relu + 1", "with brackets"),
        ("derivative(1, act=2)", "one of: identity, relu"),
        ("derivative(1, act=rleu)", "Did you mean 'relu'"),
        ("mean(normal(0, -1, 5))", "cannot be negative"),
        ("mean(ones(3) / 0)", "overflows or is undefined"),
        ("cross_entropy(zeros(2, 3), 3)", "from 0 to 2"),
    ],
)
def test_a_mistake_is_explained(text, message):
    with pytest.raises(ExpressionError, match=message):
        measured(text)


def test_a_mistake_in_a_sample_names_it():
    with pytest.raises(ExpressionError, match="In the sample 'z'"):
        measured("mean(z)", z="ones(2) + ones(3)")


@pytest.mark.parametrize(
    "text",
    [
        "normal(0, 1, 10^6, 10^6)",
        "normal(0, 1, 1e300, 1e300)",
        "normal(zeros(10^5, 1), ones(10^5))",
        "ones(10^5, 1) + ones(10^5)",
        "ones(1, 1, 1, 1, 1, 1, 1)",
        "range(1, 1e18)",
        "identity(10^5)",
        "diag(ones(10^5))",
        "matmul(ones(10^5, 1), ones(1, 10^5))",
        "matmul(ones(2000, 1, 1, 1000), ones(2000, 1000, 1))",
        "matrix_power(identity(1000), 10^9)",
        "conv2d(ones(1, 1, 1000, 1000), ones(1, 1, 500, 500))",
        "conv2d(ones(1, 1, 1, 1), ones(1, 1, 1, 1), padding=1e300)",
        "forward(ones(1, 1), 1, 1e308)",
        "forward(ones(9, 9), 1, 2, width=1e300)",
        "backward(ones(100, 1000), 1, 100)",
        "orthogonal(2000)",
        "singular_values(ones(2000, 2000))",
        "truncated_normal(0, 1, 1000, cut=1e-12)",
        "comb(1000 * ones(10^6), 500)",
        "9^9^9",
    ],
)
def test_huge_work_is_refused(text):
    with pytest.raises(ExpressionError, match=r"too large|second of work|at most 6 axes"):
        measured(f"mean({text})")


def test_many_small_steps_share_one_budget():
    chain = {f"s{i + 1}": f"s{i}" + " + 1" * 150 for i in range(200)}
    with pytest.raises(ExpressionError, match="second of work"):
        measured("sum(s200)", s0="ones(2)", **chain)


AWKWARD = ["0", "-1", "2", "0.5", "1e308", "ones(3)", "ones(2, 2)", "ones(1, 1, 2, 2)"]
AWKWARD += ["ones(2, 2) / 0", "zeros(3) / 0", "relu"]


@pytest.mark.parametrize("name", [*FUNCTIONS, "round", "gcd", "where", "hist", "line", "bars"])
@settings(max_examples=12)
@given(
    arguments=st.lists(st.sampled_from(AWKWARD), max_size=4),
    keyword=st.sampled_from(["", "", "", "axis=1", "axis=1e300", "act=tanh", "log=1"]),
)
def test_any_call_gives_a_chart_or_an_explanation(name, arguments, keyword):
    call = f"{name}({', '.join([*arguments, keyword])})"
    try:
        chart = charted(call if name in ("hist", "line", "bars") else f"hist({call})")
    except ExpressionError as error:
        outcome = str(error)
    else:
        outcome = chart.series or chart.caption
    assert outcome


def test_both_answers_are_drawn_from_the_same_draws():
    right, yours = charted("line(w)", yours=2, w="normal(0, answer, 9)").series
    assert (right.label, right.role, yours.label, yours.role) == ("0.5", "right", "yours", "yours")
    assert yours.y == pytest.approx([4 * y for y in right.y])


def test_a_demo_without_the_answer_is_drawn_once():
    assert len(charted("hist(normal(0, 1, 99))", yours=2, unused="answer").series) == 1


def test_whole_numbers_get_whole_bins():
    (dice,) = charted("hist(integers(1, 6, 6000))").series
    assert dice.x == (1, 2, 3, 4, 5, 6)
    assert dice.y == pytest.approx([1 / 6] * 6, abs=0.02)


def test_a_line_takes_its_labels_from_its_samples():
    chart = charted("line(year, balance, log=1)", year="range(1, 3)", balance="2^year")
    assert (chart.title, chart.x_label, chart.log) == ("balance", "year", True)
    assert (chart.series[0].x, chart.series[0].y) == ((1, 2, 3), (2, 4, 8))


def test_a_negative_std_is_explained_in_the_caption():
    chart = charted("hist(normal(0, answer, 99))", yours=-1)
    assert [series.role for series in chart.series] == ["right"]
    assert "std cannot be negative" in chart.caption
    assert "std cannot be negative" in charted("hist(normal(0, answer, 99))", answer=-1).caption


def test_zero_is_one_spike_and_overflow_is_named():
    assert charted("hist(normal(0, answer, 99))", yours=0).series[1][1:3] == ((0,), (1,))
    assert "overflow" in charted("hist(normal(0, answer, 99))", yours=1e308).caption


def test_plain_charts_have_no_lab_settings():
    assert demo_settings(parse("hist(z)"), {}) is None


def test_an_unknown_chart_gets_a_suggestion():
    with pytest.raises(ExpressionError, match="Did you mean 'hist'"):
        charted("hst(ones(3))")


def test_every_function_is_documented():
    manual = (Path(__file__).parents[2] / "docs" / "lab.md").read_text(encoding="utf-8")
    assert [name for name in FUNCTIONS if name.isidentifier() and f"`{name}(" not in manual] == []


def test_charts_and_the_list_of_experiments_load_without_numpy():
    code = (
        "import sys, initquiz.lab.chart, initquiz.lab.catalogue as catalogue;"
        "catalogue.experiment_names(); print('numpy' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
