"""Whether a question shows all that its answer needs, in full, and not the answer itself."""

import math
from collections.abc import Iterator, Sequence
from functools import partial

from initquiz.cards.card import Card
from initquiz.cards.comparing import AGREEMENT
from initquiz.cards.evaluation import value_for
from initquiz.cards.logic import ANSWER, value_of
from initquiz.cards.parameters import Parameter
from initquiz.cards.placeholders import Placeholder, asked_texts, placeholders_in
from initquiz.cards.pose import derive
from initquiz.cards.question import Field
from initquiz.deck.blocks import Block
from initquiz.deck.model import PARTS
from initquiz.errors import Problem, ProblemError
from initquiz.expr.evaluate import evaluate
from initquiz.expr.functions import binary_noise
from initquiz.expr.spelling import rounded
from initquiz.expr.tree import Name, Node, names_in
from initquiz.expr.typed import read_typed
from initquiz.expr.values import Value, as_prose, entries_of, holds, with_each
from initquiz.language import tr
from initquiz.study.authoring.check.variants import (
    FieldVariants,
    askable,
    thinned,
    try_indexes,
    with_values,
)

_STARTING_POINTS = 4
_NEIGHBOURS = 12
# Rounding that moves the answer by less than this share of its tolerance harms nobody.
_HARMLESS = 0.1


def given_problems(variants: FieldVariants, block: Block) -> list[Problem]:
    card, whole = variants.card, variants.whole
    problems = list(_earlier_answers_shown(variants, block)) if whole.note.kind == PARTS else []
    # Beside options, an answer line only gives a value to show or to measure.
    if not (card.logic.conditions or (card.logic.deciding_nodes and variants.fields[0].typed)):
        return problems
    texts = dict.fromkeys([whole.note.question, *asked_texts(card.note)])
    shown = [placeholder for text in texts for placeholder in placeholders_in(text)]
    inputs = (
        card.logic.inputs_of(n, card.logic.earlier_answers) for n in card.logic.deciding_nodes
    )
    needed = set().union(*inputs)
    roundings = list(_roundings(needed, shown, variants.fields, block))
    problems += roundings or _hidden_parameters(needed, shown, variants)
    for placeholder in placeholders_in(card.note.question):
        if isinstance(placeholder.node, Name) and placeholder.node.name in card.logic.answer_names:
            place = card.note.place._replace(line=_line_of(placeholder, card, block))
            remedy = tr("Move it to the closing quote.")
            problems.append(Problem(place, tr("The question shows its answer."), remedy, "warning"))
    return problems


def _line_of(placeholder: Placeholder, card: Card, block: Block) -> int:
    """In the part, or else in the stem."""
    within = block.from_line(card.note.place.line)
    return (within if placeholder.written in within.source else block).line_of(placeholder.written)


def _earlier_answers_shown(variants: FieldVariants, block: Block) -> Iterator[Problem]:
    """An exam shows all the parts at once."""
    card, logic = variants.card, variants.card.logic
    in_the_stem = {
        placeholder.node for placeholder in placeholders_in(variants.whole.note.question)
    }
    rules = (part.value_rule for part in variants.whole.logic.parts[: variants.place])
    answers = {rule.node for rule in rules if rule} - in_the_stem
    for placeholder in (p for text in asked_texts(card.note) for p in placeholders_in(text)):
        inputs = logic.inputs_of(placeholder.node)
        if placeholder.node in answers or inputs.intersection(logic.earlier_answers):
            message = tr(
                "{placeholder} gives an earlier answer away.", placeholder=placeholder.written
            )
            remedy = tr("Refer to it in words, or move it to the closing quote.")
            yield Problem(
                card.note.place._replace(line=_line_of(placeholder, card, block)), message, remedy
            )


def _roundings(
    needed: set[str], shown: Sequence[Placeholder], fields: Sequence[Field], block: Block
) -> Iterator[Problem]:
    card, logic = fields[0].card, fields[0].card.logic
    in_full = {p.node.name for p in shown if isinstance(p.node, Name) and not p.spec}
    missing = needed - in_full
    for placeholder in (p for p in shown if logic.symbolic_names.isdisjoint(names_in(p.node))):
        is_input = names_in(placeholder.node) & missing
        # The learner has to work a parameter out from it.
        stands_in = logic.inputs_of(placeholder.node) & missing & set(logic.parameter_names)
        if not placeholder.spec or not (is_input or stands_in):
            continue
        worst = max(fields, key=partial(_harm, placeholder))
        if (harm := _harm(placeholder, worst)) > _HARMLESS:
            value = value_for(placeholder.node, worst.values)
            message = tr(
                "{placeholder} shows {value} as {shown}, but the answer uses all its digits.",
                placeholder=placeholder.written,
                value=as_prose(value, partial(rounded, digits=8)),
                shown=as_prose(value, placeholder.digits),
            )
            remedy = tr("Leave out the format, or round the value itself with round().")
            place = card.note.place._replace(line=_line_of(placeholder, card, block))
            problem = Problem(place, message, remedy, "error" if harm > 1 else "warning")
            yield with_values(problem, worst.drawn)


