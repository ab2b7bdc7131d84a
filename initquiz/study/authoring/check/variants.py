"""A card's variants: all of them if they are few, and otherwise a fixed sample."""

import math
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import NamedTuple, TypeVar

from initquiz.cards.card import Card
from initquiz.cards.figures import Figure
from initquiz.cards.parameters import indexes_for, values_at
from initquiz.cards.pose import build, draws_allowed, flaw_of, is_ruled_out
from initquiz.cards.question import Field, Question
from initquiz.errors import Problem, ProblemError
from initquiz.expr.spelling import exact
from initquiz.expr.values import Value, as_code
from initquiz.language import tr

SAMPLE_SIZE = 200

_LONGEST_VALUE = 50
_LONGEST_VALUES = 200

Item = TypeVar("Item")


class Trial(NamedTuple):
    """One choice of a card's parameters, and what comes of it."""

    drawn: dict[str, Value]
    question: Question | None  # None if something has no value.
    flaw: Problem | None  # Why it would be drawn again.
    ruled_out: bool = False  # By a `require`, as its author meant.


class FieldVariants(NamedTuple):
    """One field of a card, as each of some questions has it."""

    questions: Sequence[Question]
    place: int  # Among the steps and then the fields.

    @property
    def whole(self) -> Card:
        return self.questions[0].card

    @property
    def card(self) -> Card:
        """For a part or a step, that alone."""
        return self.field_in(self.questions[0]).card

    @property
    def fields(self) -> list[Field]:
        return list(map(self.field_in, self.questions))

    def field_in(self, question: Question) -> Field:
        return question.steps_and_fields[self.place]

    def figures_for(self, question: Question) -> list[Figure]:
        """Those that are in view whenever the field is asked."""
        if self.place < len(question.steps):
            return question.with_steps().figures_up_to(self.place)
        return question.figures_up_to(self.place - len(question.steps))


def by_field(questions: Sequence[Question]) -> list[FieldVariants]:
    count = len(questions[0].steps_and_fields) if questions else 0
    return [FieldVariants(questions, place) for place in range(count)]


def count_variants(card: Card) -> int:
    return math.prod(parameter.size for parameter in card.logic.parameters)


def list_variants(card: Card, limit: int = SAMPLE_SIZE) -> list[Trial]:
    """Every variant if there are at most `limit`, else the two extremes and a sample."""
    limit = min(limit, draws_allowed(card)) if card.logic.parameters else 1
    return [try_indexes(card, indexes, seed) for seed, indexes in enumerate(choices(card, limit))]


def try_indexes(
    card: Card, indexes: Sequence[int], seed: int = 0, fixed: Mapping[str, Value] = {}
) -> Trial:
    try:
        return try_values(card, values_at(card.logic.parameters, indexes, fixed), seed)
    except ProblemError as error:
        return Trial({}, None, error.problem)


def try_values(card: Card, drawn: dict[str, Value], seed: int = 0) -> Trial:
    try:
        question = build(card, seed, drawn)
    except ProblemError as error:
        return Trial(drawn, None, error.problem, is_ruled_out(card, drawn))
    flaw = flaw_of(question)
    return Trial(drawn, question, flaw, bool(flaw) and is_ruled_out(card, drawn))


def askable(trials: Sequence[Trial]) -> list[Question]:
    """The questions that a learner can meet. With nothing to redraw, that is even a flawed one."""
    kept = (t for t in trials if not t.ruled_out and (t.flaw is None or not t.drawn))
    return [trial.question for trial in kept if trial.question]


def choices(card: Card, limit: int) -> Iterator[Sequence[int]]:
    """Of an index for each parameter."""
    parameters = card.logic.parameters
    if count_variants(card) <= limit:
        yield from product(*(range(parameter.size) for parameter in parameters))
        return
    extremes = [[0] * len(parameters), [parameter.size - 1 for parameter in parameters]]
    yield from extremes[:limit]
    yield from (indexes_for(parameters, seed, 0) for seed in range(limit - len(extremes)))


def thinned(items: Sequence[Item], most: int) -> Sequence[Item]:
    """At most `most` of them, evenly spread."""
    return items[:: 1 + len(items) // most]


def with_values(problem: Problem, drawn: Mapping[str, Value]) -> Problem:
    """`problem`, telling the values with which it arises."""
    if not drawn:
        return problem
    values = ", ".join(
        f"{name} = {textwrap.shorten(as_code(value, exact), _LONGEST_VALUE, placeholder=' …')}"
        for name, value in drawn.items()
    )
    message = tr(
        "With {values}: {problem}",
        values=textwrap.shorten(values, _LONGEST_VALUES, placeholder=" …"),
        problem=problem.message,
    )
    return problem._replace(message=message)
