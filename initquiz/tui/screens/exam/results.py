"""How a mock exam went, and its solutions."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from initquiz.language import current_language, tr, translatable
from initquiz.prose.spans import Line, Span
from initquiz.study import phrases
from initquiz.study.decks.personal_remarks import with_own_remark
from initquiz.study.exam import exam_phrases
from initquiz.study.exam.history import PastExam, any_due_later, past_exams
from initquiz.study.exam.scoring import ExamResult, ScoredItem
from initquiz.study.exam.sitting import Sitting
from initquiz.study.review.drill import bring_forward
from initquiz.study.review.rounds import Round
from initquiz.study.sounds import cue_of_solution
from initquiz.tui.layout import beside, joined, one_line, paragraph, stack
from initquiz.tui.screens.base import SCROLLING, BaseScreen, breadcrumb
from initquiz.tui.screens.deck_choice import shelf_title
from initquiz.tui.screens.sounding import REPLAY, SoundingScreen
from initquiz.tui.screens.study import StudyScreen
from initquiz.tui.widgets.feedback import mistake_rows
from initquiz.tui.widgets.page import Page
from initquiz.tui.widgets.question import QuestionView
from initquiz.tui.widgets.scores import score_meter, score_rows, sign_of, strip, trend_rows

_TWO_COLUMNS_FROM = 100
_EXAMS_SHOWN = 6


class _MarkedScreen(BaseScreen):
    """Follows the language, by marking the exam again."""

    def __init__(self, sitting: Sitting, result: ExamResult) -> None:
        super().__init__()
        self._sitting = sitting
        self._result = result
        self._language = current_language()

    def load(self) -> None:
        if self._language != current_language():
            self._language = current_language()
            self._sitting.translate()
            self._result = self._sitting.result()

    def _strip(self, place: int | None, width: int, rows: int) -> list[Line]:
        return strip([sign_of(scored) for scored in self._result.items], place, width, rows)


class ExamResultsScreen(_MarkedScreen):
    # Enter does not leave: time may run out just as the learner presses it.
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter,space", "go_to(0)", translatable("Solutions")),
        Binding("d", "drill", translatable("Drill my misses")),
        Binding("f", "bring_forward", translatable("Review the misses today")),
        *SCROLLING,
    ]

    def __init__(self, sitting: Sitting, result: ExamResult) -> None:
        super().__init__(sitting, result)
        self._past: list[PastExam] = []
        self._can_bring_forward = False

    def load(self) -> None:
        super().load()
        if self._sitting.has_overruled:
            self._result = self._sitting.result()
        self._past = past_exams(self.library, *self._result.paper.deck_ids)
        self._can_bring_forward = any_due_later(self.library, self._result.missed)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "bring_forward":
            return self._can_bring_forward
        return action != "drill" or bool(self._result.missed)

    def title_bar(self) -> tuple[Line, Line]:
        seed = Span(tr("seed {seed}", seed=self._result.paper.seed), "muted")
        return breadcrumb(shelf_title(self._sitting.shelf), [Span(tr("Results"))]), [seed]

    def paint(self, width: int, height: int) -> list[Line]:
        result = self._result
        heading = tr("Time is up.") if result.timed_out else f"✓ {tr('Exam submitted')}"
        score = [
            [Span(heading, "warning bold" if result.timed_out else "good bold")],
            score_meter(result.score, min(width, 50)),
            *paragraph(exam_phrases.outcome(result), width, "bold"),
        ]
        if remarks := exam_phrases.remarks(result, self._sitting.memories_moved):
            score += paragraph(remarks, width, "muted")
        if width < _TWO_COLUMNS_FROM and (shares := exam_phrases.trend(self._past)):
            score += paragraph(shares, width, "muted")
        if self._sitting.save_to:
            saved = tr("Your result is in {path}.", path=self._sitting.save_to)
            score += paragraph(saved, width, "accent")
        top = stack(score, self._strip(None, width, len(result.items)))
        column = (width - 4) // 2 if width >= _TWO_COLUMNS_FROM else width
        topics = [(one_line(topic), score) for topic, score in result.by_topic]
        by_topic = score_rows(tr("By topic"), topics, column)
        trend = trend_rows(self._past[-_EXAMS_SHOWN:], column) if len(self._past) > 1 else []
        if column < width:
            return stack(top, beside(by_topic, stack(self._mistakes(column), trend), column, gap=4))
        return stack(top, self._mistakes(width), by_topic)

    def action_go_to(self, place: int) -> None:
        self.app.push_screen(SolutionsScreen(self._sitting, self._result, place))

    def action_drill(self) -> None:
        round_ = Round(self.library, self._sitting.shelf, self._result.missed, "drill")
        self.app.push_screen(StudyScreen(round_))

    def action_bring_forward(self) -> None:
        self.app.tell(phrases.brought_forward(bring_forward(self.library, self._result.missed)))
        self.reload()

    def _mistakes(self, width: int) -> list[Line]:
        lines = mistake_rows(self._result.mistakes, width)
        return [[Span(tr("Mistakes by name"), "bold")], *lines] if lines else []


class SolutionsScreen(_MarkedScreen, SoundingScreen):
    DEFAULT_CSS = "SolutionsScreen #strip { height: 1; }"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter,space", "proceed", translatable("Next")),
        Binding("right,tab", "step(1)", translatable("Move"), key_display="←→"),
        Binding("left,shift+tab", "step(-1)"),
        Binding("o", "overrule", translatable("Count it as right")),
        Binding("n", "next_miss", translatable("Next miss")),
        REPLAY,
        Binding("l", "lab", translatable("Lab")),
        Binding("ctrl+g,i", "picture", translatable("Picture")),
    ]

    def __init__(self, sitting: Sitting, result: ExamResult, place: int) -> None:
        super().__init__(sitting, result)
        self._place = place
        self._view = QuestionView()

    def compose_body(self) -> ComposeResult:
        yield self._view
        yield Page(lambda width, _: self._strip(self._place, width, 1), margin=2, id="strip")

    def load(self) -> None:
        super().load()
        working = self._scored.working
        working = working._replace(question=with_own_remark(self.library, working.question))
        self._view.show_marked_sheet(working)
        self.sound(cue_of_solution(working))

    def title_bar(self) -> tuple[Line, Line]:
        scored = self._scored
        place = tr("{place} of {total}", place=self._place + 1, total=len(self._result.items))
        points = tr("{score} points", score=exam_phrases.fraction(scored.score))
        left = breadcrumb([Span(tr("Solutions"), "heading")], one_line(scored.topic))
        return left, joined([[*sign_of(scored), Span(f" {points}")], [Span(place)]])

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        match action:
            case "next_miss":
                return bool(self._result.missed)
            case "overrule":
                return bool(self._sitting.near_misses(self._scored))
            case "lab":
                return self._scored.working.solved_with_a_chart is not None
            case "replay":
                return self.has_sound
            case "picture":
                return "![" in self._scored.working.visible_markdown
        return True

    def action_proceed(self) -> None:
        if self._place + 1 < len(self._result.items):
            self.action_step(1)
        else:
            self.action_back()

    def action_step(self, step: int) -> None:
        self.action_go_to((self._place + step) % len(self._result.items))

    def action_overrule(self) -> None:
        field, *_ = self._sitting.near_misses(self._scored)
        self._result = self._sitting.overrule(self._place, field)
        self.reload()

    def action_next_miss(self) -> None:
        misses = [i for i, scored in enumerate(self._result.items) if not scored.verdict.right]
        self.action_go_to(next((place for place in misses if place > self._place), misses[0]))

    def action_go_to(self, place: int) -> None:
        self._place = place
        self.reload()

    def action_lab(self) -> None:
        from initquiz.tui.screens.lab import LabScreen

        self.app.push_screen(LabScreen.of_card(self._scored.working))

    @property
    def _scored(self) -> ScoredItem:
        return self._result.items[self._place]
