"""Two cards, one each way."""

from initquiz.cards.card import Kind, Question, Variant
from initquiz.cards.kinds.basic import validate
from initquiz.cards.logic import Logic
from initquiz.cards.shapes import Reveal
from initquiz.deck.model import Note

REVERSE = "reverse"


def _sides(note: Note, _logic: Logic, part: str) -> tuple[str, str]:
    return (note.quote, note.question) if part == REVERSE else (note.question, note.quote)


def _ask(variant: Variant) -> Question:
    front, back = _sides(variant.card.note, variant.card.logic, variant.card.part)
    return variant.question(Reveal(variant.fill(back)), prompt=front, explanation="")


# The forward card has no part, so that it keeps its history when a basic note is reversed.
KIND = Kind(validate, _ask, _sides, lambda _: ("", REVERSE), grades_itself=False)
