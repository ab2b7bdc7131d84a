"""A number to type, or any expression with its value."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from initquiz.cards.card import Card
from initquiz.cards.kind import AnswerType
from initquiz.cards.logic import ANSWER, AnswerLine, trap_values
from initquiz.cards.tolerance import EXACT, FOR_ANSWERS, Tolerance, parse_tolerance, split_tolerance
from initquiz.cards.typed import (
    Blanks,
    Clash,
    NumberBlank,
    Typed,
    as_markdown,
    first_clash,
)
from initquiz.cards.units import is_same_unit, typed_unit, without_unit
from initquiz.cards.variant import Variant
from initquiz.cards.verdict import Mark, UnreadableError, two_readings
from initquiz.deck.model import FenceLine
from initquiz.errors import ProblemError
from initquiz.expr.evaluate import evaluate
from initquiz.expr.functions import binary_noise
from initquiz.expr.parser import parse
from initquiz.expr.spelling import exact, rounded, spell
from initquiz.expr.tree import PRECEDENCE, ExpressionError, Node, Number, precedence_of
from initquiz.expr.typed import Reading, read_typed
from initquiz.expr.values import Value
from initquiz.language import tr, tr_count

# From here on, neighbouring whole numbers are the same float.
_TOO_LARGE_TO_BE_EXACT = 2**53
_FEWEST_DIGITS = 3
_NOTABLE_FACTOR = 1.3


@dataclass(frozen=True)
class TypedNumber(Typed):
    value: float
    tolerance: Tolerance
    traps: tuple[tuple[str, float], ...] = ()
    unit: str = ""

    has_one_spelling = True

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
    def exact_answers(self) -> tuple[Value, Mapping[str, Value]]:
        return self.value, dict(self.traps)

    @property
    def guidance(self) -> str:
        if self.tolerance.amount == 0:
            return tr("exactly")
        return tr("within {tolerance}", tolerance=self.tolerance)

    @property
    def exam_guidance(self) -> str:
        if self.tolerance.amount == 0:
            return self.guidance
        # The decimal places at which rounding stays within the tolerance, whatever the answer.
        places = math.ceil(round(-math.log10(2 * self.tolerance.amount), 9))
        if self.tolerance.relative:
            if places + 1 <= _FEWEST_DIGITS:
                return tr("three significant digits")
            return tr("{count} significant digits", count=places + 1)
        if places > 0:
            return tr_count(places, "{count} decimal place", "{count} decimal places")
        return self.guidance

    @property
    def marking_advice(self) -> str:
        if not (margin := self.tolerance.margin(self.value)):
            return ""
        errors = ((n, abs(float(rounded(self.value, n)) - self.value)) for n in range(4, 16))
        digits = next((n for n, error in errors if error < margin / 10), 16)
        low, high = (rounded(self.value + side * margin, digits) for side in (-1, 1))
        return tr("accept {low} to {high}", low=low, high=high)

    @property
    def blanks(self) -> Blanks:
        return Blanks(((NumberBlank(self.value, self.tolerance, self.traps),),))

    @property
    def lacks_margin(self) -> bool:
        return self.tolerance.relative and self.value == 0

    @property
    def clash(self) -> Clash | None:
        return first_clash(self.value, self.traps, self.tolerance.tells_apart)

    def tolerances_from(self, value: Value) -> float:
        if isinstance(value, tuple):
            return math.inf
        room = max(self.tolerance.margin(self.value), binary_noise(self.value))
        return abs(value - self.value) / room

    def echo(self, response: str) -> str:
        node = self._read(response).node
        spelled, value = spell(node), evaluate(node, {})
        if spelled == exact(value):
            return f"= {spelled}"
        as_typed = "".join(spelled.split()) == "".join(response.split())
        return f"= {rounded(value)}" if as_typed else f"{spelled} = {rounded(value)}"

    def grade(self, response: str, *, exam: bool) -> Mark:
        reading = self._read(response)
        value, read_as = evaluate(reading.node, {}), spell(reading.node)
        if self.tolerance.accepts(value, self.value):
            return Mark("right", read_as, value=value)
        if not exam and (other := reading.with_decimal_comma) and self._is_right(other):
            raise two_readings(read_as, spell(other))
        if not exam and self._is_rounding(value, self.value, reading.digits):
            raise UnreadableError(tr("Give more digits."))
        trap = self._trap_for(value, reading.digits)
        return Mark("wrong", read_as, trap, value=value, how_far_off=self._how_far_off(value))

    def _how_far_off(self, value: float) -> str:
        """A factor often shows what was left out."""
        if not value or not self.value:
            return ""
        if (value < 0) != (self.value < 0):
            return tr("The sign is wrong.") if self.tolerance.accepts(-value, self.value) else ""
        ratio = max(value / self.value, self.value / value)
        if not _NOTABLE_FACTOR <= ratio < math.inf:
            return ""
        factor = rounded(ratio, 3)
        if value < self.value < 0:
            return tr("Too far from zero by a factor of {factor}.", factor=factor)
        if value < 0:
            return tr("Too close to zero by a factor of {factor}.", factor=factor)
        if value > self.value:
            return tr("Too large by a factor of {factor}.", factor=factor)
        return tr("Too small by a factor of {factor}.", factor=factor)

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


def _read_line(line: FenceLine) -> AnswerLine:
    expression, tolerance = split_tolerance(line.value)
    if line.keyword == "integer" and tolerance:
        raise ExpressionError(tr("An integer is exact. For a tolerance, use 'number:'."))
    return AnswerLine(
        parse(expression), tolerance=EXACT if line.keyword == "integer" else tolerance
    )


def _ask(variant: Variant) -> TypedNumber | None:
    logic, value = variant.card.logic, variant.values[ANSWER]
    if isinstance(value, tuple):
        return None
    if (tolerance := tolerance_of(variant.card)) is EXACT:
        value = whole_answer(logic.answer_line, value)
    traps = []
    for rule, wrong in trap_values(logic, variant.values):
        if isinstance(wrong, tuple):
            raise ProblemError(rule.place, tr("This trap is an array, and the answer is not."))
        traps.append((rule.name, wrong))
    return TypedNumber(value, tolerance, tuple(traps), logic.unit)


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


ANSWER_TYPE = AnswerType(
    ("number", "integer"),
    _read_line,
    _ask,
    read_trap=lambda line: AnswerLine(parse(line.value)),
    usual_seconds=30,
)
