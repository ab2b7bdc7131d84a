"""A number as a fraction in lowest terms."""

import math
from fractions import Fraction

from initquiz.expr.spelling import rounded
from initquiz.expr.tree import Call, ExpressionError, Node, Number
from initquiz.language import tr

# With a larger one, some fraction would lie within rounding error of any number, even of π.
_LARGEST_DENOMINATOR = 10**6
_ROUNDING_ERROR = 1e-14


def as_fraction(value: float) -> Node:
    fraction = Fraction(value).limit_denominator(_LARGEST_DENOMINATOR)
    if not math.isclose(fraction, value, rel_tol=_ROUNDING_ERROR):
        fraction = Fraction(repr(value))
    if fraction.denominator > _LARGEST_DENOMINATOR**2:
        raise ExpressionError(tr("{value} is no simple fraction.", value=rounded(value, 10)))
    return quotient_of(fraction)


def quotient_of(fraction: Fraction) -> Node:
    top, bottom = Number(float(fraction.numerator)), Number(float(fraction.denominator))
    return top if fraction.denominator == 1 else Call("/", (top, bottom))
