import pytest
from hypothesis import given
from hypothesis import strategies as st

from initquiz.formats.html.latex import preamble_macros, with_latex_as_html
from initquiz.formats.html.markup import markdown_from_html

PREAMBLE = r"""
\documentclass{article}
\newcommand{\R}{\mathbb{R}} % \newcommand{\R}{wrong}
\newcommand*\term[1]{\textbf{#1}}
\newcommand{\seq}[2][n]{#2_#1}
\newcommand{\hide}[1]{}
\DeclareMathOperator{\tr}{tr}
\def\eps{\varepsilon}
\def\pair#1#2{(#1, #2)}
\def\bi{\begin{itemize}}
\def\loop{\loop\loop}
\begin{document}
"""


def converted(html):
    return markdown_from_html(with_latex_as_html(html, preamble_macros(PREAMBLE)))


@pytest.mark.parametrize(
    ("latex", "markdown"),
    [
        ("What is a prime number?", "What is a prime number?"),
        (r"\textbf{Prime}", "**Prime**"),
        (r"a \emph{b $c$} {\bf d} e \texttt{f\_g}", "a *b $c$* **d** e `f_g`"),
        (r"M\"obius -- ``5\% \&amp; \$2''\dots", r"Möbius – “5% & \$2”…"),
        (r"Gau\ss", "Gauß"),
        (r"\textcolor{red}{a} \unknown{b} \vspace{1cm}c", "a b\n\nc"),
        ("% week 2<br>It is $n$. % so<div>Yes.</div>", "It is $n$. Yes."),
        ("$a % first<br>+ b$", "$a + b$"),
        (r"a<br>b\\c<br><br>d", "a b\\\nc\n\nd"),
        (r"$a&lt;b$ and \(c\): \[d\] $$e$$", "$a<b$ and $c$: $$d$$ $$e$$"),
        (r"\begin{itemize}\item if $2$ \item \textit{no}\end{itemize}", "- if $2$\n- *no*"),
        (r"\begin{enumerate}[(a)]\item a\bi\item b\end{itemize}\end{enumerate}", "1. a\n   - b"),
        (r"\begin{description}\item[Ring] a set\end{description}", "- **Ring** a set"),
        (r"So \begin{equation}a\label{x}\end{equation}", "So $$a$$"),
        (r"\begin{align*}a&amp;=b\\c\end{align*}", r"$$\begin{aligned}a&=b\\c\end{aligned}$$"),
        (
            r"\begin{tabular}{l|l}a&amp;b\\\hline c&amp;$d$\\\hline\end{tabular}",
            "| a | b |\n| --- | --- |\n| c | $d$ |",
        ),
        (r"\verb|5%$| \url{a.org/b%20c}", "`5%$` a.org/b%20c"),
        (r"\begin{verbatim}a % b<br> \(c\)\end{verbatim}", "```\na % b\n \\(c\\)\n```"),
        (r"&lt;b&gt; [sound:a.mp3]", r"\<b> [sound:a.mp3]"),
        (r"$a \text{ if $b$.}$", r"$a \text{ if }b\text{.}$"),
        (r"\begin{theorem}[Euler]It holds.\end{theorem}", "**Euler** It holds."),
        (r"x^2", "$$x^2$$"),
        (r"\frac{a}{b}", r"$$\frac{a}{b}$$"),
        (r"never {closed", "```\nnever {closed\n```"),
        (r"A \term{field} is $\R^2$\hide{no}", r"A **field** is $\mathbb{R}^2$"),
        (r"$\tr\pair a\eps\seq x\seq[i]y$", r"$\operatorname{tr}(a, \varepsilon)x_{n}y_{i}$"),
        (r"\newcommand{\N}{\mathbb N}$\N$", r"$\mathbb N$"),
        (r"$\loop$", r"$\loop$"),
    ],
)
def test_latex_is_prose_with_math_in_it(latex, markdown):
    assert converted(f"[latex]{latex}[/latex]") == markdown


def test_the_tags_for_math_know_the_macros_too_but_code_is_left_alone():
    html = r"[$]\R[/$] [$$]a % b<br>\eps 5%[/$$] <code>[$]\R[/$]</code>"

    assert converted(html) == r"$\mathbb{R}$ $$a \varepsilon 5\%$$ `[$]\R[/$]`"


@pytest.mark.parametrize("opening", ["{", r"\textbf{", r"\bi", "[latex]", r"\def\a{", r"\verb|"])
def test_hostile_nesting_keeps_the_words(opening):
    assert "word" in converted(f"[latex]{opening * 3001} word[/latex]")


PIECES = [*"{}$&[]^ \\", r"\item", r"\textbf", r"\frac", r"\"", r"\verb", r"\sqrt", r"\bi", "a"]
PIECES += [r"\begin{tabular}", r"\end{tabular}", r"\end{itemize}", r"\begin", r"\href", r"\pair"]


@given(st.lists(st.sampled_from(PIECES), max_size=8))
def test_no_mistake_loses_the_words_before_it(pieces):
    assert "some words" in converted(f"[latex]some words {''.join(pieces)}[/latex]")
