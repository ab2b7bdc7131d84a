import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from initquiz.charts.terminal.drawing import draw
from initquiz.expr.parser import parse
from initquiz.lab.catalogue import experiment_names, find_experiment
from initquiz.lab.chart import Chart, Series
from initquiz.lab.sampling import demo
from initquiz.prose.spans import as_text, width_of

SIZES = [(38, 10), (52, 17), (80, 28)]


def demo_chart(text, answer=0.125, yours=None):
    return demo([], parse(text), {"answer": answer}, 1, yours=yours)


def picture(chart, width=38, height=10):
    lines = draw(chart, width, height)
    assert [width_of(line) for line in lines] == [width] * height
    return [as_text(line) for line in lines]


def row_with(text, rows):
    return next(row for row in rows if text in row)


@pytest.mark.parametrize("name", [name for name in experiment_names() if name != "ten-layers"])
def test_every_experiment_fits_without_a_cut(name):
    chart = find_experiment(name).run().chart
    for size in SIZES:
        rows = picture(chart, *size)
        assert rows[0].startswith(chart.title)
        assert "…" not in "".join(rows)
        assert any("│" in row or "┬" in row for row in rows)


def test_the_two_answers_differ_in_marker_and_colour():
    lines = draw(demo_chart("signal(std=answer, width=128)", yours=2 / 128), 38, 10)
    styles = {(m, span.style) for line in lines for span in line for m in "●✗" if m in span.text}
    assert styles == {("●", "good"), ("✗", "bad")}
    assert as_text(lines[-1]).startswith("● 0.125  ✗ yours")


@pytest.mark.parametrize(("size", "low"), [((38, 10), "1e-6"), ((80, 28), "1e-12")])
def test_a_point_stands_on_the_row_of_its_tick(size, low):
    rows = picture(Chart("line", "", (Series("", (0, 1), (1, float(low))),), log=True), *size)
    assert "●" in row_with(" 1 ┤", rows)
    assert "●" in row_with(f"{low} ┤", rows)


def test_zero_and_overflow_are_arrows_that_the_legend_explains():
    chart = Chart("line", "", (Series("", (0, 1, 2), (0, 1, math.inf)),), log=True)
    rows = picture(chart)
    assert "↑" in rows[0]
    assert "↓" in rows[-4]
    assert rows[-1].startswith("↑ too large  ↓ 0 or less")


def test_a_caption_is_shown_in_full_below_the_plot():
    chart = demo_chart("signal(std=answer, width=128)", yours=-1)
    assert " ".join(" ".join(picture(chart)).split()).endswith(chart.caption)


def test_each_face_of_a_die_has_a_bar_and_a_tick():
    rows = picture(demo_chart("hist(integers(1, 6, 6000))"))
    assert rows[-1].split() == list("123456")
    assert len(rows[-3].split("│")[-1].split("┤")[-1].split()) == 6


def test_histograms_share_one_axis():
    rows = picture(demo_chart("hist(uniform(-answer, answer, 20000))", answer=2, yours=1))
    right, yours = (row_with(label, rows).count("█") for label in ("● 2", "✗ yours"))
    assert yours == pytest.approx(right / 2, abs=2)


def test_both_ends_of_a_histogram_get_their_tick():
    ticks = picture(find_experiment("saturation").run().chart)[-1].split()
    assert (ticks[0], ticks[-1]) == ("-1", "1")


def test_negative_bars_hang_from_the_zero_line():
    rows = picture(demo_chart("bars(array(3, -3))"))
    zero = rows.index(row_with(" 0 ┤", rows))
    assert rows[zero - 1].index("█") < rows[zero + 1].index("█")


def test_wide_characters_are_kept_whole_and_control_characters_are_not_sent():
    series = Series("あなたの答え", (0, 1), (1, 2))
    text = "\n".join(picture(Chart("line", "층별 신호\x1b[2J", (series,), x_label="레이어")))
    assert all(words in text for words in ("あなたの答え", "층별 신호", "레이어 0"))
    assert "\x1b" not in text


NUMBERS = st.one_of(st.floats(), st.floats(-10, 10), st.integers(-5, 50).map(float))


@settings(max_examples=300)
@given(
    kind=st.sampled_from(["line", "bars"]),
    curves=st.lists(st.lists(st.tuples(NUMBERS, NUMBERS), min_size=1, max_size=6), max_size=2),
    log=st.booleans(),
    size=st.tuples(st.integers(0, 90), st.integers(0, 30)),
)
def test_any_numbers_fill_any_size(kind, curves, log, size):
    series = tuple(Series("a", *zip(*points, strict=True)) for points in curves)
    assert len(picture(Chart(kind, "title", series, "x", log), *size)) == size[1]


@settings(max_examples=150)
@given(
    call=st.sampled_from(
        [
            "hist(normal(0, answer, 99))",
            "hist(answer + integers(1, 6, 99))",
            "hist(answer * ones(3))",
            "variance_check(std=answer, n_in=4, n_out=4)",
            "relu_moments(std=answer, draws=9)",
            "signal(std=answer, width=4, depth=40)",
        ]
    ),
    answer=st.floats(0, 1e12),
    yours=st.none() | NUMBERS,
    size=st.tuples(st.integers(0, 90), st.integers(0, 30)),
)
def test_any_answer_fills_any_size(call, answer, yours, size):
    assert len(picture(demo_chart(call, answer, yours), *size)) == size[1]


@pytest.mark.parametrize("width", range(30, 46))
def test_marks_never_touch(width):
    marks = picture(find_experiment("distributions").run().chart, width, 17)
    assert {"-σ", "σ", "B"} <= set(row_with("σ", marks).split()) <= {"-B", "-σ", "σ", "B"}
