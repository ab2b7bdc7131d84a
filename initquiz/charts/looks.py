"""How a chart's series are told apart, and what its legend says. Every drawing asks here."""

from typing import NamedTuple

from initquiz.charts.axes import short
from initquiz.charts.plots import Plot, off_scale_keys
from initquiz.lab.chart import Chart, Series
from initquiz.language import tr
from initquiz.prose.spans import Line, Span


class Look(NamedTuple):
    """How one series is told from the others, with and without colour."""

    marker: str
    style: str


class LegendEntry(NamedTuple):
    look: Look
    label: str


PINNED = Look("○", "math")
THEORY = Look("⠂⠂", "muted")
MUTED = Look("", "muted")

_ROLES = {"right": Look("●", "good"), "yours": Look("✗", "bad"), "pinned": PINNED}
_SAMPLES = (Look("●", "accent"), Look("◆", "warning"), Look("■", ""), Look("▲", "good"))
_UNMARKED = Look("", "accent")
_MOST_POINTS_TO_MARK = 6
_DIGITS = 3


def looks_of(chart: Chart) -> list[Look]:
    return [_look(chart, index) for index in range(len(chart.series))]


def _look(chart: Chart, index: int) -> Look:
    series = chart.series[index]
    if series.role in _ROLES:
        return _ROLES[series.role]
    if chart.kind == "line" and not series.label:
        is_sparse = len(chart.series) == 1 and len(series.y) <= _MOST_POINTS_TO_MARK
        return _SAMPLES[0] if is_sparse else _UNMARKED
    if chart.kind in ("hist", "box") or (chart.is_bare and chart.names == ("",)):
        return _SAMPLES[0]
    if chart.names == ("",):
        return _SAMPLES[0] if index == chart.subject else MUTED
    look = _SAMPLES[index % len(_SAMPLES)]
    return look._replace(marker=series.label[0]) if chart.is_bare and series.label else look


def label_of(series: Series, look: Look) -> str:
    """What names a series that has rows of its own."""
    return series.label if series.role == "sample" else f"{look.marker} {series.label}"


def numbers_beside(series: Series, index: int, look: Look) -> Line:
    """What follows a lying bar: its value, and theory's."""
    marker = "" if series.role == "sample" else f"{look.marker} "
    numbers = [Span(f" {marker}{short(series.y[index], _DIGITS)}", look.style)]
    if series.theory and series.role == "sample":
        numbers.append(Span(f" ({short(series.theory[index], _DIGITS)})", "muted"))
    return numbers


def legend_of(chart: Chart, plot: Plot) -> list[LegendEntry]:
    """What the plot does not label by itself."""
    entries = []
    is_lettered = chart.is_bare and plot != "lying bars"
    if plot not in ("histograms", "boxes") and chart.names != ("",) and not is_lettered:
        for series, look in zip(chart.series, looks_of(chart), strict=True):
            if series.label and (plot != "lying bars" or len(chart.series) > 1):
                entries.append(LegendEntry(look, series.label))
    return entries + _keys(chart, plot)


def _keys(chart: Chart, plot: Plot) -> list[LegendEntry]:
    has_theory = any(series.theory for series in chart.series)
    if plot == "lying bars":
        is_shown = has_theory and chart.series[0].role == "sample"
        return [LegendEntry(MUTED, f"({tr('theory')})")] if is_shown else []
    keys = [LegendEntry(MUTED, key) for key in off_scale_keys(chart)]
    if has_theory and plot != "upright bars":
        keys.append(LegendEntry(THEORY, tr("theory")))
    return keys
