"""Steps to put in order."""

from initquiz.cards.kind import Kind
from initquiz.cards.logic import Logic
from initquiz.cards.question import Field
from initquiz.cards.shapes import Arrange
from initquiz.cards.variant import Variant
from initquiz.deck.model import Note
from initquiz.errors import ProblemError
from initquiz.language import tr


def _validate(note: Note, _logic: Logic) -> None:
    if len(note.sequence) < 2:
        raise ProblemError(
            note.place,
            tr("This note has nothing to put in order."),
            tr("Add a numbered list of two or more steps."),
        )


def _ask(variant: Variant) -> Field:
    note = variant.card.note
    steps, count = (*note.sequence, *note.distractors), len(note.sequence)
    shown = variant.shuffled(len(steps))
    if shown[:count] == list(range(count)):
        shown = [*shown[1:], shown[0]]  # The question must not show its answer.
    items = tuple(variant.fill(steps[index]) for index in shown)
    return variant.field(Arrange(items, tuple(map(shown.index, range(count))), places=tuple(shown)))


KIND = Kind(
    _validate, _ask, lambda note, *_: (note.question, "\n".join(note.sequence)), usual_seconds=20
)
