"""A text with gaps: one card for each gap, or for each number."""

from collections.abc import Callable

from initquiz.cards.card import Kind, Question, Variant
from initquiz.cards.logic import Logic
from initquiz.cards.shapes import Reveal
from initquiz.deck.inline import has_unclosed_gap
from initquiz.deck.model import Gap, Note
from initquiz.errors import ProblemError
from initquiz.language import tr

MAX_GAPS = 200


def _validate(note: Note, _logic: Logic) -> None:
    remedy = tr("Write a gap as [[answer]], outside code and math.")
    if has_unclosed_gap(note.question):
        raise ProblemError(note.place, tr("A gap is never closed."), remedy)
    if not note.gaps or not all(gap.answer for gap in note.gaps):
        raise ProblemError(note.place, tr("This cloze note has no gap, or an empty one."), remedy)
    if len(note.gaps) > MAX_GAPS:
        message = tr("This note has more than {limit} gaps.", limit=MAX_GAPS)
        raise ProblemError(note.place, message, tr("Split it."))


def with_gaps(note: Note, show: Callable[[Gap], str]) -> str:
    pieces = []
    position = 0
    for gap in note.gaps:
        pieces += [note.question[position : gap.start], show(gap)]
        position = gap.end
    return "".join([*pieces, note.question[position:]])


def _answer(note: Note, part: str) -> str:
    return ", ".join(gap.answer for gap in note.gaps if gap.label == part)


def _wording(note: Note, _logic: Logic, part: str) -> tuple[str, str]:
    # Other gaps lose their marks, so that adding a gap or a hint leaves this card as it is.
    question = with_gaps(note, lambda gap: "[…]" if gap.label == part else gap.answer)
    return question, _answer(note, part)


def _ask(variant: Variant) -> Question:
    note, part = variant.card.note, variant.card.part

    def marked(show: Callable[[Gap], str]) -> str:
        return with_gaps(note, lambda g: f"<mark>{show(g)}</mark>" if g.label == part else g.answer)

    shape = Reveal(variant.fill(_answer(note, part)), variant.fill(marked(lambda gap: gap.answer)))
    return variant.question(shape, prompt=marked(lambda gap: rf"\[{gap.hint or '…'}\]"))


def _parts(note: Note) -> list[str]:
    return list(dict.fromkeys(gap.label for gap in note.gaps))


KIND = Kind(_validate, _ask, _wording, _parts, grades_itself=False)
