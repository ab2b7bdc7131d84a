"""The numbers that go out as a question's key and traps."""

from collections.abc import Container
from decimal import ROUND_UP, Context

from initquiz.cards.logic import Logic
from initquiz.cards.tolerance import Tolerance
from initquiz.expr.spelling import exact, rounded
from initquiz.expr.tree import Number, walk

_SHARE_OF_THE_MARGIN = 0.02  # How far rounding may move a key.


def key_and_margin(
    value: float, tolerance: Tolerance, written: Container[float]
) -> tuple[str, str]:
    """Unless the author has `written` it, a value is rounded, and its margin grows by as much."""
    margin = tolerance.margin(value)
    if abs(value) not in written:
        for key in (rounded(value, digits) for digits in range(4, 15)):
            if (error := abs(float(key) - value)) < _SHARE_OF_THE_MARGIN * margin:
                wider = Context(3, ROUND_UP).create_decimal(rounded(margin + error, 12))
                return key, exact(float(wider))
    return rounded(value, 15), rounded(margin, 12)


def written_numbers(logic: Logic) -> set[float]:
    """Those in the lines of the key and the traps, without their signs."""
    lines = filter(None, [logic.answer, *logic.also, *logic.traps])
    nodes = filter(None, (line.value or line.formula for line in lines))
    return {abs(n.value) for node in nodes for n in walk(node) if isinstance(n, Number)}
