"""A chart's plot on any sheet, and a bare chart as an SVG document."""

from collections.abc import Callable

from initquiz.charts.plots import Plot, off_scale_keys, plot_for
from initquiz.charts.svg import histograms, lying, upright
from initquiz.charts.svg.paper import PaperSheet
from initquiz.charts.svg.sheet import LINE_HEIGHT, TICK_LABELS_BELOW, WIDTH, Sheet, shortened
from initquiz.lab.chart import Chart

# Each draws from a height downwards, and returns that of its x axis.
_DRAWERS: dict[Plot, Callable[[Sheet, Chart, float], float]] = {
    "curves": upright.draw_curves,
    "points": upright.draw_points,
    "upright bars": upright.draw_bars,
    "lying bars": lying.draw_bars,
    "histograms": histograms.draw_histograms,
    "boxes": lying.draw_boxes,
}
_MARGIN = 8


def plot_of(chart: Chart) -> Plot:
    return plot_for(chart, upright.COLUMNS)


def draw_plot(sheet: Sheet, chart: Chart, top: float) -> float:
    """Returns the height of the numbers on its x axis."""
    return _DRAWERS[plot_of(chart)](sheet, chart, top) + TICK_LABELS_BELOW


def to_svg(chart: Chart, zoom: float = 1) -> str:
    """`chart` is bare and not empty. `zoom` is the size that the picture asks for."""
    sheet, top = PaperSheet(), _MARGIN
    for words, style in [(chart.title, "bold"), (chart.y_label, "")]:
        if words:
            sheet.text((_MARGIN, top + 2), shortened(words, WIDTH), "start", style)
            top += LINE_HEIGHT
    bottom = draw_plot(sheet, chart, top)
    for words in filter(None, [chart.x_label, ", ".join(off_scale_keys(chart))]):
        bottom += LINE_HEIGHT
        sheet.text((WIDTH / 2 + _MARGIN, bottom), shortened(words, WIDTH - 4 * _MARGIN))
    return sheet.document(bottom + 10, zoom)
