"""Formulas in single numbers: conditions, forms, and what a learner may write."""

import re
from pathlib import Path

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from initquiz.prose.terminal import plain
from tests.author import ask, made, quiz
from tests.learner import run, run_json

PAGE = (Path(__file__).parents[2] / "docs" / "formulas.md").read_text(encoding="utf-8")
X = "symbol x: -10..10"
ABOVE_TWO = (X, "formula: x > 2")
OUTSIDE = (X, "formula: x <= -1 or x >= 3", "form: solved")
HALF_OPEN = (X, "formula: -1/2 < x <= 3")
CUBE = ("symbol x: 10..100", "formula: (x + 1)^3")
SQUARES = (X, "formula: (x - 5)*(x + 5)", "form: factored")
REPEATED = (X, "formula: 6*x*(x - 1)^2", "form: factored")
SQUARE = (X, "formula: (x + 3)^2", "form: expanded")
TWO_SYMBOLS = (X, "symbol y: 1..3", "formula: x*(x - y/2)^2", "form: expanded")
INTEGRAL = ("symbol x: 0..3", "formula: sin(x)^2 / 2", "form: antiderivative")
LOGARITHM = ("symbol x: 1..9", "symbol a: 1..3", "formula: a*ln(x)", "form: antiderivative")
STRIDE = ("symbol n: 5..99", "symbol k: 2..5", "formula: floor((n - k)/2)")
DERIVATIVE = ("symbol x: 1..3", "formula: x*cos(x) + sin(x)")
FLIPPED = ("let a: -3", X, "formula: where(a > 0, x < 2, x > 2)", "form: solved")
LINE = (X, "symbol y: -5..5", "formula: y == 2*x + 1")
CIRCLE = (X, "symbol y: -5..5", "formula: x^2 + y^2 == 25")
NEWTON = ("symbol F: 1..2", "symbol m: 5..9", "symbol a: 5..9", "formula: F == m*a")
FALL = ("symbol v: 1..9", "symbol h: 0..9", "formula: v == sqrt(19.6*h)")
MEASURED = ("symbol t: 0..3", "formula: 5 - 3.924*t +- 1%")

