"""The weights of embedded answers, which Moodle takes only as whole numbers."""

from collections.abc import Sequence
from fractions import Fraction
from math import gcd, isclose, lcm
from typing import NamedTuple

MOST_POINTS = 99_999  # Moodle's import stops at a value that does not fit its column.

_MOST_WHEN_SCALED = 1000


class Weights(NamedTuple):
    each: list[int]
    per_point: float
    are_rounded: bool = False


def weights_for(points: Sequence[float]) -> Weights:
    """The points themselves if they are whole, else the least weights in the same proportions."""
    shares = [Fraction(each).limit_denominator(MOST_POINTS) for each in points]
    if all(map(isclose, shares, points)):
        if all(share.denominator == 1 for share in shares) and sum(shares) <= MOST_POINTS:
            return Weights(list(map(int, shares)), 1.0)
        scale = Fraction(lcm(*(s.denominator for s in shares)), gcd(*(s.numerator for s in shares)))
        if sum(shares) * scale <= max(_MOST_WHEN_SCALED, 2 * len(shares)):
            return Weights([int(share * scale) for share in shares], float(scale))
    per_point = _MOST_WHEN_SCALED / sum(points)
    return Weights([max(round(each * per_point), 1) for each in points], per_point, True)
