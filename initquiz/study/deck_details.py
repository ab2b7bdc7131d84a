"""What home offers for one deck. Each is read when first wanted, since most are not in view."""

from functools import cached_property

from initquiz.study.decks.topics import TopicProgress, topics_of
from initquiz.study.library import Library
from initquiz.study.review.testing_out import can_test_out
from initquiz.study.review.today import DeckOverview, further


class DeckDetails:
    def __init__(self, library: Library, overview: DeckOverview) -> None:
        self._library = library
        self.overview = overview

    @cached_property
    def topics_on_the_map(self) -> list[TopicProgress]:
        """Empty, unless there are enough for a map."""
        named = [topic for topic in self._topics if topic.source]
        return named if len(named) > 1 else []

    @cached_property
    def has_more(self) -> bool:
        """Whether today's cards are done, and the learner can go on beyond the limits."""
        return self.overview.is_done and further(self._library, [self.overview.shelved]).has_cards

    @cached_property
    def can_test_out(self) -> bool:
        return can_test_out(self._library, self.overview.shelved, self._topics)

    @cached_property
    def _topics(self) -> list[TopicProgress]:
        return topics_of(self._library, self.overview.shelved)
