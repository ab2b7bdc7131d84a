"""The plots whose values rise from the x axis: curves, points and bars."""

import math
from collections.abc import Sequence
from itertools import groupby

from initquiz.charts import plots
from initquiz.charts.axes import Axis
from initquiz.charts.looks import Look, looks_of
from initquiz.charts.svg.sheet import LINE_HEIGHT, WIDTH, Pen, Point, Scale, Sheet, room_for
from initquiz.lab.chart import Chart

# The size in cells for which the axes are chosen.
COLUMNS, _ROWS = 48, 14
RIGHT = WIDTH - 20
HEIGHT = 160

_MOST_POINTS_TO_MARK = 30
_MOST_LARGE_POINTS = 150
_MARKERS_ON_A_CURVE = 6
_MOST_BARS_TO_MARK = 12
_ARROWS_APART = 12
_WIDEST_KEY = 60


def draw_curves(sheet: Sheet, chart: Chart, top: float) -> float:
    """Curves with letters differ in their dashes, and those with names in their markers.

    Those of a crowd need not be told apart.
    """
    count, is_labelled = len(chart.series), any(series.label for series in chart.series)
    is_lettered, is_crowd = is_labelled and chart.is_bare, count > 1 and not is_labelled
    x, y = _frame_for_points(sheet, chart, top + LINE_HEIGHT * is_lettered)
    key_width = min((x.end - x.start) / count, _WIDEST_KEY)
    for series in chart.series:
        sheet.lines(_runs(_points(series.x, series.theory, x, y)), Pen("theory"))
    for place, (series, look) in enumerate(zip(chart.series, looks_of(chart), strict=True)):
        points = _points(series.x, series.y, x, y)
        runs, shown = _runs(points), list(filter(_is_shown, points))
        if is_lettered:
            left = x.start + place * key_width
            sheet.text((left + 4, top + 2), series.label, style=f"bold {look.style}")
            runs.append([(left + 13, top + 2), (left + key_width - 12, top + 2)])
        sheet.lines(runs, Pen("crowd" if is_crowd else "curve", look.style, place * is_lettered))
        if len(points) <= _MOST_POINTS_TO_MARK and count == 1:
            sheet.dots(shown, Pen("dot", look.style))
        elif look.marker and not chart.is_bare:
            sheet.markers(_spaced(shown, _MARKERS_ON_A_CURVE, place, count), look)
        _point_off_scale(sheet, chart, place, look, points, y)
    return y.start


def draw_points(sheet: Sheet, chart: Chart, top: float) -> float:
    x, y = _frame_for_points(sheet, chart, top)
    for series, look in zip(chart.series, looks_of(chart), strict=True):
        points = list(filter(_is_shown, _points(series.x, series.y, x, y)))
        if len(series.y) <= _MOST_LARGE_POINTS:
            sheet.markers(points, look)
            continue
        sheet.dots(points, Pen("speck", look.style))
        if len(chart.series) > 1 and not chart.is_bare:
            sheet.markers(_spaced(points, _MOST_POINTS_TO_MARK), look)
    return y.start


def draw_bars(sheet: Sheet, chart: Chart, top: float) -> float:
    x_axis, apart = plots.x_of_bars(chart, COLUMNS)
    x, y = frame_for_bars(sheet, chart, x_axis, top)
    count = len(chart.series)
    thickness = 0.75 * (x.at(apart) - x.at(0)) / count
    base = y.start if chart.log else y.place(0)
    for place, (series, look) in enumerate(zip(chart.series, looks_of(chart), strict=True)):
        shift = (place - (count - 1) / 2) * thickness
        tops = [(across + shift, up) for across, up in _points(series.x, series.y, x, y)]
        shown = list(filter(_is_shown, tops))
        bars = (((at - thickness / 2, base), (at + thickness / 2, up)) for at, up in shown)
        sheet.rectangles(bars, Pen("bar", look.style, place * chart.is_bare))
        _point_off_scale(sheet, chart, place, look, tops, y)
        above = [(across, min(up, base) - 7) for across, up in shown]
        if chart.is_bare and above:
            sheet.text(above[0], series.label, style=f"bold {look.style}")
        elif count > 1:
            sheet.markers(_spaced(above, _MOST_BARS_TO_MARK), look)
    sheet.lines([[(x.start, base), (x.end, base)]], Pen("axis"))
    return y.start


def frame_for_bars(sheet: Sheet, chart: Chart, x_axis: Axis, top: float) -> tuple[Scale, Scale]:
    axis = plots.y_of_bars(chart, _ROWS)
    lowest = 0 if plots.is_grounded(chart) else -0.5
    return _frame(sheet, x_axis, Scale(axis, (lowest, axis.cells - 0.5), top + HEIGHT, top))


def _frame_for_points(sheet: Sheet, chart: Chart, top: float) -> tuple[Scale, Scale]:
    y = Scale.of(plots.y_of_points(chart, _ROWS), top + HEIGHT, top)
    return _frame(sheet, plots.x_of_points(chart, COLUMNS), y, has_grid=True)


def _frame(sheet: Sheet, x_axis: Axis, y: Scale, *, has_grid: bool = False) -> tuple[Scale, Scale]:
    x = Scale.of(x_axis, room_for(y.axis.ticks.values()), RIGHT)
    sheet.x_axis(x, y.start, grid_to=y.end if has_grid else None)
    sheet.y_axis(y, x.start, x.end)
    return x, y


def _points(xs: Sequence[float], ys: Sequence[float], x: Scale, y: Scale) -> list[Point]:
    points = zip(map(x.place, xs), map(y.place, ys), strict=False)
    return [point for point in points if math.isfinite(point[0])]


def _is_shown(point: Point) -> bool:
    return math.isfinite(point[1])


def _runs(points: Sequence[Point]) -> list[list[Point]]:
    return [list(run) for is_shown, run in groupby(points, _is_shown) if is_shown]


def _spaced(points: Sequence[Point], most: int, place: int = 0, count: int = 1) -> Sequence[Point]:
    """Every so many. The `count` series take turns, so that those that coincide all show."""
    stride = max(math.ceil(len(points) / most), count if len(points) >= 2 * count else 1)
    return points[-1 - place * stride // count :: -stride]


def _point_off_scale(
    sheet: Sheet, chart: Chart, place: int, look: Look, points: Sequence[Point], y: Scale
) -> None:
    """A row of arrows for each series, with its letter or marker in the place of the second."""
    sign = chart.series[place].label if chart.is_bare else look.marker * (len(chart.series) > 1)
    earlier = chart.series[:place] if sign else ()
    rows_taken = sum(any(math.isinf(y.place(value)) for value in each.y) for each in earlier)
    inset = min(_ARROWS_APART * rows_taken, HEIGHT / 2)
    arrows: list[Point] = []
    for across, up in points:
        if not (math.isfinite(up) or (arrows and abs(across - arrows[-1][0]) < _ARROWS_APART)):
            arrows.append((across, up))
    for number, (across, up) in enumerate(arrows):
        edge, arrow = (y.end + 6 + inset, "↑") if up < 0 else (y.start - 7 - inset, "↓")
        sheet.text((across, edge), sign if sign and number == 1 else arrow, style=look.style)
