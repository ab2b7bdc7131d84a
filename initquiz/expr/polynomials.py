"""Sums of monomials: whether a formula is one, and multiplying out one that is not."""

from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import reduce
from itertools import product

from initquiz.expr.fractions import quotient_of
from initquiz.expr.spelling import exact, spell
from initquiz.expr.tidying import has_a_decimal, is_sum, tidy
from initquiz.expr.tree import NEGATE, Call, ExpressionError, Name, Node, Number, names_in, walk
from initquiz.language import tr

MAX_TERMS = 40
_MAX_BITS = 1000  # Of a coefficient, so that a float can hold it.

# The power of each base. A base is a symbol, or what cannot be multiplied out: √2, sin(x).
_Monomial = frozenset[tuple[Node, int]]
_Polynomial = dict[_Monomial, Fraction]


def factors_of(node: Node, power: int = 1) -> Iterator[tuple[Node, int]]:
    """Each with its power, which is negative below the line. Signs are left out."""
    match node:
        case Call("*" | "/" as operator, (left, right)):
            yield from factors_of(left, power)
            yield from factors_of(right, power if operator == "*" else -power)
        case Call("^" | "pow", (base, Number(exponent))) if exponent % 1 == 0:
            yield from factors_of(base, power * int(exponent))
        case Call(function, (operand,)) if function == NEGATE:
            yield from factors_of(operand, power)
        case _:
            yield node, power


def is_polynomial(node: Node, symbols: Sequence[str]) -> bool:
    """Whether each term is a constant times whole powers of symbols."""
    bases = (base for term in _terms(node) for base, _ in factors_of(term))
    return all(isinstance(base, Name) or names_in(base).isdisjoint(symbols) for base in bases)


def is_multiplied_out(node: Node, symbols: Sequence[str]) -> bool:
    return all(_is_a_monomial(term, symbols) for term in _terms(node))


def is_collected(node: Node) -> bool:
    """Whether no two terms differ only in their coefficients."""
    terms = [
        frozenset(factor for factor in factors_of(term) if not isinstance(factor[0], Number))
        for term in _terms(node)
    ]
    return len(set(terms)) == len(terms)


def expanded(node: Node, symbols: Sequence[str]) -> Node:
    """The highest powers first. What divides by a sum still does."""

    def degrees(monomial: _Monomial) -> list[int]:
        powers = [dict(monomial).get(Name(symbol), 0) for symbol in symbols]
        return [sum(powers), *powers]

    polynomial, in_decimals = _polynomial(node), has_a_decimal(node)
    total: Node = Number(0.0)
    for monomial in sorted(polynomial, key=degrees, reverse=True):
        coefficient = polynomial[monomial]
        number = Number(float(coefficient)) if in_decimals else quotient_of(coefficient)
        total = Call("+", (total, _term(number, monomial, symbols)))
    return tidy(total, set(symbols))


def _terms(node: Node) -> list[Node]:
    """A sum that is taken away is still one term."""
    match node:
        case Call("+", (left, right)):
            return [*_terms(left), *_terms(right)]
        case Call("-", (left, right)):
            return [*_terms(left), right]
    return [node]


def _is_a_monomial(term: Node, symbols: Sequence[str]) -> bool:
    """Not 2·3x, x·x or (2x)², in which something is left to do."""
    factors = list(factors_of(term))
    numbers = [power for base, power in factors if isinstance(base, Number)]
    bases = [base for base, _ in factors if not isinstance(base, Number)]
    # A constant such as 1 + √2 cannot be worked out any further.
    sums = (tidy(base, set(symbols)) for base in bases if is_sum(base))
    return (
        sorted(numbers) in ([], [1], [-1], [-1, 1])
        and len(set(bases)) == len(bases)
        and all(is_sum(each) and names_in(each).isdisjoint(symbols) for each in sums)
        and not any(map(_is_a_power_of_a_product, walk(term)))
    )


def _is_a_power_of_a_product(node: Node) -> bool:
    match node:
        case Call("^", (Call("*" | "/"), Number(exponent))):
            return exponent % 1 == 0
    return False


def _polynomial(node: Node) -> _Polynomial:
    match node:
        case Number(value):
            return {frozenset(): Fraction(exact(value))}
        case Call("+" | "-" as operator, (left, right)):
            terms, sign = _polynomial(left), 1 if operator == "+" else -1
            for monomial, coefficient in _polynomial(right).items():
                terms[monomial] = terms.get(monomial, 0) + sign * coefficient
            return _within_limit(terms)
        case Call(function, (operand,)) if function == NEGATE:
            return {monomial: -each for monomial, each in _polynomial(operand).items()}
        case Call("*", (left, right)):
            return _product(_polynomial(left), _polynomial(right))
        case Call("/", (left, right)):
            return _product(_polynomial(left), _reciprocal(right))
        case Call("^" | "pow", (base, Number(power))) if power % 1 == 0 and abs(power) <= MAX_TERMS:
            factor = _polynomial(base) if power > 0 else _reciprocal(base)
            return reduce(_product, [factor] * abs(int(power)), _polynomial(Number(1.0)))
    return {frozenset({(node, 1)}): Fraction(1)}


def _reciprocal(node: Node) -> _Polynomial:
    if len(terms := _polynomial(node)) != 1 or 0 in terms.values():
        return {frozenset({(node, -1)}): Fraction(1)}
    return {frozenset((b, -p) for b, p in monomial): 1 / each for monomial, each in terms.items()}


def _product(one: _Polynomial, other: _Polynomial) -> _Polynomial:
    terms: _Polynomial = {}
    for (first, a), (second, b) in product(one.items(), other.items()):
        powers, coefficient = Counter(dict(first)), a * b
        powers.update(dict(second))
        for base, power in list(powers.items()):
            match base:
                case Call("sqrt", (Number(radicand),)) if radicand > 0:
                    coefficient *= Fraction(exact(radicand)) ** (power // 2)
                    powers[base] = power % 2
        monomial = frozenset((base, power) for base, power in powers.items() if power)
        terms[monomial] = terms.get(monomial, 0) + coefficient
    return _within_limit(terms)


def _within_limit(terms: _Polynomial) -> _Polynomial:
    terms = {monomial: coefficient for monomial, coefficient in terms.items() if coefficient}
    digits = (
        each.numerator.bit_length() + each.denominator.bit_length() for each in terms.values()
    )
    if len(terms) > MAX_TERMS or max(digits, default=0) > _MAX_BITS:
        raise ExpressionError(tr("This formula is too long once it is written out."))
    return terms


def _term(coefficient: Node, monomial: _Monomial, symbols: Sequence[str]) -> Node:
    def place(factor: tuple[Node, int]) -> tuple[bool, int, str]:
        """Constants come first, then the symbols, then functions of them, then divisors."""
        base, power = factor
        last = -1 if names_in(base).isdisjoint(symbols) else len(symbols)
        name = spell(base)
        return power < 0, symbols.index(name) if name in symbols else last, name

    term = coefficient
    for base, power in sorted(monomial, key=place):
        term = Call("*" if power > 0 else "/", (term, Call("^", (base, Number(abs(power))))))
    return term
