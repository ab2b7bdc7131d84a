"""The settings. Each change is saved and takes effect at once."""

from typing import Any, ClassVar

from textual.binding import Binding, BindingType

from initquiz.language import tr, translatable
from initquiz.prose.spans import Line, Span, cells, fit
from initquiz.study.preferences import PREFERENCES, change
from initquiz.tui.layout import clickable, paragraph, stack
from initquiz.tui.screens.base import breadcrumb
from initquiz.tui.screens.menu import MenuScreen


class SettingsScreen(MenuScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right,enter,space", "step(1)", translatable("Change"), key_display="←→"),
        Binding("left", "step(-1)"),
    ]

    def count(self) -> int:
        return len(PREFERENCES)

    def title_bar(self) -> tuple[Line, Line]:
        return breadcrumb([Span("initquiz", "heading")], [Span(tr("Settings"))]), []

    def paint(self, width: int, height: int) -> list[Line]:
        labels = [tr(preference.label) for preference in PREFERENCES]
        label_width = max(map(cells, labels)) + 3
        lines = []
        for index, preference in enumerate(PREFERENCES):
            value = [Span(preference.show(preference.value(self.library)), "bold")]
            before, after = [Span("  ")], []
            if index == self.cursor:
                before = clickable([Span("‹ ", "key")], "step(-1)")
                after = clickable([Span(" ›", "key")], "step(1)")
            line = [*fit([Span(labels[index])], label_width), *before, *value, *after]
            lines += self.entry(index, [line], min(width, 72))
        home = tr("Your history is kept in {path}", path=self.library.home)
        return stack(lines, paragraph(home, width, "muted"))

    def action_open(self) -> None:
        self.action_step(1)

    def action_step(self, step: int) -> None:
        preference = PREFERENCES[self.cursor]
        steps: list[Any] = list(preference.steps)
        value = preference.value(self.library)
        if isinstance(value, str):
            chosen = steps[(steps.index(value) + step) % len(steps)] if value in steps else steps[0]
        else:
            beyond = [other for other in steps[::step] if (other - value) * step > 0]
            chosen = beyond[0] if beyond else value
        change(self.library, preference, chosen)
        self.app.apply_settings()
