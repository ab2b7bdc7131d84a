"""What a chart shows, in plain floats, so that importing it does not load numpy."""

from typing import Literal, NamedTuple

Kind = Literal["line", "bars", "hist"]
Role = Literal["sample", "right", "yours"]


class Series(NamedTuple):
    """One curve, set of bars or histogram. A value that overflowed is infinite or NaN."""

    label: str
    x: tuple[float, ...]
    y: tuple[float, ...]
    # What theory predicts at each x, if it predicts anything.
    theory: tuple[float, ...] = ()
    role: Role = "sample"
    # In a histogram, x holds the centres of the bins and y each one's share of the values.
    # The width is 0 if all values are equal.
    bin_width: float = 0.0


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
    # The index of the one series that is drawn when two answers are compared.
    subject: int = 0
