import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from initquiz.prose.blocks import lay_out
from initquiz.prose.spans import Span, as_text, printable, width_of
from initquiz.prose.terminal import plain, render

FRAGMENTS = [
    *"ab1 \n*_`$\\[]()<>#-+=|~&.:!分산。\x1b\t\u3000",
    *["\n\n", "> ", "- ", "1. ", "**", "$$", "$x^2$", "```", "    ", "<br>", "<u>", "</u>"],
    *["<sub>", "</sub>", "<!--", "-->", r"\frac{a}{b}", "|a|b|\n|-|-|\n", "![a](b)", "&#x202e;"],
]
markdown = st.lists(st.sampled_from(FRAGMENTS), max_size=20).map("".join)


def shown(text, width=40):
    return [as_text(row) for row in render(text, width)]


@pytest.mark.parametrize(
    "text",
    [
        "xs[i], [red], [/b] and [/",
        "W^[l](x) and f[i](2)",
        "[l]: layer",
        "It costs $5 and $10, or $5-$10.",
        "n_in * n_out and a_1 ... b_2",
        "<div onclick=x>List<T></div> and a lone <u>",
    ],
)
def test_text_that_only_looks_like_markup_is_shown_as_written(text):
    assert plain(text) == text
    assert render(text, 80) == [[Span(text)]]


@pytest.mark.parametrize(
    ("text", "spans"),
    [
        ("**분산(variance)**은", [("분산(variance)", "bold"), ("은", "")]),
        ("この**「分散」**は", [("この", ""), ("「分散」", "bold"), ("は", "")]),
        ("*$x$*의", [("x", "italic math"), ("의", "")]),
        ("~~a~~<u>b</u>`c`", [("a", "strike"), ("b", "underline"), ("c", "code")]),
        (r"<mark>\[…\]</mark>", [("[…]", "mark")]),
        ("<mark>$n!$</mark>", [("n!", "mark math")]),
        (r"$2\mathbf{v}$", [("2", "math"), ("v", "bold math")]),
        ("# Title", [("Title", "heading")]),
        ("[He](https://example.org)", [("He", "link"), (" (https://example.org)", "muted")]),
        ("![A bell curve](bell.png)", [("[Image: A bell curve]", "muted")]),
    ],
)
def test_markup_becomes_roles(text, spans):
    assert render(text, 80) == [spans]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("one\ntwo\n\n\nthree", "one two\n\nthree"),
        ("分散は\n小さい", "分散は小さい"),
        ("**分散**\n*です*", "分散です"),
        ("분산은\n작다", "분산은 작다"),
        ("a<br>b<br><br>\nc", "a\nb\n\nc"),
        ("H<sub>2</sub>O, x<sup>2</sup>, 2<sup>1/q</sup>", "H₂O, x², 2^(1/q)"),
        ("a <!-- no --> b\n\n<!--\n- no\n\nno\n-->\nc", "a b\n\nc"),
        (r"So $$\frac{a}{b}$$ holds", "So a/b holds"),
        ("$$\na\n+ b\n$$", "a + b"),
        ("`$x$` and \\$y$", "$x$ and $y$"),
        ("```\n---\n## not a card\n```", "---\n## not a card"),
        ("|a|b|\n|-|-|\n|1|2|", "a | b\n1 | 2"),
    ],
)
def test_plain_text_says_what_the_markdown_says(text, expected):
    assert plain(text) == expected


def test_lists_quotes_and_code_hang_from_their_markers():
    text = "- one two three four\n  - inner\n\n9. a\n10. b\n\n> quoted words go\n\n    x = 1\n---"
    assert shown(text, 16) == [
        *["• one two three", "  four", "  ◦ inner", ""],
        *[" 9. a", "10. b", ""],
        *["│ quoted words", "│ go", ""],
        *["  x = 1", "", "─" * 16],
    ]


def test_display_math_is_stacked_inside_a_paragraph_or_a_quote():
    rows = [row.rstrip() for row in shown(r"> So $$\frac{a}{b}$$ holds")]
    assert rows == ["│ So", "│", "│    a", "│   ───", "│    b", "│", "│ holds"]


def test_a_table_wraps_its_widest_column_and_then_turns_into_records():
    table = "| Name | Use | n |\n|-|-|-:|\n| He | deep ReLU networks | 12 |"
    assert shown(table, 21) == [
        "Name   Use          n",
        "────   ─────────   ──",
        "He     deep ReLU   12",
        "       networks",
    ]
    assert shown(table, 14) == ["Name: He", "Use: deep ReLU", "networks", "n: 12"]


@pytest.mark.parametrize("text", ["> " * 500 + "deep", "*a " * 40_000 + "deep"], ids=len)
def test_markdown_past_the_limits_is_shown_as_its_source(text):
    assert plain(text) == text


def test_a_card_without_markup_loads_no_parser():
    program = (
        "import sys; from initquiz.prose.terminal import plain, render;"
        "render('Is n_in in xs[i]?', 9); plain('One.\\nTwo.');"
        "assert not {'markdown_it', 'pylatexenc'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0


@given(markdown, st.integers(1, 30))
def test_any_markdown_fits_the_width_and_is_safe(text, width):
    rows = render(text, width)
    assert all(width_of(row) <= width for row in rows)
    assert all("\n" not in (line := as_text(row)) and "\x1b" not in line for row in rows)
    assert not rows or as_text(rows[-1]).strip(" ")


@given(markdown)
def test_the_shortcut_for_simple_cards_agrees_with_the_parser(text):
    assert plain(text) == "\n".join(map(as_text, lay_out(printable(text), None, names_files=True)))
