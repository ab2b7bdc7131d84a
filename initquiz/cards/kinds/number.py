"""A number to type, or any expression with its value."""

import math
from dataclasses import dataclass

from initquiz.cards.card import Card, Kind, Question, Variant, no_answer_line
from initquiz.cards.logic import ANSWER, Logic, Rule, value_of
from initquiz.cards.shapes import (
    Clash,
    Typed,
    UnreadableError,
    Verdict,
    as_markdown,
    first_clash,
    two_readings,
)
from initquiz.cards.tolerance import EXACT, FOR_ANSWERS, Tolerance, parse_tolerance
from initquiz.cards.units import is_same_unit, typed_unit, without_unit
from initquiz.deck.model import Note
from initquiz.errors import ProblemError
from initquiz.expr.evaluate import evaluate
from initquiz.expr.spelling import exact, rounded, spell
from initquiz.expr.tree import PRECEDENCE, ExpressionError, Node, Number, precedence_of
from initquiz.expr.typed import Reading, read_typed
from initquiz.language import tr

# From here on, neighbouring whole numbers are the same float.
_TOO_LARGE_TO_BE_EXACT = 2**53


@dataclass(frozen=True)
class TypedNumber(Typed):
    value: float
    tolerance: Tolerance
    traps: tuple[tuple[str, float], ...] = ()
    unit: str = ""

    @property
    def answer(self) -> str:
        return f"{self.right_response} {as_markdown(self.unit)}".strip()

    @property
    def right_response(self) -> str:
        return self._shortest(self.value)

    @property
    def trap_responses(self) -> dict[str, str]:
        return {name: self._shortest(value) for name, value in self.traps}

    @property
    def guidance(self) -> str:
        if self.tolerance.amount == 0:
            return tr("exactly")
        return tr("within {tolerance}", tolerance=self.tolerance)

    @property
    def clash(self) -> Clash | None:
        return first_clash(self.value, self.traps, self.tolerance.tells_apart)

    def echo(self, response: str) -> str:
        node = self._read(response).node
        spelled, value = spell(node), evaluate(node, {})
        if spelled == exact(value):
            return f"= {spelled}"
        as_typed = "".join(spelled.split()) == "".join(response.split())
        return f"= {rounded(value)}" if as_typed else f"{spelled} = {rounded(value)}"

    def grade(self, response: str, *, exam: bool) -> Verdict:
        reading = self._read(response)
        value, read_as = evaluate(reading.node, {}), spell(reading.node)
        if self.tolerance.accepts(value, self.value):
            return Verdict("right", read_as, value=value)
        if not exam and (other := reading.with_decimal_comma) and self._is_right(other):
            raise two_readings(read_as, spell(other))
        if not exam and self._is_rounding(value, self.value, reading.digits):
            raise UnreadableError(tr("Give more digits."))
        return Verdict("wrong", read_as, self._trap_for(value, reading.digits), value=value)

    def _trap_for(self, value: float, digits: range) -> str:
        near = [name for name, wrong in self.traps if self.tolerance.accepts(value, wrong)]
        coarse = [name for name, wrong in self.traps if self._is_rounding(value, wrong, digits)]
        return next(iter(near + coarse), "")

    def _read(self, response: str) -> Reading:
        try:
            reading = read_typed(without_unit(response, self.unit))
        except ExpressionError:
            other = typed_unit(response) if self.unit else ""
            if not other or is_same_unit(other, self.unit):
                raise
            cause = tr("'{text}' is not the unit here.", text=other)
            raise ExpressionError(f"{cause} {tr('Answer in {unit}.', unit=self.unit)}") from None
        # "2 or 3" and "1 < 2" have the value 1, which nobody means by them.
        if precedence_of(reading.node) < PRECEDENCE["+"]:
            raise UnreadableError(tr("Give one number."))
        return reading

    def _is_right(self, node: Node) -> bool:
        try:
            return self.tolerance.accepts(evaluate(node, {}), self.value)
        except ExpressionError:
            return False

    def _is_rounding(self, value: float, target: float, digits: range) -> bool:
        """Whether `value` is `target`, rounded correctly to two or more digits."""
        if self.tolerance is EXACT or target == 0 or not digits or digits[-1] < 2:
            return False
        last_place = math.floor(math.log10(abs(target))) - max(digits[0], 2) + 1
        return Tolerance(10.0**last_place / 2, relative=False).accepts(value, target)

    def _shortest(self, value: float) -> str:
        """`value` in four digits, or in as many more as it takes to be right."""
        spellings = (rounded(value, digits) for digits in range(4, 17))
        fine = Tolerance(self.tolerance.amount / 2, self.tolerance.relative)
        return next((text for text in spellings if fine.accepts(float(text), value)), exact(value))


def tolerance_of(card: Card) -> Tolerance:
    if (own := _rule(card.logic).tolerance) is not None:
        return own
    try:
        return parse_tolerance(card.deck.tolerance) if card.deck.tolerance else FOR_ANSWERS
    except ExpressionError:
        raise ProblemError(
            card.note.place,
            tr("The deck's tolerance, '{text}', cannot be read.", text=card.deck.tolerance),
            tr("Write a tolerance as 2% or 0.01."),
        ) from None


def _rule(logic: Logic) -> Rule:
    assert logic.number is not None
    return logic.number


def _validate(note: Note, logic: Logic) -> None:
    if logic.number is None:
        raise no_answer_line(note, "number")


def _ask(variant: Variant) -> Question:
    logic = variant.card.logic
    value, tolerance = variant.values[ANSWER], tolerance_of(variant.card)
    if tolerance is EXACT:
        value = _whole_answer(value, _rule(logic))
    traps = tuple((trap.name, value_of(trap, variant.values)) for trap in logic.traps)
    shape = TypedNumber(value, tolerance, traps, logic.unit)
    return variant.question(shape, traps=[name for name, _ in traps])


def _whole_answer(value: float, rule: Rule) -> float:
    # A round number, such as 6.02e23, has no last digit to lose.
    is_round = isinstance(rule.node, Number) and float(f"{value:.12g}") == value
    if abs(value) >= _TOO_LARGE_TO_BE_EXACT and not is_round:
        message = tr("The answer, {value}, is too large to grade exactly.", value=rounded(value, 6))
        raise ProblemError(rule.place, message, tr("Use 'number:', or 'text:' for every digit."))
    if not EXACT.accepts(value, round(value)):
        message = tr("The answer, {value}, is not a whole number.", value=rounded(value, 6))
        raise ProblemError(rule.place, message, tr("Use 'number:', or round() it."))
    return float(round(value))


def _wording(note: Note, logic: Logic, _label: str) -> tuple[str, str]:
    return note.question, logic.written(_rule(logic))


KIND = Kind(_validate, _ask, _wording, takes_trap_lines=True)
