"""A sheet to draw on, and the axes on it. A plot says what a line is, and a sheet how it looks."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from initquiz.charts.axes import Axis
from initquiz.charts.looks import Look
from initquiz.prose.spans import Line, Span, as_text, cells, fit

WIDTH = 320
LINE_HEIGHT = 15
TICK_LABELS_BELOW = 12

_CELL = 6.4  # About the width of a digit.
_TICK = 4
_PATTERNS = 4

Point = tuple[float, float]
Part = Literal[
    "axis", "grid", "floor", "mark",
    "curve", "crowd", "theory", "dot", "speck",
    "bar", "bin", "box", "whisker", "median", "outlier", "hole",
]  # fmt: skip


class Pen(NamedTuple):
    part: Part
    style: str = ""
    place: int = 0  # Of a series that has a letter.

    @property
    def pattern(self) -> int:
        """Which dashes or shade tell it from the others."""
        return self.place % _PATTERNS


class Scale(NamedTuple):
    """An axis on the sheet: two of its positions, and where they lie."""

    axis: Axis
    positions: tuple[float, float]
    start: float
    end: float

    @classmethod
    def of(cls, axis: Axis, start: float, end: float) -> "Scale":
        return cls(axis, (-0.5, axis.cells - 0.5), start, end)

    def at(self, position: float) -> float:
        first, last = self.positions
        return self.start + (position - first) / (last - first) * (self.end - self.start)

    def place(self, value: float) -> float:
        """It is infinite for a value that the axis cannot show."""
        return self.at(self.axis.position(value))

    @property
    def ticks(self) -> list[tuple[float, str]]:
        return [(self.at(position), label) for position, label in self.axis.ticks.items()]


class Sheet(ABC):
    """Places count from the top left. What is drawn later covers what was drawn before."""

    @abstractmethod
    def lines(self, lines: Iterable[Sequence[Point]], pen: Pen) -> None:
        """One that ends where it starts is closed."""

    @abstractmethod
    def markers(self, points: Sequence[Point], look: Look) -> None: ...

    @abstractmethod
    def write(self, at: Point, line: Line, anchor: str) -> None:
        """`at` is halfway up the letters."""

    def text(self, at: Point, words: str, anchor: str = "middle", style: str = "") -> None:
        if words:
            self.write(at, [Span(words, style)], anchor)

    def dots(self, points: Iterable[Point], pen: Pen) -> None:
        self.lines(([point] for point in dict.fromkeys(points)), pen)

    def rectangles(self, corners: Iterable[tuple[Point, Point]], pen: Pen) -> None:
        self.lines(([(a, b), (c, b), (c, d), (a, d), (a, b)] for (a, b), (c, d) in corners), pen)

    def x_axis(self, x: Scale, bottom: float, grid_to: float | None = None) -> None:
        if grid_to is not None:
            self.lines(([(at, bottom), (at, grid_to)] for at, _ in x.ticks), Pen("grid"))
        ticks = [[(at, bottom), (at, bottom + _TICK)] for at, _ in x.ticks]
        self.lines([[(x.start, bottom), (x.end, bottom)], *ticks], Pen("axis"))
        for at, label in x.ticks:
            self.text((at, bottom + TICK_LABELS_BELOW), with_minus_signs(label), style="muted")

    def y_axis(self, y: Scale, left: float, right: float) -> None:
        self.lines(([(left, at), (right, at)] for at, _ in y.ticks), Pen("grid"))
        ticks = [[(left - _TICK, at), (left, at)] for at, _ in y.ticks]
        self.lines([[(left, y.start), (left, y.end)], *ticks], Pen("axis"))
        for at, label in y.ticks:
            self.text((left - _TICK - 3, at), with_minus_signs(label), "end", "muted")


def room_for(labels: Iterable[str]) -> float:
    """The width of the widest, with some air."""
    return max(map(cells, labels), default=0) * _CELL + 14


def shortened(words: str, width: float) -> str:
    return as_text(fit([Span(words)], int(width / _CELL))).rstrip()


def with_minus_signs(label: str) -> str:
    return label.replace("-", "−")


def path_of(lines: Iterable[Sequence[Point]]) -> str:
    return "".join(map(_subpath, lines))


def _subpath(points: Sequence[Point]) -> str:
    """A lone point is a line of no length, whose round ends make a dot."""
    ending = "h0" if len(points) == 1 else "z" if points[0] == points[-1] else ""
    return "M" + " ".join(f"{coordinate(x)},{coordinate(y)}" for x, y in points) + ending


def coordinate(value: float) -> str:
    return f"{round(value, 1):g}"
