import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from initquiz.prose.spans import Span, as_text, fit, printable, width_of


def test_width_is_counted_in_cells():
    assert width_of([Span("분산"), Span(" x̄", "math")]) == 6


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("\x1b[2Jgone", "�[2Jgone"),
        ("a\x9bb\x00\x7f", "a�b��"),
        ("abc\u202edef\u2066", "abcdef"),
        ("half \ud83d", "half �"),
        ("a\r\nb\rc\n", "a\nb\nc\n"),
        ("a\tb", "a   b"),
        (unicodedata.normalize("NFD", "분산"), "분산"),
    ],
)
def test_any_text_is_made_safe_for_a_terminal(text, shown):
    assert printable(text) == shown


def test_a_cut_line_keeps_its_styles_and_ends_in_an_ellipsis():
    line = [Span("He ", "bold"), Span("initialization")]
    assert fit(line, 8) == [Span("He ", "bold"), Span("init…")]
    assert as_text(fit(line, 18)) == "He initialization "


@given(st.lists(st.text("ab 分산\n"), max_size=4), st.integers(0, 12))
def test_a_fitted_line_has_exactly_the_width(texts, width):
    assert width_of(fit([Span(text) for text in texts], width)) == width
