"""The date and the minutes go in, and the prediction follows as they are typed."""

from datetime import date
from typing import ClassVar, NamedTuple

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal

from initquiz.errors import UserError
from initquiz.language import tr, tr_count, translatable
from initquiz.prose.spans import Line, Span, fit
from initquiz.schedule.days import iso_date
from initquiz.study.decks.lookup import require_tag
from initquiz.study.decks.shelf import Shelved, listed_decks, open_path
from initquiz.study.phrases import exam_in
from initquiz.study.planning import phrases, plans, sharing
from initquiz.study.planning.dates import parse_exam_date
from initquiz.study.planning.goals import DayPlan, Goal
from initquiz.study.planning.plans import Needs
from initquiz.study.planning.sharing import Part
from initquiz.tui.latest import Latest
from initquiz.tui.layout import joined, offer, paragraph, stack
from initquiz.tui.screens.base import BaseScreen, breadcrumb
from initquiz.tui.screens.checklist import Ticked
from initquiz.tui.screens.deck_choice import DeckChoiceScreen, shelf_title
from initquiz.tui.screens.topic_choice import TopicChoiceScreen
from initquiz.tui.widgets.line_input import LineInput
from initquiz.tui.widgets.page import Page
from initquiz.tui.widgets.plan_figures import load_chart, recall_lines

_FIELD_WIDTH = 24
_USUAL_MINUTES = "15"


class _Exam(NamedTuple):
    """What is on the screen. Its goal has all the minutes, and its topics by their titles."""

    decks: tuple[int, ...]
    goal: Goal


