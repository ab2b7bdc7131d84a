"""What a learner types, read as generously as is safe. Reading never depends on the key."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from decimal import Decimal
from typing import NamedTuple

from initquiz.expr.functions import CONSTANTS, SCALAR_FUNCTIONS, SEVERAL_ARGUMENTS
from initquiz.expr.parser import parse_tokens
from initquiz.expr.tokens import Token, normalize, tokenize, within_limit
from initquiz.expr.tree import ExpressionError, Node
from initquiz.language import tr

_SUBSCRIPT_IN_BRACES = re.compile(r"_\{(\w+)\}")
# As in "σ = 0.5" and "f(x) ≈ 2x".
_LEFT_SIDE = re.compile(r"^\s*(?:[^\W\d]\w*(?:\(\w+\))?\s*)?[=≈~](?!=)")
_LETTER_X_AS_TIMES = re.compile(r"(?<=[0-9])\s*[xX]\s*(?=10\s*(?:\^|\*\*))")
_SPACED_EXPONENT = re.compile(r"(?<=[0-9]) [eE] ?(?=[-+]?[0-9])|(?<=[0-9])[eE] (?=[-+]?[0-9])")
_SPACED_THOUSANDS = re.compile(r"(?<![\w.,^])[1-9][0-9]{0,2}(?:[ '][0-9]{3})+(?![0-9])")
_COMMA_OR_BRACKET = re.compile(
    r"(?P<call>[^\W\d]\w*)?\(|\)|(?<![\w.])(?P<digits>[0-9][0-9.]*(?:,[0-9][0-9.]*)+)"
)
_COMMA_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}(,[0-9]{3})+(\.[0-9]*)?")
_COMMA_DECIMAL = re.compile(r"(?:[0-9]+|[1-9][0-9]{0,2}(?:\.[0-9]{3})+),[0-9]+")
# Even among arguments, as in log(1,024), this comma is part of a number.
_ZERO_AFTER_COMMA = re.compile(",0[0-9]")
# A plain number, whose first group holds its significant digits.
_LITERAL = re.compile(
    r"[-+]?([0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+|\*10(?:\^|\*\*)\(?[-+]?[0-9]+\)?)?%?"
)
# Korean and Japanese put "about" and a counter round a number, and say a denominator first.
_WORDS_ROUND_A_NUMBER = re.compile(
    r"^\s*[約약]|(?:倍|個|種類|배|개|가지)?(?:です|입니다)?(?<=[^\x00-\x7f])\.?\s*$"
)
_DENOMINATOR_FIRST = re.compile(r"([0-9]+)\s*(?:分の|분의)\s*([0-9]+)")
_BETWEEN_BARS = re.compile(r"\|([^|]+)\|")
# As in sin²(x), up to two brackets deep. sin^-1(x) is left alone, since it is no power.
_POWER_OF_A_FUNCTION = re.compile(
    r"(?<![^\W\d])((?:sin|cos|tan)h?|ln|log)\^(?:([2-9])|\(([2-9])\)) ?(\((?:[^()]|\([^()]*\))*\))",
    re.IGNORECASE,
)
_BRACKETS = str.maketrans("[]{}", "()()")


class Reading(NamedTuple):
    node: Node
    # The other reading of a number like 1,250, whose comma might be a decimal mark.
    with_decimal_comma: Node | None
    # How many significant digits it may have been rounded to, if it is a plain number.
    digits: range


def read_typed(text: str, symbols: Mapping[str, str] | None = None) -> Reading:
    """Read a number or a formula. `symbols` maps each allowed spelling to its symbol."""
    text = normalize(text)
    if "\\" in text or "$" in text:
        from initquiz.expr.latex import from_latex

        text = normalize(from_latex(text))
    text = _LEFT_SIDE.sub("", _SUBSCRIPT_IN_BRACES.sub(r"_\1", text).translate(_BRACKETS))
    text = _POWER_OF_A_FUNCTION.sub(r"(\1\4^\2\3)", _BETWEEN_BARS.sub(r" abs(\1)", text))
    names = _Names(symbols or {})
    if not names.has("x"):
        text = _LETTER_X_AS_TIMES.sub("*", text)
    if not symbols:
        text = _DENOMINATOR_FIRST.sub(r"(\2/\1)", _WORDS_ROUND_A_NUMBER.sub("", text))
        text = _SPACED_EXPONENT.sub("e", text)
    text = _SPACED_THOUSANDS.sub(lambda match: re.sub("[ ']", "", match[0]), text)
    usual = _without_commas(text, prefer_decimal=False)
    other = _without_commas(text, prefer_decimal=True)
    return Reading(
        names.parse(usual), names.parse(other) if other != usual else None, _digits(usual)
    )


def _without_commas(text: str, *, prefer_decimal: bool) -> str:
    if "," not in text:
        return text
    open_calls: list[str] = []

    def replace(match: re.Match[str]) -> str:
        digits = match["digits"]
        if match[0] == ")":
            del open_calls[-1:]
        elif not digits:
            open_calls.append((match["call"] or "").lower())
        elif SEVERAL_ARGUMENTS.isdisjoint(open_calls[-1:]) or _ZERO_AFTER_COMMA.search(digits):
            decimal = _COMMA_DECIMAL.fullmatch(digits)
            if _COMMA_THOUSANDS.fullmatch(digits) and not (decimal and prefer_decimal):
                return digits.replace(",", "")
            if decimal:
                return digits.replace(".", "").replace(",", ".")
        return match[0]

    return _COMMA_OR_BRACKET.sub(replace, text)


def _digits(text: str) -> range:
    literal = _LITERAL.fullmatch("".join(text.split()))
    if not literal:
        return range(0)
    number = Decimal(literal[1])
    most = len(number.as_tuple().digits)
    # 1300 may be rounded to two, three or four digits; 1.300 claims all four.
    fewest = most if "." in literal[1] else len(number.normalize().as_tuple().digits)
    return range(fewest, most + 1)


def _fold(name: str) -> str:
    """A name without what does not matter in it: case, underscores, and σ for sigma."""
    return "".join(map(_in_latin, name)).casefold().replace("_", "").replace("lamda", "lambda")


def _in_latin(letter: str) -> str:
    """A Greek letter by the last word of its Unicode name, which spells λ as LAMDA."""
    return unicodedata.name(letter, "").rpartition(" ")[2] if "Α" <= letter <= "ω" else letter


class _Names:
    """Matches the names that were typed with the card's symbols, constants and functions."""

    def __init__(self, symbols: Mapping[str, str]) -> None:
        self._symbols = symbols
        self._folded: dict[str, set[str]] = {}
        for spelling, symbol in symbols.items():
            self._folded.setdefault(_fold(spelling), set()).add(symbol)

    def has(self, symbol: str) -> bool:
        return _fold(symbol) in self._folded

    def parse(self, text: str) -> Node:
        return parse_tokens(within_limit(list(self._resolve(tokenize(text)))))

    def _resolve(self, tokens: list[Token]) -> Iterator[Token]:
        for token, following in zip(tokens, [*tokens[1:], None], strict=False):
            if token.kind != "name":
                yield token
                continue
            bracket_follows = following is not None and following.text == "("
            function = _fold(token.text)
            if function in SCALAR_FUNCTIONS and (bracket_follows or not self._value(token.text)):
                if not bracket_follows:
                    raise ExpressionError(tr("Write {name}(…) with brackets.", name=function))
                yield token._replace(text=function)
                continue
            factors = self._factors(token.text)
            power_follows = following is not None and following.text == "^"
            # In xe^x the e is the constant, but "ve" is more likely a symbol that the card lacks.
            stray_e = "e" in factors[: -1 if power_follows else None] and "e" not in self._symbols
            if stray_e and len(factors) > 1:
                raise self._unknown(token.text)
            for index, name in enumerate(factors):
                yield Token("value", name, token.after_space and index == 0)

    def _value(self, typed: str) -> str | None:
        if typed in self._symbols:
            return self._symbols[typed]
        folded = _fold(typed)
        if len(matches := self._folded.get(folded, set())) == 1:
            return next(iter(matches))
        return folded if folded in CONSTANTS and not matches else None

    def _factors(self, typed: str) -> list[str]:
        """The one name that `typed` is, or the names run together in it, as in mgh."""
        if whole := self._value(typed):
            return [whole]
        factors = []
        rest = typed
        longest = 2 * max(map(len, [*self._symbols, "pi"]))
        while rest:
            prefixes = (rest[:size] for size in range(min(len(rest), longest), 0, -1))
            prefix = next(filter(self._value, prefixes), None)
            if prefix is None or prefix.strip("_") != prefix or not self._symbols:
                raise self._unknown(typed)
            factors.append(str(self._value(prefix)))
            rest = rest[len(prefix) :]
        return factors

    def _unknown(self, typed: str) -> ExpressionError:
        symbols = ", ".join(dict.fromkeys(self._symbols.values()))
        if not symbols:
            return ExpressionError(tr("'{text}' is not a number.", text=typed))
        return ExpressionError(
            tr("'{text}' is not a symbol here. Use {symbols}.", text=typed, symbols=symbols)
        )
