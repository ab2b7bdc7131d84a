"""A formula to type, in any form that has the same values."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from initquiz.cards.card import Kind, Question, Variant, no_answer_line
from initquiz.cards.logic import Logic, Rule, Symbol
from initquiz.cards.parameters import random_below
from initquiz.cards.shapes import Clash, Typed, Verdict, first_clash, two_readings
from initquiz.cards.units import without_unit
from initquiz.deck.model import Note
from initquiz.errors import ProblemError
from initquiz.expr.evaluate import evaluate
from initquiz.expr.functions import CONSTANTS, WHOLE_NUMBERS_ONLY
from initquiz.expr.spelling import spell
from initquiz.expr.tex import as_tex
from initquiz.expr.tree import (
    ExpressionError,
    Node,
    Number,
    functions_in,
    names_in,
    substitute,
    walk,
)
from initquiz.expr.typed import Reading, read_typed
from initquiz.language import tr

AGREEMENT = 1e-3

_POINTS = 32
_FEWEST_POINTS = 8
_MAX_TERMS = 300
# Where the key is zero, an equal formula may leave rounding noise: this share of a typical value.
_NOISE = 1e-12
# A typical value of 2^n is so large that its noise would hide the 1 of 2^n - 1.
_MOST_NOISE = 1e-6

Point = dict[str, float]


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
    def key(self) -> str:
        return spell(self.formula)

    @property
    def wrong_keys(self) -> dict[str, str]:
        return {name: spell(node) for name, node in self.traps}

    @property
    def wrong_answers(self) -> dict[str, str]:
        return {name: rf"$\displaystyle {as_tex(node)}$" for name, node in self.traps}

    @property
    def guidance(self) -> str:
        names = ", ".join(symbol.name for symbol in self.symbols)
        return tr("symbols: {names}", names=names) if names else ""

    @property
    def clash(self) -> Clash | None:
        return first_clash(self.formula, self.traps, lambda a, b: not self._agree(a, b))

    @cached_property
    def points(self) -> list[Point]:
        """Where formulas are compared: the test points at which the key has a value."""
        points: list[Point] = []
        for point in _test_points(self.symbols):
            # A factorial or (-1)^n has a value at whole numbers only.
            for candidate in (point, self._whole(point)):
                if _at(self.formula, candidate) is not None:
                    points.append(candidate)
                    break
        return points

    def echo(self, response: str) -> str:
        return f"= {spell(self._read(response).node)}"

    def grade(self, response: str, *, exam: bool) -> Verdict:
        node, other, _ = self._read(response)
        points = self._points_for(node)
        if all(_at(node, point) is None for point in points):
            evaluate(node, points[0])  # Raises, with the reason.
        if self._agree(node, self.formula):
            return Verdict("right", spell(node))
        if not exam and other and self._agree(other, self.formula):
            raise two_readings(spell(node), spell(other))
        trap = next((name for name, wrong in self.traps if self._agree(node, wrong)), "")
        return Verdict("wrong", spell(node), trap)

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

    def _whole(self, point: Point) -> Point:
        """`point` with its counts rounded."""
        counts = filter(_is_a_count, self.symbols)
        return point | {symbol.name: float(round(point[symbol.name])) for symbol in counts}

    def _points_for(self, node: Node) -> list[Point]:
        """comb(n, 2) is n(n - 1)/2, though it has no value between whole numbers."""
        if functions_in(node) & WHOLE_NUMBERS_ONLY:
            points = [p for p in map(self._whole, self.points) if _at(node, p) is not None]
            if len({tuple(point.values()) for point in points}) >= _FEWEST_POINTS // 2:
                return points
        return self.points

    def _agree(self, node: Node, reference: Node) -> bool:
        values = ((point, _at(reference, point)) for point in self._points_for(node))
        expected = [(point, value) for point, value in values if value is not None]
        if not expected:
            return False
        typical = sorted(abs(value) for _, value in expected)[len(expected) // 2]
        noise = min(_NOISE * (typical or 1), _MOST_NOISE)
        for point, value in expected:
            got = _at(node, point)
            if got is None and self._on_an_end(point):
                continue  # x/sqrt(x) is sqrt(x), though it has no value at 0.
            if got is None or not math.isclose(got, value, rel_tol=AGREEMENT, abs_tol=noise):
                return False
        return True

    def _on_an_end(self, point: Point) -> bool:
        return any(s.low < s.high and point[s.name] in (s.low, s.high) for s in self.symbols)


def _is_a_count(symbol: Symbol) -> bool:
    """Its range has whole ends. A share, such as p in 0..1, is no count."""
    return symbol.low.is_integer() and symbol.high.is_integer() and symbol.high - symbol.low > 1


def _at(node: Node, point: Point) -> float | None:
    try:
        return evaluate(node, point)
    except ExpressionError:
        return None


def _test_points(symbols: Sequence[Symbol]) -> Iterator[Point]:
    """The ends of the ranges, alone and against each other, then points all over them."""
    for end, opposite in ((0.0, 1.0), (1.0, 0.0)):
        yield {symbol.name: _along(symbol, end) for symbol in symbols}
        for odd_one in symbols:
            yield {s.name: _along(s, opposite if s is odd_one else end) for s in symbols}
    for index in range(_POINTS):
        yield {s.name: _along(s, _share(s.name, index), by_ratio=index % 2 == 0) for s in symbols}


def _share(name: str, index: int) -> float:
    """Scattered between 0 and 1, and never on either."""
    return (random_below(10**9, name, index) + 1) / (10**9 + 1)


def _along(symbol: Symbol, share: float, *, by_ratio: bool = False) -> float:
    # Even steps over 2..2000 would all but miss the small values, where n and n + 1 differ.
    if by_ratio and symbol.low > 0:
        return math.exp(math.log(symbol.low) * (1 - share) + math.log(symbol.high) * share)
    return symbol.low * (1 - share) + symbol.high * share


def _rule(logic: Logic) -> Rule:
    assert logic.formula is not None
    return logic.formula


def _validate(note: Note, logic: Logic) -> None:
    if logic.formula is None:
        raise no_answer_line(note, "formula")


def _ask(variant: Variant) -> Question:
    logic = variant.card.logic
    known: dict[str, Node] = {name: Number(value) for name, value in variant.values.items()}
    # A symbol named e would capture the constant in a listed expression.
    if logic.declared.isdisjoint(CONSTANTS):
        known |= logic.expressions_for(variant.values)

    def in_symbols(rule: Rule) -> Node:
        node = substitute(rule.node, known)
        if next(islice(walk(node), _MAX_TERMS, None), None):
            raise ProblemError(rule.place, tr("This formula is too long once it is written out."))
        return node

    for let in logic.lets:
        if let.name not in known:
            known[let.name] = in_symbols(let)
    traps = tuple((trap.name, in_symbols(trap)) for trap in logic.traps)
    shape = TypedFormula(in_symbols(_rule(logic)), tuple(logic.symbols), traps, logic.unit)
    if len(shape.points) < _FEWEST_POINTS:
        message = tr("The formula has no value over most of its symbols' ranges.")
        raise ProblemError(_rule(logic).place, message, tr("Narrow the ranges."))
    return variant.question(shape, traps=[name for name, _ in traps])


def _wording(note: Note, logic: Logic, _part: str) -> tuple[str, str]:
    return note.question, logic.written(_rule(logic))


KIND = Kind(_validate, _ask, _wording, takes_trap_lines=True)
