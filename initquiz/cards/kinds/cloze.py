"""A text with gaps: one card for each gap, or for each number."""

from collections.abc import Callable

from initquiz.cards.answers.text import TypedText, spellings_of
from initquiz.cards.kind import Kind
from initquiz.cards.logic import Logic
from initquiz.cards.question import Field
from initquiz.cards.shapes import Reveal, Shape
from initquiz.cards.variant import Variant
from initquiz.cards.words import comparison_for
from initquiz.deck.gaps import MAX_GAPS, with_gaps
from initquiz.deck.inline import has_unclosed_gap, math_spans
from initquiz.deck.model import Gap, Note
from initquiz.errors import ProblemError
from initquiz.language import tr


def _validate(note: Note, _logic: Logic) -> None:
    remedy = tr("Write a gap as [[answer]]. Inside code or math it needs a number: [[1: answer]].")
    if has_unclosed_gap(note.question):
        raise ProblemError(note.place, tr("A gap is never closed."), remedy)
    if not note.gaps or not all(gap.answer for gap in note.gaps):
        raise ProblemError(note.place, tr("This cloze note has no gap, or an empty one."), remedy)
    if len(note.gaps) > MAX_GAPS:
        message = tr("This note has more than {limit} gaps.", limit=MAX_GAPS)
        raise ProblemError(note.place, message, tr("Split it."))
    if note.is_typed and any(gap.setting == "math" or math_spans(gap.answer) for gap in note.gaps):
        remedy = tr("Remove 'typed', or ask for a 'formula'.")
        raise ProblemError(note.place, tr("A gap in math cannot be typed as text."), remedy)


def _answer(note: Note, label: str) -> str:
    return ", ".join(gap.answer for gap in note.gaps if gap.label == label)


def _wording(note: Note, _logic: Logic, label: str) -> tuple[str, str]:
    # Other gaps lose their marks, so that adding a gap or a hint leaves this card as it is.
    question = with_gaps(note, lambda gap: "[…]" if gap.label == label else gap.answer)
    return question, _answer(note, label)


def _ask(variant: Variant) -> Field:
    note = variant.card.note
    label = variant.card.label or note.gaps[0].label  # A part has none.
    hidden = [gap for gap in note.gaps if gap.label == label]

    def with_this_gap(show: Callable[[Gap], str]) -> str:
        return with_gaps(note, lambda gap: show(gap) if gap.label == label else _as_it_was(gap))

    if note.is_typed:
        answer = ", ".join(dict.fromkeys(map(_by_itself, hidden)))
        accepted = spellings_of([answer], variant, are_markdown=True)
        shape: Shape = TypedText(accepted, comparison_for(note))
    else:
        answer = ", ".join(map(_by_itself, hidden))
        shape = Reveal(variant.fill(answer), variant.fill(with_this_gap(_filled)))
    return variant.field(shape, prompt=with_this_gap(_blank))


def _blank(gap: Gap) -> str:
    marked = rf"<mark>\[{gap.hint or '…'}\]</mark>"
    return {"math": r"{\boxed{?}}", "code": "[…]"}.get(gap.setting, marked)


def _filled(gap: Gap) -> str:
    shown = {"math": rf"{{\boxed{{{gap.answer}}}}}", "code": gap.answer}
    return shown.get(gap.setting, f"<mark>{gap.answer}</mark>")


def _as_it_was(gap: Gap) -> str:
    return f"{{{gap.answer}}}" if gap.setting == "math" else gap.answer


def _by_itself(gap: Gap) -> str:
    """As Markdown."""
    shown = {"math": f"${gap.answer}$", "code": f"``` {gap.answer} ```"}
    return shown.get(gap.setting, gap.answer)


def _labels(note: Note) -> list[str]:
    return list(dict.fromkeys(gap.label for gap in note.gaps))


KIND = Kind(
    _validate,
    _ask,
    _wording,
    _labels,
    grades_itself=False,
    asked_like=lambda note: "text" if note.is_typed else "",
)
