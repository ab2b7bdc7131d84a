"""A chart as a part of a web page. Only its plot is SVG, so that the words round it can wrap."""

from xml.etree.ElementTree import Element, SubElement, tostring

from initquiz.charts.looks import MUTED, THEORY, Look, legend_of
from initquiz.charts.plots import Plot
from initquiz.charts.svg.drawing import draw_plot, plot_of
from initquiz.charts.svg.page import PageSheet, classes, marker_for
from initquiz.lab.chart import Chart
from initquiz.language import tr
from initquiz.prose.spans import printable

_MARGIN = 7


def to_inline(chart: Chart) -> str:
    """A `<figure>` for a page that links charts.css. It has no styles, scripts or ids."""
    figure = Element("figure", {"class": "chart"})
    _add_words(figure, "figcaption", "title", chart.title)
    if any(series.y for series in chart.series):
        _add_words(figure, "div", "y-label", chart.y_label)
        sheet = PageSheet()
        height = draw_plot(sheet, chart, _MARGIN) + _MARGIN
        figure.append(sheet.picture(height, _spoken_label(chart)))
        _add_words(figure, "div", "x-label", chart.x_label)
        _add_legend(figure, chart)
    elif not chart.caption:
        _add_words(figure, "div", "empty", tr("There is nothing to draw."))
    _add_words(figure, "div", "caption", chart.caption)
    return tostring(figure, encoding="unicode")


def _add_words(figure: Element, tag: str, name: str, words: str) -> None:
    if words:
        SubElement(figure, tag, classes(name)).text = printable(words)


def _spoken_label(chart: Chart) -> str:
    words = filter(None, [chart.title, chart.y_label, chart.x_label])
    return printable(", ".join(words)) or tr("Chart")


def _add_legend(figure: Element, chart: Chart) -> None:
    plot = plot_of(chart)
    if not (entries := legend_of(chart, plot)):
        return
    legend = SubElement(figure, "div", classes("legend"))
    for look, label in entries:
        entry = SubElement(legend, "span", classes("muted" if look.style == "muted" else ""))
        if look != MUTED:
            entry.append(_swatch(look, plot))
        SubElement(entry, "span").text = printable(label)


def _swatch(look: Look, plot: Plot) -> Element:
    half = 11 if look == THEORY or plot == "curves" else 5
    size = {"viewBox": f"{-half} -6 {2 * half} 12", "width": str(2 * half), "height": "12"}
    swatch = Element("svg", size | {"aria-hidden": "true"})
    line = f"M{1 - half},0H{half - 1}"
    if look == THEORY:
        SubElement(swatch, "path", classes("theory"), d=line)
        return swatch
    if plot == "curves":
        SubElement(swatch, "path", classes("curve", look.style), d=line)
    swatch.append(marker_for(look))
    return swatch
