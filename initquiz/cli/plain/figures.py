"""Figures as plain lines."""

from collections.abc import Iterable

from initquiz.cards.figures import Figure
from initquiz.cli.output import say, tell
from initquiz.errors import ProblemError
from initquiz.lab.chart import Chart


def chart_or_told(figure: Figure) -> Chart | None:
    """A figure that fails, say for a huge value from --set, leaves the question standing."""
    try:
        return figure.chart()
    except ProblemError as error:
        tell(str(error))
        return None


def print_figures(figures: Iterable[Figure]) -> None:
    for chart in filter(None, map(chart_or_told, figures)):
        from initquiz.charts.terminal.drawing import as_plain_lines

        say("\n".join(["", *as_plain_lines(chart)]))
