"""The input for a typed answer, with how it is read and what is wanted."""

from collections.abc import Callable

from textual.app import ComposeResult
from textual.containers import Horizontal

from initquiz.cards.question import Field
from initquiz.prose.spans import Line, Span, width_of
from initquiz.prose.wrapping import wrap
from initquiz.study.card_phrases import echo_of
from initquiz.tui.layout import paragraph, spread, stack, text
from initquiz.tui.widgets.line_input import LineInput
from initquiz.tui.widgets.page import Page


class AnswerInput(Horizontal):
    """The echo and the guidance stand beside the input, or else among the `lines_below`."""

    DEFAULT_CSS = """
    AnswerInput { height: 3; padding-left: 3; }
    AnswerInput LineInput { width: 36; max-width: 100%; }
    AnswerInput Page { width: 1fr; }
    AnswerInput.long { padding: 0 3; }
    AnswerInput.long LineInput { width: 1fr; max-width: 110; }
    """

    def __init__(self, on_change: Callable[[], object]) -> None:
        super().__init__()
        self.line = LineInput(on_change=self._typed)
        self.display = False
        self._on_change = on_change
        self._beside = Page(self._paint_beside, margin=2)
        self._field: Field | None = None
        self._in_exam = False

    def compose(self) -> ComposeResult:
        yield self.line
        yield self._beside

    @property
    def response(self) -> str:
        return self.line.value.strip()

    def ask(self, field: Field | None, *, in_exam: bool, is_narrow: bool) -> None:
        """It is hidden unless the field's answer is typed."""
        typed = field.typed if field else None
        self._field, self._in_exam = field, in_exam
        if self.display != bool(typed):
            self.display = bool(typed)
        self.line.is_free_text = bool(typed and typed.is_free_text)
        if typed:
            self.set_class(typed.is_long, "long")
            self._beside.display = not (typed.is_long or is_narrow)
            self._beside.repaint()

    def lines_below(self, remark: list[Line], width: int) -> list[Line]:
        """A remark takes the place of the guidance."""
        read = self._echo
        if self.display and not self._beside.display:
            echo = wrap(short, width) if width_of(short := self._with_the_unit(read)) else []
            remark = [*echo, *(remark or paragraph(self._guidance, width, "muted"))]
        rows = read.split("\n")
        return stack(remark, [[Span("  "), text(row)] for row in rows if len(rows) > 1])

    @property
    def _guidance(self) -> str:
        return self._field.guidance(exam=self._in_exam) if self._field else ""

    @property
    def _echo(self) -> str:
        return echo_of(self._field, self.response) if self._field else ""

    def _with_the_unit(self, read: str) -> Line:
        """An echo of several rows is left to the lines below."""
        echo = "" if "\n" in read else read
        unit = self._field.unit if self._field else ""
        return [text(echo), text(" " * bool(echo) + unit, "bold")]

    def _typed(self) -> None:
        self._beside.repaint()
        self._on_change()

    def _paint_beside(self, width: int, _height: int) -> list[Line]:
        echo, advice = self._with_the_unit(self._echo), [text(self._guidance, "muted")]
        needed = width_of(echo + advice) + 2
        if needed <= width:
            return [[], spread(echo, advice, min(width, max(50, needed)))]
        return [[], echo, advice] if width_of(echo) else [[], *wrap(advice, width)]
