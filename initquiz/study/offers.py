"""What a learner can do with a topic, and what they can drill."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from initquiz.language import tr, tr_count
from initquiz.prose.escaping import escape
from initquiz.store.cards import Scope
from initquiz.study import phrases
from initquiz.study.decks.shelf import Shelved
from initquiz.study.decks.topics import TopicProgress, map_of, topics_of
from initquiz.study.library import Library
from initquiz.study.progress.mistakes import mistakes_in
from initquiz.study.review.drill import Focus, drill_round, tag_names
from initquiz.study.review.rounds import Round, review_round
from initquiz.study.review.testing_out import (
    PlacementRound,
    can_test_out,
    count_passes,
    undo_passes,
)
from initquiz.study.review.today import Choice, todays_cards

_MOST_OF_A_GROUP = 200


class Offer(NamedTuple):
    name: str
    label: str
    detail: str
    take: Callable[[], Round | str]  # Gives a round to study, or says what it has done.


class TopicOffers(NamedTuple):
    topic: TopicProgress
    needed: list[TopicProgress]  # Those that are left to learn.
    offers: list[Offer]

    @property
    def why_no_cards(self) -> str:
        """Empty if it has cards for today."""
        if self.offers[0].name == "study":
            return ""
        if self.topic.is_left_to_learn:
            return tr("Its other cards wait for tomorrow, since today's would give them away.")
        return tr("None of its cards is due today.")

    @property
    def about_needs(self) -> str:
        return tr_count(
            sum(topic.cards - topic.learned for topic in self.needed),
            "It needs {count} card that you have yet to learn:",
            "It needs {count} cards that you have yet to learn:",
        )


class DrillOffer(NamedTuple):
    group: str
    label: str  # As Markdown.
    detail: str
    focus: Focus


def topic_offers(library: Library, shelved: Shelved, source: str) -> TopicOffers | None:
    """None if the deck has no such topic."""
    if not (way := map_of(library, shelved).way_to(source)):
        return None
    *needed, topic = way
    return TopicOffers(topic, needed, list(_offers(library, shelved, topic, needed)))


def drill_offers(library: Library, shelved: Shelved) -> list[DrillOffer]:
    mistakes = [
        DrillOffer(tr("By mistake"), m.title, phrases.frequency(m), Focus(trap=m.trap.name))
        for m in mistakes_in(library, [shelved])
        if not m.faded
    ]
    topics = [
        DrillOffer(tr("By topic"), topic.shown, _cards(topic.cards), Focus(topic=topic.source))
        for topic in topics_of(library, shelved)
        if topic.source
    ]
    tags = [
        DrillOffer(tr("By tag"), escape(tag), "", Focus(tag=tag))
        for tag in tag_names(library, shelved)
    ]
    groups = (group[:_MOST_OF_A_GROUP] for group in (mistakes, topics, tags))
    weakest = DrillOffer("", tr("Your weakest cards"), "", Focus())
    return [weakest, *(offer for group in groups for offer in group)]


def _offers(
    library: Library, shelved: Shelved, topic: TopicProgress, needed: list[TopicProgress]
) -> Iterator[Offer]:
    choice, own = Choice(topic=topic.source), Scope(topics=(topic.source,))
    if cards := len(todays_cards(library, [shelved], choice)):
        after_needs = tr("{cards}, starting with what it needs", cards=_cards(cards))
        yield Offer(
            "study",
            tr("Study it now"),
            after_needs if needed else _cards(cards),
            lambda: review_round(library, [shelved], choice),
        )
    focus = Focus(topic=topic.source)
    yield Offer("drill", tr("Drill it"), "", lambda: drill_round(library, [shelved], focus))
    if can_test_out(library, shelved, [topic]):
        yield Offer(
            "test",
            tr("Test out of it"),
            tr("a few typed questions"),
            lambda: PlacementRound(library, shelved, own),
        )
    if can_test_out(library, shelved, needed):
        needs = Scope(topics=tuple(each.source for each in needed))
        yield Offer(
            "test-needs",
            tr("Test out of what it needs"),
            "",
            lambda: PlacementRound(library, shelved, needs),
        )
    if passed := count_passes(library, shelved.number, own):
        yield Offer(
            "undo",
            tr("Undo testing out"),
            _cards(passed),
            lambda: phrases.new_again(undo_passes(library, shelved.number, own)),
        )


def _cards(count: int) -> str:
    return tr_count(count, "{count} card", "{count} cards")
