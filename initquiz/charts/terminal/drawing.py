"""A chart as lines of text: its title, its plot, its legend and its caption."""

from collections.abc import Callable, Sequence

from initquiz.charts.looks import Look, legend_of, looks_of
from initquiz.charts.plots import Plot, plot_for
from initquiz.charts.terminal.bars import draw_lying, draw_upright
from initquiz.charts.terminal.boxes import draw_boxes
from initquiz.charts.terminal.curves import draw_curves, draw_points
from initquiz.charts.terminal.histograms import draw_histograms
from initquiz.lab.chart import Chart
from initquiz.prose.spans import Line, Span, as_text, cells, fit, merged, printable, width_of
from initquiz.prose.wrapping import wrap

_DRAWERS: dict[Plot, Callable[[Chart, Sequence[Look], int, int], list[Line]]] = {
    "curves": draw_curves,
    "points": draw_points,
    "upright bars": draw_upright,
    "lying bars": draw_lying,
    "histograms": draw_histograms,
    "boxes": draw_boxes,
}

_LEAST_WIDTH = 16
_LEAST_PLOT_ROWS = 5
_WIDEST_X_LABEL = 9
# With fewer rows for each histogram, theory's outline would only blur the bars.
_ROWS_TO_OUTLINE = 8
_PLAIN_WIDTH, _PLAIN_HEIGHT = 64, 16
_PLAIN_ROWS_EACH = 4


def draw(chart: Chart, width: int, height: int) -> list[Line]:
    """Exactly `height` lines of exactly `width` cells."""
    lines = _parts(_as_plain_text(chart), width, height)[:height]
    return [merged(fit(line, width)) for line in lines + [[]] * (height - len(lines))]


def as_plain_lines(chart: Chart) -> list[str]:
    """For output that is read line by line, and has neither colours nor a size."""
    stacked = len(chart.series) if chart.kind in ("hist", "box") else 1
    lines = draw(chart, _PLAIN_WIDTH, max(_PLAIN_HEIGHT, _PLAIN_ROWS_EACH * stacked))
    return "\n".join(as_text(line).rstrip() for line in lines).strip("\n").split("\n")


def _parts(chart: Chart, width: int, height: int) -> list[Line]:
    caption = wrap([Span(chart.caption, "warning")], max(width, 2)) if chart.caption else []
    top = [[Span(chart.title, "bold")]] if chart.title else []
    if not any(series.y for series in chart.series) or width < _LEAST_WIDTH:
        return top + caption
    if chart.y_label:
        top.append([Span(chart.y_label, "muted")])
    plot = plot_for(chart, width - _WIDEST_X_LABEL)
    if plot == "histograms" and height < _ROWS_TO_OUTLINE * len(chart.series):
        chart = chart._replace(series=tuple(each._replace(theory=()) for each in chart.series))
    legend = _legend(chart, plot, width)
    if top and legend and (spare := width - width_of(top[0] + legend)) >= 4:
        top[0], legend = [*top[0], Span(" " * spare), *legend], []
    bottom = [legend] if legend else []
    if cells(chart.x_label) > _WIDEST_X_LABEL:
        indent = max(width - cells(chart.x_label), 0)
        bottom.insert(0, [Span(" " * indent + chart.x_label, "muted")])
        chart = chart._replace(x_label="")
    rows = height - len(top) - len(bottom)
    if rows < _LEAST_PLOT_ROWS:
        return top + caption
    caption = caption[: rows - _LEAST_PLOT_ROWS]
    return (
        top + _DRAWERS[plot](chart, looks_of(chart), width, rows - len(caption)) + bottom + caption
    )


def _as_plain_text(chart: Chart) -> Chart:
    return chart._replace(
        title=printable(chart.title),
        x_label=printable(chart.x_label),
        y_label=printable(chart.y_label),
        caption=printable(chart.caption),
        names=tuple(map(printable, chart.names)),
        series=tuple(series._replace(label=printable(series.label)) for series in chart.series),
    )


def _legend(chart: Chart, plot: Plot, width: int) -> Line:
    """Every series, and the other entries for as far as there is room."""
    legend: Line = []
    for look, label in legend_of(chart, plot):
        entry = Span(f"{look.marker} {label}" if look.marker else label, look.style)
        longer = [*legend, Span("  "), entry] if legend else [entry]
        if width_of(longer) <= width or entry.style != "muted":
            legend = longer
    return legend
