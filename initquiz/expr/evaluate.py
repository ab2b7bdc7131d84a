"""A tree to its value."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar, cast

from initquiz.errors import did_you_mean
from initquiz.expr.functions import CONSTANTS, SCALAR_FUNCTIONS
from initquiz.expr.spelling import spell
from initquiz.expr.tree import Call, ExpressionError, Name, Node, Number, Word, wrong_arguments
from initquiz.language import tr

Operand = TypeVar("Operand")
Apply = Callable[[str, Sequence[Operand | float], Mapping[str, Operand | float]], Operand | float]

_NUMPY_NAMES = {
    "len": "size",
    "arange": "range",
    "eigvals": "eigenvalues",
    "eye": "identity",
    "average": "mean",
    "rand": "uniform",
    "random": "uniform",
    "randn": "normal",
    "randint": "integers",
    "deg2rad": "radians",
    "rad2deg": "degrees",
}


class TooLargeError(ExpressionError):
    """An expression has a value, but no float can hold it."""


def evaluate(node: Node, values: Mapping[str, float]) -> float:
    """The finite number that `node` stands for."""
    return evaluate_with(apply_scalar, node, values)


def value_at(node: Node, values: Mapping[str, float]) -> float | None:
    """The same, or None where it has no value."""
    try:
        return evaluate(node, values)
    except ExpressionError:
        return None


def evaluate_with(
    apply: Apply[Operand], node: Node, values: Mapping[str, Operand]
) -> Operand | float:
    """Walk `node`, leaving each call to `apply`. The lab passes one that knows arrays."""
    if isinstance(node, Number):
        return node.value
    if isinstance(node, Word):
        return cast(Operand, node.text)  # Every `apply` that can meet one takes words.
    if isinstance(node, Name):
        if node.name in values:
            return values[node.name]
        if node.name in CONSTANTS:
            return CONSTANTS[node.name]
        raise ExpressionError(undefined_name(node.name, values))
    arguments: list[Operand | float] = []
    for argument in node.arguments:
        value = evaluate_with(apply, argument, values)
        if not arguments and (decided := _short_circuit(node, value)) is not None:
            return evaluate_with(apply, decided, values)
        arguments.append(value)
    keywords = {name: evaluate_with(apply, value, values) for name, value in node.keywords}
    return apply(node.function, arguments, keywords)


def _short_circuit(call: Call, first: object) -> Node | None:
    """What is left to do if the first argument settles the call, as in `n == 0 or 1/n < 2`."""
    if call.function not in ("and", "or", "where") or not isinstance(first, float):
        return None
    if call.function == "where":
        return call.arguments[1 if first else 2] if len(call.arguments) == 3 else None
    if call.function == "or":
        return Number(1.0) if first else None
    return None if first else Number(0.0)


def apply_scalar(function: str, arguments: Sequence[float], keywords: Mapping[str, float]) -> float:
    if function not in SCALAR_FUNCTIONS:
        raise ExpressionError(unknown_function(function, SCALAR_FUNCTIONS))
    try:
        result = float(SCALAR_FUNCTIONS[function](*arguments, **keywords))
    except TypeError:
        raise wrong_arguments(function) from None
    except ZeroDivisionError:
        raise ExpressionError(tr("That divides by zero.")) from None
    except ValueError:
        call = spell(Call(function, tuple(map(Number, arguments))))
        raise ExpressionError(tr("{expression} has no real value.", expression=call)) from None
    except ArithmeticError:
        result = math.inf
    if not math.isfinite(result):
        raise TooLargeError(tr("The value is too large."))
    return result


def compare_words(function: str, arguments: Sequence[object]) -> float:
    """All that can be done with a word, but for choosing it with `where`."""
    if function not in ("==", "!=") or not all(isinstance(each, str) for each in arguments):
        word = next(each for each in arguments if isinstance(each, str))
        raise ExpressionError(
            tr('"{word}" is a word, which can only be compared with another.', word=word)
        )
    return float((arguments[0] == arguments[1]) == (function == "=="))


def undefined_name(name: str, known: Mapping[str, object] | set[str], remedy: str = "") -> str:
    remedy = did_you_mean(name, known, otherwise=remedy or tr("Declare it with 'vary' or 'let'."))
    return f"{tr('{name!r} is not defined.', name=name)} {remedy}"


def unknown_function(name: str, known: Mapping[str, object] | set[str]) -> str:
    ours = _NUMPY_NAMES.get(name, name)
    remedy = did_you_mean(
        ours if ours in known else name, known, otherwise=tr("To multiply, write '*'.")
    )
    return f"{tr('{name!r} is no function.', name=name)} {remedy}"
