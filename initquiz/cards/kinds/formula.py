"""A formula to type, in any form that has the same values."""

from dataclasses import dataclass
from functools import cached_property, partial
from itertools import islice

from initquiz.cards.card import Kind, Question, Variant, no_answer_line
from initquiz.cards.comparing import FEWEST_POINTS, Comparer, Point
from initquiz.cards.logic import Logic, Rule, Symbol
from initquiz.cards.shapes import Clash, Typed, Verdict, first_clash, two_readings
from initquiz.cards.units import without_unit
from initquiz.deck.model import Note
from initquiz.errors import ProblemError
from initquiz.expr.functions import CONSTANTS
from initquiz.expr.spelling import spell
from initquiz.expr.tex import as_tex
from initquiz.expr.tree import (
    ExpressionError,
    Node,
    Number,
    names_in,
    substitute,
    walk,
)
from initquiz.expr.typed import Reading, read_typed
from initquiz.language import tr

_MAX_TERMS = 300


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

    @cached_property
    def comparer(self) -> Comparer:
        return Comparer(self.formula, self.symbols)

    @property
    def points(self) -> list[Point]:
        """Values of the symbols for which the key has a value."""
        return self.comparer.points

    def echo(self, response: str) -> str:
        return f"= {spell(self._read(response).node)}"

    def grade(self, response: str, *, exam: bool) -> Verdict:
        node, other, _, text = self._read(response)
        is_same = partial(self.comparer.is_same, typed=text)
        self.comparer.require_a_value(node)
        if is_same(node, self.formula):
            return Verdict("right", spell(node))
        if not exam and other and is_same(other, self.formula, typed=spell(other)):
            raise two_readings(spell(node), spell(other))
        trap = next((name for name, wrong in self.traps if is_same(node, wrong)), "")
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
    if len(shape.points) < FEWEST_POINTS:
        message = tr("The formula has no value over most of its symbols' ranges.")
        raise ProblemError(_rule(logic).place, message, tr("Narrow the ranges."))
    return variant.question(shape, traps=[name for name, _ in traps])


def _wording(note: Note, logic: Logic, _label: str) -> tuple[str, str]:
    return note.question, logic.written(_rule(logic))


KIND = Kind(_validate, _ask, _wording, takes_trap_lines=True)
