"""Trees and numbers as LaTeX, for showing a formula the way a book would."""

import re

from initquiz.expr.spelling import exact, mixes_products
from initquiz.expr.tidying import is_sum, sign_and_size
from initquiz.expr.tree import (
    ATOM,
    NEGATE,
    PRECEDENCE,
    Call,
    Name,
    Node,
    Number,
    Word,
    precedence_of,
)

_GREEK = re.compile(
    "alpha|epsilon|zeta|eta|beta|kappa|mu|nu|rho|tau|chi"
    "|[Gg]amma|[Dd]elta|[Tt]heta|[Ll]ambda|[Xx]i|[Pp]i|[Ss]igma|[Pp]hi|[Pp]si|[Oo]mega"
)
_EXPONENT = re.compile(r"e\+?(-?)0*(\d+)")
_LETTER = re.compile(rf"(?:{_GREEK.pattern}|.)[0-9]*(?:_.*)?")
_TRIGONOMETRIC = re.compile("(?:sin|cos|tan|sec|csc|cot)h?")
_STARTS_WITH_A_NUMBER = re.compile(r"[0-9]|\\frac")
_SIGNS = {"<=": r"\le", ">=": r"\ge", "!=": r"\ne", "==": "=", "⊙": r"\odot"}
_SIGNS |= {"and": r"\text{ and }", "or": r"\text{ or }"}
_BRACKETS = {"abs": ("|", "|"), "norm": (r"\|", r"\|")}
_BRACKETS |= {"floor": (r"\lfloor", r"\rfloor"), "ceil": (r"\lceil", r"\rceil")}


def digits_as_tex(digits: str) -> str:
    digits = _EXPONENT.sub(r" \\times 10^{\1\2}", digits)
    return digits.replace("%", r"\%").replace(",", "{,}")


def as_tex(node: Node) -> str:
    if isinstance(node, Number):
        return digits_as_tex(exact(node.value))
    if isinstance(node, Word):
        return f"{{{node.text}}}"
    if isinstance(node, Name):
        base, _, subscript = node.name.partition("_")
        base = rf"\{base}" if _GREEK.fullmatch(base) else base
        return f"{{{base}}}_{{{subscript.replace('_', ',')}}}" if subscript else f"{{{base}}}"
    if node.function in PRECEDENCE and len(node.arguments) == 2:
        return _infix(node.function, *node.arguments)
    if node.function == NEGATE:
        operand = _operand(node.arguments[0], PRECEDENCE["*"])
        return rf"-\left({operand}\right)" if operand.startswith("-") else f"-{operand}"
    inside = ", ".join(map(as_tex, node.arguments))
    if node.function in _BRACKETS:
        opening, closing = _BRACKETS[node.function]
        return rf"\left{opening} {inside} \right{closing}"
    if node.function == "factorial" and len(node.arguments) == 1:
        return f"{_operand(node.arguments[0], ATOM)}!"
    if node.function == "sqrt":
        return rf"\sqrt{{{inside}}}"
    return rf"\operatorname{{{node.function}}}\left({inside}\right)"


def _infix(operator: str, left: Node, right: Node) -> str:
    if operator == "/":
        return _fraction(left, right)
    match operator, left, right:
        # Only above 0, since sin⁻¹ would be the inverse function.
        case "^", Call(name, (angle,)), Number(n) if n > 0 and _TRIGONOMETRIC.fullmatch(name):
            return rf"\operatorname{{{name}}}^{{{as_tex(right)}}}\left({as_tex(angle)}\right)"
        case "^" | ".^", _, _:
            entry_by_entry = r"\odot " if operator == ".^" else ""
            return f"{_operand(left, ATOM)}^{{{entry_by_entry}{as_tex(right)}}}"
        case "and", Call("<" | "<=", (_, middle)), Call("<" | "<=" as sign, (same, high)):
            if middle == same:
                return f"{as_tex(left)} {_SIGNS.get(sign, sign)} {as_tex(high)}"
    precedence = PRECEDENCE[operator]
    first = _operand(left, ATOM if mixes_products(operator, left) else precedence)
    if is_sum(right):
        second = _operand(right, precedence + 1)
    else:
        needs_brackets = _starts_with_minus(right) and precedence >= PRECEDENCE["+"]
        second = _operand(
            right, ATOM if needs_brackets or mixes_products(operator, right) else precedence
        )
    if operator in ("*", "@"):
        return f"{first} {_product_sign(left, right, second)}{second}"
    return f"{first} {_SIGNS.get(operator, operator)} {second}"


def _fraction(top: Node, bottom: Node) -> str:
    sign, size = sign_and_size(top)
    return rf"{sign.strip('+')}\frac{{{as_tex(size)}}}{{{as_tex(bottom)}}}"


def _product_sign(left: Node, right: Node, second: str) -> str:
    """None, unless the factors would run together: 2 · 3, or rate · time."""
    neighbours = (_outermost(left, -1), _outermost(right, 0))
    is_word = [isinstance(each, Name) and not _LETTER.fullmatch(each.name) for each in neighbours]
    is_coefficient = isinstance(neighbours[0], Number)
    runs_together = _STARTS_WITH_A_NUMBER.match(second) or (any(is_word) and not is_coefficient)
    return r"\cdot " if runs_together else ""


def _outermost(node: Node, side: int) -> Node:
    """The factor on one side of a product, without its power."""
    while isinstance(node, Call) and node.function in ("*", "@", "^", NEGATE):
        node = node.arguments[0 if node.function == "^" else side]
    return node


def _starts_with_minus(node: Node) -> bool:
    while isinstance(node, Call) and node.function in ("*", "/", "@", "⊙"):
        node = node.arguments[0]
    return precedence_of(node) == PRECEDENCE[NEGATE]


def _operand(node: Node, floor: int) -> str:
    return as_tex(node) if _precedence(node) >= floor else rf"\left({as_tex(node)}\right)"


def _precedence(node: Node) -> int:
    if isinstance(node, Number) and "e" in exact(node.value):
        return PRECEDENCE["*"]
    return precedence_of(node)
