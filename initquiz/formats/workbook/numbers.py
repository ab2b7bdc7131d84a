"""A number as a spreadsheet shows it, under a format code such as #,##0.00 or 0%."""

import re
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import lru_cache

_TOKEN = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*].|general|e[-+]|.', re.IGNORECASE)
_FRACTION = re.compile(r"([#0]+ )?[#0?]+/(?:([1-9]\d*)|([#0?]+))")
_DIGITS = ("0", "#", "?")
_PLAIN_EXPONENTS = range(-9, 15)
_ROUNDING = Context(prec=1000, rounding=ROUND_HALF_UP)


def general(value: float) -> str:
    """With the 15 digits that a spreadsheet keeps, so that 0.1 + 0.2 is 0.3."""
    number = Decimal(f"{value:.15g}").normalize()
    return f"{number:f}" if number.adjusted() in _PLAIN_EXPONENTS else f"{number:E}"


def shown_number(value: float, code: str) -> str:
    sections = _sections(code)
    # The sections are for numbers above, below and at zero, unless they have conditions.
    index = 1 if value < 0 else 2 if value == 0 else 0
    tokens = sections[index if index < len(sections) else 0]
    if re.search(r"\[[<=>]", code) or "@" in tokens:
        return general(value)
    sign = "-" if value < 0 and len(sections) == 1 else ""
    size = Decimal(f"{abs(value):.15g}") * 100 ** tokens.count("%")
    places = [index for index, token in enumerate(tokens) if token in _DIGITS]
    if not places:
        words = (general(abs(value)) if t.lower() == "general" else literal(t) for t in tokens)
        return sign + "".join(words).strip()
    start = places[0] - (tokens[places[0] - 1 : places[0]] == ["."])
    end = places[-1] + 1
    while end < len(tokens) and (tokens[end] in ",/." or tokens[end].isdigit()):
        end += 1
    before, after = ("".join(map(literal, part)) for part in (tokens[:start], tokens[end:]))
    return sign + f"{before}{_number(size, tokens[start:end])}{after}".strip()


def literal(token: str) -> str:
    """The text that a token stands for. Colours and padding stand for none."""
    if token.startswith("[$"):
        return token[2:-1].partition("-")[0]
    if len(token) > 1 and token[0] in "[_*":
        return ""
    return token[1:] if token[0] == "\\" else token.strip('"')


@lru_cache
def _sections(code: str) -> list[list[str]]:
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(code):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    return sections


def _number(size: Decimal, tokens: list[str]) -> str:
    if fraction := _FRACTION.fullmatch("".join(map(literal, tokens))):
        return _fraction(size, fraction)
    marks = [index for index, token in enumerate(tokens) if token.upper() in ("E+", "E-")]
    if marks:
        return _scientific(size, tokens[: marks[0]], tokens[marks[0]], tokens[marks[0] + 1 :])
    return _decimal(size, tokens)


def _decimal(size: Decimal, tokens: list[str]) -> str:
    while tokens[-1:] == [","]:
        size, tokens = size / 1000, tokens[:-1]
    point = tokens.index(".") if "." in tokens else len(tokens)
    left, right = tokens[:point], [token for token in tokens[point:] if token in _DIGITS]
    whole, _, decimals = f"{_rounded(size, len(right)):f}".partition(".")
    whole = whole.lstrip("0").zfill(left.count("0"))
    whole = f"{int(whole):,}" if "," in left and whole else _spread(whole, left)
    decimals = decimals.rstrip("0").ljust(right.count("0"), "0")
    return f"{whole}.{decimals}" if decimals else whole


def _spread(digits: str, tokens: list[str]) -> str:
    """The digits in their places, as in 000-0000. The first place takes what is left over."""
    rest, pieces = list(digits), []
    for token in reversed(tokens):
        if token not in _DIGITS:
            pieces.append("" if token == "," else literal(token))
        elif rest:
            pieces.append(rest.pop())
    return "".join([*rest, *reversed(pieces)])


def _scientific(size: Decimal, mantissa: list[str], mark: str, power: list[str]) -> str:
    whole, _, decimals = "".join(mantissa).partition(".")
    step = max(len(whole), 1)  # ##0.0E+0 keeps to powers of a thousand.
    exponent = size.adjusted() // step * step if size else 0
    if _rounded(size.scaleb(-exponent), len(decimals)) >= 10**step:
        exponent += step
    sign = "-" if exponent < 0 else mark[1].strip("-")
    return f"{_decimal(size.scaleb(-exponent), mantissa)}E{sign}{abs(exponent):0{len(power)}}"


def _fraction(size: Decimal, pattern: re.Match[str]) -> str:
    is_mixed, fixed, places = pattern.groups()
    denominator = int(fixed or Fraction(size).limit_denominator(10 ** len(places) - 1).denominator)
    numerator = int(_rounded(size * denominator, 0))
    whole, numerator = divmod(numerator, denominator) if is_mixed else (0, numerator)
    if not numerator:
        return str(whole)
    return f"{whole or ''} {numerator}/{denominator}".strip()


def _rounded(size: Decimal, decimals: int) -> Decimal:
    return size.quantize(Decimal(1).scaleb(-decimals), context=_ROUNDING)
