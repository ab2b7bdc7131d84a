"""`form: any-unit`: the learner types a unit, and any of the right dimension will do."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

from initquiz.cards import units
from initquiz.cards.logic import Form
from initquiz.cards.number_forms import ANY_UNIT
from initquiz.cards.tolerance import Tolerance
from initquiz.cards.typed import Blanks, Typed, as_markdown
from initquiz.cards.typed_number import TypedNumber
from initquiz.cards.verdict import Mark, UnreadableError
from initquiz.cards.wrapping import Wrapping
from initquiz.expr.tree import ExpressionError
from initquiz.expr.typed import read_typed
from initquiz.language import tr

_CONVERSION_ERROR = 1e-9


@dataclass(frozen=True)
class InAnyUnit(Wrapping):
    inner: TypedNumber

    def grade(self, response: str, *, exam: bool) -> Mark:
        number, unit = _number_and_unit(response)
        if not unit and not exam:
            raise UnreadableError(tr("Give the unit too."))
        as_typed = self._in(unit) if unit else None
        mark = (as_typed or self.inner).grade(number, exam=exam or as_typed is None)
        read_as = f"{mark.read_as} {unit}".strip()
        if as_typed and isinstance(mark.value, float):
            value = units.converted(mark.value, unit, self.inner.unit)
            if mark.right and not self._is_fine_enough(value):
                reason = tr("With so few decimals, this unit is too large. Use a smaller one.")
                if not exam:
                    raise UnreadableError(reason)
                mark = Mark("wrong", feedback=reason)
            return mark._replace(read_as=read_as, value=value)
        other_quantity = tr("{unit} is the unit of another quantity.", unit=as_markdown(unit))
        return Mark(
            "wrong", read_as, feedback=other_quantity if unit else tr("The unit is missing.")
        )

    def echo(self, response: str) -> str:
        number, unit = _number_and_unit(response)
        return f"{self.inner.echo(number)} {unit}".strip()

    @property
    def unit(self) -> str:  # type: ignore[override]
        return ""

    @property
    def right_response(self) -> str:
        return f"{self.inner.right_response} {self.inner.unit}"

    @property
    def trap_responses(self) -> Mapping[str, str]:
        return {
            name: f"{text} {self.inner.unit}" for name, text in self.inner.trap_responses.items()
        }

    @property
    def guidance(self) -> str:
        return f"{tr('with a unit')}, {self.inner.guidance}"

    @property
    def exam_guidance(self) -> str:
        return f"{tr('with a unit')}, {self.inner.exam_guidance}"

    @property
    def marking_advice(self) -> str:
        return ", ".join(
            filter(None, [self.inner.marking_advice, tr("or the same in another unit")])
        )

    @property
    def blanks(self) -> Blanks | None:
        if (blanks := self.inner.blanks) is None:
            return None
        task = f"{tr('Answer in {unit}.', unit=as_markdown(self.inner.unit))} {blanks.task}"
        return blanks._replace(
            task=task.strip(), loss=tr("The question names the unit to answer in.")
        )

    def _is_fine_enough(self, value: float | None) -> bool:
        """To one decimal place, 25 m is also 0.0 km."""
        inner = self.inner
        steps = [10.0**-form.digits for form in inner.forms if form.name == "decimals"]
        margin = max([inner.tolerance.margin(inner.value), *steps])
        return not steps or (value is not None and abs(value - inner.value) <= margin)

    def _in(self, unit: str) -> TypedNumber | None:
        """The same question in this unit, if that measures the same thing."""
        inner = self.inner
        value = units.converted(inner.value, inner.unit, unit)
        if value is None:
            return None

        def there(number: float) -> float:
            return units.converted(number, inner.unit, unit) or 0.0

        # As a margin, since 1% of 300 K is not 1% of 27 °C.
        margin = abs(there(inner.value + inner.tolerance.margin(inner.value)) - value)
        tolerance = Tolerance(max(margin, _CONVERSION_ERROR * abs(value)), relative=False)
        keeps_zero = there(0) == 0 and inner.tolerance.relative
        traps = tuple((name, there(wrong)) for name, wrong in inner.traps)
        return replace(
            inner,
            value=value,
            tolerance=inner.tolerance if keeps_zero else tolerance,
            traps=traps,
            unit="",
        )


def in_its_unit(number: TypedNumber) -> Typed:
    return InAnyUnit(number) if Form(ANY_UNIT) in number.forms else number


def _number_and_unit(response: str) -> tuple[str, str]:
    """The unit is empty if there is none."""
    splits = list(units.with_a_unit(response))
    for number, unit in splits:
        with suppress(ExpressionError):
            if units.is_known(unit) and read_typed(number):
                return number, unit
    try:
        read_typed(response)
    except ExpressionError:
        if splits:
            raise UnreadableError(tr("'{text}' is no known unit.", text=splits[-1][1])) from None
        raise
    return response, ""


def mark_entry(entry: TypedNumber, text: str, *, exam: bool) -> Mark:
    """For one of several numbers, whose other marks decide whether it is asked again."""
    try:
        return in_its_unit(entry).grade(text, exam=exam)
    except UnreadableError as error:
        return Mark("again", text, feedback=str(error))
