"""An expression with its values put in, as a person would write it: x² − x + 3.

Nothing is expanded, factored, cancelled or reordered, since the form may be the question.
"""

from collections.abc import Set
from fractions import Fraction

from initquiz.expr.evaluate import value_at
from initquiz.expr.fractions import quotient_of
from initquiz.expr.functions import binary_noise
from initquiz.expr.matrices import MATRIX_POWER
from initquiz.expr.spelling import is_short, rounded
from initquiz.expr.tree import (
    NEGATE,
    PRECEDENCE,
    Call,
    Node,
    Number,
    names_in,
    precedence_of,
    walk,
)

_ZERO, _ONE = Number(0.0), Number(1.0)
# With more digits, some fraction would lie within rounding error of an irrational number.
_MOST_FOR_A_FRACTION = 10**10
_LARGEST_DENOMINATOR = 10**5


def tidy(node: Node, symbols: Set[str]) -> Node:
    """`symbols` may have a name that is otherwise a constant, such as e."""
    return _tidied(node, symbols)[0]


def is_sum(node: Node) -> bool:
    return precedence_of(node) <= PRECEDENCE["+"]


def sign_and_size(node: Node) -> tuple[str, Node]:
    """The sign that it starts with, and the rest."""
    match node:
        case Number(value) if value < 0:
            return "-", Number(-value)
        case Call(function, (operand,)) if function == NEGATE and not is_sum(operand):
            return "-", operand
        case Call("*" | "/" | "@" | "⊙" as operator, (left, right)):
            sign, size = sign_and_size(left)
            return sign, Call(operator, (size, right))
    return "+", node


def has_a_decimal(node: Node) -> bool:
    return any(isinstance(part, Number) and part.value % 1 != 0 for part in walk(node))


def _tidied(node: Node, symbols: Set[str]) -> tuple[Node, bool]:
    """Also whether it is constant."""
    if not isinstance(node, Call):
        return node, symbols.isdisjoint(names_in(node))
    tidied = [_tidied(argument, symbols) for argument in node.arguments]
    call = Call(node.function, tuple(argument for argument, _ in tidied), node.keywords)
    is_constant = all(is_constant for _, is_constant in tidied)
    number = _worked_out(call) if is_constant else None
    result = _without_idle_parts(call) if number is None else number
    return result, is_constant or isinstance(result, Number)


def _worked_out(constant: Call) -> Node | None:
    """As a decimal if it has one, else as a fraction. None if neither would be exact."""
    if (value := value_at(constant, {})) is None:
        return None
    if has_a_decimal(constant):
        return Number(float(rounded(value, 10))) if is_short(value) else None
    fraction = Fraction(value).limit_denominator(_LARGEST_DENOMINATOR)
    is_plain = abs(fraction.numerator) * fraction.denominator < _MOST_FOR_A_FRACTION
    is_exact = abs(fraction - value) <= binary_noise(value)
    return quotient_of(fraction) if is_plain and is_exact else None


def _without_idle_parts(call: Call) -> Node:
    match call:
        case Call("+" | "-" as operator, (left, right)):
            return _sum(operator, left, right)
        case Call("*" | "/", (Number(0), _)) | Call("*", (_, Number(0))):
            return _ZERO
        case Call("*", (Number(1 | -1 as sign), other)) | Call(
            "*" | "/", (other, Number(1 | -1 as sign))
        ):
            return other if sign > 0 else _negated(other)
        case Call(function, (base, Number(1))) if function in ("^", ".^", MATRIX_POWER):
            return base
        case Call("^", (_, Number(0))):
            return _ONE
        case Call(function, (operand,)) if function == NEGATE:
            return _negated(operand)
        case Call("where", (Number(condition), one, other)):
            return one if condition else other
    return call


def _sum(operator: str, left: Node, right: Node) -> Node:
    if right == _ZERO:
        return left
    if left == _ZERO:
        return right if operator == "+" else _negated(right)
    if _is_negative(right):
        operator, right = "-" if operator == "+" else "+", _negated(right)
    return Call(operator, (left, right))


def _is_negative(node: Node) -> bool:
    """Whether it starts with a minus that belongs to all of it."""
    match node:
        case Call("*" | "/" | "@" | "⊙", (left, _)):
            return _is_negative(left)
        case Call(function):
            return function == NEGATE
    return isinstance(node, Number) and node.value < 0


def _negated(node: Node) -> Node:
    """The sign of a product goes to its first factor."""
    match node:
        case Number(value):
            return Number(0.0 - value)
        case Call(function, (operand,)) if function == NEGATE:
            return operand
        case Call("*" | "/" | "@" | "⊙" as operator, (left, right)):
            return Call(operator, (_negated(left), right))
    return Call(NEGATE, (node,))
