"""Where a curve's markers go. A marker fills a cell, and a curve has four heights within one."""

import math
from collections.abc import Sequence
from itertools import pairwise

from initquiz.charts.axes import cell_at
from initquiz.charts.terminal.canvas import Point

# Closer markers would hide the curve, and further ones would leave it unnamed.
_LEAST_COLUMNS = 5
_MOST_COLUMNS = 15
_FEWEST_GAPS = 3
_MOST_STARTS = 12


def marked_places(points: Sequence[Point]) -> list[int]:
    """Every so many points. Of all such choices, the one nearest to the middles of its rows."""
    places = [place for place, (_, y) in enumerate(points) if math.isfinite(y)]
    length = sum(abs(points[b][0] - points[a][0]) for a, b in pairwise(places))
    if length < _LEAST_COLUMNS:
        return places[-1:]
    columns_each = length / (len(places) - 1)
    shortest = math.ceil(_LEAST_COLUMNS / columns_each - 1e-9)
    longest = min(math.floor(_MOST_COLUMNS / columns_each), (len(places) - 1) // _FEWEST_GAPS)
    choices = [
        places[start::stride]
        for stride in range(shortest, max(longest, shortest) + 1)
        for start in range(0, stride, 1 + stride // _MOST_STARTS)
    ]

    def worst_miss(choice: list[int]) -> int:
        """In dots, of which a row has four."""
        return max(round(4 * abs(_to_the_middle(points[place]))) for place in choice)

    return min(choices, key=lambda choice: (worst_miss(choice), -len(choice)))


def bends(points: Sequence[Point], marked: Sequence[int]) -> list[float]:
    """How far up each point moves, for the curve to run gently through the middle of each marker.

    That is half a row at most. Unbent, a curve could pass along a marker's edge.
    """
    if not marked:
        return [0.0] * len(points)
    shifts = [_to_the_middle(points[marked[0]])] * marked[0]
    for start, end in pairwise(marked):
        first, last = _to_the_middle(points[start]), _to_the_middle(points[end])
        shifts += [first + (last - first) * step / (end - start) for step in range(end - start)]
    shifts += [_to_the_middle(points[marked[-1]])] * (len(points) - marked[-1])
    # No point leaves its own row, which is where its value is read.
    return [_within_its_row(point, shift) for point, shift in zip(points, shifts, strict=True)]


def _to_the_middle(point: Point) -> float:
    return cell_at(point[1]) - point[1]


def _within_its_row(point: Point, shift: float) -> float:
    if not math.isfinite(point[1]):
        return 0.0
    middle = _to_the_middle(point)
    return min(max(shift, middle - 0.49), middle + 0.49)
