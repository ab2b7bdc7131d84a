"""What there is to study today."""

from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from itertools import chain, islice
from typing import NamedTuple

from initquiz.schedule.days import streak
from initquiz.schedule.queue import Limits, Queue, limits_left, todays_queue
from initquiz.store import cards, queue, tallies
from initquiz.store.cards import EVERYTHING, Scope
from initquiz.store.database import Transaction
from initquiz.study.decks.lookup import require_tag
from initquiz.study.decks.rows import CardRef
from initquiz.study.decks.shelf import Shelved
from initquiz.study.decks.topics import TopicProgress, map_of, topics_of
from initquiz.study.library import Library
from initquiz.study.planning import goals
from initquiz.study.planning.agenda import SECONDS_FOR_A_REVIEW, planned_cards
from initquiz.study.planning.goals import DayPlan, Goal

SECONDS_FOR_A_NEW_CARD = 30
RECALL_WINDOW_DAYS = 30
MORE_CARDS = 10


class Choice(NamedTuple):
    """What the learner has asked to study. With nothing set, all that the day brings."""

    tag: str | None = None
    topic: str | None = None  # As the source file spells it. What it needs comes first.
    more: int = 0  # Beyond the day's limits: reviews while there is a backlog, else new cards.

    @property
    def with_more(self) -> "Choice":
        return self._replace(more=MORE_CARDS)


THE_DAY = Choice()


class Further(NamedTuple):
    """What would come if the learner went on beyond the day's limits."""

    has_cards: bool
    next_topic: TopicProgress | None  # That of the next new card.


class DeckOverview(NamedTuple):
    shelved: Shelved
    due: int
    new: int
    backlog: int  # The due cards that the daily limit leaves for another day.
    minutes: float
    cards: int
    learned: int
    recall: float | None  # The share of recent reviews that were passed.
    last_studied: int  # A day, or 0.
    # These two look ahead, and only once nothing is left for today.
    next_due: tuple[int, int] | None  # The next later day with cards, and how many.
    new_tomorrow: bool
    goal: Goal | None
    plan: DayPlan | None  # None for a goal until today's plan is solved.

    @property
    def is_done(self) -> bool:
        return not (self.due or self.new or (self.goal and not self.plan))


class Overview(NamedTuple):
    today: int
    answers_by_day: dict[int, int]
    decks: list[DeckOverview]

    @property
    def streak(self) -> int:
        return streak(self.answers_by_day, self.today)

    @property
    def most_wanted(self) -> int:
        """The place of the deck with work in it that was studied last, or else added last."""
        ranks = [(d.due + d.new > 0, d.last_studied, place) for place, d in enumerate(self.decks)]
        return max(ranks)[-1] if ranks else 0


def todays_cards(
    library: Library, shelf: Sequence[Shelved], choice: Choice = THE_DAY
) -> list[CardRef]:
    """All the decks' reviews, and then their new cards."""
    queues = [(shelved.number, _chosen_queue(library, shelved, choice)) for shelved in shelf]
    reviews = [CardRef(deck, card.key) for deck, queue in queues for card in queue.reviews]
    new = [CardRef(deck, card.key) for deck, queue in queues for card in queue.new]
    if choice.tag and not reviews and not new:
        require_tag(library, shelf, choice.tag)
    # A note that stands in two decks has one memory, and is asked once.
    return list({ref.key: ref for ref in reviews + new}.values())


def further(library: Library, shelf: Sequence[Shelved], choice: Choice = THE_DAY) -> Further:
    queues = [(shelved, _chosen_queue(library, shelved, choice.with_more)) for shelved in shelf]
    for shelved, (_, new, _) in queues:
        if new:
            topics = (topic for topic in topics_of(library, shelved) if topic.source)
            return Further(True, next((t for t in topics if t.source == new[0].topic), None))
    return Further(any(queue.reviews for _, queue in queues), None)


def overview(library: Library, shelf: Sequence[Shelved]) -> Overview:
    today = library.today
    with library.db.read() as tx:
        days = tallies.day_tallies(tx)
        decks = [_deck_overview(library, tx, shelved, days) for shelved in shelf]
    return Overview(today, answers_by_day(days), decks)


