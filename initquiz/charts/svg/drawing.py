"""A bare chart as an SVG document: its plot, and the words round it."""

from collections.abc import Callable

from initquiz.charts.plots import Plot, off_scale_keys, plot_for
from initquiz.charts.svg import lying, upright
from initquiz.charts.svg.sheet import LINE_HEIGHT, WIDTH, Sheet, shortened
from initquiz.lab.chart import Chart

# Each draws from a height downwards, and returns that of its x axis.
_DRAWERS: dict[Plot, Callable[[Sheet, Chart, float], float]] = {
    "curves": upright.draw_curves,
    "points": upright.draw_points,
    "upright bars": upright.draw_bars,
    "lying bars": lying.draw_bars,
    "histograms": upright.draw_histograms,
    "boxes": lying.draw_boxes,
}
_MARGIN = 8


def to_svg(chart: Chart, zoom: float = 1) -> str:
    """`chart` is bare and not empty. `zoom` is the size that the picture asks for."""
    sheet, top = Sheet(), _MARGIN
    for words in filter(None, [chart.title, chart.y_label]):
        sheet.text((_MARGIN, top + 2), shortened(words, WIDTH), "start", bold=words is chart.title)
        top += LINE_HEIGHT
    bottom = _DRAWERS[plot_for(chart, upright.COLUMNS)](sheet, chart, top) + 12
    for words in filter(None, [chart.x_label, ", ".join(off_scale_keys(chart))]):
        bottom += LINE_HEIGHT
        sheet.text((WIDTH / 2 + _MARGIN, bottom), shortened(words, WIDTH - 4 * _MARGIN))
    return sheet.document(bottom + 10, zoom)
