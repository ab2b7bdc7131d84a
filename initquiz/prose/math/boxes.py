"""Rectangles of text that line up on a baseline."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from initquiz.prose.spans import cells

Alignment = Literal["left", "centre", "right"]

# The top, the filling, the middle and the bottom of each tall bracket.
_TALL = {
    "(": "⎛⎜⎜⎝",
    ")": "⎞⎟⎟⎠",
    "[": "⎡⎢⎢⎣",
    "]": "⎤⎥⎥⎦",
    "{": "⎧⎪⎨⎩",
    "}": "⎫⎪⎬⎭",
    "⌈": "⎡⎢⎢⎢",
    "⌉": "⎤⎥⎥⎥",
    "⌊": "⎢⎢⎢⎣",
    "⌋": "⎥⎥⎥⎦",
    "|": "││││",
    "‖": "║║║║",
    "∫": "⌠⎮⎮⌡",
}


class Box(NamedTuple):
    """Its rows are equally wide."""

    rows: tuple[str, ...]
    baseline: int = 0

    @property
    def width(self) -> int:
        return cells(self.rows[0])

    @property
    def height(self) -> int:
        return len(self.rows)


def flat(text: str) -> Box:
    return Box((text,))


def beside(boxes: Sequence[Box]) -> Box:
    above = max((box.baseline for box in boxes), default=0)
    below = max((box.height - box.baseline for box in boxes), default=1)
    columns = []
    for box in boxes:
        blank = (" " * box.width,)
        under = below - (box.height - box.baseline)
        columns.append(blank * (above - box.baseline) + box.rows + blank * under)
    return Box(tuple(map("".join, zip(*columns, strict=True))) or ("",), above)


def piled(boxes: Sequence[Box], baseline: int, alignment: Alignment = "centre") -> Box:
    width = max(box.width for box in boxes)
    return Box(tuple(row for box in boxes for row in padded(box, width, alignment).rows), baseline)


def padded(box: Box, width: int, alignment: Alignment) -> Box:
    spare = width - box.width
    left = {"left": 0, "centre": spare // 2, "right": spare}[alignment]
    return Box(tuple(" " * left + row + " " * (spare - left) for row in box.rows), box.baseline)


def spread(lines: Sequence[Box]) -> Box:
    """Lines under one another, with a blank row between them if any is tall."""
    if any(line.height > 1 for line in lines):
        lines = [box for line in lines for box in (flat(""), line)][1:]
    return piled(lines, (sum(line.height for line in lines) - 1) // 2, "left")


def tall(bracket: str, height: int, baseline: int) -> Box:
    """A bracket of that height. One that Unicode has no pieces for stays small."""
    if height == 1 or bracket not in _TALL:
        return flat(bracket)
    top, filling, middle, bottom = tuple(_TALL[bracket])
    inside = [middle if row == (height - 1) // 2 else filling for row in range(1, height - 1)]
    return Box((top, *inside, bottom), baseline)
