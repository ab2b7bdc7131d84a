"""The value of a card's expression. numpy is loaded only once there is an array to work on."""

import math
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

from initquiz.expr.evaluate import apply_scalar, compare_words, evaluate_with
from initquiz.expr.functions import SCALAR_FUNCTIONS
from initquiz.expr.tree import ARRAY, Call, ExpressionError, Node, functions_in, names_in
from initquiz.expr.values import MAX_ENTRIES, Value, shape_of, too_many_entries
from initquiz.language import tr


def value_for(node: Node, values: Mapping[str, Value]) -> Value:
    if isinstance(node, Call) and node.function == ARRAY and not node.keywords:
        return _stacked(tuple(value_for(entry, values) for entry in node.arguments))
    names, is_scalar = _survey(node)
    if not isinstance(node, Call) or (
        is_scalar and not any(isinstance(values.get(name), tuple) for name in names)
    ):
        return evaluate_with(_apply, node, values)
    from initquiz.lab.sampling import computed

    return computed(node, {name: values[name] for name in names if name in values})


def _apply(function: str, arguments: Sequence[Any], keywords: Mapping[str, Any]) -> Value:
    if str in map(type, arguments):
        return compare_words(function, arguments)
    return apply_scalar(function, arguments, keywords)


def array_functions_in(node: Node) -> set[str]:
    """Those that single numbers lack. Some may be no function at all."""
    return functions_in(node) - SCALAR_FUNCTIONS.keys()


@lru_cache(maxsize=4096)
def _survey(node: Node) -> tuple[set[str], bool]:
    return names_in(node), not array_functions_in(node)


def _stacked(rows: tuple[Value, ...]) -> Value:
    if len(set(map(shape_of, rows))) > 1:
        raise ExpressionError(tr("The rows differ in length."))
    if math.prod(shape_of(rows)) > MAX_ENTRIES:
        raise too_many_entries(shape_of(rows))
    return rows
