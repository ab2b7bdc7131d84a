"""Formulas in matrices. What a product or a power means depends on the sizes of its operands."""

import re
from collections.abc import Container, Mapping, Sequence
from typing import NamedTuple

from initquiz.expr.spelling import spell
from initquiz.expr.tokens import normalize
from initquiz.expr.tree import (
    NEGATE,
    TRANSPOSE,
    Call,
    ExpressionError,
    Juxtaposition,
    Name,
    Node,
    Number,
    names_in,
    substitute,
    wrong_arguments,
)
from initquiz.expr.values import spell_shape
from initquiz.language import tr

MAX_SIDE = 20
IDENTITY = "I"
MATRIX_POWER = "matrix_power"
_OF_ONE_MATRIX = (TRANSPOSE, "inv", "det", "trace", "tr", "diag", "sum", "norm")
MATRIX_FUNCTIONS = (*_OF_ONE_MATRIX, "matmul", "dot")

# Rows and columns, or none for a single number.
Size = tuple[int, ...]

_SIZE = re.compile(r"([0-9]{1,9}) *[xX*] *([0-9]{1,9})")
_T = Name("T")
# The size of a multiple of the identity, until it meets a matrix.
_ANY_SQUARE = (0, 0)


class Sized(NamedTuple):
    """A formula in which each call has one meaning."""

    node: Node
    size: Size
    misfit: str = ""  # Which sizes do not fit, if some do not.


def parse_size(text: str) -> Size:
    """3x4 as its rows and columns. Empty if `text` is no size."""
    if not (match := _SIZE.fullmatch(normalize(text).strip())):
        return ()
    rows, columns = int(match[1]), int(match[2])
    if rows * columns < 2 or max(rows, columns) > MAX_SIDE:
        raise ExpressionError(
            tr("Give a matrix two entries or more, and no side above {limit}.", limit=MAX_SIDE)
        )
    return rows, columns


def beside(formula: Sized, other: Sized) -> Sized:
    """If it is a multiple of the identity, with as many rows as `other`."""
    return _with_a_side(formula, max([*other.size[:1], 2]))


def in_notation(node: Node) -> Node:
    """As a book writes it, with W^T for transpose(W). Only for showing."""
    if not isinstance(node, Call):
        return node
    arguments = tuple(map(in_notation, node.arguments))
    if node.function == "identity":
        return Name(IDENTITY)
    if node.function in (TRANSPOSE, "inv"):
        return Call("^", (*arguments, _T if node.function == TRANSPOSE else Number(-1.0)))
    return Call("^" if node.function == MATRIX_POWER else node.function, arguments, node.keywords)


def without_matrix_notation(node: Node, declared: Container[str]) -> Node:
    """With only the names and functions left that must have a meaning outside matrices too."""
    if not isinstance(node, Call):
        return Number(1.0) if node == Name(IDENTITY) and IDENTITY not in declared else node
    if node.function == "^" and node.arguments[1] in (_T, Call(NEGATE, (_T,))):
        return without_matrix_notation(node.arguments[0], declared)
    arguments = tuple(without_matrix_notation(each, declared) for each in node.arguments)
    is_notation = node.function in (*MATRIX_FUNCTIONS, "@", "⊙", ".^")
    return Call("+" if is_notation and node.function not in declared else node.function, arguments)


def sized(node: Node, sizes: Mapping[str, Size]) -> Sized:
    """`sizes` has every symbol. Raises if the formula can be read in two ways."""
    if node == Name(IDENTITY) and IDENTITY not in sizes:
        return Sized(node, _ANY_SQUARE)
    if not isinstance(node, Call):
        return Sized(node, sizes.get(node.name, ()) if isinstance(node, Name) else ())
    node = _with_its_coefficient(node, sizes)
    axis = (value for keyword, value in node.keywords if keyword == "axis")
    operands = [sized(each, sizes) for each in (*node.arguments, *axis)]
    if node.function == "^" and (operands[0].size or _T.name not in sizes):
        result = _power(*operands)
    else:
        result = _call(node, operands)
    misfits = (each.misfit for each in (*operands, result))
    size = () if result.size == (1, 1) else result.size
    return Sized(result.node, size, next(filter(None, misfits), ""))


def _call(call: Call, operands: Sequence[Sized]) -> Sized:
    is_a_star = call.function == "*" and not isinstance(call, Juxtaposition)
    match call.function, operands:
        case "*" | "@" | "matmul" | "dot", [left, right]:
            if left.size and right.size and is_a_star:
                raise ExpressionError(
                    tr("Between matrices, * is ambiguous. Write @, or .* to go entry by entry.")
                )
            return _product(left, right)
        case "⊙", [left, right] if not (left.size and right.size):
            return _product(left, right)
        case "/", [left, right] if not right.size:
            return Sized(Call("/", (left.node, right.node)), left.size)
        case "abs", [Sized(Call("abs", (inner,)), size)] if size:  # As ||x|| is read.
            return Sized(Call("norm", (inner,)), ())
        case "sum", [matrix, Sized(Number(0 | 1 as axis))] if matrix.size:
            size = (matrix.size[0], 1) if axis else (1, matrix.size[1])
            return Sized(Call("sum", (matrix.node, Number(axis))), size)
        case function, [matrix] if function in _OF_ONE_MATRIX:
            return _of_one_matrix("trace" if function == "tr" else function, matrix)
        case function, _ if function in MATRIX_FUNCTIONS or not operands:
            raise wrong_arguments(function)
    return _entry_by_entry(call.function, operands)


