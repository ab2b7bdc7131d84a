"""Runs a line with a card's values and samples: once, or until there is enough to measure."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from initquiz.expr.tree import PRECEDENCE, ExpressionError, Name, precedence_of
from initquiz.expr.values import Value
from initquiz.lab.arrays.workspace import Samples, Workspace, seed_for
from initquiz.lab.limits import MAX_WORK, Array, Budget, calm_numpy
from initquiz.lab.python.interpreter import evaluate
from initquiz.lab.python.operands import AnyArray, Context, Operand, array_of, is_stack, work_in
from initquiz.lab.python.syntax import Line
from initquiz.language import tr

ENOUGH_VALUES = 200_000

# How results vary among themselves tells how far chance can move a measurement.
_ENOUGH_RUNS = 16
_VALUES_FOR_MORE_RUNS = 400_000
_WORK_FOR_RUNS = MAX_WORK / 8
_WORK_FOR_A_STACK = MAX_WORK / 2
_LARGEST_WHOLE = 2**53


class Scope:
    """A card's values and one draw of its samples, as Python and numpy would hold them."""

    def __init__(
        self, samples: Samples, values: Mapping[str, Value], seed: int, needed: frozenset[str]
    ) -> None:
        self.seed = seed
        self.names: dict[str, Operand] = {name: _operand(value) for name, value in values.items()}
        workspace = Workspace(samples, values, seed)
        for name, definition in samples:
            if name not in needed:
                self.names[name] = None
                continue
            with calm_numpy():
                drawn = _operand(workspace.evaluate(Name(name)))
            is_a_mask = precedence_of(definition) < PRECEDENCE["+"]
            self.names[name] = drawn != 0 if is_a_mask else drawn


class Result(NamedTuple):
    array: Array
    is_drawn: bool  # Whether the line has drawn anything.


def result_of(line: Line, scope: Scope) -> Result:
    rng = np.random.default_rng(seed_for(scope.seed, "rng"))
    before = rng.bit_generator.state
    array = _run(line, scope, Context(rng, Budget()))
    return Result(array.astype(float), rng.bit_generator.state != before)


def results_of(line: Line, scope: Scope, shape: tuple[int, ...], stream: str) -> Array:
    """Along a new first axis. Each `stream` has draws of its own."""
    size = max(math.prod(shape), 1)
    runs = max(math.ceil(ENOUGH_VALUES / size), min(_VALUES_FOR_MORE_RUNS // size, _ENOUGH_RUNS), 2)
    seed = seed_for(scope.seed, f"rng {stream}")
    if runs > _ENOUGH_RUNS and (stack := _all_at_once(line, scope, seed, runs)) is not None:
        return stack.reshape(runs, *shape).astype(float)
    rng = np.random.default_rng(seed)
    results: list[Array] = []
    spent = 0.0
    while len(results) < runs and (spent < _WORK_FOR_RUNS or len(results) < 2):
        budget = Budget()
        if (array := _run(line, scope, Context(rng, budget))).shape != shape:
            raise ExpressionError(tr("Its shape changes from run to run."))
        results.append(_thinned(array).astype(float))
        spent += budget.spent
    return np.stack(results)


def _all_at_once(line: Line, scope: Scope, seed: int, runs: int) -> AnyArray | None:
    rng = np.random.default_rng(seed)
    try:
        stack = _run(line, scope, Context(rng, Budget(_WORK_FOR_A_STACK), runs))
    except ExpressionError:
        return None
    return stack if is_stack(stack) else None


def _run(line: Line, scope: Scope, context: Context) -> AnyArray:
    value = evaluate(line, scope.names, context)
    context.budget.spend(work_in(value))
    try:
        array = array_of(value)
    except (ExpressionError, ValueError, OverflowError):
        raise ExpressionError(tr("The result must be a number or an array.")) from None
    if not is_stack(value):
        context.budget.allocate(array.shape, price=0)
    return array


def _thinned(array: AnyArray) -> AnyArray:
    """Of a large result, evenly spaced slices are enough."""
    if (step := array.size // (ENOUGH_VALUES // 2)) < 2:
        return array
    longest = array.shape.index(max(array.shape))
    return array[(*[slice(None)] * longest, slice(None, None, step))]


def _operand(value: object) -> Operand:
    """Whole numbers become integers, so that they can be sizes and indexes."""
    if isinstance(value, str):
        return value
    array = np.asarray(value, dtype=float)
    if (np.abs(array) <= _LARGEST_WHOLE).all() and (array == array.round()).all():
        array = array.astype(np.int64)
    return array if array.ndim else array.item()
