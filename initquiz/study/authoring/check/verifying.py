"""The two sides of a `verify:` line, as numpy finds them."""

import numpy as np

from initquiz.cards.logic import ANSWER, Rule
from initquiz.cards.question import Field
from initquiz.errors import ProblemError
from initquiz.expr.tree import Call, ExpressionError, Name, Number, walk
from initquiz.expr.values import spell_shape
from initquiz.lab.arrays.calls import as_array
from initquiz.lab.arrays.workspace import Values, Workspace, names_behind
from initquiz.lab.limits import Array, calm_numpy
from initquiz.language import tr
from initquiz.study import experiments

_ROUNDING = 1e-12  # What a few thousand steps may lose, as a share of the numbers that go in.


def furthest_apart(rule: Rule, field: Field) -> tuple[float, float, float]:
    """The entries of the left and the right side that differ most, and the right's largest size."""
    assert isinstance(rule.node, Call)
    try:
        with calm_numpy():
            workspace = Workspace(field.card.logic.sample_nodes, _values(rule, field), field.seed)
            left, right = (as_array(workspace.evaluate(side)) for side in rule.node.arguments)
            _require_comparable(left, right)
            if left.any() != right.any() and _is_noise(
                left if left.any() else right, rule, field, workspace
            ):
                return 0.0, 0.0, 0.0
    except ExpressionError as error:
        raise ProblemError(rule.place, str(error)) from None
    left, right = np.broadcast_arrays(left.squeeze(), right.squeeze())
    place = np.abs(left - right).argmax()
    return float(left.flat[place]), float(right.flat[place]), float(np.abs(right).max())


def _is_noise(side: Array, rule: Rule, field: Field, workspace: Workspace) -> bool:
    """Whether it is 0 but for rounding. That has no size of its own, so its inputs give one."""
    samples = field.card.logic.sample_nodes
    behind = names_behind(rule.node, samples)
    trees = [rule.node, *(definition for name, definition in samples if name in behind)]
    leaves = (node for tree in trees for node in walk(tree) if isinstance(node, Name | Number))
    sizes = [np.abs(each) for each in map(workspace.evaluate, leaves) if not isinstance(each, str)]
    largest = max(np.max(size, initial=0, where=np.isfinite(size)) for size in sizes)
    return bool(np.abs(side).max() <= _ROUNDING * largest)


def _values(rule: Rule, field: Field) -> Values:
    """A formula's `answer` is its value where its symbols are the samples of their names."""
    logic = field.card.logic
    is_wanted = ANSWER in names_behind(rule.node, logic.sample_nodes)
    if not (is_wanted and logic.formula_rule and field.typed):
        return experiments.values_for(rule, field)
    workspace = Workspace(logic.sample_nodes, field.values, field.seed)
    point = {}
    for name in sorted(logic.inputs_of(logic.formula_rule.node) & {s.name for s in logic.symbols}):
        if name not in dict(logic.sample_nodes):
            raise ExpressionError(
                tr("Give the symbol a value, as in 'sample {name}: 3'.", name=name)
            )
        point[name] = as_array(workspace.evaluate(Name(name)))
    if (value := field.typed.value_at(point)) is None:
        raise ExpressionError(tr("The formula has no value for the samples of its symbols."))
    return {**field.values, ANSWER: value}


def _require_comparable(left: Array, right: Array) -> None:
    if right.size > 1 and left.squeeze().shape != right.squeeze().shape:
        one, other = (spell_shape(side.shape or (1,)) for side in (left, right))
        raise ExpressionError(
            tr("The sides are arrays of {one} and {other}.", one=one, other=other)
        )
    if not (np.isfinite(left).all() and np.isfinite(right).all()):
        raise ExpressionError(tr("The result overflows or is undefined. Check the samples."))
