"""A list in which to tick some entries, or take them all."""

from collections.abc import Callable, Collection
from typing import ClassVar, NamedTuple

from textual.binding import Binding, BindingType

from initquiz.language import translatable
from initquiz.prose.spans import Line, Span
from initquiz.tui.layout import spread
from initquiz.tui.screens.menu import MenuScreen

# The names that were ticked, in the order of the list. None stands for all.
Ticked = tuple[str, ...] | None

_WIDEST = 80


class Item(NamedTuple):
    name: str
    label: Line
    detail: str = ""


class ChecklistScreen(MenuScreen):
    """Its `load` calls `offer`. Escape changes nothing."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("space", "tick", translatable("Tick")),
        Binding("enter", "open", translatable("Done")),
    ]

    def __init__(self, ticked: Collection[str] | None, on_done: Callable[[Ticked], object]) -> None:
        super().__init__()
        self._items: list[Item] = []
        self._label_of_all = ""
        self._ticked = set(ticked or ())
        self._on_done = on_done

    def offer(self, label_of_all: str, items: list[Item]) -> None:
        """At first, the cursor is on what is ticked, so that Enter keeps that."""
        if not self._items:
            ticked = (row for row, item in enumerate(items, 1) if item.name in self._ticked)
            self.cursor = next(ticked, 0)
        self._label_of_all, self._items = label_of_all, items
        self.keep_cursor_in_range()

    def count(self) -> int:
        return len(self._items) + 1

    def paint(self, width: int, height: int) -> list[Line]:
        width = min(width, _WIDEST)
        rows = [(not self._ticked, [Span(self._label_of_all, "bold")], "")]
        rows += [(name in self._ticked, label, detail) for name, label, detail in self._items]
        lines = []
        for index, (is_ticked, label, detail) in enumerate(rows):
            box = Span("[x] ", "accent") if is_ticked else Span("[ ] ", "muted")
            line = spread([box, *label], [Span(f"{detail} ", "muted")], width - 2)
            lines += self.entry(index, [line], width)
        return lines

    def action_tick(self) -> None:
        self._ticked = self._ticked ^ {self._items[self.cursor - 1].name} if self.cursor else set()
        self.repaint()

    def action_click(self, index: int) -> None:
        self.cursor = index
        self.action_tick()

    def action_open(self) -> None:
        """On the first row or with nothing ticked, it takes the row under the cursor."""
        if not (self.cursor and self._ticked):
            self.action_tick()
        self._on_done(tuple(item.name for item in self._items if item.name in self._ticked) or None)
        self.app.go_back()
