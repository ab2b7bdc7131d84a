"""The end of a round."""

from collections.abc import Callable
from typing import ClassVar

from textual.binding import Binding, BindingType

from initquiz.language import tr, translatable
from initquiz.prose.spans import Line, Span
from initquiz.prose.terminal import render
from initquiz.study import phrases
from initquiz.study.progress.mistakes import Mistake, worst_mistake
from initquiz.study.review.drill import Focus, bring_forward, drill_round
from initquiz.study.review.rounds import Round, Summary
from initquiz.study.review.today import overview
from initquiz.tui.layout import hanging, meter, paragraph, stack
from initquiz.tui.screens.base import SCROLLING, BaseScreen, breadcrumb

_MISTAKES_SHOWN = 3


class SummaryScreen(BaseScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter,space,escape", "back", translatable("Done")),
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
        self._summary = Summary(0, 0, 0, [], [])
        self._worst: Mistake | None = None
        self._next = ""
        self._streak = 0

    def load(self) -> None:
        shelf = self._round.dealer.shelf
        state = overview(self.library, shelf)
        self._summary = self._round.summary()
        self._worst = worst_mistake(self.library, shelf)
        self._next, self._streak = phrases.whats_next(state), state.streak

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        match action:
            case "drill_mistake":
                return self._worst is not None
            case "bring_forward":
                return self._round.mode == "drill" and bool(self._summary.missed)
            case "undo":
                return self._round.can_undo
        return True

    def title_bar(self) -> tuple[Line, Line]:
        left = breadcrumb([Span("initquiz", "heading")], [Span(tr("Summary"))])
        return left, [Span(phrases.streak(self._streak), "muted")]

    def paint(self, width: int, height: int) -> list[Line]:
        summary = self._summary
        if not summary.cards:
            advice = tr("Press d to drill at any time. It leaves your schedule as it is.")
            empty = paragraph(tr("Nothing to study now."), width, "heading")
            return stack(empty, paragraph(self._next, width), paragraph(advice, width, "muted"))
        title = tr("Drill complete") if self._round.mode == "drill" else tr("Round complete")
        score = meter(summary.right_at_once / summary.cards, min(width, 40), "good")
        mistakes = [
            line
            for trap, count in summary.mistakes[:_MISTAKES_SHOWN]
            for line in hanging(
                [Span(f"{count}× ", "bad bold")],
                render(f"**{trap.title}** {trap.feedback}", width - 4),
            )
        ]
        return stack(
            [[Span(f"✓ {title}", "good bold")]],
            [score, *paragraph(phrases.round_result(summary), width)],
            mistakes,
            render(phrases.worst(self._worst), width) if self._worst else [],
            paragraph(self._next, width, "muted"),
        )

    def action_back(self) -> None:
        self.app.go_back(2)

    def action_undo(self) -> None:
        self.app.go_back()
        self._undo()

    def action_drill(self) -> None:
        self._start(drill_round(self.library, self._round.dealer.shelf, Focus()))

    def action_drill_mistake(self) -> None:
        assert self._worst is not None
        focus = Focus(trap=self._worst.trap.name)
        self._start(drill_round(self.library, [self._worst.shelved], focus))

    def action_bring_forward(self) -> None:
        count = bring_forward(self.library, self._summary.missed)
        self.app.tell(phrases.brought_forward(count))
        self.reload()

    def _start(self, round_: Round) -> None:
        self.action_back()
        self.app.push_screen(self._screen_for(round_))
