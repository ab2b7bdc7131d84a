"""Works out a line, node by node. Each step pays before numpy is asked to take it."""

import ast
import inspect
from collections.abc import Iterable, Mapping
from typing import cast

import numpy as np

from initquiz.expr.tree import ExpressionError, wrong_arguments
from initquiz.lab.arrays.arguments import spell_call
from initquiz.lab.limits import calm_numpy
from initquiz.lab.python.operands import (
    PER_STEP,
    Context,
    Function,
    Namespace,
    NotStackableError,
    Operand,
    allocate,
    is_stack,
    work_in,
)
from initquiz.lab.python.operators import indexed, operate
from initquiz.lab.python.standard import items_of
from initquiz.lab.python.syntax import Line, not_available, shortened
from initquiz.lab.python.vocabulary import (
    ATTRIBUTES,
    CONSTANTS,
    FUNCTIONS,
    METHODS,
    no_such_attribute,
    no_such_name,
)
from initquiz.language import tr

_LONGEST_REASON = 160


def evaluate(line: Line, names: Mapping[str, Operand], context: Context) -> Operand:
    """Raises ExpressionError. `names` outrank the built-in ones, and are never changed."""
    with calm_numpy():
        return _Interpreter(names, context).value_or_stack(line.tree)


class _Interpreter:
    def __init__(self, names: Mapping[str, Operand], context: Context) -> None:
        self._names = names
        self._context = context

    def value_or_stack(self, node: ast.expr) -> Operand:
        try:
            result = self._evaluate(node)
        except ZeroDivisionError:
            raise ExpressionError(tr("That divides by zero.")) from None
        except OverflowError:
            raise ExpressionError(tr("The value is too large.")) from None
        except (TypeError, ValueError, IndexError) as error:
            reason = shortened(" ".join(str(error).split()), _LONGEST_REASON)
            code = shortened(ast.unparse(node))
            raise ExpressionError(tr("{code} fails: {reason}", code=code, reason=reason)) from None
        if isinstance(result, np.ndarray):
            allocate(self._context, result.shape, price=0)  # A view is free, but has limits too.
        return result

    def _value(self, node: ast.expr) -> Operand:
        return _single(self.value_or_stack(node))

    def _evaluate(self, node: ast.expr) -> Operand:  # noqa: C901 - one case for each syntax
        match node:
            case ast.Constant(value):
                return value
            case ast.Name(name):
                return self._names[name] if name in self._names else self._constant(name)
            case ast.Attribute(owner, name):
                return self._attribute(self._value(owner), name)
            case ast.Call():
                return self._call(node)
            case ast.BinOp(left, sign, right):
                return self._operate(sign, self.value_or_stack(left), self.value_or_stack(right))
            case ast.UnaryOp(sign, operand):
                return self._operate(sign, self.value_or_stack(operand))
            case ast.Compare():
                return self._compare(node)
            case ast.BoolOp():
                return self._short_circuit(node)
            case ast.IfExp(test, body, otherwise):
                return self.value_or_stack(body if self._value(test) else otherwise)
            case ast.Tuple(entries) | ast.List(entries):
                items = list(map(_single, self._unpacked(entries)))
                return tuple(items) if isinstance(node, ast.Tuple) else items
            case ast.Subscript(value, index):
                return indexed(self._context, self._value(value), self._value(index))
            case ast.Slice(lower, upper, step):
                return slice(*(end and self._value(end) for end in (lower, upper, step)))
        raise not_available(ast.unparse(node))

    def _constant(self, name: str) -> Operand:
        if name not in CONSTANTS:
            raise no_such_name(name, list(self._names))
        return CONSTANTS[name]

    def _attribute(self, owner: Operand, name: str) -> Operand:
        if isinstance(owner, Namespace):
            return self._constant(f"{owner.value}.{name}")
        if not (_is_an_array(owner) and name in ATTRIBUTES):
            raise no_such_attribute(name, of_an_array=_is_an_array(owner))
        return ATTRIBUTES[name](owner)

    def _call(self, node: ast.Call) -> Operand:
        name, function, owner = self._callee(node.func)
        arguments = [*owner, *self._unpacked(node.args)]
        keywords = {cast(str, each.arg): self.value_or_stack(each.value) for each in node.keywords}
        for given in (*arguments, *keywords.values()):
            self._context.budget.spend(
                work_in(given if function.is_elementwise else _single(given))
            )
        self._context.budget.spend(2 * PER_STEP)
        try:
            return function.run(self._context, *arguments, **keywords)
        except TypeError:
            _require_fitting_arguments(name, function, len(owner), arguments, keywords)
            raise

    def _callee(self, node: ast.expr) -> tuple[str, Function, list[Operand]]:
        """Its name, the function, and the array if it is a method."""
        match node:
            case ast.Name(name):
                return name, self._function(name), []
            case ast.Attribute(before, name):
                if isinstance(owner := self.value_or_stack(before), Namespace):
                    return f"{owner.value}.{name}", self._function(f"{owner.value}.{name}"), []
                if not (_is_an_array(owner) and name in METHODS):
                    raise no_such_attribute(name, of_an_array=_is_an_array(owner))
                return f".{name}", METHODS[name], [owner]
        self._value(node)  # A fault within it says more.
        raise _not_a_function(shortened(ast.unparse(node)))

    def _function(self, name: str) -> Function:
        if name in self._names:
            raise _not_a_function(name)
        if name not in FUNCTIONS:
            raise no_such_name(name, list(self._names))
        return FUNCTIONS[name]

    def _unpacked(self, nodes: Iterable[ast.expr]) -> list[Operand]:
        values = []
        for node in nodes:
            if isinstance(node, ast.Starred):
                values += items_of(self._context, self._value(node.value))
            else:
                values.append(self.value_or_stack(node))
        return values

    def _operate(self, sign: ast.AST, *operands: Operand) -> Operand:
        if isinstance(sign, ast.MatMult | ast.Not):
            operands = tuple(map(_single, operands))
        return operate(self._context, type(sign), *operands)

    def _compare(self, node: ast.Compare) -> Operand:
        left, result = self.value_or_stack(node.left), True
        for sign, comparator in zip(node.ops, node.comparators, strict=True):
            if not _single(result):
                break
            right = self.value_or_stack(comparator)
            left, result = right, self._operate(sign, left, right)
        return result

    def _short_circuit(self, node: ast.BoolOp) -> Operand:
        for each in node.values[:-1]:
            if bool(value := self._value(each)) == isinstance(node.op, ast.Or):
                return value
        return self._value(node.values[-1])


def _single(value: Operand) -> Operand:
    if is_stack(value):
        raise NotStackableError
    return value


def _is_an_array(value: Operand) -> bool:
    return isinstance(value, np.ndarray | np.generic)


def _not_a_function(name: str) -> ExpressionError:
    cause = tr("{name!r} is no function.", name=name)
    return ExpressionError(f"{cause} " + tr("To multiply, write '*'."))


def _require_fitting_arguments(
    name: str, function: Function, owners: int, arguments: list[Operand], keywords: Iterable[str]
) -> None:
    try:
        inspect.signature(function.run).bind(None, *arguments, **dict.fromkeys(keywords))
    except TypeError:
        raise wrong_arguments(name, spell_call(name, function.run, hidden=1 + owners)) from None
