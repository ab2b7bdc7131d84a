"""What a chart shows, in plain floats, so that importing it does not load numpy."""

import math
from string import ascii_uppercase
from typing import Literal, NamedTuple

Kind = Literal["line", "bars", "hist", "scatter", "box"]
Role = Literal["sample", "right", "yours", "pinned"]

# Past this, the distance between two values may itself overflow.
LARGEST_DRAWN = 1e300


class Series(NamedTuple):
    """One curve, set of bars or points, histogram or box. An overflow is infinite or NaN."""

    label: str
    x: tuple[float, ...]
    y: tuple[float, ...]
    # What theory predicts at each x, if it predicts anything.
    theory: tuple[float, ...] = ()
    role: Role = "sample"
    # In a histogram, x holds the centres of the bins and y each one's share of the values.
    # The width is 0 if all values are equal.
    bin_width: float = 0.0
    # In a box, y holds the end of a whisker, the three quartiles and the end of the other whisker.
    outliers: tuple[float, ...] = ()


class Marker(NamedTuple):
    """A named place on a histogram's axis."""

    label: str
    x: float


class Chart(NamedTuple):
    kind: Kind
    title: str
    series: tuple[Series, ...]
    x_label: str = ""
    log: bool = False
    # One name for each bar, where bars are not numbered.
    names: tuple[str, ...] = ()
    marks: tuple[Marker, ...] = ()
    # What the picture cannot show, such as an overflow.
    caption: str = ""
    # The index of the one series that is drawn when two answers are compared, or that is pinned.
    subject: int = 0
    y_label: str = ""
    # Whether values are only read off its axes, and never written beside their bars.
    is_bare: bool = False

    @property
    def is_empty(self) -> bool:
        """Whether no value has a place on its axes."""
        values = (y for series in self.series for y in series.y)
        return not any(math.isfinite(y) and (y > 0 or not self.log) for y in values)

    def bare(self) -> "Chart":
        """Only its data and its axes, as a question shows it. Letters replace the series' names."""
        is_lettered = len(self.series) > 1 and any(series.label for series in self.series)
        series = tuple(
            each._replace(label=letter_for(place) if is_lettered else "", theory=())
            for place, each in enumerate(self.series)
        )
        return self._replace(title="", series=series, marks=(), caption="", subject=0, is_bare=True)


def letter_for(place: int) -> str:
    """A to Z, and then AA, BB and so on."""
    rounds, letter = divmod(place, len(ascii_uppercase))
    return ascii_uppercase[letter] * (rounds + 1)
