import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from initquiz.prose.terminal import plain
from tests.author import ask, quiz
from tests.learner import run

LAYER = ("symbol X: 2x3", "symbol W: 3x4", "symbol G: 2x4", "symbol Z: 2x4", "symbol b: 1x4")
FIT = ("symbol X: 5x3", "symbol y: 5x1", "symbol w: 3x1", "symbol A: 3x3", "symbol lambda: 1..2")
GRAD = (*LAYER, "formula: G @ W^T", "trap weights: X^T @ G", "trap order: W^T G")
TANH = (*LAYER, "formula: (G ⊙ (1 - tanh(X W + b)^2)) W.T")
RELU = (*LAYER, "formula: G .* (Z > 0)")
RIDGE = (*FIT, "formula: (X' X + lambda I)^-1 X^T y")
LOSS = (*FIT, "formula: norm(X w - y)^2")

TABLE = [
    (GRAD, "right", r"G W^T ¦ G @ W.T ¦ GW' ¦ (W G^T)^T ¦ GWᵀ ¦ G W^\top ¦ ∂L/∂X = gw^t"),
    (GRAD, "right", r"\mathbf{G}\mathbf{W}^{\mathsf{T}} ¦ np.dot(G, W.T) ¦ dX = G@W.t()"),
    (GRAD, "wrong", "W^T G ¦ G W ¦ G ¦ 2GW^T ¦ G + W ¦ inv(W) ¦ 0 ¦ I ¦ GW' + 1e-6 ¦ GW' ⊙ X"),
    (GRAD, "again", "G * W^T ¦ G·W^T ¦ G * 2W^T ¦ G V^T ¦ G @ ¦ inv(G, W) ¦ sin(G W', X) ¦ det(I)"),
    (TANH, "right", r"(G \odot sech^2(XW+b)) W^T ¦ G .* (1 - tanh(XW+b).^2) W'"),
    (TANH, "wrong", "(G ⊙ (1 - tanh(XW)^2)) W^T ¦ (G ⊙ (1 - tanh(XW + b))) W^T"),
    (RELU, "right", "np.where(Z > 0, G, 0) ¦ G ⊙ sign(relu(Z)) ¦ G ⊙ 2(Z > 0)/2"),
    (RELU, "wrong", "G ¦ G ⊙ (G > 0) ¦ G ⊙ log(Z)"),
    ((*LAYER, "formula: log(G) ⊙ relu(Z)"), "wrong", "log(G) ⊙ Z"),
    ((*LAYER, "formula: sum(G, axis=0)"), "right", "np.sum(G, axis=0, keepdims=True) ¦ sum(G',1)'"),
    ((*LAYER, "formula: G/sqrt(2)", "also: Z"), "right", "0.707G ¦ Z"),
    ((*LAYER, "formula: G - G"), "right", "0"),
    (RIDGE, "right", r"inv(X'X + λI)X'y ¦ (XᵀX+λI)⁻¹Xᵀy ¦ X^T(XX^T+\lambda I)^-1y"),
    (RIDGE, "wrong", "(X'X + λ)^-1 X'y ¦ (X'X)^-1 X'y ¦ X'(XX')^-1 y"),
    (LOSS, "right", r"\|Xw-y\|^2 ¦ (Xw-y)^T(Xw-y) ¦ w'X'Xw - 2y'Xw + y'y ¦ tr((Xw-y)(Xw-y)')"),
    ((*FIT, "formula: det(A) A^-T"), "right", r"\det(A) (A^{-1})^T ¦ det(A)*A^-T ¦ det(A')A⁻ᵀ"),
    ((*FIT, "formula: A^2"), "right", "AA ¦ A^3 A^-1"),
    ((*FIT, "formula: A^2"), "wrong", "A ⊙ A ¦ A.^2 ¦ A^0.5 ¦ A^1e9"),
    ((*FIT, "formula: diag(w) - w w^T"), "right", "I ⊙ w - ww'"),
    ((*FIT, "formula: I"), "right", "I ¦ A A^-1"),
    (
        ("symbol A: 2x3", "symbol T: 1..2", "formula: 2^T A^T / T"),
        "right",
        "2^T A'/T ¦ A^T (2^T)/T",
    ),
]