# The fence, a verdict, and the responses that get it.
TABLE = [
    (("symbol pi_k: 0.1..1", "formula: ln(pi_k)"), "right", r"ln(π_k) ¦ \ln(\pi_k)"),
    (FLIPPED, "right", "x > 2 ¦ (2, infinity)"),
    (FLIPPED, "wrong", "x >= 2 ¦ x < 2"),
    ((X, "formula: 3*x >= 1"), "right", "x + 1000 >= 1000 + 1/3 ¦ 7x/11 - 7/33 >= 0"),
    (
        LINE,
        "right",
        "y = 2x + 1 ¦ 2x - y + 1 = 0 ¦ x = (y - 1)/2 ¦ y - 3 = 2(x - 1) ¦ y/7 = (2x + 1)/7",
    ),
    (LINE, "wrong", "y = 3x - 7 ¦ y = 2x ¦ 0 = 1 ¦ y >= 2x + 1 ¦ y = 2.01x + 1 ¦ y^2 = (2x + 1)^2"),
    (LINE, "again", "2x + 1 ¦ 0"),
    (CIRCLE, "right", "sqrt(x^2 + y^2) = 5 ¦ y^2 = 25 - x^2 ¦ y = ±sqrt(25 - x^2)"),
    (CIRCLE, "wrong", "x^2 + y^2 = 5 ¦ y = sqrt(25 - x^2) ¦ x^2 - y^2 = 25"),
    (NEWTON, "right", "a = F/m ¦ ma = F ¦ F/(ma) = 1"),
    (NEWTON, "wrong", "a = m/F ¦ F = m + a ¦ F = 2ma"),
    (FALL, "right", "v^2 = 19.6h ¦ h = v^2/19.6"),
    (("symbol x: -9..9", "formula: x == 2"), "again", "0"),
    (MEASURED, "right", "5 - 3.924t ¦ 5 - 3.92t"),
    (MEASURED, "wrong", "5 - 3.8t ¦ 5 + 3.924t ¦ 5.2 - 3.924t"),
    (("symbol t: 0..3", "formula: 4.905*t^2 +- 1%"), "right", "4.9t^2"),
    (("symbol t: 0..3", "formula: t +-3"), "right", "t - 3"),
    (ABOVE_TWO, "right", r"2 < x ¦ (2, inf) ¦ 3x > 6 ¦ x ∈ (2,+∞) ¦ x \in \left(2, \infty\right)"),
    (ABOVE_TWO, "right", "]2, oo[ ¦ 2 < x < inf ¦ {x | x > 2} ¦ (2,5] U (5,inf) ¦ S = (2, ∞)"),
    (ABOVE_TWO, "right", "(0, inf) ∩ (2, inf) ¦ （２，∞）"),
    (ABOVE_TWO, "wrong", "x >= 2 ¦ x > 1 ¦ x > 2.01 ¦ 2 < x < 100 ¦ [2, inf) ¦ (2, 100) ¦ x = 2"),
    (ABOVE_TWO, "wrong", "(-inf, inf) ¦ (inf, 2) ¦ x => 2"),
    (ABOVE_TWO, "again", "(1, 2, 3) ¦ (2, ) ¦ inf ¦ y > 2 ¦ (2, inf) U ¦ {}"),
    (ABOVE_TWO, "again", " U ".join(["(2, 3)"] * 11)),
    (OUTSIDE, "right", r"(-\infty,-1]\cup[3,\infty) ¦ x≤-1 OR 3≤x ¦ x ≦ -1 または x ≧ 3"),
    (OUTSIDE, "again", "|x - 1| >= 2 ¦ not -1 < x < 3 ¦ x + 1 <= 0 or x >= 3 ¦ -x >= 1 or x >= 3"),
    (HALF_OPEN, "right", r"(-1/2, 3] ¦ (-0,5; 3] ¦ (-\frac{1}{2},3] ¦ (-0.5, max(1, 3)]"),
    (HALF_OPEN, "wrong", "(-1/2, 3) ¦ [-1/2, 3] ¦ [-1/2, 3)"),
    ((X, "symbol y: 1..9", "formula: y > 2"), "right", "(2, inf) ¦ y in (2, inf)"),
    ((X, "symbol y: 1..9", "formula: y > 2"), "wrong", "x in (2, inf)"),
    ((X, "formula: x + 2"), "again", "(2, inf) ¦ (1,2) ¦ x' ¦ x @ x ¦ x ⊙ x"),
    (CUBE, "right", "x^3 + 3x^2 + 3x + 1"),
    (CUBE, "wrong", "x^3 + 3x^2 + 3x ¦ (x + 1)^3 + 0.01 ¦ (x + 1)^3 * (1 + 1e-8)"),
    (CUBE, "right", "(x + 1)^3 * (1 + 1e-10) ¦ 1.0009 (x + 1)^3"),
    (CUBE, "wrong", "1.0011 (x + 1)^3"),
    (("let k: 1/3", "symbol x: 1..9", "formula: k*x"), "wrong", "x/3 + 1e-4 ¦ 0.33x"),
    (SQUARES, "right", "(x+5)(x-5) ¦ (5-x)(-x-5) ¦ 2(x-5)(x+5)/2"),
    (SQUARES, "again", "x^2-25 ¦ x(x-25/x) ¦ 1(x^2-25) ¦ (2x-10)(x/2+5/2) ¦ (x-5)^2(x+5)/(x-5)"),
    (REPEATED, "right", "2*3x(x-1)(x-1) ¦ 6(1-x)^2x ¦ (6x)(x-1)² ¦ -6x(1-x)(x-1)"),
    (REPEATED, "again", "6x(x^2-2x+1) ¦ x(6x-6)(x-1) ¦ 6(x^2-x)(x-1)"),
    ((*SQUARES, "also: (2x - 10)*(x/2 + 5/2)"), "right", "(x/2 + 2.5)(2x - 10) ¦ (x-5)(x+5)"),
    (SQUARE, "again", "(x+3)^2 ¦ x*x+6x+9 ¦ x^2+2*3x+9 ¦ x^2+6x+3^2 ¦ abs(x+3)^2 ¦ x^2+6x+4+5"),
    (SQUARE, "again", "pow(x+3, 2) ¦ x^2-(-6x-9) ¦ (2x^2+12x+18)/2"),
    (TWO_SYMBOLS, "right", "x^3-x^2y+xy^2/4 ¦ 0.25y^2x + x³ - yx²"),
    ((X, "formula: (x + sqrt(2))^2", "form: expanded, exact"), "right", "x^2 + 2√2 x + 2"),
    (INTEGRAL, "right", r"sin²(x)/2 + c ¦ -cos(2x)/4 ¦ C - \frac{1}{2}\cos^2 x ¦ sin(x)^2/2 + 1e3"),
    (INTEGRAL, "wrong", "C sin(x)^2 ¦ sin(x)^2/2 + Cx ¦ C ¦ 1e30 + x ¦ sin x cos x"),
    (LOGARITHM, "right", r"a ln|x| + C ¦ a ln(3x) + a^2 ¦ a\ln\left|x\right|"),
    (LOGARITHM, "wrong", "ln x ¦ a ln x + 1e-6x"),
    (("symbol x: 1..9", "formula: x", "also: -x"), "right", "x ¦ -x"),
    (('vary f: "ReLU"', X, 'formula: where(f == "ReLU", max(x, 0), x)'), "right", "relu(x)"),
    (STRIDE, "right", r"(n-k)//2 ¦ \lfloor (n-k)/2 \rfloor ¦ -\left\lceil\frac{k-n}2\right\rceil"),
    (DERIVATIVE, "right", "xcos(x) + sin x ¦ f'(x) = sinx + x.*cosx ¦ dy/dx = np.sin(x) + xcosx"),
    (("symbol z: -3..3", "formula: 1/(1 + exp(-z))"), "right", "σ(z) ¦ torch.sigmoid(z)"),
    (("symbol x: 1..9", "formula: 12*x"), "again", "3x4"),
    (("symbol x1: 1..9", "formula: 3*x1"), "right", "3x1"),
    (["number: 12"], "right", r"3x4 ¦ 2 x 2 x 3 ¦ 25//2 ¦ \lceil 11.5\rceil ¦ ||-3|-15| ¦ -3 x -4"),
    (
        ["number: 12"],
        "right",
        "np.sqrt(144) ¦ 12*math.pi/np.pi ¦ np.maximum(1,12) ¦ 12torch.exp(0)",
    ),
    (["number: 12"], "again", "12x ¦ np.sum(12) ¦ 12' ¦ 3x-4 ¦ np.12 ¦ 24//2pi"),
]


