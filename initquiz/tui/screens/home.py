"""The decks, with what is due in each, and a map of the one under the cursor."""

from typing import ClassVar

from textual.binding import Binding, BindingType

from initquiz.deck.model import Deck
from initquiz.errors import UserError
from initquiz.language import tr, translatable
from initquiz.prose.spans import Line, Span
from initquiz.store.cards import Scope
from initquiz.study import phrases
from initquiz.study.deck_details import DeckDetails
from initquiz.study.decks import courses
from initquiz.study.decks.links import Link, doubts
from initquiz.study.decks.shelf import Shelved, add_deck, listed_decks, open_path, trouble_with
from initquiz.study.decks.topics import TopicProgress
from initquiz.study.planning.plans import solve_plans
from initquiz.study.progress.mistakes import Mistake, worst_mistake
from initquiz.study.review.drill import Focus, drill_round
from initquiz.study.review.rounds import review_round
from initquiz.study.review.testing_out import PlacementRound
from initquiz.study.review.today import THE_DAY, DeckOverview, Overview, overview
from initquiz.tui.latest import Latest
from initquiz.tui.layout import hanging, joined, offer, row, stack
from initquiz.tui.screens import editing
from initquiz.tui.screens.base import app_title
from initquiz.tui.screens.menu import MenuScreen
from initquiz.tui.screens.study import StudyScreen
from initquiz.tui.widgets.calendar import calendar_lines
from initquiz.tui.widgets.course_map import current_place, map_lines, rows_in_a_column
from initquiz.tui.widgets.deck_entry import deck_lines
from initquiz.tui.widgets.home_notes import advice_lines, doubt_lines, mistake_lines

_NEED_A_DECK = ("open", "drill", "exam", "plan", "stats", "test_out")


