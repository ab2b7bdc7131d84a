"""A typed list, matrix or set, cut into the texts of its entries."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from typing import TypeVar

from initquiz.expr.brackets import cut_outside_brackets, depths
from initquiz.expr.tokens import normalize
from initquiz.expr.tree import ExpressionError
from initquiz.language import tr

Rows = list[list[str]]
Read = TypeVar("Read")

_BRACKETS = str.maketrans("[]{}⟨⟩〈〉", "()()()()")
_LATEX = {
    re.compile(r"\$|\\left|\\right"): "",
    re.compile(r"\\begin\{[bp]?matrix\}"): "(",
    re.compile(r"\\end\{[bp]?matrix\}"): ")",
    re.compile(r"\\\\"): ";",
    re.compile("&"): ",",
}
_LEFT_SIDE = re.compile(r"^[^\W\d][\w.]*\s*[=≈:]")
_LABEL = re.compile(r"(?<![\w.])([^\W\d]\w*+) *[=≈]")
_CONSTRUCTOR = re.compile(r"^(?:(?:np|numpy|torch|tf)\.)?(?:array|tensor|size)(?=\s*\()", re.I)
_TRANSPOSED = re.compile(r"(?<=[)\]])\s*(?:\^\(?T\)?|\.?T|')$")
# The first that occurs parts the pieces. A sign that touches its number starts a new one.
_SEMICOLON, _COMMA = re.compile(";"), re.compile(",")
_BY = re.compile(r"(?<=[0-9)])\s*[xX]\s*(?=[0-9(])")
_SPACE = re.compile(r"(?<![-+*/^\s])\s++(?![*/^]|[-+]\s)|(?<=\))(?=\(\s*[-0-9.]+[\s,]+[-0-9.])")
_TIMES_SIGN = re.compile(r"×(?!\s*10\s*(?:\^|\*\*|[⁰¹²³⁴-⁹⁻]))")
_SPACED_DIGITS = re.compile(r"[0-9][\s']+[0-9]")
_IN_A_SET = {
    re.compile(r"\$|\\left|\\right|\\(?=[{}])"): "",
    re.compile(r"\+/?-|\\pm\b"): "±",
    re.compile(r"-/\+|\\mp\b"): "∓",
    re.compile(r",? *(?:\b(?:or|and)\b|&|또는|그리고|または|と)", re.IGNORECASE): ",",
    re.compile(r"(?<![\w.])[^\W\d]\w*+(?:\{[0-9, ]*\})? *(?:[=≈∈]|\\in\b)"): "",
    # As one piece, 1 ± 2 is then no two.
    re.compile(r" *([±∓]) *"): r"\1",
}
_EMPTY_SET = re.compile(r"\{ *\}|\[ *\]|∅|\\emptyset|none|없음|なし", re.IGNORECASE)
_WORD_SEPARATORS = (", ", ",", ";", "、", r"\band\b", r"\bor\b", "&", " ")
_DECIMAL_COMMA = re.compile(r"(?<=[0-9]),(?=[0-9])")
_THOUSANDS_COMMA = re.compile(r"(?<=[0-9]),(?=[0-9]{3}(?![0-9]))")


def read_rows(text: str) -> Rows:
    """A list, or a column, is one row."""
    if not re.search("[,;，；、]", text):
        text = _TIMES_SIGN.sub("x", text)  # As in the shape 8×64.
    text = normalize(text).strip()
    for pattern, plain in _LATEX.items():
        text = pattern.sub(plain, text)
    if not _are_in_order(_LABEL.findall(text)):
        raise ExpressionError(tr("Give the entries in the order asked for, without their names."))
    text = _CONSTRUCTOR.sub("", _LEFT_SIDE.sub("", text).strip())
    text, is_transposed = _TRANSPOSED.subn("", text)
    if text.startswith("<") and text.endswith(">"):
        text = text[1:-1]
    pieces, separator = _pieces(text)
    is_row = [separator is _SEMICOLON or _is_bracketed(piece) for piece in pieces]
    rows = [
        _pieces(piece)[0] if flag else [piece] for piece, flag in zip(pieces, is_row, strict=True)
    ]
    if len(set(map(len, rows))) > 1:
        raise ExpressionError(tr("The rows differ in length."))
    if any(_SPACED_DIGITS.search(entry) for row in rows for entry in row):
        raise ExpressionError(tr("Put a comma between each two entries, and no space inside one."))
    if any(len(_split(entry, _COMMA)) > 1 for row in rows for entry in map(_unwrapped, row)):
        raise ExpressionError(tr("Give a list or a matrix, with no deeper brackets."))
    if len(rows[0]) == 1:
        return [[entry for (entry,) in rows]]
    return [list(column) for column in zip(*rows, strict=True)] if is_transposed else rows


def read_members(text: str) -> list[str]:
    """The numbers of a set, as in `{3, -3}`, `±3` and `x = 3 or x = -3`."""
    text = normalize(text).strip()
    for pattern, plain in _IN_A_SET.items():
        text = pattern.sub(plain, text).strip()
    if _EMPTY_SET.fullmatch(text):
        return []
    pieces = [entry for piece in _pieces(text)[0] for entry in _split(piece, _COMMA)]
    if any(map(_SPACED_DIGITS.search, pieces)):
        raise ExpressionError(tr("Put a comma between each two entries, and no space inside one."))
    signs = (str.maketrans("±∓", "+-"), str.maketrans("±∓", "-+"))
    return list(dict.fromkeys(piece.translate(sign) for piece in pieces for sign in signs))


def read_words(text: str, known: Collection[str]) -> list[str]:
    """The words of a set. Whatever stands inside one of the `known` ones parts nothing."""
    text = " ".join(unicodedata.normalize("NFKC", text).split())
    text = _unwrapped(text) if text[:1] in "[{" or "," in text else text
    usable = (p for p in _WORD_SEPARATORS if not any(re.search(p, w, re.IGNORECASE) for w in known))
    separators = "|".join(p for p in usable if p != " " or not re.search("[,;、]", text))
    pieces = re.split(separators, text, flags=re.IGNORECASE) if separators else [text]
    if not (words := [word for piece in pieces if (word := piece.strip(" \"'“”"))]):
        raise ExpressionError(tr("Type an answer."))
    return words


def other_readings(text: str, read: Callable[[str], Read]) -> Iterator[Read]:
    """What it would be if its commas were inside numbers."""
    for comma, meaning in ((_DECIMAL_COMMA, "."), (_THOUSANDS_COMMA, "")):
        with suppress(ExpressionError):
            other, found = comma.subn(meaning, normalize(text))
            if found:
                yield read(other)


def _are_in_order(labels: Sequence[str]) -> bool:
    """Only x, y, z and x1, x2 tell their places. The answer's entries have no names."""
    names = [label.lower().replace("_", "") for label in labels]
    numbered = [f"{name[0]}{place}" for place, name in enumerate(names[:1] * len(names), 1)]
    return len(names) < 2 or names in (list("xyz")[: len(names)], numbered)


def _pieces(text: str) -> tuple[list[str], re.Pattern[str] | None]:
    """The text cut at its weakest separator, and that separator."""
    text = _unwrapped(text)
    for separator in (_SEMICOLON, _COMMA, _BY, _SPACE):
        if len(pieces := _split(text, separator)) > 1:
            if not all(pieces):
                raise ExpressionError(tr("An entry is missing."))
            return pieces, separator
    return [text], None


def _unwrapped(text: str) -> str:
    """Without the brackets round it. Inside them, a last comma is allowed, as in Python."""
    while _is_bracketed(text):
        text = text[1:-1].strip().removesuffix(",").strip()
    return text


def _is_bracketed(text: str) -> bool:
    after = depths(text.translate(_BRACKETS))
    return len(text) > 1 and after[-1] == 0 and 0 not in after[:-1]


def _split(text: str, separator: re.Pattern[str]) -> list[str]:
    """Outside all brackets."""
    pieces = cut_outside_brackets(text.translate(_BRACKETS), separator)
    return [text[piece].strip() for piece in pieces]
