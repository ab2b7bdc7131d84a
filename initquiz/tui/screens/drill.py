"""Chooses what to drill."""

from typing import ClassVar

from textual.binding import Binding, BindingType

from initquiz.language import tr, translatable
from initquiz.prose.spans import Line, Span
from initquiz.study.decks.shelf import Shelved, open_path
from initquiz.study.offers import DrillOffer, drill_offers
from initquiz.study.review import drill
from initquiz.tui.layout import one_line, paragraph, spread, text
from initquiz.tui.screens.base import breadcrumb
from initquiz.tui.screens.menu import MenuScreen
from initquiz.tui.screens.study import StudyScreen


class DrillScreen(MenuScreen):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter,space", "open", translatable("Drill"))]

    def __init__(self, shelved: Shelved) -> None:
        super().__init__()
        self._shelved = shelved
        self._entries: list[DrillOffer] = []

    def load(self) -> None:
        shelved = self._shelved = open_path(self.library, self._shelved.deck.path)
        self._entries = drill_offers(self.library, shelved)
        self.keep_cursor_in_range()

    def count(self) -> int:
        return len(self._entries)

    def title_bar(self) -> tuple[Line, Line]:
        return breadcrumb([text(self._shelved.deck.title, "heading")], [Span(tr("Drill"))]), []

    def paint(self, width: int, height: int) -> list[Line]:
        width = min(width, 80)
        advice = tr("A drill draws fresh numbers. Each card's first answer of the day counts.")
        lines = [*paragraph(advice, width, "muted"), []]
        group = ""
        for index, entry in enumerate(self._entries):
            if entry.group != group:
                group = entry.group
                lines += [[], [Span(group, "bold")]]
            line = spread(one_line(entry.label), [Span(f"{entry.detail} ", "muted")], width - 2)
            lines += self.entry(index, [line], width)
        return lines

    def action_open(self) -> None:
        focus = self._entries[self.cursor].focus
        self.app.switch_screen(StudyScreen(drill.drill_round(self.library, [self._shelved], focus)))