def rows_under(header):
    tables = (table.splitlines() for table in PAGE.split("\n\n") if table.startswith(header))
    return [row.split("|")[1:-1] for table in tables for row in table[2:]]


def code_in(cell):
    return re.findall("`(.+?)`", cell)


def check(tmp_path, text):
    (deck := tmp_path / "a.md").write_text(text, encoding="utf-8")
    return run_json("check", deck)["problems"]


@pytest.mark.parametrize(("fence", "result", "responses"), TABLE)
def test_responses_get_the_verdict_that_a_teacher_would_give(fence, result, responses):
    field = ask(quiz(*fence))
    verdicts = {typed: field.grade(typed).result for typed in responses.split(" ¦ ")}
    assert verdicts == dict.fromkeys(verdicts, result)
    assert field.grade(field.shape.right_response).right


@pytest.mark.parametrize("row", rows_under("| Formula | Form |"))
def test_the_manuals_verdicts_are_true(row):
    (formula,), forms, *responses = map(code_in, row)
    field = ask(quiz(X, f"formula: {formula}", *(f"form: {form}" for form in forms)))
    for result, typed in zip(("right", "wrong", "again"), responses, strict=True):
        assert [field.grade(text).result for text in typed] == [result] * len(typed)


@pytest.mark.parametrize(("written", "shown", "code"), rows_under("| With `a`"))
def test_the_manuals_expressions_are_shown_so(written, shown, code):
    (written,), fence = code_in(written), ("vary a: 1", "vary b: -1", "vary c: 3", X, "number: 1")
    prompt = ask(quiz(*fence, question=f"{written} ¦ ${written}$ ¦ `{written}`")).prompt
    assert plain(prompt).split(" ¦ ") == [shown.strip(), shown.strip(), *code_in(code)]


def test_the_manuals_notes_check_clean(tmp_path):
    assert check(tmp_path, "\n".join(re.findall(r"(?s)````markdown\n(.*?)````", PAGE))) == []


