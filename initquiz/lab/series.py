"""Arrays to the series of a chart."""

import math
from collections.abc import Callable, Iterable

import numpy as np

from initquiz.lab.chart import LARGEST_DRAWN, Series
from initquiz.lab.limits import Array

_BINS = 41
_MOST_WHOLE_BINS = 64
_LARGEST_WHOLE = 1e15
_WHISKER_REACH = 1.5  # In lengths of the box, as Tukey drew it.
_MOST_OUTLIERS = 200


def floats(values: Iterable[float]) -> tuple[float, ...]:
    return tuple(map(float, values))


def thinned(values: Array, most: int) -> Array:
    """At most `most` of them, evenly spread, with the first and the last."""
    places = np.linspace(0, len(values) - 1, min(len(values), most)).round()
    return np.asarray(values[places.astype(int)])


def curve(
    label: str, y: Iterable[float], theory: Iterable[float] = (), *, first: int = 0
) -> Series:
    """Values at 0, 1, 2 and so on, or from another `first` place."""
    heights = floats(y)
    return Series(label, floats(range(first, first + len(heights))), heights, floats(theory))


def box(label: str, values: Array) -> Series:
    """The quartiles, whiskers to the furthest values within reach of them, and the rest."""
    kept = values[np.abs(values) < LARGEST_DRAWN]
    if not kept.size:
        return Series(label, (), ())
    lower, median, upper = np.quantile(kept, [0.25, 0.5, 0.75])
    reach = _WHISKER_REACH * (upper - lower)
    is_near = (kept >= lower - reach) & (kept <= upper + reach)
    low, high = kept[is_near].min(initial=lower), kept[is_near].max(initial=upper)
    outliers = thinned(np.unique(kept[~is_near]), _MOST_OUTLIERS)
    return Series(label, (), floats([low, lower, median, upper, high]), outliers=floats(outliers))


def histogram(
    label: str,
    values: Array,
    cdf: Callable[[float], float] | None = None,
    span: tuple[float, float] | None = None,
) -> Series:
    """The share of `values` in each bin. `cdf` is theory's share of values up to a number."""
    kept = values[np.abs(values) < LARGEST_DRAWN]
    if not kept.size:
        return Series(label, (), ())
    low, high = span or (float(kept.min()), float(kept.max()))
    if not (high - low) / _BINS:
        return Series(label, (low,), (kept.size / values.size,))
    if span is None and max(-low, high) < _LARGEST_WHOLE and np.all(kept == np.floor(kept)):
        width = float(math.ceil((high - low + 1) / _MOST_WHOLE_BINS))
        bins = math.ceil((high - low + 1) / width)
        low -= 0.5
    else:
        bins, width = _BINS, (high - low) / _BINS
        kept = kept[(kept >= low) & (kept <= high)]
    places = np.minimum((kept - low) / width, bins - 1).astype(int)
    shares = np.bincount(places, minlength=bins) / values.size
    edges = low + width * np.arange(bins + 1)
    theory = np.diff([cdf(float(edge)) for edge in edges]) if cdf else ()
    centres = floats(edges[:-1] + width / 2)
    return Series(label, centres, floats(shares), floats(theory), bin_width=width)
