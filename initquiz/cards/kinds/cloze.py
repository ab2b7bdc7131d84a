"""A text with gaps: one card for each gap, or for each number."""

from collections.abc import Callable

from initquiz.cards.kind import Kind
from initquiz.cards.logic import Logic
from initquiz.cards.question import Field
from initquiz.cards.shapes import Reveal
from initquiz.cards.variant import Variant
from initquiz.deck.gaps import MAX_GAPS, with_gaps
from initquiz.deck.inline import has_unclosed_gap
from initquiz.deck.model import Gap, Note
from initquiz.errors import ProblemError
from initquiz.language import tr


def _validate(note: Note, _logic: Logic) -> None:
    remedy = tr("Write a gap as [[answer]], outside code and math.")
    if has_unclosed_gap(note.question):
        raise ProblemError(note.place, tr("A gap is never closed."), remedy)
    if not note.gaps or not all(gap.answer for gap in note.gaps):
        raise ProblemError(note.place, tr("This cloze note has no gap, or an empty one."), remedy)
    if len(note.gaps) > MAX_GAPS:
        message = tr("This note has more than {limit} gaps.", limit=MAX_GAPS)
        raise ProblemError(note.place, message, tr("Split it."))


def _answer(note: Note, label: str) -> str:
    return ", ".join(gap.answer for gap in note.gaps if gap.label == label)


def _wording(note: Note, _logic: Logic, label: str) -> tuple[str, str]:
    # Other gaps lose their marks, so that adding a gap or a hint leaves this card as it is.
    question = with_gaps(note, lambda gap: "[…]" if gap.label == label else gap.answer)
    return question, _answer(note, label)


def _ask(variant: Variant) -> Field:
    note, label = variant.card.note, variant.card.label

    def marked(show: Callable[[Gap], str]) -> str:
        return with_gaps(
            note, lambda g: f"<mark>{show(g)}</mark>" if g.label == label else g.answer
        )

    shape = Reveal(variant.fill(_answer(note, label)), variant.fill(marked(lambda gap: gap.answer)))
    return variant.field(shape, prompt=marked(lambda gap: rf"\[{gap.hint or '…'}\]"))


def _labels(note: Note) -> list[str]:
    return list(dict.fromkeys(gap.label for gap in note.gaps))


KIND = Kind(_validate, _ask, _wording, _labels, grades_itself=False)
