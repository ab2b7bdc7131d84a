"""Histograms, one above the other on a shared axis. Each is scaled to its own peak."""

import math
from collections.abc import Sequence

from initquiz.charts.axes import Axis, cell_at
from initquiz.charts.looks import Look, label_of
from initquiz.charts.plots import x_of_histograms, y_of_bars
from initquiz.charts.terminal.canvas import (
    AXIS_ROWS,
    Canvas,
    columns_beside,
    framed,
    x_axis,
)
from initquiz.lab.chart import Chart, Series
from initquiz.prose.spans import Line, Span, cells, fit

_LEAST_ROWS = 2
_ROWS_TO_SPARE_ONE = 6


def draw_histograms(chart: Chart, looks: Sequence[Look], width: int, height: int) -> list[Line]:
    if chart.is_bare and len(chart.series) == 1:
        return _with_a_y_axis(chart, looks[0], width, height)
    panels = _that_fit(list(zip(chart.series, looks, strict=True)), height - AXIS_ROWS)
    labels = [f"{label_of(*panel)} " if len(chart.series) > 1 else "" for panel in panels]
    gutter = min(max(map(cells, labels)), width // 3)
    x = x_of_histograms([series for series, _ in panels], width - gutter)
    rows, spare = divmod(height - AXIS_ROWS, len(panels))
    has_room = spare or rows >= _ROWS_TO_SPARE_ONE
    marks = [_marks(chart, x, gutter)] if chart.marks and has_room else []
    rows, spare = divmod(height - AXIS_ROWS - len(marks), len(panels))
    lines: list[Line] = [[]] * spare
    for (series, look), label in zip(panels, labels, strict=True):
        for row, line in enumerate(_panel(series, look, x, rows), 1):
            lines.append([*fit([Span(label if row == rows else "", look.style)], gutter), *line])
    return [*lines, *x_axis(x, " " * gutter), *marks]


def _with_a_y_axis(chart: Chart, look: Look, width: int, height: int) -> list[Line]:
    (series,) = chart.series
    y = y_of_bars(chart, height - 1)
    x = x_of_histograms(chart.series, columns_beside(y, chart.x_label, width))
    canvas = Canvas(x.cells, y.cells)
    columns_in_a_bin = series.bin_width / x.per_cell or 1
    for column, share in enumerate(_by_column(series, series.y, x)):
        if share:
            canvas.pillar(column, 1, y.position(share * columns_in_a_bin) - 0.5, look.style)
    return framed(canvas, x, y, chart.x_label, grounded=True)


def _that_fit(panels: list[tuple[Series, Look]], rows: int) -> list[tuple[Series, Look]]:
    room = max(rows // _LEAST_ROWS, 2)
    if len(panels) <= room:
        return panels
    return [panels[round(place * (len(panels) - 1) / (room - 1))] for place in range(room)]


def _panel(series: Series, look: Look, x: Axis, rows: int) -> list[Line]:
    canvas = Canvas(x.cells, rows)
    shares = _by_column(series, series.y, x)
    expected = _by_column(series, series.theory, x) if series.theory else []
    # Some air above the peak keeps it apart from what is over it.
    scale = (rows - (0.75 if expected else 0.25)) / (max([*shares, *expected]) or 1)
    for column, share in enumerate(shares):
        if share:
            canvas.pillar(column, 0, share * scale, look.style)
    for column, share in enumerate(expected):
        height = share * scale
        # A cell holds a bar or a dot. Near the top of a bar's cell, the dot rests on that cell.
        if height % 1 > 0.5 and not canvas.is_free(column, math.floor(height)):
            height = math.ceil(height)
        if height > 0.05:
            canvas.dot(column, height - 0.5, "muted")
    return canvas.lines()


def _by_column(series: Series, shares: Sequence[float], x: Axis) -> list[float]:
    """Each bin's share, split among the columns that it covers."""
    columns = [0.0] * x.cells
    half = series.bin_width / x.per_cell / 2
    for centre, share in zip(map(x.position, series.x), shares, strict=True):
        left, right = centre - half, centre + half
        if half < 1e-6:
            columns[min(max(cell_at(centre), 0), x.cells - 1)] += share
            continue
        for column in range(max(cell_at(left), 0), min(cell_at(right) + 1, x.cells)):
            overlap = min(right, column + 0.5) - max(left, column - 0.5)
            columns[column] += share * overlap / (2 * half) if overlap > 1e-6 * half else 0
    return columns


def _marks(chart: Chart, x: Axis, gutter: int) -> Line:
    """Each label ends at its place. One that would touch an earlier one is left out."""
    placed: list[tuple[int, int, str]] = []
    for label, value in chart.marks:
        end = gutter + cell_at(x.position(value)) + 1
        start = end - cells(label)
        if start >= 0 and all(start > right or end < left for left, right, _ in placed):
            placed.append((start, end, label))
    text = ""
    for start, _, label in sorted(placed):
        text += " " * (start - cells(text)) + label
    return [Span(text, "bold")]
