"""Line charts."""

import math
from collections.abc import Sequence
from itertools import pairwise

from initquiz.lab.chart import Chart
from initquiz.prose.spans import Line
from initquiz.charts.axes import Axis, column_at, horizontal, vertical
from initquiz.charts.terminal.canvas import Canvas, Look, Point, framed, gutter_for, off_scale

_AXIS_ROWS = 2
# Markers closer together than this would hide the curve.
_MARKER_COLUMNS = 2
_MARKER_COLUMNS_IF_DENSE = 8


def draw_curves(chart: Chart, looks: Sequence[Look], width: int, height: int) -> list[Line]:
    xs = [x for series in chart.series for x in series.x]
    ys = [y for series in chart.series for y in (*series.y, *series.theory)]
    y = vertical(ys, height - _AXIS_ROWS, log=chart.log)
    columns = max(width - gutter_for(y, chart.x_label) - 1, 2)
    x = horizontal(xs, columns, whole=all(value % 1 == 0 for value in xs))
    canvas = Canvas(x.cells, y.cells)
    curves = [_points(x, y, series.x, series.y) for series in chart.series]
    _mark(canvas, curves, looks, y.cells)
    for points, look in zip(curves, looks, strict=True):
        _trace(canvas, points, look.style)
    for series in chart.series:
        _trace(canvas, _points(x, y, series.x, series.theory), "muted", dotted=True)
    return framed(canvas, x, y, chart.x_label)


def _points(x: Axis, y: Axis, xs: Sequence[float], ys: Sequence[float]) -> list[Point]:
    points = zip(map(x.position, xs), map(y.position, ys), strict=False)
    return [point for point in points if math.isfinite(point[0])]


def _trace(canvas: Canvas, points: list[Point], style: str, *, dotted: bool = False) -> None:
    for start, end in pairwise(_thinned(points)):
        if math.isfinite(start[1] + end[1]):
            canvas.stroke(start, end, style, dotted=dotted)


def _thinned(points: list[Point]) -> list[Point]:
    """Without the points that fall on the same dot as the one before."""
    kept = points[:1]
    for x, y in points[1:-1]:
        if not (abs(x - kept[-1][0]) < 0.5 and abs(y - kept[-1][1]) < 0.25):
            kept.append((x, y))
    return kept + points[-1:]


def _mark(canvas: Canvas, curves: list[list[Point]], looks: Sequence[Look], rows: int) -> None:
    markers = []
    for number, (points, look) in enumerate(zip(curves, looks, strict=True)):
        for turn, point in enumerate(_marked(points)):
            # Where curves coincide, they take turns to show their marker.
            markers.append(((turn + number) % len(curves), point, look))
    for _, (across, up), look in sorted(markers):
        if not math.isfinite(up):
            off_scale(canvas, across, up, rows, look.style)
        elif look.marker:
            canvas.put(column_at(across), round(up), look.marker, look.style)


def _marked(points: list[Point]) -> list[Point]:
    """The last point, and others near the middle of a row: elsewhere a marker bends the curve."""
    marked = points[-1:]
    columns_each = abs(points[-1][0] - points[0][0]) / len(points) if points else 0
    apart = _MARKER_COLUMNS if columns_each > 2 else _MARKER_COLUMNS_IF_DENSE
    for x, y in reversed(points):
        centred = not math.isfinite(y) or abs(y - round(y)) < 0.25
        if centred and abs(x - marked[-1][0]) >= apart:
            marked.append((x, y))
    return marked
