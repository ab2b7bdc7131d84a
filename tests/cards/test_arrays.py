import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from initquiz.errors import ProblemError
from tests.author import ask, made, quiz
from tests.decks import CONV

TABLE = [
    ("number: [5, -2.5]", "right", "5, -2.5|(5, -5/2)|[5 -2.5]|5; -2.5|5 -2.5|x = [5, -2.5]^T"),
    (
        "number: [5, -2.5]",
        "right",
        "５，－２．５|np.array([5., -2.5])|[[5], [-2.5]]|⟨10/2, 2.5 - 5⟩",
    ),
    ("number: [5, -2.5]", "right", r"\begin{bmatrix} 5 \\ -\frac{5}{2} \end{bmatrix}"),
    ("number: [5, -2.5]", "wrong", "-2.5, 5|5|5 - 2.5|5, -2.5, 0"),
    (
        "number: [5, -2.5]",
        "again",
        "5,|5, x|5; -2,5|[5, -2.5||5, 1/0|softmax([1, 2])|sum(2, 3), -2.5",
    ),
    ("number: [[1, 2], [3, 4]]", "right", "[[1,2],[3,4]]|1 2; 3 4|[[1 2] [3 4]]|[1, 3; 2, 4]'"),
    ("number: [[1, 2], [3, 4]]", "wrong", "1 3; 2 4|1 2 3 4"),
    ("number: [[1, 2], [3, 4]]", "again", "1 2; 3|[[[1, 2], [3, 4]], [[1, 2], [3, 4]]]"),
    ("number: [[1], [2]]", "right", "1, 2|1; 2"),
    (
        "integer: [8, 64, 15, 15]",
        "right",
        "8x64x15x15|8 × 64 × 15 × 15|torch.Size([8, 64, 15, 15])",
    ),
    ("integer: [8, 64, 15, 15]", "wrong", "64, 15, 15|8, 64, 15, 15.01"),
    ("integer: [64]", "right", "64|(64,)"),
    ("integer: [1000, 2]", "again", "1 000, 2|1,000, 2"),
    ("integer: [1, 200]", "right", "1 200|1,200"),
    ("number: [0.125, 2]", "again", "0.13, 2"),
    ("number: [0.125, 2]", "wrong", "0.13, 3"),
    ("number: [0, 100]", "right", "0.9, 100"),
    ("number: [0, 100]", "wrong", "1.1, 100"),
    ("number: [1, 100]", "wrong", "1.1, 100"),
    ("number: [3, 2000]", "right", "max(1, 3), 2×10^3|3 2e3"),
]


@pytest.mark.parametrize(("line", "result", "responses"), TABLE)
def test_grading(line, result, responses):
    field = ask(quiz(line))
    found = {text: field.grade(text).result for text in responses.split("|")}
    assert found == dict.fromkeys(found, result)


@pytest.mark.parametrize("typed", ["0.13, 2", "0,125; 2,0"])
def test_an_exam_never_asks_again_for_what_would_give_the_answer_away(typed):
    assert ask(quiz("number: [0.125, 2]")).grade(typed, exam=True).result == "wrong"


def test_feedback_marks_the_wrong_entries_and_traps_work():
    field = ask(quiz("let v: [1, 2, 3]", "number: v", "trap doubled: 2v", quote="> - doubled: No."))
    assert "1, **5 ✗**, 3" in field.grade("1 5 3").feedback
    assert field.grade("2, 4, 6").trap == "doubled"


def test_the_unit_may_follow_each_entry_or_the_whole():
    field = ask(quiz("number: [3, 4]", "unit: m/s"))
    assert [field.grade(text).result for text in ("3 m/s, 4 m/s", "3, 4 m/s", "(3, 4) m/s")] == [
        "right"
    ] * 3


entries = st.floats(-1e6, 1e6).map(lambda x: round(x, 3))
matrices = st.integers(1, 4).flatmap(
    lambda width: st.lists(
        st.lists(entries, min_size=width, max_size=width), min_size=1, max_size=4
    )
)


@given(matrices, st.data())
def test_an_array_is_right_in_any_spelling_and_wrong_with_one_entry_changed(rows, data):
    field = ask(quiz(f"number: {rows}"))
    spaced = "; ".join(" ".join(map(str, row)) for row in rows)
    for typed in (str(rows), spaced, field.shape.right_response):
        assert field.grade(typed).right, typed
    row = data.draw(st.sampled_from(rows))
    row[data.draw(st.integers(0, len(row) - 1))] += 3e6
    assert field.grade(str(rows)).result == "wrong"


