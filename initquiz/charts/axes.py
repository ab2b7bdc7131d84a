"""Where a number lies along an axis, and which numbers get a tick."""

import math
from collections.abc import Iterable, Iterator
from itertools import count, product
from typing import NamedTuple

# Past this, the distance between two values may itself overflow.
_LARGEST = 1e300
_SMALLEST_SPAN = 1e-290
# A steady signal should look steady, so a log axis never magnifies its noise.
_LEAST_DECADES = 1
_DECADE_STEPS = (1, 2, 3, 4, 5, 6, 10, 20, 25, 30, 50, 100, 200, 500, 1000)


class Axis(NamedTuple):
    """Positions count cells, from the centre of the first. They follow log10 on a log axis."""

    start: float
    per_cell: float
    cells: int
    ticks: dict[int, str]
    log: bool = False

    def position(self, value: float) -> float:
        """It is infinite for a value that no such axis can show."""
        return (_scaled(value, log=self.log) - self.start) / self.per_cell


def _scaled(value: float, *, log: bool) -> float:
    if not abs(value) < _LARGEST:
        return -math.inf if value < 0 else math.inf
    if log:
        return math.log10(value) if value > 0 else -math.inf
    return value


def short(value: float, digits: int = 6) -> str:
    """A number in few cells: 0.05, 2000, 1e-6."""
    if not math.isfinite(value):
        return "-∞" if value < 0 else "∞"
    if value == 0 or 1e-3 <= abs(value) < 999_999:
        return f"{float(f'{value:.{digits}g}') + 0.0:g}"
    mantissa, exponent = f"{value:.{digits - 1}e}".split("e")
    return f"{float(mantissa):g}e{int(exponent)}"


def extent(values: Iterable[float], *, log: bool = False) -> tuple[float, float]:
    """The range to show, which is never empty."""
    scaled = [place for value in values if math.isfinite(place := _scaled(value, log=log))]
    low, high = min(scaled, default=0), max(scaled, default=0)
    if log:
        margin = max(_LEAST_DECADES - (high - low), 0) / 2
    elif high - low <= max(1e-4 * abs(high), _SMALLEST_SPAN):
        margin = abs(high) / 2 if abs(high) > _SMALLEST_SPAN else 1
    else:
        margin = 0
    return low - margin, high + margin


def _round_steps(least: float) -> Iterator[float]:
    for power in count(math.floor(math.log10(least))):
        yield from (step for digit in (1, 2, 5) if (step := digit * 10.0**power) >= least)


def vertical(
    values: Iterable[float], rows: int, *, log: bool = False, grounded: bool = False
) -> Axis:
    """The closest fit whose ticks are round numbers, each in the very middle of its row.

    A grounded axis starts at the lowest value, where any other leaves equal room at both ends.
    """
    low, high = extent(values, log=log)
    least = (high - low) / rows
    round_steps = _round_steps(least)
    steps = _DECADE_STEPS if log else [next(round_steps) for _ in range(5)]
    widest = max(rows - 1 if log else min(rows // 2, 6), 1)
    spacings = range(min(2, widest), widest + 1)
    fits = []
    for step, spacing in product(steps, spacings):
        per_row = step / spacing
        bottom, top = round(low / per_row), round(high / per_row)
        if (spare := rows - 1 - (top - bottom)) >= 0:
            first = bottom if grounded else bottom - spare // 2
            if low >= 0 and not log:
                first = max(first, 0)
            ticks = sum((first + row) % spacing == 0 for row in range(rows))
            too_few_ticks = ticks < min(3, rows // 2)
            fits.append((too_few_ticks, per_row, spacing, first))
    _, per_row, spacing, first = min(fits)
    return Axis(first * per_row, per_row, rows, _row_ticks(first, rows, per_row, spacing, log), log)


def _row_ticks(first: int, rows: int, per_row: float, spacing: int, log: bool) -> dict[int, str]:
    # Within a tall decade, 2 and 5 get a tick too.
    within = {0: 1}
    if log and per_row < 1 / 6:
        within |= {round(math.log10(digit) * spacing): digit for digit in (2, 5)}
    ticks = {}
    for row in range(rows):
        above = (first + row) % spacing
        value = (first + row - above) * per_row
        if above in within:
            ticks[row] = _power(within[above], round(value)) if log else short(value)
    return ticks


def _power(digit: int, exponent: int) -> str:
    return short(digit * 10.0**exponent) if abs(exponent) < 4 else f"{digit}e{exponent}"


def horizontal(
    values: Iterable[float], columns: int, *, whole: bool, margin: float | None = None
) -> Axis:
    """An axis of at most `columns` cells.

    Its ends lie in the middle of a cell, or with a `margin`, that far within the outer edges.
    """
    low, high = extent(values)
    centred = margin is None
    low, high = low - (margin or 0), high + (margin or 0)
    spare_cells = 1 if centred else 0  # Half a cell beyond each end.
    per_column = (high - low) / (columns - spare_cells)
    # Whole numbers look best an equal number of columns apart. Bars need it, at any cost in room.
    if whole and per_column <= 1:
        even = 1 / math.floor(1 / per_column + 1e-9)
        if not centred or per_column / even > 0.9:
            per_column, columns = even, round((high - low) / even) + spare_cells
    start = low if centred else low + per_column / 2
    for step in _round_steps(max(4 * per_column, 1) if whole else 4 * per_column):
        multiples = range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
        ticks = {column_at((i * step - start) / per_column): short(i * step) for i in multiples}
        if step / per_column >= max(map(len, ticks.values()), default=0) + 2 + columns // 40:
            break
    # A tick on an outer edge belongs to the cell within it.
    inside = {min(max(column, 0), columns - 1): label for column, label in ticks.items()}
    return Axis(start, per_column, columns, inside)


def column_at(position: float) -> int:
    # round() takes halves to the even side, which would space ticks unevenly.
    return math.floor(position + 0.5 + 1e-9)
