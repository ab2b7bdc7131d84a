"""Two columns to pair."""

from initquiz.cards.kind import Kind
from initquiz.cards.logic import Logic
from initquiz.cards.question import Field
from initquiz.cards.shapes import Arrange
from initquiz.cards.variant import Variant
from initquiz.deck.model import Note
from initquiz.errors import ProblemError
from initquiz.language import tr


def _validate(note: Note, _logic: Logic) -> None:
    if len({pair.right for pair in note.pairs}) < 2 or not any(pair.left for pair in note.pairs):
        raise ProblemError(
            note.place,
            tr("This note has nothing to match."),
            tr("Add a two-column table with a header and two or more rows."),
        )


def _wording(note: Note, _logic: Logic, _label: str) -> tuple[str, str]:
    return note.question, "\n".join(sorted(f"{a} → {b}" for a, b in note.pairs if a))


def _ask(variant: Variant) -> Field:
    pairs = variant.card.note.pairs
    distinct = list(dict.fromkeys(pair.right for pair in pairs))
    items = [distinct[index] for index in variant.shuffled(len(distinct))]
    asked = [pair for pair in pairs if pair.left]
    return variant.field(
        Arrange(
            tuple(map(variant.fill, items)),
            tuple(items.index(pair.right) for pair in asked),
            tuple(variant.fill(pair.left) for pair in asked),
            tuple(map(variant.card.note.option_texts.index, items)),
        )
    )


KIND = Kind(_validate, _ask, _wording, usual_seconds=20)
