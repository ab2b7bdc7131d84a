import pytest

from initquiz.errors import ProblemError
from tests.author import ask, cards, only_field, quiz

SQUARES = quiz("vary n: 1..5", question="@{n}²?") + "- [x] @{n^2}\n- [ ] @{2*n}\n- [ ] @{n + 1}"


def drawn(text, name="n"):
    (card,) = cards(text)
    return {only_field(card, seed).values[name] for seed in range(80)}


def test_a_seed_gives_the_same_variant_in_every_release():
    fence = ("vary n: 1..1000", "vary a: 0.4..0.7 step 0.05", "vary l, w: (2, 3), (5, 8)")
    question = ask(quiz(*fence) + "- [x] a\n- [ ] b\n- [ ] c\n- [ ] d", seed=7)
    assert question.drawn == {"n": 185.0, "a": 0.5, "l": 5.0, "w": 8.0}
    assert "".join(option.text for option in question.shape.options) == "adbc"


def test_a_range_has_both_its_ends_and_no_binary_noise():
    assert drawn(quiz("vary n: 0.1..0.4 step 0.1", "number: n")) == {0.1, 0.2, 0.3, 0.4}


def test_a_list_may_stand_in_square_brackets():
    assert drawn(quiz("vary n: [1, 1/2]", "number: n")) == {1, 0.5}


def test_parameters_in_one_line_are_drawn_together():
    assert drawn(quiz("vary l, w: (2, 3), (5, 8)", "let n: l*w", "number: n")) == {6, 40}


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["require: n != 2 and n < 5", "number: n"], {1, 3, 4}),
        (["number: 1/(n - 3)"], {1, 2, 4, 5}),
        (["number: n^2", "trap doubled: 2*n"], {1, 3, 4, 5}),
        (["number: 100", "trap near: 100 - 2.5*n"], {3, 4, 5}),
        (["number: 100", "trap one: n", "trap other: 3"], {1, 2, 4, 5}),
        (["integer: n/2"], {2, 4}),
    ],
)
def test_an_unfair_variant_is_drawn_again(lines, expected):
    assert drawn(quiz("vary n: 1..5", *lines)) == expected


def test_no_two_options_look_the_same():
    assert drawn(SQUARES) == {3, 4, 5}


def test_a_card_with_no_variant_is_an_error_and_no_hang():
    with pytest.raises(ProblemError, match=r"No variant works\. Two options"):
        ask(SQUARES.replace("1..5", "1..2"))


def test_a_parameter_can_be_fixed_at_any_number():
    assert ask(quiz("vary n: 1..5", "require: n < 3", "number: 2*n"), n=100).shape.value == 200


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("@{n} and @{v:.3g}", "-0.123456789012 and 0.333"),
        ("@{v} @{0.1 + 0.2}", "0.333333 0.3"),
        ("$@{tiny} + @{-2}^2$", r"${6.6 \times 10^{-34}} + (-2)^2$"),
        ("@{-2}²", "(-2)²"),
        ("`@{-2}**2 + @{-2} ** 2` **@{-2}** 2", "`(-2)**2 + (-2) ** 2` **-2** 2"),
        (r"\@{n}", "@{n}"),
    ],
)
def test_values_are_put_into_prose_and_math(written, shown):
    fence = ("vary n: -0.123456789012", "let v: 1/3", "let tiny: 6.6e-34", "number: v")
    question = ask(quiz(*fence, question=written))
    assert (question.prompt, question.shape.value) == (shown, 1 / 3)


def test_a_note_without_a_fence_has_no_placeholders():
    assert ask("## What is @{u} in Git?\n> Upstream").prompt == "What is @{u} in Git?"
