"""Bar charts: upright if the bars are numbered, and lying if they have names."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from initquiz.charts.axes import Axis, cell_at
from initquiz.charts.looks import Look, numbers_beside
from initquiz.charts.plots import is_grounded, lying_label, x_of_bars, x_of_lying_bars, y_of_bars
from initquiz.charts.terminal.canvas import (
    AXIS_ROWS,
    Canvas,
    columns_beside,
    framed,
    off_scale,
    x_axis,
)
from initquiz.charts.terminal.curves import draw_curves
from initquiz.lab.chart import Chart
from initquiz.prose.spans import Line, Span, cells, fit, width_of

_THICKEST = 3


def draw_upright(chart: Chart, looks: Sequence[Look], width: int, height: int) -> list[Line]:
    grounded = is_grounded(chart)
    y = y_of_bars(chart, height - AXIS_ROWS + grounded)
    x, apart = x_of_bars(chart, columns_beside(y, chart.x_label, width))
    room = math.floor(apart + 1e-9)
    if room < len(chart.series):
        return draw_curves(chart, looks, width, height)
    thickness = max(min(room - 1, math.ceil(0.75 * room), 12) // len(chart.series), 1)
    base = 0 if chart.log else round(y.position(0))
    canvas = Canvas(x.cells, y.cells)
    for number, (series, look) in enumerate(zip(chart.series, looks, strict=True)):
        shift = (number - len(chart.series) / 2) * thickness + 0.5
        for place, value in zip(map(x.position, series.x), series.y, strict=True):
            if math.isfinite(place):
                left = cell_at(place + shift)
                marked = look if len(looks) > 1 else look._replace(marker="")
                _bar(canvas, range(left, left + thickness), base, value, y, marked)
    for column in range(x.cells):
        canvas.put(column, base, "─", "muted")
    return framed(canvas, x, y, chart.x_label, grounded=grounded)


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
    value: float
    style: str
    numbers: Line


def draw_lying(chart: Chart, looks: Sequence[Look], width: int, height: int) -> list[Line]:
    """Each bar has its name before it, and its value and theory's after it."""
    bars = _lying_bars(chart, looks)
    gutter = min(max(cells(bar.label) for bar in bars), width // 2) + 1
    if chart.is_bare:
        return _on_an_axis(bars, x_of_lying_bars(chart, width - gutter), gutter, height)
    room = max(width - gutter - 1 - max(width_of(bar.numbers) for bar in bars), 1)
    longest = max((abs(bar.value) for bar in bars if math.isfinite(bar.value)), default=0) or 1
    group = len(chart.series) if any(chart.names) else 1
    gaps = len(bars) // group - 1
    spaced = len(bars) + gaps <= height
    thickness = _THICKEST if spaced and _THICKEST * len(bars) + gaps < height else 1
    rule = Span("│", "muted")
    lines: list[Line] = []
    for number, bar in enumerate(bars):
        if spaced and number and number % group == 0:
            lines.append([Span(" " * gutter), rule])
        filled = round(room * min(1, abs(bar.value) / longest))
        ink = Span(("█" if thickness > 1 else "▇") * filled or "▏", bar.style)
        edge = [[Span(" " * gutter), rule, ink]] * (thickness // 2)
        middle = [*fit([Span(bar.label)], gutter - 1), Span(" "), rule, ink, *bar.numbers]
        lines += [*edge, middle, *edge]
    spare = height - len(lines)
    return [[]] * (spare // 2) + lines + [[]] * (spare - spare // 2)


def _on_an_axis(bars: Sequence[_LyingBar], x: Axis, gutter: int, height: int) -> list[Line]:
    zero, lines = cell_at(x.position(0)), []
    is_spaced = 2 * len(bars) + AXIS_ROWS <= height
    for bar in bars:
        end = cell_at(min(max(x.position(bar.value), 0), x.cells - 1))
        ink = "▇" * abs(end - zero) if math.isfinite(bar.value) else "∞"
        left = ink if end < zero else ""
        label = [*fit([Span(bar.label)], gutter), Span(left.rjust(zero), bar.style)]
        lines.append([*label, Span("│", "muted"), Span("" if left else ink, bar.style)])
        lines += [[Span(" " * (gutter + zero) + "│", "muted")]] * is_spaced
    return [*lines, *x_axis(x, " " * gutter)]


def _lying_bars(chart: Chart, looks: Sequence[Look]) -> list[_LyingBar]:
    return [
        _LyingBar(
            lying_label(chart, group, place),
            series.y[group],
            look.style,
            numbers_beside(series, group, look),
        )
        for group in range(len(chart.names))
        for place, (series, look) in enumerate(zip(chart.series, looks, strict=True))
    ]
