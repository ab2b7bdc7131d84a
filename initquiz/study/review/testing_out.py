"""A test that lets a learner skip the topics that they know."""

from collections import deque
from collections.abc import Iterable, Sequence
from contextlib import closing
from itertools import cycle
from typing import NamedTuple

from initquiz.cards.kinds import untyped_kind_names
from initquiz.cards.question import Question
from initquiz.deck.prerequisites import all_needed
from initquiz.errors import UserError
from initquiz.language import tr
from initquiz.schedule.attempts import was_right
from initquiz.schedule.events import RESCHEDULE, Change, Event, voiding
from initquiz.schedule.placement import Placement, right_answers_needed
from initquiz.store import practice, queue, testing_out
from initquiz.store.cards import EVERYTHING, Scope
from initquiz.study.decks.rows import CardRef
from initquiz.study.decks.shelf import Shelved
from initquiz.study.decks.topics import TopicProgress, map_of
from initquiz.study.library import Library
from initquiz.study.review.dealer import Turn
from initquiz.study.review.rounds import Round

DAYS_TO_CONFIRM = 14

_KNOWN = {"stability": DAYS_TO_CONFIRM / 2, "difficulty": 5}
_FEWEST_FAMILIES = 2
_CARDS_TO_DRAW_FROM = 40
_DRAWS_OF_A_CARD = 4
# What someone who knows nothing would try, besides the question's own numbers.
_GUESSES = ("0", "1", "2", "-1", "0.5", "yes", "no", "true", "false")


class Placed(NamedTuple):
    passed: list[TopicProgress]
    failed: list[TopicProgress]
    cards: int  # That were passed.
    is_cut_short: bool


class PlacementRound(Round):
    """It chooses each question by the answers so far. A pass is saved as soon as it is earned."""

    def __init__(self, library: Library, shelved: Shelved, scope: Scope) -> None:
        super().__init__(library, [shelved], (), "test")
        self._deck, self._scope = shelved.number, scope
        self._map = map_of(library, shelved)
        self._placement = self._first_placement()
        self._to_ask: dict[str, deque[CardRef]] = {}
        self._asked: tuple[str, Turn] | None = None
        self._passed: list[str] = []
        self._passes: list[Event] = []
        settings = library.settings.of_deck(shelved.id)
        days = range(library.today + 1, library.today + 1 + DAYS_TO_CONFIRM)
        self._due_days = cycle([day for day in days if not settings.is_easy(day)] or days)

    @property
    def progress(self) -> tuple[int, int]:
        return len(self._actions), self._placement.asked + self._placement.questions_to_go

    @property
    def can_undo(self) -> bool:
        """Only as a whole, since an answer that is taken back has shown what is right."""
        return False

    def next_turn(self) -> Turn | None:
        if self._asked and (unanswered := self._take_in_the_answer(*self._asked)):
            self._asked = self._asked[0], unanswered
            return unanswered
        self._asked = None
        while (topic := self._placement.next_topic) is not None:
            if turn := self._next_question(topic):
                self._asked = topic, turn
                return turn
            self._placement = self._placement.without_questions(topic)
        self._pass(self._placement.passed)
        return None

    def deal(self, ref: CardRef, seed: int | None = None) -> Turn | None:
        """With no hint, step or lesson."""
        if (turn := super().deal(ref, seed)) is None:
            return None
        fields = tuple(field._replace(hints=()) for field in turn.question.fields)
        return turn._replace(
            question=turn.question._replace(fields=fields, steps=()),
            topic=turn.topic and turn.topic._replace(lesson="", needs=()),
            opens_topic=False,
            starts_with_steps=False,
        )

    def result(self) -> Placed:
        def topics(sources: Sequence[str]) -> list[TopicProgress]:
            return [topic for topic in self._map.topics if topic.source in sources]

        failed, is_cut_short = self._placement.failed, self._placement.is_cut_short
        return Placed(topics(self._passed), topics(failed), len(self._passes), is_cut_short)

    def take_back(self) -> int:
        """Make its cards new again, and return how many there were."""
        undone = undo_passes(self.library, self._deck, self._scope, among=self._passes)
        self._passed, self._passes = [], []
        return undone

    def _first_placement(self) -> Placement:
        named = self._scope.topics
        unseen = {
            topic.source: topic.counts.unseen
            for topic in self._map.topics
            if topic.counts.unseen and (named is None or topic.source in named)
        }
        if not unseen:
            raise UserError(tr("You have begun every card, so there is nothing to test out of."))
        testable = topics_to_test(self.library, self._deck, self._scope)
        to_pass = {
            topic: right_answers_needed(cards, is_alone=len(unseen) == 1)
            for topic, cards in unseen.items()
            if topic in testable
        }
        if not to_pass:
            raise UserError(tr("There are too few cards with typed answers to test this fairly."))
        needs = {topic: all_needed(self._map.needs, [topic]) - {topic} for topic in unseen}
        return Placement(needs, to_pass)

    def _take_in_the_answer(self, topic: str, turn: Turn) -> Turn | None:
        """Returns the same question if it has none, so that no one can wait for an easier one."""
        if (action := self._action_of(turn)) is None:
            return self.deal(turn.ref, turn.question.seed)
        is_right = action.answer is not None and action.answer.right
        self._placement = self._placement.answered(topic, right=is_right)
        if is_right and turn.question.drawn:
            self._to_ask[topic].append(turn.ref)
        self._pass(self._placement.shown)
        return None

    def _next_question(self, topic: str) -> Turn | None:
        if topic not in self._to_ask:
            scope, untyped = self._scope._replace(topics=(topic,)), untyped_kind_names()
            with self.library.db.read() as tx:
                keys = testing_out.sample(tx, self._deck, untyped, scope, _CARDS_TO_DRAW_FROM)
            self._to_ask[topic] = deque(CardRef(self._deck, key) for key in keys)
        while self._to_ask[topic]:
            draws = map(self.deal, [self._to_ask[topic].popleft()] * _DRAWS_OF_A_CARD)
            if turn := next((turn for turn in draws if turn and _is_fair(turn)), None):
                return turn
        return None

    def _pass(self, topics: Iterable[str]) -> None:
        if not (fresh := tuple(topic for topic in topics if topic not in self._passed)):
            return
        today = self.library.today
        # Known since yesterday, so that they use none of today's limits.
        payload = {"known": {**_KNOWN, "day": today - 1}, "passed": True}
        with self.library.db.write() as tx:
            attempts = practice.recent_attempts(tx, today - DAYS_TO_CONFIRM)
            is_right = {attempt.subject: was_right(attempt.payload) for attempt in attempts}
            with closing(queue.unseen(tx, self._deck, self._scope._replace(topics=fresh))) as cards:
                keys = dict.fromkeys(card.key for card in cards if is_right.get(card.key, True))
            pairs = zip(keys, self._due_days, strict=False)
            changes = [Change(RESCHEDULE, key, {"due": due, **payload}) for key, due in pairs]
            self._passes += self.library.record(tx, changes)
        self._passed += fresh


