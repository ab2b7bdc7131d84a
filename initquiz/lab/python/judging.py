"""Judges a learner's line by a card's answer and traps."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from initquiz.expr.tree import ExpressionError
from initquiz.expr.values import Value
from initquiz.lab.arrays.workspace import Samples
from initquiz.lab.python.comparing import Outcome, difference
from initquiz.lab.python.operands import MisfitError
from initquiz.lab.python.syntax import Line, parse_line
from initquiz.language import tr


class Judgement(NamedTuple):
    is_right: bool
    remark: str  # What was measured, and what differs.
    trap: str = ""


def judge(
    line: Line,
    answer: str,
    traps: Sequence[tuple[str, str]],
    samples: Samples,
    values: Mapping[str, Value],
    seed: int,
) -> Judgement:
    """Raises ExpressionError if the line is no attempt."""

    def expected(code: str) -> Outcome:
        return Outcome(parse_line(code), samples, values, seed, "expected")

    try:
        given = Outcome(line, samples, values, seed, "given")
        measurement = given.measurement
    except MisfitError as error:
        return Judgement(False, str(error))
    try:
        differs = difference(expected(answer), given)
    except ExpressionError as error:
        cause = tr("The card's own answer fails: {problem}", problem=error)
        raise ExpressionError(cause) from None
    if not differs:
        return Judgement(True, measurement)
    remark = f"{measurement} {differs}"
    for name, code in traps:
        with suppress(ExpressionError):  # `check` reports a trap that fails.
            if not difference(expected(code), given):
                return Judgement(False, remark, name)
    return Judgement(False, remark)
