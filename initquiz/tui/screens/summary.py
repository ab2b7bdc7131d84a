"""The end of a round."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import ClassVar

from textual.binding import Binding, BindingType

from initquiz.cards.question import Question
from initquiz.language import tr, translatable
from initquiz.prose.spans import Line, Span
from initquiz.prose.terminal import render
from initquiz.prose.wrapping import wrap
from initquiz.study import phrases
from initquiz.study.ending import Ending, ending_of
from initquiz.study.review.drill import Focus, bring_forward, drill_round
from initquiz.study.review.rounds import Round, review_round
from initquiz.tui.layout import hanging, meter, offer, paragraph, stack, text
from initquiz.tui.screens.base import SCROLLING, BaseScreen, app_title
from initquiz.tui.widgets.feedback import mistake_rows

_MISTAKES_SHOWN = 3
_MISSES_SHOWN = 50


class SummaryScreen(BaseScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter,space,escape", "back", translatable("Done")),
        Binding("n", "more", translatable("More cards")),
        Binding("m", "drill_mistake", translatable("Drill this mistake")),
        Binding("d", "drill", translatable("Drill")),
        Binding("f", "bring_forward", translatable("Review the misses today")),
        Binding("ctrl+z,u", "undo", translatable("Undo")),
        *SCROLLING,
    ]

    def __init__(
        self, round_: Round, undo: Callable[[], None], screen_for: Callable[[Round], BaseScreen]
    ) -> None:
        super().__init__()
        self._round = round_
        self._undo = undo
        self._screen_for = screen_for

    @cached_property
    def _ending(self) -> Ending:
        return ending_of(self._round)

    def load(self) -> None:
        self._ending = ending_of(self._round)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        match action:
            case "more":
                return self._ending.has_more
            case "drill_mistake":
                return self._ending.worst is not None
            case "bring_forward":
                return self._ending.can_bring_forward
            case "undo":
                return self._round.can_undo
        return True

    def title_bar(self) -> tuple[Line, Line]:
        left = app_title(tr("Summary"))
        return left, [Span(phrases.streak(self._ending.overview.streak), "muted")]

    def paint(self, width: int, height: int) -> list[Line]:
        summary = self._ending.summary
        if not summary.cards:
            return stack(
                paragraph(tr("Nothing to study now."), width, "heading"),
                self._whats_next(width),
                paragraph(tr("Press d to drill at any time."), width, "muted"),
            )
        score = meter(summary.right_at_once / summary.cards, min(width, 40), "good")
        return stack(
            [[Span(f"✓ {self._ending.title}", "good bold")]],
            [score, *paragraph(phrases.round_result(summary), width)],
            self._whats_next(width),
            _missed(list(summary.missed.values()), width),
            mistake_rows(summary.mistakes[:_MISTAKES_SHOWN], width),
            render(phrases.worst(self._ending.worst), width) if self._ending.worst else [],
        )

    def action_back(self) -> None:
        self.app.go_back(2)

    def action_undo(self) -> None:
        self.app.go_back()
        self._undo()

    def action_more(self) -> None:
        choice = self._round.choice.with_more
        self._start(review_round(self.library, self._round.dealer.shelf, choice))

    def action_drill(self) -> None:
        self._start(drill_round(self.library, self._round.dealer.shelf, Focus()))

    def action_drill_mistake(self) -> None:
        assert self._ending.worst is not None
        focus = Focus(trap=self._ending.worst.trap.name)
        self._start(drill_round(self.library, [self._ending.worst.shelved], focus))

    def action_bring_forward(self) -> None:
        count = bring_forward(self.library, self._ending.summary.missed)
        self.app.tell(phrases.brought_forward(count))
        self.reload()

    def _start(self, round_: Round) -> None:
        self.action_back()
        self.app.push_screen(self._screen_for(round_))

    def _whats_next(self, width: int) -> list[Line]:
        lines = paragraph(phrases.whats_next(self._ending.overview), width)
        if self._ending.next_topic:
            lines += render(phrases.next_topic(self._ending.next_topic), width)
        if self._ending.has_more:
            lines.append(offer("n", phrases.more(self._ending.backlog), "more"))
        return lines


def _missed(questions: Sequence[Question], width: int) -> list[Line]:
    lines = [[Span(tr("Missed at the first try"), "bold")]]
    for asked, answer in map(phrases.asked_and_answer, questions[:_MISSES_SHOWN]):
        line = [text(asked), Span(" → ", "muted"), text(answer, "good")]
        lines += hanging([Span("✗ ", "bad")], wrap(line, width - 2))
    if (rest := len(questions) - _MISSES_SHOWN) > 0:
        lines.append([Span(tr("and {count:,} more", count=rest), "muted")])
    return lines if questions else []
