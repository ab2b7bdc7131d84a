"""Figures on screen. Their room is kept while numpy works, so that nothing moves."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

from textual.dom import DOMNode

from initquiz.cards.figures import Figure
from initquiz.errors import UserError
from initquiz.lab.chart import Chart
from initquiz.language import current_language
from initquiz.prose.spans import Line, Span
from initquiz.tui.layout import paragraph, stack
from initquiz.tui.widgets.page import Page

_BESIDE_FROM = 72
_WIDEST = 64
_ROWS = range(9, 21)
_COLUMNS_TO_A_ROW = 2.6
_ROWS_FOR_A_BOX, _ROWS_ROUND_BOXES = 3, 4


class Charts:
    """The charts of the figures that are in view, worked out in a thread."""

    def __init__(self, owner: DOMNode, on_arrival: Callable[[], object]) -> None:
        self._owner = owner
        self._on_arrival = on_arrival
        self._language = current_language()
        # A text says why there is none. None is still to come.
        self._charts: dict[Figure, Chart | str | None] = {}

    def want(self, figures: Iterable[Figure]) -> None:
        """Forget all others."""
        known = self._charts if self._language == current_language() else {}
        self._language = current_language()
        self._charts = {figure: known.get(figure) for figure in figures}
        if new := [figure for figure in self._charts if figure not in known]:
            self._owner.run_worker(partial(self._work, new, self._language), thread=True)

    def lines(self, figure: Figure, width: int, height: int) -> list[Line]:
        """As many before it has come as after: `height`, or fewer for a few boxes."""
        if figure.boxes:
            height = min(_ROWS_FOR_A_BOX * figure.boxes + _ROWS_ROUND_BOXES, height)
        chart = self._charts.get(figure)
        if isinstance(chart, Chart):
            from initquiz.charts.terminal.drawing import draw

            return draw(chart, width, height)
        words = paragraph(chart, width, "warning") if chart else [[Span("…", "muted")]]
        return (words + [[]] * height)[:height]

    def _work(self, figures: Sequence[Figure], language: str) -> None:
        """Runs in a thread. The learner may have gone on."""
        for figure in (each for each in figures if each in self._charts):
            try:
                chart: Chart | str = figure.chart()
            except UserError as error:
                chart = str(error)
            self._owner.call_later(self._arrive, figure, language, chart)

    def _arrive(self, figure: Figure, language: str, chart: Chart | str) -> None:
        if figure in self._charts and language == self._language:
            self._charts[figure] = chart
            self._on_arrival()


def _best_rows(width: int) -> int:
    """The height at which a figure of this width looks best."""
    return min(max(round(width / _COLUMNS_TO_A_ROW), _ROWS[0]), _ROWS[-1])


class FigurePane(Page):
    """Holds a question's figures in view: beside it, or above it on a narrow screen."""

    def __init__(self) -> None:
        super().__init__(self._paint_figures, margin=1)
        self._figures: Sequence[Figure] = ()
        self._charts = Charts(self, self.repaint)
        self.display = False

    def show(self, figures: Sequence[Figure]) -> None:
        if figures or self._figures:
            self._charts.want(figures)
            self.repaint(from_top=figures != self._figures)
            self._figures, self.display = figures, bool(figures)

    def take_room(self, width: int, height: int) -> tuple[int, int]:
        """Returns what is left of it."""
        if not self._figures:
            return width, height
        if width >= _BESIDE_FROM:
            columns = min(width * 15 // 32, _WIDEST)
            self.styles.dock, self.styles.width, self.styles.height = "right", columns, height
            return width - columns, height
        rows = min(max(height // 2, _ROWS[0]), _best_rows(width))
        self.styles.dock, self.styles.width, self.styles.height = "top", width, rows
        return width, height - rows

    def _paint_figures(self, width: int, height: int) -> list[Line]:
        if not self._figures:
            return []
        rows = min(max((height + 1) // len(self._figures) - 1, _ROWS[0]), _best_rows(width))
        return stack(*(self._charts.lines(figure, width - 1, rows) for figure in self._figures))
