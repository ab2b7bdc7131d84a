"""Whether one line of code gives what another does."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np

from initquiz.expr.spelling import rounded
from initquiz.expr.values import Value
from initquiz.lab.arrays.workspace import Samples, seed_for
from initquiz.lab.limits import Array, calm_numpy
from initquiz.lab.python import distributions
from initquiz.lab.python.runs import Scope, result_of, results_of
from initquiz.lab.python.syntax import Line
from initquiz.language import tr

AGREEMENT = 1e-6
DRAWS_OF_THE_SAMPLES = 5

_ROUNDING = 1e-12  # What is left of a zero, such as the mean of centred values.


class Outcome:
    """What a line gives with one variant's values. Raises ExpressionError if it fails."""

    def __init__(
        self, line: Line, samples: Samples, values: Mapping[str, Value], seed: int, stream: str = ""
    ) -> None:
        """Lines that are compared need a `stream` each, so that their draws are independent."""
        self._line, self._samples, self._values, self._stream = line, samples, values, stream
        self._scope = Scope(samples, values, seed, line.names)
        self.array, self.is_drawn = result_of(line, self._scope)

    @cached_property
    def runs(self) -> Array:
        """Along a new first axis."""
        return results_of(self._line, self._scope, self.array.shape, self._stream)

    @cached_property
    def for_each_draw(self) -> list[Array]:
        """Of the samples. A line that draws is measured on the first alone."""
        if self.is_drawn or not any(name in self._line.names for name, _ in self._samples):
            return [self.array] * (1 if self.is_drawn else DRAWS_OF_THE_SAMPLES)
        seeds = (seed_for(self._scope.seed, str(draw)) for draw in range(1, DRAWS_OF_THE_SAMPLES))
        scopes = (Scope(self._samples, self._values, seed, self._line.names) for seed in seeds)
        return [self.array, *(result_of(self._line, scope).array for scope in scopes)]

    @property
    def measurement(self) -> str:
        """As a sentence."""
        values = self.runs if self.is_drawn else self.for_each_draw[0]
        if not self.array.ndim and not self.is_drawn:
            return tr("numpy gives {value}.", value=rounded(float(values), 7))
        with calm_numpy():
            std = rounded(float(values.std()), 3) if values.size else "0"
        return tr("numpy measured shape {shape} and std {std}.", shape=self.array.shape, std=std)


def difference(answer: Outcome, given: Outcome) -> str:
    """The first thing in which `given` differs, as a sentence. Empty if there is none."""
    if given.array.shape != answer.array.shape:
        if not answer.array.ndim:
            return tr("It should be a single number.")
        return tr("The shape should be {shape}.", shape=answer.array.shape)
    with calm_numpy():
        if not answer.is_drawn:
            return _difference_in_values(answer, given)
        if not given.is_drawn:
            return tr("It draws nothing, and should be random.")
        if not (np.isfinite(given.runs).all() and np.isfinite(answer.runs).all()):
            return tr("Some values overflow or are undefined.")
        return distributions.difference(answer.runs, given.runs) if answer.array.size else ""


def _difference_in_values(answer: Outcome, given: Outcome) -> str:
    if given.is_drawn and (given.runs != given.runs[0]).any():
        return tr("It is random, and should not be.")
    for draw, (wanted, found) in enumerate(
        zip(answer.for_each_draw, given.for_each_draw, strict=False)
    ):
        if wanted.shape != found.shape:
            return tr("The shape should be {shape}.", shape=wanted.shape)
        sizes = np.where(np.isfinite(wanted), np.abs(wanted), 0)
        margin = AGREEMENT * np.maximum(sizes, min(sizes.max(initial=0), 1)) + _ROUNDING
        if (agrees := (wanted == found) | (np.abs(found - wanted) <= margin)).all():
            continue
        place = np.unravel_index(agrees.argmin(), agrees.shape)
        entry = _other_entry(list(map(int, place)), float(wanted[place]), float(found[place]))
        return f"{tr('That is right, but not for other values.')} {entry}" if draw else entry
    return ""


def _other_entry(place: list[int], wanted: float, found: float) -> str:
    digits = next((n for n in range(3, 9) if rounded(wanted, n) != rounded(found, n)), 9)
    values = {"found": rounded(found, digits), "wanted": rounded(wanted, digits)}
    if not place:
        return tr("It gives {found}, and should give {wanted}.", **values)
    return tr("At {place} it has {found}, and should have {wanted}.", place=place, **values)
