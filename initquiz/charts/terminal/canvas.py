"""A grid of cells to draw on, and the axes around it."""

import math

from initquiz.charts.axes import Axis, cell_at
from initquiz.prose.spans import Line, Span, cells, fit

AXIS_ROWS = 2

_BLANK = Span(" ")
_BRAILLE = 0x2800
# The bit of each of a braille cell's dots, by column and by row from the bottom.
_DOT_BITS = ((0x40, 0x04, 0x02, 0x01), (0x80, 0x20, 0x10, 0x08))
_EIGHTHS = " ▁▂▃▄▅▆▇█"

Point = tuple[float, float]


class Canvas:
    """Row 0 is the lowest. The first thing drawn in a cell keeps it."""

    def __init__(self, columns: int, rows: int) -> None:
        self._columns, self._rows = columns, rows
        self._cells: dict[tuple[int, int], Span] = {}

    def put(self, column: int, row: int, glyph: str, style: str) -> None:
        self._cells.setdefault((column, row), Span(glyph, style))

    def is_free(self, column: int, row: int) -> bool:
        return (column, row) not in self._cells

    def dot(self, x: float, y: float, style: str) -> None:
        column, across = divmod(math.floor(2 * x + 1), 2)
        row, up = divmod(math.floor(4 * y + 2), 4)
        glyph, owner = self._cells.get((column, row), (chr(_BRAILLE), style))
        if owner == style and ord(glyph) & ~0xFF == _BRAILLE:
            self._cells[column, row] = Span(chr(ord(glyph) | _DOT_BITS[across][up]), style)

    def stroke(self, start: Point, end: Point, style: str, *, dotted: bool = False) -> None:
        across, up = end[0] - start[0], end[1] - start[1]
        steps = math.ceil(max(2 * abs(across), 4 * abs(up), 1))
        steep = 2 * abs(up) > abs(across)
        for step in range(steps + 1):
            x, y = start[0] + across * step / steps, start[1] + up * step / steps
            if not dotted or math.floor(4 * y if steep else 2 * x) % 2:
                self.dot(x, y, style)

    def pillar(self, column: int, first_row: int, height: float, style: str) -> None:
        """A bar that rises from the lower edge of a row. However short, it leaves a trace."""
        eighths = max(round(8 * height), 1)
        for row in range(math.ceil(eighths / 8)):
            self.put(column, first_row + row, _EIGHTHS[min(eighths - 8 * row, 8)], style)

    def hanging_bar(self, column: int, first_row: int, depth: float, style: str) -> None:
        """A bar that hangs from the upper edge of a row, for which there are only halves."""
        whole, half = divmod(max(round(2 * depth), 1), 2)
        for row, glyph in enumerate("█" * whole + "▀" * half):
            self.put(column, first_row - row, glyph, style)

    def line(self, row: int) -> Line:
        return [self._cells.get((column, row), _BLANK) for column in range(self._columns)]

    def lines(self) -> list[Line]:
        return [self.line(row) for row in reversed(range(self._rows))]


def gutter_for(y: Axis, x_label: str) -> int:
    """The cells to the left of the y axis. The x label stands there too."""
    return max([cells(x_label), *(len(label) + 1 for label in y.ticks.values())])


def columns_beside(y: Axis, x_label: str, width: int) -> int:
    return max(width - gutter_for(y, x_label) - 1, 2)


def framed(canvas: Canvas, x: Axis, y: Axis, x_label: str, *, grounded: bool = False) -> list[Line]:
    """The canvas between its axes. If it is grounded, the x axis takes the place of row 0."""
    gutter, ticks = gutter_for(y, x_label), y.ticks_by_cell

    def tick(row: int) -> str:
        return f"{ticks.get(row, '')} ".rjust(gutter)

    body = [
        [Span(tick(row) + ("┤" if row in ticks else "│"), "muted"), *canvas.line(row)]
        for row in reversed(range(1 if grounded else 0, y.cells))
    ]
    corner = (tick(0) if grounded else " " * gutter) + "└"
    return [*body, *x_axis(x, corner, x_label)]


def x_axis(x: Axis, corner: str, x_label: str = "") -> list[Line]:
    """The rule and its numbers, which `corner` pushes to the right."""
    ticks = x.ticks_by_cell
    rule = "".join("┬" if column in ticks else "─" for column in range(x.cells))
    indent = len(corner)
    numbers = fit([Span(x_label)], indent)[0].text.rstrip() if x_label else ""
    for column, label in sorted(ticks.items()):
        start = min(indent + column - (len(label) - 1) // 2, indent + x.cells - len(label))
        gap = max(start, 0) - cells(numbers)
        if gap >= (1 if numbers else 0):
            numbers += " " * gap + label
    return [[Span(corner + rule, "muted")], [Span(numbers, "muted")]]


def off_scale(canvas: Canvas, x: float, y: float, rows: int, style: str) -> None:
    """An arrow at the edge, for a value that the axis cannot show."""
    row, arrow = (rows - 1, "↑") if y > 0 else (0, "↓")
    canvas.put(cell_at(x), row, arrow, style)
