"""A formula in two dimensions."""

import re
from collections.abc import Callable
from itertools import zip_longest

from initquiz.prose.math.boxes import Alignment, Box, beside, flat, padded, piled, spread, tall
from initquiz.prose.math.linear import gap, script_texts, written
from initquiz.prose.math.scripts import lowered, raised
from initquiz.prose.math.spacing import is_spaced
from initquiz.prose.math.tree import (
    NOTHING,
    Atom,
    Binomial,
    Fenced,
    Fraction,
    Grid,
    Labelled,
    Layout,
    Node,
    Role,
    Root,
    Row,
    Scripts,
    in_brackets,
    kind_of,
)

_TAKES_LIMITS = re.compile("lim.*|(arg ?)?(max|min)|sup|inf")
_INTEGRALS = {"∫": 1, "∬": 2, "∭": 3}
_SPACE = flat(" ")
# A shorter bar would look like a minus sign.
_SHORTEST_BAR = 3


def stack(row: Row) -> Box:
    boxes = [_node(node) for node in row]
    parts = boxes[:1]
    for index in range(1, len(row)):
        left, right = boxes[index - 1], boxes[index]
        parts += [flat(_gap(row[index - 1], left, row[index], right)), right]
    return beside(parts)


def _gap(left: Node, left_box: Box, right: Node, right_box: Box) -> str:
    sides = (left, right)
    if isinstance(left, Atom) and left.text.endswith(" "):
        return ""
    if isinstance(right, Atom) and right.text.startswith(" "):
        return ""
    if isinstance(right, Root) and right_box.height > 1:
        return "" if kind_of(left) is Role.SIGN else " "
    if any(isinstance(side, Fraction | Labelled) for side in sides):
        return "" if left == NOTHING and not is_spaced(left, right) else " "
    if left_box.height == 1:
        return gap(left, left_box.rows[0], right)
    return "" if kind_of(right) in (Role.PUNCTUATION, Role.POSTFIX) else " "


def _node(node: Node) -> Box:
    match node:
        case Atom(text) if text in _INTEGRALS:
            return beside([tall("∫", 3, 1)] * _INTEGRALS[text])
        case Atom(text):
            return flat(text)
        case Fraction():
            return _fraction(node)
        case Binomial(top, bottom):
            upper = stack(top)
            return _fenced("(", piled([upper, flat(""), stack(bottom)], upper.height), ")")
        case Root():
            return _root(node)
        case Scripts():
            return _scripts(node)
        case Labelled():
            return _labelled(node)
        case Fenced(left, body, right):
            return _fenced(left, stack(body), right, roomy=_needs_room(body))
        case Grid():
            return _grid(node)


def _fraction(fraction: Fraction) -> Box:
    top, bottom = stack(fraction.top), stack(fraction.bottom)
    # The main bar is the longest, or (a/b)/c would look like a/(b/c).
    is_nested = any(isinstance(node, Fraction) for node in fraction.top + fraction.bottom)
    length = max(top.width, bottom.width, _SHORTEST_BAR) + (2 if is_nested else 0)
    return piled([top, flat("─" * length), bottom], top.height)


def _root(root: Root) -> Box:
    body = stack(root.radicand)
    if body.height == 1 and len(root.radicand) == 1 and "(" not in (line := written((root,))):
        return flat(line)
    degree = _beside_tall(written(root.degree, tight=True), raised)
    hook = piled([flat(degree), flat("╲")], 0, "right")
    roof = "┌" + "─" * (body.width + 2)
    frame = Box((roof, *(f"│ {row} " for row in body.rows)), body.baseline + 1)
    return beside([hook._replace(baseline=frame.baseline - frame.height + 2), frame])


def _scripts(scripts: Scripts) -> Box:
    node = scripts.base
    if isinstance(node, Atom) and (node.kind is Role.LARGE or _TAKES_LIMITS.fullmatch(node.text)):
        return _labelled(Labelled((node,), scripts.below, scripts.above))
    base = _node(in_brackets((node,)) if isinstance(node, Fraction) else node)
    below, above = script_texts(scripts)
    if base.height > 1:
        between = [flat("")] * (base.height - 2)
        upper, lower = _beside_tall(above, raised), _beside_tall(below, lowered)
        return beside([base, piled([flat(upper), *between, flat(lower)], base.baseline, "left")])
    lower, upper = lowered(below), raised(above)
    # A script leaves the line only where the line would need brackets for it.
    lifts, drops = upper == f"^({above})", lower == f"_({below})"
    if not (lifts or drops):
        return flat(written((Scripts(Atom(base.rows[0]), scripts.below, scripts.above),)))
    middle = flat(("" if drops else lower) + ("" if lifts else upper))
    over = [flat(above)] if lifts else []
    under = [flat(below)] if drops else []
    return beside([base, piled([*over, middle, *under], len(over), "left")])


def _beside_tall(script: str, shrink: Callable[[str], str]) -> str:
    """Its row already shows that it is a script, so it needs no ^ or _."""
    small = shrink(script)
    return script if small.startswith(("^", "_")) else small


def _labelled(labelled: Labelled) -> Box:
    body = stack(labelled.body)
    below, above = script_texts(labelled)
    if body.rows in (("→",), ("←",)):
        shaft = "─" * (max(flat(above).width, flat(below).width) + 1)
        body = flat(shaft + "→" if body.rows == ("→",) else "←" + shaft)
    over = [flat(above)] if above else []
    under = [flat(below)] if below else []
    if labelled.braced and over:
        over.append(_brace("╭┴╮", body.width))
    if labelled.braced and under:
        under.insert(0, _brace("╰┬╯", body.width))
    return piled([*over, body, *under], len(over) + body.baseline)


def _brace(pieces: str, width: int) -> Box:
    left, tip, right = tuple(pieces)
    return flat(left + tip.center(width - 2, "─") + right)


def _fenced(left: str, body: Box, right: str, *, roomy: bool = True) -> Box:
    if body.height == 2 and "{" in (left, right) and roomy:
        # A brace needs a third row for its point.
        body = piled([flat(body.rows[0]), flat(""), flat(body.rows[1])], 1)
    margin = _SPACE if roomy and body.height > 1 else flat("")
    opener = [tall(left, body.height, body.baseline), margin] if left else []
    closer = [margin, tall(right, body.height, body.baseline)] if right else []
    return beside([*opener, body, *closer])


def _needs_room(body: Row) -> bool:
    return any(isinstance(node, Fraction | Grid) for node in body)


def _grid(grid: Grid) -> Box:
    rows = [[stack(cell) for cell in cells] for cells in grid.rows]
    columns = zip_longest(*rows, fillvalue=flat(""))
    widths = [max(box.width for box in column) for column in columns]
    is_numeric = all(_is_number(cell) for cells in grid.rows for cell in cells)
    lines = []
    for boxes in rows:
        parts = []
        for index, box in enumerate(boxes):
            space, alignment = _column(grid.layout, index, is_numeric=is_numeric)
            parts += [flat(" " * space if index else ""), padded(box, widths[index], alignment)]
        lines.append(beside(parts))
    return spread(lines)


def _is_number(cell: Row) -> bool:
    return all(kind_of(node) in (Role.SIGN, Role.NUMBER) for node in cell)


def _column(layout: Layout, index: int, *, is_numeric: bool) -> tuple[int, Alignment]:
    """The space before a column, and its alignment."""
    if layout is Layout.ALIGNED:
        return (0, "left") if index % 2 else (4, "right")
    if layout is Layout.MATRIX:
        return 2, "right" if is_numeric else "centre"
    return 3, "left"
