"""The decks, with what is due in each."""

from typing import ClassVar

from textual.binding import Binding, BindingType

from initquiz.errors import UserError
from initquiz.language import tr, tr_count, translatable
from initquiz.prose.spans import Line, Span
from initquiz.prose.terminal import render
from initquiz.study import phrases
from initquiz.study.decks.links import Link, doubts
from initquiz.study.decks.shelf import Shelved, listed_decks, open_path, trouble_with
from initquiz.study.decks.topics import TopicProgress, topics_of
from initquiz.study.planning.plans import solve_plans
from initquiz.study.progress.mistakes import Mistake, worst_mistake
from initquiz.study.review.drill import Focus, drill_round
from initquiz.study.review.rounds import review_round
from initquiz.study.review.today import DeckOverview, Overview, overview
from initquiz.tui.latest import Latest
from initquiz.tui.layout import clickable, hanging, joined, paragraph, stack
from initquiz.tui.screens.menu import MenuScreen
from initquiz.tui.screens.study import StudyScreen
from initquiz.tui.widgets.calendar import calendar_lines
from initquiz.tui.widgets.deck_entry import deck_lines, outline_lines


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
        Binding("h", "link", translatable("Link history"), show=False),
        Binding("q,ctrl+q", "app.quit", translatable("Quit"), show=False),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._overview = Overview(0, {}, [])
        self._worst: Mistake | None = None
        self._doubts: list[Link] = []
        self._topics: dict[int, list[TopicProgress]] = {}
        self._planning = Latest(self, self._plan, self._planned)
        self._waits_to_study = False

    def load(self) -> None:
        self.library.reload_settings()
        shelf = listed_decks(self.library)
        is_first = not self._overview.decks
        self._overview = overview(self.library, shelf)
        self._worst = worst_mistake(self.library, shelf)
        decks = self._overview.decks
        self.cursor = _most_wanted(decks) if is_first else min(self.cursor, len(decks) - 1)
        self._doubts, self._topics = doubts(self.library), {}
        if unsolved := [deck for deck in decks if deck.goal and not deck.plan]:
            self._planning.ask((self._overview.today, unsolved))

    def refocused(self) -> None:
        self.reload()

    def count(self) -> int:
        return len(self._overview.decks)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        works = {"back": False, "drill_mistake": self._worst, "link": self._doubts}
        return bool(works.get(action, True))

    def title_bar(self) -> tuple[Line, Line]:
        days = [deck.goal.day - self._overview.today for deck in self._overview.decks if deck.goal]
        facts = [phrases.streak(self._overview.streak), phrases.exam_in(min(days)) if days else ""]
        return [Span("initquiz", "heading")], joined(
            [Span(fact, "muted")] for fact in facts if fact
        )

    def paint(self, width: int, height: int) -> list[Line]:
        decks = [
            self.entry(index, deck_lines(deck, self._overview.today, width - 2), width)
            for index, deck in enumerate(self._overview.decks)
        ]
        top = stack(*decks, self._offers(width), self._advice(width))
        outline = outline_lines(self._topics_under_cursor(), width - 2, height - len(top) - 2)
        answers = self._overview.answers_by_day
        calendar = calendar_lines(answers, self._overview.today, width - 2) if answers else []
        has_room = len(stack(top, outline, calendar)) < height
        below = stack(outline, calendar if has_room else [])
        return stack(top, hanging([Span("  ")], below) if below else [])

    def action_open(self) -> None:
        self._waits_to_study = self._planning.is_busy
        if not self._waits_to_study:
            self.app.push_screen(StudyScreen(review_round(self.library, [self._chosen()])))

    def action_drill_mistake(self) -> None:
        assert self._worst is not None
        focus = Focus(trap=self._worst.trap.name)
        self.app.push_screen(StudyScreen(drill_round(self.library, [self._worst.shelved], focus)))

    def action_drill(self) -> None:
        from initquiz.tui.screens.drill import DrillScreen

        self.app.push_screen(DrillScreen(self._chosen()))

    def action_exam(self) -> None:
        from initquiz.tui.screens.exam.start import ExamStartScreen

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

    def action_link(self) -> None:
        from initquiz.tui.screens.link import LinkScreen

        self.app.push_screen(LinkScreen(self._doubts))

    def _plan(self, request: tuple[int, list[DeckOverview]]) -> None:
        solve_plans(self.library, [deck.shelved for deck in request[1]])

    def _planned(self, *_: object) -> None:
        self.reload()
        if self._waits_to_study and self.is_active:
            self.call_later(self.run_action, "open")
        self._waits_to_study = False

    def _chosen(self) -> Shelved:
        """The deck under the cursor, as its files are now."""
        shelved = open_path(self.library, self._overview.decks[self.cursor].shelved.deck.path)
        if shelved.missing:
            raise UserError(trouble_with(shelved))
        return shelved

    def _topics_under_cursor(self) -> list[TopicProgress]:
        if self.cursor not in self._topics and self._overview.decks:
            self._topics[self.cursor] = topics_of(
                self.library, self._overview.decks[self.cursor].shelved
            )
        return self._topics.get(self.cursor, [])

    def _offers(self, width: int) -> list[Line]:
        offers = []
        if self._worst:
            offers.append(
                (phrases.worst(self._worst), "m", tr("Drill this mistake"), "drill_mistake")
            )
        if self._doubts:
            words = tr_count(
                len(self._doubts),
                "{count} studied card changed too much to be recognised.",
                "{count} studied cards changed too much to be recognised.",
            )
            offers.append((words, "h", tr("Link history"), "link"))
        blocks = (
            [*render(words, width - 2), clickable([Span(key, "key"), Span(f" {label}")], action)]
            for words, key, label, action in offers
        )
        return stack(*(hanging([Span("  ")], block) for block in blocks))

    def _advice(self, width: int) -> list[Line]:
        decks = self._overview.decks
        if not decks:
            return []
        if not any(deck.last_studied for deck in decks):
            advice = tr(
                "Press **Enter** to start. Each question draws fresh numbers, "
                "and numpy measures the answer as you watch. "
                "For cards of your own, run `initquiz new` or `initquiz import`."
            )
            return hanging([Span("  ")], render(advice, width - 2))
        if self._planning.is_busy or any(deck.due or deck.new for deck in decks):
            return []
        advice = f"{tr('All done for today.')} {phrases.whats_next(self._overview)}"
        return hanging([Span("  ")], paragraph(advice, width - 2, "good"))


def _most_wanted(decks: list[DeckOverview]) -> int:
    """The deck with work in it that was studied last, or else added last."""
    return max(
        range(len(decks)), key=lambda i: (decks[i].due + decks[i].new > 0, decks[i].last_studied, i)
    )
