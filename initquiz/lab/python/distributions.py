"""Whether two lines draw alike. Each is given as its results, along a first axis.

Every limit grows with what chance can do, so that few or dependent draws fail nobody.
"""

import math
from collections.abc import Iterator

import numpy as np

from initquiz.expr.spelling import rounded
from initquiz.lab.limits import Array
from initquiz.language import tr

TOLERANCE = 0.03  # Of the spread, and of the mean in stds.

# In stds, between matching quantiles. A normal lies 0.15 from a uniform, and 0.05 from a normal
# that is cut at two stds.
_FORM_TOLERANCE = 0.015
_ENTRY_TOLERANCE = 0.01  # A squared distance, in variances.
_DEPENDENCE_TOLERANCE = 0.1
_STANDARD_ERRORS = 5 * math.sqrt(2)  # Five, for a difference between two measurements.
_GROUPS = 32
_QUANTILES = 10_000
_ROUNDING = 1e-6


def difference(answer: Array, given: Array) -> str:
    """The first thing in which `given` differs, as a sentence. Empty if there is none."""
    runs = min(len(answer), len(given))
    answer, given = answer[:runs], given[:runs]
    chance = _STANDARD_ERRORS * _standard_error(answer)
    tests = (_repetition, _moments, _form, _spreads, _entries, _neighbours, _form_of_the_noise)
    return next((found for test in tests for found in test(answer, given, chance)), "")


def _repetition(answer: Array, given: Array, _chance: float) -> Iterator[str]:
    """Units that start alike stay alike, which matters more than any other fault."""
    axes = _axes(answer)[1:]
    constant = [axis for axis in axes if _is_constant(given, axis)]
    should_vary = [axis for axis in constant if not _is_constant(answer, axis)]
    if should_vary and constant == axes:
        yield tr("All its entries are equal. Each needs a draw of its own.")
    for axis in should_vary:
        yield tr("It repeats along axis {axis}. Each entry needs a draw of its own.", axis=axis - 1)


def _moments(answer: Array, given: Array, chance: float) -> Iterator[str]:
    mean, std, limit = float(answer.mean()), float(answer.std()), max(TOLERANCE, chance)
    scale, found = _scale(answer), float(given.std())
    if not _is_near(std / scale, found / scale, limit):
        # The third digit is partly chance, so it is given only if it is needed.
        digits = 3 if _is_near(std / scale, found / scale, 0.2) else 2
        yield tr("The std should be about {std}.", std=rounded(std, digits))
    if abs(given.mean() - mean) > limit * scale:
        yield tr(
            "Its mean is {found}, and should be about {wanted}.",
            found=rounded(float(given.mean()), 3),
            wanted=rounded(0 if abs(mean) < chance * std else mean, 3),
        )


def _form(answer: Array, given: Array, chance: float) -> Iterator[str]:
    if _distance_in_form(answer, given) <= _FORM_TOLERANCE + chance:
        return
    wanted, found = _name_of_form(answer), _name_of_form(given)
    if not wanted or wanted == found:
        yield tr("What it draws has another distribution.")
    elif found:
        yield tr("Its distribution is {found}, and should be {wanted}.", found=found, wanted=wanted)
    else:
        yield tr("Its distribution should be {wanted}.", wanted=wanted)


def _spreads(answer: Array, given: Array, chance: float) -> Iterator[str]:
    scale = _scale(answer)
    for axis in reversed(_axes(answer)):
        wanted, found = _spread_along(answer, axis), _spread_along(given, axis)
        if _is_near(wanted / scale, found / scale, TOLERANCE + chance):
            continue
        stds = {
            "found": rounded(found, 3),
            "wanted": rounded(wanted * (wanted > _ROUNDING * scale), 3),
        }
        if axis == 0:
            yield tr("From run to run its std is {found}, and should be about {wanted}.", **stds)
        else:
            yield tr(
                "Along axis {axis} its std is {found}, and should be about {wanted}.",
                axis=axis - 1,
                **stds,
            )


def _entries(answer: Array, given: Array, chance: float) -> Iterator[str]:
    """Matching entries must have the same expected value, and the same expected size."""
    mean, half = answer.mean(), len(answer) // 2
    for gap in (answer - given, np.abs(answer - mean) - np.abs(given - mean)):
        # Chance cancels in the product of two halves, and a real gap does not.
        square = np.mean(gap[:half].mean(axis=0) * gap[half:].mean(axis=0))
        if square > (_ENTRY_TOLERANCE + chance) * _scale(answer) ** 2:
            yield tr("The values are right as a whole, but not entry by entry.")