@pytest.mark.parametrize(("fence", "result", "responses"), TABLE)
def test_responses_get_the_verdict_that_a_teacher_would_give(fence, result, responses):
    field = ask(quiz(*fence))
    verdicts = {typed: field.grade(typed).result for typed in responses.split(" ¦ ")}
    assert verdicts == dict.fromkeys(verdicts, result)
    assert field.grade(field.shape.right_response).right


@pytest.mark.parametrize(
    ("typed", "trap", "told"),
    [
        ("G W", "", "G is 2×4, and W is 3×4"),
        ("W.T @ G", "order", "W^T is 4×3, and G is 2×4"),
        ("det(W) X", "", "W is 3×4, and not square"),
        ("W G'", "", "Its size is 3×2, and the answer's is 2×3"),
        ("(G'X)'", "weights", ""),
    ],
)
def test_the_feedback_names_the_sizes_or_the_trap(typed, trap, told):
    mark = ask(quiz(*GRAD)).grade(typed)
    assert (mark.result, mark.trap) == ("wrong", trap)
    assert told in plain(mark.feedback)


def test_matrices_are_shown_as_a_book_or_numpy_has_them():
    question = "$@{a*G W^T}$ is `@{a*G W^T}`"
    field = ask(quiz("vary a: -1", *LAYER, "formula: a*(G ⊙ Z) W^T", question=question))
    assert plain(field.prompt) == "−GWᵀ is -G @ W.T"
    assert plain(field.shape.answer) == "(−G ⊙ Z)Wᵀ"
    assert field.shape.echo("GW'") == "= G @ W^T"
    assert field.shape.blanks is None


@pytest.mark.parametrize(
    ("fence", "told"),
    [
        ((*LAYER, "formula: G W"), "G is 2×4, and W is 3×4"),
        ((*LAYER, "formula: G * W^T"), "ambiguous"),
        ((*LAYER, "formula: G @ V^T"), "'V' is not defined"),
        ((*LAYER, "formula: inv(W^T W)"), "no value"),
        ((*LAYER, "formula: G", "form: expanded"), "takes no 'form'"),
        ((*LAYER, "formula: G W^T", "trap same: (W G^T)^T"), "never differs"),
        (("symbol W: 784x10", "formula: W"), "no side above 20"),
    ],
)
def test_check_reports_an_authors_mistake(tmp_path, fence, told):
    (deck := tmp_path / "a.md").write_text(quiz(*fence), encoding="utf-8")
    result = run("check", deck)
    assert result.exit_code == 1
    assert told in " ".join(result.stdout.split())


def test_only_a_card_with_matrices_loads_numpy():
    note = quiz("symbol x: 1..9", "formula: x^2", question="@{2*x}")
    code = (
        f"import sys, tests.author as a; a.ask({note!r}).grade('x'); exit('numpy' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], cwd=Path(__file__).parents[2], check=True)


TRANSPOSES = ["{}^T", "{}.T", "{}'", "{}ᵀ", r"{}^\top ", "transpose({})"]
FACTORS = st.lists(st.tuples(st.sampled_from("ABC"), st.booleans()), min_size=2, max_size=4)


@given(FACTORS, st.randoms(use_true_random=False))
def test_a_product_is_right_however_it_is_written_and_wrong_with_a_factor_changed(factors, random):
    def written(factors):
        each = (random.choice(TRANSPOSES).format(n) if flips else n for n, flips in factors)
        return random.choice([" ", " @ "]).join(each)

    product = " @ ".join(name + "^T" * flips for name, flips in factors)
    field = ask(quiz(*(f"symbol {name}: 3x3" for name in "ABC"), f"formula: {product} + 2A"))
    backwards = [(name, not flips) for name, flips in reversed(factors)]
    assert field.grade(f"A + {written(factors)} + A").right
    assert field.grade(f"({written(backwards)} + 2A')^T").right
    assert field.grade(f"{written([*factors[:-1], backwards[0]])} + 2A").result == "wrong"
    assert field.grade(f"{written(factors)} + 2B").result == "wrong"


PIECES = [*"AXwI2()+-*/^@⊙',|> ", "^T", "^-1", ".^", "inv(", "det(", "sum(", "diag(", "max(", "0"]


@given(st.lists(st.sampled_from(PIECES), max_size=8).map("".join))
def test_any_response_gets_a_verdict(typed):
    assert ask(quiz(*FIT, "formula: A")).grade(typed).result in ("right", "wrong", "again")
