import re
from html import unescape

import pytest

from initquiz.prose.html import to_html
from initquiz.prose.inspection import unknown_macros
from initquiz.prose.terminal import plain, render


def on_paper(markdown):
    return "".join(unescape(re.sub("<[^>]*>", "", to_html(markdown))).split())


@pytest.mark.parametrize(
    ("math", "terminal", "paper"),
    [
        (r"f(k) = 1 \textrm{ for every $k$}", "f(k) = 1 for every k", "f(k)=1foreveryk"),
        (r"\mathop{\textrm{maximize~}}_{y} g(y)", "maximize_y g(y)", "maximizeyg(y)"),
        (r"t\textrm{-test}", "t-test", "t-test"),
        (r"L\hbox{-}norm", "L-norm", "L-norm"),
        (r"\text{{4} cm, 5\% \{a\}}", "4 cm, 5% {a}", "4cm,5%{a}"),
        (r"\qty{a+b} \qty(c)", "{a + b}(c)", "{a+b}(c)"),
        (r"\dv{f}{x}", "df/dx", "dfdx"),
        (r"\pdv[2]{f}{x}", "∂²f/∂x²", "∂2f∂x2"),
        (r"\SI{3}{m/s}", "3 m/s", "3m/s"),
        (r"\qty{2e3}{\kilo\gram\metre\per\second\squared}", "2 × 10³ kg m/s²", "2×103kgm/s2"),
        (r"\mathcal{A} \cup \mathcal{B}", "A ∪ B", "𝒜∪ℬ"),
        (r"\abs{x} \in \R \label{a}", "|x| ∈ ℝ", "|x|∈ℝ"),
        (r"\ce{H2O}", "H₂O", "H₂O"),
        ("5% + x", "5% + x", "5%+x"),
    ],
)
@pytest.mark.parametrize("dollars", ["$", "$$"])
def test_no_macro_is_left_in_the_terminal_or_on_paper(math, terminal, paper, dollars):
    markdown = dollars + math + dollars
    assert (plain(markdown), on_paper(markdown), unknown_macros(markdown)) == (terminal, paper, [])


@pytest.mark.parametrize(
    ("math", "letters"),
    [
        (r"{\bf R}x", "𝐑x"),
        (r"\boldsymbol\beta", "𝜷"),
        (r"\mathbf{A2} \bm{\nabla}", "𝐀𝟐𝜵"),
        (r"\mathbb R \mathcal{AB} \mathfrak{CD}", "ℝ𝒜ℬℭ𝔇"),
    ],
)
def test_an_alphabet_needs_no_support_for_mathvariant(math, letters):
    assert on_paper(f"${math}$") == letters


def test_bold_words_are_bold_on_paper():
    assert '<mtext style="font-weight:bold">분산</mtext>' in to_html(r"$\textbf{분산}$")


def test_the_old_switch_to_bold_lasts_to_the_end_of_its_group():
    (line,) = render(r"${\bf R}x$", 20)
    assert [(span.text, "bold" in span.style) for span in line] == [("R", True), ("x", False)]


def test_an_export_needs_no_package():
    assert to_html(r"$\dv{f}{x}$", math="tex") == r"<p>\(\frac{df}{dx}\)</p>"


def test_words_keep_their_spaces_on_paper():
    assert "<mtext>4\xa0cm</mtext>" in to_html(r"$\text{{4} cm}$")
