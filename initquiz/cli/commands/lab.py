from itertools import zip_longest
from typing import TYPE_CHECKING

import click

from initquiz.cli import options
from initquiz.cli.output import print_json, print_table, say, tell
from initquiz.cli.session import existing_library, has_screen
from initquiz.cli.studying import run_app, study_session
from initquiz.expr.spelling import rounded
from initquiz.lab.catalogue import experiment_names, find_experiment, load_experiments
from initquiz.language import tr

if TYPE_CHECKING:
    from initquiz.lab.experiment import Result


@click.command("lab", epilog="Example: initquiz lab signal scheme=xavier act=relu depth=20")
@click.argument(
    "experiment",
    required=False,
    shell_complete=lambda _ctx, _param, start: [
        n for n in experiment_names() if n.startswith(start)
    ],
)
@click.argument("assignments", nargs=-1, metavar="[NAME=VALUE]...")
@click.option(
    "--seed", type=int, default=0, show_default=True, help="Another seed, another sample."
)
@click.option("--list", "lists", is_flag=True, help="List the experiments and their arguments.")
@options.json_option
@options.lang_option
def command(
    experiment: str | None, assignments: tuple[str, ...], seed: int, lists: bool, as_json: bool
) -> None:
    """Open the lab, or print one experiment."""
    if experiment is None and has_screen() and not (lists or as_json):
        _open_lab()
        return
    with existing_library():  # For its language.
        if experiment is None:
            _print_catalogue(as_json)
            return
        found = find_experiment(experiment)
        result = found.run(found.parse(assignments), seed)
    if as_json:
        print_json(result.as_json())
    else:
        _print_result(result)


def _open_lab() -> None:
    from initquiz.tui.screens.lab import LabScreen

    with study_session() as library:
        run_app(library, LabScreen)


def _print_catalogue(as_json: bool) -> None:
    experiments, broken = load_experiments()
    defaults = {
        name: {argument.name: argument.show(argument.default) for argument in each.controls({})}
        for name, each in experiments.items()
    }
    if as_json:
        print_json(defaults)
    else:
        print_table(
            (name, tr(each.title), " ".join(f"{k}={v}" for k, v in defaults[name].items()))
            for name, each in experiments.items()
        )
    for message in broken:
        tell(message)


def _print_result(result: "Result") -> None:
    if result.series:
        columns = ([rounded(value) for value in values] for values in result.series.values())
        rows = enumerate(zip_longest(*columns, fillvalue=""))
        print_table([("#", *result.series), *((str(index), *cells) for index, cells in rows)])
        say()
    if result.values:
        print_table((name, rounded(value, 6)) for name, value in result.values.items())
        say()
    for sentence in filter(None, [result.notice, result.chart.caption]):
        say(sentence)
