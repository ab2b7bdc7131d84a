import math
import re

import pytest
from defusedxml import ElementTree
from hypothesis import given, settings
from hypothesis import strategies as st

from initquiz.charts.svg.drawing import to_svg
from initquiz.charts.terminal.drawing import draw
from initquiz.expr.parser import parse
from initquiz.lab.catalogue import experiment_names
from initquiz.lab.chart import Chart, Series
from initquiz.lab.sampling import demo
from initquiz.prose.spans import width_of

CALLS = [
    *(f"{name.replace('-', '_')}()" for name in experiment_names() if name != "ten-layers"),
    "scatter(normal(0, 1, 99999), normal(0, 1, 99999))",
    "box(normal(0, 1, 99999), exp(normal(0, 1, 99999)), 3)",
    "hist(integers(1, 6, 99))",
    "hist(ones(3) / 2)",
    "bars([3, -2])",
]


def bare(call):
    return demo([], parse(call), {}, 1).bare()


def texts(svg):
    found = ElementTree.fromstring(svg).iterfind("{*}text")
    return {text.text: (float(text.get("x")), float(text.get("y"))) for text in found}


def last_points(svg):
    path = ElementTree.fromstring(svg).findall("{*}path")[-1].get("d")
    return [(float(x), float(y)) for x, y in re.findall(r"([\d.]+),([\d.]+)", path)]


@pytest.mark.parametrize("call", CALLS)
def test_it_is_small_and_grey_and_has_only_shapes_and_words(call):
    svg = to_svg(bare(call))
    tags = {element.tag.partition("}")[2] for element in ElementTree.fromstring(svg).iter()}
    assert tags == {"svg", "rect", "path", "text"}
    assert all(re.fullmatch(r"(.)\1\1|(..)\2\2", grey) for grey in re.findall(r'"#(\w+)"', svg))
    assert len(svg) < 40_000


def test_a_point_stands_where_its_ticks_are():
    svg = to_svg(bare("scatter([10, 20, 30], [400, 600, 500])"))
    labels, (_, (x, y), _) = texts(svg), last_points(svg)
    assert (x, y) == pytest.approx((labels["20"][0], labels["600"][1] - 3.85), abs=0.15)


def test_a_log_axis_is_true_between_its_decades():
    svg = to_svg(bare("line([1, 3, 10], log=1)"))
    assert last_points(svg)[1][1] == pytest.approx(texts(svg)["3"][1] - 3.85, abs=0.15)


def test_curves_differ_in_their_dashes_and_a_key_has_their_letters():
    svg = to_svg(bare("line([0, 1], [0, 1], [1, 1], [2, 1])"))
    assert {"A", "B", "C"} <= texts(svg).keys()
    assert len(set(re.findall('dasharray="(.*?)"', svg))) == 2


@pytest.mark.parametrize("kind", ["line", "bars"])
@pytest.mark.parametrize("value", [math.inf, 0])
def test_series_that_leave_the_scale_each_have_a_row_of_arrows(kind, value):
    series = Series("named", (0, 1, 2, 3), (1, 2, value, value))
    svg = ElementTree.fromstring(to_svg(Chart(kind, "", (series, series), log=True).bare()))
    assert len({text.get("y") for text in svg.iterfind("{*}text") if text.text in "↑↓"}) == 2


def test_words_stay_words():
    words = '<script>"&\x00'
    svg = to_svg(Chart("line", words, (Series("", (0, 1), (0, 1)),), x_label="키"))
    assert {'<script>"&\ufffd', "키"} <= texts(svg).keys()


PLOTS = ["line(x, y, x)", "line(y, log=1)", "bars(x, y)", "bars(y, log=1)", "scatter(x, y)"]
PLOTS += ["box(x, y)", "hist(y)"]
NUMBERS = st.one_of(st.floats(), st.floats(-10, 10), st.integers(-5, 50).map(float))


@settings(max_examples=400)
@given(
    call=st.sampled_from([*PLOTS, "named"]),
    pairs=st.lists(st.tuples(NUMBERS, NUMBERS), min_size=1, max_size=6),
    size=st.tuples(st.integers(0, 90), st.integers(0, 30)),
)
def test_any_numbers_are_drawn_on_the_sheet_and_in_the_terminal(call, pairs, size):
    x, y = zip(*pairs, strict=True)
    if call == "named":
        chart = Chart("bars", "", (Series("", x, y),), names=("name",) * len(y)).bare()
    else:
        chart = demo([], parse(call), {"x": x, "y": y}, 0).bare()
    assert [width_of(line) for line in draw(chart, *size)] == [size[0]] * size[1]
    if not chart.is_empty:
        paths = " ".join(re.findall(r' d="(.*?)"', to_svg(chart)))
        places = [float(number) for number in re.split("[Mz ,]|h0", paths) if number]
        assert all(math.isfinite(place) and -1 < place < 330 for place in places)
