"""A deck's statistics."""

from typing import ClassVar

from textual.binding import Binding, BindingType

from initquiz.charts.terminal.drawing import draw
from initquiz.language import tr, translatable
from initquiz.prose.spans import Line, Span, cells, fit
from initquiz.store.statistics import MASTERED_DAYS
from initquiz.study import phrases
from initquiz.study.decks.shelf import Shelved, open_path
from initquiz.study.exam.history import PastExam, past_exams
from initquiz.study.progress.stats import Stats, stats_of
from initquiz.tui.layout import beside, meter, one_line, paragraph, spread, stack, text
from initquiz.tui.screens.base import SCROLLING, BaseScreen, breadcrumb
from initquiz.tui.widgets.calendar import calendar_lines
from initquiz.tui.widgets.scores import trend_rows

_TWO_COLUMNS_FROM = 100
_FIGURES_WIDTH = 32
_MOST_MISTAKES = 12
_LAST_EXAMS = 5


class StatsScreen(BaseScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down", "scroll(1)", translatable("Scroll"), key_display="↑↓"),
        *SCROLLING,
    ]

    def __init__(self, shelved: Shelved) -> None:
        super().__init__()
        self._shelved = shelved
        self._stats: Stats | None = None
        self._exams: list[PastExam] = []

    def load(self) -> None:
        self._shelved = open_path(self.library, self._shelved.deck.path)
        self._stats = stats_of(self.library, [self._shelved])
        self._exams = past_exams(self.library, self._shelved.id)[-_LAST_EXAMS:]

    def title_bar(self) -> tuple[Line, Line]:
        left = breadcrumb([text(self._shelved.deck.title, "heading")], [Span(tr("Stats"))])
        return left, [Span(phrases.streak(self._stats.streak if self._stats else 0), "muted")]

    def paint(self, width: int, height: int) -> list[Line]:
        if (stats := self._stats) is None:
            return []
        if not stats.answers_by_day and not stats.learned:
            advice = tr("Nothing to count yet. Go back, and press Enter to study a round.")
            return paragraph(advice, width)
        calendar = calendar_lines(stats.answers_by_day, stats.today, width - _FIGURES_WIDTH - 4)
        top = beside(_figures(stats), calendar, _FIGURES_WIDTH, gap=4)
        half = (width - 4) // 2
        if width >= _TWO_COLUMNS_FROM:
            right = stack(draw(stats.forecast_chart, half, 12), _mistakes(stats, half))
            left = stack(_mastery(stats, half), self._trend(half))
            return stack(top, beside(left, right, half, gap=4))
        return stack(
            top,
            draw(stats.forecast_chart, width, 9),
            _mistakes(stats, width),
            _mastery(stats, width),
            self._trend(width),
        )

    def _trend(self, width: int) -> list[Line]:
        return trend_rows(self._exams, width) if self._exams else []


def _figures(stats: Stats) -> list[Line]:
    rows = [
        spread([Span(label, "muted")], [Span(value, "bold")], _FIGURES_WIDTH)
        for label, value in phrases.figures(stats)
    ]
    return [[Span(tr("Progress"), "bold")], *rows]


def _mastery(stats: Stats, width: int) -> list[Line]:
    bar = min(width // 4, 20)
    counts = [f"{topic.learned}/{topic.cards}" for topic in stats.topics]
    count_width = max(map(cells, counts), default=0)
    lines = [[Span(tr("Mastery by topic"), "bold")]]
    for topic, count in zip(stats.topics, counts, strict=True):
        title = one_line(topic.shown) or [Span(tr("No topic"), "muted")]
        figures = Span(f" {topic.mastery:>4.0%}"), Span(f"  {count:>{count_width}}", "muted")
        lines.append(spread(title, [*meter(topic.mastery, bar, "good"), *figures], width))
    meaning = tr(
        "A card counts in full once you would keep it for {days} days.", days=MASTERED_DAYS
    )
    return lines + paragraph(meaning, width, "muted")


def _mistakes(stats: Stats, width: int) -> list[Line]:
    lines = [[Span(tr("Mistakes by name"), "bold")]]
    for mistake in stats.mistakes[:_MOST_MISTAKES]:
        mark = Span("✓ ", "good") if mistake.faded else Span("✗ ", "bad")
        title = one_line(mistake.title, "muted" if mistake.faded else "")
        count = Span(f"{mistake.made}/{mistake.chances}", "muted")
        lines.append(fit(spread([mark, *title], [count], width), width))
    if not stats.mistakes:
        return lines + paragraph(tr("None so far."), width, "muted")
    return lines + paragraph(
        tr("Times made / chances. ✓ marks those that you no longer make."), width, "muted"
    )
