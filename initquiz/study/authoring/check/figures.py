"""Draws the figures of a card's variants, and those of a lesson."""

from collections.abc import Iterator, Sequence

from initquiz.cards.figures import Figure
from initquiz.cards.lessons import lesson_pieces
from initquiz.cards.question import Question
from initquiz.deck.model import Deck, Topic
from initquiz.errors import Place, Problem, ProblemError
from initquiz.study.authoring.check.agreement import spread_over
from initquiz.study.authoring.check.variants import with_values


def figures_in(question: Question) -> list[Figure]:
    asked = question.with_steps()
    return asked.figures_up_to(len(asked.fields))


def figure_problems(questions: Sequence[Question]) -> list[Problem]:
    """The first problem of each figure, among a few variants that spread over the values."""
    seeds = {field.seed for field in spread_over([each.fields[0] for each in questions])}
    problems: dict[Place, Problem] = {}
    tried = set()
    for question in (each for each in questions if each.seed in seeds):
        for figure in figures_in(question):
            place = figure.rule.place
            is_new = place not in problems and (place, figure.values) not in tried
            tried.add((place, figure.values))
            if is_new and (problem := _problem_of(figure)):
                problems[place] = with_values(problem, question.drawn)
    return list(problems.values())


def lesson_figure_problems(deck: Deck, topic: Topic) -> Iterator[Problem]:
    for piece in lesson_pieces(deck, topic) if topic.fences else ():
        problem = _problem_of(piece) if isinstance(piece, Figure) else piece
        if isinstance(problem, Problem):
            yield problem


def _problem_of(figure: Figure) -> Problem | None:
    try:
        figure.chart()
    except ProblemError as error:
        return error.problem
    return None
