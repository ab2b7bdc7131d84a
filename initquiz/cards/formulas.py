"""A note's expressions in its symbols, with one variant's values put in."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from initquiz.cards.logic import AnswerLine, Logic
from initquiz.cards.scopes import no_array_in_a_formula
from initquiz.errors import Place, ProblemError
from initquiz.expr.evaluate import compare_words, value_at
from initquiz.expr.functions import CONSTANTS, binary_noise
from initquiz.expr.matrices import Sized, sized
from initquiz.expr.spelling import as_derived
from initquiz.expr.tidying import has_a_decimal, tidy
from initquiz.expr.tree import (
    NEGATE,
    Call,
    ExpressionError,
    Node,
    Number,
    Word,
    functions_in,
    is_longer,
    names_in,
    substitute,
    with_each_number,
)
from initquiz.expr.values import Value
from initquiz.language import tr

_MAX_TERMS = 300
# A derived value is shown as it is worked out only if that is as short as (1 + √5)/2.
_EXACT_FUNCTIONS = {"+", "-", "*", "/", "^", "sqrt", NEGATE}
_MAX_EXACT_TERMS = 9


@dataclass(frozen=True)
class Formulas:
    logic: Logic
    values: Mapping[str, Value]

    def has_a_symbol(self, node: Node) -> bool:
        return not self.logic.symbolic_names.isdisjoint(names_in(node))

    def of(self, line: AnswerLine) -> Node:
        """The formula on an answer's or a trap's line."""
        assert line.formula is not None
        return self._chosen(self._at(line.formula, line.place))

    def sized(self, node: Node) -> Sized:
        return sized(node, {symbol.name: symbol.size for symbol in self.logic.symbols})

    def shown(self, node: Node) -> Node:
        """What a placeholder shows."""
        node = self._written_out(node, self._known)
        node = self.sized(node).node if self.logic.matrix_sizes else node
        return to_six_digits(tidy(node, self._symbols))

    @cached_property
    def _symbols(self) -> set[str]:
        return {symbol.name for symbol in self.logic.symbols}

    @cached_property
    def _numbers(self) -> dict[str, float]:
        return {n: value for n, value in self.values.items() if isinstance(value, float | int)}

    @cached_property
    def _known(self) -> dict[str, Node]:
        known: dict[str, Node] = {name: Number(value) for name, value in self._numbers.items()}
        known |= {name: Word(word) for name, word in self.values.items() if isinstance(word, str)}
        # A symbol named e would capture the constant in a listed expression.
        if self.logic.declared.isdisjoint(CONSTANTS):
            known |= self.logic.expressions_for(self.values)
        for let in self.logic.lets:
            if let.name not in self.values:
                known[let.name] = self._at(let.node, let.place, known)
            elif self._numbers.get(let.name, 0) % 1:
                known[let.name] = self._exactly(
                    substitute(let.node, known), self._numbers[let.name]
                )
        return known

    def _chosen(self, node: Node) -> Node:
        """What the values choose in a `where`, so that a condition is known to be one."""
        match node:
            case Call("where", (condition, one, other)) if not self.has_a_symbol(condition):
                if (holds := value_at(condition, {})) is not None:
                    return self._chosen(one if holds else other)
        return node

    def _exactly(self, derivation: Node, value: float) -> Node:
        """1/3 or √2 in place of the digits, where the value is worked out so."""
        node = tidy(derivation, self._symbols)
        is_plain = functions_in(node) <= _EXACT_FUNCTIONS and not has_a_decimal(node)
        if is_plain and not is_longer(node, _MAX_EXACT_TERMS) and not self.has_a_symbol(node):
            # Follow-through may have given it another value.
            own = value_at(node, {})
            if own is not None and abs(own - value) <= binary_noise(value):
                return node
        return Number(value)

    def _at(self, node: Node, place: Place, known: Mapping[str, Node] | None = None) -> Node:
        try:
            return self._written_out(node, self._known if known is None else known)
        except ExpressionError as error:
            raise ProblemError(place, str(error)) from None

    def _written_out(self, node: Node, known: Mapping[str, Node]) -> Node:
        if any(isinstance(self.values.get(name), tuple) for name in names_in(node)):
            raise ExpressionError(no_array_in_a_formula())
        node = substitute(node, known)
        if is_longer(node, _MAX_TERMS):
            raise ExpressionError(tr("This formula is too long once it is written out."))
        return _with_words_compared(node)


def to_six_digits(node: Node) -> Node:
    """With each number as a derived value is shown."""
    return with_each_number(lambda value: Number(float(as_derived(value))), node)


def _with_words_compared(node: Node) -> Node:
    """A formula takes numbers, so act == "ReLU" becomes 1 or 0."""
    match node:
        case Call(function, (Word(one), Word(other))):
            return Number(compare_words(function, (one, other)))
        case Call(function, arguments, keywords):
            return type(node)(function, tuple(map(_with_words_compared, arguments)), keywords)
        case Word(text):
            raise ExpressionError(tr("'{text}' is not a number.", text=text))
    return node
