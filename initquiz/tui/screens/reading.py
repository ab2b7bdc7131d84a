"""A page to read and scroll."""

from collections.abc import Callable
from typing import ClassVar

from textual.binding import Binding, BindingType

from initquiz.language import translatable
from initquiz.prose.spans import Line
from initquiz.tui.screens.base import SCROLLING, BaseScreen, app_title


class ReadingScreen(BaseScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down", "scroll(1)", translatable("Scroll"), key_display="↑↓"),
        Binding("enter,space", "back"),
        Binding("ctrl+g,i", "picture"),
        *SCROLLING,
    ]

    def __init__(self, heading: str, lines: Callable[[int], list[Line]]) -> None:
        super().__init__()
        self._heading = heading
        self._lines = lines

    def title_bar(self) -> tuple[Line, Line]:
        return app_title(self._heading), []

    def paint(self, width: int, height: int) -> list[Line]:
        return self._lines(width)
