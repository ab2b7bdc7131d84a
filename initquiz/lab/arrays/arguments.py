"""What every array function is given, and how it reads its arguments."""

import inspect
import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from initquiz.expr.spelling import rounded
from initquiz.expr.tree import ExpressionError
from initquiz.expr.values import spell_shape
from initquiz.lab.arrays.stable_generator import StableGenerator
from initquiz.lab.limits import Array, Budget, NegativeSpreadError
from initquiz.language import tr

# It takes a Context, then arrays; a single number is an array with no axes.
Function = Callable[..., Any]

ZERO = np.array(0.0)
ONE = np.array(1.0)

Generator = np.random.Generator | StableGenerator


class Context(NamedTuple):
    rng: Generator
    budget: Budget
    hides_noise: bool = False  # As a question's values must. An experiment is spared the work.


def number(value: Array) -> float:
    if value.size != 1:
        raise ExpressionError(
            tr("It needs one number, and got an array of {shape}.", shape=spell_shape(value.shape))
        )
    return float(value.item())


def whole(value: Array, least: int | None = None) -> int:
    exact = number(value)
    # 0.1 * 30 is meant to be 3.
    if not math.isfinite(exact) or not math.isclose(exact, round(exact), rel_tol=1e-12):
        raise ExpressionError(tr("{value} is no whole number.", value=rounded(exact)))
    if least is not None and round(exact) < least:
        raise ExpressionError(
            tr("It needs {least} or more, and got {value}.", least=least, value=rounded(exact))
        )
    return round(exact)


def share_of(value: Array) -> float:
    share = number(value)
    if not 0 <= share <= 1:
        raise ExpressionError(tr("The share must be from 0 to 1."))
    return share


def sizes(shape: tuple[Array, ...]) -> tuple[int, ...]:
    return tuple(whole(size, least=1) for size in shape)


def axis_of(axis: Array | None) -> int | None:
    return None if axis is None else whole(axis)


def spread(std: Array) -> Array:
    if np.any(std < 0):
        raise NegativeSpreadError(tr("A std cannot be negative."))
    return std


def spell_call(name: str, function: Function, hidden: int) -> str:
    """With the names of its parameters, but for the first `hidden`, which no user writes."""
    parameters = list(inspect.signature(function).parameters.values())[hidden:]
    forms = {"VAR_POSITIONAL": "*{}", "KEYWORD_ONLY": "{}="}
    spelled = (forms.get(each.kind.name, "{}").format(each.name) for each in parameters)
    return f"{name}({', '.join(spelled)})"


def require_fit(fits: bool) -> None:
    """Fail as numpy does when shapes do not fit, so that both get the same message."""
    if not fits:
        raise ValueError
