"""Every name that a line may use. What is not in these tables cannot be reached."""

import math
from collections.abc import Callable

import numpy as np

from initquiz.errors import did_you_mean
from initquiz.expr.tree import ExpressionError
from initquiz.lab.python import arithmetic, draws, shaping, standard
from initquiz.lab.python.operands import DTYPES, AnyArray, Namespace, Operand
from initquiz.lab.python.syntax import not_available, unknown_name
from initquiz.language import tr

FUNCTIONS = draws.FUNCTIONS | shaping.FUNCTIONS | arithmetic.FUNCTIONS | standard.FUNCTIONS
METHODS = shaping.METHODS | arithmetic.METHODS
CONSTANTS: dict[str, Operand] = {
    **{namespace.value: namespace for namespace in Namespace},
    **{name if name.isalpha() else f"np.{name}": dtype for name, dtype in DTYPES.items()},
    **{f"{module}.pi": math.pi for module in ("np", "math")},
    **{f"{module}.e": math.e for module in ("np", "math")},
    **{f"{module}.inf": math.inf for module in ("np", "math")},
    "numpy": Namespace.NUMPY,
    "np.newaxis": None,
}
ATTRIBUTES: dict[str, Callable[[AnyArray], Operand]] = {
    "T": np.transpose,
    "shape": np.shape,
    "size": np.size,
    "ndim": np.ndim,
    "dtype": lambda array: array.dtype,
}


def no_such_name(name: str, known: list[str]) -> ExpressionError:
    """For a bare or dotted name that is in no table, or is used as what it is not."""
    if name in FUNCTIONS:
        return _needs_brackets(name)
    if name in CONSTANTS or name in known:
        return _no_function(name)
    module, _, last = name.rpartition(".")
    everything = [*FUNCTIONS, *CONSTANTS]
    if elsewhere := [each for each in everything if each.endswith(f".{last}")]:
        return not_available(name, tr("Did you mean '{name}'?", name=elsewhere[0]))
    if not module:
        return unknown_name(name, known)
    beside = (each.rpartition(".") for each in everything)
    return not_available(name, did_you_mean(last, [end for at, _, end in beside if at == module]))


def no_such_attribute(name: str, *, of_an_array: bool) -> ExpressionError:
    if not of_an_array:
        return not_available(f".{name}", tr("What stands before it is no array."))
    if name in METHODS:
        return _needs_brackets(f".{name}")
    if name in ATTRIBUTES:
        return _no_function(f".{name}")
    is_a_function = f"np.{name}" in FUNCTIONS
    known = [f"np.{name}"] if is_a_function else [*METHODS, *ATTRIBUTES]
    return not_available(f".{name}", did_you_mean(name, known))


def _needs_brackets(name: str) -> ExpressionError:
    return ExpressionError(tr("Write {name}(…) with brackets.", name=name))


def _no_function(name: str) -> ExpressionError:
    return ExpressionError(tr("{name!r} is no function.", name=name))
