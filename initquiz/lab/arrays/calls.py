"""One call of the array language: find the function, and explain what goes wrong in it."""

import inspect
from collections.abc import Mapping, Sequence

import numpy as np

from initquiz.errors import did_you_mean
from initquiz.expr.evaluate import apply_scalar, compare_words, unknown_function
from initquiz.expr.functions import SCALAR_FUNCTIONS
from initquiz.expr.tree import ExpressionError
from initquiz.expr.values import spell_shape
from initquiz.lab.arguments import as_a_choice
from initquiz.lab.arrays import (
    convolutions,
    descent,
    distributions,
    draws,
    layers,
    linear_algebra,
    matrices,
    summaries,
)
from initquiz.lab.arrays.arguments import Context, Function, spell_call
from initquiz.lab.arrays.binary_noise import without_noise
from initquiz.lab.arrays.elementwise import elementwise
from initquiz.lab.limits import PER_CALL, Array, Budget, NegativeSpreadError
from initquiz.lab.neural.activations import ACTIVATION_ALIASES, ACTIVATIONS
from initquiz.language import tr

# A string is a card's word, or a bare one such as the relu of act=relu.
Operand = Array | float | str

_TABLES = (draws, matrices, linear_algebra, summaries, distributions, layers, convolutions, descent)
FUNCTIONS: dict[str, Function] = {
    name: f for table in _TABLES for name, f in table.FUNCTIONS.items()
}
RANDOM = {*draws.FUNCTIONS, *layers.PASSES}
WORDS = {name: name for name in (*ACTIVATIONS, *ACTIVATION_ALIASES)}


def apply(
    context: Context,
    name: str,
    arguments: Sequence[Operand],
    keywords: Mapping[str, Operand],
    *losses: descent.Loss,
) -> Operand:
    """A function of `descent` takes a loss, which goes before its other arguments."""
    if name not in FUNCTIONS and name not in SCALAR_FUNCTIONS:
        raise ExpressionError(unknown_function(name, {*FUNCTIONS, *SCALAR_FUNCTIONS}))
    context.budget.spend(PER_CALL)
    if any(
        isinstance(each, str) and (name in ("==", "!=") or each not in WORDS) for each in arguments
    ):
        return compare_words(name, arguments)
    arrays = [as_array(argument) for argument in arguments]
    options = {key: _option(key, value) for key, value in keywords.items()}

    def call(given: Sequence[Array], payer: Context) -> Array:
        return np.asarray(_call(payer, name, losses, list(given), options), dtype=float)

    try:
        result = call(arrays, context)
    except TypeError:
        raise ExpressionError(_wrong_arguments(name, keywords)) from None
    except (ValueError, IndexError, OverflowError):
        raise ExpressionError(_misfit(name, arrays)) from None
    if context.hides_noise and any(array.ndim for array in arrays):
        # The same call has been paid for, which bounds this one.
        unpaid = context._replace(budget=Budget())
        result = without_noise(name, result, arrays, lambda given: call(given, unpaid))
    return result if result.ndim else float(result)


def as_array(value: Operand) -> Array:
    if isinstance(value, str):
        if value not in WORDS:
            raise ExpressionError(tr("'{text}' is not a number.", text=value))
        raise ExpressionError(tr("Write {name}(…) with brackets.", name=value))
    return np.asarray(value, dtype=float)


def _option(key: str, value: Operand) -> Array | str:
    if key != "act":
        return as_array(value)
    if not isinstance(value, str):
        raise ExpressionError(
            tr("{name} must be one of: {choices}.", name=key, choices=", ".join(ACTIVATIONS))
        )
    return as_a_choice(value)


def _call(
    context: Context,
    name: str,
    losses: Sequence[descent.Loss],
    arrays: list[Array],
    options: Mapping[str, Array | str],
) -> Array | float:
    # min(x) sums up one array, while min(x, y) compares two.
    if name in FUNCTIONS and (name not in SCALAR_FUNCTIONS or len(arrays) == 1):
        try:
            return np.asarray(FUNCTIONS[name](context, *losses, *arrays, **options))
        except NegativeSpreadError:
            raise
        except ExpressionError as error:
            raise ExpressionError(f"{name}: {error}") from None
    if options:
        raise TypeError
    if any(array.ndim for array in arrays):
        return elementwise(context.budget, name, arrays)
    return apply_scalar(name, [float(array) for array in arrays], {})


def usage(name: str) -> str:
    """How a function is called, such as `quantile(x, share, axis=)`."""
    return spell_call(name, FUNCTIONS[name], hidden=1)


def _wrong_arguments(name: str, keywords: Mapping[str, Operand]) -> str:
    cause = tr("'{name}' got the wrong arguments.", name=name)
    if name not in FUNCTIONS:
        return cause
    _, *known = inspect.signature(FUNCTIONS[name]).parameters
    unknown = next((key for key in keywords if key not in known), "")
    remedy = did_you_mean(unknown, known, otherwise=tr("Write {usage}.", usage=usage(name)))
    return f"{cause} {remedy}"


def _misfit(name: str, arrays: list[Array]) -> str:
    shapes = ", ".join(spell_shape(array.shape) for array in arrays)
    if name in ("matmul", "@", "dot"):
        remedy = tr("Each needs as many columns as the next has rows.")
    else:
        remedy = tr("Check their sizes, and any axis or index.")
    cause = tr("'{name}' cannot take arrays of shape {shapes}.", name=name, shapes=shapes)
    return f"{cause} {remedy}"
