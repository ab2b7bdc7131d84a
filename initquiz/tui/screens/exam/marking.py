"""After the clock has stopped, the learner marks their answers to self-rated cards."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from initquiz.cards.working import Working
from initquiz.language import current_language, tr, translatable
from initquiz.prose.spans import Line, Span
from initquiz.study.exam import exam_phrases
from initquiz.study.exam.sitting import Sitting
from initquiz.study.sounds import cue_of_solution
from initquiz.tui.layout import clickable, joined, paragraph, stack, styled
from initquiz.tui.screens.base import BaseScreen, breadcrumb
from initquiz.tui.screens.deck_choice import shelf_title
from initquiz.tui.screens.exam.results import ExamResultsScreen
from initquiz.tui.screens.exam.status import OPEN
from initquiz.tui.screens.sounding import REPLAY, SoundingScreen
from initquiz.tui.widgets.page import Page
from initquiz.tui.widgets.question import QuestionView
from initquiz.tui.widgets.scores import RIGHT, WRONG, strip

_SIGNS = {None: OPEN, False: WRONG, True: RIGHT}


def screen_after(sitting: Sitting) -> BaseScreen:
    """End the answering. What follows is the marking, if there is any to do, or the results."""
    if not sitting.to_mark:
        return ExamResultsScreen(sitting, sitting.submit())
    sitting.close()
    return MarkingScreen(sitting)


class MarkingScreen(SoundingScreen):
    """It opens with a page that only Enter leaves, since time may run out amid some typing."""

    DEFAULT_CSS = "MarkingScreen #strip { height: 1; }"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "proceed", translatable("Next")),
        Binding("1", "mark(False)", translatable("Wrong"), show=False),
        Binding("2,3", "mark(True)", translatable("Right"), show=False),
        Binding("right,tab", "step(1)", translatable("Move"), key_display="←→"),
        Binding("left,shift+tab", "step(-1)"),
        REPLAY,
        Binding("ctrl+g,i", "picture", translatable("Picture")),
        Binding("escape", "back", translatable("Pause")),
    ]

    def __init__(self, sitting: Sitting) -> None:
        super().__init__()
        self._sitting = sitting
        self._places = sitting.to_mark
        self._index: int | None = None  # Among the places. None on the opening page.
        self._opening = Page(self._paint_opening)
        self._view = QuestionView(footer=lambda _: [self._buttons()])
        self._view.display = False

    def compose_body(self) -> ComposeResult:
        yield self._opening
        yield self._view
        yield Page(self._paint_strip, margin=2, id="strip")

    def load(self) -> None:
        if self._sitting.language != current_language():
            self._sitting.translate()
        if self._index is not None:
            self._opening.display, self._view.display = False, True
            self._view.show_marked_sheet(self._working)
            self.sound(cue_of_solution(self._working))

    def title_bar(self) -> tuple[Line, Line]:
        left = breadcrumb(shelf_title(self._sitting.shelf), [Span(tr("Marking"))])
        total = len(self._places)
        done = tr("{done} of {total} marked", done=total - len(self._sitting.unmarked), total=total)
        return left, [Span(done)]

    def label_of(self, binding: Binding) -> str:
        if binding.action == "proceed" and not self._sitting.unmarked:
            return tr("Results")
        return super().label_of(binding)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        match action:
            case "proceed":
                return self._index is None or self._place not in self._sitting.unmarked
            case "mark" | "step":
                return self._index is not None
            case "replay":
                return self.has_sound
            case "picture":
                return self._index is not None and "![" in self._working.visible_markdown
        return True

    def action_proceed(self) -> None:
        if self._sitting.unmarked:
            self._go_to_the_next_unmarked()
            return
        results = ExamResultsScreen(self._sitting, self._sitting.submit())
        self.app.switch_screen(results)

    def action_mark(self, right: bool) -> None:
        self._sitting.mark(self._place, right=right)
        self._go_to_the_next_unmarked()

    def action_step(self, step: int) -> None:
        self.action_go_to(((self._index or 0) + step) % len(self._places))

    def action_go_to(self, index: int) -> None:
        self._index = index
        self.reload()

    @property
    def _place(self) -> int:
        return self._places[self._index or 0]

    @property
    def _working(self) -> Working:
        return self._sitting.to_compare(self._place)

    def _go_to_the_next_unmarked(self) -> None:
        """After the last it stays, so that a slip of the finger can be mended."""
        unmarked = self._sitting.unmarked
        later = [place for place in unmarked if place >= self._place]
        self.action_go_to(self._places.index([*later, *unmarked, self._place][0]))

    def _paint_opening(self, width: int, _height: int) -> list[Line]:
        heading = [] if self._sitting.seconds_left else [[Span(tr("Time is up."), "warning bold")]]
        return stack(heading, paragraph(exam_phrases.marking_begins(), width))

    def _buttons(self) -> Line:
        buttons = []
        for key, label, right in (("1", tr("Wrong"), False), ("2", tr("Right"), True)):
            button = [Span(f" {key} ", "key"), _SIGNS[right], Span(f" {label} ")]
            role = "selected" if self._sitting.entries[self._place].own_mark is right else ""
            buttons.append(clickable(styled(button, role), f"screen.mark({right})"))
        return joined(buttons, "  ")

    def _paint_strip(self, width: int, _height: int) -> list[Line]:
        signs = [[_SIGNS[self._sitting.entries[place].own_mark]] for place in self._places]
        return [] if self._index is None else strip(signs, self._index, width, 1)
