"""A condition as a learner types it: with comparisons, as intervals, or both."""

import math
import re
from collections.abc import Mapping
from functools import reduce

from initquiz.expr.brackets import cut_outside_brackets, depths
from initquiz.expr.functions import CONSTANTS
from initquiz.expr.tokens import MAX_TOKENS, too_long
from initquiz.expr.tree import Call, ExpressionError, Name, Node, Number, is_longer, names_in
from initquiz.expr.typed import Reading, plainly, read_typed
from initquiz.language import tr

# In one symbol, since each comparison is searched for its boundaries.
MAX_TERMS = 80

_INFINITY = r"(?:∞|(?i:inf(?:inity|ty)?|oo)\b|(?:np|math|torch)\.inf)"
_SPELLINGS = {
    re.compile(r"∪|∨|(?i:\bor\b)|또는|または|(?<=[)\]\[}])\s*+[Uu](?=\s*[(\[\]{])"): " or ",
    re.compile(r"∩|∧|&&?|(?i:\band\b)|그리고|かつ"): " and ",
    re.compile("=>"): ">=",
    re.compile("=<"): "<=",
    re.compile("<>|=/="): "!=",
    re.compile(r"(?<![<>=!])=(?!=)"): "==",
    # These ends of -∞ < x < 2 and 2 < x < ∞ say nothing.
    re.compile(rf"-\s*+{_INFINITY}\s*+<=?|>=?\s*+-\s*+{_INFINITY}"): "",
    re.compile(rf"<=?\s*+\+?{_INFINITY}|\+?{_INFINITY}\s*+>=?"): "",
}
_SET_BUILDER = re.compile(r"\s*\{\s*\w+\s*(?:∈\s*R\s*)?[|:∣](.*)\}\s*")
_MEMBER = r"\s*+(?:(?P<name>[^\W\d]\w*)\s*(?:∈|\bin\b|==))?\s*+"
_INTERVAL = re.compile(rf"{_MEMBER}(?P<open>[(\[\]{{])(?P<inside>[^<>=]*)(?P<close>[)\]\[}}])\s*")
_ENDLESS = re.compile(rf"\s*(?P<sign>[-+]?)\s*{_INFINITY}\s*")


def read_condition(text: str, symbols: Mapping[str, str], subject: str) -> Reading:
    """An interval is one of `subject`, unless it names another symbol, as in y ∈ (0, 1]."""
    text = plainly(text)
    if builder := _SET_BUILDER.fullmatch(text):
        text = builder[1]
    for spelling, plain in _SPELLINGS.items():
        text = spelling.sub(plain, text)
    if text.count("±") == text.count("==") == 1:
        text = " or ".join(text.replace("±", sign) for sign in "+-")
    alternatives = [each.split(" and ") for each in text.split(" or ")]
    if sum(map(len, alternatives)) > MAX_TOKENS // 4:
        raise too_long()
    if not any(_interval_in(piece) for pieces in alternatives for piece in pieces):
        return _within_limit(_comparisons(text, symbols))

    def read(piece: str) -> Node:
        nonlocal subject
        if not (interval := _interval_in(piece)):
            return _comparisons(piece, symbols).node
        if (name := interval["name"]) and name.casefold() in map(str.casefold, symbols):
            named = read_typed(name, symbols).node
            subject = named.name if isinstance(named, Name) else subject
        return _membership(Name(subject), interval, symbols)

    node = _joined("or", [_joined("and", list(map(read, pieces))) for pieces in alternatives])
    return _within_limit(Reading(node, None, range(0), text))


def _within_limit(reading: Reading) -> Reading:
    names = names_in(reading.node) - CONSTANTS.keys()
    limit = MAX_TERMS if len(names) == 1 else MAX_TOKENS
    if is_longer(reading.node, limit):
        raise ExpressionError(tr("A condition has at most {limit} terms.", limit=limit))
    return reading


def _comparisons(text: str, symbols: Mapping[str, str]) -> Reading:
    if text and depths(text)[-1] > 0:
        raise ExpressionError(tr("A closing bracket is missing."))
    if len(_outside_brackets(text, ", ")) > 1:
        raise ExpressionError(tr("Join the conditions with 'or' or 'and'."))
    return read_typed(text, symbols)


def _interval_in(text: str) -> re.Match[str] | None:
    """It may also be a set of single values, in braces."""
    match = _INTERVAL.fullmatch(text)
    if not match or min(depths(match["inside"]), default=0) < 0:
        return None
    return match if match["open"] == "{" or len(_entries(match["inside"])) > 1 else None


def _membership(subject: Name, interval: re.Match[str], symbols: Mapping[str, str]) -> Node:
    ends = [_end(entry, symbols) for entry in _entries(interval["inside"])]
    if interval["open"] == "{":
        return _joined("or", [Call("==", (subject, value)) for value in ends])
    if len(ends) != 2:
        raise ExpressionError(tr("An interval has two ends, as in (2, 5] or [0, inf)."))
    low, high = ends
    is_closed = interval["open"] == "["
    if high == Number(math.inf):
        return Call(">=" if is_closed else ">", (subject, low))
    below = Call("<=" if interval["close"] == "]" else "<", (subject, high))
    if low == Number(-math.inf):
        return below
    return Call("and", (Call("<=" if is_closed else "<", (low, subject)), below))


def _end(text: str, symbols: Mapping[str, str]) -> Node:
    if endless := _ENDLESS.fullmatch(text):
        return Number(-math.inf if endless["sign"] == "-" else math.inf)
    return read_typed(text, symbols).node


def _entries(inside: str) -> list[str]:
    """A comma may be part of a number where a clearer mark parts them: (0,5; 1,5)."""
    splits = (_outside_brackets(inside, mark) for mark in (";", ", ", ","))
    return next((entries for entries in splits if len(entries) > 1), [inside])


def _outside_brackets(text: str, mark: str) -> list[str]:
    return [text[piece] for piece in cut_outside_brackets(text, mark)]


def _joined(operator: str, conditions: list[Node]) -> Node:
    if len(conditions) > MAX_TOKENS // 4:
        raise too_long()
    return reduce(lambda left, right: Call(operator, (left, right)), conditions)
