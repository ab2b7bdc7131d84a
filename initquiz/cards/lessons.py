"""A topic's lesson as prose and figures."""

from dataclasses import replace
from itertools import zip_longest

from initquiz.cards.fence import compile_logic
from initquiz.cards.figures import Figure, figures_of
from initquiz.cards.pose import derive
from initquiz.deck.lessons import prose_between_fences
from initquiz.deck.model import Deck, FenceLine, Note, Topic
from initquiz.errors import Problem, ProblemError

# Markdown, a figure, or why a fence gives none.
Piece = str | Figure | Problem

_SEED = 0  # A lesson may speak of what its figures show.


def lesson_pieces(deck: Deck, topic: Topic) -> list[Piece]:
    pieces: list[Piece] = []
    for prose, fence in zip_longest(prose_between_fences(topic.lesson), topic.fences):
        pieces += [prose] if prose else []
        pieces += _figures(deck, topic, fence) if fence else []
    return pieces


def _figures(deck: Deck, topic: Topic, fence: tuple[FenceLine, ...]) -> list[Piece]:
    problems: list[Problem] = []
    logic = compile_logic(Note("", place=topic.place, fence=fence), problems)
    if problems:
        return [*problems]
    try:
        values = derive(logic, {})
    except ProblemError as error:
        return [error.problem._replace(remedy="")]  # A lesson has no 'require' to suggest.
    return [replace(figure, is_bare=False) for figure in figures_of(logic, values, _SEED, deck)]
