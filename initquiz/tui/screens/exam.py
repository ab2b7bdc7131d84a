"""A mock exam while the clock runs."""

from collections.abc import Callable, Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from initquiz.cards.shapes import Arrange, Typed
from initquiz.errors import UserError
from initquiz.language import current_language, tr, translatable
from initquiz.prose.spans import Line, Span
from initquiz.study import outside
from initquiz.study.exam import wording
from initquiz.study.exam.marks import judge
from initquiz.study.exam.sitting import Sitting
from initquiz.study.shelf import Shelved
from initquiz.tui.layout import joined, paragraph, spread, stack, text
from initquiz.tui.screens.base import BaseScreen, breadcrumb
from initquiz.tui.screens.menu import MenuScreen
from initquiz.tui.widgets.page import Page
from initquiz.tui.widgets.question import QuestionView
from initquiz.tui.widgets.scores import strip

_ANSWERED, _OPEN = Span("●", "accent"), Span("○", "muted")
_FAULTY, _FLAGGED = Span("!", "warning bold"), Span("⚑", "warning")
_HURRY_SECONDS = 60
_SCREEN_ROWS_FOR_A_STRIP_ROW = 10


class ExamScreen(BaseScreen):
    DEFAULT_CSS = "ExamScreen #strip { height: 2; }"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "proceed", translatable("Next")),
        Binding("tab", "step(1)", translatable("Skip"), show=False),
        Binding("shift+tab", "step(-1)", translatable("Previous")),
        Binding("ctrl+f", "flag", translatable("Flag"), priority=True),
        Binding("ctrl+s", "hand_in", translatable("Submit")),
        Binding("ctrl+g", "picture", translatable("Picture")),
        Binding("escape", "back", translatable("Pause")),
    ]

    def __init__(self, sitting: Sitting) -> None:
        super().__init__()
        self._sitting = sitting
        self._language = current_language()
        self._is_over = False
        self._is_warned = False  # That the response cannot be read. A second Enter moves on.
        self._view = QuestionView(on_change=self._keep_response)
        self._strip = Page(self._paint_strip, margin=2, id="strip")

    def compose_body(self) -> ComposeResult:
        yield self._view
        yield self._strip

    def on_mount(self) -> None:
        self._ask()
        self.set_interval(1, self._tick)

    def on_resize(self) -> None:
        self._strip.styles.height = len(self._paint_strip(self._strip.text_width, 0))

    def load(self) -> None:
        if self._language != current_language():
            self._language = current_language()
            self._sitting.translate()
            self._ask()

    def title_bar(self) -> tuple[Line, Line]:
        sitting = self._sitting
        points = sitting.items[sitting.place].question.card.note.points
        place = tr("{place} of {total}", place=sitting.place + 1, total=len(sitting.items))
        worth = [Span(wording.worth(points), "muted")] if points != 1 else []
        return _title(sitting), joined([worth, [Span(place)], _clock(sitting)])

    def label_of(self, binding: Binding) -> str:
        if binding.action == "proceed" and self._is_at_the_end:
            return tr("Done")
        return super().label_of(binding)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return not self._is_over and (action != "picture" or "![" in self._markdown)

    def action_proceed(self) -> None:
        self._keep_response()
        if self._fault and not self._is_warned:
            self._point_out_fault()
        elif self._is_at_the_end:
            self.app.push_screen(HandInScreen(self._sitting, self.action_go_to, self._submit))
        else:
            self.action_step(1)

    def action_step(self, step: int) -> None:
        self.action_go_to((self._sitting.place + step) % len(self._sitting.items))

    def action_go_to(self, place: int) -> None:
        self._keep_response()
        self._saving(lambda: self._sitting.go_to(place))
        self._ask()

    def action_flag(self) -> None:
        self._saving(self._sitting.toggle_flag)
        self._strip.repaint()

    def action_hand_in(self) -> None:
        self._keep_response()
        if _loose_ends(self._sitting):
            self.app.push_screen(HandInScreen(self._sitting, self.action_go_to, self._submit))
        else:
            self._submit()

    def action_picture(self) -> None:
        assert self._view.question is not None
        outside.open_pictures(self._view.question.card, self._markdown)

    def action_back(self) -> None:
        self._keep_response()
        self._saving(self._sitting.tick)
        self._leave()

    @property
    def _is_at_the_end(self) -> bool:
        return self._sitting.place == len(self._sitting.items) - 1

    @property
    def _fault(self) -> str:
        return self._sitting.faults[self._sitting.place]

    @property
    def _markdown(self) -> str:
        question = self._sitting.items[self._sitting.place].question
        return "\n\n".join([question.prompt, *(o.text for o in question.card.note.options)])

    def _ask(self) -> None:
        place = self._sitting.place
        question, draft = self._sitting.items[place].question, self._sitting.entries[place].response
        shape = question.shape
        if not (isinstance(shape, Typed) or (isinstance(shape, Arrange) and shape.prompts)):
            draft = judge(question, draft)[0].read_as  # Plain mode may have left anything there.
        self._view.ask(question, draft, wording.guidance(question))
        self._is_warned = False
        if self._fault:
            self._point_out_fault()
        self.repaint_bars()
        self._strip.repaint()

    def _point_out_fault(self) -> None:
        self._is_warned = True
        self._view.remark(self._fault)

    def _keep_response(self) -> None:
        sitting = self._sitting
        if self._view.draft != sitting.entries[sitting.place].response:
            self._is_warned = False
            self._saving(lambda: sitting.respond(self._view.draft))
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

    def _submit(self) -> None:
        from initquiz.tui.screens.exam_results import ExamResultsScreen

        def submit() -> None:
            result = self._sitting.submit()
            self._leave()
            self.app.push_screen(ExamResultsScreen(self._sitting, result))

        self._saving(submit)

    def _leave(self) -> None:
        """Close this screen, and any that are open above it."""
        if not self._is_over:
            self._is_over = True
            self.app.go_back(len(self.app.screen_stack) - self.app.screen_stack.index(self))

    def _paint_strip(self, width: int, _height: int) -> list[Line]:
        sitting = self._sitting
        most_rows = max(self.size.height // _SCREEN_ROWS_FOR_A_STRIP_ROW, 1)
        rows = strip(_signs(sitting), sitting.place, width, most_rows)
        legend = [(_ANSWERED, tr("answered")), (_OPEN, tr("open")), (_FLAGGED, tr("flagged"))]
        legend += [(_FAULTY, tr("to be fixed"))] * any(sitting.faults)
        meanings = joined(([sign, Span(f" {words}", "muted")] for sign, words in legend), "   ")
        return [[Span(" "), *meanings], *rows]


class HandInScreen(MenuScreen):
    """Asks before submitting, and lists what is still open."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter,space", "open", translatable("Choose"))]

    def __init__(
        self, sitting: Sitting, go_to: Callable[[int], None], submit: Callable[[], None]
    ) -> None:
        super().__init__()
        self._sitting = sitting
        self._go_to = go_to
        self._submit = submit
        self._loose_ends = _loose_ends(sitting)

    def count(self) -> int:
        return len(self._choices())

    def title_bar(self) -> tuple[Line, Line]:
        return _title(self._sitting), _clock(self._sitting)

    def paint(self, width: int, height: int) -> list[Line]:
        sitting = self._sitting
        entries = sitting.entries
        counts = [
            (_ANSWERED, tr("answered"), len(entries) - len(sitting.open_places)),
            (_OPEN, tr("open"), sum(not entry.response for entry in entries)),
            (_FAULTY, tr("to be fixed"), sum(map(bool, sitting.faults))),
            (_FLAGGED, tr("flagged"), sum(entry.flagged for entry in entries)),
        ]
        state = [
            spread([sign, Span(f" {words}")], [Span(str(count), "bold")], 22)
            for sign, words, count in counts
            if count
        ]
        choices = [
            line
            for index, (label, _) in enumerate(self._choices())
            for line in self.entry(index, [[Span(label)]], min(width, 44))
        ]
        heading = paragraph(tr("Submit the exam?"), width, "heading")
        return stack(heading, state, choices, strip(_signs(sitting), None, width, len(entries)))

    def action_open(self) -> None:
        self._choices()[self.cursor][1]()

    def action_click(self, index: int) -> None:
        self.cursor = index
        self.action_open()

    def action_go_to(self, place: int) -> None:
        self.app.go_back()
        self._go_to(place)

    def _choices(self) -> list[tuple[str, Callable[[], None]]]:
        """The first is the one that a hasty Enter should take."""
        if not self._loose_ends:
            return [(tr("Submit"), self._submit), (tr("Keep working"), self.action_back)]
        place = self._loose_ends[0]
        back = tr("Go back to question {number}", number=place + 1)
        return [(back, lambda: self.action_go_to(place)), (tr("Submit anyway"), self._submit)]


def shelf_title(shelf: Sequence[Shelved]) -> Line:
    return [text(shelf[0].deck.title if len(shelf) == 1 else tr("All decks"), "heading")]


def _title(sitting: Sitting) -> Line:
    # No topic is named, since it might give an answer away.
    return breadcrumb(shelf_title(sitting.shelf), [Span(tr("Mock exam"))])


def _clock(sitting: Sitting) -> Line:
    role = "bad bold" if sitting.seconds_left <= _HURRY_SECONDS else "bold"
    return [Span(wording.time_left(sitting.seconds_left), role)]


def _signs(sitting: Sitting) -> list[Line]:
    return [
        [
            _FAULTY if fault else _ANSWERED if entry.response else _OPEN,
            _FLAGGED if entry.flagged else Span(" "),
        ]
        for entry, fault in zip(sitting.entries, sitting.faults, strict=True)
    ]


def _loose_ends(sitting: Sitting) -> list[int]:
    return sitting.open_places + [i for i, entry in enumerate(sitting.entries) if entry.flagged]
