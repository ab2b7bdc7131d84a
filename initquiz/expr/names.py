"""Matches the names that a learner typed with a card's symbols, the constants and the functions."""

import unicodedata
from collections.abc import Iterator, Mapping

from initquiz.expr.functions import CONSTANTS, OTHER_SPELLINGS, RARER_FUNCTIONS, SCALAR_FUNCTIONS
from initquiz.expr.matrices import IDENTITY, MATRIX_FUNCTIONS
from initquiz.expr.tokens import Token
from initquiz.expr.tree import ExpressionError
from initquiz.language import tr

_FUNCTIONS = {name for name in (*SCALAR_FUNCTIONS, *OTHER_SPELLINGS) if name.isidentifier()}
_LONGEST_FIRST = sorted(_FUNCTIONS - {"and", "or", "not"}, key=lambda name: (-len(name), name))
_END = Token("symbol", "")


class Names:
    def __init__(self, symbols: Mapping[str, str], *, has_matrices: bool = False) -> None:
        """`symbols` maps each allowed spelling to its symbol."""
        self._symbols = symbols
        self.has_matrices = has_matrices
        self._longest = 2 * max(map(len, [*symbols, "pi"]))
        self._folded: dict[str, set[str]] = {}
        for spelling, symbol in symbols.items():
            self._folded.setdefault(_fold(spelling), set()).add(symbol)

    def has(self, symbol: str) -> bool:
        return _fold(symbol) in self._folded

    def resolve(self, tokens: list[Token]) -> Iterator[Token]:
        """`tokens`, with each name turned into values and functions."""
        has_capital_e = any(token.kind == "name" and "E" in token.text for token in tokens)
        for token, following, next_but_one in zip(
            tokens, [*tokens[1:], _END], [*tokens[2:], _END, _END], strict=False
        ):
            if token.kind != "name":
                yield token
                continue
            first, *rest = parts = self._parts(token.text, following)
            # Beside a symbol E, e^2 may be E² typed carelessly, but e^-t is not.
            is_exponential = following.text == "^" and (
                has_capital_e or next_but_one.kind != "number"
            )
            ends_in_e = token.text == "e" or (bool(rest) and token.text.endswith("e"))
            if is_exponential and ends_in_e and parts[-1].text == "E":
                first, *rest = [*parts[:-1], Token("value", "e")]
            yield from (first._replace(after_space=token.after_space), *rest)

    def _parts(self, typed: str, following: Token) -> list[Token]:
        """The one name that `typed` is, or the names run together in it, as in mgh and xsinx."""
        function = _fold(typed)
        # With a symbol A, Asin(x) is a product.
        has_amplitude = typed[0].isupper() and typed[0] in self._symbols and typed[1:] in _FUNCTIONS
        is_function = function in _FUNCTIONS and not has_amplitude
        is_called = following.text == "(" or (following.text == "^" and not self._value(typed))
        if is_function and is_called and function in SCALAR_FUNCTIONS.keys() - RARER_FUNCTIONS:
            return [Token("function", function)]
        if values := self._values(typed, power_follows=following.text == "^"):
            return values
        if is_function:
            return [Token("function", function)]
        if parts := self._with_functions(typed, following) or self._of_matrices(typed):
            return parts
        if function == "sigma" and following.text == "(":
            return [Token("function", "sigmoid")]
        if following.text == "(" and not following.after_space and len(typed) > 2:
            raise ExpressionError(tr("'{text}' is no function that an answer can use.", text=typed))
        raise self._unknown(typed)

    def _of_matrices(self, typed: str) -> list[Token]:
        """A function of matrices or the identity, with any symbols before it, as in λI."""
        last = [Token("function", name) for name in MATRIX_FUNCTIONS] + [Token("value", IDENTITY)]
        for token in last if self.has_matrices else ():
            start = typed.removesuffix(token.text)
            if not start or (start != typed and self._values(start)):
                return [*self._values(start), token]
        return []

    def _with_functions(self, typed: str, following: Token) -> list[Token]:
        parts: list[Token] = []
        start = position = 0
        while self._symbols and position < len(typed):
            function = next((f for f in _LONGEST_FIRST if typed.startswith(f, position)), "")
            if position == 0 and function[:1] == "a" and self.has("a"):
                function = ""  # In asinx, as in bsinx, the letter is a factor.
            before = self._values(typed[start:position]) if function else []
            if function and (before or start == position):
                parts += [*before, Token("function", function)]
                start = position = position + len(function)
            else:
                position += 1
        last = self._values(typed[start:], power_follows=following.text == "^")
        return [*parts, *last] if parts and (last or start == len(typed)) else []

    def _values(self, typed: str, *, power_follows: bool = False) -> list[Token]:
        """The symbols and constants that `typed` consists of, or none."""
        if whole := self._value(typed):
            return [Token("value", whole)]
        names = []
        while typed:
            prefixes = (typed[:size] for size in range(min(len(typed), self._longest), 0, -1))
            prefix = next(filter(self._value, prefixes), None)
            if prefix is None or prefix.strip("_") != prefix or not self._symbols:
                return []
            names.append(str(self._value(prefix)))
            typed = typed[len(prefix) :]
        # In xe^x the e is the constant, but "ve" is more likely a symbol that the card lacks.
        if "e" in names[: -1 if power_follows else None] and "e" not in self._symbols:
            return []
        return [Token("value", name) for name in names]

    def _value(self, typed: str) -> str | None:
        if typed in self._symbols:
            return self._symbols[typed]
        folded = _fold(typed)
        if len(matches := self._folded.get(folded, set())) == 1:
            return next(iter(matches))
        return folded if folded in CONSTANTS and not matches else None

    def _unknown(self, typed: str) -> ExpressionError:
        symbols = ", ".join(dict.fromkeys(self._symbols.values()))
        if not symbols:
            return ExpressionError(tr("'{text}' is not a number.", text=typed))
        return ExpressionError(
            tr("'{text}' is not a symbol here. Use {symbols}.", text=typed, symbols=symbols)
        )


def _fold(name: str) -> str:
    """A name without what does not matter in it: case, underscores, and σ for sigma."""
    return "".join(map(_in_latin, name)).casefold().replace("_", "").replace("lamda", "lambda")


def _in_latin(letter: str) -> str:
    """A Greek letter by the last word of its Unicode name, which spells λ as LAMDA."""
    return unicodedata.name(letter, "").rpartition(" ")[2] if "Α" <= letter <= "ω" else letter