def _neighbours(answer: Array, given: Array, chance: float) -> Iterator[str]:
    """Finds one dropout mask that serves a whole batch."""
    wanted, found = _unit_noise(answer), _unit_noise(given)
    for axis in _axes(answer)[1:]:
        excess = _dependence(found, axis) - _dependence(wanted, axis)
        if excess > _DEPENDENCE_TOLERANCE + chance:
            yield tr("Along axis {axis} its entries share their draws.", axis=axis - 1)
        if -excess > _DEPENDENCE_TOLERANCE + chance:
            yield tr("Along axis {axis} its entries should share their draws.", axis=axis - 1)


def _form_of_the_noise(answer: Array, given: Array, chance: float) -> Iterator[str]:
    """Noise that is added to a sample hardly shows in the form of the sum."""
    if _ROUNDING < _spread_along(answer, 0) / _scale(answer) < 0.9:
        yield from _form(_noise(answer), _noise(given), chance)


def _standard_error(results: Array) -> float:
    """Of a measurement, in stds. It is larger if the entries of a result depend on each other."""
    noise = _standardized(_noise(results)).reshape(len(results), -1)
    groups = np.array_split(noise, min(len(noise), _GROUPS))
    moments = np.array([(group.mean(), np.square(group).mean() / 2) for group in groups])
    between_groups = moments.std(axis=0, ddof=1).max() / math.sqrt(len(groups))
    return max(float(between_groups), 1 / math.sqrt(results.size))


def _noise(results: Array) -> Array:
    """Without what all the runs share."""
    return np.asarray(results - results.mean(axis=0))


def _standardized(values: Array) -> Array:
    return np.asarray((values - values.mean()) / (values.std() or 1.0))


def _spread_along(results: Array, axis: int) -> float:
    return math.sqrt(results.var(axis=axis, ddof=1).mean())


def _is_near(wanted: float, found: float, tolerance: float) -> bool:
    if min(wanted, found) < _ROUNDING:
        return max(wanted, found) < _ROUNDING
    # The second form is the wider one only where chance is large.
    return abs(found / wanted - 1) <= tolerance or abs(math.log(found / wanted)) <= tolerance


def _axes(results: Array) -> list[int]:
    """Those with several entries. The first is that of the runs."""
    return [axis for axis, size in enumerate(results.shape) if size > 1]


def _scale(results: Array) -> float:
    size = float(np.abs(results.flat[0]))
    return float(std) if (std := results.std()) > _ROUNDING**2 * size else size or 1.0


def _is_constant(results: Array, axis: int) -> bool:
    return bool(np.ptp(results, axis=axis).max() <= _ROUNDING * np.ptp(results))


def _unit_noise(results: Array) -> Array:
    """Each entry has a std of 1 over the runs, unless it never changes."""
    noise = _noise(results)
    stds = noise.std(axis=0)
    return np.asarray(noise / np.where(stds > _ROUNDING * _scale(results), stds, np.inf))


def _dependence(unit_noise: Array, axis: int) -> float:
    """The mean squared correlation between neighbours."""
    rows = np.moveaxis(unit_noise, axis, 1)
    return float(np.mean(np.square((rows[:, 1:] * rows[:, :-1]).mean(axis=0))))


def _distance_in_form(one: Array, other: Array) -> float:
    return float(np.abs(_quantiles(one) - _quantiles(other)).mean())


def _quantiles(values: Array) -> Array:
    places = (np.arange(_QUANTILES) + 0.5) * values.size / _QUANTILES
    return np.asarray(np.sort(_standardized(values), axis=None)[places.astype(int)])


def _name_of_form(values: Array) -> str:
    rng = np.random.default_rng(0)
    known = {
        tr("normal"): rng.standard_normal(5 * _QUANTILES),
        tr("uniform"): rng.random(5 * _QUANTILES),
    }
    limit = 2 * _FORM_TOLERANCE + 1 / math.sqrt(values.size)
    return next(
        (name for name, like in known.items() if _distance_in_form(values, like) < limit), ""
    )
