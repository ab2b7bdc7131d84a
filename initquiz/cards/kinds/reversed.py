"""Two cards, one each way."""

from initquiz.cards.kind import Kind
from initquiz.cards.kinds.basic import validate
from initquiz.cards.logic import Logic
from initquiz.cards.question import Field
from initquiz.cards.shapes import Reveal
from initquiz.cards.variant import Variant
from initquiz.deck.identity import REVERSE
from initquiz.deck.model import Note


def _sides(note: Note, _logic: Logic, label: str) -> tuple[str, str]:
    return (note.quote, note.question) if label == REVERSE else (note.question, note.quote)


def _ask(variant: Variant) -> Field:
    front, back = _sides(variant.card.note, variant.card.logic, variant.card.label)
    return variant.field(Reveal(variant.fill(back)), prompt=front, explanation="")


# The forward card has no label, so that it keeps its history when a basic note is reversed.
KIND = Kind(validate, _ask, _sides, lambda _: ("", REVERSE), grades_itself=False)
