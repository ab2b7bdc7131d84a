import re
from html import unescape

import pytest

from initquiz.prose.html import to_html
from initquiz.prose.terminal import plain
from tests.author import ask, quiz


def prompt(written, *fence):
    return ask(quiz(*fence, "number: 1", question=written)).prompt


def on_paper(markdown):
    return unescape(re.sub("<[^>]*>", "", to_html(markdown)))


@pytest.mark.parametrize(
    ("written", "b", "shown"),
    [
        ("$2x @{b:+} = 0$", -6, "2x − 6 = 0"),
        ("$2x @{b:+} = 0$", 6, "2x + 6 = 0"),
        ("$x^2 @{b:+}x @{b:+.1f}$", -6, "x² − 6x − 6.0"),
        (r"$(x)\,@{b:+}$", -6, "(x) − 6"),
        (r"$@{b}@{b:+}$", -6, "−6 − 6"),
        (r"$\alpha @{b:+.3g}$", 1234, "α + 1230"),
        ("$x = @{b:+}$", -6, "x = −6"),
        (r"$3 \cdot @{b:+}$", -6, "3 · (−6)"),
        ("$3 - @{b:+}$", -6, "3 − (−6)"),
        ("$x @{b:+}^2$", -6, "x + (−6)²"),
        ("$2x @{b}$", -6, "2x(−6)"),
    ],
)
def test_after_a_term_a_forced_sign_is_an_operator(written, b, shown):
    markdown = prompt(written, f"vary b: {b}")
    assert plain(markdown) == shown
    assert "".join(on_paper(markdown).split()) == shown.replace(" ", "").replace("²", "2")


def test_an_export_has_the_operator_too_and_an_argument_keeps_its_sign():
    markdown = prompt(r"$2x @{b:+} = e^@{b:+} + \frac{1}@{b:+}$", "vary b: -6")
    assert to_html(markdown, math="tex") == r"<p>\(2x -{6} = e^{-6} + \frac{1}{-6}\)</p>"


@pytest.mark.parametrize(
    ("written", "b", "shown"),
    [
        ("$@{a}-$@{b}", 8, "$4-$8"),
        ("$@{a}-$@{b}", -8, "$4-$-8"),
        ("$@{a}/$@{b:.2f} or $x$", 8, "$4/$8.00 or x"),
        (r"\$@{a} and `$@{b}$`", 8, "$4 and $8$"),
        ("$@{a}$ and $@{b}$", 8, "4 and 8"),
        ("$x$@{b:+}", 8, "x+8"),
    ],
)
def test_what_is_math_does_not_depend_on_the_values(written, b, shown):
    markdown = prompt(written, "vary a: 4", f"vary b: {b}")
    assert plain(markdown) == on_paper(markdown) == shown


@pytest.mark.parametrize(
    ("listed", "written", "shown"),
    [
        ("sqrt(2)", "@{v} and $@{v}$", "√2 and √2"),
        ("pi/4", "**@{v}** and $x = @{v}$", "π/4 and x = π/4"),
        ("2*pi/3", "@{v}", "2π/3"),
        ("1/3", "@{v}, @{v:.2f}, `@{v}`", "1/3, 0.33, 0.3333333333333333"),
        ("1/3", "2/@{v}, @{v}², @{v}x", "2/(1/3), (1/3)², (1/3)x"),
        ("1/3", "$3@{v} + @{v}^2$", "3(1/3) + (1/3)²"),
        ("-1/3", "$x @{v:+}$, $x - @{v}$, $@{v}$, @{v}", "x − 1/3, x − (−1/3), −1/3, -1/3"),
        ("1 + sqrt(2)", "$2@{v} = @{v}$, 5 - @{v}", "2(1 + √2) = 1 + √2, 5 - (1 + √2)"),
        ("1 - sqrt(2)", "$x @{v:+}$", "x + (1 − √2)"),
        ("2^10", "@{v}", "1024"),
        ("0.1*3", "@{v}", "0.3"),
    ],
)
def test_a_listed_expression_is_shown_as_one(listed, written, shown):
    assert plain(prompt(written, f"vary v: {listed}")) == shown


def test_the_values_of_one_list_are_shown_alike():
    note = quiz("vary p, n: (1/2, 2^3), (1/3, 9)", "number: p", question="@{p} of @{n}")
    assert {ask(note, seed).prompt for seed in range(9)} == {"1/2 of 8", "1/3 of 9"}


def test_options_with_one_value_are_drawn_again_however_they_are_shown():
    note = quiz("vary p: 1/2, 1/3") + "- [x] @{p}\n- [ ] @{1 - p}"
    assert {ask(note, seed).drawn["p"] for seed in range(9)} == {1 / 3}


def test_a_key_has_the_listed_expression_too():
    assert (
        ask(quiz("vary a: sqrt(2)", "symbol x: 1..9", "formula: a*x")).shape.right_response
        == "sqrt(2)*x"
    )
    text = ask(quiz("vary a: 1/3", "text: $@{a}"))
    assert text.shape.right_response == "$1/3"
    assert text.grade("$0.3333333333333333").right


def test_among_words_in_math_a_value_is_a_word():
    markdown = prompt(r"$\text{@{a} cm, @{h}, @{a:.0%}}$", "vary a: 4", "vary h: sqrt(2)")
    assert markdown == r"$\text{4 cm, √2, 400\%}$"
