"""The keys of the screen that the learner came from."""

from collections.abc import Sequence
from typing import ClassVar

from textual.binding import Binding, BindingType

from initquiz.language import tr
from initquiz.prose.spans import Line, Span, cells, fit
from initquiz.prose.terminal import render
from initquiz.tui.layout import beside, stack
from initquiz.tui.screens.base import SCROLLING, BaseScreen, Key, app_title


class HelpScreen(BaseScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter,space,question_mark,f1", "back"),
        *SCROLLING,
    ]

    def __init__(self, keys: Sequence[Key]) -> None:
        super().__init__()
        self._keys = [key for key in keys if key.action != "help"]

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "help"

    def title_bar(self) -> tuple[Line, Line]:
        return app_title(tr("Help")), []

    def paint(self, width: int, height: int) -> list[Line]:
        half = (len(self._keys) + 1) // 2
        table = beside(_column(self._keys[:half]), _column(self._keys[half:]), width // 2 - 1)
        advice = tr(
            "Type a number or any expression: `0.0625`, `1/16`, `sqrt(2/512)`. "
            "If you do not know, press Enter twice.\n\n"
            "On the home screen, `a` adds a card of your own, and `i` imports a file."
        )
        return stack(table, render(advice, width))


def _column(keys: Sequence[Key]) -> list[Line]:
    names = [" / ".join(key.names) for key in keys]
    width = max(map(cells, names), default=0) + 2
    return [
        [*fit([Span(name, "key")], width), Span(key.label)]
        for name, key in zip(names, keys, strict=True)
    ]
