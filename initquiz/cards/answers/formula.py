"""A formula to type, in any form that has the same values unless a `form:` line asks for one."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from typing import TYPE_CHECKING

from initquiz.cards.comparing import FEWEST_POINTS, Comparer, Point
from initquiz.cards.formula_forms import ANTIDERIVATIVE, FORMS, Written, in_its_forms
from initquiz.cards.formulas import Formulas, to_six_digits
from initquiz.cards.kind import AnswerType
from initquiz.cards.logic import AnswerLine, Symbol
from initquiz.cards.tolerance import Tolerance, split_tolerance
from initquiz.cards.typed import Blanks, Clash, NumberBlank, Typed, as_markdown, first_clash
from initquiz.cards.units import without_unit
from initquiz.cards.variant import Variant
from initquiz.cards.verdict import Mark, UnreadableError, two_readings
from initquiz.deck.model import FenceLine
from initquiz.errors import Place, ProblemError
from initquiz.expr.conditions import is_condition, is_equation
from initquiz.expr.evaluate import value_at
from initquiz.expr.functions import CONSTANTS
from initquiz.expr.parser import parse
from initquiz.expr.spelling import rounded, spell
from initquiz.expr.tex import as_tex
from initquiz.expr.tidying import tidy
from initquiz.expr.tree import (
    PRECEDENCE,
    Call,
    ExpressionError,
    Name,
    Node,
    Number,
    names_in,
    precedence_of,
)
from initquiz.expr.typed import Reading, read_typed
from initquiz.language import tr

if TYPE_CHECKING:
    from initquiz.lab.limits import Array

# Three significant digits of the right value always lie within it.
_FOR_ITS_VALUE = Tolerance(0.005, relative=True)
# Without the spaces or the percent sign, x +-3 is a sum.
_TOLERANCE = re.compile(r"(?:\+-|\+/-|±)(?: *[0-9.]+ *%| +[0-9.][-0-9.e]*) *$")
_CONSTANT = Symbol(("C",), 1.0, 9.0)  # Of integration.
# Where a polynomial is wanted, x^2y can only be x²·y.
_WHOLE_POWER = re.compile(r"(?<!e)(?:\^|\*\*)[0-9]++(?=[^\W\d]|\()")


@dataclass(frozen=True)
class TypedFormula(Typed):
    formula: Node
    symbols: tuple[Symbol, ...]
    traps: tuple[tuple[str, Node], ...] = ()
    unit: str = ""
    forms: tuple[str, ...] = ()
    tolerance: Tolerance | None = None

    @property
    def answer(self) -> str:
        node = to_six_digits(self.shown)
        if ANTIDERIVATIVE in self.forms and _CONSTANT.name not in names_in(node):
            node = Call("+", (node, Name(_CONSTANT.name)))
        return f"$${as_tex(node)}$$"

    @property
    def right_response(self) -> str:
        return spell(self.shown)

    @property
    def trap_responses(self) -> dict[str, str]:
        return {name: spell(node) for name, node in self._shown_traps}

    @property
    def trap_answers(self) -> dict[str, str]:
        shown = self._shown_traps
        return {name: rf"$\displaystyle {as_tex(to_six_digits(node))}$" for name, node in shown}

    @property
    def guidance(self) -> str:
        wanted = [tr(FORMS[form].guidance) for form in self.forms]
        if self._subject and not wanted:
            is_one = is_equation(self.formula)
            wanted.append(tr("an equation") if is_one else tr("a condition or intervals"))
        if self.tolerance:
            wanted.append(tr("within {tolerance}", tolerance=self.tolerance))
        return "; ".join(filter(None, [*wanted, symbols_guidance(self.symbols)]))

    @property
    def clash(self) -> Clash | None:
        # Not by the rule for grading: a seed must be drawn again alike in every release.
        return first_clash(self.formula, self.traps, self.comparer.are_apart)

    @property
    def blanks(self) -> Blanks | None:
        """Its value, at a point that tells the most traps from it."""
        if self.forms:
            return None  # One value shows no form.
        if not self.symbols or precedence_of(self.formula) < PRECEDENCE["+"]:
            return None  # A condition is 0 or 1, which is easily guessed.
        best = max(self._values(), key=lambda pair: len(pair[1].traps), default=None)
        if best is None:
            return None
        point = ", ".join(f"${as_tex(Name(n))} = {as_tex(Number(v))}$" for n, v in best[0].items())
        task = tr("Give its value for {point}, to three or more significant digits.", point=point)
        loss = tr("Only initquiz can compare formulas, so it asks for the formula's value.")
        return Blanks(((best[1],),), task, loss)

    @cached_property
    def comparer(self) -> Comparer:
        variable = self.symbols[0].name if ANTIDERIVATIVE in self.forms and self.symbols else ""
        return Comparer(self.formula, self._typed_symbols, variable, self.tolerance)

    @cached_property
    def shown(self) -> Node:
        return in_its_forms(self.formula, self.forms, self._names)

    def value_at(self, point: "Mapping[str, Array]") -> float | None:
        numbers = {name: float(value.item()) for name, value in point.items() if value.size == 1}
        return value_at(self.formula, numbers)

    def echo(self, response: str) -> str:
        node = self._read(response).node
        return spell(node) if self._subject else f"= {spell(node)}"

    def grade(self, response: str, *, exam: bool) -> Mark:
        node, other, _, text = self._read(response)
        is_same = partial(self.comparer.is_same, typed=text)
        self.comparer.require_a_value(node)
        if is_equation(self.formula) and not is_condition(node):
            raise UnreadableError(tr("Give an equation, with both its sides."))
        if is_same(node, self.formula):
            written = Written(node, text, self.shown, self.comparer)
            fault = next(filter(None, (FORMS[form].fault(written) for form in self.forms)), "")
            if fault and not exam:
                raise UnreadableError(fault)
            return Mark("wrong" if fault else "right", spell(node), feedback=as_markdown(fault))
        if not exam and other and is_same(other, self.formula, typed=spell(other)):
            raise two_readings(spell(node), spell(other))
        trap = next((name for name, wrong in self.traps if is_same(node, wrong)), "")
        return Mark("wrong", spell(node), trap)

    @property
    def _names(self) -> list[str]:
        return [symbol.name for symbol in self.symbols]

    @property
    def _typed_symbols(self) -> tuple[Symbol, ...]:
        is_taken = any(_CONSTANT.name in symbol.spellings for symbol in self.symbols)
        has_constant = ANTIDERIVATIVE in self.forms and not is_taken
        return (*self.symbols, _CONSTANT) if has_constant else self.symbols

    @property
    def _subject(self) -> str:
        """The symbol that a typed interval is of. Empty if the answer is no condition."""
        used = names_in(self.formula) if is_condition(self.formula) else set()
        return next((name for name in self._names if name in used), "")

    @property
    def _shown_traps(self) -> list[tuple[str, Node]]:
        return [(name, tidy(node, set(self._names))) for name, node in self.traps]

    def _values(self) -> Iterator[tuple[Point, NumberBlank]]:
        # The first test points are the ends of the ranges, where more formulas happen to agree.
        for exact_point in reversed(self.comparer.points):
            point = {s.name: _short(exact_point[s.name], s) for s in self.symbols}
            if value := value_at(self.formula, point):
                wrong = ((name, value_at(node, point)) for name, node in self.traps)
                traps = tuple(
                    (name, other)
                    for name, other in wrong
                    if other is not None and _FOR_ITS_VALUE.tells_apart(value, other)
                )
                yield point, NumberBlank(value, _FOR_ITS_VALUE, traps)

    def _read(self, response: str) -> Reading:
        spellings = spellings_of(self._typed_symbols)
        # Beside a symbol E, a typed e is the constant only if the card has a use for it.
        if {"E", "Pi"} & spellings.keys():
            spellings |= {name: name for name in names_in(self.formula) & CONSTANTS.keys()}

        def read(text: str) -> Reading:
            if {"expanded", "factored"}.intersection(self.forms):
                text = _WHOLE_POWER.sub(r"\g<0> ", text)
            if subject := self._subject:
                from initquiz.expr.typed_conditions import read_condition

                return read_condition(text, spellings, subject)
            return read_typed(text, spellings)

        try:
            return read(response)
        except ExpressionError:
            # Only now, since the unit m may also be the symbol m.
            return read(without_unit(response, self.unit))


def spellings_of(symbols: tuple[Symbol, ...]) -> dict[str, str]:
    return {text: symbol.name for symbol in symbols for text in symbol.spellings}


def symbols_guidance(symbols: tuple[Symbol, ...]) -> str:
    names = ", ".join(symbol.name for symbol in symbols)
    return tr("symbols: {names}", names=names) if names else ""


def _short(value: float, symbol: Symbol) -> float:
    """In as few digits as keep it in its range. From 2 up it is whole, since it may be a count."""
    candidates = [float(round(value))] if abs(value) >= 2 else []
    candidates += [float(rounded(value, digits)) for digits in range(2, 15)]
    return next((each for each in candidates if symbol.low <= each <= symbol.high), value)


def _read_line(line: FenceLine) -> AnswerLine:
    has_one = _TOLERANCE.search(line.value)
    formula, tolerance = split_tolerance(line.value) if has_one else (line.value, None)
    return AnswerLine(formula=parse(formula), tolerance=tolerance)


def _ask(variant: Variant) -> TypedFormula | None:
    logic = variant.card.logic
    if logic.matrix_sizes:
        return None
    formulas, line = Formulas(logic, variant.values), logic.answer_line
    shape = TypedFormula(
        formulas.of(line),
        tuple(logic.symbols),
        tuple((trap.name, formulas.of(trap)) for trap in logic.traps),
        variant.unit,
        tuple(form.name for form in logic.forms),
        line.tolerance,
    )
    if len(shape.comparer.points) < FEWEST_POINTS:
        message = tr("The formula has no value over most of its symbols' ranges.")
        raise ProblemError(line.place, message, tr("Narrow the ranges."))
    _require_its_forms(shape, line.place)
    return shape


def _require_its_forms(shape: TypedFormula, place: Place) -> None:
    for form in shape.forms:
        shown = shape.shown
        if not shape.symbols:
            message = tr("The form '{form}' needs a symbol.", form=form)
            raise ProblemError(place, message, tr("Declare it, as in 'symbol x: 1..9'."))
        if FORMS[form].fault(Written(shown, spell(shown), shown, shape.comparer)):
            message = tr("{answer} is not in the form '{form}'.", answer=spell(shown), form=form)
            raise ProblemError(place, message, tr(FORMS[form].remedy))


ANSWER_TYPE = AnswerType(
    ("formula",),
    _read_line,
    _ask,
    read_trap=_read_line,
    forms=tuple(FORMS),
    usual_seconds=25,
)
