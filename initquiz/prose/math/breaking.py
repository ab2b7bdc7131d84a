"""Fits a display to a width, by breaking it before its relations."""

from itertools import pairwise

from initquiz.prose.math.boxes import Box, beside, flat, spread
from initquiz.prose.math.linear import joined
from initquiz.prose.math.stacking import stack
from initquiz.prose.math.tree import Atom, Grid, Layout, Node, Role, Row, kind_of

_HANGING_INDENT = 2


def fitted(row: Row, width: int) -> Box | None:
    """None if some part between two relations is too wide by itself."""
    whole = stack(row)
    if whole.width <= width:
        return whole
    lines = [line for formula in _formulas(row) for line in _broken(formula, width)]
    return spread(lines) if lines and all(line.width <= width for line in lines) else None


def _formulas(row: Row) -> list[Row]:
    """The lines of an aligned block, or formulas that stand side by side."""
    match row:
        case (Grid(rows, Layout.ALIGNED | Layout.LINES),):
            return [joined(cells) for cells in rows]
    gaps = [index for index, node in enumerate(row) if _is_wide_space(node)]
    return [
        row[start + 1 : end] for start, end in pairwise([-1, *gaps, len(row)]) if end > start + 1
    ]


def _is_wide_space(node: Node) -> bool:
    return isinstance(node, Atom) and node.kind is Role.SPACE and len(node.text) > 1


def _broken(row: Row, width: int) -> list[Box]:
    is_relation = [kind_of(node) is Role.RELATION for node in row]
    breaks = [at for at in range(1, len(row)) if is_relation[at] and not is_relation[at - 1]]
    first, *steps = [stack(row[start:end]) for start, end in pairwise([0, *breaks, len(row)])]
    # Relations line up under the first one, where there is room for that.
    widest = max((step.width for step in steps), default=0)
    indents = (first.width + 1, _HANGING_INDENT)
    indent = next((indent for indent in indents if indent + widest <= width), 0)
    lines = [[first]]
    used = first.width
    for step in steps:
        if used + 1 + step.width <= width:
            lines[-1] += [flat(" "), step]
            used += 1 + step.width
        else:
            lines.append([flat(" " * indent), step])
            used = indent + step.width
    return [beside(line) for line in lines]
