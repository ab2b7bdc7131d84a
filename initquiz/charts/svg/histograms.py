"""Histograms, one above the other on a shared axis. Each is scaled to its own peak."""

from collections.abc import Iterable

from initquiz.charts.looks import Look, label_of, looks_of
from initquiz.charts.plots import x_of_histograms
from initquiz.charts.svg.sheet import (
    LINE_HEIGHT,
    WIDTH,
    Pen,
    Scale,
    Sheet,
    room_for,
    shortened,
    with_minus_signs,
)
from initquiz.charts.svg.upright import COLUMNS, HEIGHT, RIGHT, frame_for_bars
from initquiz.lab.chart import Chart, Series

_LEAST_PANEL_HEIGHT = 40
_AIR = 6


def draw_histograms(sheet: Sheet, chart: Chart, top: float) -> float:
    """A letter stands beside its histogram, and a name above it."""
    x_axis, looks = x_of_histograms(chart.series, COLUMNS), looks_of(chart)
    if chart.is_bare and len(looks) == 1:
        x, y = frame_for_bars(sheet, chart, x_axis, top)
        _bins(sheet, chart.series[0], looks[0], x, y.start, map(y.place, chart.series[0].y))
        return y.start
    left = room_for(each.label for each in chart.series) + 6 if chart.is_bare else WIDTH - RIGHT
    x = Scale.of(x_axis, left, RIGHT)
    heading = LINE_HEIGHT if len(looks) > 1 and not chart.is_bare else 0
    height = max(HEIGHT / len(looks), _LEAST_PANEL_HEIGHT + heading)
    top += LINE_HEIGHT * bool(chart.marks)
    bottom = top + height * len(looks)
    sheet.x_axis(x, bottom, grid_to=top if chart.is_bare else None)
    for number, (series, look) in enumerate(zip(chart.series, looks, strict=True), 1):
        base, style = top + number * height, f"bold {look.style}"
        _panel(sheet, series, look, x, base, height - _AIR - heading)
        if chart.is_bare:
            sheet.text((x.start - 8, base - height / 2), series.label, "end", style)
        elif heading:
            name = shortened(label_of(series, look), x.end - x.start)
            sheet.text((x.start, base - height + heading - _AIR / 2), name, "start", style)
    _marks(sheet, chart, x, top, bottom)
    return bottom


def _panel(sheet: Sheet, series: Series, look: Look, x: Scale, base: float, peak: float) -> None:
    scale = peak / (max((*series.y, *series.theory), default=0) or 1)
    _bins(sheet, series, look, x, base, (base - share * scale for share in series.y))
    sheet.lines([[(x.start, base), (x.end, base)]], Pen("floor"))
    if series.theory:
        tops = (base - share * scale for share in series.theory)
        sheet.lines([list(zip(map(x.place, series.x), tops, strict=True))], Pen("theory"))


def _bins(
    sheet: Sheet, series: Series, look: Look, x: Scale, base: float, tops: Iterable[float]
) -> None:
    # If all values are equal, their bin has no width.
    half = (x.at(series.bin_width / x.axis.per_cell or 1) - x.at(0)) / 2
    bins = zip(map(x.place, series.x), tops, series.y, strict=True)
    corners = (((at - half, base), (at + half, up)) for at, up, share in bins if share)
    sheet.rectangles(corners, Pen("bin", look.style))


def _marks(sheet: Sheet, chart: Chart, x: Scale, top: float, bottom: float) -> None:
    """One whose label would touch an earlier one is left out."""
    placed: list[float] = []
    room = room_for(mark.label for mark in chart.marks) - _AIR
    for label, value in chart.marks:
        at = x.place(value)
        if x.start <= at <= x.end and all(abs(at - other) >= room for other in placed):
            placed.append(at)
            sheet.lines([[(at, top), (at, bottom)]], Pen("mark"))
            sheet.text((at, top - LINE_HEIGHT / 2), with_minus_signs(label), style="bold")
