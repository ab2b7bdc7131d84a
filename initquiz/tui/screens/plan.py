"""The date and the minutes go in, and the prediction follows as they are typed."""

from datetime import date
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal

from initquiz.charts.terminal.drawing import draw
from initquiz.errors import UserError
from initquiz.lab.chart import Chart, Series
from initquiz.language import tr, tr_count, translatable
from initquiz.prose.spans import Line, Span, cells, fit
from initquiz.schedule.days import iso_date
from initquiz.study import phrases
from initquiz.study.decks.lookup import require_tag
from initquiz.study.decks.shelf import Shelved, open_path
from initquiz.study.planning import plans
from initquiz.study.planning.dates import parse_exam_date
from initquiz.study.planning.goals import DayPlan, Goal, goal_of
from initquiz.tui.latest import Latest
from initquiz.tui.layout import joined, meter, paragraph, stack, text
from initquiz.tui.screens.base import BaseScreen, breadcrumb
from initquiz.tui.widgets.line_input import LineInput
from initquiz.tui.widgets.page import Page

_FIELD_WIDTH = 24
_USUAL_MINUTES = "15"

Needs = dict[float, int | None]


class PlanScreen(BaseScreen):
    DEFAULT_CSS = f"""
    PlanScreen #labels {{ height: 1; }}
    PlanScreen Horizontal {{ height: 3; padding-left: 3; }}
    PlanScreen LineInput {{ width: {_FIELD_WIDTH - 1}; margin-right: 1; }}
    """
    AUTO_FOCUS = "LineInput"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "save", translatable("Save"), priority=True),
        Binding("tab,down", "app.focus_next", translatable("Next field")),
        Binding("up", "app.focus_previous"),
        Binding("ctrl+x", "clear", translatable("Drop the plan"), priority=True),
    ]

    def __init__(self, shelved: Shelved) -> None:
        super().__init__()
        self._shelved = shelved
        self._date, self._minutes, self._tag = (
            LineInput(value, on_change=self._typed) for value in ("", _USUAL_MINUTES, "")
        )
        self._goal: Goal | None = None
        self._refusal = ""
        self._plans: dict[Goal, DayPlan] = {}
        self._needs: dict[Goal, Needs] = {}
        self._solving = Latest(self, self._solve, self._show_plan)
        self._searching = Latest(self, self._search, self._show_needs)

    def compose_body(self) -> ComposeResult:
        yield Page(self._paint_labels, id="labels")
        yield Horizontal(self._date, self._minutes, self._tag)
        yield Page(self.paint, id="page")

    def on_mount(self) -> None:
        if saved := goal_of(self.library, self._shelved):
            values = iso_date(saved.day), f"{round(saved.minutes, 1):g}", saved.tag or ""
            for field, value in zip((self._date, self._minutes, self._tag), values, strict=True):
                field.fill(value)

    def load(self) -> None:
        self._shelved = open_path(self.library, self._shelved.deck.path)
        self._date.placeholder, self._tag.placeholder = tr("20 Feb"), tr("all cards")
        self._read_fields()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "clear" or goal_of(self.library, self._shelved) is not None

    def title_bar(self) -> tuple[Line, Line]:
        saved = goal_of(self.library, self._shelved)
        state = tr("not saved") if self._goal and self._goal != saved else ""
        left = breadcrumb([text(self._shelved.deck.title, "heading")], [Span(tr("Plan"))])
        return left, [Span(state, "warning")]

    def paint(self, width: int, height: int) -> list[Line]:
        if self._refusal:
            return paragraph(self._refusal, width, "warning")
        if (goal := self._goal) is None:
            advice = tr(
                "Type the day of your exam. The plan then chooses each day's cards "
                "so that you recall the most on that day."
            )
            return [[], *paragraph(advice, width)]
        when = [Span(f" {iso_date(goal.day)}, {phrases.exam_in(goal.day - self.library.today)}")]
        if (plan := self._plans.get(goal)) is None:
            return stack([when], [[Span(tr("planning…"), "muted")]])
        today = [Span(tr_count(len(plan.today), "{count} card today", "{count} cards today"))]
        needs = self._needs.get(self._whatever_the_minutes(goal))
        verdict = [
            *(paragraph(short, width, "warning") if (short := phrases.shortfall(plan)) else []),
            *paragraph(phrases.minutes_needed(needs) if needs else "…", width, "muted"),
        ]
        top = stack([joined([when, today])], _recall(plan, width) + verdict)
        return stack(top, _load_chart(plan, width, min(height - len(top) - 2, 16)))

    def action_save(self) -> None:
        if self._goal is None:
            self._read_fields(insist=True)
            self.repaint()
            return
        plans.set_goal(self.library, self._shelved, self._goal)
        self.app.go_back()

    def action_clear(self) -> None:
        plans.set_goal(self.library, self._shelved, None)
        self.app.tell(tr("The plan is dropped. Ordinary scheduling goes on."))
        self.app.go_back()

    def _typed(self) -> None:
        self._read_fields()
        self.repaint()

    def _read_fields(self, *, insist: bool = False) -> None:
        self._goal, self._refusal = None, ""
        if not (self._date.value.strip() or insist):
            return
        try:
            day = parse_exam_date(self._date.value, date.fromordinal(self.library.today))
            minutes = plans.parse_minutes(self._minutes.value)
            if tag := self._tag.value.strip():
                require_tag(self.library, [self._shelved], tag)
        except UserError as error:
            self._refusal = str(error)
            return
        self._goal = Goal(day.toordinal(), minutes, tag or None)
        self._solving.ask(self._goal)

    def _solve(self, goal: Goal) -> DayPlan:
        return self._plans.get(goal) or plans.solve(self.library, self._shelved, goal)

    def _show_plan(self, goal: Goal, plan: DayPlan) -> None:
        self._plans[goal] = plan
        if goal == self._goal:
            self._searching.ask(self._whatever_the_minutes(goal))
        self.repaint()

    def _search(self, goal: Goal) -> Needs:
        return self._needs.get(goal) or plans.minutes_for_targets(self.library, self._shelved, goal)

    def _show_needs(self, goal: Goal, needs: Needs) -> None:
        self._needs[goal] = needs
        self.repaint()

    @staticmethod
    def _whatever_the_minutes(goal: Goal) -> Goal:
        return goal._replace(minutes=1)

    def _paint_labels(self, _width: int, _height: int) -> list[Line]:
        labels = (tr("Exam date"), tr("Minutes a day"), tr("Tag"))
        return [
            [span for label in labels for span in fit([Span(f" {label}", "bold")], _FIELD_WIDTH)]
        ]


def _recall(plan: DayPlan, width: int) -> list[Line]:
    rows = [
        (tr("With the plan"), plan.recall, "good"),
        (tr("Without it"), plan.recall_without_plan, "muted"),
    ]
    label_width = max(cells(label) for label, _, _ in rows) + 2
    bar = min(width - label_width - 6, 50)
    return [
        [Span(tr("Predicted recall on the day"), "bold")],
        *(
            [
                *fit([Span(label)], label_width),
                *meter(share, bar, role),
                Span(f" {share:>4.0%}", "bold"),
            ]
            for label, share, role in rows
        ),
    ]


def _load_chart(plan: DayPlan, width: int, height: int) -> list[Line]:
    days = tuple(map(float, range(len(plan.minutes_by_day))))
    series = Series("", days, tuple(plan.minutes_by_day))
    chart = Chart("bars", tr("Minutes on each day"), (series,), tr("day"))
    return draw(chart, min(width, 96), height) if len(days) > 1 and height > 5 else []
