"""Trees and numbers as LaTeX, for showing a formula the way a book would."""

import re

from initquiz.expr.spelling import exact
from initquiz.expr.tree import ATOM, NEGATE, PRECEDENCE, Name, Node, Number, Word, precedence_of

_GREEK = re.compile(
    "alpha|epsilon|zeta|eta|beta|kappa|mu|nu|rho|tau|chi"
    "|[Gg]amma|[Dd]elta|[Tt]heta|[Ll]ambda|[Xx]i|[Pp]i|[Ss]igma|[Pp]hi|[Pp]si|[Oo]mega"
)
_EXPONENT = re.compile(r"e\+?(-?)0*(\d+)")
_SIGNS = {"<=": r"\le", ">=": r"\ge", "!=": r"\ne", "==": "=", "and": r"\land", "or": r"\lor"}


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
    if node.function == "sqrt":
        return rf"\sqrt{{{inside}}}"
    return rf"\operatorname{{{node.function}}}\left({inside}\right)"


def _infix(operator: str, left: Node, right: Node) -> str:
    if operator == "/":
        return rf"\frac{{{as_tex(left)}}}{{{as_tex(right)}}}"
    if operator == "^":
        return f"{_operand(left, ATOM)}^{{{as_tex(right)}}}"
    precedence = PRECEDENCE[operator]
    is_coefficient = isinstance(left, Number) and isinstance(right, Name)
    sign = ("" if is_coefficient else r"\cdot") if operator == "*" else operator
    if _precedence(right) == PRECEDENCE[NEGATE]:
        second = _operand(right, ATOM)
    else:
        second = _operand(right, precedence + 1 if operator == "-" else precedence)
    return f"{_operand(left, precedence)} {_SIGNS.get(operator, sign)} {second}"


def _operand(node: Node, floor: int) -> str:
    return as_tex(node) if _precedence(node) >= floor else rf"\left({as_tex(node)}\right)"


def _precedence(node: Node) -> int:
    if isinstance(node, Number) and "e" in exact(node.value):
        return PRECEDENCE["*"]
    return precedence_of(node)
