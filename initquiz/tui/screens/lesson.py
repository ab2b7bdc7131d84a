"""A topic's lesson."""

from collections.abc import Callable
from typing import ClassVar

from textual.binding import Binding, BindingType

from initquiz.deck.model import Topic
from initquiz.language import tr, translatable
from initquiz.prose.spans import Line, Span
from initquiz.prose.terminal import render
from initquiz.prose.wrapping import wrap
from initquiz.tui.layout import one_line, stack, text
from initquiz.tui.screens.base import SCROLLING, BaseScreen, breadcrumb

_READABLE_WIDTH = 88


class LessonScreen(BaseScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter,space", "back", translatable("Continue")),
        Binding("l", "lab", translatable("See it in the lab")),
        Binding("escape", "leave", translatable("Back")),
        *SCROLLING,
    ]

    def __init__(self, fetch: Callable[[], tuple[str, Topic]], *, leaves_round: bool) -> None:
        """`fetch` gives the deck's title and the topic, in the language of the moment."""
        super().__init__()
        self._fetch = fetch
        self._leaves_round = leaves_round
        self._deck_title, self._topic = "", Topic("")

    def load(self) -> None:
        self._deck_title, self._topic = self._fetch()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "lab" or bool(self._topic.lab)

    def title_bar(self) -> tuple[Line, Line]:
        return breadcrumb([text(self._deck_title, "heading")], [Span(tr("Lesson"))]), []

    def paint(self, width: int, height: int) -> list[Line]:
        width = min(width, _READABLE_WIDTH)
        title = wrap(one_line(self._topic.title, "heading"), width)
        return stack(title, render(self._topic.lesson, width))

    def action_leave(self) -> None:
        self.app.go_back(2 if self._leaves_round else 1)

    def action_lab(self) -> None:
        from initquiz.tui.screens.lab import LabScreen

        self.app.push_screen(LabScreen.from_text(self._topic.lab))
