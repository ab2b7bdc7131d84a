"""What a card says of the numbers in its answer, and what they must be."""

from collections.abc import Iterable

from initquiz.cards.card import Card
from initquiz.cards.logic import AnswerLine
from initquiz.cards.number_forms import exact_spellings
from initquiz.cards.tolerance import EXACT, FOR_ANSWERS, Tolerance, parse_tolerance
from initquiz.cards.typed_number import TypedNumber
from initquiz.cards.variant import Variant
from initquiz.errors import Place, ProblemError
from initquiz.expr.spelling import rounded
from initquiz.expr.tree import ExpressionError, Number
from initquiz.language import tr

# From here on, neighbouring whole numbers are the same float.
_TOO_LARGE_TO_BE_EXACT = 2**53


def number_like(variant: Variant) -> TypedNumber:
    """With the card's tolerance, unit and forms, and no value yet."""
    logic = variant.card.logic
    spellings = exact_spellings(logic, variant.values)
    return TypedNumber(0.0, _tolerance_of(variant.card), (), variant.unit, logic.forms, spellings)


def _tolerance_of(card: Card) -> Tolerance:
    if (own := card.logic.answer_line.tolerance) is not None:
        return own
    try:
        return parse_tolerance(card.deck.tolerance) if card.deck.tolerance else FOR_ANSWERS
    except ExpressionError:
        raise ProblemError(
            card.note.place,
            tr("The deck's tolerance, '{text}', cannot be read.", text=card.deck.tolerance),
            tr("Write a tolerance as 2% or 0.01."),
        ) from None


def whole_answer(line: AnswerLine, value: float) -> float:
    # A round number, such as 6.02e23, has no last digit to lose.
    is_round = isinstance(line.value, Number) and float(f"{value:.12g}") == value
    if abs(value) >= _TOO_LARGE_TO_BE_EXACT and not is_round:
        message = tr("The answer, {value}, is too large to grade exactly.", value=rounded(value, 6))
        raise ProblemError(line.place, message, tr("Use 'number:', or 'text:' for every digit."))
    if not EXACT.accepts(value, round(value)):
        message = tr("The answer, {value}, is not a whole number.", value=rounded(value, 6))
        raise ProblemError(line.place, message, tr("Use 'number:', or round() it."))
    return float(round(value))


def as_number(place: Place, value: float | str) -> float:
    if isinstance(value, str):
        message = tr("'{text}' is not a number.", text=value)
        raise ProblemError(place, message, tr("For a word, write 'text: @{{name}}'."))
    return value


def require_forms(numbers: Iterable[TypedNumber], place: Place) -> None:
    for reason in filter(None, (number.why_not_in_its_form for number in numbers)):
        raise ProblemError(place, reason, tr("Change the 'form' line, or the answer."))
