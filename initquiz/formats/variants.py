"""A card as fixed questions, for the formats that cannot draw values."""

from initquiz.cards.card import Card
from initquiz.cards.pose import pose
from initquiz.cards.question import Field, Question
from initquiz.formats.figures import FigureFiles, with_pictures

_SEEDS_PER_VARIANT = 20


def variants(card: Card, count: int, files: FigureFiles | None = None) -> list[Question]:
    """Up to `count` questions that differ, with seeds from 0 up. Most cards have just one.

    Given `files`, their figures become images in their Markdown, and are added to it.
    Raises ProblemError if the card has no variant that works.
    """
    found = _differing(card, count)
    return found if files is None else [with_pictures(question, files) for question in found]


def _differing(card: Card, count: int) -> list[Question]:
    if not varies(card):
        return [pose(card, 0)]
    found: dict[tuple[object, ...], Question] = {}
    for seed in range(count * _SEEDS_PER_VARIANT):
        question = pose(card, seed)
        found.setdefault(_look(question), question)
        if len(found) == count:
            break
    return list(found.values())


def varies(card: Card) -> bool:
    return bool(card.logic.parameters) or any(note.pick for note in (card.note, *card.note.parts))


def _look(question: Question) -> tuple[object, ...]:
    """What the learner sees, whatever the order of the options."""
    drawn = (figure.values for figure in question.figures_up_to(len(question.fields)))
    return question.stem, *drawn, *(text for field in question.fields for text in _look_of(field))


def _look_of(field: Field) -> list[str]:
    return [field.prompt, *field.rows_to_match, *(sorted(field.options) or [field.shape.answer])]
