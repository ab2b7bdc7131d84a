"""The decks, with what is due in each."""

from typing import ClassVar

from textual.binding import Binding, BindingType

from initquiz.errors import UserError
from initquiz.language import tr, translatable
from initquiz.prose.spans import Line, Span, fit
from initquiz.prose.terminal import render
from initquiz.study import phrases
from initquiz.study.drill import Focus, drill_round
from initquiz.study.mistakes import Mistake, worst_mistake
from initquiz.study.rounds import review_round
from initquiz.study.shelf import Shelved, listed_decks, open_path, trouble_with
from initquiz.study.today import DeckOverview, Overview, overview
from initquiz.tui.layout import clickable, hanging, joined, meter, paragraph, stack, text
from initquiz.tui.screens.menu import MenuScreen
from initquiz.tui.screens.study import StudyScreen

_WIDEST = 96


class HomeScreen(MenuScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter,space", "open", translatable("Study")),
        Binding("d", "drill", translatable("Drill")),
        Binding("e", "exam", translatable("Exam")),
        Binding("p", "plan", translatable("Plan")),
        Binding("l", "lab", translatable("Lab")),
        Binding("b", "browse", translatable("Browse")),
        Binding("s", "stats", translatable("Stats")),
        Binding("m", "drill_mistake", translatable("Drill this mistake"), show=False),
        Binding("q,ctrl+q", "app.quit", translatable("Quit"), show=False),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._overview = Overview(0, 0, [])
        self._worst: Mistake | None = None

    def load(self) -> None:
        self.library.reload_settings()
        shelf = listed_decks(self.library)
        is_first = not self._overview.decks
        self._overview = overview(self.library, shelf)
        self._worst = worst_mistake(self.library, shelf)
        decks = self._overview.decks
        self.cursor = _most_wanted(decks) if is_first else min(self.cursor, len(decks) - 1)

    def count(self) -> int:
        return len(self._overview.decks)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "back" and (action != "drill_mistake" or self._worst is not None)

    def title_bar(self) -> tuple[Line, Line]:
        return [Span("initquiz", "heading")], [Span(phrases.streak(self._overview.streak), "muted")]

    def paint(self, width: int, height: int) -> list[Line]:
        width = min(width, _WIDEST)
        decks = [
            self.entry(index, _deck_lines(deck, width - 2), width)
            for index, deck in enumerate(self._overview.decks)
        ]
        return stack(*decks, self._mistake_lines(width), self._advice(width))

    def action_open(self) -> None:
        self.app.push_screen(StudyScreen(review_round(self.library, [self._chosen()])))

    def action_drill_mistake(self) -> None:
        assert self._worst is not None
        focus = Focus(trap=self._worst.trap.name)
        self.app.push_screen(StudyScreen(drill_round(self.library, [self._worst.shelved], focus)))

    def action_drill(self) -> None:
        from initquiz.tui.screens.drill import DrillScreen

        self.app.push_screen(DrillScreen(self._chosen()))

    def action_exam(self) -> None:
        from initquiz.tui.screens.exam_start import ExamStartScreen

        self.app.push_screen(ExamStartScreen(self._chosen()))

    def action_plan(self) -> None:
        from initquiz.tui.screens.plan import PlanScreen

        self.app.push_screen(PlanScreen(self._chosen()))

    def action_lab(self) -> None:
        from initquiz.tui.screens.lab import LabScreen

        self.app.push_screen(LabScreen())

    def action_browse(self) -> None:
        from initquiz.tui.screens.browse import BrowseScreen

        self.app.push_screen(BrowseScreen())

    def action_stats(self) -> None:
        from initquiz.tui.screens.stats import StatsScreen

        self.app.push_screen(StatsScreen(self._chosen()))

    def _chosen(self) -> Shelved:
        """The deck under the cursor, as its files are now."""
        shelved = open_path(self.library, self._overview.decks[self.cursor].shelved.deck.path)
        if shelved.missing:
            raise UserError(trouble_with(shelved))
        return shelved

    def _mistake_lines(self, width: int) -> list[Line]:
        if self._worst is None:
            return []
        offer = clickable([Span("m", "key"), Span(f" {tr('Drill this mistake')}")], "drill_mistake")
        return hanging([Span("  ")], [*render(phrases.worst(self._worst), width - 2), offer])

    def _advice(self, width: int) -> list[Line]:
        decks = self._overview.decks
        if not decks:
            return []
        if not any(deck.last_studied for deck in decks):
            advice = tr(
                "Press **Enter** to start. Each question draws fresh numbers, "
                "and numpy checks the answer before your eyes.\n\n"
                "For cards of your own, run `initquiz new` or `initquiz import`."
            )
            return hanging([Span("  ")], render(advice, width - 2))
        if any(deck.due or deck.new for deck in decks):
            return []
        advice = f"{tr('All done for today.')} {phrases.whats_next(self._overview)}"
        return hanging([Span("  ")], paragraph(advice, width - 2, "good"))


def _most_wanted(decks: list[DeckOverview]) -> int:
    """The deck with work in it that was studied last, or else added last."""
    return max(
        range(len(decks)), key=lambda i: (decks[i].due + decks[i].new > 0, decks[i].last_studied, i)
    )


def _deck_lines(deck: DeckOverview, width: int) -> list[Line]:
    left = min(width * 2 // 5, 34)
    today = [
        [Span(tr("{count} due", count=deck.due), "warning bold")] if deck.due else [],
        [Span(tr("{count} new", count=deck.new), "accent bold")] if deck.new else [],
        [Span(tr("about {minutes} min", minutes=max(round(deck.minutes), 1)))]
        if deck.minutes
        else [],
    ]
    learned = tr("{learned:,} of {cards:,} learned", learned=deck.learned, cards=deck.cards)
    recall = (
        [] if deck.recall is None else [Span(tr("recall {share:.0%}", share=deck.recall), "muted")]
    )
    done = [] if deck.shelved.missing else [Span(f"✓ {tr('done for today')}", "good")]
    lines = [
        [
            *fit([text(deck.shelved.deck.title, "bold")], left),
            Span("   "),
            *(joined(today) or done),
        ],
        [
            *meter(deck.learned / max(deck.cards, 1), left),
            Span("   "),
            *joined([[Span(learned, "muted")], recall]),
        ],
    ]
    trouble = trouble_with(deck.shelved)
    return lines + (paragraph(trouble, width, "bad") if trouble else [])
