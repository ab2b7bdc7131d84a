"""A deck's topics, with how far the learner is in each."""

from collections.abc import Sequence
from itertools import groupby
from typing import Literal, NamedTuple

from initquiz.deck.model import Topic
from initquiz.deck.prerequisites import Needs, needs_of, path_to
from initquiz.deck.topics import parse_topic
from initquiz.deck.translation import translate_topics
from initquiz.errors import UserError, did_you_mean
from initquiz.language import current_language, tr
from initquiz.store import decks, statistics
from initquiz.store.statistics import TopicCount
from initquiz.study.decks.shelf import Shelved
from initquiz.study.library import Library


class TopicProgress(NamedTuple):
    source: str  # The title as the source file spells it. Empty for cards under no topic.
    topic: Topic  # In the current language.
    counts: TopicCount

    @property
    def shown(self) -> str:
        return self.topic.title

    @property
    def id(self) -> str:
        return self.topic.id

    @property
    def cards(self) -> int:
        return self.counts.cards

    @property
    def learned(self) -> int:
        return self.counts.learned

    @property
    def mastery(self) -> float:
        """From 0 to 1."""
        return self.counts.mastery_sum / self.cards

    @property
    def is_left_to_learn(self) -> bool:
        return bool(self.counts.unseen or self.counts.missed)

    @property
    def stage(self) -> Literal["unseen", "begun", "learned", "mastered"]:
        if not (self.learned or self.counts.missed):
            return "unseen"
        if self.is_left_to_learn:
            return "begun"
        return "learned" if self.counts.unmastered else "mastered"


class CourseMap(NamedTuple):
    topics: list[TopicProgress]  # Those that have cards, in deck order.
    needs: Needs

    def needed_by(self, source: str) -> list[TopicProgress]:
        """All that it builds on, in the order to learn them in."""
        by_source = {topic.source: topic for topic in self.topics}
        return [by_source[each] for each in path_to(self.needs, source)[:-1] if each in by_source]

    def way_to(self, source: str) -> list[TopicProgress]:
        """What is left to learn of all that it needs, and then itself."""
        own = [topic for topic in self.topics if topic.source == source]
        return own and [*(t for t in self.needed_by(source) if t.is_left_to_learn), *own]


def map_of(library: Library, shelved: Shelved) -> CourseMap:
    with library.db.read() as tx:
        topic_blocks = decks.all_topic_blocks(tx, shelved.number)
        counts = statistics.by_topic(tx, shelved.number)
    sources: list[Topic] = []
    shown = {"": Topic("")}
    for file, blocks in groupby(topic_blocks, lambda pair: pair[0]):
        written = [parse_topic(block, file, []) for _, block in blocks]
        translated = translate_topics(shelved.deck, written, current_language())
        sources += written
        for source, topic in zip(written, translated, strict=True):
            shown.setdefault(source.title, topic)
    topics = [TopicProgress(s, topic, counts[s]) for s, topic in shown.items() if s in counts]
    return CourseMap(topics, needs_of(sources))


def topics_of(library: Library, shelved: Shelved) -> list[TopicProgress]:
    return map_of(library, shelved).topics


def find_topic(library: Library, shelf: Sequence[Shelved], name: str) -> str:
    """The source title of the topic with this id or title, in any letter case."""
    topics = [topic for shelved in shelf for topic in topics_of(library, shelved)]
    known = {
        word.casefold(): t.source for t in topics for word in (t.id, t.shown, t.source) if word
    }
    if name.casefold() not in known:
        message = tr("There is no topic '{name}'.", name=name)
        raise UserError(f"{message} {did_you_mean(name.casefold(), known)}".strip())
    return known[name.casefold()]
