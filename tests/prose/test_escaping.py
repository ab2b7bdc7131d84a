import pytest
from hypothesis import given
from hypothesis import strategies as st

from initquiz.prose.escaping import escape
from initquiz.prose.terminal import plain


@pytest.mark.parametrize(
    "text", ["n_in * n_out", "xs[i] < 3 & C# (a|b)", r"C:\Users", "-5 or 1.5!", "a ____ b", "~a@b"]
)
def test_harmless_text_is_left_alone(text):
    assert escape(text) == text


@pytest.mark.parametrize(
    ("text", "escaped"),
    [
        ("$5 [[a]] @{n}", r"\$5 \[[a\]] \@{n}"),
        ("# a\n> b\n\n- c", "\\# a\\\n\\> b\n\n\\- c"),
        ("1. *a*", r"1\. \*a\*"),
    ],
)
def test_deck_syntax_is_protected(text, escaped):
    assert escape(text) == escaped


FRAGMENTS = [*"\\`*_$<>&~[]()@{#-+=|:!.;/ a1分\u3000", "<br>", "&amp;", "<!--", "-->", "    "]
lines = st.lists(st.sampled_from(FRAGMENTS), min_size=1, max_size=10).map("".join)


@given(st.lists(lines.map(lambda line: line.rstrip(" ")).filter(bool), max_size=3).map("\n".join))
def test_escaped_text_is_shown_exactly(text):
    assert plain(escape(text)) == text