class HomeScreen(MenuScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter,space", "open", translatable("Study")),
        Binding("a", "add", translatable("Add")),
        Binding("d", "drill", translatable("Drill")),
        Binding("e", "exam", translatable("Exam")),
        Binding("p", "plan", translatable("Plan")),
        Binding("l", "lab", translatable("Lab")),
        Binding("b", "browse", translatable("Browse")),
        Binding("s", "stats", translatable("Stats")),
        Binding("tab", "switch_cursor", translatable("Choose a topic"), show=False, priority=True),
        Binding("left", "cross(-1)"),
        Binding("right", "cross(1)"),
        Binding("t", "test_out", translatable("Test out"), show=False),
        Binding("n", "more", translatable("More cards"), show=False),
        Binding("c", "add_course", translatable("Add the course"), show=False),
        Binding("m", "drill_mistake", translatable("Drill this mistake"), show=False),
        Binding("i", "import", translatable("Import"), show=False),
        Binding("h", "link", translatable("Link history"), show=False),
        Binding("q,ctrl+q", "app.quit", translatable("Quit"), show=False),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._overview = Overview(0, {}, [])
        self._worst: Mistake | None = None
        self._doubts: list[Link] = []
        self._course: Deck | None = None
        self._details_by_deck: list[DeckDetails] = []
        self._topic_cursor: int | None = None  # While it is in the map.
        self._planning = Latest(self, self._plan, self._planned)
        self._waits_to_study = False

    def load(self) -> None:
        self.library.reload_settings()
        shelf = listed_decks(self.library)
        known = {deck.shelved.number for deck in self._overview.decks}
        self._overview = overview(self.library, shelf)
        self._worst = worst_mistake(self.library, shelf)
        self._course = courses.on_offer(self.library.settings, is_library_empty=not shelf)
        decks = self._overview.decks
        added = [place for place, shelved in enumerate(shelf) if shelved.number not in known]
        if added:  # Whoever has just added a deck means to study it.
            self.cursor = added[-1] if known else self._overview.most_wanted
            self._topic_cursor = None
        self.keep_cursor_in_range()
        self._doubts = doubts(self.library)
        self._details_by_deck = [DeckDetails(self.library, deck) for deck in decks]
        if self._topic_cursor is not None and self._topic_cursor >= len(self._topics):
            self._topic_cursor = None
        if planned := [deck for deck in decks if deck.goal]:
            self._planning.ask((self._overview.today, planned))

    def refocused(self) -> None:
        self.reload()

    def count(self) -> int:
        return len(self._overview.decks)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action in _NEED_A_DECK and not self._overview.decks:
            return False
        works = {
            "back": self._topic_cursor is not None,
            "switch_cursor": self._topics,
            "more": self._overview.decks and self._details.has_more,
            "drill_mistake": self._worst,
            "link": self._doubts,
            "add_course": self._course,
        }
        return bool(works.get(action, True))

    def label_of(self, binding: Binding) -> str:
        is_on_a_topic = binding.action == "open" and self._topic_cursor is not None
        return tr("Open") if is_on_a_topic else super().label_of(binding)

    def title_bar(self) -> tuple[Line, Line]:
        days = [deck.goal.day - self._overview.today for deck in self._overview.decks if deck.goal]
        facts = [phrases.streak(self._overview.streak), phrases.exam_in(min(days)) if days else ""]
        is_in_map = self._topic_cursor is not None
        left = app_title(self._details.overview.shelved.deck.title) if is_in_map else app_title()
        return left, joined([Span(fact, "muted")] for fact in facts if fact)

    def paint(self, width: int, height: int) -> list[Line]:
        today, is_in_map = self._overview.today, self._topic_cursor is not None
        decks = [
            row(
                deck_lines(deck, today, width - 2),
                width,
                selected=index == self.cursor and not is_in_map,
                action=f"click({index})",
            )
            for index, deck in enumerate(self._overview.decks)
        ]
        notes = stack(
            advice_lines(self._overview, self._details if decks else None, width - 2),
            mistake_lines(self._worst, width - 2) if self._worst else [],
            doubt_lines(len(self._doubts), width - 2) if self._doubts else [],
        )
        lines = stack(*decks, _indented(notes))
        another = _indented(self._course_offer())
        if self._topics:
            room = height - len(stack(lines, another)) - 1
            course = map_lines(self._topics, self._topic_cursor, self._map_offers(), width, room)
            lines = stack(lines, course)
        lines = stack(lines, another)
        calendar = _indented(calendar_lines(self._overview.answers_by_day, today, width - 2))
        return stack(lines, calendar if len(lines) + len(calendar) < height else [])

    def action_move(self, step: int) -> None:
        """Below the last deck lies its map."""
        if self._topic_cursor is None and step == 1 and self.cursor == self.count() - 1:
            self._point_at(0)
        elif self._topic_cursor is None:
            super().action_move(step)
        elif self._topic_cursor == 0 and step < 0:
            self._point_at(None)
        else:
            self._point_at(self._topic_cursor + step)

    def action_cross(self, columns: int) -> None:
        rows = rows_in_a_column(self._topics)
        if self._topic_cursor is None:
            self._point_at(current_place(self._topics) if columns > 0 else None)
        elif (place := self._topic_cursor + columns * rows) < 2 * rows:
            self._point_at(place if place >= 0 else None)

    def action_switch_cursor(self) -> None:
        self._point_at(current_place(self._topics) if self._topic_cursor is None else None)

    def action_back(self) -> None:
        self._point_at(None)

    def action_click(self, index: int) -> None:
        if self._topic_cursor is None and index == self.cursor:
            self.action_open()
        else:
            self.cursor = index
            self._point_at(None)

    def action_open(self) -> None:
        if self._topic_cursor is not None:
            self.action_open_topic(self._topic_cursor)
            return
        self._waits_to_study = self._planning.is_busy
        if not self._waits_to_study:
            self.app.push_screen(StudyScreen(review_round(self.library, [self._chosen()])))

    def action_open_topic(self, place: int) -> None:
        from initquiz.tui.screens.topic import TopicScreen

        self._topic_cursor = place
        self.app.push_screen(TopicScreen(self._chosen(), self._topics[place].source))

    def action_more(self) -> None:
        round_ = review_round(self.library, [self._chosen()], THE_DAY.with_more)
        self.app.push_screen(StudyScreen(round_))

    def action_test_out(self) -> None:
        scope = Scope(topics=None if (topic := self._topic) is None else (topic,))
        self.app.push_screen(StudyScreen(PlacementRound(self.library, self._chosen(), scope)))

    def action_add_course(self) -> None:
        assert self._course is not None
        add_deck(self.library, self._course.path)
        self.reload()

    def action_drill_mistake(self) -> None:
        assert self._worst is not None
        focus = Focus(trap=self._worst.trap.name)
        self.app.push_screen(StudyScreen(drill_round(self.library, [self._worst.shelved], focus)))

    def action_drill(self) -> None:
        from initquiz.tui.screens.drill import DrillScreen

        if (topic := self._topic) is None:
            self.app.push_screen(DrillScreen(self._chosen()))
        else:
            round_ = drill_round(self.library, [self._chosen()], Focus(topic=topic))
            self.app.push_screen(StudyScreen(round_))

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

    def action_add(self) -> None:
        decks = self._overview.decks
        editing.add(self, decks[self.cursor].shelved.deck if decks else None, StudyScreen)

    def action_import(self) -> None:
        from initquiz.tui.screens.importing import ImportScreen

        self.app.push_screen(ImportScreen())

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

    @property
    def _topics(self) -> list[TopicProgress]:
        return self._details.topics_on_the_map if self._overview.decks else []

    @property
    def _topic(self) -> str | None:
        return None if self._topic_cursor is None else self._topics[self._topic_cursor].source

    @property
    def _details(self) -> DeckDetails:
        return self._details_by_deck[self.cursor]

    def _point_at(self, place: int | None) -> None:
        last = len(self._topics) - 1
        self._topic_cursor = None if place is None or last < 0 else max(min(place, last), 0)
        self.repaint()

    def _map_offers(self) -> Line:
        offers = [offer("tab", tr("Topics"), "switch_cursor")]
        if self._details.can_test_out:
            offers.append(offer("t", tr("Test out"), "test_out"))
        return joined(offers, "   ")

    def _course_offer(self) -> list[Line]:
        if self._course is None:
            return []
        return [offer("c", tr("Add the course “{title}”", title=self._course.title), "add_course")]


def _indented(lines: list[Line]) -> list[Line]:
    return hanging([Span("  ")], lines) if lines else []
