"""Where a learner stands at the end of a round, and how they can go on."""

from typing import NamedTuple

from initquiz.language import tr
from initquiz.study.decks.topics import TopicProgress
from initquiz.study.progress.mistakes import Mistake, worst_mistake
from initquiz.study.review.rounds import Round
from initquiz.study.review.summary import Summary
from initquiz.study.review.today import Overview, further, overview


class Ending(NamedTuple):
    title: str
    summary: Summary
    overview: Overview
    worst: Mistake | None
    next_topic: TopicProgress | None
    has_more: bool
    can_bring_forward: bool

    @property
    def backlog(self) -> int:
        return sum(deck.backlog for deck in self.overview.decks)


def ending_of(round_: Round) -> Ending:
    library, shelf = round_.library, round_.dealer.shelf
    coming = further(library, shelf, round_.choice)
    summary, is_drill = round_.summary(), round_.mode == "drill"
    return Ending(
        tr("Drill complete") if is_drill else tr("Round complete"),
        summary,
        overview(library, shelf),
        worst_mistake(library, shelf),
        coming.next_topic,
        round_.mode == "review" and coming.has_cards,
        is_drill and bool(summary.missed),
    )