def answers_by_day(days: Sequence[tallies.DayTally]) -> dict[int, int]:
    answers: Counter[int] = Counter()
    for tally in days:
        answers[tally.day] += tally.attempts
    return dict(answers)


def recent_recall(days: Sequence[tallies.DayTally], today: int) -> float | None:
    """Of the last month's reviews that came after a day or more, the share that was passed."""
    recent = [tally for tally in days if tally.day > today - RECALL_WINDOW_DAYS]
    tested = sum(tally.tested for tally in recent)
    return sum(tally.recalled for tally in recent) / tested if tested else None


def _chosen_queue(library: Library, shelved: Shelved, choice: Choice) -> Queue:
    scope = Scope(choice.tag)
    if choice.topic is not None:
        way = map_of(library, shelved).way_to(choice.topic)
        scope = scope._replace(topics=tuple(topic.source for topic in way))
    with library.db.read() as tx:
        return _queue_of(library, tx, shelved, scope, choice.more)


def _queue_of(
    library: Library, tx: Transaction, shelved: Shelved, scope: Scope = EVERYTHING, more: int = 0
) -> Queue:
    if shelved.missing:
        return Queue([], [])
    number, today = shelved.number, library.today
    settings = library.settings.of_deck(shelved.id)
    # A topic that is asked for by name is studied now, whatever the plan or the day's count says.
    is_named = scope.topics is not None
    goal = None if is_named else goals.goal_of(library, shelved)
    exam = goals.scope_of(tx, shelved, goal) if goal else None
    answered = queue.answered(tx, number, today, EVERYTHING)
    # The cards that an exam is not about are scheduled as ever, and have the limits to themselves.
    counted = queue.answered(tx, number, today, Scope(but=exam)) if exam else answered
    limits = limits_left(() if is_named and not more else counted, today, settings)
    new_limit = limits.new + more or MORE_CARDS * is_named
    limits = Limits(limits.reviews + more, new_limit, reviews_come_first=not is_named)
    unplanned = scope._replace(but=exam)
    missed = queue.due_again(tx, number, today, unplanned) if answered else []
    missed += queue.missed_and_not_due(tx, number, today, scope) if is_named else []
    planned = planned_cards(library, tx, shelved, goal, scope) if goal else []
    with (
        closing(queue.dated_ahead(tx, number, today, scope)) as ahead,
        closing(queue.due(tx, number, today, unplanned)) as due,
        closing(queue.unseen(tx, number, unplanned)) as unseen,
        closing(queue.unseen(tx, number, scope)) as any_unseen,
    ):
        new = chain(unseen, islice(any_unseen, more))
        rest = todays_queue(chain(ahead, due), new, [*answered, *planned], limits)
    return Queue(
        [*missed, *(card for card in planned if card.first_day), *rest.reviews],
        [*(card for card in planned if not card.first_day), *rest.new],
        rest.has_backlog,
    )


def _deck_overview(
    library: Library, tx: Transaction, shelved: Shelved, days: Sequence[tallies.DayTally]
) -> DeckOverview:
    today = library.today
    reviews, new, has_backlog = _queue_of(library, tx, shelved)
    seconds = sum(card.seconds or SECONDS_FOR_A_REVIEW for card in reviews)
    seconds += sum(card.seconds or SECONDS_FOR_A_NEW_CARD for card in new)
    goal = goals.goal_of(library, shelved)
    plan = goal and goals.kept_plan(library, tx, shelved, goal)
    is_done = not (reviews or new or shelved.missing)
    own = [tally for tally in days if tally.deck == shelved.id]
    new_per_day = library.settings.of_deck(shelved.id).new_per_day
    return DeckOverview(
        shelved,
        len(reviews),
        len(new),
        max(queue.count_due(tx, shelved.number, today) - len(reviews), 0) if has_backlog else 0,
        seconds / 60,
        *cards.count(tx, shelved.number),
        recent_recall(own, today),
        max((tally.day for tally in own), default=0),
        queue.next_due(tx, shelved.number, today) if is_done else None,
        is_done and new_per_day > 0 and queue.any_unseen(tx, shelved.number),
        goal,
        plan,
    )
