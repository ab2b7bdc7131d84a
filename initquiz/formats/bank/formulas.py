"""The PHP formulas of calculated questions as expressions of our own."""

import re
from collections.abc import Mapping
from itertools import islice

from initquiz.expr.parser import MAX_DEPTH, parse
from initquiz.expr.tokens import MAX_CHARACTERS, MAX_TOKENS
from initquiz.expr.tree import NEGATE, Call, Name, Node, Number, substitute, walk
from initquiz.formats.bank.question import UnsupportedError, read_number
from initquiz.language import tr

_TOKEN = re.compile(
    r"\{[^{}]*\}|(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?|\w+"
    r"|\*\*|[=!]==?|[<>]=|<>|&&|\|\||<<|>>|\S"
)
_CONDITIONAL, _PREFIX, _POWER = 1, 8, 9
# How tightly each of PHP's operators binds, and what it means with the operands a and b.
_OPERATORS = {
    "||": (2, "a or b"),
    "&&": (3, "a and b"),
    **dict.fromkeys(("==", "==="), (4, "a == b")),
    **dict.fromkeys(("!=", "!==", "<>"), (4, "a != b")),
    **{sign: (5, f"a {sign} b") for sign in ("<", "<=", ">", ">=")},
    **{sign: (6, f"a {sign} b") for sign in "+-"},
    **{sign: (7, f"a {sign} b") for sign in "*/"},
    "%": (7, "sign(a)*mod(floor(abs(a)), floor(abs(b)))"),
    "**": (_POWER, "a^b"),
}
_ALIKE = ("abs", "ceil", "floor", "round", "sqrt", "exp", "log10", "sinh", "cosh", "tanh")
_TRIGONOMETRIC = ("sin", "cos", "tan", "asin", "acos", "atan")
# By name and number of arguments.
_FUNCTIONS = {
    **{(name, 1): f"{name}(a)" for name in (*_ALIKE, *_TRIGONOMETRIC)},
    ("pi", 0): "pi",
    ("log", 1): "ln(a)",
    ("log", 2): "ln(a)/ln(b)",
    ("log1p", 1): "ln(1 + a)",
    ("expm1", 1): "exp(a) - 1",
    ("deg2rad", 1): "radians(a)",
    ("rad2deg", 1): "degrees(a)",
    ("asinh", 1): "sign(a)*ln(abs(a) + sqrt(a^2 + 1))",
    ("acosh", 1): "ln(a + sqrt(a^2 - 1))",
    ("atanh", 1): "ln((1 + a)/(1 - a))/2",
    ("pow", 2): "a^b",
    ("round", 2): "round(a, b)",
    ("atan2", 2): "atan2(a, b)",
    ("fmod", 2): "sign(a)*mod(abs(a), abs(b))",
}


def translate(formula: str, names: Mapping[str, str]) -> Node:
    """`names` gives our name for each of Moodle's variables."""
    if len(formula) > MAX_CHARACTERS:
        raise _too_long()
    return _Parser(formula, names).whole()


class _Parser:
    def __init__(self, formula: str, names: Mapping[str, str]) -> None:
        self._formula = " ".join(formula.split())
        self._names = names
        self._tokens = ["", *reversed(_TOKEN.findall(formula))]

    def whole(self) -> Node:
        node = self._expression(0, 0)
        self._expect("")
        return node

    def _take(self, token: str) -> bool:
        found = self._tokens[-1] == token
        if found and token:
            self._tokens.pop()
        return found

    def _expect(self, token: str) -> None:
        if not self._take(token):
            raise self._unreadable()

    def _expression(self, floor: int, depth: int) -> Node:
        """Read on for as long as the operators bind more tightly than `floor`."""
        if depth > MAX_DEPTH:
            raise _too_long()
        left = self._operand(depth + 1)
        while (operator := _OPERATORS.get(self._tokens[-1])) and operator[0] > floor:
            self._tokens.pop()
            strength, meaning = operator
            right = self._expression(strength - (strength == _POWER), depth + 1)
            left = _filled(meaning, [left, right])
        if floor < _CONDITIONAL and self._take("?"):
            then = self._expression(0, depth + 1)
            self._expect(":")
            return Call("where", (left, then, self._expression(0, depth + 1)))
        return left

    def _operand(self, depth: int) -> Node:
        token = self._tokens[-1]
        if token in ("-", "+", "!") and self._take(token):
            operand = self._expression(_PREFIX, depth)
            return operand if token == "+" else Call(NEGATE if token == "-" else "not", (operand,))
        if self._take("("):
            inner = self._expression(0, depth)
            self._expect(")")
            return inner
        if len(token) > 2 and token[0] == "{":
            return self._variable(self._tokens.pop()[1:-1])
        if re.match(r"\.?[0-9]", token):
            return Number(float(read_number(self._tokens.pop())))
        if token.isidentifier() and self._tokens[-2] == "(":
            return self._call(self._tokens.pop().lower(), depth)
        raise self._unreadable()

    def _variable(self, name: str) -> Node:
        if name not in self._names:
            raise UnsupportedError(tr("The variable '{name}' has no values.", name=name))
        return Name(self._names[name])

    def _call(self, function: str, depth: int) -> Node:
        self._expect("(")
        arguments: list[Node] = []
        while not self._take(")"):
            if arguments:
                self._expect(",")
            arguments.append(self._expression(0, depth))
        if function in ("min", "max") and arguments:
            return Call(function, tuple(arguments))
        if (meaning := _FUNCTIONS.get((function, len(arguments)))) is None:
            raise UnsupportedError(tr("Its use of {name}() is not supported.", name=function))
        return _filled(meaning, arguments)

    def _unreadable(self) -> UnsupportedError:
        if self._tokens[-1] == "^":
            return UnsupportedError(tr("In Moodle, '^' is no power. Write pow(a, b)."))
        return UnsupportedError(tr("The formula '{text}' cannot be read.", text=self._formula[:80]))


def _filled(meaning: str, arguments: list[Node]) -> Node:
    node = substitute(parse(meaning), dict(zip("ab", arguments, strict=False)))
    # Some meanings use an argument twice, so nesting them doubles the size each time.
    if next(islice(walk(node), MAX_TOKENS, None), None) is not None:
        raise _too_long()
    return node


def _too_long() -> UnsupportedError:
    return UnsupportedError(tr("Its formula is too long."))
