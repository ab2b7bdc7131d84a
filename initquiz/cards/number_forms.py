"""The forms in which a number can be asked for: `decimal`, `decimals 2`, `fraction` and so on."""

import math
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import partial
from typing import NamedTuple

from initquiz.cards.evaluation import array_functions_in, value_for
from initquiz.cards.logic import Form, Logic
from initquiz.expr.fractions import as_fraction
from initquiz.expr.spelling import spell, spell_decimal, without_binary_noise
from initquiz.expr.tree import (
    ARRAY,
    NEGATE,
    Call,
    ExpressionError,
    Name,
    Node,
    Number,
    is_longer,
)
from initquiz.expr.typed import Reading
from initquiz.expr.values import Value
from initquiz.language import tr, tr_count

ANY_UNIT = "any-unit"
FORMS = ("decimal", "decimals N", "figures N", "fraction", "exact", ANY_UNIT)

_MOST_TERMS = 100
_ENOUGH_DIGITS = Context(prec=400, rounding=ROUND_HALF_UP)


class Demand(NamedTuple):
    """What one form asks of a typed number."""

    wanted: str  # In words.
    is_met: Callable[[Reading], bool]  # By its spelling alone.
    # What it must equal to rounding error, given the answer. None leaves that to the tolerance.
    target: Callable[[float], float] | None = None
    # Raises ExpressionError if the value cannot be written so. None if any digits will do.
    spelled: Callable[[float], str] | None = None


def demand_of(form: Form, exact_spellings: Mapping[float, Node]) -> Demand:
    count = form.digits
    match form.name:
        case "decimals":
            pattern = re.compile(rf"[-+]?[0-9]*\.[0-9]{{{count}}}" if count else "[-+]?[0-9]+")
            words = tr_count(count, "{count} decimal place", "{count} decimal places")
            return _rounding(
                words if count else tr("a whole number"),
                lambda reading: bool(pattern.fullmatch("".join(reading.text.split()))),
                partial(_to_decimals, count),
            )
        case "figures":
            return _rounding(
                tr_count(count, "{count} significant digit", "{count} significant digits"),
                lambda reading: max(count, 1) in reading.digits or reading.node == Number(0),
                partial(_to_figures, max(count, 1)),
            )
        case "fraction":
            wanted = tr("a fraction in lowest terms")
            return Demand(wanted, _is_a_fraction, float, lambda value: spell(as_fraction(value)))
        case "exact":
            return Demand(
                tr("an exact value, with no decimals"),
                lambda reading: "." not in reading.text,
                float,
                lambda value: spell(exact_spellings.get(value) or as_fraction(value)),
            )
    return Demand(tr("a plain number"), lambda reading: bool(reading.digits))


def exact_spellings(logic: Logic, values: Mapping[str, Value]) -> dict[float, Node]:
    """The numbers of the answer and the traps that no fraction gives, as the fence writes them."""
    if Form("exact") not in logic.forms:
        return {}
    known: dict[str, Node] = logic.expressions_for(values)
    for let in logic.lets:
        with suppress(ExpressionError):
            known[let.name] = _written_out(let.node, values, known)
    spellings = {}
    for line in [logic.answer_line, *logic.traps]:
        for node in _entries(line.value):
            with suppress(ExpressionError):
                if isinstance(value := value_for(node, values), float):
                    spellings[value] = _written_out(node, values, known)
    return spellings


def _written_out(node: Node, values: Mapping[str, Value], known: Mapping[str, Node]) -> Node:
    """With fractions for its names and its decimals. Raises ExpressionError if there is no way."""
    if not isinstance(value := value_for(node, values), float):
        raise ExpressionError(tr("'{text}' is not a number.", text=spell(node)))
    try:
        return as_fraction(value)
    except ExpressionError:
        if isinstance(node, Name) and (node.name in known or node.name not in values):
            return known.get(node.name, node)
        if not isinstance(node, Call) or array_functions_in(node):
            raise
    whole = node._replace(arguments=tuple(_written_out(a, values, known) for a in node.arguments))
    if is_longer(whole, _MOST_TERMS):
        raise ExpressionError(tr("This formula is too long once it is written out."))
    return whole


def _entries(node: Node | None) -> list[Node]:
    if isinstance(node, Call) and node.function == ARRAY:
        return [entry for row in node.arguments for entry in _entries(row)]
    return [node] if node else []


def _rounding(
    wanted: str, is_met: Callable[[Reading], bool], rounded: Callable[[float], str]
) -> Demand:
    return Demand(wanted, is_met, lambda value: float(rounded(value)), rounded)


def _to_decimals(count: int, value: float) -> str:
    return f"{_ENOUGH_DIGITS.quantize(without_binary_noise(value), Decimal(1).scaleb(-count)):zf}"


def _to_figures(count: int, value: float) -> str:
    if not (number := Context(count, ROUND_HALF_UP).plus(without_binary_noise(value))):
        return "0"
    return spell_decimal(number.quantize(Decimal(1).scaleb(number.adjusted() - count + 1)))


def _is_a_fraction(reading: Reading) -> bool:
    node = reading.node
    if isinstance(node, Call) and node.function == NEGATE:
        (node,) = node.arguments
    if re.search("[.%eE]", reading.text):
        return False
    match node:
        case Call("/", (Number(top), Number(bottom))):
            return bottom > 1 and math.gcd(int(top), int(bottom)) == 1
    return isinstance(node, Number)
