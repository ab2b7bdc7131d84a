"""A histogram of drawn weights, for the experiments that show one."""

import math

from initquiz.lab.chart import Marker, Series
from initquiz.lab.limits import Array
from initquiz.lab.neural.theory import weight_cdf
from initquiz.lab.series import histogram

# More draws than this would show nothing new.
MOST_DRAWN = 500_000

_STDS_SHOWN = 3.5


def weight_histogram(label: str, weights: Array, distribution: str, std: float) -> Series:
    span = (-_STDS_SHOWN * std, _STDS_SHOWN * std)
    return histogram(label, weights, weight_cdf(distribution, std), span)


def spread_marks(distribution: str, std: float) -> tuple[Marker, ...]:
    symbol, distance = ("σ", std) if distribution == "normal" else ("B", math.sqrt(3) * std)
    return Marker(f"-{symbol}", -distance), Marker(symbol, distance)
