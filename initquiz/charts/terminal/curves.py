"""Line charts and scatter plots."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from initquiz.charts.axes import Axis, cell_at
from initquiz.charts.looks import Look
from initquiz.charts.plots import x_of_points, y_of_points
from initquiz.charts.terminal.canvas import (
    AXIS_ROWS,
    Canvas,
    Point,
    columns_beside,
    framed,
    off_scale,
)
from initquiz.charts.terminal.markers import bends, marked_places
from initquiz.lab.chart import Chart
from initquiz.prose.spans import Line

_ARROW_COLUMNS = 2
_MOST_LARGE_POINTS = 40


def draw_curves(chart: Chart, looks: Sequence[Look], width: int, height: int) -> list[Line]:
    canvas, x, y = _canvas(chart, width, height)
    curves = [_points(x, y, series.x, series.y) for series in chart.series]
    marked = [
        marked_places(points) if look.marker else []
        for points, look in zip(curves, looks, strict=True)
    ]
    _mark(canvas, curves, marked, looks)
    bent = list(map(bends, curves, marked))
    for points, look, shifts in zip(curves, looks, bent, strict=True):
        _point_off_scale(canvas, points, y.cells, look)
        _trace(canvas, _shifted(points, points, shifts), look.style)
    for series, points, shifts in zip(chart.series, curves, bent, strict=True):
        theory = _points(x, y, series.x, series.theory)
        _trace(canvas, _shifted(theory, points, shifts), "muted", dotted=True)
    return framed(canvas, x, y, chart.x_label)


def draw_points(chart: Chart, looks: Sequence[Look], width: int, height: int) -> list[Line]:
    """A few points get a marker each, or their number where they share a cell. More get dots."""
    canvas, x, y = _canvas(chart, width, height)
    for series, look in zip(chart.series, looks, strict=True):
        points = [p for p in _points(x, y, series.x, series.y) if math.isfinite(p[1])]
        is_few = len(points) <= _MOST_LARGE_POINTS
        # Without colour, only a marker tells a later series from the first.
        if is_few or series is not chart.series[0]:
            for cell, count in Counter((cell_at(a), cell_at(b)) for a, b in points).items():
                glyph = str(count) if is_few and 1 < count < 10 else look.marker
                canvas.put(*cell, glyph, look.style)
        else:
            for across, up in points:
                canvas.dot(across, up, look.style)
    return framed(canvas, x, y, chart.x_label)


def _canvas(chart: Chart, width: int, height: int) -> tuple[Canvas, Axis, Axis]:
    y = y_of_points(chart, height - AXIS_ROWS)
    x = x_of_points(chart, columns_beside(y, chart.x_label, width))
    return Canvas(x.cells, y.cells), x, y


def _points(x: Axis, y: Axis, xs: Sequence[float], ys: Sequence[float]) -> list[Point]:
    points = zip(map(x.position, xs), map(y.position, ys), strict=False)
    return [point for point in points if math.isfinite(point[0])]


def _shifted(points: list[Point], curve: list[Point], shifts: list[float]) -> list[Point]:
    """What runs near the curve bends with it, or theory would seem to miss its sample."""
    shifted = []
    for (x, y), (_, on_the_curve), shift in zip(points, curve, shifts, strict=False):
        rows_away = abs(y - on_the_curve)
        shifted.append((x, y + shift * (1 - rows_away / 2) if rows_away < 2 else y))
    return shifted


def _trace(canvas: Canvas, points: list[Point], style: str, *, dotted: bool = False) -> None:
    kept = _thinned(points)
    for start, end in pairwise(kept):
        if math.isfinite(start[1] + end[1]):
            canvas.stroke(start, end, style, dotted=dotted)
    # A point between two that are off the scale is part of no stroke.
    for x, y in () if dotted else kept:
        if math.isfinite(y):
            canvas.dot(x, y, style)


def _thinned(points: list[Point]) -> list[Point]:
    """Without the points that fall on the same dot as the one before."""
    kept = points[:1]
    for x, y in points[1:-1]:
        if not (abs(x - kept[-1][0]) < 0.5 and abs(y - kept[-1][1]) < 0.25):
            kept.append((x, y))
    return kept + points[-1:]


def _mark(
    canvas: Canvas, curves: list[list[Point]], marked: list[list[int]], looks: Sequence[Look]
) -> None:
    markers = []
    for number, (points, places, look) in enumerate(zip(curves, marked, looks, strict=True)):
        for turn, place in enumerate(reversed(places)):
            # Where curves coincide, they take turns to show their marker.
            markers.append(((turn + number) % len(curves), points[place], look))
    for _, (across, up), look in sorted(markers):
        canvas.put(cell_at(across), cell_at(up), look.marker, look.style)


def _point_off_scale(canvas: Canvas, points: list[Point], rows: int, look: Look) -> None:
    if look.marker and points and not any(math.isfinite(up) for _, up in points):
        # Only its marker tells whose arrows they are.
        across, up = points[-1]
        canvas.put(cell_at(across), rows - 1 if up > 0 else 0, look.marker, look.style)
    latest = math.inf
    for across, up in reversed(points):
        if not math.isfinite(up) and abs(across - latest) >= _ARROW_COLUMNS:
            off_scale(canvas, across, up, rows, look.style)
            latest = across
