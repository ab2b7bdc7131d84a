"""A question's figures as `show --json` gives them."""

import math
from collections.abc import Iterable

from initquiz.cards.figures import Figure
from initquiz.cli.output import json_number
from initquiz.cli.plain.figures import chart_or_told
from initquiz.lab.chart import Chart, Series

_BOX = ("low", "lower_quartile", "median", "upper_quartile", "high")


def described_figures(figures: Iterable[Figure]) -> list[dict[str, object]]:
    return list(map(_described, filter(None, map(chart_or_told, figures))))


def _described(chart: Chart) -> dict[str, object]:
    return {
        "kind": chart.kind,
        "label": chart.title,
        "x_label": chart.x_label,
        "y_label": chart.y_label,
        "log": chart.log,
        "names": list(filter(None, chart.names)),
        "series": [{"label": series.label} | _data(chart, series) for series in chart.series],
    }


def _data(chart: Chart, series: Series) -> dict[str, object]:
    if chart.kind == "box":
        five = zip(_BOX, _numbers(series.y) or [None] * len(_BOX), strict=True)
        return {**dict(five), "outliers": _numbers(series.outliers)}
    width = {"bin_width": json_number(series.bin_width)} if chart.kind == "hist" else {}
    return {"x": _numbers(series.x), "y": _numbers(series.y), **width}


def _numbers(values: Iterable[float]) -> list[float | None]:
    """JSON has no infinity."""
    return [json_number(value) if math.isfinite(value) else None for value in values]
