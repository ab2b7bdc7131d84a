"""Chooses one of the learner's decks, or names a new one."""

from collections.abc import Callable
from contextlib import suppress
from typing import ClassVar

from textual.binding import Binding, BindingType

from initquiz.deck.model import Deck
from initquiz.errors import UserError
from initquiz.language import tr, translatable
from initquiz.prose.spans import Line, Span
from initquiz.study.editing import targets
from initquiz.tui.layout import spread, text
from initquiz.tui.screens.base import app_title
from initquiz.tui.screens.menu import SearchScreen


class TargetChoiceScreen(SearchScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "open", translatable("Choose"), priority=True)
    ]

    def __init__(self, heading: str, choose: Callable[[Deck], object]) -> None:
        super().__init__()
        self._heading = heading
        self._choose = choose
        self._decks: list[Deck] = []

    def load(self) -> None:
        self.line.placeholder = tr("Find a deck, or name a new one")
        typed = self.line.value.strip().casefold()
        own = targets.own_decks(self.library)
        self._decks = [deck for deck in own if typed in f"{deck.id} {deck.title}".casefold()]
        with suppress(UserError):
            named = targets.target_named(self.library, self.line.value)
            # An exact name goes first, and a new one last.
            others = [deck for deck in self._decks if deck.path != named.path]
            self._decks = [named, *others] if named in own else [*others, named]
        self.cursor = 0

    def count(self) -> int:
        return len(self._decks)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "open" or bool(self._decks)

    def title_bar(self) -> tuple[Line, Line]:
        return app_title(self._heading), []

    def paint(self, width: int, height: int) -> list[Line]:
        lines = []
        for index, deck in enumerate(self._decks):
            about = text(deck.id, "muted") if deck.path.exists() else Span(tr("new deck"), "accent")
            row = spread([text(deck.title)], [about, Span(" ")], width - 2)
            lines += self.entry(index, [row], width)
        return lines

    def action_open(self) -> None:
        self.app.pop_screen()
        self._choose(self._decks[self.cursor])
