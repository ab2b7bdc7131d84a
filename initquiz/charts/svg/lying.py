"""The plots whose values run along the x axis, one row for each: boxes and named bars."""

import math
from collections.abc import Sequence
from itertools import cycle

from initquiz.charts import plots
from initquiz.charts.axes import Axis
from initquiz.charts.svg.sheet import WIDTH, Scale, Sheet, room_for, shortened
from initquiz.charts.svg.upright import COLUMNS, FILLS, RIGHT
from initquiz.lab.chart import Chart

_BOX_ROW, _BOX = 42, 24
_BAR_ROW, _BAR = 26, 16
_WIDEST_LABEL = 0.4 * WIDTH


def draw_boxes(sheet: Sheet, chart: Chart, top: float) -> float:
    labels = [series.label for series in chart.series]
    x, rows = _frame(sheet, plots.x_of_boxes(chart, COLUMNS), labels, top, _BOX_ROW)
    for series, middle in zip(chart.series, rows, strict=True):
        if not series.y:
            continue
        low, lower, median, upper, high = map(x.place, series.y)
        caps = [[(end, middle - _BOX / 4), (end, middle + _BOX / 4)] for end in (low, high)]
        sheet.lines([[(low, middle), (high, middle)], *caps])
        sheet.rectangles([((lower, middle - _BOX / 2), (upper, middle + _BOX / 2))], FILLS[-1])
        sheet.lines([[(median, middle - _BOX / 2 + 1), (median, middle + _BOX / 2 - 1)]], width=2)
        outliers = [(round(x.place(value), 1), middle) for value in series.outliers]
        sheet.dots(outliers, 5.5)
        sheet.dots(outliers, 3.5, "#fff")
    return top + _BOX_ROW * len(rows)


def draw_bars(sheet: Sheet, chart: Chart, top: float) -> float:
    places = range(len(chart.series))
    bars = [(group, place) for group in range(len(chart.names)) for place in places]
    labels = [plots.lying_label(chart, *bar) for bar in bars]
    x, rows = _frame(sheet, plots.x_of_lying_bars(chart, COLUMNS * 2 // 3), labels, top, _BAR_ROW)
    is_grouped, zero = len(places) > 1 and any(chart.names), x.place(0)
    fills = dict(zip(places, cycle(FILLS if is_grouped else FILLS[:1])))
    for (group, place), middle in zip(bars, rows, strict=True):
        series = chart.series[place]
        if not math.isfinite(end := x.place(series.y[group])):
            sheet.text((zero + 4, middle), "∞", "start")
            continue
        sheet.rectangles([((zero, middle - _BAR / 2), (end, middle + _BAR / 2))], fills[place])
        sheet.text((max(end, zero) + 4, middle), series.label * is_grouped, "start", bold=True)
    return top + _BAR_ROW * len(rows)


def _frame(
    sheet: Sheet, axis: Axis, labels: Sequence[str], top: float, row: float
) -> tuple[Scale, list[float]]:
    """The x axis and the labels. Returns the middle of each row too."""
    labels = [shortened(label, _WIDEST_LABEL) for label in labels]
    x = Scale.of(axis, room_for(labels) + 6, RIGHT)
    middles = [top + (place + 0.5) * row for place in range(len(labels))]
    sheet.x_axis(x, top + row * len(labels), grid_to=top)
    for label, middle in zip(labels, middles, strict=True):
        sheet.text((x.start - 6, middle), label, "end", bold=len(label) == 1)
    return x, middles
