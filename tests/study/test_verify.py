import pytest

from tests.learner import run_json

FORMULA = """symbol n: 1..9
symbol V: 0.1..2
let both: n * V
formula: {}
sample n: 200
sample V: 0.03
verify: answer == var(matmul(normal(0, 1, 300, n), normal(0, sqrt(V), n, 300))) +- 8%"""
MATRICES = """symbol W: 3x4
symbol g: 3x1
formula: {}
sample W: normal(0, 1, 3, 4)
sample g: normal(0, 1, 3, 1)
verify: answer == sum(W * g, axis=0)"""
SHAPE = """vary c: 60..64
integer: [2, c, {}, 6]
verify: answer == shape(conv2d(ones(2, 1, 8, 8), ones(c, 1, 3, 3)))"""
CODE = """vary c: 200, 300
code: rng.normal(0, np.sqrt({}/c), (c, 300))
verify: rms(relu(matmul(normal(0, 1, 99, c), answer))) == 1 +- 8%"""


def problems(learner, fence):
    shown = " for @{c}" * ("vary" in fence)
    deck = learner.write_deck(f"## What is it{shown}?\n<!-- id: a -->\n```quiz\n{fence}\n```\n")
    return [problem["message"] for problem in run_json("check", deck)["problems"]]


@pytest.mark.parametrize(
    ("fence", "right", "wrong"),
    [
        (FORMULA, "both", "2 * both"),
        (FORMULA + "\nalso: -both", "both", "2 * both"),
        (MATRICES, "W^T @ g", "-W^T @ g"),
        (SHAPE, 6, 7),
        (CODE, 2, 1),
        ("number: 0 +- 1\nverify: answer == sum([0.1, 0.2, -{}])", 0.3, 0.3000001),
        ("number: 0 +- 1\nsample z: [0.1, 0.2] @ [1, 1] - [{}]\nverify: z == answer", 0.3, 0.31),
        ("number: [0, 0] +- 1\nverify: answer == sin([1, 2] * {})", "pi", 3.14159),
        ("number: {} +- 1e-21\nverify: answer == sum([1e-19, 6e-20])", 1.6e-19, 0),
    ],
)
def test_check_tells_a_right_answer_from_a_wrong_one(learner, fence, right, wrong):
    assert problems(learner, fence.format(right)) == []
    (message,) = problems(learner, fence.format(wrong))
    assert "The left side gives" in message


@pytest.mark.parametrize(
    ("fence", "words"),
    [
        ("number: 2\nverify: answer", "Write this line as 'verify: … == …'."),
        ("number: 2\nverify: answer == z", "'z' is not defined"),
        ("number: 2\nverify: ones(2) == ones(3)", "The sides are arrays of 2 and 3."),
        ("number: 2\nverify: ones(2) / 0 == 1", "undefined"),
        ("symbol x: 1..9\nformula: x^2\nverify: answer == 9", "as in 'sample x: 3'"),
        ("symbol x: 1..9\nformula: x^2\nsample x: 3\nsample x: 4", "The name 'x' is taken."),
        ("symbol x: 1..9\nformula: ln(x)\nsample x: -1\nverify: answer == 0", "has no value"),
        (MATRICES.format("W^T @ g").replace("0, 1, 3, 1", "0, 1, 5, 1"), "has no value"),
    ],
)
def test_a_line_that_cannot_be_tested_is_told(learner, fence, words):
    assert words in " ".join(problems(learner, fence))
