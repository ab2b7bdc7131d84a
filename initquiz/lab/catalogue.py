"""Finds experiments: each file in `experiments/`, and each plug-in's entry point."""

import pkgutil
from collections.abc import Mapping
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from typing import TYPE_CHECKING

from initquiz.errors import UserError, did_you_mean
from initquiz.lab import experiments
from initquiz.language import tr

if TYPE_CHECKING:
    from initquiz.lab.experiment import Experiment

GROUP = "initquiz.experiments"


def spelled_plainly(name: str) -> str:
    """A deck writes ten_layers, since ten-layers would be a subtraction there."""
    return name.lower().replace("_", "-")


def experiment_names() -> list[str]:
    """Every experiment's name. This loads none of them, nor numpy."""
    return sorted(_entry_points())


def find_experiment(name: str) -> "Experiment":
    from initquiz.lab.experiment import Experiment

    entry = _entry_points().get(spelled_plainly(name))
    if entry is None:
        listed = tr("Use {names}.", names=", ".join(experiment_names()))
        remedy = did_you_mean(name, experiment_names(), otherwise=listed)
        raise UserError(f"{tr('{name!r} is no experiment.', name=name)} {remedy}")
    try:
        experiment = entry.load()
    except Exception as error:  # Another package's import may fail in any way.
        raise _broken(entry, f"{type(error).__name__}: {error}") from error
    if not isinstance(experiment, Experiment):
        raise _broken(entry, tr("It is no Experiment"))
    return experiment


def load_experiments() -> tuple[dict[str, "Experiment"], list[str]]:
    """The experiments in teaching order, and a message for each plug-in that is broken."""
    loaded, problems = {}, []
    for name in experiment_names():
        try:
            loaded[name] = find_experiment(name)
        except UserError as error:
            problems.append(str(error))
    return dict(sorted(loaded.items(), key=lambda item: item[1].order)), problems


@cache
def _entry_points() -> Mapping[str, EntryPoint]:
    built_in = (
        EntryPoint(module.name, f"{experiments.__name__}.{module.name}:EXPERIMENT", GROUP)
        for module in pkgutil.iter_modules(experiments.__path__)
    )
    # The built-in ones come last, so that no plug-in changes what the course's charts show.
    return {spelled_plainly(entry.name): entry for entry in (*entry_points(group=GROUP), *built_in)}


def _broken(entry: EntryPoint, cause: str) -> UserError:
    return UserError(
        tr(
            "The experiment '{name}' cannot be loaded from {place}. {cause}. "
            "Update or uninstall its package.",
            name=entry.name,
            place=entry.value,
            cause=cause,
        )
    )
