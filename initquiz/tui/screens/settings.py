"""The settings of the library, and of each deck. Each change is saved and takes effect at once."""

from typing import Any, ClassVar

from textual.binding import Binding, BindingType

from initquiz.language import tr, translatable
from initquiz.prose.spans import Line, Span, cells, fit
from initquiz.study.decks.shelf import deck_paths
from initquiz.study.preferences import (
    EASY_DAYS,
    Preference,
    change,
    preferences_of,
    settings_for,
    toggle_easy_day,
)
from initquiz.study.weekdays import WEEK, weekday_names
from initquiz.tui.layout import clickable, hanging, joined, paragraph, spread, stack, text
from initquiz.tui.screens.base import app_title, breadcrumb
from initquiz.tui.screens.menu import MenuScreen, stepped

_WIDEST = 84


class SettingsScreen(MenuScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right", "step(1)", translatable("Change"), key_display="←→"),
        Binding("left", "step(-1)"),
        Binding("space,enter", "toggle_day", translatable("Easy or not")),
        Binding("space,enter", "open"),
        Binding("tab", "turn(1)", translatable("Deck"), priority=True),
        Binding("shift+tab", "turn(-1)", priority=True),
        Binding("backspace,delete", "reset", translatable("As the library")),
    ]

    def __init__(self, deck_id: str | None = None) -> None:
        super().__init__()
        self._deck_id = deck_id
        self._decks: list[str] = []
        self._weekday = 0  # The one under the cursor, among the easy days.

    def load(self) -> None:
        self._decks = list(deck_paths(self.library))

    def count(self) -> int:
        return len(preferences_of(self._deck_id))

    def title_bar(self) -> tuple[Line, Line]:
        whose = text(self._deck_id or tr("All decks"), "bold")
        return breadcrumb(app_title(tr("Settings")), [whose]), []

    def label_of(self, binding: Binding) -> str:
        is_choosing = binding.action == "step(1)" and self._preference is EASY_DAYS
        return tr("Choose") if is_choosing else super().label_of(binding)

    def paint(self, width: int, height: int) -> list[Line]:
        preferences, width = preferences_of(self._deck_id), min(width, _WIDEST)
        labels = [preference.label_for(self._deck_id) for preference in preferences]
        label_width = max(map(cells, labels)) + 2
        lines = []
        for index, preference in enumerate(preferences):
            line = [*fit([Span(labels[index])], label_width), *self._value(preference)]
            lines += self.entry(index, [spread(line, self._mark(preference), width - 3)], width)
        home = tr("Your history is kept in {path}", path=self.library.home)
        below = stack(paragraph(self._remark(), width - 2), paragraph(home, width - 2, "muted"))
        return stack(lines, hanging([Span("  ")], below))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        works = {
            "toggle_day": bool(parameters) or self._preference is EASY_DAYS,
            "turn": bool(self._decks),
            "reset": self._is_own(self._preference),
        }
        return works.get(action, True)

    def action_open(self) -> None:
        self.action_step(1)

    def action_step(self, step: int) -> None:
        if self._preference is EASY_DAYS:
            self._weekday = (self._weekday + step) % len(WEEK)
            self.repaint()
            return
        steps: list[Any] = list(self._preference.steps)
        value: Any = self._preference.value(self.library, self._deck_id)
        if isinstance(value, str):
            chosen = steps[(steps.index(value) + step) % len(steps)] if value in steps else steps[0]
        else:
            chosen = stepped(value, steps, step)
        change(self.library, self._preference, chosen, self._deck_id)
        self.app.apply_settings()

    def action_toggle_day(self, weekday: int | None = None) -> None:
        self.cursor = preferences_of(self._deck_id).index(EASY_DAYS)
        self._weekday = self._weekday if weekday is None else weekday
        toggle_easy_day(self.library, self._weekday, self._deck_id)
        self.repaint()

    def action_turn(self, step: int) -> None:
        preference, choices = self._preference, [None, *self._decks]
        place = choices.index(self._deck_id) if self._deck_id in choices else 0
        self._deck_id = choices[(place + step) % len(choices)]
        preferences = preferences_of(self._deck_id)
        self.cursor = preferences.index(preference) if preference in preferences else 0
        self.repaint()

    def action_reset(self) -> None:
        change(self.library, self._preference, None, self._deck_id)
        self.repaint()

    @property
    def _preference(self) -> Preference:
        return preferences_of(self._deck_id)[self.cursor]

    def _is_own(self, preference: Preference) -> bool:
        return self._deck_id is not None and preference.is_own(self.library, self._deck_id)

    def _value(self, preference: Preference) -> Line:
        if preference is EASY_DAYS:
            return [Span("  "), *joined(map(self._day, WEEK), " ")]
        style = "bold" if self._is_own(preference) or not self._deck_id else ""
        value = Span(preference.show(preference.value(self.library, self._deck_id)), style)
        if preference is not self._preference:
            return [Span("  "), value]
        before = clickable([Span("‹ ", "key")], "step(-1)")
        return [*before, value, *clickable([Span(" ›", "key")], "step(1)")]

    def _day(self, weekday: int) -> Line:
        is_easy = weekday in settings_for(self.library, self._deck_id).easy_days
        style = "good bold" if is_easy else "muted"
        if self._preference is EASY_DAYS and weekday == self._weekday:
            style = "key underline"
        name = ("✓" if is_easy else "·") + weekday_names()[weekday]
        return clickable([Span(name, style)], f"toggle_day({weekday})")

    def _mark(self, preference: Preference) -> Line:
        return [Span(tr("its own"), "accent")] if self._is_own(preference) else []

    def _remark(self) -> str:
        """Where else the setting under the cursor has another value."""
        preference = self._preference

        def shown(deck_id: str | None) -> str:
            return preference.show(preference.value(self.library, deck_id))

        if self._is_own(preference):
            return tr("The library has {value}.", value=shown(None))
        if self._deck_id:
            return tr("This deck follows the library here.")
        owners = [deck for deck in self._decks if preference.is_own(self.library, deck)]
        values = "; ".join(f"{deck}: {shown(deck)}" for deck in owners)
        return tr("Decks with their own: {values}", values=values) if owners else ""
