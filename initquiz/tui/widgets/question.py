"""A question: first to answer, and then with its feedback."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import ClassVar, NamedTuple

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical

from initquiz.cards.question import Field, Question
from initquiz.cards.typed import Typed
from initquiz.cards.verdict import Mark
from initquiz.cards.working import Working
from initquiz.errors import UserError
from initquiz.prose.spans import Line, Span, width_of
from initquiz.prose.terminal import render
from initquiz.study import experiments
from initquiz.study.experiments import Evidence
from initquiz.tui.layout import hanging, paragraph, spread, stack, styled, text
from initquiz.tui.widgets import parts
from initquiz.tui.widgets.feedback import OUTCOME, feedback_lines
from initquiz.tui.widgets.line_input import LineInput
from initquiz.tui.widgets.page import Page
from initquiz.tui.widgets.pickers import Picker, picker_for

_MARGIN = 3
_ROWS_FOR_TYPING = 6
_MOST_SHARE_FOR_A_STEM = 0.45


class _Sheet(NamedTuple):
    """An exam's question, all of whose parts are open at once."""

    place: int
    drafts: Sequence[str]


class QuestionView(Vertical, can_focus=True):
    """Holds the learner's unfinished response. Its screen decides what Enter does with it."""

    DEFAULT_CSS = """
    QuestionView #typing { height: 3; padding-left: 3; }
    QuestionView LineInput { width: 36; }
    QuestionView #typing Page { width: 1fr; }
    QuestionView #below { min-height: 3; }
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
        self._working: Working | None = None
        self._sheet: _Sheet | None = None
        self._is_marked_at_once = False
        self._picker: Picker | None = None
        self._evidence: dict[int, Evidence] = {}
        self._remark = ""
        self._room_to_ask = 0
        self._stem = Page(lambda width, _: self._stem_lines(width), margin=_MARGIN)
        self._page = Page(self._paint, margin=_MARGIN, acts_on=self)
        self._input = LineInput(on_change=self._typed)
        self._echo = Page(self._paint_echo, margin=2)
        self._typing = Horizontal(self._input, self._echo, id="typing")
        self._below = Page(self._paint_below, id="below")
        self._stem.display = self._typing.display = self._below.display = False

    def compose(self) -> ComposeResult:
        yield self._stem
        yield self._page
        yield self._typing
        yield self._below

    @property
    def response(self) -> str:
        return self._picker.response if self._picker else self._input.value.strip()

    @property
    def draft(self) -> str:
        """The response even if it is incomplete, as `show_sheet` takes it back."""
        return self._picker.draft if self._picker else self.response

    def show(self, working: Working, *, afresh: bool = False) -> None:
        """One field at a time. What is typed stays for as long as the same field is asked."""
        before = self._working
        is_same = before is not None and not afresh and _position(before) == _position(working)
        self._sheet, self._is_marked_at_once = None, False
        picker = (
            self._picker
            if is_same and before and before.field.shape == working.field.shape
            else None
        )
        self._set(working, self.draft if is_same else "", working.objection, picker)
        if is_same and not working.is_finished:
            self._page.repaint(follow="warning" if working.objection else "hint")
        else:
            self._page.repaint(
                from_top=True, follow=OUTCOME if working.is_finished else parts.ASKED
            )

    def show_sheet(self, question: Question, place: int, drafts: Sequence[str]) -> None:
        """All the fields at once, as in an exam. The one at `place` takes the keys."""
        self._sheet, self._is_marked_at_once = _Sheet(place, drafts), False
        self._set(Working(question), drafts[place], "")
        self._page.repaint(from_top=True, follow=parts.ASKED)

    def show_marked_sheet(self, working: Working) -> None:
        self._sheet, self._is_marked_at_once = None, True
        self._set(working, "", "")
        self._page.repaint(from_top=True, follow=OUTCOME)

    def remark(self, words: str) -> None:
        """Say why the response was no attempt."""
        self._remark = words
        self._page.repaint(follow="warning")
        self._below.repaint()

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
        if self._working and self._working.question.stem:
            self._page.repaint(follow=parts.ASKED if self._field else OUTCOME)

    def on_focus(self) -> None:
        if self._is_typing:
            self.screen.set_focus(self._input)

    @property
    def _field(self) -> Field | None:
        """The one that is being asked."""
        if self._working is None or self._working.is_finished:
            return None
        return (
            self._working.question.fields[self._sheet.place] if self._sheet else self._working.field
        )

    @property
    def _is_typing(self) -> bool:
        return bool(self._field and self._field.typed)

    def _set(self, working: Working, draft: str, remark: str, picker: Picker | None = None) -> None:
        before, self._working, self._remark = self._working, working, remark
        field = self._field
        self._picker = picker or (field and picker_for(field.shape, draft))
        if self._input.value.strip() != (typed := "" if self._picker else draft):
            self._input.fill(typed)
        if before is None or _solved(before) != _solved(working):
            self._await_evidence(working, before)
        self._arrange()
        if field and field.has_experiment:
            # While the learner thinks, so that the chart need not wait for numpy to load.
            self.call_after_refresh(self.run_worker, experiments.warm_up, thread=True)

    def _typed(self) -> None:
        if self._remark:
            self.remark("")
        self._echo.repaint()
        self._below.repaint()
        self._on_change()

    def _picked(self) -> None:
        self._remark = ""
        self._page.repaint()
        self._on_change()

    def _arrange(self) -> None:
        """Hold a short stem in place, and put the input right under what is asked."""
        typed = self._field and self._field.typed
        self._input.is_free_text = bool(typed and typed.is_free_text)
        width, height = max(self.size.width - 2 * _MARGIN, 4), self.size.height
        stem_rows = len(self._stem_lines(width))
        if self._stem.display != (is_held := 0 < stem_rows <= height * _MOST_SHARE_FOR_A_STEM):
            self._stem.display = is_held
        if is_held:
            self._stem.styles.height, height = stem_rows, height - stem_rows
            self._stem.repaint()
        self._room_to_ask = max(height - _ROWS_FOR_TYPING, 2)
        rows = len(self._paint(width, 0)) + 1 if typed else 0
        self._page.styles.height = min(rows, self._room_to_ask) if typed else "1fr"
        if self._typing.display != bool(typed):
            self._typing.display = self._below.display = bool(typed)
        if typed:
            self._echo.repaint()
            self._below.repaint(from_top=True)
        if self.screen.focused is None or self.has_focus_within:
            self.screen.set_focus(self._input if typed else self, scroll_visible=False)

    def _stem_lines(self, width: int) -> list[Line]:
        stem = self._working.question.stem if self._working else ""
        return [*render(stem, width), [Span("─" * width, "faint")]] if stem else []

    def _paint(self, width: int, height: int) -> list[Line]:
        if (working := self._working) is None:
            return []
        stem = [] if self._stem.display else self._stem_lines(width)
        if field := self._field:
            room = self._room_to_ask - 1 if field.typed else height
            return stem + self._asking(working, field, width, room - len(stem))
        if not working.question.stem:
            mark = working.marks[0] if working.marks else None
            return feedback_lines(working.field, mark, self._evidence.get(0), width, height)
        if self._is_marked_at_once:
            return stem + parts.marked_lines(working.question, working.marks, self._evidence, width)
        return stem + parts.solved_lines(working, self._evidence, width, height - len(stem))

    def _asking(self, working: Working, field: Field, width: int, room: int) -> list[Line]:
        inner = parts.inner_width(width) if field.label else width
        hints = [
            styled(line, "accent")
            for hint in working.hints
            for line in hanging([Span("› ", "key hint")], render(hint, inner - 2))
        ]
        below = stack(hints, self._picker.lines(inner) if self._picker else [])
        after = [] if field.typed else self._paint_below(width, 0)
        if not field.label:
            return stack(render(field.prompt, width), below, after)
        asked = stack(parts.asked_lines(field, width), parts.indented(below), after)
        if self._sheet:
            before = dict(enumerate(self._sheet.drafts[: self._sheet.place]))
            return stack(parts.waiting_lines(working.question, before, width), asked)
        room -= len(asked) + 1
        return stack(parts.finished_lines(working, self._evidence, width, room), asked)

    def _paint_below(self, width: int, _height: int) -> list[Line]:
        remark = paragraph(self._remark, width, "warning") if self._remark else []
        echo = self._echo_of(self._field.typed) if self._field and self._field.typed else ""
        if "\n" in echo:
            remark = stack(remark, [[Span("  "), text(row)] for row in echo.split("\n")])
        if self._sheet is None or self._working is None:
            return remark
        place, drafts = self._sheet
        later = {index: draft for index, draft in enumerate(drafts) if index > place}
        return stack(remark, parts.waiting_lines(self._working.question, later, width))

    def _paint_echo(self, width: int, _height: int) -> list[Line]:
        if (field := self._field) is None or field.typed is None:
            return []
        echo = self._echo_of(field.typed)
        echo = "" if "\n" in echo else echo  # There is more room for it below.
        unit = text(" " * bool(echo) + field.unit, "bold")
        return _echo_rows([text(echo), unit], field.guidance(exam=self._sheet is not None), width)

    def _echo_of(self, typed: Typed) -> str:
        try:
            return typed.echo(self.response) if self.response else ""
        except UserError:
            return "…"  # Half-typed. Why it cannot be read is said on Enter.

    def _await_evidence(self, working: Working, before: Working | None) -> None:
        """Keep what numpy has found for the fields that are as they were, and ask for the rest."""
        solved, earlier = _solved(working), _solved(before) if before else []
        kept = {place for place, (a, b) in enumerate(zip(solved, earlier, strict=False)) if a == b}
        self._evidence = {place: self._evidence[place] for place in kept & self._evidence.keys()}
        for place, (field, mark) in enumerate(solved):
            if field.has_experiment and place not in kept:
                gather = partial(self._gather_evidence, place, field, mark)
                self.call_after_refresh(self.run_worker, gather, thread=True)

    def _gather_evidence(self, place: int, field: Field, mark: Mark | None) -> None:
        """Runs in a thread."""
        if self._is_solved(place, field, mark):
            evidence = experiments.evidence_for(field, mark)
            self.call_later(self._show_evidence, place, field, mark, evidence)

    def _show_evidence(self, place: int, field: Field, mark: Mark | None, found: Evidence) -> None:
        if self._is_solved(place, field, mark):
            self._evidence[place] = found
            self._arrange()
            self._page.repaint(follow="" if self._field is None else parts.ASKED)

    def _is_solved(self, place: int, field: Field, mark: Mark | None) -> bool:
        """Whether it still is: the learner may have gone on."""
        return self._working is not None and _solved(self._working)[place : place + 1] == [
            (field, mark)
        ]


def _position(working: Working) -> tuple[object, ...]:
    return working.question.seed, len(working.question.fields), working.place, working.is_finished


def _solved(working: Working) -> list[tuple[Field, Mark | None]]:
    if working.is_revealed:
        return [(field, None) for field in working.question.fields]
    return list(zip(working.question.fields, working.marks, strict=False))


def _echo_rows(echo: Line, guidance: str, width: int) -> list[Line]:
    advice = [text(guidance, "muted")]
    if width_of(echo) + width_of(advice) + 2 <= width:
        return [[], spread(echo, advice, min(width, max(50, width_of(echo + advice) + 2)))]
    return [[], echo, advice]
