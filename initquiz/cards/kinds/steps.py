"""An ordinary note, and steps that lead up to its answer.

It is known by its own question and answer, so adding steps to a note keeps its history.
"""

from initquiz.cards.kind import Kind
from initquiz.cards.kinds import kind_named
from initquiz.cards.logic import Logic
from initquiz.cards.question import Field
from initquiz.cards.variant import Variant
from initquiz.deck.model import Note
from initquiz.errors import ProblemError
from initquiz.language import tr


def _without_steps(note: Note) -> Note:
    return note._replace(kind=note.implied_kind)


def _validate(note: Note, logic: Logic) -> None:
    if not note.parts:
        raise ProblemError(note.place, tr("This note has no steps."), tr("Start each with '### '."))
    kind = kind_named(note.implied_kind)
    if not kind.grades_itself:
        remedy = tr("Give it options or an answer line, above its first step.")
        raise ProblemError(note.place, tr("This note has no answer."), remedy)
    kind.validate(_without_steps(note), logic)


def _ask(variant: Variant) -> Field:
    card = variant.card._replace(note=_without_steps(variant.card.note))
    ask = kind_named(card.note.kind).ask
    assert ask is not None
    return ask(variant._replace(card=card))


def _wording(note: Note, logic: Logic, label: str) -> tuple[str, str]:
    return kind_named(note.implied_kind).wording(_without_steps(note), logic, label)


KIND = Kind(_validate, _ask, _wording, usual_seconds=45)
