"""A formula to type, in any form that has the same values."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import islice

from initquiz.cards.comparing import FEWEST_POINTS, Comparer, Point
from initquiz.cards.kind import AnswerType
from initquiz.cards.logic import AnswerLine, Symbol
from initquiz.cards.scopes import no_array_in_a_formula
from initquiz.cards.tolerance import Tolerance
from initquiz.cards.typed import (
    Blanks,
    Clash,
    NumberBlank,
    Typed,
    first_clash,
)
from initquiz.cards.units import without_unit
from initquiz.cards.variant import Variant
from initquiz.cards.verdict import Mark, two_readings
from initquiz.deck.model import FenceLine
from initquiz.errors import Place, ProblemError
from initquiz.expr.evaluate import value_at
from initquiz.expr.functions import CONSTANTS
from initquiz.expr.parser import parse
from initquiz.expr.spelling import rounded, spell
from initquiz.expr.tex import as_tex
from initquiz.expr.tree import (
    PRECEDENCE,
    ExpressionError,
    Name,
    Node,
    Number,
    names_in,
    precedence_of,
    substitute,
    walk,
)
from initquiz.expr.typed import Reading, read_typed
from initquiz.language import tr

_MAX_TERMS = 300
# Three significant digits of the right value always lie within it.
_FOR_ITS_VALUE = Tolerance(0.005, relative=True)


@dataclass(frozen=True)
class TypedFormula(Typed):
    formula: Node
    symbols: tuple[Symbol, ...]
    traps: tuple[tuple[str, Node], ...] = ()
    unit: str = ""

    @property
    def answer(self) -> str:
        return f"$${as_tex(self.formula)}$$"

    @property
    def right_response(self) -> str:
        return spell(self.formula)

    @property
    def trap_responses(self) -> dict[str, str]:
        return {name: spell(node) for name, node in self.traps}

    @property
    def trap_answers(self) -> dict[str, str]:
        return {name: rf"$\displaystyle {as_tex(node)}$" for name, node in self.traps}

    @property
    def guidance(self) -> str:
        names = ", ".join(symbol.name for symbol in self.symbols)
        return tr("symbols: {names}", names=names) if names else ""

    @property
    def clash(self) -> Clash | None:
        # Not by the rule for grading: a seed must be drawn again alike in every release.
        return first_clash(self.formula, self.traps, lambda a, b: not self.comparer.is_near(a, b))

    @property
    def blanks(self) -> Blanks | None:
        """Its value, at a point that tells the most traps from it."""
        if not self.symbols or precedence_of(self.formula) < PRECEDENCE["+"]:
            return None  # A condition is 0 or 1, which is easily guessed.
        best = max(self._values(), key=lambda pair: len(pair[1].traps), default=None)
        if best is None:
            return None
        point = ", ".join(f"${as_tex(Name(n))} = {as_tex(Number(v))}$" for n, v in best[0].items())
        task = tr("Give its value for {point}, to three or more significant digits.", point=point)
        loss = tr("Moodle cannot compare formulas, so it asks for the formula's value.")
        return Blanks(((best[1],),), task, loss)

    @cached_property
    def comparer(self) -> Comparer:
        return Comparer(self.formula, self.symbols)

    @property
    def points(self) -> list[Point]:
        """Values of the symbols for which the key has a value."""
        return self.comparer.points

    def echo(self, response: str) -> str:
        return f"= {spell(self._read(response).node)}"

    def grade(self, response: str, *, exam: bool) -> Mark:
        node, other, _, text = self._read(response)
        is_same = partial(self.comparer.is_same, typed=text)
        self.comparer.require_a_value(node)
        if is_same(node, self.formula):
            return Mark("right", spell(node))
        if not exam and other and is_same(other, self.formula, typed=spell(other)):
            raise two_readings(spell(node), spell(other))
        trap = next((name for name, wrong in self.traps if is_same(node, wrong)), "")
        return Mark("wrong", spell(node), trap)

    def _values(self) -> Iterator[tuple[Point, NumberBlank]]:
        # The first test points are the ends of the ranges, where more formulas happen to agree.
        for exact_point in reversed(self.points):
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
        spellings = {text: symbol.name for symbol in self.symbols for text in symbol.spellings}
        # Beside a symbol E, a typed e is the constant only if the card has a use for it.
        if {"E", "Pi"} & spellings.keys():
            spellings |= {name: name for name in names_in(self.formula) & CONSTANTS.keys()}
        try:
            return read_typed(response, spellings)
        except ExpressionError:
            # Only now, since the unit m may also be the symbol m.
            return read_typed(without_unit(response, self.unit), spellings)


def _short(value: float, symbol: Symbol) -> float:
    """In as few digits as keep it in its range. From 2 up it is whole, since it may be a count."""
    candidates = [float(round(value))] if abs(value) >= 2 else []
    candidates += [float(rounded(value, digits)) for digits in range(2, 15)]
    return next((each for each in candidates if symbol.low <= each <= symbol.high), value)


def _read_line(line: FenceLine) -> AnswerLine:
    return AnswerLine(formula=parse(line.value))


def _ask(variant: Variant) -> TypedFormula:
    logic = variant.card.logic
    numbers = {n: v for n, v in variant.values.items() if not isinstance(v, tuple | str)}
    known: dict[str, Node] = {name: Number(value) for name, value in numbers.items()}
    # A symbol named e would capture the constant in a listed expression.
    if logic.declared.isdisjoint(CONSTANTS):
        known |= logic.expressions_for(variant.values)

    def in_symbols(node: Node | None, place: Place) -> Node:
        assert node is not None
        if names_in(node) & (variant.values.keys() - numbers.keys()):
            raise ProblemError(place, no_array_in_a_formula())
        node = substitute(node, known)
        if next(islice(walk(node), _MAX_TERMS, None), None):
            raise ProblemError(place, tr("This formula is too long once it is written out."))
        return node

    for let in logic.lets:
        if let.name not in variant.values:
            known[let.name] = in_symbols(let.node, let.place)
    traps = tuple((trap.name, in_symbols(trap.formula, trap.place)) for trap in logic.traps)
    line = logic.answer_line
    shape = TypedFormula(
        in_symbols(line.formula, line.place), tuple(logic.symbols), traps, logic.unit
    )
    if len(shape.points) < FEWEST_POINTS:
        message = tr("The formula has no value over most of its symbols' ranges.")
        raise ProblemError(line.place, message, tr("Narrow the ranges."))
    return shape


ANSWER_TYPE = AnswerType(("formula",), _read_line, _ask, read_trap=_read_line, usual_seconds=25)
