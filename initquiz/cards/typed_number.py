"""One typed number. Numbers, arrays and sets are all graded by it."""

import math
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property

from initquiz.cards import units
from initquiz.cards.logic import Form
from initquiz.cards.number_forms import ANY_UNIT, Demand, demand_of
from initquiz.cards.tolerance import EXACT, Tolerance
from initquiz.cards.typed import (
    Blanks,
    Clash,
    NumberBlank,
    Typed,
    WordsBlank,
    as_markdown,
    first_clash,
)
from initquiz.cards.verdict import Mark, UnreadableError, two_readings
from initquiz.expr.evaluate import evaluate, value_at
from initquiz.expr.functions import binary_noise
from initquiz.expr.parser import parse
from initquiz.expr.spelling import exact, rounded, spell
from initquiz.expr.tex import as_tex
from initquiz.expr.tree import PRECEDENCE, ExpressionError, Node, precedence_of
from initquiz.expr.typed import Reading, read_typed
from initquiz.expr.values import Value
from initquiz.language import tr, tr_count

_FEWEST_DIGITS = 3
_NOTABLE_FACTOR = 1.3
_ROUNDING_ERROR = Tolerance(1e-12, relative=True)


@dataclass(frozen=True)
class TypedNumber(Typed):
    value: float
    tolerance: Tolerance
    traps: tuple[tuple[str, float], ...] = ()
    unit: str = ""
    forms: tuple[Form, ...] = ()
    exact_spellings: Mapping[float, Node] = field(default_factory=dict)

    def grade(self, response: str, *, exam: bool) -> Mark:
        reading = self._read(response)
        value, read_as = evaluate(reading.node, {}), spell(reading.node)
        unmet = [demand.wanted for demand in self._demands if not demand.is_met(reading)]
        if not unmet and self._is_right(value):
            return Mark("right", read_as, value=value)
        is_coarse = self._is_rounding(value, self.value, reading.digits)
        if unmet and (is_coarse or self._is_near(value, self.value)):
            reason = tr(
                "The value is right, but not in the form that is asked for: {form}.", form=unmet[0]
            )
            if not exam:
                raise UnreadableError(reason)
            return Mark("wrong", read_as, feedback=reason, value=value)
        other = reading.with_decimal_comma
        if not exam and other and self._is_right(value_at(other, {})):
            raise two_readings(read_as, spell(other))
        if not exam and is_coarse and not self._has_a_target:
            raise UnreadableError(tr("Give more digits."))
        trap = self._trap_for(value, reading.digits)
        return Mark("wrong", read_as, trap, value=value, how_far_off=self._how_far_off(value))

    def echo(self, response: str) -> str:
        node = self._read(response).node
        spelled, value = spell(node), evaluate(node, {})
        if spelled == exact(value):
            return f"= {spelled}"
        as_typed = "".join(spelled.split()) == "".join(response.split())
        return f"= {rounded(value)}" if as_typed else f"{spelled} = {rounded(value)}"

    @property
    def has_one_spelling(self) -> bool:
        return Form("exact") not in self.forms

    @property
    def answer(self) -> str:
        number = self.right_response
        number = f"${as_tex(parse(number))}$" if self.value in self.exact_spellings else number
        return f"{number} {as_markdown(self.unit)}".strip()

    @property
    def right_response(self) -> str:
        return self._spelled(self.value)

    @property
    def trap_responses(self) -> dict[str, str]:
        return {name: self._spelled(value) for name, value in self.traps}

    @property
    def exact_answers(self) -> tuple[Value, Mapping[str, Value]]:
        return self.value, dict(self.traps)

    @property
    def guidance(self) -> str:
        return self._with_forms(self._how_near)

    @property
    def exam_guidance(self) -> str:
        return self._with_forms(self._digits_to_give)

    @property
    def marking_advice(self) -> str:
        if self._has_a_target or not (margin := self.tolerance.margin(self.value)):
            return ""
        errors = ((n, abs(float(rounded(self.value, n)) - self.value)) for n in range(4, 16))
        digits = next((n for n, error in errors if error < margin / 10), 16)
        low, high = (rounded(self.value + side * margin, digits) for side in (-1, 1))
        return tr("accept {low} to {high}", low=low, high=high)

    @property
    def blanks(self) -> Blanks | None:
        if Form("fraction") in self.forms:
            return Blanks(((WordsBlank((self.right_response,)),),))
        if Form("exact") in self.forms:
            return None
        tolerance = EXACT if self._has_a_target else self.tolerance
        traps = tuple((name, self._target(value)) for name, value in self.traps)
        task = ", ".join(demand.wanted for demand in self._demands if demand.target)
        task = task and tr("Round to {digits}.", digits=task)
        return Blanks(((NumberBlank(self._target(self.value), tolerance, traps),),), task)

    @property
    def lacks_margin(self) -> bool:
        return self.tolerance.relative and self.value == 0 and not self._has_a_target

    @property
    def clash(self) -> Clash | None:
        return first_clash(self.value, self.traps, self.tells_apart)

    def for_each(self, values: Iterable[float], among: Iterable[float]) -> list["TypedNumber"]:
        """The same with each of these values. A 0 has the tolerance of the largest of `among`."""
        of_largest = self.tolerance.margin(max(map(abs, among), default=0))
        for_zero = (
            Tolerance(of_largest, relative=False) if self.tolerance.relative else self.tolerance
        )
        return [replace(self, value=v, tolerance=self.tolerance if v else for_zero) for v in values]

    def tells_apart(self, one: float, other: float) -> bool:
        return self.tolerance.tells_apart(one, other) and self._target(one) != self._target(other)

    def tolerances_from(self, value: Value) -> float:
        if isinstance(value, tuple | str):
            return math.inf
        room = max(self.tolerance.margin(self.value), binary_noise(self.value))
        return abs(value - self.value) / room

    @property
    def why_not_in_its_form(self) -> str:
        """Empty if the answer itself can be written as its forms demand."""
        if Form(ANY_UNIT) in self.forms and not units.is_known(self.unit):
            return tr("'any-unit' needs a 'unit' line with a known unit, such as m/s.")
        if not self._demands:
            return ""
        reading = read_typed(self.right_response)
        unmet = [demand.wanted for demand in self._demands if not demand.is_met(reading)]
        if not unmet and self._is_right(value_at(reading.node, {})):
            return ""
        wanted = (unmet or [demand.wanted for demand in self._demands])[0]
        return tr(
            "The answer, {value}, cannot be written as {form}.",
            value=rounded(self.value, 10),
            form=wanted,
        )

    @cached_property
    def _demands(self) -> list[Demand]:
        return [
            demand_of(form, self.exact_spellings) for form in self.forms if form.name != ANY_UNIT
        ]

    @property
    def _has_a_target(self) -> bool:
        return any(demand.target for demand in self._demands)

    def _target(self, value: float) -> float:
        for demand in self._demands:
            value = demand.target(value) if demand.target else value
        return value

    def _with_forms(self, how_near: str) -> str:
        wanted = [demand.wanted for demand in self._demands]
        return ", ".join(wanted if self._has_a_target else [*wanted, how_near])

    @property
    def _how_near(self) -> str:
        if self.tolerance.amount == 0:
            return tr("exactly")
        return tr("within {tolerance}", tolerance=self.tolerance)

    @property
    def _digits_to_give(self) -> str:
        if self.tolerance.amount == 0:
            return self._how_near
        # The decimal places at which rounding stays within the tolerance, whatever the answer.
        places = math.ceil(round(-math.log10(2 * self.tolerance.amount), 9))
        if self.tolerance.relative:
            if places + 1 <= _FEWEST_DIGITS:
                return tr("three significant digits")
            return tr("{count} significant digits", count=places + 1)
        if places > 0:
            return tr_count(places, "{count} decimal place", "{count} decimal places")
        return self._how_near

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
        near = [name for name, wrong in self.traps if self._is_near(value, wrong)]
        coarse = [name for name, wrong in self.traps if self._is_rounding(value, wrong, digits)]
        return next(iter(near + coarse), "")

    def _read(self, response: str) -> Reading:
        try:
            reading = read_typed(units.without_unit(response, self.unit))
        except ExpressionError:
            other = next((unit for _, unit in units.with_a_unit(response)), "") if self.unit else ""
            if not other or units.is_same_unit(other, self.unit):
                raise
            cause = tr("'{text}' is not the unit here.", text=other)
            raise ExpressionError(f"{cause} {tr('Answer in {unit}.', unit=self.unit)}") from None
        # "2 or 3" and "1 < 2" have the value 1, which nobody means by them.
        if precedence_of(reading.node) < PRECEDENCE["+"]:
            raise UnreadableError(tr("Give one number."))
        return reading

    def _is_right(self, value: float | None) -> bool:
        tolerance = _ROUNDING_ERROR if self._has_a_target else self.tolerance
        return value is not None and tolerance.accepts(value, self._target(self.value))

    def _is_near(self, value: float, target: float) -> bool:
        return self.tolerance.accepts(value, target) or value == self._target(target)

    def _is_rounding(self, value: float, target: float, digits: range) -> bool:
        """Whether `value` is `target`, rounded correctly to two or more digits."""
        if self.tolerance is EXACT or target == 0 or not digits or digits[-1] < 2:
            return False
        last_place = math.floor(math.log10(abs(target))) - max(digits[0], 2) + 1
        return Tolerance(10.0**last_place / 2, relative=False).accepts(value, target)

    def _spelled(self, value: float) -> str:
        for demand in self._demands:
            with suppress(ExpressionError):
                if demand.spelled:
                    return demand.spelled(value)
        return self._shortest(value)

    def _shortest(self, value: float) -> str:
        """`value` in four digits, or in as many more as it takes to be right."""
        spellings = (rounded(value, digits) for digits in range(4, 17))
        fine = Tolerance(self.tolerance.amount / 2, self.tolerance.relative)
        return next((text for text in spellings if fine.accepts(float(text), value)), exact(value))
