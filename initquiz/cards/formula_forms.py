"""What each `form:` demands of a formula that already has the right values."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from initquiz.cards.comparing import Comparer
from initquiz.expr.fractions import quotient_of
from initquiz.expr.polynomials import (
    expanded,
    factors_of,
    is_collected,
    is_multiplied_out,
    is_polynomial,
)
from initquiz.expr.spelling import is_short, rounded, spell
from initquiz.expr.tidying import has_a_decimal, is_sum, tidy
from initquiz.expr.tree import (
    NEGATE,
    PRECEDENCE,
    Call,
    Name,
    Node,
    Number,
    names_in,
    precedence_of,
    with_each_number,
)
from initquiz.language import tr, translatable

ANTIDERIVATIVE = "antiderivative"

_DECIMAL_POINT = re.compile(r"\.[0-9]")


class Written(NamedTuple):
    """A formula beside the answer that it equals."""

    node: Node
    text: str
    answer: Node  # As it is shown.
    comparer: Comparer

    @property
    def symbols(self) -> list[str]:
        return [symbol.name for symbol in self.comparer.symbols]


class FormulaForm(NamedTuple):
    guidance: str
    # What is left to do, if anything is.
    fault: Callable[[Written], str]
    # For an author whose own answer has a fault.
    remedy: str = ""


def in_its_forms(answer: Node, forms: Sequence[str], symbols: Sequence[str]) -> Node:
    """Tidied, and put into the forms as far as that can be done for its author."""
    node = tidy(
        with_each_number(_as_quotient, answer) if "exact" in forms else answer, set(symbols)
    )
    if "expanded" in forms and not (is_multiplied_out(node, symbols) and is_collected(node)):
        return expanded(node, symbols)
    return node


def _as_quotient(value: float) -> Node:
    return quotient_of(Fraction(rounded(value, 10))) if is_short(value) else Number(value)


def _not_expanded(written: Written) -> str:
    node, symbols = written.node, written.symbols
    # Or abs(x + 1)^2 would pass for a monomial.
    hides_a_sum = is_polynomial(written.answer, symbols) and not is_polynomial(node, symbols)
    if hides_a_sum or not is_multiplied_out(node, symbols):
        return tr("That is equal, but not expanded. Multiply everything out.")
    return "" if is_collected(node) else tr("That is equal, but has like terms. Collect them.")


def _not_factored(written: Written) -> str:
    if is_sum(written.node):
        return tr("That is equal, but not factored. Write it as a product.")
    wanted = _varying_factors(written.answer, written.symbols)
    given = _varying_factors(written.node, written.symbols)

    def is_same(factor: Node, other: Node) -> bool:
        signed = (other, Call(NEGATE, (other,)))
        return any(written.comparer.is_same(factor, each, written.text) for each in signed)

    # The answer's own factors may repeat too, as in (x - 2)(2 - x).
    first_like: dict[Node, Node] = {}
    for factor, _ in (*wanted, *sorted(given, key=lambda each: not is_sum(each[0]))):
        if factor not in first_like:
            like = next((f for f, _ in wanted if f == factor or is_same(factor, f)), None)
            if like is None:
                return tr(
                    "That is equal, but not fully factored. Look again at {factor}.",
                    factor=spell(factor),
                )
            first_like[factor] = like

    def powers(factors: Sequence[tuple[Node, int]]) -> Counter[tuple[Node, bool]]:
        counted: Counter[tuple[Node, bool]] = Counter()
        for factor, power in factors:
            counted[first_like[factor], power > 0] += power
        return counted

    return "" if powers(given) == powers(wanted) else tr("That is equal, but a factor cancels.")


def _varying_factors(node: Node, symbols: Sequence[str]) -> list[tuple[Node, int]]:
    """The constant ones need no match: with the others, the value settles their product."""
    return [each for each in factors_of(node) if not names_in(each[0]).isdisjoint(symbols)]


def _not_solved(written: Written) -> str:
    subjects = [name for name in written.symbols if _is_solved(written.answer, name)]
    if any(_is_solved(written.node, name) for name in subjects):
        return ""
    name = next(iter(subjects or written.symbols), "")
    return tr("That is equivalent, but not solved. Get {name} alone on one side.", name=name)


def _is_solved(condition: Node, name: str) -> bool:
    for part in _joined_in(condition):
        if not (isinstance(part, Call) and precedence_of(part) == PRECEDENCE["=="]):
            return False
        if [side for side in part.arguments if name in names_in(side)] != [Name(name)]:
            return False
    return True


def _joined_in(condition: Node) -> Iterator[Node]:
    if isinstance(condition, Call) and condition.function in ("and", "or"):
        for side in condition.arguments:
            yield from _joined_in(side)
    else:
        yield condition


def _not_exact(written: Written) -> str:
    has_a_point = _DECIMAL_POINT.search(written.text) or has_a_decimal(written.node)
    return tr("Give it exactly, with no decimal point.") if has_a_point else ""


FORMS = {
    "expanded": FormulaForm(
        translatable("expanded"), _not_expanded, translatable("Write it as a sum of monomials.")
    ),
    "factored": FormulaForm(
        translatable("factored"), _not_factored, translatable("Write it as a product.")
    ),
    "solved": FormulaForm(
        translatable("solved for the symbol"),
        _not_solved,
        translatable("Compare the bare symbol with constants, as in x > 2."),
    ),
    "exact": FormulaForm(
        translatable("exact, with no decimals"),
        _not_exact,
        translatable("Write its numbers as fractions and roots."),
    ),
    # It widens what has the right values, and demands nothing more.
    ANTIDERIVATIVE: FormulaForm(translatable("any antiderivative"), lambda _: ""),
}
