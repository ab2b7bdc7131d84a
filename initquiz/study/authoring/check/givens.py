"""Whether a question shows all that its answer needs, in full, and not the answer itself."""

import math
from collections.abc import Iterator, Sequence
from functools import partial

from initquiz.cards.card import Card, Question
from initquiz.cards.comparing import AGREEMENT
from initquiz.cards.kinds.number import TypedNumber
from initquiz.cards.logic import ANSWER, Rule
from initquiz.cards.parameters import Parameter
from initquiz.cards.placeholders import Placeholder, placeholders_in
from initquiz.cards.pose import derive
from initquiz.cards.shapes import Typed
from initquiz.deck.blocks import Block
from initquiz.errors import Problem, ProblemError
from initquiz.expr.evaluate import evaluate
from initquiz.expr.functions import binary_noise
from initquiz.expr.spelling import rounded
from initquiz.expr.tree import Name, names_in
from initquiz.expr.typed import read_typed
from initquiz.language import tr
from initquiz.study.authoring.check.variants import askable, thinned, try_values, with_values

_STARTING_POINTS = 4
_NEIGHBOURS = 12
# Rounding that moves the answer by less than this share of its tolerance harms nobody.
_HARMLESS = 0.1


def given_problems(card: Card, questions: Sequence[Question], block: Block) -> list[Problem]:
    rule = card.logic.number or card.logic.formula
    if rule is None or not questions or not isinstance(questions[0].shape, Typed):
        return []
    shown = placeholders_in(card.note.question)
    problems = list(_roundings(rule, shown, questions, block))
    if not problems:
        problems += _hidden_parameters(rule, shown, questions)
    for placeholder in shown:
        if placeholder.node == Name(ANSWER):
            place = rule.place._replace(line=block.line_of(placeholder.written))
            remedy = tr("Move it to the closing quote.")
            problems.append(Problem(place, tr("The question shows its answer."), remedy, "warning"))
    return problems


def _roundings(
    rule: Rule, shown: Sequence[Placeholder], questions: Sequence[Question], block: Block
) -> Iterator[Problem]:
    logic = questions[0].card.logic
    in_full = {p.node.name for p in shown if isinstance(p.node, Name) and not p.spec}
    missing = logic.inputs_of(rule.node) - in_full
    for placeholder in shown:
        is_input = names_in(placeholder.node) & missing
        # The learner has to work a parameter out from it.
        stands_in = logic.inputs_of(placeholder.node) & missing & set(logic.parameter_names)
        if not placeholder.spec or not (is_input or stands_in):
            continue
        worst = max(questions, key=partial(_harm, placeholder))
        if (harm := _harm(placeholder, worst)) > _HARMLESS:
            message = tr(
                "{placeholder} shows {value} as {shown}, but the answer uses all its digits.",
                placeholder=placeholder.written,
                value=rounded(evaluate(placeholder.node, worst.values), 8),
                shown=placeholder.show(worst.values, ()),
            )
            remedy = tr("Leave out the format, or round the value itself with round().")
            place = rule.place._replace(line=block.line_of(placeholder.written))
            problem = Problem(place, message, remedy, "error" if harm > 1 else "warning")
            yield with_values(problem, worst.drawn)


def _harm(placeholder: Placeholder, question: Question) -> float:
    """By how many tolerances a learner misses the key who works with the digits shown."""
    logic, shape = question.card.logic, question.shape
    true = evaluate(placeholder.node, question.values)
    seen = evaluate(read_typed(placeholder.show(question.values, ())).node, {})
    if abs(seen - true) <= binary_noise(seen, true):
        return 0
    share = abs(seen - true) / abs(true)
    if not isinstance(shape, TypedNumber):
        return share / AGREEMENT
    # Unless the value has a name to put `seen` under, take the answer to move in proportion.
    miss = share * abs(shape.value)
    if isinstance(placeholder.node, Name):
        try:
            redone = derive(logic, question.drawn | {placeholder.node.name: seen})[ANSWER]
        except ProblemError:
            return math.inf
        if logic.number and placeholder.node.name in logic.inputs_of(logic.number.node):
            miss = abs(redone - shape.value)
    return miss / max(shape.tolerance.margin(shape.value), binary_noise(shape.value))


def _hidden_parameters(
    rule: Rule, shown: Sequence[Placeholder], questions: Sequence[Question]
) -> Iterator[Problem]:
    """A parameter is hidden if changing it changes the answer, and not a word of the question."""
    card = questions[0].card
    needed = card.logic.inputs_of(rule.node)
    needed -= {p.node.name for p in shown if isinstance(p.node, Name)}
    for parameter in card.logic.parameters:
        names = ", ".join(name for name in parameter.names if name in needed)
        if names and (twins := _twins(parameter, questions)):
            one, other = (question.shape.answer.strip("$") for question in twins)
            message = tr(
                "The question does not show {names}, so its answer may be {one} or {other}.",
                names=names,
                one=one,
                other=other,
            )
            remedy = tr("Put {placeholder} in it.", placeholder=f"@{{{names.split(',')[0]}}}")
            yield with_values(Problem(card.note.place, message, remedy), twins[0].drawn)


def _twins(parameter: Parameter, questions: Sequence[Question]) -> tuple[Question, Question] | None:
    """Two questions that read the same and have different answers."""
    card = questions[0].card
    indexes = thinned(range(parameter.size), _NEIGHBOURS)
    for start in thinned(questions, _STARTING_POINTS):
        trials = [try_values(card, start.drawn | parameter.values(index)) for index in indexes]
        first_with: dict[str, Question] = {}
        for question in [start, *askable(trials)]:
            first = first_with.setdefault(question.prompt, question)
            assert isinstance(question.shape, Typed)
            if first is not question and not first.grade(question.shape.right_response).right:
                return first, question
    return None
