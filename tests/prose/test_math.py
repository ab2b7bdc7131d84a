import math
import re
from textwrap import dedent

import pytest
from hypothesis import given
from hypothesis import strategies as st

from initquiz.prose.math import one_line
from initquiz.prose.spans import as_text, width_of
from initquiz.prose.terminal import render


def display(latex, width=60):
    return "\n".join(map(as_text, render(f"$${latex}$$", width)))


@pytest.mark.parametrize(
    ("latex", "expected"),
    [
        (r"\frac{2}{a+b^2}", "2/(a+b²)"),
        (r"\frac{1}{2n}", "1/(2n)"),
        (r"\frac{1}{2}n", "(1/2)n"),
        (r"2\frac{1}{2} + 10\tfrac{3}{16}", "2¹⁄₂ + 10³⁄₁₆"),
        (r"2\frac{3}{2} + 2\frac{1}{n}", "2(3/2) + 2(1/n)"),
        (r"\frac12 \cdot n", "(1/2) · n"),
        (r"1.5^{L-1}x", "1.5ᴸ⁻¹ x"),
        (r"2^{q-1}x", "2^(q−1) x"),
        (r"\sqrt{\frac{2}{n_{in} + n_{out}}}", "√(2/(nᵢₙ+nₒᵤₜ))"),
        (r"\frac{\frac{a}{b}}{c}", "(a/b)/c"),
        (r"\frac{a}{b}^2", "(a/b)²"),
        (r"\frac{1}{p(1-p)}", "1/(p(1−p))"),
        (r"\frac{P(A)}{P(B)}", "P(A)/P(B)"),
        (r"\frac{\sin x}{x} + \sin\frac{x}{2}", "(sin x)/x + sin(x/2)"),
        (r"\frac{\partial L}{\partial w}", "∂L/∂w"),
        (r"\sqrt{2}x + \sqrt{2x} + \sqrt{x^2}", "√2·x + √(2x) + √(x²)"),
        (r"\sqrt[3]{8} + 2\sqrt[5]{x}", "∛8 + 2·⁵√x"),
        (r"{a+b \over 2}", "(a+b)/2"),
    ],
)
def test_one_line_never_loses_a_grouping(latex, expected):
    assert one_line(latex) == expected


@pytest.mark.parametrize(
    ("latex", "expected"),
    [
        (r"\frac{2}{{512}}", "2/512"),
        (r"{0.5}^{{9}}", "0.5⁹"),
        (r"x = {1.2 \times 10^{-5}}", "x = 1.2 × 10⁻⁵"),
        (r"{1.2 \times 10^{-5}}^2", "(1.2 × 10⁻⁵)²"),
        (r"1/{1.2 \times 10^{-5}}", "1/(1.2 × 10⁻⁵)"),
        (r"{-3}^2 - {-3} = {-3}", "(−3)² − (−3) = −3"),
        (r"2{512} + 1{,}024", "2 · 512 + 1,024"),
    ],
)
def test_a_value_in_braces_gets_only_the_brackets_it_needs(latex, expected):
    assert one_line(latex) == expected


@pytest.mark.parametrize(
    ("latex", "expected"),
    [
        (r"n_{\text{in}}\operatorname{Var}(W^{[l]})", "nᵢₙ Var(W^[l])"),
        (r"W\sim\mathcal{N}(0,\sigma_w^2)", "W ~ N(0, σ²_w)"),
        (r"\mathbb{E}[x^2]\le\|x\|_2-|-y|", "𝔼[x²] ≤ ‖x‖₂ − |−y|"),
        (r"\sum_{i=1}^n w_i x_i", "∑ᵢ₌₁ⁿ wᵢxᵢ"),
        (r"\lim_{n\to\infty}(1+x)", "lim_(n→∞) (1 + x)"),
        (r"\hat y, f'(x), W^\top, 90^\circ, 5%", "ŷ, f′(x), Wᵀ, 90°, 5%"),
        (r"x\not\in[0,1)", "x ∉ [0, 1)"),
        (r"\binom{n}{k}p^k", "C(n, k) pᵏ"),
        (r"\begin{bmatrix}1&2\\3&4\end{bmatrix}", "[1, 2; 3, 4]"),
        (r"\begin{cases}x&\text{if }x>0\\0&\text{else}\end{cases}", "{x if x > 0; 0 else}"),
        (r"\ce{2H2 + O2 -> 2H2O}, \ce{SO4^2-}", "2H₂ + O₂ → 2H₂O, SO₄²⁻"),
        (r"{}^{14}\mathrm{C}, 9.8\,\mathrm{m/s^2}", "¹⁴C, 9.8 m/s²"),
        (r"\mystery{a}{b^2}", r"\mystery{a}{b²}"),
    ],
)
def test_everyday_notation_reads_well(latex, expected):
    assert one_line(latex) == expected


