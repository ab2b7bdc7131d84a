"""Which plot a chart is drawn as, and the axes of each. Every drawing asks here."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import Literal, assert_never

from initquiz.charts.axes import Axis, from_tick_to_tick, horizontal, vertical
from initquiz.lab.chart import LARGEST_DRAWN, Chart, Series
from initquiz.language import tr

Plot = Literal["curves", "points", "upright bars", "lying bars", "histograms", "boxes"]


def plot_for(chart: Chart, columns: int) -> Plot:
    match chart.kind:
        case "line":
            return "curves"
        case "scatter":
            return "points"
        case "box":
            return "boxes"
        case "bars":
            return "lying bars" if chart.names else "upright bars"
        case "hist":
            few = len(chart.series[0].x) < columns
            return "upright bars" if few and _counts_whole_numbers(chart.series) else "histograms"
        case _:
            assert_never(chart.kind)


def _counts_whole_numbers(series: Sequence[Series]) -> bool:
    """Whether a lone histogram has a bin for each whole number, as that of a die has."""
    first = series[0]
    return len(series) == 1 and first.bin_width == 1 and first.x[0] % 1 == 0 and not first.theory


def y_of_points(chart: Chart, rows: int) -> Axis:
    """Of curves too."""
    ys = [y for series in chart.series for y in (*series.y, *series.theory)]
    return vertical(ys, rows, log=chart.log)


def x_of_points(chart: Chart, columns: int) -> Axis:
    xs = [x for series in chart.series for x in series.x]
    if chart.kind == "scatter":
        return from_tick_to_tick(xs, columns)
    return horizontal(xs, columns, whole=all(x % 1 == 0 for x in xs))


def is_grounded(chart: Chart) -> bool:
    """Whether all bars stand on the x axis, which then runs through row 0."""
    return chart.log or not any(y < 0 for series in chart.series for y in series.y)


def y_of_bars(chart: Chart, rows: int) -> Axis:
    """Of a lone histogram too."""
    ys = [y for series in chart.series for y in series.y]
    # A log axis has no zero, so its bars rise from a decade below the shortest.
    floor = min((y for y in ys if 0 < y < math.inf), default=1) / 10 if chart.log else 0
    return vertical([floor, *ys], rows, log=chart.log, grounded=is_grounded(chart))


def x_of_bars(chart: Chart, columns: int) -> tuple[Axis, float]:
    """With the columns from each bar to the next."""
    xs = sorted({x for series in chart.series for x in series.x if math.isfinite(x)})
    gap = min((right - left for left, right in pairwise(xs)), default=1)
    x = horizontal(
        xs, columns, whole=all(x % 1 == 0 for x in xs), margin=min(gap, LARGEST_DRAWN) / 2
    )
    return x, min(gap / x.per_cell, columns)


def x_of_lying_bars(chart: Chart, columns: int) -> Axis:
    return from_tick_to_tick([0, *(y for series in chart.series for y in series.y)], columns)


def lying_label(chart: Chart, group: int, place: int) -> str:
    """Each name has a group of bars, and labels the first. With no name, the series label them."""
    if not chart.names[group] and len(chart.series) > 1:
        return chart.series[place].label
    return chart.names[group] if place == 0 else ""


def x_of_histograms(histograms: Sequence[Series], columns: int) -> Axis:
    ends = [
        end
        for series in histograms
        if series.x
        for end in (series.x[0] - series.bin_width / 2, series.x[-1] + series.bin_width / 2)
    ]
    # With an odd number of columns, the middle of a symmetric histogram has one to itself.
    return horizontal(ends, (columns - 1) | 1, whole=False, margin=0)


def x_of_boxes(chart: Chart, columns: int) -> Axis:
    values = [value for series in chart.series for value in (*series.y, *series.outliers)]
    return from_tick_to_tick(values, columns)


def off_scale_keys(chart: Chart) -> list[str]:
    """What the arrows mean that stand for values with no place on the y axis."""
    values = [y for series in chart.series for y in series.y]
    keys = []
    if any(math.isnan(y) or y == math.inf for y in values):
        keys.append(f"↑ {tr('off the chart')}")
    if chart.log and any(y <= 0 for y in values):
        keys.append(f"↓ {tr('0 or less')}")
    return keys
