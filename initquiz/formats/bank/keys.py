"""The numbers that go out as a question's key and traps."""

from collections.abc import Container, Iterator
from decimal import ROUND_UP, Context
from typing import NamedTuple

from initquiz.cards.kinds.formula import TypedFormula
from initquiz.cards.kinds.number import TypedNumber
from initquiz.cards.logic import Logic, Symbol
from initquiz.cards.tolerance import Tolerance
from initquiz.expr.spelling import exact, rounded
from initquiz.expr.tex import as_tex
from initquiz.expr.tree import PRECEDENCE, Name, Number, precedence_of, walk
from initquiz.formats.bank.variables import Row, value_at

_SHARE_OF_THE_MARGIN = 0.02  # How far rounding may move a key.
# Three significant digits of the right value always lie within it.
_FOR_A_FORMULA = Tolerance(0.005, relative=True)


class Sample(NamedTuple):
    """A formula at one point, which Moodle can grade whatever form the student gave it."""

    point: str  # As Markdown.
    number: TypedNumber


def key_and_margin(
    value: float, tolerance: Tolerance, written: Container[float]
) -> tuple[str, str]:
    """Unless the author has `written` it, a value is rounded, and its margin grows by as much."""
    margin = tolerance.margin(value)
    if abs(value) not in written:
        for key in (rounded(value, digits) for digits in range(4, 15)):
            if (error := abs(float(key) - value)) < _SHARE_OF_THE_MARGIN * margin:
                wider = Context(3, ROUND_UP).create_decimal(rounded(margin + error, 12))
                return key, exact(float(wider))
    return rounded(value, 15), rounded(margin, 12)


def written_numbers(logic: Logic) -> set[float]:
    """Those in the lines of the key and the traps, without their signs."""
    rules = filter(None, [logic.number, *logic.traps])
    return {abs(n.value) for rule in rules for n in walk(rule.node) if isinstance(n, Number)}


def sample_of(shape: TypedFormula) -> Sample | None:
    """At a point that tells the most traps from the key. None if no value would show the key."""
    if not shape.symbols or precedence_of(shape.formula) < PRECEDENCE["+"]:
        return None  # A condition is 0 or 1, which is easily guessed.
    return max(_samples(shape), key=lambda sample: len(sample.number.traps), default=None)


def _samples(shape: TypedFormula) -> Iterator[Sample]:
    # The first test points are the ends of the ranges, where more formulas happen to agree.
    for exact_point in reversed(shape.points):
        point = {s.name: _short(exact_point[s.name], s) for s in shape.symbols}
        if value := value_at(shape.formula, point):
            wrong = ((name, value_at(node, point)) for name, node in shape.traps)
            traps = tuple(
                (name, other)
                for name, other in wrong
                if other is not None and _FOR_A_FORMULA.tells_apart(value, other)
            )
            yield Sample(_shown(point), TypedNumber(value, _FOR_A_FORMULA, traps, shape.unit))


def _short(value: float, symbol: Symbol) -> float:
    """In as few digits as keep it in its range. From 2 up it is whole, since it may be a count."""
    candidates = [float(round(value))] if abs(value) >= 2 else []
    candidates += [float(rounded(value, digits)) for digits in range(2, 15)]
    return next((each for each in candidates if symbol.low <= each <= symbol.high), value)


def _shown(point: Row) -> str:
    return ", ".join(f"${as_tex(Name(name))} = {as_tex(Number(v))}$" for name, v in point.items())
