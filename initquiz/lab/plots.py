"""The plain charts of a demo, which serve any subject: `hist`, `line` and `bars`."""

import math
from collections.abc import Callable

import numpy as np

from initquiz.expr.tree import Call, ExpressionError, Name, Node
from initquiz.expr.values import spell_shape
from initquiz.lab.arrays.arguments import number
from initquiz.lab.arrays.calls import as_array
from initquiz.lab.arrays.workspace import Workspace
from initquiz.lab.chart import Chart, Series
from initquiz.lab.limits import PER_VALUE, Array
from initquiz.lab.series import floats, histogram
from initquiz.language import tr

_MOST_POINTS = 400


def _hist(call: Call, workspace: Workspace) -> Chart:
    if len(call.arguments) != 1 or call.keywords:
        raise _wrong_arguments(call, "hist(array)")
    values = as_array(workspace.evaluate(call.arguments[0])).ravel()
    workspace.budget.spend(2 * PER_VALUE * values.size)
    title = _name(call.arguments[0]) or tr("{count} values", count=f"{values.size:,}")
    series = histogram("", values)
    caption = tr("Some values overflow or are undefined.") if sum(series.y) < 1 - 1e-9 else ""
    return Chart("hist", title, (series,), caption=caption)


def _points(call: Call, workspace: Workspace) -> Chart:
    options = dict(call.keywords)
    if len(call.arguments) not in (1, 2) or options.keys() - {"log"}:
        raise _wrong_arguments(call, f"{call.function}(x, y, log=1)")
    *given, y = (_row(call, as_array(workspace.evaluate(node))) for node in call.arguments)
    first = 1 if call.function == "bars" else 0
    x = given[0] if given else first + np.arange(len(y), dtype=float)
    if len(x) != len(y):
        raise ExpressionError(
            tr("x has {x} values and y has {y}. Give both the same number.", x=len(x), y=len(y))
        )
    shown = np.linspace(0, len(y) - 1, min(len(y), _MOST_POINTS)).round().astype(int)
    series = Series("", floats(x[shown]), floats(y[shown]))
    log = "log" in options and bool(number(as_array(workspace.evaluate(options["log"]))))
    undefined = any(map(math.isnan, series.y))
    return Chart(
        "bars" if call.function == "bars" else "line",
        _name(call.arguments[-1]),
        (series,),
        x_label=_name(call.arguments[0]) if given else "",
        log=log,
        caption=tr("Some values overflow or are undefined.") if undefined else "",
    )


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


def _name(node: Node) -> str:
    return node.name.replace("_", " ") if isinstance(node, Name) else ""


def _wrong_arguments(call: Call, usage: str) -> ExpressionError:
    cause = tr("'{name}' got the wrong arguments.", name=call.function)
    return ExpressionError(f"{cause} {tr('Write {usage}.', usage=usage)}")


PLOTS: dict[str, Callable[[Call, Workspace], Chart]] = {
    "hist": _hist,
    "line": _points,
    "bars": _points,
}
