"""Puts a variant's values in the place of its placeholders."""

import re
from collections.abc import Collection, Mapping
from functools import partial

from initquiz.cards.evaluation import value_for
from initquiz.cards.formulas import Formulas
from initquiz.cards.placeholders import FRACTION, PLACEHOLDER, parse_placeholder
from initquiz.cards.typesetting import (
    Shown,
    array_in,
    formula_in,
    in_code,
    in_math,
    in_prose,
    word_in,
)
from initquiz.deck.inline import pieces
from initquiz.expr.fractions import as_fraction
from initquiz.expr.tree import Name, Node
from initquiz.expr.values import Value, translated

_BARE_DOLLAR = re.compile(r"(\\.)|\$")
_TYPESETTERS = {"prose": in_prose, "math": in_math, "code": in_code}
# How many characters on each side of a placeholder can bear on its brackets.
_CONTEXT = 80


def fill(
    text: str,
    values: Mapping[str, Value],
    drawn: Collection[str],
    expressions: Mapping[str, Node] = {},
    *,
    is_markdown: bool = True,
    formulas: Formulas | None = None,
    words: Mapping[str, str] = {},
) -> str:
    """`expressions` has the drawn values that are shown as they were listed, such as √2.

    `words` has translations, by each word in lower case.
    """
    if "@{" not in text:
        return text

    def replace(match: re.Match[str], setting: str) -> str:
        if match["escaped"]:
            return match["escaped"]
        node, spec, _ = placeholder = parse_placeholder(match[0])
        start, end = match.span()
        before, after = (
            match.string[max(start - _CONTEXT, 0) : start],
            match.string[end : end + _CONTEXT],
        )
        if formulas and formulas.has_a_symbol(node):
            return formula_in(setting, formulas.shown(node), before, after, is_signed=spec == "+")
        value = value_for(node, values)
        if isinstance(value, str):
            return word_in(setting, value, words.get(value.lower(), value), before, after)
        if isinstance(value, tuple):
            value = value if setting == "code" else translated(value, words)
            return array_in(setting, value, partial(placeholder.digits, drawn=drawn))
        name = node.name if isinstance(node, Name) and spec in ("", "+") else ""
        listed = as_fraction(value) if spec.endswith(FRACTION) else expressions.get(name)
        shown = Shown(placeholder.digits(value, drawn), listed, spec.startswith("+"))
        return _TYPESETTERS[setting](shown, before, after)

    def filled(setting: str, piece: str) -> str:
        if is_markdown and setting == "prose" and "$@{" in piece:
            # A minus after it would let this dollar sign close a formula.
            piece = _BARE_DOLLAR.sub(lambda match: match[1] or r"\$", piece)
        return PLACEHOLDER.sub(lambda match: replace(match, setting), piece)

    return "".join(filled(*piece) for piece in (pieces(text) if is_markdown else [("prose", text)]))
