"""The rows of the screen that sets up a mock exam."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from initquiz.language import tr, tr_count
from initquiz.prose.spans import Line
from initquiz.study.exam.request import Request
from initquiz.study.exam.selection import MAX_QUESTIONS
from initquiz.study.exam.setup import Setup
from initquiz.tui.layout import one_line, text
from initquiz.tui.screens.base import BaseScreen
from initquiz.tui.screens.deck_choice import DeckChoiceScreen, shelf_name
from initquiz.tui.screens.menu import stepped
from initquiz.tui.screens.topic_choice import TopicChoiceScreen

_QUESTIONS = (1, 3, 5, 10, 15, 20, 25, 30, 40, 50, 75, 100)
_MINUTES = (1, 2, 3, 5, 10, 15, 20, 25, 30, 45, 60, 75, 90, 120, 150, 180)


class Choice(NamedTuple):
    label: str
    value: Line
    remark: str = ""
    stepped: Callable[[int], Request] | None = None  # What an arrow key asks for, by 1 or -1.
    chooser: Callable[[], BaseScreen] | None = None  # Or else the screen that changes it.


def choices_of(setup: Setup) -> list[Choice]:
    """Those that leave something to choose. None comes or goes by an arrow key."""
    return [
        _questions(setup),
        _minutes(setup),
        *([_decks(setup)] if len(setup.deck_ids) > 1 else []),
        *([_topics(setup)] if len(setup.topic_titles) > 1 else []),
        *([_tag(setup)] if setup.tags else []),
        _studied(setup),
        _self_rated(setup),
    ]


def _questions(setup: Setup) -> Choice:
    most = max(min(setup.cards, MAX_QUESTIONS), 1)
    counts = [*(count for count in _QUESTIONS if count < most), most]
    return Choice(
        tr("Questions to ask"),
        [text(str(setup.questions))],
        tr_count(setup.cards, "of {count} card", "of {count} cards"),
        lambda step: replace(setup.wanted, questions=stepped(setup.questions, counts, step)),
    )


def _minutes(setup: Setup) -> Choice:
    return Choice(
        tr("Minutes"),
        [text(str(setup.minutes))],
        stepped=lambda step: replace(setup.wanted, minutes=stepped(setup.minutes, _MINUTES, step)),
    )


def _decks(setup: Setup) -> Choice:
    name = [text(shelf_name(setup.shelf))]
    return Choice(
        tr("Decks"),
        name,
        chooser=lambda: DeckChoiceScreen(setup.decks(), setup.shelf, setup.choose_decks),
    )


def _topics(setup: Setup) -> Choice:
    def choose(topics: tuple[str, ...] | None) -> None:
        setup.choose(replace(setup.wanted, topics=topics and tuple(sorted(topics))))

    topics = setup.wanted.topics
    if topics is None:
        shown = tr("all")
    elif len(topics) == 1:
        shown = setup.topic_titles[topics[0]] or tr("Under no topic")
    else:
        shown = tr("{count} topics", count=len(topics))
    return Choice(
        tr("Topics"),
        one_line(shown),
        chooser=lambda: TopicChoiceScreen(setup.shelf, topics, choose),
    )


def _tag(setup: Setup) -> Choice:
    tags = [None, *setup.tags]
    here = tags.index(setup.wanted.tag)
    return Choice(
        tr("Tag"),
        [text(setup.wanted.tag or tr("any"))],
        stepped=lambda step: replace(setup.wanted, tag=tags[(here + step) % len(tags)]),
    )


def _studied(setup: Setup) -> Choice:
    only_studied = setup.wanted.only_studied
    return Choice(
        tr("Cards"),
        [text(tr("only those studied") if only_studied else tr("all"))],
        stepped=lambda _: replace(setup.wanted, only_studied=not only_studied),
    )


def _self_rated(setup: Setup) -> Choice:
    label, (graded, self_rated, _) = tr("Self-rated cards"), setup.supply
    if not self_rated:
        return Choice(label, [text(tr("none here"))])
    value = [text(tr("included") if setup.asks_self_rated else tr("left out"))]
    remark = tr("you mark them at the end") if setup.asks_self_rated else ""
    toggled = replace(setup.wanted, self_rated=not setup.wanted.self_rated)
    return Choice(label, value, remark, (lambda _: toggled) if graded else None)