@pytest.mark.parametrize(
    ("fence", "typed", "reason"),
    [
        (SQUARES, "x^2 - 25", "Write it as a product"),
        (REPEATED, "6x(x^2 - 2x + 1)", "Look again at x^2 - 2*x + 1"),
        (SQUARE, "(x + 3)^2", "Multiply everything out"),
        (SQUARE, "x^2 + 3x + 3x + 9", "like terms"),
        (OUTSIDE, "|x - 1| >= 2", "Get x alone"),
    ],
)
def test_another_form_is_asked_again_and_is_wrong_in_an_exam(fence, typed, reason):
    field = ask(quiz(*fence))
    again, wrong = field.grade(typed), field.grade(typed, exam=True)
    assert (again.result, wrong.result) == ("again", "wrong")
    assert reason in again.feedback == plain(wrong.feedback)


@pytest.mark.parametrize(
    ("fence", "guidance", "answer"),
    [
        (SQUARES, "factored", "(x − 5)(x + 5)"),
        (TWO_SYMBOLS, "expanded", "x³ − x²y + (1/4)xy²"),
        ((X, "formula: 9 + x^2", "form: expanded"), "expanded", "9 + x²"),
        ((X, "formula: 0.5*x", "form: exact"), "no decimals", "(1/2)x"),
        (INTEGRAL, "antiderivative", "sin²(x)/2 + C"),
        (OUTSIDE, "solved", "x ≤ −1 or x ≥ 3"),
        (HALF_OPEN, "intervals", "−1/2 < x ≤ 3"),
        (("vary a: -1", "let k: a/3", X, "formula: a*x^2 + k"), "symbols: x", "−x² − 1/3"),
    ],
)
def test_the_input_names_the_form_and_the_answer_is_shown_in_it(fence, guidance, answer):
    field = ask(quiz(*fence))
    assert guidance in field.guidance()
    assert plain(field.shape.answer) == answer


@pytest.mark.parametrize("line", ["form: factored", "form: antiderivative"])
def test_no_export_claims_to_grade_what_one_value_cannot_show(line):
    assert ask(quiz(X, "formula: x*(x + 1)")).shape.blanks
    assert ask(quiz(X, "formula: x*(x + 1)", line)).shape.blanks is None


def test_a_trap_of_an_antiderivative_may_have_a_constant_too():
    assert ask(quiz(*INTEGRAL, "trap derived: cos(2x)")).grade("cos 2x + C").trap == "derived"


@pytest.mark.parametrize(
    ("fence", "told"),
    [
        ((X, "formula: x^2 - 25", "form: factored"), "x^2 - 25 is not in the form 'factored'"),
        ((X, "formula: 3x > 6", "form: solved"), "not in the form 'solved'"),
        ((X, "formula: 2x", "form: solved"), "not in the form 'solved'"),
        ((X, "formula: x/(x + 11)", "form: expanded"), "not in the form 'expanded'"),
        ((X, "formula: (x + 1)^40", "form: expanded"), "too long"),
        ((X, "let k: exp(1)", "formula: k*x", "form: exact"), "not in the form 'exact'"),
        ((*SQUARES, "also: x^2 - 25"), "not in the form 'factored'"),
        (("formula: 2", "form: antiderivative"), "needs a symbol"),
    ],
)
def test_check_reports_an_answer_that_is_not_in_its_form(tmp_path, fence, told):
    (deck := tmp_path / "a.md").write_text(quiz(*fence), encoding="utf-8")
    result = run("check", deck)
    assert result.exit_code == 1
    assert told in " ".join(result.stdout.split())


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("$@{x + b} = 0$, $2@{x + b}$, $@{x + b}^2$", "x − 3 = 0, 2(x − 3), (x − 3)²"),
        ("$|@{x + b}|$, $y @{b*x:+}$, $y @{x:+}$", "|x − 3|, y − 3x, y + x"),
        ("2@{x + b} and 1 - @{x + b}", "2(x − 3) and 1 - (x − 3)"),
        ("`2*@{x + b}`, `1/@{b*x}`, `f(@{ln(x)})`", "2*(x - 3), 1/(-3*x), f(log(x))"),
        ("@{6*x/4}, @{x + 2 + b}, @{x - (b - x)}", "6x/4, x + 2 − 3, x − (−3 − x)"),
        ("@{-b*x - b/2}, @{x/-1}, @{x^(b + 3)}, @{0.5*b*x}", "3x + 3/2, −x, 1, −1.5x"),
        ("@{p}, @{where(b < 0, x, -x)}, @{sqrt(3 - 2*b)*x}", "x² − 3, x, 3x"),
    ],
)
def test_an_expression_is_tidied_and_keeps_its_form(written, shown):
    field = ask(quiz("vary b: -3", X, "let p: x^2 + b", "text: a", question=written))
    assert plain(field.prompt) == shown