def _harm(placeholder: Placeholder, field: Field) -> float:
    """By how many tolerances a learner misses the answer who works with the digits shown."""
    logic, node = field.card.logic, placeholder.node
    true = value_for(node, field.values)
    seen = with_each(lambda entry: evaluate(read_typed(placeholder.digits(entry)).node, {}), true)
    pairs = zip(entries_of(seen), entries_of(true), strict=True)
    share = max(
        (abs(a - b) / abs(b) for a, b in pairs if abs(a - b) > binary_noise(a, b)), default=0
    )
    if field.typed is None:
        return float(bool(share) and _changes_an_option(field, node, seen))
    if not share or logic.value_rule is None:
        return share / AGREEMENT
    # Unless the value has a name to put `seen` under, take the answer to move in proportion.
    redone = with_each(lambda entry: entry * (1 + share), field.values[ANSWER])
    if isinstance(node, Name) and node.name in logic.inputs_of(logic.value_rule.node):
        try:
            redone = derive(logic, {**field.drawn, node.name: seen})[ANSWER]
        except ProblemError:
            return math.inf
    return field.typed.tolerances_from(redone)


def _changes_an_option(field: Field, node: Node, seen: Value) -> bool:
    if not isinstance(node, Name):
        return False
    logic = field.card.logic
    try:
        redone = derive(logic, {**field.drawn, node.name: seen})
        return any(
            holds(value_of(rule, redone)) != holds(value_of(rule, field.values))
            for rule in logic.conditions.values()
        )
    except ProblemError:
        return True


def _hidden_parameters(
    needed: set[str], shown: Sequence[Placeholder], variants: FieldVariants
) -> Iterator[Problem]:
    """A parameter is hidden if changing it changes the answer, and no word or figure."""
    card = variants.card
    needed = needed - {p.node.name for p in shown if isinstance(p.node, Name)}
    figures = variants.figures_for(variants.questions[0])
    needed -= {name for figure in figures for name, _ in figure.values}
    for parameter in card.logic.parameters:
        names = ", ".join(name for name in parameter.names if name in needed)
        if names and (twins := _twins(parameter, variants)):
            one, other = (field.shape.answer.strip("$") for field in twins)
            message = tr(
                "The question does not show {names}, so its answer may be {one} or {other}.",
                names=names,
                one=one,
                other=other,
            )
            remedy = tr("Put {placeholder} in it.", placeholder=f"@{{{names.split(',')[0]}}}")
            yield with_values(Problem(card.note.place, message, remedy), twins[0].drawn)


def _twins(parameter: Parameter, variants: FieldVariants) -> tuple[Field, Field] | None:
    """Two that read the same and have different answers."""
    parameters, indexes = (
        variants.card.logic.parameters,
        thinned(range(parameter.size), _NEIGHBOURS),
    )
    for start in thinned(variants.questions, _STARTING_POINTS):
        others = {name: v for name, v in start.drawn.items() if name not in parameter.names}
        trials = [
            try_indexes(
                variants.whole, [index * (each is parameter) for each in parameters], 0, others
            )
            for index in indexes
        ]
        first_with: dict[object, Field] = {}
        for question in [start, *askable(trials)]:
            field = variants.field_in(question)
            earlier = (field.values[name] for name in field.card.logic.earlier_answers)
            drawn = (figure.values for figure in variants.figures_for(question))
            look = question.text, field.prompt, *sorted(field.options), *earlier, *drawn
            first = first_with.setdefault(look, field)
            if first is not field and not _have_one_answer(first, field):
                return first, field
    return None


def _have_one_answer(one: Field, other: Field) -> bool:
    if other.typed:
        return one.grade(other.typed.right_response).right
    # The options may stand in another order.
    return sorted(one.shape.answer.split("\n")) == sorted(other.shape.answer.split("\n"))
