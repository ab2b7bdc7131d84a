"""Tokens to a tree, by precedence climbing."""

import math
import re
from functools import lru_cache

from initquiz.expr.functions import INVERSES, OF_AN_ANGLE, OTHER_SPELLINGS
from initquiz.expr.spelling import spell
from initquiz.expr.tokens import (
    MAX_CHARACTERS,
    MAX_TOKENS,
    Token,
    outside_quotes,
    tokenize_with_words,
    too_long,
)
from initquiz.expr.tree import (
    ARRAY,
    NEGATE,
    PRECEDENCE,
    TRANSPOSE,
    Call,
    ExpressionError,
    Juxtaposition,
    Name,
    Node,
    Number,
    Word,
)
from initquiz.language import tr

MAX_DEPTH = 40

_INDEXED = re.compile(r"\b([^\W\d]\w*)\[(-?\w+)\]")
_END = Token("symbol", "")
_COMPARISON = PRECEDENCE["=="]
_PRODUCT = PRECEDENCE["*"]
_PREFIXES = {"-": NEGATE, "not": "not"}


@lru_cache(maxsize=4096)
def parse(text: str) -> Node:
    if indexed := _INDEXED.search(outside_quotes(text[:MAX_CHARACTERS])):
        usage = f"at({indexed[1]}, {indexed[2]})"
        cause = tr("'{text}' cannot be read here.", text=indexed[0])
        raise ExpressionError(f"{cause} {tr('Write {usage}.', usage=usage)}")
    return parse_tokens(tokenize_with_words(text))


def parse_tokens(tokens: list[Token]) -> Node:
    return _Parser(tokens).whole()


