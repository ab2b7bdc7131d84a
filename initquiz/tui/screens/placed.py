"""The end of a test: the topics that were passed, and where to go on."""

from collections.abc import Callable
from typing import ClassVar

from textual.binding import Binding, BindingType

from initquiz.language import tr, translatable
from initquiz.prose.spans import Line, Span, fit
from initquiz.prose.terminal import render
from initquiz.study import phrases
from initquiz.study.decks.topics import TopicProgress
from initquiz.study.review.rounds import Round, review_round
from initquiz.study.review.testing_out import PlacementRound
from initquiz.study.review.today import further
from initquiz.tui.layout import one_line, paragraph, stack
from initquiz.tui.screens.base import SCROLLING, BaseScreen, app_title
from initquiz.tui.widgets.course_map import in_two_columns


class PlacedScreen(BaseScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter,space", "study", translatable("Study")),
        Binding("ctrl+z,u", "undo", translatable("Undo testing out")),
        Binding("escape", "back", translatable("Home")),
        *SCROLLING,
    ]

    def __init__(self, test: PlacementRound, screen_for: Callable[[Round], BaseScreen]) -> None:
        super().__init__()
        self._test = test
        self._screen_for = screen_for
        self._result = test.result()
        self._next: TopicProgress | None = None

    def load(self) -> None:
        self._result = self._test.result()
        self._next = further(self.library, self._test.dealer.shelf).next_topic

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "undo" or self._result.cards > 0

    def title_bar(self) -> tuple[Line, Line]:
        return app_title(tr("Test out")), []

    def paint(self, width: int, height: int) -> list[Line]:
        result = self._result
        return stack(
            paragraph(phrases.round_result(self._test.summary()), width, "bold"),
            paragraph(" ".join(phrases.placed(result)), width, "good" if result.cards else ""),
            render(phrases.next_topic(self._next), width) if self._next else [],
            _topics(tr("Passed"), result.passed, Span("● ", "good"), width),
            _topics(tr("Not passed"), result.failed, Span("○ ", "muted"), width),
        )

    def action_back(self) -> None:
        self.app.go_back(2)

    def action_study(self) -> None:
        round_ = review_round(self.library, self._test.dealer.shelf)
        self.action_back()
        self.app.push_screen(self._screen_for(round_))

    def action_undo(self) -> None:
        self.app.tell(phrases.new_again(self._test.take_back()))
        self.action_back()


def _topics(title: str, topics: list[TopicProgress], sign: Span, width: int) -> list[Line]:
    half, named = (min(width, 90) - 4) // 2, [topic for topic in topics if topic.source]
    lines = [fit([sign, *one_line(topic.shown)], half) for topic in named]
    return [[Span(title, "bold")], *in_two_columns(lines, half)] if named else []
