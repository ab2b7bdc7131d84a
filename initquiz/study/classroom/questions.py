"""The questions that an instructor can put on an exam."""

from collections import Counter, defaultdict
from typing import NamedTuple

from initquiz.store import cards
from initquiz.study.decks.lookup import Listed, listed_of
from initquiz.study.decks.shelf import Shelved
from initquiz.study.decks.topics import TopicProgress, topics_of
from initquiz.study.exam.selection import self_grading_kinds
from initquiz.study.library import Library

_MOST_LISTED = 1000  # Beyond these, a topic can only be chosen whole.


class TopicQuestions(NamedTuple):
    topic: TopicProgress
    cards: int
    listed: list[Listed]


def questions_by_topic(library: Library, shelved: Shelved) -> list[TopicQuestions]:
    """Those that grade themselves."""
    kinds, counts, listed = self_grading_kinds(), Counter[str](), defaultdict(list)
    with library.db.read() as tx:
        rows = (row for row in cards.in_deck(tx, shelved.number) if row.kind in kinds)
        for place, row in enumerate(rows):
            counts[row.topic] += 1
            if place < _MOST_LISTED and (each := listed_of(row, shelved)) and each.question:
                listed[row.topic].append(each)
    topics = (topic for topic in topics_of(library, shelved) if counts[topic.source])
    return [TopicQuestions(topic, counts[topic.source], listed[topic.source]) for topic in topics]