def _with_its_coefficient(call: Call, sizes: Mapping[str, Size]) -> Call:
    """G ⊙ 2Z is parsed as (G ⊙ 2) Z, but is meant as G ⊙ (2Z)."""

    def has_a_matrix(node: Node) -> bool:
        return any(map(sizes.get, names_in(node)))

    match call:
        case Juxtaposition(_, (Call("*" | "⊙" as sign, (left, coefficient)) as before, right)):
            has_sign = not isinstance(before, Juxtaposition)
            if has_sign and not has_a_matrix(coefficient) and has_a_matrix(left):
                return Call(sign, (left, Juxtaposition("*", (coefficient, right))))
    return call


def _product(left: Sized, right: Sized) -> Sized:
    if not (left.size and right.size):
        return Sized(Call("*", (left.node, right.node)), left.size or right.size)
    left, right = _with_a_side(left, right.size[0]), _with_a_side(right, left.size[1])
    product = Sized(Call("@", (left.node, right.node)), (left.size[0], right.size[1]))
    if left.size[1] == right.size[0]:
        return product
    remedy = tr("Each needs as many columns as the next has rows.")
    return product._replace(misfit=f"{_misfit(left, right)} {remedy}")


def _power(base: Sized, exponent: Sized) -> Sized:
    if exponent.node == _T:
        return _of_one_matrix(TRANSPOSE, base)
    if exponent.node == Call(NEGATE, (_T,)):
        inverse = _of_one_matrix("inv", base)
        return inverse._replace(node=Call(TRANSPOSE, (inverse.node,)))
    if base.size and exponent.node == Number(-1.0):
        return _of_one_matrix("inv", base)
    if base.size and base.size[0] == base.size[1] and not exponent.size:
        return Sized(Call(MATRIX_POWER, (base.node, exponent.node)), base.size)
    return _entry_by_entry("^", [base, exponent])


def _of_one_matrix(function: str, matrix: Sized) -> Sized:
    node, size, _ = matrix
    if not size:  # Such as x^T y.
        reciprocal = Call("/", (Number(1.0), node))
        return Sized({"inv": reciprocal, "norm": Call("abs", (node,))}.get(function, node), ())
    call, (rows, columns) = Call(function, (node,)), size
    if function == TRANSPOSE:
        return Sized(call, (columns, rows))
    if size == _ANY_SQUARE and function != "inv":
        raise ExpressionError(tr("I has no size of its own. Add it to a matrix."))
    if function == "diag" and 1 in size:
        return Sized(call, (max(size), max(size)))
    result = Sized(call, {"inv": size, "diag": (rows, 1)}.get(function, ()))
    if rows == columns or function in ("sum", "norm"):
        return result
    misfit = tr(
        "{matrix} is {size}, and not square.", matrix=_named(matrix), size=spell_shape(size)
    )
    return result._replace(misfit=misfit)


def _entry_by_entry(function: str, operands: Sequence[Sized]) -> Sized:
    """A single number goes with every entry, and a row or a column with every row or column."""
    side = max(each.size[0] if each.size else 0 for each in operands)
    operands = [_with_a_side(each, side) for each in operands]
    largest = max(operands, key=lambda each: (sum(each.size), bool(each.size)))
    if largest.size == _ANY_SQUARE and function not in ("+", "-", NEGATE):
        raise ExpressionError(tr("I has no size of its own. Add it to a matrix."))
    result = Sized(Call(function, tuple(each.node for each in operands)), largest.size)
    for each in operands:
        if any(side not in (1, full) for side, full in zip(each.size, largest.size, strict=False)):
            pair = (other for other in operands if other is each or other is largest)
            return result._replace(misfit=_misfit(*pair))
    return result


def _with_a_side(operand: Sized, side: int) -> Sized:
    """A multiple of the identity takes its size from the matrix that it meets."""
    if operand.size != _ANY_SQUARE or not side:
        return operand
    identity = Call("identity", (Number(side),))
    return Sized(substitute(operand.node, {IDENTITY: identity}), (side, side))


def _misfit(one: Sized, other: Sized) -> str:
    return tr(
        "The sizes do not fit: {one} is {size}, and {other} is {other_size}.",
        one=_named(one),
        size=spell_shape(one.size),
        other=_named(other),
        other_size=spell_shape(other.size),
    )


def _named(operand: Sized) -> str:
    return spell(in_notation(operand.node))