@given(st.text("0123 ,;.-()[]x×'T^", max_size=16))
def test_whatever_is_typed_gets_a_mark(text):
    assert ask(quiz("number: [[1, 2], [3, 0]]")).grade(text).result in ("right", "wrong", "again")


@pytest.mark.parametrize(
    ("expression", "answer"),
    [
        ("[0.1, 1] + [0.2, 1] - [0.3, 1]", "0, 1"),
        ("[0.1, 1]*3 + -0.3", "0, 2.7"),
        ("[[0.1, 0.3], [1, 1]] @ [3, -1]", "0, 2"),
        ("cross([0.1, 0.3, 0], [1, 3, 0])", "0, 0, 0"),
        ("cumsum([0.1, 0.2, -0.3])", "0.1, 0.3, 0"),
        ("mean([[0.1, 0.2, -0.3], [1, 2, 3]], axis=1)", "0, 2"),
        ("dot([0.1, 0.3], [3, -1])", "0"),
        ("std([0.1, 0.1, 0.1]) + var([0.1, 0.1, 0.1])", "0"),
        ("cos([pi/2, 0])", "0, 1"),
        ("floor([0.3, 0.35]/0.1)", "3, 3"),
        ("ceil([0.1, 0.11]*3*10)", "3, 4"),
        ("[0.1, 1]*3 <= 0.3", "1, 0"),
        ("mod([0.3, 0.35], 0.1)", "0, 0.05"),
        ("mod(0.3, 0.1)", "0"),
        ("round(0.285*100)", "29"),
        ("round([0.285, -0.285, 0.284]*100)", "29, -29, 28"),
        # What is small, or large and whole, is no noise.
        ("2*[1e-20, 1] + [1e-20, 1]", "3e-20, 3"),
        ("mod([1e15 + 1, 7], 10) + mod(1e15 + 1, 10)", "2, 8"),
        ("round([1e15 + 1, 1]) - round(1e15 - 1) + [0, 1e15]", "2, 2"),
    ],
)
def test_binary_noise_is_no_part_of_an_answer(expression, answer):
    assert ask(quiz(f"number: {expression}")).shape.right_response == answer


def test_a_format_rounds_a_half_as_round_does():
    field = ask(quiz("let v: 0.285*100", "number: round(v)", question="@{v:.0f} @{-v:.2g}"))
    assert field.prompt == "29 -29"


def test_an_array_is_shown_to_suit_its_place():
    field = ask(
        quiz(
            "let W: [[1, 2], [3, 4]]",
            "let x: [1, 0.5]",
            "number: W @ x",
            question="@{x} `@{W}` $@{x}$",
        )
    )
    assert field.prompt == r"1, 0.5 `[[1, 2], [3, 4]]` ${\begin{bmatrix} 1 \\ 0.5 \end{bmatrix}}$"
    assert field.shape.answer == "2, 5"


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["number: [[1, 2], [3]]"], "rows differ in length"),
        (["number: [1, 2] @ [1, 2, 3]"], "as many columns"),
        (["number: ones(20, 20)"], "Nobody can type"),
        (["let x: ones(40, 40)", "number: 1"], "too large"),
        (["number: sum(ones(1500, 1500))"], "too much work"),
        (["number: [1, 2]/0"], "no real value"),
        (["integer: [1, 2.5]"], "not a whole number"),
        (["number: 1", "trap a: [1, 2]"], "is an array"),
        (["let v: [1, 2]", "symbol x: 1..2", "formula: v*x"], "single numbers"),
    ],
)
def test_an_array_that_cannot_be_asked_says_why(lines, message):
    with pytest.raises(ProblemError, match=message):
        ask(quiz(*lines))


def test_a_decks_own_name_is_never_taken_for_a_function():
    _, (problem,) = made(quiz("let size: 3", "number: size(2 + 1)"))
    assert "To multiply, write '*'" in problem.text


def test_a_plain_list_needs_no_numpy():
    script = (
        "import sys; from tests.author import cards, pose;"
        f"pose(cards({CONV!r})[0], 0).fields[0].grade('1, 2'); sys.exit('numpy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
