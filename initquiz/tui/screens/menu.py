"""A screen that is a list with a cursor."""

from collections.abc import Sequence
from typing import ClassVar, TypeVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from initquiz.language import translatable
from initquiz.prose.spans import Line
from initquiz.tui.layout import row
from initquiz.tui.screens.base import BaseScreen
from initquiz.tui.widgets.line_input import LineInput
from initquiz.tui.widgets.page import Page

Number = TypeVar("Number", bound=float)


class MenuScreen(BaseScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "move(-1)", translatable("Move"), show=False, key_display="↑↓"),
        Binding("down", "move(1)"),
        Binding("pageup", "move(-10)"),
        Binding("pagedown", "move(10)"),
    ]

    cursor = 0
    opens_at_a_click = False  # Otherwise the first click only selects.

    def count(self) -> int:
        raise NotImplementedError

    def action_open(self) -> None:
        """Act on the entry under the cursor."""
        raise NotImplementedError

    def entry(self, index: int, lines: list[Line], width: int) -> list[Line]:
        return row(lines, width, selected=index == self.cursor, action=f"click({index})")

    def keep_cursor_in_range(self) -> None:
        self.cursor = max(min(self.cursor, self.count() - 1), 0)

    def action_move(self, step: int) -> None:
        self.cursor += step
        self.keep_cursor_in_range()
        self.repaint()

    def action_click(self, index: int) -> None:
        if index == self.cursor or self.opens_at_a_click:
            self.cursor = index
            self.action_open()
        else:
            self.action_move(index - self.cursor)


class SearchScreen(MenuScreen):
    """Its list follows what is typed in the line above it."""

    DEFAULT_CSS = "SearchScreen > #body { padding: 0; } SearchScreen LineInput { margin: 0 3; }"
    AUTO_FOCUS = "LineInput"

    def __init__(self) -> None:
        super().__init__()
        self.line = LineInput(on_change=self.line_changed)

    def line_changed(self) -> None:
        self.reload()

    def compose_body(self) -> ComposeResult:
        yield self.line
        yield Page(self.paint, id="page")


def stepped(value: Number, steps: Sequence[Number], step: int) -> Number:
    """The nearest step above (1) or below (-1). It stops at the ends."""
    if step > 0:
        return min((other for other in steps if other > value), default=value)
    return max((other for other in steps if other < value), default=value)
