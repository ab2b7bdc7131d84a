"""The plots whose values run along the x axis, one row for each: boxes and named bars."""

import math
from collections.abc import Sequence
from itertools import product

from initquiz.charts import plots
from initquiz.charts.axes import Axis
from initquiz.charts.looks import label_of, looks_of, numbers_beside
from initquiz.charts.svg.sheet import (
    LINE_HEIGHT,
    TICK_LABELS_BELOW,
    WIDTH,
    Pen,
    Scale,
    Sheet,
    room_for,
    shortened,
    with_minus_signs,
)
from initquiz.charts.svg.upright import COLUMNS, RIGHT
from initquiz.lab.chart import Chart
from initquiz.prose.spans import Span, as_text

_BOX_ROW, _BOX = 42, 24
_BAR_ROW, _BAR = 26, 16
_THIN_BAR, _THIN_BARS_APART = 11, 4
_BAR_COLUMNS = COLUMNS * 2 // 3
_WIDEST_LABEL = 0.4 * WIDTH


def draw_boxes(sheet: Sheet, chart: Chart, top: float) -> float:
    looks = looks_of(chart)
    labels = [series.label for series in chart.series]
    if not chart.is_bare:
        labels = list(map(label_of, chart.series, looks)) if len(looks) > 1 else [""]
    x, rows = _frame(sheet, plots.x_of_boxes(chart, COLUMNS), labels, top, _BOX_ROW)
    for series, (_, style), middle in zip(chart.series, looks, rows, strict=True):
        if not series.y:
            continue
        low, lower, median, upper, high = map(x.place, series.y)
        above, below = middle - _BOX / 2, middle + _BOX / 2
        caps = [[(end, middle - _BOX / 4), (end, middle + _BOX / 4)] for end in (low, high)]
        sheet.lines([[(low, middle), (high, middle)], *caps], Pen("whisker", style))
        sheet.rectangles([((lower, above), (upper, below))], Pen("box", style))
        sheet.lines([[(median, above + 1), (median, below - 1)]], Pen("median", style))
        outliers = [(round(x.place(value), 1), middle) for value in series.outliers]
        sheet.dots(outliers, Pen("outlier", style))
        sheet.dots(outliers, Pen("hole"))
    return top + _BOX_ROW * len(rows)


def draw_bars(sheet: Sheet, chart: Chart, top: float) -> float:
    bars = list(product(range(len(chart.names)), range(len(chart.series))))
    return (_on_an_axis if chart.is_bare else _with_their_values)(sheet, chart, bars, top)


def _on_an_axis(sheet: Sheet, chart: Chart, bars: Sequence[tuple[int, int]], top: float) -> float:
    labels, looks = [plots.lying_label(chart, *bar) for bar in bars], looks_of(chart)
    x, rows = _frame(sheet, plots.x_of_lying_bars(chart, _BAR_COLUMNS), labels, top, _BAR_ROW)
    is_grouped, zero = len(chart.series) > 1 and any(chart.names), x.place(0)
    for (group, place), middle in zip(bars, rows, strict=True):
        series = chart.series[place]
        if not math.isfinite(end := x.place(series.y[group])):
            sheet.text((zero + 4, middle), "∞", "start")
            continue
        pen = Pen("bar", looks[place].style, place * is_grouped)
        sheet.rectangles([((zero, middle - _BAR / 2), (end, middle + _BAR / 2))], pen)
        sheet.text((max(end, zero) + 4, middle), series.label * is_grouped, "start", "bold")
    return top + _BAR_ROW * len(rows)


def _with_their_values(
    sheet: Sheet, chart: Chart, bars: Sequence[tuple[int, int]], top: float
) -> float:
    """Each name has a line of its own, which leaves a narrow page's width to the bars."""
    looks = looks_of(chart)
    numbers = [numbers_beside(chart.series[place], group, looks[place]) for group, place in bars]
    axis = plots.x_of_lying_bars(chart, _BAR_COLUMNS)
    lengths = [0, *(y for series in chart.series for y in series.y)]
    positions = list(filter(math.isfinite, map(axis.position, lengths)))
    first, last = min(positions), max(positions)
    x = Scale(axis, (first, max(last, first + 1)), 0, WIDTH - room_for(map(as_text, numbers)))
    zero = x.place(0)
    for (group, place), line in zip(bars, numbers, strict=True):
        if label := plots.lying_label(chart, group, place):
            top += LINE_HEIGHT + _THIN_BARS_APART * any((group, place))
            sheet.text((0, top - LINE_HEIGHT / 2 - 1), shortened(label, WIDTH), "start")
        if not math.isfinite(end := x.place(chart.series[place].y[group])):
            end = zero
        sheet.rectangles([((zero, top), (end, top + _THIN_BAR))], Pen("bar", looks[place].style))
        signed = [Span(with_minus_signs(text), style) for text, style in line]
        sheet.write((max(end, zero) + 4, top + _THIN_BAR / 2), signed, "start")
        top += _THIN_BAR + _THIN_BARS_APART
    return top - _THIN_BARS_APART - TICK_LABELS_BELOW  # It has no axis to leave room for.


def _frame(
    sheet: Sheet, axis: Axis, labels: Sequence[str], top: float, row: float
) -> tuple[Scale, list[float]]:
    """The x axis and the labels. Returns the middle of each row too."""
    labels = [shortened(label, _WIDEST_LABEL) for label in labels]
    x = Scale.of(axis, room_for(labels) + 6, RIGHT)
    middles = [top + (place + 0.5) * row for place in range(len(labels))]
    sheet.x_axis(x, top + row * len(labels), grid_to=top)
    for label, middle in zip(labels, middles, strict=True):
        sheet.text((x.start - 6, middle), label, "end", "bold" if len(label) == 1 else "")
    return x, middles