PICTURES = {
    r"\sigma = \sqrt{\frac{2}{n_{in}}} \approx {0.0625}": """
             ┌─────
             │  2
        σ =  │ ───  ≈ 0.0625
            ╲│ nᵢₙ
        """,
    r"\sum_{i=1}^{n} \left(\frac{x_i}{2}\right)^2": """
         n  ⎛ xᵢ  ⎞²
         ∑  ⎜ ─── ⎟
        i=1 ⎝  2  ⎠
        """,
    r"\int_0^1 e^{-x^2} dx": """
        1
        ⌠  −x²
        ⎮ e    dx
        ⌡
        0
        """,
    r"A = \begin{pmatrix} 1 & -2 \\ 30 & 4 \end{pmatrix}": """
        A = ⎛  1  −2 ⎞
            ⎝ 30   4 ⎠
        """,
    r"|x| = \begin{cases} x & x \ge 0 \\ -x & \text{その他} \end{cases}": """
              ⎧ x    x ≥ 0
        |x| = ⎨
              ⎩ −x   その他
        """,
    r"\begin{aligned} f(x) &= a + b \\ &\le c \end{aligned}": """
        f(x) = a + b
             ≤ c
        """,
}


@pytest.mark.parametrize("latex", PICTURES)
def test_display_math_is_stacked(latex):
    assert dedent(display(latex)) == dedent(PICTURES[latex]).strip("\n")


def test_a_wide_display_breaks_before_its_relations():
    assert display(r"y = a + b + c = d + e \approx 1", 16) == "  y = a + b + c\n    = d + e ≈ 1"


def test_a_display_that_cannot_break_falls_back_to_one_wrapped_line():
    assert display(r"\frac{a+b+c+d}{2} + x", 14) == "  (a+b+c+d)/2\n  + x"


@pytest.mark.parametrize(
    "latex",
    [r"\frac{1}", "{a", "a}", "x^", "x^1^2", r"\left(a", r"\begin{cases}a", "x\\", "a+" * 9000]
    + [opener * 300 + "x" + closer * 300 for opener, closer in ("{}", "()", (r"\sqrt{", "}"))],
    ids=lambda latex: latex[:16],
)
def test_malformed_or_huge_math_is_shown_as_its_source(latex):
    assert one_line(latex) == latex


def test_deeply_nested_scripts_are_laid_out_at_once():
    assert display("x^{" * 35 + "2" + "}y" * 35, 400).count("y") == 35


def nested(forms, leaves):
    def extend(inner):
        return st.builds(lambda form, a, b: form % {"a": a, "b": b}, forms, inner, inner)

    return st.recursive(leaves, extend, max_leaves=8)


FORMS = [
    *[r"\frac{%(a)s}{%(b)s}", r"\sqrt[%(a)s]{%(b)s}", "{%(a)s}^{%(b)s}", "{%(a)s}_{%(b)s}"],
    *["%(a)s + %(b)s", "%(a)s = %(b)s", "%(a)s %(b)s", r"\left(%(a)s\right) |%(b)s|"],
    *[r"\sum_{%(a)s} %(b)s", r"\binom{%(a)s}{%(b)s}", r"\underbrace{\hat{%(a)s}}_{%(b)s}"],
    r"\begin{cases}%(a)s \\ x & %(b)s\end{cases}",
]
formulas = nested(st.sampled_from(FORMS), st.sampled_from(["x", "2", "-q", "", r"\text{分散}"]))
TOKENS = [
    *"{}^_&()[]|x2+-=,'% \\",
    *[r"\\", r"\frac", r"\sqrt", r"\left", r"\right", r"\text", r"\hat", r"\not", r"\over"],
    *[r"\begin{cases}", r"\end{cases}", r"\quad", r"\int", r"\overset", r"\operatorname"],
]
scrambled = st.lists(st.sampled_from(TOKENS), max_size=12).map("".join)


@given(formulas)
def test_brackets_balance(latex):
    text = one_line(latex)
    assert (text.count("("), text.count("{")) == (text.count(")"), text.count("}"))


@given(formulas | scrambled, st.integers(1, 60))
def test_any_display_fits_the_width(latex, width):
    assert all(width_of(row) <= width for row in render(f"$${latex}$$", width))


def sums_and_products(inner):
    def combine(one, other):
        (a, x), (b, y) = one, other
        return st.sampled_from(
            [
                (rf"\frac{{{a}}}{{{b}}}", x / y),
                (rf"\frac{{{a}}}{{{b}}}\sqrt{{{a}}}", x / y * math.sqrt(x)),
                (rf"\sqrt{{{a}}}\frac{{{a}}}{{{b}}}", math.sqrt(x) * x / y),
                (rf"\frac{{1}}{{{a}}} / \frac{{1}}{{{b}}}", y / x),
                (f"{a} + {b}", x + y),
                (f"{{{a}}}^2", x**2),
            ]
        )

    return st.tuples(inner, inner).flatmap(lambda pair: combine(*pair))


@given(st.recursive(st.sampled_from([("2", 2), ("{3}", 3)]), sums_and_products, max_leaves=6))
def test_one_line_has_the_value_of_the_formula(case):
    latex, value = case
    python = re.sub(r"√(\d)", r"√(\1)", one_line(latex))
    python = re.sub(r"(?<=[\d)²])(?=[(√])", "*", python)
    python = python.translate({ord("√"): "sqrt", ord("²"): "**2", ord("·"): "*"})
    assert eval(python, {"sqrt": math.sqrt}) == pytest.approx(value)
