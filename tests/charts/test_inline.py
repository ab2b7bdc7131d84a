import re
from typing import get_args

import pytest
from defusedxml import ElementTree
from hypothesis import given, settings
from hypothesis import strategies as st

from initquiz.charts.svg.inline import to_inline
from initquiz.charts.svg.sheet import Part
from initquiz.expr.parser import parse
from initquiz.lab.chart import Chart, Marker, Series
from initquiz.lab.pins import Pin
from initquiz.lab.sampling import demo
from initquiz.locations import DATA
from tests.charts.test_svg import NUMBERS, PLOTS

CSS = (DATA / "web" / "static" / "charts.css").read_text(encoding="utf-8")
CALLS = [
    "signal(std=answer, width=16)",
    "layer(std=answer)",
    "scale()",
    "bars([3, -2] * answer)",
    "scatter(normal(0, 1, 999), normal(0, answer, 999))",
    "box(exp(normal(0, answer, 999)))",
    "hist(normal(0, answer, 999))",
]


def chart_of(call, yours=None):
    return demo([], parse(call), {"answer": 0.125}, 1, yours=yours)


def figure(chart):
    return ElementTree.fromstring(to_inline(chart))


def words(element):
    return [text.strip() for text in element.itertext()]


def with_class(element, name):
    return [each for each in element.iter() if f"chart-{name}" in each.get("class", "").split()]


@pytest.mark.parametrize("call", CALLS)
def test_it_is_small_and_takes_all_its_looks_from_the_stylesheet(call):
    chart = chart_of(call, yours=0.5)
    elements = list(figure(chart).iter())
    assert not {"style", "script"} & {each.tag for each in elements}
    assert not {"style", "id", "fill", "stroke"} & {key for each in elements for key in each.attrib}
    used = {name for each in elements for name in each.get("class", "").split()}
    assert used <= set(re.findall(r"\.([\w-]+)", CSS))
    assert len(to_inline(chart)) < 30_000


def test_the_stylesheet_knows_every_part_and_has_no_colour_of_its_own():
    assert all(f".chart-{part}" in CSS for part in get_args(Part))
    assert not re.search(r"#\w|rgba?\(|hsla?\(", CSS)


def test_answers_and_a_pinned_run_differ_in_marker_and_colour():
    chart = Pin(chart_of("signal(width=8)"), {}, 1).added_to(chart_of(CALLS[0], yours=0.5))
    (plot,), (legend,) = (with_class(figure(chart), name) for name in ("plot", "legend"))
    shapes = [with_class(plot, colour)[-1].get("d") for colour in ("good", "bad", "violet")]
    assert len(set(shapes)) == 3
    assert [entry[0][-1].get("d") for entry in legend[:3]] == shapes
    assert words(legend) == ["0.125", "yours", "pinned", "theory"]
    assert len(with_class(plot, "theory")) == 2


def test_a_lying_bar_has_its_name_and_its_value_and_theorys():
    series = Series("", (0, 1), (-1.2345, float("inf")), theory=(-1.25, 2))
    shown = words(figure(Chart("bars", "", (series,), names=("down", "up"))))
    assert shown == ["down", "−1.23", "(−1.25)", "up", "∞", "(2)", "(theory)"]


def test_a_histogram_has_its_outline_and_the_marks_that_have_room():
    marks = (Marker("a", 0), Marker("touching", 1e-6), Marker("outside", 99))
    shown = figure(chart_of("scale()")._replace(marks=marks))
    assert {"a", "touching", "outside"} & set(words(shown)) == {"a"}
    assert with_class(with_class(shown, "plot")[0], "theory")


def test_each_curve_that_leaves_the_scale_has_its_own_row_of_arrows():
    series = tuple(Series(name, (0, 1, 2), (1, float("inf"), float("inf"))) for name in "pq")
    shown = figure(Chart("line", "", series).bare())
    assert len({text.get("y") for text in shown.iter("text") if text.text == "↑"}) == 2
    assert "↑ off the chart" in words(shown)


def test_points_that_coincide_are_counted():
    assert "×2" in words(figure(chart_of("scatter([1, 2, 2], [1, 5, 5])")))


def test_a_dense_curve_is_thinned_and_keeps_its_spike():
    ys = tuple(100.0 if x == 7777 else x % 2 for x in range(20_000))
    chart = Chart("line", "", (Series("", tuple(range(20_000)), ys),))
    (curve,) = with_class(figure(chart), "curve")
    heights = re.findall(r",([\d.]+)", curve.get("d"))
    assert (len(heights) < 700, len(set(heights))) == (True, 3)


@pytest.mark.parametrize("kind", ["line", "bars", "named bars", "hist", "scatter", "box"])
def test_a_bare_chart_gives_nothing_away(kind):
    x, y = (1, 2, 3, 4, 5), (0.11, 0.23, 0.37, 0.41, 0.777)
    series = tuple(Series(f"secret{n}", x, y, theory=y, bin_width=1) for n in range(2))
    names = tuple("vwxyz") if kind == "named bars" else ()
    marks = (Marker("secret", 2),)
    chart = Chart(kind.split()[-1], "secret", series, names=names, marks=marks, caption="secret")
    assert "secret" in to_inline(chart)
    assert not re.search(r"secret|theory|0\.777", to_inline(chart.bare()))


def test_words_stay_words():
    text = '"><script>&'
    series = (Series(text, (0, 1), (0, 1)),) * 2
    shown = figure(Chart("bars", text, series, text, names=(text, ""), caption=text, y_label=text))
    assert words(shown).count(text) == 9
    (plot,) = with_class(shown, "plot")
    assert (plot.get("role"), plot.get("aria-label")) == ("img", f"{text}, {text}, {text}")


def test_an_empty_chart_says_so_unless_its_caption_does():
    assert words(figure(Chart("line", "Loss", ()))) == ["Loss", "There is nothing to draw."]
    assert words(figure(Chart("hist", "", (), caption="No std."))) == ["No std."]


@settings(max_examples=100)
@given(
    call=st.sampled_from([*PLOTS, "named"]),
    pairs=st.lists(st.tuples(NUMBERS, NUMBERS), min_size=1, max_size=6),
    is_pinned=st.booleans(),
)
def test_any_numbers_stay_within_the_picture(call, pairs, is_pinned):
    x, y = zip(*pairs, strict=True)
    if call == "named":
        chart = Chart("bars", "", (Series("", x, y),), names=("name",) * len(y))
    else:
        chart = demo([], parse(call), {"x": x, "y": y}, 0)
    shown = figure(Pin(chart, {}, 0).added_to(chart) if is_pinned else chart)
    for view in shown.iterfind("svg/svg[@viewBox]"):
        width, height = map(float, view.get("viewBox").split()[2:])
        for across, up in re.findall(r"([^M ]+),([^ zhM]+)", " ".join(p.get("d") for p in view)):
            assert -1 < float(across) < width + 1
            assert -1 < float(up) < height + 1
