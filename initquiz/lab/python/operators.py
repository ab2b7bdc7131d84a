"""Operators and indexing, with the meanings that Python and numpy give them."""

import ast
import math
import operator
from collections.abc import Callable, Sequence

import numpy as np

from initquiz.expr.tree import ExpressionError
from initquiz.lab.limits import PER_MULTIPLICATION, PER_VALUE
from initquiz.lab.python.operands import (
    PER_STEP,
    AnyArray,
    Context,
    NotStackableError,
    Operand,
    allocate,
    array_of,
    broadcast,
    is_stack,
    misfit,
    numeric,
    work_in,
)
from initquiz.language import tr

SLOW = 6 * PER_VALUE  # A power or a sine of an awkward value.
PER_REMAINDER = 1500  # Of floats that differ greatly in size, it is found bit by bit.

_MOST_BITS = 1024  # As for a float.
_PER_WHOLE_MULTIPLICATION = 5  # BLAS takes only floats.
_PRICES: dict[type[ast.AST], float] = {
    ast.Pow: SLOW,
    ast.Mod: PER_REMAINDER,
    ast.FloorDiv: PER_REMAINDER,
}
_OPERATORS: dict[type[ast.AST], Callable[..., Operand]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: operator.pow,
    ast.BitAnd: operator.and_,
    ast.BitOr: operator.or_,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.UAdd: operator.pos,
    ast.USub: operator.neg,
    ast.Invert: operator.invert,
    ast.Not: operator.not_,
}


def operate(context: Context, sign: type[ast.AST], *operands: Operand) -> Operand:
    context.budget.spend(PER_STEP + sum(map(work_in, operands)))
    if any(is_stack(each) and each.size == context.runs for each in operands):
        _require_meaning_as_arrays(operands)
    if sign is ast.MatMult:
        return matmul(context, *operands)
    if sign is ast.Mult and (repeated := _repeated(context, *operands)) is not None:
        return repeated
    if any(isinstance(each, np.ndarray | np.generic) for each in operands):
        price = _PRICES.get(sign, PER_VALUE)
        return entry_by_entry(context, _OPERATORS[sign], *operands, price=price)
    return _in_python(sign, *operands)


def entry_by_entry(
    context: Context, function: Callable[..., Operand], *operands: Operand, price: float = PER_VALUE
) -> Operand:
    numbers = list(map(numeric, operands))
    if shapes := {each.shape: None for each in numbers if isinstance(each, np.ndarray)}:
        allocate(context, broadcast(*shapes) if len(shapes) > 1 else next(iter(shapes)), price)
    return function(*numbers)


def matmul(context: Context, x1: Operand, x2: Operand, /) -> Operand:
    a, b = array_of(x1), array_of(x2)
    inner = inner_size(a, b)
    stacks = broadcast(a.shape[:-2], b.shape[:-2])
    allocate(context, (*stacks, *a.shape[-2:-1], *b.shape[1:][-1:]), price_of_products(a, b, inner))
    return a @ b


def inner_size(a: AnyArray, b: AnyArray) -> int:
    if not (a.ndim and b.ndim):
        raise ExpressionError(tr("'@' takes two arrays. For a single number, write '*'."))
    if a.shape[-1] != b.shape[-2:][0]:
        raise misfit(a.shape, b.shape)
    return int(a.shape[-1])


def price_of_products(a: AnyArray, b: AnyArray, count: int) -> float:
    is_quick = a.dtype == b.dtype == np.float64 and max(a.ndim, b.ndim) <= 2
    return PER_VALUE + count * (4 * PER_MULTIPLICATION if is_quick else _PER_WHOLE_MULTIPLICATION)


def indexed(context: Context, value: Operand, index: Operand) -> Operand:
    context.budget.spend(PER_STEP + work_in(index))
    if isinstance(value, tuple | list):
        context.budget.spend(work_in(value))
        return value[index]
    if not isinstance(value, np.ndarray | np.generic):
        raise ExpressionError(tr("Only an array, a tuple or a list takes an index."))
    # Arrays of indexes can ask for more than there is, so find out what one of each would pick.
    one_pick: list[Operand] = []
    shapes: list[tuple[int, ...]] = []
    for entry in index if isinstance(index, tuple) else (index,):
        if not isinstance(entry, tuple | list | np.ndarray):
            one_pick.append(entry)
        elif (picks := array_of(entry)).dtype == bool:
            one_pick += [0] * picks.ndim
            shapes.append((int(np.count_nonzero(picks)),))
        else:
            one_pick.append(0)
            shapes.append(picks.shape)
    array = np.asarray(value)
    if shapes:
        allocate(context, (*broadcast(*shapes), *np.shape(array[tuple(one_pick)])), SLOW)
    return array[index]


def _require_meaning_as_arrays(operands: Sequence[Operand]) -> None:
    """Python's single numbers repeat a list, and its booleans add up. A stack of them would not."""
    has_a_list = any(isinstance(each, tuple | list) for each in operands)
    if has_a_list or all(array_of(each).dtype == bool for each in operands):
        raise NotStackableError


def _repeated(context: Context, left: Operand, right: Operand) -> Operand:
    """As in `(n,) * 2`. None for any other product."""
    for items, times in ((left, right), (right, left)):
        if isinstance(items, tuple | list) and isinstance(times, int | np.integer):
            context.budget.spend(max(int(times), 0) * work_in(items))
            return items * int(times)
    return None


def _is_for_python(sign: type[ast.AST], operand: Operand) -> bool:
    if isinstance(operand, tuple | list):
        # Comparing them would compare any arrays within, at no price.
        return sign is ast.Add or all(
            isinstance(each, int | float | np.generic) for each in operand
        )
    return isinstance(operand, int | float) or sign in (ast.Eq, ast.NotEq, ast.Not)


def _in_python(sign: type[ast.AST], *operands: Operand) -> Operand:
    if not all(_is_for_python(sign, each) for each in operands):
        raise ExpressionError(tr("A number or an array is needed here."))
    if sign is ast.Pow and all(isinstance(each, int) for each in operands):
        base, exponent = operands
        if abs(base) > 1 and exponent > _MOST_BITS / math.log2(abs(base)):
            raise OverflowError
    result = _OPERATORS[sign](*operands)
    if isinstance(result, int) and result.bit_length() > _MOST_BITS:
        raise OverflowError
    if isinstance(result, complex):
        raise ExpressionError(tr("A negative number has no real root."))
    return result
