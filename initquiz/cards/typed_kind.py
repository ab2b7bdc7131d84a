"""The kind of a note whose answer is typed. Its answer type does the rest."""

from functools import partial

from initquiz.cards.answers import answer_types
from initquiz.cards.kind import AnswerType, Kind
from initquiz.cards.logic import Logic
from initquiz.cards.question import Field
from initquiz.cards.variant import Variant
from initquiz.deck.model import Note
from initquiz.errors import ProblemError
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
    shapes = (each.ask(variant) for each in answer_types()[logic.answer_line.keyword])
    return variant.field(next(filter(None, shapes)), traps=[trap.name for trap in logic.traps])


def _wording(note: Note, logic: Logic, _label: str) -> tuple[str, str]:
    if code := logic.code:
        return note.question, logic.after_its_lets("".join(code.text.split()), code.names)
    rule = logic.value_rule or logic.formula_rule
    return note.question, logic.written(rule) if rule else logic.answer_line.texts[0]