def topics_to_test(library: Library, deck: int, scope: Scope) -> set[str]:
    with library.db.read() as tx:
        typed = testing_out.families_by_topic(tx, deck, untyped_kind_names(), scope)
    return {topic for topic, families in typed.items() if families >= _FEWEST_FAMILIES}


def can_test_out(library: Library, shelved: Shelved, topics: Iterable[TopicProgress]) -> bool:
    """Whether one of these has unseen cards, and enough typed ones for a fair test."""
    unseen = {topic.source for topic in topics if topic.counts.unseen}
    return bool(unseen and unseen & topics_to_test(library, shelved.number, EVERYTHING))


def count_passes(library: Library, deck: int, scope: Scope) -> int:
    """The cards that a test has passed, and no answer has confirmed."""
    with library.db.read() as tx:
        return len(testing_out.unconfirmed_passes(tx, deck, scope))


def undo_passes(
    library: Library, deck: int, scope: Scope, among: Iterable[Event] | None = None
) -> int:
    """Make those cards new again, and return how many there were."""
    with library.db.write() as tx:
        passes = testing_out.unconfirmed_passes(tx, deck, scope)
        if among is not None:
            ids = {event.id for event in among}
            passes = [event for event in passes if event.id in ids]
        return len(library.record(tx, voiding(passes)))


def _is_fair(turn: Turn) -> bool:
    question = turn.question
    was_given_away = turn.standing.had_help_today and not question.drawn
    return not (was_given_away or _can_be_guessed(question))


def _can_be_guessed(question: Question) -> bool:
    field, *others = question.fields
    if others or field.typed is None:
        return True
    guesses = (*_GUESSES, *(str(v) for v in question.drawn.values() if not isinstance(v, tuple)))
    return any(field.grade(guess).right for guess in guesses)
