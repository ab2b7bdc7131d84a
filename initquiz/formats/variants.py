"""A card as fixed questions, for the formats that cannot draw values."""

from initquiz.cards.card import Card
from initquiz.cards.pose import pose
from initquiz.cards.question import Field, Question

_SEEDS_PER_VARIANT = 20


def variants(card: Card, count: int) -> list[Question]:
    """Up to `count` questions that differ, with seeds from 0 up. Most cards have just one.

    Raises ProblemError if the card has no variant that works.
    """
    if not varies(card):
        return [pose(card, 0)]
    found: dict[tuple[str, ...], Question] = {}
    for seed in range(count * _SEEDS_PER_VARIANT):
        question = pose(card, seed)
        found.setdefault(_look(question), question)
        if len(found) == count:
            break
    return list(found.values())


def varies(card: Card) -> bool:
    return bool(card.logic.parameters) or any(note.pick for note in (card.note, *card.note.parts))


def _look(question: Question) -> tuple[str, ...]:
    """What the learner sees, whatever the order of the options."""
    return question.stem, *(text for field in question.fields for text in _look_of(field))


def _look_of(field: Field) -> list[str]:
    return [field.prompt, *field.rows_to_match, *(sorted(field.options) or [field.shape.answer])]