class _Parser:
    def __init__(self, tokens: list[Token]) -> None:
        self._tokens = [*tokens, _END, _END]
        self._position = 0
        self._depth = 0
        self._operators = 0
        self._open_calls: list[str] = []

    def whole(self) -> Node:
        node = self._expression(0)
        if self._next is not _END:
            raise self._unexpected()
        return node

    @property
    def _next(self) -> Token:
        return self._tokens[self._position]

    @property
    def _factor_follows(self) -> bool:
        """Whether a product is written with no sign, as in 2n."""
        if self._next.text == "[":  # 2[1, 2] is a product, but x[1] is meant as an index.
            return self._next.after_space or self._tokens[self._position - 1].kind == "number"
        return self._next.kind in ("name", "value", "function") or self._next.text in ("(", "√")

    def _take(self, symbol: str) -> bool:
        if self._next.text != symbol:
            return False
        self._position += 1
        return True

    def _expression(self, floor: int) -> Node:
        """Read on for as long as the operators bind more tightly than `floor`."""
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise too_deep()
        left = self._operand()
        compared: Node | None = None
        while True:
            operator = "*" if self._factor_follows else self._next.text
            precedence = PRECEDENCE.get(operator, 0)
            if precedence <= floor or operator == "not":
                break
            has_sign = self._take(operator)
            self._count_operator()
            right = self._right_side(operator, left)
            if precedence == _COMPARISON and compared is not None:
                left = _chain(left, compared, operator, right)
            else:
                left = (
                    _joined(operator, left, right)
                    if has_sign
                    else Juxtaposition("*", (left, right))
                )
            compared = right if precedence == _COMPARISON else None
        self._depth -= 1
        return left

    def _count_operator(self) -> None:
        self._operators += 1  # Products with no sign have no token to count.
        if self._operators > MAX_TOKENS // 2:
            raise too_long()

    def _right_side(self, operator: str, left: Node) -> Node:
        # Powers group to the right: 2^3^2 is 2^9.
        floor = PRECEDENCE["^"] - 1 if operator == "^" else PRECEDENCE[operator]
        right = self._expression(floor)
        if self._factor_follows and (
            operator in ("/", "//") or (operator == "^" and self._runs_on)
        ):
            factor = self._expression(_PRODUCT)
            raise _ambiguous(
                Call(operator, (left, Call("*", (right, factor)))),
                Call("*", (Call(operator, (left, right)), factor)),
            )
        return right

    @property
    def _runs_on(self) -> bool:
        """Whether a bare number or name touches the next factor, as in e^2x and e^kt."""
        return self._tokens[self._position - 1].kind != "symbol" and not self._next.after_space

    def _operand(self) -> Node:
        while self._take("+"):
            pass
        if prefix := _PREFIXES.get(self._next.text):
            self._position += 1
            operand = self._expression(PRECEDENCE[prefix])
            if prefix == NEGATE and isinstance(operand, Number):
                return Number(-operand.value)
            return Call(prefix, (operand,))
        node = self._root() if self._take("√") else self._atom()
        if not isinstance(node, Number) and self._take("'"):
            return Call(TRANSPOSE, (node,))
        if self._take("!"):
            return Call("factorial", (node,))
        # Elsewhere, 30° might as well mean 30.
        if OF_AN_ANGLE.intersection(self._open_calls[-1:]) and self._take("°"):
            return Call("radians", (node,))
        if not self._take("%"):
            return node
        if self._factor_follows or self._next.kind == "number":
            raise ExpressionError(tr("'%' is a percent sign. For a remainder, write mod(a, b)."))
        return Call("/", (node, Number(100.0)))

    def _root(self) -> Node:
        radicand = self._expression(PRECEDENCE["^"])
        if self._factor_follows and self._runs_on and self._next.text != "√":
            factor = self._expression(_PRODUCT)
            raise _ambiguous(
                Call("sqrt", (Call("*", (radicand, factor)),)),
                Call("*", (Call("sqrt", (radicand,)), factor)),
            )
        return Call("sqrt", (radicand,))

    def _atom(self) -> Node:
        token = self._next
        if self._take("("):
            inner = self._expression(0)
            self._close()
            return inner
        if self._take("["):
            return self._array()
        if token.kind == "symbol":
            raise self._unexpected()
        self._position += 1
        if token.kind == "word":
            return Word(token.text[1:-1])
        if token.kind == "value":
            return Name(token.text)
        if token.kind == "function":
            return self._typed_call(OTHER_SPELLINGS.get(token.text, token.text))
        if token.kind == "name":
            # In W^T (a + b), the T is no function.
            is_transpose = token.text == "T" and self._tokens[self._position - 2].text == "^"
            is_called = not is_transpose and self._take("(")
            return self._call(token.text) if is_called else Name(token.text)
        if math.isinf(value := float(token.text)):
            raise ExpressionError(tr("The value is too large."))
        return Number(value)

    def _array(self) -> Call:
        entries = [self._expression(0)]
        while self._take(","):
            entries.append(self._expression(0))
        self._close("]")
        return Call(ARRAY, tuple(entries))

    def _typed_call(self, function: str) -> Node:
        """As a book writes it: sin x, sin²(x), sin⁻¹ x."""
        power = self._power_of_a_function() if self._take("^") else None
        if power == Number(-1.0) and function in INVERSES:
            function, power = INVERSES[function], None
        elif power is not None and not (isinstance(power, Number) and power.value > 0):
            raise _needs_brackets(function)
        call = self._call(function) if self._take("(") else self._bare_call(function)
        return call if power is None else Call("^", (call, power))

    def _power_of_a_function(self) -> Node:
        is_negative = self._take("-")
        if self._next.kind == "function":
            raise self._unexpected()
        power = self._atom()
        if not is_negative:
            return power
        return Number(-power.value) if isinstance(power, Number) else Call(NEGATE, (power,))

    def _bare_call(self, function: str) -> Call:
        if self._next.kind == "symbol":
            raise _needs_brackets(function)
        self._open_calls.append(function)
        argument = self._expression(_PRODUCT)
        while self._next.kind == "value" and not self._next.after_space and function != "sqrt":
            self._count_operator()
            argument = Juxtaposition("*", (argument, self._expression(_PRODUCT)))
        self._open_calls.pop()
        # Nobody can tell where sin x y or sin x/2 ends, or whether sin 30 is in degrees.
        divides = self._next.text == "/" and not self._next.after_space
        following = self._tokens[self._position + divides]
        runs_on = (divides or self._factor_follows) and following.kind != "function"
        if runs_on or (function in OF_AN_ANGLE and isinstance(argument, Number)):
            raise _needs_brackets(function)
        return Call(function, (argument,))

    def _call(self, function: str) -> Call:
        function = OTHER_SPELLINGS.get(function, function)
        arguments: list[Node] = []
        keywords: list[tuple[str, Node]] = []
        self._open_calls.append(function)
        while self._next.text != ")":
            if self._next.kind == "name" and self._tokens[self._position + 1].text == "=":
                keyword = self._next.text
                self._position += 2
                keywords.append((keyword, self._expression(0)))
            else:
                arguments.append(self._expression(0))
            if not self._take(","):
                break
        self._close()
        self._open_calls.pop()
        return Call(function, tuple(arguments), tuple(keywords))

    def _close(self, bracket: str = ")") -> None:
        if self._next is _END:
            raise ExpressionError(tr("A closing bracket is missing."))
        if not self._take(bracket):
            raise self._unexpected()

    def _unexpected(self) -> ExpressionError:
        if self._next.text == ",":
            return ExpressionError(tr("Write one number, with no comma in it: 1500 or 0.5."))
        if self._next is not _END:
            return ExpressionError(tr("'{text}' cannot be read here.", text=self._next.text))
        if self._position == 0:
            return ExpressionError(tr("A number or an expression is missing."))
        last = self._tokens[self._position - 1].text
        return ExpressionError(tr("Something is missing after '{text}'.", text=last))


def _joined(operator: str, left: Node, right: Node) -> Node:
    if operator == "//":
        return Call("floor", (Call("/", (left, right)),))
    return Call(operator, (left, right))


def _chain(so_far: Node, middle: Node, operator: str, right: Node) -> Node:
    # The middle of a < b < c stands twice in the tree, so nesting it would double the work.
    if isinstance(middle, Call):
        raise ExpressionError(tr("Join these comparisons with 'and'."))
    return Call("and", (so_far, Call(operator, (middle, right))))


def _needs_brackets(function: str) -> ExpressionError:
    return ExpressionError(tr("Write {name}(…) with brackets.", name=function))


def _ambiguous(one: Node, other: Node) -> ExpressionError:
    return ExpressionError(
        tr("Do you mean {one} or {other}? Add brackets.", one=spell(one), other=spell(other))
    )


def too_deep() -> ExpressionError:
    return ExpressionError(tr("The expression is nested more than {limit} deep.", limit=MAX_DEPTH))