@pytest.mark.parametrize(
    ("written", "told"),
    [("@{x + k}", "'k' is not defined"), ("@{2*x:.2f}", "only format"), ("@{mean(x)}", "single")],
)
def test_a_faulty_expression_is_reported(written, told):
    _, (problem,) = made(quiz(X, "number: 1", question=written))
    assert told in problem.message


def test_check_knows_which_values_an_expression_shows(tmp_path):
    fence = ("vary a: 2..5", "vary b: 1..3", X, "formula: a*x + b")
    assert check(tmp_path, quiz(*fence, question="Copy $y @{a*x + b:+}$.")) == []


ROOTS = st.lists(st.integers(-6, 6), min_size=2, max_size=4)
SPELLINGS = ["(x - ({}))", "(-({}) + x)", "(-1)*(({}) - x)", r"\left(x - ({})\right)"]


@settings(max_examples=30)
@given(ROOTS, st.randoms(use_true_random=False))
def test_a_product_is_right_however_it_is_written_and_wrong_with_a_term_changed(roots, random):
    def written(roots):
        factors = [random.choice(SPELLINGS).format(root) for root in roots]
        return random.choice(["", " ", "*", "·"]).join(random.sample(factors, len(factors)))

    formula = "formula: " + "*".join(f"(x - {root})" for root in roots)
    free, factored, expanded = (
        ask(quiz(X, formula, *form)) for form in ([], ["form: factored"], ["form: expanded"])
    )
    same, changed = written(roots), written([roots[0] + 1, *roots[1:]])
    expansion = expanded.shape.right_response
    assert free.grade(same).result == factored.grade(same).result == "right"
    assert free.grade(expansion).result == expanded.grade(expansion).result == "right"
    for field in (free, factored, expanded):
        assert field.grade(changed).result == field.grade(f"{expansion} + 1").result == "wrong"
    assume(any(roots))
    assert expanded.grade(same).result == factored.grade(expansion).result == "again"


@settings(max_examples=20)
@given(st.integers(-50, 50), st.integers(1, 30), st.sampled_from("(["), st.sampled_from(")]"))
def test_an_interval_is_right_only_with_its_own_ends(low, length, opening, closing):
    high, signs = low + length, {"(": "<", "[": "<=", ")": "<", "]": "<="}
    field = ask(quiz(X, f"formula: {low} {signs[opening]} x {signs[closing]} {high}"))
    candidates = [f"{a}{low}, {end}{b}" for a in "([" for b in ")]" for end in (high, high + 0.5)]
    assert [c for c in candidates if field.grade(c).right] == [f"{opening}{low}, {high}{closing}"]


PIECES = [*"x2-,;()[]{}<>=|^'±∪∞ ", "inf", " or ", " and ", " in ", ".5", "//", "C", "np."]


@given(st.lists(st.sampled_from(PIECES), max_size=10).map("".join))
def test_any_response_gets_a_verdict(typed):
    for fence in (OUTSIDE, SQUARES, SQUARE, INTEGRAL):
        assert ask(quiz(*fence)).grade(typed).result in ("right", "wrong", "again")


@settings(max_examples=12)
@given(*[st.integers(-40, 40).filter(bool)] * 4)
def test_an_equation_is_right_however_it_is_arranged(a, b, c, k):
    field = ask(quiz(X, "symbol y: -5..5", f"formula: ({a})*x + ({b})*y == {c}"))
    for typed in (
        f"y = ({c} - ({a})x)/({b})",
        f"({a * k})x + ({b * k})y - ({c * k}) = 0",
        f"x/({b}) + y/({a}) + {k} = ({c})/({a * b}) + {k}",
    ):
        assert field.grade(typed).right, typed
    assert field.grade(f"({a})x + ({b})y = {c + k}").result == "wrong"
