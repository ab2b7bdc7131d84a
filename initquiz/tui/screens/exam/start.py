"""Sets up a mock exam, or takes up an unfinished one."""

from collections.abc import Callable
from typing import ClassVar

from textual.binding import Binding, BindingType

from initquiz.errors import UserError
from initquiz.language import tr, translatable
from initquiz.prose.spans import Line, Span, cells, fit
from initquiz.study.decks.shelf import Shelved
from initquiz.study.exam import exam_phrases
from initquiz.study.exam.history import PastExam, past_exams
from initquiz.study.exam.paper import nothing_to_ask
from initquiz.study.exam.setup import Setup
from initquiz.study.exam.sitting import Sitting
from initquiz.study.exam.unfinished import Unfinished, discard
from initquiz.tui.layout import clickable, joined, paragraph, stack, styled, text
from initquiz.tui.screens.base import breadcrumb
from initquiz.tui.screens.deck_choice import shelf_title
from initquiz.tui.screens.exam.choices import Choice, choices_of
from initquiz.tui.screens.exam.marking import MarkingScreen
from initquiz.tui.screens.exam.sitting import ExamScreen
from initquiz.tui.screens.menu import MenuScreen
from initquiz.tui.widgets.scores import trend_rows

_WIDEST = 72
_TREND_WIDTH = 48
_EXAMS_SHOWN = 8


class ExamStartScreen(MenuScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter,space", "open", translatable("Start")),
        Binding("right", "step(1)", translatable("Change"), key_display="←→"),
        Binding("left", "step(-1)"),
    ]

    def __init__(self, *shelf: Shelved, begin: Unfinished | None = None) -> None:
        """With `begin`, it goes straight on to that exam."""
        super().__init__()
        self._setup = Setup(self.library, shelf)
        self._begin = begin
        self._unfinished: Unfinished | None = None
        self._wants_a_new_exam = False  # Even if there is an unfinished one.
        self._past: list[PastExam] = []
        self._choices: list[Choice] = []

    def on_mount(self) -> None:
        if self._begin:
            with self.app.reporting_errors():
                self._sit(self._begin, self._setup.shelf)
                if self._begin.notice:
                    self.app.tell(self._begin.notice)

    def load(self) -> None:
        setup = self._setup
        setup.refresh()
        self._unfinished = None if self._wants_a_new_exam else setup.unfinished()
        self._past = past_exams(self.library, *(shelved.id for shelved in setup.shelf))
        self._choices = choices_of(setup)
        self.keep_cursor_in_range()

    def count(self) -> int:
        if self._unfinished:
            return len(self._ways_on())
        return len(self._choices) + bool(self._setup.cards)

    def label_of(self, binding: Binding) -> str:
        if binding.action != "open":
            return super().label_of(binding)
        if self._unfinished:
            return [tr("Resume"), tr("Discard"), tr("Choose")][self.cursor]
        return tr("Choose") if self._choice and self._choice.chooser else tr("Start")

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        choice = self._choice
        if action == "open":
            return bool(self._unfinished or self._setup.cards or (choice and choice.chooser))
        return action != "step" or bool(choice and (choice.stepped or choice.chooser))

    def title_bar(self) -> tuple[Line, Line]:
        return breadcrumb(shelf_title(self._setup.shelf), [Span(tr("Mock exam"))]), []

    def paint(self, width: int, height: int) -> list[Line]:
        width = min(width, _WIDEST)
        if self._unfinished:
            top = self._paint_unfinished(self._unfinished, width)
        else:
            top = self._paint_choices(width)
        shown = min(max(height - len(top) - 2, 3), _EXAMS_SHOWN)
        return stack(top, trend_rows(self._past[-shown:], min(width, _TREND_WIDTH)))

    def action_open(self) -> None:
        if self._unfinished:
            self._ways_on()[self.cursor][1]()
        elif self._choice and self._choice.chooser:
            self.action_step(1)
        elif self._setup.cards:
            self._sit(self._setup.new_exam(), self._setup.shelf)

    def action_click(self, index: int) -> None:
        """A click on a number only selects it, so that no clock starts by accident."""
        self.action_move(index - self.cursor)
        if self._choice is None or self._choice.chooser:
            self.action_open()

    def action_step(self, step: int) -> None:
        if (choice := self._choice) and choice.chooser:
            self._wants_a_new_exam = True
            self.app.push_screen(choice.chooser())
        elif choice and choice.stepped:
            self._setup.choose(choice.stepped(step))
            self._choices = choices_of(self._setup)
            self.repaint()

    @property
    def _choice(self) -> Choice | None:
        """The one under the cursor."""
        is_on_one = not self._unfinished and self.cursor < len(self._choices)
        return self._choices[self.cursor] if is_on_one else None

    def _sit(self, exam: Unfinished, shelf: list[Shelved]) -> None:
        sitting = Sitting(self.library, shelf, exam)
        self.cursor, self._wants_a_new_exam = 0, False
        self.app.push_screen(MarkingScreen(sitting) if exam.is_closed else ExamScreen(sitting))

    def _ways_on(self) -> list[tuple[str, Callable[[], None]]]:
        return [
            (tr("Resume"), self._resume),
            (tr("Discard it and its answers"), self._discard),
            (tr("Keep it, and set up another"), self._set_up_another),
        ]

    def _resume(self) -> None:
        self.load()  # As it is now, since another window may have carried on with it.
        if (exam := self._unfinished) is None:
            self.repaint()
            raise UserError(tr("This exam was taken up in another window."))
        self._sit(exam, self._setup.decks(exam.paper.deck_ids))

    def _discard(self) -> None:
        assert self._unfinished is not None
        discard(self.library, self._unfinished)
        self.cursor = 0
        self.reload()

    def _set_up_another(self) -> None:
        self.cursor, self._wants_a_new_exam = 0, True
        self.reload()

    def _paint_choices(self, width: int) -> list[Line]:
        label_width = max((cells(choice.label) for choice in self._choices), default=0) + 3
        rows = []
        for index, choice in enumerate(self._choices):
            before = after = [Span("  ")]
            if index == self.cursor and choice.stepped:
                before = clickable([Span("‹ ", "key")], "step(-1)")
                after = clickable([Span(" ›", "key")], "step(1)")
            elif choice.chooser:
                after = [Span(" …", "key" if index == self.cursor else "muted")]
            label, remark = fit([Span(choice.label)], label_width), f"  {choice.remark}"
            line = [*label, *before, *styled(choice.value, "bold"), *after, Span(remark, "muted")]
            rows += self.entry(index, [line], width)
        if self._setup.cards:
            start = self.entry(len(self._choices), [[Span(tr("Start the exam"), "heading")]], width)
        else:
            start = paragraph(nothing_to_ask(self._setup.wanted.scope), width, "warning")
        advice = exam_phrases.about_mock_exams()
        return stack(paragraph(advice, width, "muted"), rows, start)

    def _paint_unfinished(self, exam: Unfinished, width: int) -> list[Line]:
        ways = enumerate(self._ways_on())
        return stack(
            [
                *paragraph(tr("You have an unfinished exam. Its clock is stopped."), width, "bold"),
                joined([text(part, "muted")] for part in exam_phrases.state_of(exam)),
            ],
            [line for at, (label, _) in ways for line in self.entry(at, [[Span(label)]], width)],
        )
