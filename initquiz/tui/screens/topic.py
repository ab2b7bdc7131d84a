"""One topic of the map: how far the learner is, and what they can do with it."""

from collections.abc import Callable
from functools import partial
from typing import ClassVar, NamedTuple

from textual.binding import Binding, BindingType

from initquiz.deck.model import Deck, Topic
from initquiz.language import tr, translatable
from initquiz.prose.spans import Line, Span
from initquiz.prose.wrapping import wrap
from initquiz.study.decks.shelf import Shelved, open_path
from initquiz.study.home_phrases import progress_in
from initquiz.study.offers import Offer, TopicOffers, topic_offers
from initquiz.study.review.rounds import Round
from initquiz.tui.layout import joined, meter, one_line, paragraph, spread, stack, text
from initquiz.tui.screens.base import breadcrumb
from initquiz.tui.screens.lesson import LessonScreen
from initquiz.tui.screens.menu import MenuScreen
from initquiz.tui.screens.study import StudyScreen
from initquiz.tui.widgets.course_map import in_two_columns, topic_line

_WIDTH = 80
_MOST_NEEDS_SHOWN = 16


class _Entry(NamedTuple):
    label: str
    detail: str
    act: Callable[[], object]


class TopicScreen(MenuScreen):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter,space", "open", translatable("Choose"))]
    opens_at_a_click = True

    def __init__(self, shelved: Shelved, source: str) -> None:
        super().__init__()
        self._shelved = shelved
        self._source = source
        self._offers: TopicOffers | None = None  # Unless the topic is gone.
        self._entries: list[_Entry] = []

    def load(self) -> None:
        self._shelved = open_path(self.library, self._shelved.deck.path)
        self._offers = topic_offers(self.library, self._shelved, self._source)
        self._entries = self._entries_for(self._offers) if self._offers else []
        self.keep_cursor_in_range()

    def count(self) -> int:
        return len(self._entries)

    def title_bar(self) -> tuple[Line, Line]:
        return breadcrumb([text(self._shelved.deck.title, "heading")], [Span(tr("Topic"))]), []

    def paint(self, width: int, height: int) -> list[Line]:
        if (offers := self._offers) is None:
            return paragraph(tr("There is no topic '{name}'.", name=self._source), width)
        width = min(width, _WIDTH)
        topic = offers.topic
        progress = [
            *meter(topic.learned / topic.cards, 24),
            Span("   "),
            *joined([Span(fact, "muted")] for fact in progress_in(topic)),
        ]
        lines = (
            spread([Span(e.label)], [Span(f"{e.detail} ", "muted")], width - 2)
            for e in self._entries
        )
        return stack(
            [*wrap(one_line(topic.shown, "heading"), width), progress],
            [self.entry(index, [line], width)[0] for index, line in enumerate(lines)],
            paragraph(offers.why_no_cards, width, "muted") if offers.why_no_cards else [],
            _needs(offers, width),
        )

    def action_open(self) -> None:
        if self._entries:
            self._entries[self.cursor].act()

    def _entries_for(self, offers: TopicOffers) -> list[_Entry]:
        entries = [_Entry(o.label, o.detail, partial(self._take, o)) for o in offers.offers]
        if offers.topic.topic.lesson:
            lesson = _Entry(tr("Read the lesson"), "", self._show_lesson)
            entries.insert(0 if offers.why_no_cards else 1, lesson)
        return entries

    def _take(self, offer: Offer) -> None:
        if isinstance(outcome := offer.take(), Round):
            self.app.switch_screen(StudyScreen(outcome))
        else:
            self.app.tell(outcome)
            self.cursor = 0
            self.reload()

    def _show_lesson(self) -> None:
        self.app.push_screen(LessonScreen(self._lesson, leaves_round=False))

    def _lesson(self) -> tuple[Deck, Topic] | None:
        self.load()
        return self._offers and (self._shelved.deck, self._offers.topic.topic)


def _needs(offers: TopicOffers, width: int) -> list[Line]:
    if not (topics := offers.needed):
        return []
    half = (width - 4) // 2
    lines = [topic_line(topic, half) for topic in topics[:_MOST_NEEDS_SHOWN]]
    rest = [[Span("…", "muted")]] if len(topics) > len(lines) else []
    return [*paragraph(offers.about_needs, width), *in_two_columns(lines, half), *rest]
