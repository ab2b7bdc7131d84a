"""Where a number lies along an axis, and which numbers get a tick.

An axis is measured in a terminal's cells. A drawing that has none stretches them to its own size.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import count, product
from typing import NamedTuple

from initquiz.lab.chart import LARGEST_DRAWN

_SMALLEST_SPAN = 1e-290
# A steady signal should look steady, so a log axis never magnifies its noise.
_LEAST_DECADES = 1
_DECADE_STEPS = (1, 2, 3, 4, 5, 6, 10, 20, 25, 30, 50, 100, 200, 500, 1000)
# A decade of so many rows has a tick at 3 too, which then falls within its middle row.
_HALVED_DECADES = range(4, 21, 2)
# The share of its room that an axis keeps when it shrinks, to space its ticks evenly.
_LEAST_FILL = 0.8
# The share that the values keep when it grows, to end in ticks.
_LEAST_USED = 0.7


class Axis(NamedTuple):
    """Positions count cells, from the centre of the first. They follow log10 on a log axis."""

    start: float
    per_cell: float
    cells: int
    ticks: dict[float, str]  # By position.
    log: bool = False

    def position(self, value: float) -> float:
        """It is infinite for a value that no such axis can show."""
        return (_scaled(value, log=self.log) - self.start) / self.per_cell

    @property
    def ticks_by_cell(self) -> dict[int, str]:
        """A tick on an outer edge belongs to the cell within it."""
        last = self.cells - 1
        return {min(max(cell_at(at), 0), last): label for at, label in self.ticks.items()}


def _scaled(value: float, *, log: bool) -> float:
    if not abs(value) < LARGEST_DRAWN:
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
    widest = max(min(rows - 1, _HALVED_DECADES[-1]) if log else min(rows // 2, 6), 1)
    spacings = range(min(2, widest), widest + 1)
    fits = []
    for step, spacing in product(steps, spacings):
        per_row = step / spacing
        bottom, top = round(low / per_row), round(high / per_row)
        if (spare := rows - 1 - (top - bottom)) >= 0:
            first = bottom if grounded else bottom - spare // 2
            if low >= 0 and not log:
                first = max(first, 0)
            apart = spacing // 2 if log and _is_halved(per_row, spacing) else spacing
            ticks = sum((first + row) % apart == 0 for row in range(rows))
            too_few_ticks = ticks < min(3, rows // 2)
            fits.append((too_few_ticks, per_row, spacing, first))
    _, per_row, spacing, first = min(fits)
    return Axis(first * per_row, per_row, rows, _row_ticks(first, rows, per_row, spacing, log), log)


def _is_halved(decades_per_row: float, spacing: int) -> bool:
    return round(decades_per_row * spacing) == 1 and spacing in _HALVED_DECADES


def _row_ticks(first: int, rows: int, per_row: float, spacing: int, log: bool) -> dict[float, str]:
    ticks: dict[float, str] = {}
    for row in range(rows):
        above = (first + row) % spacing
        value = (first + row - above) * per_row
        if above == 0:
            ticks[row] = _power(1, round(value)) if log else short(value)
        elif log and _is_halved(per_row, spacing) and 2 * above == spacing:
            ticks[row - above + math.log10(3) * spacing] = _power(3, round(value))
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
    is_even = False
    # Whole numbers look best an equal number of columns apart. Bars need it, at any cost in room.
    if whole and per_column <= 1:
        even = 1 / math.floor(1 / per_column + 1e-9)
        if not centred or per_column / even > 0.9:
            per_column, columns = even, round((high - low) / even) + spare_cells
            is_even = True
    step = _tick_step(low, high, per_column, columns, whole=whole)
    if centred and not is_even:
        even = step / max(math.floor(step / per_column + 1e-9), 1)
        if _LEAST_FILL < per_column / even <= 1:
            per_column, columns = even, cell_at((high - low) / even) + spare_cells
    start = low if centred else low + per_column / 2
    ticks = {(value - start) / per_column: short(value) for value in _multiples(step, low, high)}
    return Axis(start, per_column, columns, ticks)


def from_tick_to_tick(values: Sequence[float], columns: int) -> Axis:
    """A horizontal axis on which each value lies between two ticks, unless that wastes its room."""
    low, high = extent(values)
    for step in _round_steps((high - low) / columns):
        ends = math.floor(low / step + 1e-9) * step, math.ceil(high / step - 1e-9) * step
        ticks = _multiples(step, *ends)
        apart = max((columns - 1) // (len(ticks) - 1), 1)
        # Values on both sides of 0 need three ticks, however long the step.
        if apart >= _room_for(ticks, columns) or step > high - low:
            break
    is_wasteful = (high - low) / step * apart < _LEAST_USED * columns
    if is_wasteful and len((closer := horizontal(values, columns, whole=False)).ticks) > 2:
        return closer
    labels: dict[float, str] = {place * apart: short(tick) for place, tick in enumerate(ticks)}
    return Axis(ends[0], step / apart, (len(ticks) - 1) * apart + 1, labels)


def _tick_step(low: float, high: float, per_column: float, columns: int, *, whole: bool) -> float:
    """The least round step that leaves room for the labels."""
    steps = _round_steps(max(4 * per_column, 1) if whole else 4 * per_column)
    step = next(s for s in steps if s / per_column >= _room_for(_multiples(s, low, high), columns))
    # One tick gives no scale, so a less round step has to do, such as 0.4 for 0.5.
    unit = 10.0 ** math.ceil(math.log10(step) - 1 - 1e-9)
    shorter = (digit * unit for digit in range(round(step / unit) - 1, 0, -1))
    usable = (s for s in (step, *shorter) if s >= 1 or not whole)
    return next((s for s in usable if len(_multiples(s, low, high)) > 1), step)


def _multiples(step: float, low: float, high: float) -> list[float]:
    first, last = math.ceil(low / step - 1e-6), math.floor(high / step + 1e-6)
    return [multiple * step for multiple in range(first, last + 1)]


def _room_for(ticks: Iterable[float], columns: int) -> int:
    return max((len(short(tick)) for tick in ticks), default=0) + 2 + columns // 40


def cell_at(position: float) -> int:
    # round() takes halves to the even side, which would space ticks unevenly.
    return math.floor(position + 0.5 + 1e-9)
