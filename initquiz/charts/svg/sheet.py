"""An SVG document to draw on, and the axes on it."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement, tostring

from initquiz.charts.axes import Axis
from initquiz.prose.spans import Span, as_text, cells, fit, printable

WIDTH = 320
LINE_HEIGHT = 15
GREY = "#bbb"

_FONT_SIZE = 11
_CELL = 6.4  # About the width of a digit.
_TICK = 4
_GRID = "#ddd"

Point = tuple[float, float]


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


class Sheet:
    """Places count from the top left. What is drawn later covers what was drawn before."""

    def __init__(self) -> None:
        self._root = Element("svg", xmlns="http://www.w3.org/2000/svg")
        self._root.attrib |= {"font-family": "sans-serif", "font-size": str(_FONT_SIZE)}
        # Without it, a dark page would show through.
        SubElement(self._root, "rect", width="100%", height="100%", fill="#fff")

    def document(self, height: float, zoom: float) -> str:
        self._root.set("viewBox", f"0 0 {WIDTH} {round(height)}")
        self._root.set("width", str(round(WIDTH * zoom)))
        self._root.set("height", str(round(height * zoom)))
        return tostring(self._root, encoding="unicode")

    def lines(
        self,
        lines: Iterable[Sequence[Point]],
        *,
        width: float = 1,
        colour: str = "#000",
        dashes: str = "",
        fill: str = "none",
    ) -> None:
        """One that ends where it starts is closed."""
        path = "".join(map(_path, lines))
        looks = {"fill": fill, "stroke": colour, "stroke-width": f"{width:g}"}
        looks |= {"stroke-linecap": "round", "stroke-linejoin": "round"}
        if path:
            dashed = {"stroke-dasharray": dashes} if dashes else {}
            SubElement(self._root, "path", {"d": path} | looks | dashed)

    def dots(self, points: Iterable[Point], size: float, colour: str = "#000") -> None:
        self.lines(([point] for point in dict.fromkeys(points)), width=size, colour=colour)

    def rectangles(self, corners: Iterable[tuple[Point, Point]], fill: str = GREY) -> None:
        outlines = ([(a, b), (c, b), (c, d), (a, d), (a, b)] for (a, b), (c, d) in corners)
        self.lines(outlines, width=0.7, fill=fill)

    def text(self, at: Point, words: str, anchor: str = "middle", *, bold: bool = False) -> None:
        """`at` is halfway up the letters."""
        if words:
            place = {"x": _number(at[0]), "y": _number(at[1] + 0.35 * _FONT_SIZE)}
            looks = {"text-anchor": anchor} | ({"font-weight": "bold"} if bold else {})
            SubElement(self._root, "text", place | looks).text = printable(words)

    def x_axis(self, x: Scale, bottom: float, grid_to: float | None = None) -> None:
        if grid_to is not None:
            grid = ([(at, bottom), (at, grid_to)] for at, _ in x.ticks)
            self.lines(grid, width=0.6, colour=_GRID)
        ticks = [[(at, bottom), (at, bottom + _TICK)] for at, _ in x.ticks]
        self.lines([[(x.start, bottom), (x.end, bottom)], *ticks])
        for at, label in x.ticks:
            self.text((at, bottom + _TICK + 8), _with_minus_signs(label))

    def y_axis(self, y: Scale, left: float, right: float) -> None:
        self.lines(([(left, at), (right, at)] for at, _ in y.ticks), width=0.6, colour=_GRID)
        ticks = [[(left - _TICK, at), (left, at)] for at, _ in y.ticks]
        self.lines([[(left, y.start), (left, y.end)], *ticks])
        for at, label in y.ticks:
            self.text((left - _TICK - 3, at), _with_minus_signs(label), "end")


def room_for(labels: Iterable[str]) -> float:
    """The width of the widest, with some air."""
    return max(map(cells, labels), default=0) * _CELL + 14


def shortened(words: str, width: float) -> str:
    return as_text(fit([Span(words)], int(width / _CELL))).rstrip()


def _with_minus_signs(label: str) -> str:
    return label.replace("-", "−")


def _path(points: Sequence[Point]) -> str:
    """A lone point is a line of no length, whose round ends make a dot."""
    ending = "h0" if len(points) == 1 else "z" if points[0] == points[-1] else ""
    return "M" + " ".join(f"{_number(x)},{_number(y)}" for x, y in points) + ending


def _number(value: float) -> str:
    return f"{round(value, 1):g}"
