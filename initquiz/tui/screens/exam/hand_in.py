"""The last look before an exam is submitted."""

from collections.abc import Callable
from typing import ClassVar

from textual.binding import Binding, BindingType

from initquiz.language import tr, translatable
from initquiz.prose.spans import Line, Span
from initquiz.study.exam import exam_phrases
from initquiz.study.exam.sitting import Sitting
from initquiz.tui.layout import paragraph, spread, stack
from initquiz.tui.screens.exam.status import (
    SIGNS,
    clock,
    exam_title,
    signs,
)
from initquiz.tui.screens.menu import MenuScreen
from initquiz.tui.widgets.scores import strip


class HandInScreen(MenuScreen):
    """Asks before submitting, and lists what is still open."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter,space", "open", translatable("Choose"))]
    opens_at_a_click = True

    def __init__(
        self, sitting: Sitting, go_to: Callable[[int], None], submit: Callable[[], None]
    ) -> None:
        super().__init__()
        self._sitting = sitting
        self._go_to = go_to
        self._submit = submit

    def count(self) -> int:
        return len(self._choices())

    def title_bar(self) -> tuple[Line, Line]:
        return exam_title(self._sitting), clock(self._sitting)

    def paint(self, width: int, height: int) -> list[Line]:
        sitting = self._sitting
        entries, names = sitting.entries, exam_phrases.state_names()
        state = [
            spread([SIGNS[each], Span(f" {names[each]}")], [Span(str(count), "bold")], 22)
            for each, count in exam_phrases.tally(sitting).items()
        ]
        choices = [
            line
            for index, (label, _) in enumerate(self._choices())
            for line in self.entry(index, [[Span(label)]], min(width, 44))
        ]
        heading = paragraph(tr("Submit the exam?"), width, "heading")
        return stack(heading, state, choices, strip(signs(sitting), None, width, len(entries)))

    def action_open(self) -> None:
        self._choices()[self.cursor][1]()

    def action_go_to(self, place: int) -> None:
        self.app.go_back()
        self._go_to(place)

    def _choices(self) -> list[tuple[str, Callable[[], None]]]:
        """The first is the one that a hasty Enter should take."""
        if not self._sitting.loose_ends:
            return [(tr("Submit"), self._submit), (tr("Keep working"), self.action_back)]
        place = self._sitting.loose_ends[0]
        back = tr("Go back to question {number}", number=place + 1)
        return [(back, lambda: self.action_go_to(place)), (tr("Submit anyway"), self._submit)]
