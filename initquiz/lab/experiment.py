"""What an experiment is: arguments in, a result out. Other packages build theirs from this."""

import inspect
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import permutations
from typing import Any, NamedTuple

from initquiz.errors import did_you_mean
from initquiz.expr.tree import ExpressionError
from initquiz.lab.arguments import Argument, Setting
from initquiz.lab.chart import Chart
from initquiz.lab.limits import MAX_WORK, calm_numpy
from initquiz.lab.series import floats
from initquiz.language import tr

Settings = Mapping[str, Any]


class Result(NamedTuple):
    chart: Chart
    # One sentence on what to notice.
    notice: str
    series: Mapping[str, Sequence[float]]
    values: Mapping[str, float]

    def as_json(self) -> dict[str, object]:
        """JSON has no infinity, so a value that overflowed becomes null."""
        return {
            "series": {name: [*map(_finite, values)] for name, values in self.series.items()},
            "values": {name: _finite(value) for name, value in self.values.items()},
            "notice": self.notice,
            "caption": self.chart.caption,
        }


def _finite(value: float) -> float | None:
    return value if math.isfinite(value) else None


@dataclass(frozen=True)
class Experiment:
    title: str  # It goes through `tr` where it is shown.
    arguments: tuple[Argument, ...]
    # It takes a seed, then every argument by name.
    report: Callable[..., Result]
    # The numpy that a learner may read.
    shown: tuple[Callable[..., object], ...]
    # The price of a run, in the units of `limits.MAX_WORK`.
    work: Callable[[Settings], float] = lambda settings: 0
    # Its place in the lab's list.
    order: int = 1000
    # False if every seed gives the same result.
    is_random: bool = True

    @property
    def source(self) -> str:
        return "\n\n".join(map(inspect.getsource, self.shown))

    def argument(self, name: str) -> Argument:
        known = {argument.name: argument for argument in self.arguments}
        if name in known:
            return known[name]
        listed = tr("Use {names}.", names=", ".join(known)) if known else ""
        remedy = did_you_mean(name, known, otherwise=listed)
        cause = tr("This experiment has no argument '{name}'.", name=name)
        raise ExpressionError(f"{cause} {remedy}".strip())

    def parse(self, assignments: Iterable[str]) -> dict[str, Setting]:
        """Read texts such as `depth=20` and `std=sqrt(2/512)`."""
        given = {}
        for assignment in assignments:
            name, equals, text = assignment.partition("=")
            if not equals:
                raise ExpressionError(tr("Write '{text}' as NAME=VALUE.", text=assignment))
            argument = self.argument(name.strip().lower().replace("-", "_"))
            given[argument.name] = argument.parse(text)
        return given

    def complete(self, given: Settings) -> dict[str, Setting]:
        """Every argument's value, checked alone and in combination."""
        settings = self._with_defaults({k: self.argument(k).check(v) for k, v in given.items()})
        for argument, other in permutations(self._in_force(settings), 2):
            if other.name in argument.overrides:
                raise ExpressionError(
                    tr("Give {one} or {other}, not both.", one=argument.name, other=other.name)
                )
        if self.work(settings) > MAX_WORK:
            raise ExpressionError(
                tr("Together these sizes are more than a second of work. Make one smaller.")
            )
        return settings

    def run(self, given: Settings | None = None, seed: int = 0) -> Result:
        settings = self.complete(given or {})
        with calm_numpy():
            result = self.report(seed % 2**32, **settings)
        # numpy's own numbers become plain ones, which json can write.
        return result._replace(
            series={name: floats(values) for name, values in result.series.items()},
            values={name: v if type(v) is int else float(v) for name, v in result.values.items()},
        )

    def controls(self, given: Settings) -> list[Argument]:
        """The arguments that are worth a control, given these settings."""
        settings = self._with_defaults(given)
        return [
            argument
            for argument in self.arguments
            if not argument.hidden or settings[argument.name] != argument.default
            if not argument.only_with or argument.only_with in settings.items()
        ]

    def overridden(self, given: Settings) -> set[str]:
        """The arguments that have no effect at present, as `scheme` has none beside `std`."""
        in_force = self._in_force(self._with_defaults(given))
        return {name for argument in in_force for name in argument.overrides}

    def stepped(self, given: Settings, name: str, direction: int) -> dict[str, Setting]:
        """The settings after one arrow key."""
        argument = self.argument(name)
        return self.with_value(
            given, name, argument.step(given.get(name, argument.default), direction)
        )

    def with_value(self, given: Settings, name: str, value: Setting) -> dict[str, Setting]:
        """Whatever overrode that argument gives way."""
        settings = self._with_defaults(given)
        argument = self.argument(name)
        for other in self._in_force(settings):
            if name in other.overrides or other.name in argument.overrides:
                settings[other.name] = None
        return settings | {name: value}

    def _with_defaults(self, given: Settings) -> dict[str, Setting]:
        return {each.name: given.get(each.name, each.default) for each in self.arguments}

    def _in_force(self, settings: Settings) -> list[Argument]:
        """The optional arguments that are set."""
        optional = (argument for argument in self.arguments if argument.default is None)
        return [argument for argument in optional if settings[argument.name] is not None]
