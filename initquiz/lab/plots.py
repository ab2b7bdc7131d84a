"""The plain charts of a demo or a figure, which serve any subject."""

from collections.abc import Callable, Sequence

import numpy as np

from initquiz.expr.tree import Call, ExpressionError, Name, Node, wrong_arguments
from initquiz.expr.values import spell_shape
from initquiz.lab.arrays.arguments import number
from initquiz.lab.arrays.calls import as_array
from initquiz.lab.arrays.workspace import Workspace
from initquiz.lab.chart import Chart, Series, letter_for
from initquiz.lab.limits import PER_VALUE, Array
from initquiz.lab.series import box, floats, histogram, thinned
from initquiz.language import tr

_MOST_POINTS = 400
_MOST_SCATTERED = 1000
_MOST_CURVES = 4
_MOST_BOXES = 6


def _hist(call: Call, workspace: Workspace) -> Chart:
    if len(call.arguments) != 1 or call.keywords:
        raise wrong_arguments(call.function, "hist(array)")
    values = as_array(workspace.evaluate(call.arguments[0])).ravel()
    workspace.budget.spend(2 * PER_VALUE * values.size)
    title = _name(call.arguments[0]) or tr("{count} values", count=f"{values.size:,}")
    series = histogram("", values)
    return Chart("hist", title, (series,), caption=_undefined_if(sum(series.y) < 1 - 1e-9))


def _points(call: Call, workspace: Workspace) -> Chart:
    options, is_line = dict(call.keywords), call.function == "line"
    if not call.arguments or options.keys() - {"log"} or (len(call.arguments) > 2 and not is_line):
        raise wrong_arguments(call.function, f"{call.function}(x, y, log=1)")
    x_node, y_nodes = call.arguments[0], call.arguments[1:]
    _refuse_more_than(_MOST_CURVES, y_nodes, call)
    x, *ys = _rows(call, workspace)
    if not ys:
        x, ys = (0 if is_line else 1) + np.arange(len(x), dtype=float), [x]
    series = tuple(
        _paired(label, x, y, _MOST_POINTS)
        for label, y in zip(_labels(y_nodes or [x_node]), ys, strict=True)
    )
    return Chart(
        "line" if is_line else "bars",
        _name(call.arguments[-1]) if len(ys) == 1 else "",
        series,
        x_label=_name(x_node) if y_nodes else "",
        log="log" in options and bool(number(as_array(workspace.evaluate(options["log"])))),
        caption=_undefined_if(any(np.isnan(each.y).any() for each in series)),
    )


def _scatter(call: Call, workspace: Workspace) -> Chart:
    if len(call.arguments) != 2 or call.keywords:
        raise wrong_arguments(call.function, "scatter(x, y)")
    x, y = _rows(call, workspace)
    _require_one_length(x, y)
    is_finite = np.isfinite(x) & np.isfinite(y)
    series = _paired("", x[is_finite], y[is_finite], _MOST_SCATTERED)
    x_label, y_label = map(_name, call.arguments)
    caption = _undefined_if(not is_finite.all())
    return Chart("scatter", "", (series,), x_label, y_label=y_label, caption=caption)


def _boxes(call: Call, workspace: Workspace) -> Chart:
    if not call.arguments or call.keywords:
        raise wrong_arguments(call.function, "box(x, y, …)")
    _refuse_more_than(_MOST_BOXES, call.arguments, call)
    groups = [as_array(workspace.evaluate(node)).ravel() for node in call.arguments]
    workspace.budget.spend(4 * PER_VALUE * sum(group.size for group in groups))
    return Chart(
        "box",
        _name(call.arguments[0]) if len(groups) == 1 else "",
        tuple(map(box, _labels(call.arguments), groups)),
        caption=_undefined_if(not all(np.isfinite(group).all() for group in groups)),
    )


def _paired(label: str, x: Array, y: Array, most: int) -> Series:
    _require_one_length(x, y)
    return Series(label, floats(thinned(x, most)), floats(thinned(y, most)))


def _require_one_length(x: Array, y: Array) -> None:
    if len(x) != len(y):
        raise ExpressionError(
            tr("x has {x} values and y has {y}. Give both the same number.", x=len(x), y=len(y))
        )


def _refuse_more_than(limit: int, nodes: Sequence[Node], call: Call) -> None:
    if len(nodes) > limit:
        raise ExpressionError(
            tr(
                "'{name}' compares at most {limit} arrays. Leave some out.",
                name=call.function,
                limit=limit,
            )
        )


def _rows(call: Call, workspace: Workspace) -> list[Array]:
    return [_row(call, as_array(workspace.evaluate(node))) for node in call.arguments]


def _row(call: Call, values: Array) -> Array:
    if values.squeeze().ndim > 1:
        raise ExpressionError(
            tr(
                "'{name}' needs one row of values, and got {shape}. Try mean(…, axis=0).",
                name=call.function,
                shape=spell_shape(values.shape),
            )
        )
    return values.ravel()


def _labels(nodes: Sequence[Node]) -> list[str]:
    """A lone series needs none."""
    if len(nodes) == 1:
        return [""]
    return [_name(node) or letter_for(place) for place, node in enumerate(nodes)]


def _undefined_if(is_so: bool) -> str:
    return tr("Some values overflow or are undefined.") if is_so else ""


def _name(node: Node) -> str:
    return node.name.replace("_", " ") if isinstance(node, Name) else ""


PLOTS: dict[str, Callable[[Call, Workspace], Chart]] = {
    "hist": _hist,
    "line": _points,
    "bars": _points,
    "scatter": _scatter,
    "box": _boxes,
}
