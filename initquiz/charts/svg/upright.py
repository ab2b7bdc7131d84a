"""The plots whose values rise from the x axis: curves, points, bars and histograms."""

import math
from collections.abc import Iterable, Sequence
from itertools import cycle, groupby

from initquiz.charts import plots
from initquiz.charts.axes import Axis
from initquiz.charts.svg.sheet import GREY, LINE_HEIGHT, WIDTH, Point, Scale, Sheet, room_for
from initquiz.lab.chart import Chart, Series

# The size in cells for which the axes are chosen.
COLUMNS, _ROWS = 48, 14
RIGHT = WIDTH - 20
FILLS = (GREY, "#fff", "#555", "#e4e4e4")

_HEIGHT = 160
_LEAST_PANEL_HEIGHT = 40
_DASHES = ("", "6 4", "0.1 3.5", "8 4 0.1 4")
_MOST_POINTS_TO_MARK = 30
_MOST_LARGE_POINTS = 150
_ARROWS_APART = 12
_WIDEST_KEY = 60


def draw_curves(sheet: Sheet, chart: Chart, top: float) -> float:
    """Curves with letters differ in their dashes. Those of a crowd need not be told apart."""
    is_lettered = any(series.label for series in chart.series)
    is_crowd = len(chart.series) > 1 and not is_lettered
    x, y = _frame_for_points(sheet, chart, top + LINE_HEIGHT * is_lettered)
    key_width = min((x.end - x.start) / len(chart.series), _WIDEST_KEY)
    for place, (series, dashes) in enumerate(zip(chart.series, cycle(_DASHES))):
        points = _points(series, x, y)
        runs = [list(run) for is_shown, run in groupby(points, _is_shown) if is_shown]
        if is_lettered:
            left = x.start + place * key_width
            sheet.text((left + 4, top + 2), series.label, bold=True)
            runs.append([(left + 13, top + 2), (left + key_width - 12, top + 2)])
        sheet.lines(runs, width=0.8 if is_crowd else 1.5, dashes=dashes * is_lettered)
        if len(points) <= _MOST_POINTS_TO_MARK and len(chart.series) == 1:
            sheet.dots(filter(_is_shown, points), 4.5)
        _point_off_scale(sheet, points, y, series.label)
    return y.start


def draw_points(sheet: Sheet, chart: Chart, top: float) -> float:
    x, y = _frame_for_points(sheet, chart, top)
    for series in chart.series:
        size = 4.5 if len(series.y) <= _MOST_LARGE_POINTS else 2.2
        sheet.dots(filter(_is_shown, _points(series, x, y)), size)
    return y.start


def draw_bars(sheet: Sheet, chart: Chart, top: float) -> float:
    x_axis, apart = plots.x_of_bars(chart, COLUMNS)
    x, y = _frame(sheet, x_axis, _y_of_bars(chart, top))
    thickness = 0.75 * (x.at(apart) - x.at(0)) / len(chart.series)
    base = y.start if chart.log else y.place(0)
    for number, (series, fill) in enumerate(zip(chart.series, cycle(FILLS))):
        shift = (number - (len(chart.series) - 1) / 2) * thickness
        tops = [(across + shift, up) for across, up in _points(series, x, y)]
        shown = list(filter(_is_shown, tops))
        bars = (((at - thickness / 2, base), (at + thickness / 2, up)) for at, up in shown)
        sheet.rectangles(bars, fill)
        _point_off_scale(sheet, tops, y, series.label)
        for across, up in shown[:1]:
            sheet.text((across, min(up, base) - 7), series.label, bold=True)
    sheet.lines([[(x.start, base), (x.end, base)]])
    return y.start


def draw_histograms(sheet: Sheet, chart: Chart, top: float) -> float:
    """Several stand one above the other, each scaled to its own peak."""
    x_axis = plots.x_of_histograms(chart.series, COLUMNS)
    if len(chart.series) == 1:
        x, y = _frame(sheet, x_axis, _y_of_bars(chart, top))
        _bins(sheet, chart.series[0], x, y.start, map(y.place, chart.series[0].y))
        return y.start
    x = Scale.of(x_axis, room_for(series.label for series in chart.series) + 6, RIGHT)
    height = max(_HEIGHT / len(chart.series), _LEAST_PANEL_HEIGHT)
    bottom = top + height * len(chart.series)
    sheet.x_axis(x, bottom, grid_to=top)
    for number, series in enumerate(chart.series, 1):
        base, scale = top + number * height, (height - 6) / (max(series.y, default=0) or 1)
        _bins(sheet, series, x, base, (base - share * scale for share in series.y))
        sheet.lines([[(x.start, base), (x.end, base)]], width=0.7)
        sheet.text((x.start - 8, base - height / 2), series.label, "end", bold=True)
    return bottom


def _bins(sheet: Sheet, series: Series, x: Scale, base: float, tops: Iterable[float]) -> None:
    # If all values are equal, their bin has no width.
    half = (x.at(series.bin_width / x.axis.per_cell or 1) - x.at(0)) / 2
    bins = zip(map(x.place, series.x), tops, series.y, strict=True)
    sheet.rectangles(((at - half, base), (at + half, up)) for at, up, share in bins if share)


def _y_of_bars(chart: Chart, top: float) -> Scale:
    axis = plots.y_of_bars(chart, _ROWS)
    lowest = 0 if plots.is_grounded(chart) else -0.5
    return Scale(axis, (lowest, axis.cells - 0.5), top + _HEIGHT, top)


def _frame_for_points(sheet: Sheet, chart: Chart, top: float) -> tuple[Scale, Scale]:
    y = Scale.of(plots.y_of_points(chart, _ROWS), top + _HEIGHT, top)
    return _frame(sheet, plots.x_of_points(chart, COLUMNS), y, has_grid=True)


def _frame(sheet: Sheet, x_axis: Axis, y: Scale, *, has_grid: bool = False) -> tuple[Scale, Scale]:
    x = Scale.of(x_axis, room_for(y.axis.ticks.values()), RIGHT)
    sheet.x_axis(x, y.start, grid_to=y.end if has_grid else None)
    sheet.y_axis(y, x.start, x.end)
    return x, y


def _points(series: Series, x: Scale, y: Scale) -> list[Point]:
    points = zip(map(x.place, series.x), map(y.place, series.y), strict=True)
    return [point for point in points if math.isfinite(point[0])]


def _is_shown(point: Point) -> bool:
    return math.isfinite(point[1])


def _point_off_scale(sheet: Sheet, points: Sequence[Point], y: Scale, letter: str) -> None:
    """Arrows at the edge, with the series' letter in the place of the second."""
    arrows: list[Point] = []
    for across, up in points:
        if not (math.isfinite(up) or (arrows and abs(across - arrows[-1][0]) < _ARROWS_APART)):
            arrows.append((across, up))
    for place, (across, up) in enumerate(arrows):
        edge, arrow = (y.end + 6, "↑") if up < 0 else (y.start - 7, "↓")
        sheet.text((across, edge), letter if letter and place == 1 else arrow)
