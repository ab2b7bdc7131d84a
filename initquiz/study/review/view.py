"""What a session shows at one moment. A front end draws it, and decides nothing."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from initquiz.cards.working import Working
from initquiz.deck.model import Topic
from initquiz.schedule.memory import Memory
from initquiz.schedule.model import Rating
from initquiz.study.review.stuck import Remedies

Help = Literal["miss", "hint", "earlier"]  # The last is an answer or a hint earlier today.


class ShownCard(NamedTuple):
    working: Working
    place: int  # In the round, from 1.
    memory: Memory
    topic: Topic | None
    names_topic: bool  # It can give the answer away, so only a new card has it beforehand.
    opens_topic: bool  # Whether the lesson comes first. It is true in one view alone.
    is_retry: bool
    can_postpone: bool
    remedies: Remedies | None  # On offer after a second miss.
    suggested: Rating | None  # What `rate` takes by default, if there is a rating to give.
    intervals: Mapping[Rating, int] | None  # The days that each would give, if the answer counts.
    help: Help | None  # After it, every rating but Again gives the same interval.

    @property
    def topic_title(self) -> str:
        """As Markdown."""
        return self.topic.title if self.topic and self.names_topic else ""

    @property
    def can_retry(self) -> bool:
        has_more = self.working.question.drawn or (self.remedies and self.remedies.has_steps)
        return self.working.verdict is not None and bool(has_more)


class View(NamedTuple):
    token: int  # A command that carries an older one was meant for another view, and is ignored.
    card: ShownCard | None  # None once the round is over.
    done: int
    total: int
    can_undo: bool
    last_card: ShownCard | None = None  # What `look_back` would return to.
