"""How near is near enough."""

import math
import re
from typing import NamedTuple

from initquiz.expr.evaluate import evaluate
from initquiz.expr.functions import binary_noise
from initquiz.expr.spelling import rounded
from initquiz.expr.tokens import outside_quotes
from initquiz.expr.tree import ExpressionError
from initquiz.expr.typed import read_typed
from initquiz.language import tr

_PLUS_MINUS = re.compile(r"\+-|\+/-|±|\+−")
_APART = 5


class Tolerance(NamedTuple):
    amount: float
    relative: bool

    def margin(self, target: float) -> float:
        return self.amount * abs(target) if self.relative else self.amount

    def accepts(self, value: float, target: float) -> bool:
        # Both ends count, though binary fractions may put them a few last bits outside.
        noise = binary_noise(value, target)
        if self.amount:  # The noise has a cap that keeps large whole numbers exact.
            noise = max(noise, 2 * math.ulp(target))
        return abs(value - target) <= self.margin(target) + noise

    def tells_apart(self, one: float, other: float) -> bool:
        """Whether two values are more than five tolerances apart."""
        # Five times a wide share would exceed the larger value, and nothing could be told apart.
        wide = min(_APART * self.amount, 0.5) if self.relative else _APART * self.amount
        smaller, larger = sorted((one, other), key=abs)
        return not Tolerance(wide, self.relative).accepts(smaller, larger)

    def __str__(self) -> str:
        return f"{rounded(self.amount * 100)}%" if self.relative else rounded(self.amount)


# An `integer:` has this very object, by which it is told from a `number:` with "+- 0".
EXACT = Tolerance(0.0, relative=False)
FOR_ANSWERS = Tolerance(0.01, relative=True)
FOR_MEASUREMENTS = Tolerance(0.05, relative=True)


def parse_tolerance(text: str) -> Tolerance:
    text = _PLUS_MINUS.sub("", text, count=1).strip()
    remedy = tr("Write a tolerance as 2% or 0.01.")
    try:
        amount = evaluate(read_typed(text).node, {})
    except ExpressionError as error:
        raise ExpressionError(f"{error} {remedy}") from None
    relative = text.endswith(("%", "％"))
    if amount < 0 or (relative and amount >= 1):
        raise ExpressionError(f"{tr('{text!r} is no tolerance.', text=text)} {remedy}")
    return Tolerance(amount, relative)


def split_tolerance(text: str) -> tuple[str, Tolerance | None]:
    """Part `sqrt(v) +- 2%` into the expression and its tolerance."""
    sign = _PLUS_MINUS.search(outside_quotes(text))
    return (text[: sign.start()], parse_tolerance(text[sign.end() :])) if sign else (text, None)
