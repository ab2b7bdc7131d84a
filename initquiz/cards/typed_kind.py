"""The kind of a note whose answer is typed. Its answer type does the rest."""

from dataclasses import replace
from functools import partial

from initquiz.cards.alternatives import WithAlternatives
from initquiz.cards.answers import answer_types
from initquiz.cards.kind import AnswerType, Kind
from initquiz.cards.logic import ANSWER, AnswerLine, Logic, value_of
from initquiz.cards.placeholders import placeholders_in
from initquiz.cards.question import Field
from initquiz.cards.typed import Typed
from initquiz.cards.variant import Variant
from initquiz.deck.model import Note
from initquiz.errors import ProblemError
from initquiz.expr.tree import Word, names_in, walk
from initquiz.language import tr


def typed_kind(answer_type: AnswerType) -> Kind:
    validate = partial(_validate, answer_type)
    return Kind(validate, _ask, _wording, usual_seconds=answer_type.usual_seconds)


def _validate(answer_type: AnswerType, note: Note, logic: Logic) -> None:
    if logic.answer is None or logic.answer.keyword not in answer_type.keywords:
        remedy = tr("Add a quiz fence with '{key}: …'.", key=answer_type.keywords[0])
        raise ProblemError(note.place, tr("This note has no answer."), remedy)


def _ask(variant: Variant) -> Field:
    logic = variant.card.logic
    shape = _typed(variant)
    if logic.also:
        shape = WithAlternatives(
            shape, tuple(_typed(_with_answer(variant, line)) for line in logic.also)
        )
    return variant.field(shape, traps=[trap.name for trap in logic.traps])


def _typed(variant: Variant) -> Typed:
    candidates = answer_types()[variant.card.logic.answer_line.keyword]
    return next(filter(None, (each.ask(variant) for each in candidates)))


def _with_answer(variant: Variant, line: AnswerLine) -> Variant:
    """As if this line gave the answer."""
    logic = variant.card.logic
    line = line._replace(tolerance=line.tolerance or logic.answer_line.tolerance)
    rule = line.rule(line.value)
    values = {**variant.values, ANSWER: value_of(rule, variant.values)} if rule else variant.values
    return variant._replace(
        card=variant.card._replace(logic=replace(logic, answer=line)), values=values
    )


def _wording(note: Note, logic: Logic, _label: str) -> tuple[str, str]:
    if code := logic.code:
        return note.question, logic.after_its_lets("".join(code.text.split()), code.names)
    if rule := logic.value_rule or logic.formula_rule:
        return note.question, logic.written(rule)
    text = logic.answer_line.texts[0]
    used = logic.names_behind(
        name for each in placeholders_in(text) for name in names_in(each.node)
    )
    # A text that rests on numbers alone is known without its lets, in the histories that exist.
    nodes = (node for let in logic.lets if let.name in used for node in walk(let.node))
    chooses_a_word = any(isinstance(node, Word) for node in nodes)
    return note.question, logic.after_its_lets(text, used) if chooses_a_word else text
