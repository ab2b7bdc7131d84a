"""What a learner types, read as generously as is safe. It never depends on the answer."""

import re
from collections.abc import Mapping
from decimal import Decimal
from typing import NamedTuple

from initquiz.expr.brackets import depths
from initquiz.expr.functions import SEVERAL_ARGUMENTS
from initquiz.expr.names import Names
from initquiz.expr.parser import parse_tokens
from initquiz.expr.tokens import normalize, tokenize, within_limit
from initquiz.expr.tree import ExpressionError, Node
from initquiz.language import tr

_SUBSCRIPT_IN_BRACES = re.compile(r"_\{(\w+)\}")
# As in "σ = 0.5", "f'(x) ≈ 2x" and "∂L/∂W = …".
_LEFT_SIDE = re.compile(
    r"^\s*+(?:[^\W\d]\w*+'*(?:\([\w, ]+\))?\s*"
    r"|(?:\(*[d∂][\w ()^]*/[ (]*[d∂]|∇)[\w ()^]*)?[=≈~](?!=)"
)
_LETTER_X_AS_TIMES = re.compile(r"(?<=[0-9)])(?:\s*[xX]\s*(?=[0-9(.])| [xX] (?=-[0-9]))")
_LIBRARY = re.compile(r"(?<![^\W\d])(?:np|numpy|math|torch)\.(?:linalg\.)?([^\W\d]\w*)")
_LIBRARY_NAMES = {
    "power": "pow",
    "maximum": "max",
    "minimum": "min",
    "fabs": "abs",
    "absolute": "abs",
    "deg2rad": "radians",
    "rad2deg": "degrees",
}
_TRANSPOSED = re.compile(
    r"\^\s*+(?:(?P<bare>-?(?:[T⊤]|t(?![a-z]{2})))|\(\s*+-?\s*+[Tt⊤]\s*\))|\.t(?:ranspose)?\(\)"
)
_INVERSE = re.compile(r"\^-1(?![0-9.])")
_AXIS = re.compile(r",\s*(?:axis|dim)\s*=|(?P<idle>,\s*keepdims?\s*=\s*True)")
_DOT_OF_AN_OPERATOR = re.compile(r"(?<![0-9])\.(?=[*^])")
_ONLY_FOR_MATRICES = ("@", "⊙", "'", ".^")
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
_PLUS_OR_MINUS = re.compile(r"[±∓]|\+/?-|-/?\+|^\s*(?:\+\s+-|-\s+\+)")
_BRACKETS = str.maketrans("[]{}", "()()") | str.maketrans(
    {"⌊": " floor(", "⌋": ")", "⌈": " ceil(", "⌉": ")", "‖": "||", "∥": "||"}
)


class Reading(NamedTuple):
    node: Node
    # The other reading of a number like 1,250, whose comma might be a decimal mark.
    with_decimal_comma: Node | None
    # How many significant digits it may have been rounded to, if it is a plain number.
    digits: range
    text: str  # In the plain spelling.


def read_typed(
    text: str, symbols: Mapping[str, str] | None = None, *, has_matrices: bool = False
) -> Reading:
    """Read a number or a formula. `symbols` maps each allowed spelling to its symbol."""
    text = _LEFT_SIDE.sub("", plainly(text).translate(_BRACKETS))
    text = _LIBRARY.sub(lambda match: _LIBRARY_NAMES.get(match[1], match[1]), text)
    if _PLUS_OR_MINUS.search(text):
        raise ExpressionError(tr("Give one value, without ±."))
    if _is_a_list(text):
        raise ExpressionError(tr("Give one value. With a comma in brackets, this is a list."))
    text = _without_bars(text)
    names = Names(symbols or {}, has_matrices=has_matrices)
    text = _with_matrix_signs(text, names) if has_matrices else _DOT_OF_AN_OPERATOR.sub("", text)
    # With a symbol x1, 3x1 is a product of another kind.
    if not any(spelling[0] in "xX" for spelling in symbols or ()):
        text = _LETTER_X_AS_TIMES.sub("*", text)
    if not symbols:
        text = _DENOMINATOR_FIRST.sub(r"(\2/\1)", _WORDS_ROUND_A_NUMBER.sub("", text))
        text = _SPACED_EXPONENT.sub("e", text)
    text = _SPACED_THOUSANDS.sub(lambda match: re.sub("[ ']", "", match[0]), text)
    usual = _without_commas(text, prefer_decimal=False)
    other = _without_commas(text, prefer_decimal=True)
    second = _parse(other, names) if other != usual else None
    return Reading(_parse(usual, names), second, _digits(usual), usual)


def plainly(text: str) -> str:
    """Without LaTeX, and without full-width or typographic characters."""
    text = normalize(text)
    if "\\" in text or "$" in text:
        from initquiz.expr.latex import from_latex

        text = normalize(from_latex(text))
    return _SUBSCRIPT_IN_BRACES.sub(r"_\1", text)


def _parse(text: str, names: Names) -> Node:
    tokens = tokenize(text)
    for token in () if names.has_matrices else tokens:
        if token.text in _ONLY_FOR_MATRICES:
            raise ExpressionError(tr("'{text}' cannot be read here.", text=token.text))
    return parse_tokens(within_limit(list(names.resolve(tokens))))


def _with_matrix_signs(text: str, names: Names) -> str:
    """So that X^TG and A^-1b are products, though 2^xy would be unclear."""

    def transposed(match: re.Match[str]) -> str:
        if "⊤" in match[0] or match[0].startswith(".") or not names.has("T"):
            return "'^-1" if "-" in match[0] else "'"
        # Whether this symbol T is a power is up to the size of its base.
        return f"{match[0]} " if match["bare"] else match[0]

    text = _AXIS.sub(lambda match: "" if match["idle"] else ", ", text)
    return _INVERSE.sub("^(-1)", _TRANSPOSED.sub(transposed, text))


def _is_a_list(text: str) -> bool:
    """Whether one pair of brackets holds all of it, and a comma: (1,2) is a point, and no 1.2."""
    text = text.strip()
    after = depths(text)
    outer = len(text) - len(text.lstrip("("))
    enclosing = min(after[outer - 1 : len(text.rstrip(")"))], default=0) if outer else 0
    return enclosing > 0 and (",", enclosing) in zip(text, after, strict=True)


def _without_bars(text: str) -> str:
    """|x| as abs(x). A bar closes if one is open and a value has just ended."""
    first, *rest = text.split("|")
    result, open_bars = first, 0
    for piece in rest:
        last = result.rstrip()[-1:]
        closes = open_bars > 0 and (last.isalnum() or last in ")!%.'")
        open_bars += -1 if closes else 1
        result += (")" if closes else " abs(") + piece
    return text if open_bars else result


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
