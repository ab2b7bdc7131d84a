"""Histograms, one above the other on a shared axis. Each is scaled to its own peak."""

import math
from collections.abc import Sequence

from initquiz.lab.chart import Chart, Series
from initquiz.prose.spans import Line, Span, cells, fit
from initquiz.charts.axes import Axis, column_at, horizontal
from initquiz.charts.terminal.canvas import Canvas, Look, x_axis

_AXIS_ROWS = 2
_LEAST_ROWS = 2
_ROWS_TO_SPARE_ONE = 6


def draw_histograms(chart: Chart, looks: Sequence[Look], width: int, height: int) -> list[Line]:
    panels = _that_fit(list(zip(chart.series, looks, strict=True)), height - _AXIS_ROWS)
    labels = [_label(series, look) if len(chart.series) > 1 else "" for series, look in panels]
    gutter = min(max(map(cells, labels)), width // 3)
    ends = [
        end
        for series, _ in panels
        if series.x
        for end in (series.x[0] - series.bin_width / 2, series.x[-1] + series.bin_width / 2)
    ]
    # With an odd number of columns, the middle of a symmetric histogram has one to itself.
    x = horizontal(ends, (width - gutter - 1) | 1, whole=False, margin=0)
    rows, spare = divmod(height - _AXIS_ROWS, len(panels))
    has_room = spare or rows >= _ROWS_TO_SPARE_ONE
    marks = [_marks(chart, x, gutter)] if chart.marks and has_room else []
    rows, spare = divmod(height - _AXIS_ROWS - len(marks), len(panels))
    lines: list[Line] = [[]] * spare
    for (series, look), label in zip(panels, labels, strict=True):
        for row, line in enumerate(_panel(series, look, x, rows), 1):
            lines.append([*fit([Span(label if row == rows else "", look.style)], gutter), *line])
    return [*lines, *x_axis(x, " " * gutter), *marks]


def _label(series: Series, look: Look) -> str:
    return f"{series.label} " if series.role == "sample" else f"{look.marker} {series.label} "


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
            columns[min(max(column_at(centre), 0), x.cells - 1)] += share
            continue
        for column in range(max(column_at(left), 0), min(column_at(right) + 1, x.cells)):
            overlap = min(right, column + 0.5) - max(left, column - 0.5)
            columns[column] += share * overlap / (2 * half) if overlap > 1e-6 * half else 0
    return columns


def _marks(chart: Chart, x: Axis, gutter: int) -> Line:
    """Each label ends at its place. One that would touch an earlier one is left out."""
    placed: list[tuple[int, int, str]] = []
    for label, value in chart.marks:
        end = gutter + column_at(x.position(value)) + 1
        start = end - cells(label)
        if start >= 0 and all(start > right or end < left for left, right, _ in placed):
            placed.append((start, end, label))
    text = ""
    for start, _, label in sorted(placed):
        text += " " * (start - cells(text)) + label
    return [Span(text, "bold")]
