"""Box plots, one above the other on a shared axis."""

import math
from collections.abc import Sequence

from initquiz.charts.axes import Axis, cell_at
from initquiz.charts.looks import Look, label_of
from initquiz.charts.plots import x_of_boxes
from initquiz.charts.terminal.canvas import AXIS_ROWS, Canvas, x_axis
from initquiz.lab.chart import Chart, Series
from initquiz.prose.spans import Line, Span, cells, fit

# For each row, the glyphs of the five values, of the whiskers and of the box's inside.
_TALL = (" ┌┬┐  ─", "├┤│├┤─ ", " └┴┘  ─")
_FLAT = ("├▒┃▒┤─▒",)
# Where two of the five fall in one cell, the one that says more keeps it.
_BY_IMPORTANCE = (2, 1, 3, 0, 4)


def draw_boxes(chart: Chart, looks: Sequence[Look], width: int, height: int) -> list[Line]:
    count = len(chart.series)
    names = map(label_of, chart.series, looks)
    labels = [f"{name} " for name in names] if count > 1 else [""]
    gutter = min(max(map(cells, labels)), width // 3)
    x = x_of_boxes(chart, width - gutter)
    rows = _TALL if count * len(_TALL) + AXIS_ROWS <= height else _FLAT
    lines: list[Line] = []
    for series, look, label in zip(chart.series, looks, labels, strict=True):
        for row, glyphs in enumerate(rows):
            is_middle = row == len(rows) // 2
            name = fit([Span(label if is_middle else "", look.style)], gutter)
            lines.append([*name, *_row(series, x, glyphs, look.style, is_middle=is_middle)])
        lines += [[]] * (rows is _FLAT and 2 * count + AXIS_ROWS <= height)
    return [*lines, *x_axis(x, " " * gutter)]


def _row(series: Series, x: Axis, glyphs: str, style: str, *, is_middle: bool) -> Line:
    canvas = Canvas(x.cells, 1)
    if not series.y:
        return canvas.line(0)
    five, whisker, inside = glyphs[:5], glyphs[5], glyphs[6]
    columns = [cell_at(x.position(value)) for value in series.y]
    for place in _BY_IMPORTANCE:
        canvas.put(columns[place], 0, five[place], style)
    for column in range(columns[0], columns[-1]):
        canvas.put(column, 0, inside if columns[1] < column < columns[3] else whisker, style)
    for position in filter(math.isfinite, map(x.position, series.outliers if is_middle else ())):
        canvas.put(cell_at(position), 0, "○", style)
    return canvas.line(0)
