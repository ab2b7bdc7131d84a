"""Finds a screen's commands by name, and runs one."""

from typing import ClassVar

from textual.binding import Binding, BindingType

from initquiz.language import tr, translatable
from initquiz.prose.spans import Line, Span
from initquiz.tui.layout import paragraph, spread
from initquiz.tui.screens.base import BaseScreen, Key, app_title
from initquiz.tui.screens.menu import SearchScreen


class PaletteScreen(SearchScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "open", translatable("Choose"), priority=True)
    ]

    def __init__(self, below: BaseScreen) -> None:
        super().__init__()
        self._below = below
        self._found: list[Key] = []

    def load(self) -> None:
        self.line.placeholder = tr("Search for a command…")
        words = self.line.value.casefold().split()
        self._found = [
            key
            for key in self._below.keys()  # noqa: SIM118  It is no dictionary.
            if key.is_command and all(word in key.label.casefold() for word in words)
        ]
        self.cursor = 0

    def count(self) -> int:
        return len(self._found)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "help" and (action != "open" or bool(self._found))

    def title_bar(self) -> tuple[Line, Line]:
        return app_title(tr("Commands")), []

    def paint(self, width: int, height: int) -> list[Line]:
        lines = []
        for index, key in enumerate(self._found):
            line = spread([Span(key.label)], [Span(f"{key.names[0]} ", "key")], width - 2)
            lines += self.entry(index, [line], width)
        return lines or paragraph(tr("No command matches. Try fewer letters."), width, "muted")

    def action_open(self) -> None:
        self.app.pop_screen()
        self.app.run_when_ready(self._found[self.cursor].action)
