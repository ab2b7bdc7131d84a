"""The lab. All of its state is in the address, so a setting can be bookmarked."""

from collections.abc import Mapping
from functools import cache, partial
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, urlencode

from starlette.responses import Response

from initquiz.cards.seeds import fresh_seed
from initquiz.cards.working import Working
from initquiz.charts.svg.inline import to_inline
from initquiz.errors import UserError
from initquiz.lab.arguments import Argument, Choice, Real
from initquiz.lab.catalogue import find_experiment, load_experiments, spelled_plainly
from initquiz.lab.experiment import Experiment, Settings
from initquiz.lab.pins import Pin
from initquiz.language import tr
from initquiz.study.card_experiment import CardExperiment, card_experiment
from initquiz.web.computing import Job, job
from initquiz.web.rendering import render
from initquiz.web.routing import PRACTICE, Pages
from initquiz.web.visit import Visit, go_to
from initquiz.web.visitors import is_token

pages = Pages(PRACTICE)

# These stand beside the arguments in a query, so no argument can have such a name.
_SEED, _PIN, _CHANGED, _DO = "-seed", "-pin", "-changed", "-do"

Source = str | Working  # An experiment's name, or the card whose chart it is.


class _Run(NamedTuple):
    given: Settings
    seed: int


class _Control(NamedTuple):
    argument: Argument
    value: str
    is_idle: bool
    steps: list[tuple[str, str]]  # Each as it is sent, and as it is shown.
    slider: int | None  # The nearest step, if it is a number.
    is_choice: bool


@pages.get("/lab")
def first(visit: Visit) -> Response:
    """A lesson names its experiment as `signal scheme=he depth=20`."""
    name, *assignments = visit.text("open").split() or [next(iter(_experiments()))]
    experiment = find_experiment(name)
    run = _Run(experiment.parse(assignments), 0)
    return go_to(f"/lab/{spelled_plainly(name)}?{_query(experiment, run)}")


@pages.get("/lab/{name}")
def show(visit: Visit) -> Response:
    name = visit.request.path_params["name"]
    if is_token(name) and visit.visitor.shown(name) is None:
        visit.tell(tr("That card is no longer open, so here is the lab without it."))
        return go_to("/lab")
    source, here = _source(visit), visit.request.url.path
    experiment = _experiment(source)
    run, pin, command = _run(experiment, dict(visit.form)), visit.text(_PIN), visit.text(_DO)
    if command:
        pin = {"pin": _query(experiment, run), "unpin": ""}.get(command, pin)
        run = run._replace(seed=fresh_seed()) if command == "resample" else run
        return go_to(f"{here}?{_query(experiment, run, pin)}")
    controls = _controls(experiment, run.given)
    return visit.page(
        "lab.html",
        experiments=_experiments(),
        experiment=experiment,
        card=source if isinstance(source, Working) else None,
        is_in_a_round=visit.learner.is_in_a_round,
        address=here,
        query=_query(experiment, run, pin),
        controls=controls,
        layout=_layout(controls),
        seed=run.seed,
        pin=pin,
    )


@pages.get("/lab/{name}/result")
def result(visit: Visit) -> Job:
    return job(partial(_result, _source(visit), dict(visit.form)))


def _result(source: Source, query: Mapping[str, str]) -> str:
    experiment = _experiment(source)
    run = _run(experiment, query)
    outcome = experiment.run(*run)
    chart, legend = outcome.chart, ""
    if pinned := query.get(_PIN) and _run(experiment, dict(parse_qsl(query[_PIN]))):
        pin = Pin(experiment.run(*pinned).chart, *pinned)
        if pin.chart.series:
            chart, legend = pin.added_to(chart), pin.legend(experiment, *run, chart)
    layout = _layout(_controls(experiment, run.given))
    return render(
        "result.html", chart=to_inline(chart), legend=legend, notice=outcome.notice, layout=layout
    )


@cache
def _experiments() -> dict[str, Experiment]:
    return load_experiments()[0]


def _source(visit: Visit) -> Source:
    name = visit.request.path_params["name"]
    if isinstance(card := visit.visitor.shown(name), Working):
        return card
    if name not in _experiments():
        raise UserError(tr("{name!r} is no experiment.", name=name))
    return str(name)


def _experiment(source: Source) -> Experiment:
    return card_experiment(source) if isinstance(source, Working) else find_experiment(source)


def _run(experiment: Experiment, query: Mapping[str, str]) -> _Run:
    given: dict[str, Any] = dict(experiment.start) if isinstance(experiment, CardExperiment) else {}
    for each in experiment.arguments:
        # A value is shown rounded, and stays exact for as long as it is left alone.
        if (typed := query.get(each.name)) and typed != each.show(
            given.get(each.name, each.default)
        ):
            given[each.name] = (
                None if each.default is None and typed == each.show(None) else each.parse(typed)
            )
    if (changed := query.get(_CHANGED)) in given:
        given = experiment.with_value(given, changed, given[changed])
    elif changed:
        given = experiment.with_value(given, changed, experiment.argument(changed).default)
    seed = query.get(_SEED, "")
    return _Run(given, int(seed[:10]) if seed.isdecimal() else 0)


def _query(experiment: Experiment, run: _Run, pin: str = "") -> str:
    values = {name: experiment.argument(name).show(value) for name, value in run.given.items()}
    return urlencode({**values, _SEED: run.seed, **({_PIN: pin} if pin else {})})


def _controls(experiment: Experiment, given: Settings) -> list[_Control]:
    idle = experiment.overridden(given)
    return [
        _control(each, given.get(each.name, each.default), is_idle=each.name in idle)
        for each in experiment.controls(given)
    ]


def _control(argument: Argument, value: Any, *, is_idle: bool) -> _Control:
    steps, slider = list(argument.steps), None
    if isinstance(argument, Real):
        numbers = sorted(step for step in steps if isinstance(step, int | float))
        wanted = numbers[len(numbers) // 2] if value is None else value
        steps, slider = (
            [*numbers],
            min(range(len(numbers)), key=lambda at: abs(numbers[at] - wanted)),
        )
    elif argument.default is None:
        steps.insert(0, None)
    shown = [(argument.show(step), argument.describe(step)) for step in steps]
    return _Control(
        argument, argument.show(value), is_idle, shown, slider, isinstance(argument, Choice)
    )


def _layout(controls: list[_Control]) -> str:
    """When it changes, the page needs other controls."""
    return " ".join(control.argument.name + "!" * control.is_idle for control in controls)
