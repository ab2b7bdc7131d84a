"""Trees and numbers back to text."""

import math
import re
from decimal import Decimal

from initquiz.expr.tree import (
    ARRAY,
    NEGATE,
    PRECEDENCE,
    Call,
    ExpressionError,
    Name,
    Node,
    Number,
    Word,
    precedence_of,
)
from initquiz.language import tr

_FORMAT = re.compile(r"(?P<sign>[+ ]?)(?P<comma>,?)(?P<digits>\.[0-9]{1,2})?(?P<type>[defg%]?)")
_COEFFICIENT = re.compile(r"(?<![\w.^/])([0-9.]+)\*(?=pi|sqrt)")
_ROOT_OF_A_NUMBER = re.compile(r"sqrt\(([0-9.]+|π)\)")
_TIGHT = ("*", "/", "^", ".^")


def exact(value: float) -> str:
    """The shortest digits that read back as `value`."""
    return _plain_digits(repr(float(value)))


def rounded(value: float, digits: int = 4) -> str:
    """At most `digits` significant digits, though a whole number keeps all of its own."""
    if float(value).is_integer() and abs(value) < 1e15:
        return exact(value)
    return _plain_digits(f"{value:.{digits}g}")


def is_short(value: float) -> bool:
    """Whether it ends within ten digits, but for its binary noise."""
    return rounded(value, 10) == rounded(value, 14)


def without_binary_noise(value: float) -> Decimal:
    """So that a half goes up however it was worked out, as in 0.285 * 100."""
    return Decimal(f"{value:.15g}" if abs(value) < 1e14 else exact(value))


def formatted(value: float, spec: str) -> str:
    """Apply an author's format, such as `.3g`."""
    parts = _FORMAT.fullmatch(spec)
    if not parts or (parts["type"] == "d" and parts["digits"]):
        raise ExpressionError(tr("'{spec}' is no format. Try .3g, .2f or .1%.", spec=spec))
    style = f"{parts['digits'] or ''}{parts['type']}".replace("d", ".0f") or ".15g"
    # A nudge sends halves up, as round() does. Among ten digits or more, it might itself show.
    is_nudged = int((parts["digits"] or ".6")[1:]) < 10 and not float(value).is_integer()
    shown = math.nextafter(without_binary_noise(value), 2 * value) if is_nudged else value
    # "z" keeps -0.001 from showing as -0.00.
    text = format(shown, f"{parts['sign']}z{parts['comma']}{style}")
    if "inf" in text:
        raise ExpressionError(tr("The value is too large."))
    if style[-1] in "ef%" or "e" not in text:
        return text
    return "+" * text.startswith("+") + _plain_digits(text)


def _plain_digits(digits: str) -> str:
    number = Decimal(digits.replace(",", "")).normalize()
    return spell_decimal(number) if number.is_finite() else digits


def spell_decimal(number: Decimal) -> str:
    """With an exponent only if it would be hard to read without one."""
    if number.is_zero():
        return "0"
    return f"{number:f}" if -5 < number.adjusted() < 15 else f"{number:e}".replace("e+", "e")


def spell(node: Node) -> str:
    """The expression as it was understood, with the brackets that a reader needs."""
    match node:
        case Number(value):
            return exact(value)
        case Name(name):
            return name
        case Word(text):
            return f'"{text}"'
        case Call(function, (operand,)) if function in (NEGATE, "not"):
            sign = "-" if function == NEGATE else "not "
            return sign + _operand(operand, PRECEDENCE[function] + 1)
        case Call(function, entries) if function == ARRAY:
            return f"[{', '.join(map(spell, entries))}]"
        case Call(operator, (left, right)) if operator in PRECEDENCE:
            return _infix(operator, left, right)
    arguments = [*map(spell, node.arguments), *(f"{k}={spell(v)}" for k, v in node.keywords)]
    return f"{node.function}({', '.join(arguments)})"


def spell_with_signs(node: Node) -> str:
    """An expression without variables as prose has it: 2π/3, √2."""
    text = _COEFFICIENT.sub(r"\1", spell(node)).replace("*", "·").replace("pi", "π")
    return _ROOT_OF_A_NUMBER.sub(r"√\1", text).replace("sqrt", "√")


def mixes_products(operator: str, operand: Node) -> bool:
    """Books differ on whether AB ⊙ C is (AB) ⊙ C, so it gets brackets."""
    return isinstance(operand, Call) and {operator, operand.function} == {"@", "⊙"}


def _infix(operator: str, left: Node, right: Node) -> str:
    precedence = PRECEDENCE[operator]
    # (1/2)*n needs no brackets to be parsed, but it does to be read.
    quotient_first = operator == "*" and isinstance(left, Call) and left.function == "/"
    groups_leftward = not (operator == "^" or quotient_first or precedence == PRECEDENCE["=="])
    groups_leftward &= not mixes_products(operator, left)
    left_floor = precedence if groups_leftward else precedence + 1
    sign = operator if operator in _TIGHT else f" {operator} "
    return _operand(left, left_floor) + sign + _operand(right, precedence + 1)


def _operand(node: Node, floor: int) -> str:
    return spell(node) if precedence_of(node) >= floor else f"({spell(node)})"


def as_derived(value: float) -> str:
    """To six digits, unless it ends sooner than ten."""
    return rounded(value, 10 if is_short(value) else 6)
