"""A mock exam while the clock runs."""

from collections.abc import Callable
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from initquiz.cards.question import Question
from initquiz.errors import UserError
from initquiz.language import current_language, tr, translatable
from initquiz.prose.spans import Line, Span
from initquiz.study.decks.lookup import has_pictures
from initquiz.study.exam import exam_phrases, own_words
from initquiz.study.exam.sitting import Sitting
from initquiz.study.sounds import cue_of_sheet
from initquiz.tui.layout import joined
from initquiz.tui.screens.exam.hand_in import HandInScreen
from initquiz.tui.screens.exam.status import (
    SIGNS,
    clock,
    exam_title,
    signs,
)
from initquiz.tui.screens.sounding import REPLAY, SoundingScreen
from initquiz.tui.widgets.page import Page
from initquiz.tui.widgets.question import QuestionView
from initquiz.tui.widgets.scores import strip

_SCREEN_ROWS_FOR_A_STRIP_ROW = 10


class ExamScreen(SoundingScreen):
    DEFAULT_CSS = "ExamScreen #strip { height: 2; }"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "proceed", translatable("Next")),
        Binding("tab", "step(1)", translatable("Skip"), show=False),
        Binding("shift+tab", "step(-1)", translatable("Previous")),
        REPLAY,
        Binding("ctrl+f", "flag", translatable("Flag"), priority=True),
        Binding("ctrl+s", "hand_in", translatable("Submit")),
        Binding("ctrl+g", "picture", translatable("Picture")),
        Binding("escape", "back", translatable("Pause")),
    ]

    def __init__(self, sitting: Sitting) -> None:
        super().__init__()
        self._sitting = sitting
        self._is_over = False
        self._is_warned = False  # That the response cannot be read. A second Enter moves on.
        self._part = 0
        self._view = QuestionView(on_change=self._keep_response)
        self._strip = Page(self._paint_strip, margin=2, id="strip")

    def compose_body(self) -> ComposeResult:
        yield self._view
        yield self._strip

    def on_mount(self) -> None:
        self._part = self._first_open_part()
        self._ask()
        self.set_interval(1, self._tick)
        any_pictures = partial(has_pictures, self.library, [i.ref for i in self._sitting.items])
        self.call_after_refresh(self.app.prepare_pictures, any_pictures)

    def on_resize(self) -> None:
        self._strip.styles.height = len(self._paint_strip(self._strip.text_width, 0))

    def load(self) -> None:
        if self._sitting.language != current_language():
            self._sitting.translate()
            self._ask()

    def title_bar(self) -> tuple[Line, Line]:
        sitting = self._sitting
        points = self._question.card.note.points
        place = tr("{place} of {total}", place=sitting.place + 1, total=len(sitting.items))
        words = exam_phrases.worth(points) if points != 1 else ""
        if self._question.stem:
            field = self._question.fields[self._part]
            words = f"{field.label} {exam_phrases.worth(field.points)}"
        worth = [Span(words, "muted")] if words else []
        return exam_title(sitting), joined([worth, [Span(place)], clock(sitting)])

    def label_of(self, binding: Binding) -> str:
        if binding.action == "proceed" and self._is_at_the_end:
            return tr("Done")
        return super().label_of(binding)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "replay":
            return self.has_sound
        return not self._is_over and (action != "picture" or "![" in self._question.asked_markdown)

    def action_proceed(self) -> None:
        self._keep_response()
        if self._question.is_self_rated:
            self._saving(self._sitting.answer_in_mind)
        if self._fault and not self._is_warned:
            self._point_out_fault()
        elif self._is_at_the_end:
            self._confirm()
        else:
            self.action_step(1)

    def action_step(self, step: int) -> None:
        """To the next or the previous part, or else question."""
        if 0 <= self._part + step < len(self._question.fields):
            self.action_go_to_part(self._part + step)
            return
        place = (self._sitting.place + step) % len(self._sitting.items)
        last_part = len(self._sitting.items[place].question.fields) - 1
        self.action_go_to(place, 0 if step > 0 else last_part)

    def action_go_to(self, place: int, part: int | None = None) -> None:
        self._keep_response()
        self._saving(lambda: self._sitting.go_to(place))
        self._part = self._first_open_part() if part is None else part
        self._ask()

    def action_go_to_part(self, part: int) -> None:
        self.action_go_to(self._sitting.place, part)

    def action_flag(self) -> None:
        self._saving(self._sitting.toggle_flag)
        self._strip.repaint()

    def action_hand_in(self) -> None:
        self._keep_response()
        if self._sitting.loose_ends:
            self._confirm()
        else:
            self._submit()

    def action_back(self) -> None:
        self._keep_response()
        self._saving(self._sitting.tick)
        self._leave()

    @property
    def _is_at_the_end(self) -> bool:
        is_last_part = self._part == len(self._question.fields) - 1
        return is_last_part and self._sitting.place == len(self._sitting.items) - 1

    @property
    def _fault(self) -> str:
        return self._sitting.faults_at(self._sitting.place)[self._part]

    @property
    def _question(self) -> Question:
        return self._sitting.items[self._sitting.place].question

    def _first_open_part(self) -> int:
        return next(iter(self._sitting.open_fields(self._sitting.place)), 0)

    def _ask(self) -> None:
        responses = self._sitting.responses(self._sitting.place)
        self._view.show_sheet(own_words.as_asked(self._question), self._part, responses)
        self.sound(cue_of_sheet(self._question, self._part))
        self._is_warned = False
        if self._fault:
            self._point_out_fault()
        self.repaint_bars()
        self._strip.repaint()

    def _point_out_fault(self) -> None:
        self._is_warned = True
        self._view.object_with(self._fault)

    def _keep_response(self) -> None:
        sitting = self._sitting
        if self._view.draft != sitting.responses(sitting.place)[self._part]:
            self._is_warned = False
            self._saving(lambda: sitting.respond(self._view.draft, self._part))
            self._strip.repaint()

    def _tick(self) -> None:
        self._saving(self._sitting.tick)
        if not self._sitting.seconds_left:
            self._submit()
        elif isinstance(self.app.screen, ExamScreen | HandInScreen):
            self.app.screen.repaint_bars()

    def _saving(self, change: Callable[[], None]) -> None:
        """An exam that cannot be saved stops, rather than take answers that would be lost."""
        try:
            if not self._is_over:
                change()
        except UserError as error:
            self.app.tell(str(error), trouble=True)
            self._leave()

    def _confirm(self) -> None:
        self._strip.repaint()
        self.app.push_screen(HandInScreen(self._sitting, self.action_go_to, self._submit))

    def _submit(self) -> None:
        from initquiz.tui.screens.exam.marking import screen_after

        def submit() -> None:
            following = screen_after(self._sitting)
            self._leave()
            self.app.push_screen(following)

        self._saving(submit)

    def _leave(self) -> None:
        """Close this screen, and any that are open above it."""
        if not self._is_over:
            self._is_over = True
            self.app.go_back(len(self.app.screen_stack) - self.app.screen_stack.index(self))

    def _paint_strip(self, width: int, _height: int) -> list[Line]:
        sitting = self._sitting
        most_rows = max(self.size.height // _SCREEN_ROWS_FOR_A_STRIP_ROW, 1)
        rows = strip(signs(sitting), sitting.place, width, most_rows)
        legend = [
            (SIGNS[state], name)
            for state, name in exam_phrases.state_names().items()
            if state != "faulty" or "faulty" in map(sitting.state_of, range(len(sitting.items)))
        ]
        meanings = joined(([sign, Span(f" {words}", "muted")] for sign, words in legend), "   ")
        return [[Span(" "), *meanings], *rows]
