"""A chart as lines of text: its title, its plot, its legend and its caption."""

import math
from collections.abc import Callable, Sequence

from initquiz.lab.chart import Chart, Series
from initquiz.language import tr
from initquiz.prose.spans import Line, Span, fit, merged, printable, width_of
from initquiz.prose.wrapping import wrap
from initquiz.charts.terminal.bars import draw_lying, draw_upright
from initquiz.charts.terminal.canvas import Look
from initquiz.charts.terminal.curves import draw_curves
from initquiz.charts.terminal.histograms import draw_histograms

Plot = Callable[[Chart, Sequence[Look], int, int], list[Line]]

_LEAST_WIDTH = 16
_LEAST_PLOT_ROWS = 5
_WIDEST_X_LABEL = 9
# With fewer rows for each histogram, theory's outline would only blur the bars.
_ROWS_TO_OUTLINE = 8

_ANSWERS = {"right": Look("●", "good"), "yours": Look("✗", "bad")}
_SAMPLES = (Look("●", "accent"), Look("◆", "warning"), Look("■", ""), Look("▲", "good"))
_ONE_OF_A_CROWD = Look("", "accent")


def draw(chart: Chart, width: int, height: int) -> list[Line]:
    """Exactly `height` lines of exactly `width` cells."""
    lines = _parts(_as_plain_text(chart), width, height)[:height]
    return [merged(fit(line, width)) for line in lines + [[]] * (height - len(lines))]


def _parts(chart: Chart, width: int, height: int) -> list[Line]:
    caption = wrap([Span(chart.caption, "warning")], max(width, 2)) if chart.caption else []
    top = [[Span(chart.title, "bold")]] if chart.title else []
    if not any(series.y for series in chart.series) or width < _LEAST_WIDTH:
        return top + caption
    plot = _plot_for(chart, width)
    if plot is draw_histograms and height < _ROWS_TO_OUTLINE * len(chart.series):
        chart = chart._replace(series=tuple(each._replace(theory=()) for each in chart.series))
    looks = [_look(chart, index) for index in range(len(chart.series))]
    legend = _legend(chart, looks, plot, width)
    if top and legend and (spare := width - width_of(top[0] + legend)) >= 4:
        top, legend = [[*top[0], Span(" " * spare), *legend]], []
    bottom = [legend] if legend else []
    if width_of([Span(chart.x_label)]) > _WIDEST_X_LABEL:
        indent = max(width - width_of([Span(chart.x_label)]), 0)
        bottom.insert(0, [Span(" " * indent + chart.x_label, "muted")])
        chart = chart._replace(x_label="")
    rows = height - len(top) - len(bottom)
    if rows < _LEAST_PLOT_ROWS:
        return top + caption
    caption = caption[: rows - _LEAST_PLOT_ROWS]
    return top + plot(chart, looks, width, rows - len(caption)) + bottom + caption


def _as_plain_text(chart: Chart) -> Chart:
    return chart._replace(
        title=printable(chart.title),
        x_label=printable(chart.x_label),
        caption=printable(chart.caption),
        names=tuple(map(printable, chart.names)),
        series=tuple(series._replace(label=printable(series.label)) for series in chart.series),
    )


def _plot_for(chart: Chart, width: int) -> Plot:
    if chart.kind == "line":
        return draw_curves
    if chart.kind == "bars":
        return draw_lying if chart.names else draw_upright
    few = len(chart.series[0].x) < width - _WIDEST_X_LABEL
    return draw_upright if few and _counts_whole_numbers(chart.series) else draw_histograms


def _counts_whole_numbers(series: Sequence[Series]) -> bool:
    """Whether a lone histogram has a bin for each whole number, as that of a die has."""
    first = series[0]
    return len(series) == 1 and first.bin_width == 1 and first.x[0] % 1 == 0 and not first.theory


def _look(chart: Chart, index: int) -> Look:
    series = chart.series[index]
    if series.role in _ANSWERS:
        return _ANSWERS[series.role]
    if chart.kind == "line" and len(chart.series) > 1 and not series.label:
        return _ONE_OF_A_CROWD
    if chart.kind == "hist":
        return _SAMPLES[0]
    if chart.names == ("",):
        return _SAMPLES[0] if index == chart.subject else Look("", "muted")
    return _SAMPLES[index % len(_SAMPLES)]


def _legend(chart: Chart, looks: Sequence[Look], plot: Plot, width: int) -> Line:
    """What the plot does not label by itself, for as far as there is room."""
    entries = []
    if plot is not draw_histograms and chart.names != ("",):
        for series, look in zip(chart.series, looks, strict=True):
            if series.label and (plot is not draw_lying or len(looks) > 1):
                entries.append(Span(f"{look.marker} {series.label}", look.style))
    entries += [Span(text, "muted") for text in _keys(chart, plot)]
    legend: Line = []
    for entry in entries:
        longer = [*legend, Span("  "), entry] if legend else [entry]
        if width_of(longer) <= width or entry.style != "muted":
            legend = longer
    return legend


def _keys(chart: Chart, plot: Plot) -> list[str]:
    theory = any(series.theory for series in chart.series)
    if plot is draw_lying:
        return [f"({tr('theory')})"] if theory and chart.series[0].role == "sample" else []
    values = [y for series in chart.series for y in series.y]
    keys = []
    if any(math.isnan(y) or y == math.inf for y in values):
        keys.append(f"↑ {tr('too large')}")
    if chart.log and any(y <= 0 for y in values):
        keys.append(f"↓ {tr('0 or less')}")
    if theory and plot is not draw_upright:
        keys.append(f"⠂⠂ {tr('theory')}")
    return keys
