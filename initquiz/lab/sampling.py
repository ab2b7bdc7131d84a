"""A card's lines that need numpy, run with the question's own values."""

import math
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from initquiz.errors import UserError, did_you_mean
from initquiz.expr.spelling import spell
from initquiz.expr.tree import Call, ExpressionError, Name, Node, Number
from initquiz.expr.values import (
    MAX_ENTRIES,
    Value,
    as_prose,
    spell_shape,
    too_many_entries,
    with_each,
)
from initquiz.lab.arguments import Choice, Setting
from initquiz.lab.arrays.calls import Operand, as_array
from initquiz.lab.arrays.stable_generator import StableGenerator
from initquiz.lab.arrays.workspace import Samples, Values, Workspace, names_behind, seed_for
from initquiz.lab.catalogue import experiment_names, find_experiment, spelled_plainly
from initquiz.lab.chart import Chart, Role, Series
from initquiz.lab.experiment import Experiment, Result, Settings
from initquiz.lab.limits import MAX_WORK_FOR_A_VALUE, Array, NegativeSpreadError, calm_numpy
from initquiz.lab.plots import PLOTS
from initquiz.language import tr


def computed(expression: Node, values: Mapping[str, Value]) -> Value:
    """The finite value of an expression that draws nothing."""
    workspace = Workspace((), values, 0, MAX_WORK_FOR_A_VALUE, hides_noise=True)
    with calm_numpy():
        return _checked(workspace.evaluate(expression), expression)


def drawn(expression: Node, values: Mapping[str, Value], seed: str) -> Value:
    """The same for one that draws. A seed gives one result everywhere, and in every release."""
    workspace = Workspace((), values, 0, MAX_WORK_FOR_A_VALUE, StableGenerator(seed))
    with calm_numpy():
        value = _checked(workspace.evaluate(expression), expression)
    # The last digits of a logarithm or a matrix product differ between machines.
    return with_each(lambda entry: entry if entry.is_integer() else float(f"{entry:.11g}"), value)


def _checked(operand: Operand, expression: Node) -> Value:
    if isinstance(operand, str):
        return operand
    result = as_array(operand)
    if result.size > MAX_ENTRIES:
        raise too_many_entries(result.shape)
    if not np.isfinite(result).all():
        raise ExpressionError(tr("{expression} has no real value.", expression=spell(expression)))
    return _frozen((result + 0.0).tolist())  # Adding zero turns -0.0 into 0.0.


def _frozen(nested: Any) -> Value:
    return tuple(map(_frozen, nested)) if isinstance(nested, list) else float(nested)


def measure(samples: Samples, expression: Node, values: Values, seed: int) -> float:
    """The finite number that the experiment in `expression` finds."""
    with calm_numpy():
        result = as_array(Workspace(samples, values, seed).evaluate(expression))
    if result.size != 1:
        raise ExpressionError(
            tr(
                "The result is an array of {shape}, and no single number. Try mean(…) or rms(…).",
                shape=spell_shape(result.shape),
            )
        )
    if not math.isfinite(result.item()):
        raise ExpressionError(tr("The result overflows or is undefined. Check the samples."))
    return float(result.item())


def demo(
    samples: Samples,
    call: Node,
    values: Values,
    seed: int,
    *,
    yours: Value | Array | None = None,
) -> Chart:
    """The chart of `call`. If it depends on `answer`, `yours` is drawn too, from the same draws."""
    return demo_result(samples, call, values, seed, yours=yours, changed={}).chart


def demo_result(
    samples: Samples,
    call: Node,
    values: Values,
    seed: int,
    *,
    yours: Value | Array | None,
    changed: Settings,
) -> Result:
    """The same with what to notice. The `changed` arguments of an experiment replace the call's."""
    try:
        result = _result(samples, call, values, seed, changed)
    except NegativeSpreadError as error:
        return _of_chart(Chart("line", "", (), caption=str(error)))
    if yours is None or "answer" not in names_behind(call, samples):
        return result
    answer = values["answer"]
    label = tr("Answer") if isinstance(answer, np.ndarray) else as_prose(answer)
    chart = result.chart._replace(series=_subject(result.chart, label, "right"), subject=0)
    try:
        other = _result(samples, call, {**values, "answer": yours}, seed, changed)
    except ExpressionError as error:
        caption = tr("Yours is not drawn. {problem}", problem=error)
        return result._replace(chart=chart._replace(caption=caption))
    both = chart.series + _subject(other.chart, tr("yours"), "yours")
    chart = chart._replace(series=both, caption=other.chart.caption or chart.caption)
    notice = other.notice and tr("With your answer: {notice}", notice=other.notice)
    return other._replace(chart=chart, notice=notice)


def demo_settings(
    call: Node, values: Values, samples: Samples = (), seed: int = 0
) -> tuple[str, dict[str, Setting]] | None:
    """The experiment and the arguments that open this demo in the lab, if it is an experiment.

    An argument that cannot be worked out, say for want of its sample, is left to its default.
    """
    if not isinstance(call, Call) or call.function in PLOTS:
        return None
    experiment = _experiment(call)
    workspace = Workspace(samples, values, seed)
    settings = {}
    for name, node in call.keywords:
        with suppress(ExpressionError), calm_numpy():
            settings[name] = _setting(experiment, name, node, workspace)
    return spelled_plainly(call.function), settings


def _subject(chart: Chart, label: str, role: Role) -> tuple[Series, ...]:
    return (chart.series[chart.subject]._replace(label=label, role=role),) if chart.series else ()


def _of_chart(chart: Chart) -> Result:
    return Result(chart, "", {}, {})


def _result(samples: Samples, call: Node, values: Values, seed: int, changed: Settings) -> Result:
    if not isinstance(call, Call):
        raise _no_chart(spell(call))
    workspace = Workspace(samples, values, seed)
    with calm_numpy():
        if call.function in PLOTS:
            return _of_chart(PLOTS[call.function](call, workspace))
        experiment = _experiment(call)
        given = {name: _setting(experiment, name, node, workspace) for name, node in call.keywords}
    given |= changed
    workspace.budget.spend(experiment.work(experiment.complete(given)))
    return experiment.run(given, seed_for(seed, ""))


def _experiment(call: Call) -> Experiment:
    if spelled_plainly(call.function) not in experiment_names():
        raise _no_chart(call.function)
    if call.arguments:
        raise ExpressionError(
            tr("Name each argument of '{name}', as in depth=10.", name=call.function)
        )
    try:
        return find_experiment(call.function)
    except UserError as error:
        raise ExpressionError(str(error)) from None


def _setting(experiment: Experiment, name: str, node: Node, workspace: Workspace) -> Setting:
    argument = experiment.argument(name)
    if isinstance(argument, Choice):
        if isinstance(node, Name | Number):
            return argument.check(workspace.word_for(spell(node)))
        return argument.check(workspace.evaluate(node, argument.spellings))
    value = as_array(workspace.evaluate(node))
    return argument.check(tuple(value.ravel().tolist()) if value.ndim else float(value))


def _no_chart(name: str) -> ExpressionError:
    known = [*PLOTS, *(experiment.replace("-", "_") for experiment in experiment_names())]
    every = tr("Use {names} or an experiment.", names=", ".join(PLOTS))
    remedy = did_you_mean(name, known, otherwise=every)
    return ExpressionError(f"{tr('{name!r} is no chart.', name=name)} {remedy}")
