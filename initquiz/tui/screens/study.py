"""A round of reviews, or a drill."""

import time
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from initquiz.cards.seeds import fresh_seed
from initquiz.cards.shapes import Pick, Reveal, Verdict
from initquiz.deck.model import Topic
from initquiz.language import tr, translatable
from initquiz.prose.spans import Line, Span
from initquiz.schedule.model import Rating
from initquiz.study import experiments, phrases
from initquiz.study.decks.shelf import trouble_with
from initquiz.study.review.dealer import Turn
from initquiz.study.review.rounds import Round, StaleCardError
from initquiz.tui import outside
from initquiz.tui.layout import joined, meter, one_line, text
from initquiz.tui.screens.base import BaseScreen, Key, breadcrumb
from initquiz.tui.widgets.page import Page
from initquiz.tui.widgets.question import QuestionView
from initquiz.tui.widgets.ratings import rating_bar


class StudyScreen(BaseScreen):
    DEFAULT_CSS = "StudyScreen #ratings { height: 1; }"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "proceed", translatable("Next"), priority=True),
        Binding("space", "proceed"),
        Binding("1", "rate(1)", translatable("Rate"), show=False, key_display="1 2 3 4"),
        *(Binding(str(rating), f"rate({rating})") for rating in (2, 3, 4)),
        Binding("tab", "hint", translatable("Hint"), priority=True),
        Binding("r", "retry", translatable("New numbers")),
        Binding("l", "lab", translatable("Lab")),
        Binding("ctrl+g,i", "picture", translatable("Picture")),
        Binding("ctrl+z,u", "undo", translatable("Undo")),
        Binding("ctrl+l", "lesson", translatable("Lesson"), show=False),
        Binding("ctrl+t", "postpone", translatable("Postpone to tomorrow"), show=False),
        Binding("ctrl+s", "suspend", translatable("Suspend"), show=False),
        Binding("ctrl+o", "edit", translatable("Edit the note"), show=False),
        Binding("escape", "back", translatable("Home")),
    ]

    def __init__(self, round_: Round) -> None:
        super().__init__()
        self._round = round_
        self._turn: Turn | None = None
        self._retry: Turn | None = None  # The same card with new numbers, while it is tried.
        self._answered = False
        self._verdict: Verdict | None = None
        self._ready_to_give_up = False
        self._shown_at = self._left_at = 0.0
        self._view = QuestionView(on_change=self._disarm, on_complete=self.action_proceed)
        self._ratings = Page(self._paint_ratings, id="ratings")

    def compose_body(self) -> ComposeResult:
        yield self._view
        yield self._ratings

    def on_mount(self) -> None:
        for trouble in filter(None, map(trouble_with, self._round.dealer.shelf)):
            self.app.tell(trouble, trouble=True)
        with self.app.reporting_errors():
            self._show(self._round.next_turn())

    def on_screen_suspend(self) -> None:
        self._left_at = time.monotonic()

    def on_screen_resume(self) -> None:
        # Time on the lesson or the help is not time on the card, which plans are made from.
        self._shown_at += time.monotonic() - max(self._left_at, self._shown_at)

    def refocused(self) -> None:
        self.reload()

    def load(self) -> None:
        """Show the same question again, if its language or its file has changed."""
        if (shown := self._shown) is None:
            return
        fresh = self._round.deal(shown.ref, shown.question.seed)
        if fresh is None:
            self._show(self._round.next_turn())
        elif fresh.question.card != shown.question.card:
            self._reword(
                shown._replace(ref=fresh.ref, question=fresh.question, topic=fresh.topic), fresh
            )

    def title_bar(self) -> tuple[Line, Line]:
        if (turn := self._shown) is None:
            return super().title_bar()
        done, total = self._round.progress
        title = phrases.topic_title(self._round, turn, answered=self._answered)
        topic = one_line(title) if title else []
        if self._retry or self._round.mode == "drill":
            status = tr("unrated") if self._retry else tr("drill")
        else:
            status = phrases.state_name(turn.memory) if turn.memory.state != "review" else ""
        place = done if self._turn and self._round.rating_of(self._turn) else done + 1
        count = Span(" " + tr("{place} of {total}", place=place, total=total))
        right = joined(
            [[Span(status, "muted")] * bool(status), [*meter(done / max(total, 1), 10), count]],
            "  ",
        )
        return breadcrumb([text(turn.question.card.deck.title, "heading")], topic), right

    def keys(self) -> list[Key]:
        keys = super().keys()
        shape = self._shown and self._shown.question.shape
        if isinstance(shape, Pick) and not shape.many and not self._answered:
            # The digit answers at once, and an Enter after it would skip the feedback.
            digits = f"1-{min(len(shape.options), 9)}"
            keys[0] = keys[0]._replace(names=[digits], label=tr("Choose"), is_command=False)
        return keys

    def label_of(self, binding: Binding) -> str:
        if binding.action != "proceed":
            return super().label_of(binding)
        if not self._answered:
            return tr("Show the answer") if self._is_self_rated else tr("Check")
        if self._suggested is None or self._round.mode == "drill":
            return tr("Next")
        return tr("Next ({rating})", rating=phrases.rating_name(self._suggested))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if (turn := self._shown) is None:
            return action in ("back", "help") or action.startswith("app.")
        question = turn.question
        match action:
            case "rate":
                return self._suggested is not None
            case "hint":
                return not self._answered and self._view.hints_shown < len(question.hints)
            case "retry":
                return self._verdict is not None and bool(question.drawn)
            case "lab":
                return self._answered and question.card.logic.demo is not None
            case "picture":
                return "![" in self._visible_markdown
            case "undo":
                return self._round.can_undo
            case "lesson":
                return bool(turn.topic and turn.topic.lesson)
        return True

    def action_proceed(self) -> None:
        if (turn := self._shown) is None:
            return
        if self._answered:
            self.action_rate(self._suggested)
        elif self._is_self_rated:
            self._show_feedback(turn, None)
        elif self._view.response or self._ready_to_give_up:
            self._submit(turn, self._view.response or None)
        else:
            self._ready_to_give_up = True
            self._view.remark(tr("No answer yet. Press Enter again to give up."))

    def action_rate(self, rating: int | None) -> None:
        self.app.clear_notifications()  # What was said of this card is not true of the next.
        try:
            if self._turn and rating:
                self._round.rate(self._turn, Rating(rating), self._seconds)
        except StaleCardError as error:
            self.app.tell(str(error), trouble=True)
        self._show(self._round.next_turn())

    def action_hint(self) -> None:
        self._view.show_hints(self._view.hints_shown + 1)
        self.repaint_bars()

    def action_retry(self) -> None:
        assert self._shown is not None
        before = self._shown.question.shape.answer
        tries = (self._round.deal(self._shown.ref, fresh_seed()) for _ in range(8))
        self._retry = next(
            (t for t in tries if t and t.question.shape.answer != before), self._shown
        )
        self._ask(self._retry)

    def action_undo(self) -> None:
        self._show(self._round.undo())
        self.app.tell(tr("Undone."))

    def action_postpone(self) -> None:
        assert self._turn is not None
        self._round.postpone(self._turn)
        self.app.tell(tr("Postponed to tomorrow."))
        self._show(self._round.next_turn())

    def action_suspend(self) -> None:
        assert self._turn is not None
        self._round.suspend(self._turn)
        self.app.tell(tr("Suspended. You can resume it from Browse."))
        self._show(self._round.next_turn())

    def action_lesson(self, leaves_round: bool = False) -> None:
        from initquiz.tui.screens.lesson import LessonScreen

        self.app.push_screen(LessonScreen(self._lesson, leaves_round=leaves_round))

    def action_lab(self) -> None:
        from initquiz.tui.screens.lab import LabScreen

        assert self._shown is not None
        self.app.push_screen(LabScreen(*(experiments.lab_settings(self._shown.question) or ())))

    def action_edit(self) -> None:
        assert self._shown is not None
        with self.app.handing_over_the_terminal():
            outside.edit(self._shown.question.card)
        self.reload()

    def action_picture(self) -> None:
        assert self._shown is not None
        outside.open_pictures(self._shown.question.card, self._visible_markdown)

    @property
    def _shown(self) -> Turn | None:
        return self._retry or self._turn

    @property
    def _is_self_rated(self) -> bool:
        return self._shown is not None and isinstance(self._shown.question.shape, Reveal)

    @property
    def _suggested(self) -> Rating | None:
        """The rating that Enter takes, if there is one to give."""
        if not self._answered or self._turn is None:
            return None
        if self._is_self_rated:
            return Rating.GOOD
        return self._round.rating_of(self._turn) if self._round.mode == "review" else None

    @property
    def _seconds(self) -> float:
        return time.monotonic() - self._shown_at

    @property
    def _visible_markdown(self) -> str:
        assert self._shown is not None
        question = self._shown.question
        solution = [question.shape.answer, question.explanation] if self._answered else []
        return "\n\n".join([question.asked_markdown, *solution])

    def _show(self, turn: Turn | None) -> None:
        self._turn, self._retry = turn, None
        self._tell_notices()
        if turn is None:
            from initquiz.tui.screens.summary import SummaryScreen

            self.app.push_screen(SummaryScreen(self._round, self.action_undo, StudyScreen))
            return
        self._ask(turn)
        if turn.opens_topic:
            self.action_lesson(leaves_round=True)

    def _ask(self, turn: Turn) -> None:
        self._answered, self._verdict, self._ready_to_give_up = False, None, False
        self._shown_at = time.monotonic()
        self._view.ask(turn.question)
        self._repaint_frame()

    def _submit(self, turn: Turn, response: str | None) -> None:
        try:
            if self._retry:
                verdict = self._round.retry(turn, response, self._seconds)
            else:
                hinted = self._view.hints_shown > 0
                verdict = self._round.answer(turn, response, self._seconds, hinted=hinted)
        except StaleCardError as error:
            self.app.tell(str(error), trouble=True)
            self._show(self._round.next_turn())
            return
        if verdict.result == "again":
            self._view.remark(verdict.feedback)
        else:
            self._show_feedback(turn, verdict)
            self._tell_notices()

    def _show_feedback(self, turn: Turn, verdict: Verdict | None) -> None:
        self._answered, self._verdict = True, verdict
        self._view.show_feedback(turn.question, verdict)
        self._repaint_frame()

    def _reword(self, turn: Turn, fresh: Turn) -> None:
        if self._retry:
            self._retry = turn
        else:
            # A graded answer is saved already, and keeps the memory that it was given on.
            self._turn = turn if self._verdict else fresh._replace(opens_topic=False)
        if self._answered:
            self._show_feedback(turn, self._verdict and _regraded(turn, self._verdict))
        else:
            self._view.reword(turn.question)

    def _lesson(self) -> tuple[str, Topic]:
        assert self._turn is not None
        turn = self._round.deal(self._turn.ref, self._turn.question.seed) or self._turn
        return turn.question.card.deck.title, turn.topic or Topic("")

    def _disarm(self) -> None:
        self._ready_to_give_up = False

    def _tell_notices(self) -> None:
        for notice in self._round.take_notices():
            self.app.tell(notice, trouble=True)

    def _repaint_frame(self) -> None:
        self.repaint_bars()
        self._ratings.repaint()

    def _paint_ratings(self, width: int, _height: int) -> list[Line]:
        if self._turn is None or self._suggested is None:
            return []
        intervals = self._round.intervals(self._turn) if self._round.mode == "review" else None
        return [rating_bar(self._suggested, intervals, width)]


def _regraded(turn: Turn, verdict: Verdict) -> Verdict:
    """The same verdict in the question's new words. What was saved is not judged anew."""
    fresh = turn.question.grade(verdict.read_as)
    return fresh if fresh.result == verdict.result else Verdict(verdict.result)