class PlanScreen(BaseScreen):
    DEFAULT_CSS = f"""
    PlanScreen #labels, PlanScreen #cover {{ height: 1; }}
    PlanScreen #cover {{ margin-bottom: 1; }}
    PlanScreen Horizontal {{ height: 3; padding-left: 3; }}
    PlanScreen LineInput {{ width: {_FIELD_WIDTH - 1}; margin-right: 1; }}
    """
    AUTO_FOCUS = "LineInput"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "save", translatable("Save"), priority=True),
        Binding("tab,down", "app.focus_next", translatable("Next field")),
        Binding("up", "app.focus_previous"),
        Binding("ctrl+x", "clear", translatable("Drop the plan"), priority=True),
        Binding("ctrl+d", "decks", translatable("Decks"), show=False, priority=True),
        Binding("ctrl+t", "topics", translatable("Topics"), show=False, priority=True),
        Binding("ctrl+n", "studied", translatable("Only studied"), show=False, priority=True),
    ]

    def __init__(self, shelved: Shelved) -> None:
        super().__init__()
        self._shelved = shelved
        self._date, self._minutes, self._tag = (
            LineInput(value, on_change=self._typed) for value in ("", _USUAL_MINUTES, "")
        )
        self._shelf: dict[int, Shelved] = {}
        self._decks: tuple[int, ...] = (shelved.number,)
        self._topics: Ticked = None
        self._only_studied = False
        self._saved_parts: list[Part] = []
        self._saved: _Exam | None = None
        self._exam: _Exam | None = None
        self._refusal = ""
        self._left_out: list[str] = []
        self._plans: dict[_Exam, DayPlan] = {}
        self._needs: dict[_Exam, Needs] = {}
        self._solving = Latest(self, self._solve, self._show_plan)
        self._searching = Latest(self, self._search, self._show_needs)

    def compose_body(self) -> ComposeResult:
        yield Page(self._paint_labels, id="labels")
        yield Horizontal(self._date, self._minutes, self._tag)
        yield Page(self._paint_cover, id="cover")
        yield Page(self.paint, id="page")

    def load(self) -> None:
        is_first = not self._shelf
        self._shelved = open_path(self.library, self._shelved.deck.path)
        shelf = [*listed_decks(self.library), self._shelved]
        self._shelf = {shelved.number: shelved for shelved in shelf if not shelved.missing}
        self._decks = tuple(number for number in self._decks if number in self._shelf)
        self._date.placeholder, self._tag.placeholder = tr("20 Feb"), tr("all cards")
        if is_first:
            self._fill_in_saved()
        self._read_fields()
        if is_first:
            self._saved = self._exam

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return {"clear": bool(self._saved_parts), "decks": len(self._shelf) > 1}.get(action, True)

    def title_bar(self) -> tuple[Line, Line]:
        state = tr("not saved") if self._exam and self._exam != self._saved else ""
        left = breadcrumb(shelf_title(self._shelf_of(self._decks)), [Span(tr("Plan"))])
        return left, [Span(state, "warning")]

    def paint(self, width: int, height: int) -> list[Line]:
        if self._refusal:
            return paragraph(self._refusal, width, "warning")
        if (exam := self._exam) is None:
            advice = tr(
                "Type the day of your exam. The plan then chooses each day's cards "
                "so that you recall the most on that day."
            )
            return paragraph(advice, width)
        when = [Span(f"{iso_date(exam.goal.day)}, {exam_in(exam.goal.day - self.library.today)}")]
        if (plan := self._plans.get(exam)) is None:
            return stack([when], [[Span(tr("planning…"), "muted")]])
        cards = [Span(tr_count(plan.cards, "{count} card", "{count} cards"))]
        today = [Span(tr_count(plan.cards_today, "{count} card today", "{count} cards today"))]
        needs = self._needs.get(_whatever_the_minutes(exam))
        remarks = [
            (phrases.doubt(plan), "muted"),
            (phrases.shortfall(plan), "warning"),
            (phrases.minutes_needed(needs) if needs else "…", "muted"),
            *((said, "muted") for said in self._left_out),
        ]
        verdict = [line for said, role in remarks if said for line in paragraph(said, width, role)]
        top = stack([joined([when, cards, today])], recall_lines(plan, width) + verdict)
        return stack(top, load_chart(plan, width, min(height - len(top) - 2, 16)))

    def action_save(self) -> None:
        if self._exam is None:
            self._read_fields(insist=True)
            self.repaint()
            return
        if self._exam != self._saved:
            parts = self._parts_of(self._exam)
            planned = {part.shelved.number for part in parts}
            self._drop([part for part in self._saved_parts if part.shelved.number not in planned])
            for part in parts:
                plans.set_goal(self.library, *part)
        self.app.go_back()

    def action_clear(self) -> None:
        self._drop(self._saved_parts)
        self.app.go_back()

    def action_decks(self) -> None:
        shelf = list(self._shelf.values())

        def chosen(ids: Ticked) -> None:
            decks = tuple(shelved.number for shelved in shelf if ids is None or shelved.id in ids)
            if decks != self._decks:
                self._decks, self._topics = decks, None

        self.app.push_screen(DeckChoiceScreen(shelf, self._shelf_of(self._decks), chosen))

    def action_topics(self) -> None:
        def chosen(topics: Ticked) -> None:
            self._topics = topics

        self.app.push_screen(TopicChoiceScreen(self._shelf_of(self._decks), self._topics, chosen))

    def action_studied(self) -> None:
        self._only_studied = not self._only_studied
        self._typed()

    def _drop(self, parts: list[Part]) -> None:
        for part in parts:
            plans.set_goal(self.library, part.shelved, None)
        if parts:
            titles = ", ".join(part.shelved.deck.title for part in parts)
            self.app.tell(f"{titles}: {tr('The plan is dropped. Ordinary scheduling goes on.')}")

    def _fill_in_saved(self) -> None:
        parts = sharing.parts_of_exam(self.library, list(self._shelf.values()), self._shelved)
        self._saved_parts = parts
        if not parts:
            return
        goal, minutes = parts[0].goal, sum(part.goal.minutes for part in parts)
        values = iso_date(goal.day), f"{round(minutes, 1):g}", goal.tag or ""
        for field, value in zip((self._date, self._minutes, self._tag), values, strict=True):
            field.fill(value)
        self._decks = tuple(part.shelved.number for part in parts)
        topics = (t.source for part in parts for t in sharing.chosen_topics(self.library, part))
        self._topics = goal.topics and tuple(dict.fromkeys(topics))
        self._only_studied = goal.only_studied
        if lost := [said for part in parts for said in phrases.lost_topics(self.library, part)]:
            self.app.tell(" ".join(lost))

    def _typed(self) -> None:
        self._read_fields()
        self.repaint()

    def _read_fields(self, *, insist: bool = False) -> None:
        self._exam, self._refusal = None, ""
        if not (self._date.value.strip() or insist):
            return
        try:
            day = parse_exam_date(self._date.value, date.fromordinal(self.library.today))
            minutes = plans.parse_minutes(self._minutes.value)
            if tag := self._tag.value.strip():
                require_tag(self.library, self._shelf_of(self._decks), tag)
            goal = Goal(day.toordinal(), minutes, tag or None, self._topics, self._only_studied)
            exam = _Exam(self._decks, goal)
            self._left_out = phrases.left_out(self.library, self._parts_of(exam))
        except UserError as error:
            self._refusal = str(error)
            return
        self._exam = exam
        self._solving.ask(exam)

    def _shelf_of(self, decks: tuple[int, ...]) -> list[Shelved]:
        return [self._shelf[number] for number in decks if number in self._shelf]

    def _parts_of(self, exam: _Exam) -> list[Part]:
        whole = (Part(shelved, exam.goal) for shelved in self._shelf_of(exam.decks))
        parts = [sharing.with_topics(self.library, part, exam.goal.topics) for part in whole]
        return sharing.shared_out(self.library, parts, exam.goal.minutes)

    def _solve(self, exam: _Exam) -> DayPlan:
        return self._plans.get(exam) or sharing.combined(
            [plans.solve(self.library, *part) for part in self._parts_of(exam)]
        )

    def _show_plan(self, exam: _Exam, plan: DayPlan) -> None:
        self._plans[exam] = plan
        if exam == self._exam:
            self._searching.ask(_whatever_the_minutes(exam))
        self.repaint()

    def _search(self, exam: _Exam) -> Needs:
        return self._needs.get(exam) or sharing.combined_needs(
            [plans.minutes_for_targets(self.library, *part) for part in self._parts_of(exam)]
        )

    def _show_needs(self, exam: _Exam, needs: Needs) -> None:
        self._needs[exam] = needs
        self.repaint()

    def _paint_labels(self, _width: int, _height: int) -> list[Line]:
        labels = (tr("Exam date"), tr("Minutes a day"), tr("Tag"))
        return [
            [span for label in labels for span in fit([Span(f" {label}", "bold")], _FIELD_WIDTH)]
        ]

    def _paint_cover(self, _width: int, _height: int) -> list[Line]:
        topics = tr("All topics")
        if self._topics is not None:
            topics = tr_count(len(self._topics), "{count} topic", "{count} topics")
        choices = [
            ("ctrl+t", "topics", topics),
            ("ctrl+n", "studied", f"[{'x' if self._only_studied else ' '}] {tr('Only studied')}"),
            ("ctrl+d", "decks", tr_count(len(self._decks), "{count} deck", "{count} decks")),
        ]
        entries = (
            offer(f" {key}", label, action)
            for key, action, label in choices
            if self.check_action(action, ())
        )
        return [joined(entries, "  ")]


def _whatever_the_minutes(exam: _Exam) -> _Exam:
    return exam._replace(goal=exam.goal._replace(minutes=1))
