"""A deck's topics, with how far the learner is in each."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from initquiz.deck.model import Topic
from initquiz.deck.topics import parse_topic
from initquiz.deck.translation import translate_topics
from initquiz.errors import UserError, did_you_mean
from initquiz.language import current_language, tr
from initquiz.store import decks, statistics
from initquiz.study.decks.shelf import Shelved
from initquiz.study.library import Library


class TopicProgress(NamedTuple):
    source: str  # The title as the source file spells it. Empty for cards under no topic.
    shown: str  # In the current language.
    id: str
    cards: int
    learned: int
    mastery: float  # From 0 to 1.


def topics_of(library: Library, shelved: Shelved) -> list[TopicProgress]:
    """The topics that have cards, in deck order."""
    with library.db.read() as tx:
        topic_blocks = list(decks.all_topic_blocks(tx, shelved.number))
        counts = {count.topic: count for count in statistics.by_topic(tx, shelved.number)}
    shown = {"": Topic("")}
    for file, blocks in groupby(topic_blocks, lambda pair: pair[0]):
        written = [parse_topic(block, file, []) for _, block in blocks]
        translated = translate_topics(shelved.deck, written, current_language())
        for source, topic in zip(written, translated, strict=True):
            shown.setdefault(source.title, topic)
    return [
        TopicProgress(title, topic.title, topic.id, c.cards, c.learned, c.mastery / c.cards)
        for title, topic in shown.items()
        if (c := counts.get(title))
    ]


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
