import pytest
from hypothesis import given
from hypothesis import strategies as st

from initquiz.prose.spans import Span, as_text, width_of
from initquiz.prose.wrapping import wrap


def rows(text, width):
    return [as_text(row) for row in wrap([Span(text)], width)]


@pytest.mark.parametrize(
    ("text", "width", "expected"),
    [
        ("the signal fades away", 10, ["the signal", "fades away"]),
        ("one\n\n  two", 10, ["one", "", "  two"]),
        ("backpropagation", 6, ["backpr", "opagat", "ion"]),
        ("가중치의 분산은 얼마인가", 14, ["가중치의", "분산은", "얼마인가"]),
        ("分散です。次へ", 8, ["分散で", "す。次へ"]),
        ("これは「分散」だ", 8, ["これは", "「分散」", "だ"]),
        ("値は０．０６２５だ", 14, ["値は", "０．０６２５だ"]),
        ("about 1.2 × 10⁻⁵", 12, ["about", "1.2 × 10⁻⁵"]),
        ("", 5, [""]),
    ],
)
def test_lines_break_where_a_reader_expects(text, width, expected):
    assert rows(text, width) == expected


@pytest.mark.parametrize("width", range(8, 30))
def test_japanese_rows_never_start_with_a_closing_mark_or_end_with_an_opening_one(width):
    for row in rows("ニューラルネットワーク（深層）では、「分散」をチェックします。", width):
        assert row[0] not in "。、）」ーュッェ"
        assert row[-1] not in "（「"


def test_inline_math_stays_whole_where_it_fits():
    line = [Span("We need "), Span("n · v = 2", "math"), Span(".")]
    assert wrap(line, 12) == [[Span("We need")], [Span("n · v = 2", "math"), Span(".")]]
    assert [as_text(row) for row in wrap(line, 7)] == ["We need", "n · v =", "2."]


@pytest.mark.parametrize(
    ("before", "gap", "expected"),
    [
        ("答えは", "[分数]", ["答えは", "[分数]"]),
        ("It is ", "[a sum]", ["It is", "[a sum]"]),
        ("答え", "分散です。次へ", ["答え分散で", "す。次へ"]),
    ],
)
def test_a_gap_stays_whole_where_it_fits(before, gap, expected):
    assert [as_text(row) for row in wrap([Span(before), Span(gap, "mark")], 10)] == expected


@given(st.text("ab 分。「산\n1", max_size=60), st.integers(2, 20))
def test_wrapping_fits_the_width_and_loses_only_spaces(text, width):
    wrapped = wrap([Span(text[:9], "bold"), Span(text[9:], "math")], width)
    assert all(width_of(row) <= width for row in wrapped)
    assert "".join(map(as_text, wrapped)).replace(" ", "") == "".join(text.split())
