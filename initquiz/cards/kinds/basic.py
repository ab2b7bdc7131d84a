"""A question, and an answer to reveal."""

from initquiz.cards.kind import Kind
from initquiz.cards.logic import Logic
from initquiz.cards.question import Field
from initquiz.cards.shapes import Reveal
from initquiz.cards.variant import Variant
from initquiz.deck.model import Note
from initquiz.errors import ProblemError
from initquiz.language import tr


def validate(note: Note, _logic: Logic) -> None:
    if note.quote:
        return
    if "[[" in note.question:
        remedy = tr("For gaps, put '<!-- kind: cloze -->' under the heading.")
    elif "\n>" in note.question:
        remedy = tr("Text follows its quote. Start each line of the answer with '>'.")
    else:
        remedy = tr("End it with a quote: '> the answer'.")
    raise ProblemError(note.place, tr("This note has no answer."), remedy)


def _ask(variant: Variant) -> Field:
    return variant.field(Reveal(variant.fill(variant.card.note.quote)), explanation="")


KIND = Kind(validate, _ask, lambda note, *_: (note.question, note.quote), grades_itself=False)
