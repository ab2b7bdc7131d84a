"""Bar charts: upright if the bars are numbered, and lying if they have names."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from initquiz.lab.chart import Chart, Series
from initquiz.prose.spans import Line, Span, cells, fit, width_of
from initquiz.charts.axes import Axis, column_at, horizontal, short, vertical
from initquiz.charts.terminal.canvas import Canvas, Look, framed, gutter_for, off_scale
from initquiz.charts.terminal.curves import draw_curves

_THICKEST = 3
_DIGITS = 3


def draw_upright(chart: Chart, looks: Sequence[Look], width: int, height: int) -> list[Line]:
    xs = sorted({x for series in chart.series for x in series.x if math.isfinite(x)})
    ys = [y for series in chart.series for y in series.y]
    # A log axis has no zero, so its bars rise from a decade below the shortest.
    floor = min((y for y in ys if 0 < y < math.inf), default=1) / 10 if chart.log else 0
    y = vertical([floor, *ys], height - 1, log=chart.log, grounded=True)
    columns = max(width - gutter_for(y, chart.x_label) - 1, 2)
    gap = min((right - left for left, right in pairwise(xs)), default=1)
    x = horizontal(
        xs, columns, whole=all(value % 1 == 0 for value in xs), margin=min(gap, 1e300) / 2
    )
    room = math.floor(min(gap / x.per_cell, columns) + 1e-9)
    if room < len(chart.series):
        return draw_curves(chart, looks, width, height)
    thickness = max(min(room - 1, math.ceil(0.75 * room), 12) // len(chart.series), 1)
    base = 0 if chart.log else round(y.position(0))
    canvas = Canvas(x.cells, y.cells)
    for number, (series, look) in enumerate(zip(chart.series, looks, strict=True)):
        shift = (number - len(chart.series) / 2) * thickness + 0.5
        for place, value in zip(map(x.position, series.x), series.y, strict=True):
            if math.isfinite(place):
                left = column_at(place + shift)
                marked = look if len(looks) > 1 else look._replace(marker="")
                _bar(canvas, range(left, left + thickness), base, value, y, marked)
    for column in range(x.cells):
        canvas.put(column, base, "─", "muted")
    return framed(canvas, x, y, chart.x_label, grounded=True)


def _bar(canvas: Canvas, columns: range, base: int, value: float, y: Axis, look: Look) -> None:
    end, middle = y.position(value), columns[len(columns) // 2]
    if not math.isfinite(end):
        off_scale(canvas, middle, end, y.cells, look.style)
        return
    for column in columns:
        if value > 0:
            canvas.pillar(column, base + 1, end - base - 0.5, look.style)
        elif value < 0:
            canvas.hanging_bar(column, base - 1, base - end - 0.5, look.style)
    if look.marker:
        beyond = min(round(end), base - 1) - 1 if value < 0 else max(round(end), base + 1) + 1
        canvas.put(middle, beyond, look.marker, look.style)


class _LyingBar(NamedTuple):
    label: str
    length: float
    style: str
    figures: Line


def draw_lying(chart: Chart, looks: Sequence[Look], width: int, height: int) -> list[Line]:
    """Each bar has its name before it, and its value and theory's after it."""
    bars = _lying_bars(chart, looks)
    gutter = min(max(cells(bar.label) for bar in bars), width // 2) + 1
    room = max(width - gutter - 1 - max(width_of(bar.figures) for bar in bars), 1)
    longest = max((bar.length for bar in bars if math.isfinite(bar.length)), default=0) or 1
    group = len(chart.series) if any(chart.names) else 1
    gaps = len(bars) // group - 1
    spaced = len(bars) + gaps <= height
    thickness = _THICKEST if spaced and _THICKEST * len(bars) + gaps < height else 1
    rule = Span("│", "muted")
    lines: list[Line] = []
    for number, bar in enumerate(bars):
        if spaced and number and number % group == 0:
            lines.append([Span(" " * gutter), rule])
        filled = round(room * min(1, bar.length / longest))
        ink = Span(("█" if thickness > 1 else "▇") * filled or "▏", bar.style)
        edge = [[Span(" " * gutter), rule, ink]] * (thickness // 2)
        middle = [*fit([Span(bar.label)], gutter - 1), Span(" "), rule, ink, *bar.figures]
        lines += [*edge, middle, *edge]
    spare = height - len(lines)
    return [[]] * (spare // 2) + lines + [[]] * (spare - spare // 2)


def _lying_bars(chart: Chart, looks: Sequence[Look]) -> list[_LyingBar]:
    """A group for each name, which labels its first bar. With no name, the series label them."""
    bars = []
    for index, name in enumerate(chart.names):
        for number, (series, look) in enumerate(zip(chart.series, looks, strict=True)):
            label = name if number == 0 else ""
            if not name and len(chart.series) > 1:
                label = series.label
            figures = _figures(series, index, look)
            bars.append(_LyingBar(label, abs(series.y[index]), look.style, figures))
    return bars


def _figures(series: Series, index: int, look: Look) -> Line:
    marker = "" if series.role == "sample" else f"{look.marker} "
    figures = [Span(f" {marker}{short(series.y[index], _DIGITS)}", look.style)]
    if series.theory and series.role == "sample":
        figures.append(Span(f" ({short(series.theory[index], _DIGITS)})", "muted"))
    return figures
