"""A question: first to answer, and then with its feedback."""

from collections.abc import Callable
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical

from initquiz.cards.card import Question
from initquiz.cards.shapes import Arrange, Pick, Typed, Verdict
from initquiz.errors import UserError
from initquiz.prose.spans import Line, Span, width_of
from initquiz.prose.terminal import render
from initquiz.study import experiments
from initquiz.tui.layout import hanging, paragraph, spread, stack, styled, text
from initquiz.tui.widgets.feedback import OUTCOME, Evidence, feedback_lines
from initquiz.tui.widgets.line_input import LineInput
from initquiz.tui.widgets.page import Page
from initquiz.tui.widgets.pickers import Picker, picker_for

_MARGIN = 3
_ROWS_FOR_TYPING = 6


class QuestionView(Vertical, can_focus=True):
    """Holds the learner's unfinished response. Its screen decides what Enter does with it."""

    DEFAULT_CSS = """
    QuestionView #typing { height: 3; padding-left: 3; }
    QuestionView LineInput { width: 36; }
    QuestionView #typing Page { width: 1fr; }
    QuestionView #remark { height: 3; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        *(Binding(str(item + 1), f"choose({item})") for item in range(9)),
        Binding("up", "move(-1)"),
        Binding("down", "move(1)"),
        Binding("space,right", "choose_at_cursor(1)"),
        Binding("left", "choose_at_cursor(-1)"),
        Binding("backspace", "take_back"),
        Binding("pageup", "scroll(-10)"),
        Binding("pagedown", "scroll(10)"),
    ]

    def __init__(
        self,
        *,
        on_change: Callable[[], object] = lambda: None,
        on_complete: Callable[[], object] = lambda: None,
    ) -> None:
        """`on_complete` is called when one key has made a whole answer, as for a choice."""
        super().__init__()
        self._on_change = on_change
        self._on_complete = on_complete
        self.question: Question | None = None
        self.hints_shown = 0
        self._picker: Picker | None = None
        self._answered = False
        self._verdict: Verdict | None = None
        self._evidence: Evidence | None = None
        self._remark = ""
        self._guidance: str | None = None
        self._page = Page(self._paint, margin=_MARGIN, acts_on=self)
        self._input = LineInput(on_change=self._typed)
        self._echo = Page(self._paint_echo, margin=2)
        self._typing = Horizontal(self._input, self._echo, id="typing")
        self._remark_page = Page(self._paint_remark, id="remark")
        self._typing.display = self._remark_page.display = False

    def compose(self) -> ComposeResult:
        yield self._page
        yield self._typing
        yield self._remark_page

    @property
    def response(self) -> str:
        return self._picker.response if self._picker else self._input.value.strip()

    @property
    def draft(self) -> str:
        """The response even if it is incomplete, as `ask` takes it back."""
        return self._picker.draft if self._picker else self.response

    def ask(self, question: Question, response: str = "", guidance: str | None = None) -> None:
        """`guidance` stands beside the input, in place of the question's own."""
        self.question, self._guidance = question, guidance
        self.hints_shown, self._remark = 0, ""
        self._answered, self._verdict, self._evidence = False, None, None
        shape = question.shape
        self._picker = picker_for(shape, response) if isinstance(shape, Pick | Arrange) else None
        self._input.fill("" if self._picker else response)
        self._arrange()
        self._page.repaint(from_top=True, follow="")
        if question.card.logic.demo or question.card.logic.measure:
            # While the learner thinks, so that the chart need not wait for numpy to load.
            self.call_after_refresh(self.run_worker, experiments.warm_up, thread=True)

    def reword(self, question: Question) -> None:
        """Ask the same in other words, keeping the hints and whatever is typed."""
        hints = min(self.hints_shown, len(question.hints))
        self.ask(question, "" if self._picker else self.response, self._guidance)
        self.show_hints(hints)

    def show_feedback(self, question: Question, verdict: Verdict | None) -> None:
        """With no verdict, it reveals the answer."""
        self.question, self._answered, self._verdict = question, True, verdict
        self._evidence, self._picker = None, None
        self._arrange()
        self._page.repaint(from_top=True, follow=OUTCOME)
        if question.card.logic.demo or question.card.logic.measure:
            self.call_after_refresh(self._gather_evidence, question, verdict)

    def show_hints(self, count: int) -> None:
        self.hints_shown = count
        self._arrange()
        self._page.repaint(follow="hint")

    def remark(self, words: str) -> None:
        """Say why the response was no attempt."""
        self._remark = words
        self._page.repaint(follow="warning")
        self._remark_page.repaint()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action in ("choose", "choose_at_cursor", "take_back", "point"):
            return self._picker is not None
        return True

    def action_choose(self, item: int) -> None:
        if self._picker and item < self._picker.items:
            self._picker.choose(item)
            self._picked()
            if self._picker.answers_at_once:
                self._on_complete()

    def action_choose_at_cursor(self, step: int) -> None:
        if self._picker:
            self._picker.choose_at_cursor(step)
            self._picked()

    def action_take_back(self) -> None:
        if self._picker:
            self._picker.take_back()
            self._picked()

    def action_point(self, row: int) -> None:
        if self._picker:
            self._picker.cursor = row
            self._picked()

    def action_move(self, step: int) -> None:
        if self._picker:
            self._picker.move(step)
            self._picked()
        else:
            self._page.scroll_rows(step)

    def action_scroll(self, rows: int) -> None:
        self._page.scroll_rows(rows)

    def on_resize(self) -> None:
        self._arrange()

    def on_focus(self) -> None:
        if self._is_typing:
            self.screen.set_focus(self._input)

    @property
    def _is_typing(self) -> bool:
        return not self._answered and bool(self.question and isinstance(self.question.shape, Typed))

    def _typed(self) -> None:
        if self._remark:
            self.remark("")
        self._echo.repaint()
        self._on_change()

    def _picked(self) -> None:
        self._remark = ""
        self._page.repaint()
        self._on_change()

    def _arrange(self) -> None:
        """Put the input right under the question, or take it away."""
        typing = self._is_typing
        shape = self.question and self.question.shape
        self._input.is_free_text = typing and isinstance(shape, Typed) and shape.is_free_text
        rows = len(self._paint(self._page.text_width, 0)) + 1 if typing else 0
        room = max(self.size.height - _ROWS_FOR_TYPING, 2)
        self._page.styles.height = min(rows, room) if typing else "1fr"
        if self._typing.display != typing:
            self._typing.display = self._remark_page.display = typing
        if typing:
            self._echo.repaint()
            self._remark_page.repaint()
        if self.screen.focused is None or self.has_focus_within:
            self.screen.set_focus(self._input if typing else self, scroll_visible=False)

    def _paint(self, width: int, height: int) -> list[Line]:
        if self.question is None:
            return []
        if self._answered:
            return feedback_lines(self.question, self._verdict, self._evidence, width, height)
        hints = [
            line
            for hint in self.question.hints[: self.hints_shown]
            for line in hanging([Span("› ", "key hint")], render(hint, width - 2))
        ]
        return stack(
            render(self.question.prompt, width),
            [styled(line, "accent") for line in hints],
            self._picker.lines(width) if self._picker else [],
            [] if self._is_typing else self._paint_remark(width, height),
        )

    def _paint_remark(self, width: int, _height: int) -> list[Line]:
        return paragraph(self._remark, width, "warning") if self._remark else []

    def _paint_echo(self, width: int, _height: int) -> list[Line]:
        if self.question is None or not isinstance(shape := self.question.shape, Typed):
            return []
        try:
            echo = shape.echo(self.response) if self.response else ""
        except UserError:
            echo = "…"  # Half-typed. Why it cannot be read is said on Enter.
        guidance = shape.guidance if self._guidance is None else self._guidance
        return _echo_rows(
            [text(echo), text(" " * bool(echo) + shape.unit, "bold")], guidance, width
        )

    def _gather_evidence(self, question: Question, verdict: Verdict | None) -> None:
        def gather() -> None:
            yours = verdict.value if verdict and not verdict.right else None
            evidence = Evidence()
            try:
                evidence = Evidence(experiments.measured(question))
                evidence = evidence._replace(chart=experiments.demo_chart(question, yours))
            except UserError as error:
                evidence = evidence._replace(failure=str(error))
            self.call_later(self._show_evidence, question, evidence)

        if self.question is question:
            self.run_worker(gather, thread=True)

    def _show_evidence(self, question: Question, evidence: Evidence) -> None:
        if self.question is question and self._answered:
            self._evidence = evidence
            self._page.repaint(follow="")


def _echo_rows(echo: Line, guidance: str, width: int) -> list[Line]:
    advice = [text(guidance, "muted")]
    if width_of(echo) + width_of(advice) + 2 <= width:
        return [[], spread(echo, advice, min(width, max(50, width_of(echo + advice) + 2)))]
    return [[], echo, advice]
