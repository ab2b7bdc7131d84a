"""`@{n}` and `@{v:.3g}`: values put into prose."""

import re
from collections.abc import Collection, Iterator, Mapping
from functools import partial
from typing import NamedTuple

from initquiz.cards.evaluation import value_for
from initquiz.cards.formulas import Formulas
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
from initquiz.deck.model import Note
from initquiz.expr.fractions import as_fraction
from initquiz.expr.parser import parse
from initquiz.expr.spelling import exact, formatted, is_short, rounded, spell
from initquiz.expr.tokens import outside_quotes
from initquiz.expr.tree import Name, Node
from initquiz.expr.values import Value, translated

FRACTION = "fraction"

_PLACEHOLDER = re.compile(r"\\(?P<escaped>@\{)|@\{[^{}]*\}")
_BARE_DOLLAR = re.compile(r"(\\.)|\$")
_TYPESETTERS = {"prose": in_prose, "math": in_math, "code": in_code}
# How many characters on each side of a placeholder can bear on its brackets.
_CONTEXT = 80


class Placeholder(NamedTuple):
    node: Node
    spec: str
    written: str = ""

    def digits(self, value: float, drawn: Collection[str] = ()) -> str:
        """Of its value, or of one entry."""
        if self.spec.removeprefix("+") == FRACTION:
            return "+" * (self.spec.startswith("+") and value >= 0) + spell(as_fraction(value))
        if self.spec:
            return formatted(value, self.spec)
        if isinstance(self.node, Name) and self.node.name in drawn:
            return exact(value)
        return rounded(value, 10 if is_short(value) else 6)


def placeholders_in(text: str) -> list[Placeholder]:
    return list(map(parse_placeholder, written_placeholders(text)))


def written_placeholders(text: str) -> list[str]:
    return [match[0] for match in _PLACEHOLDER.finditer(text) if not match["escaped"]]


def parse_placeholder(written: str) -> Placeholder:
    inside = written[2:-1]
    end = len(outside_quotes(inside).partition(":")[0])
    return Placeholder(parse(inside[:end]), inside[end + 1 :].strip(), written)


def fill(
    text: str,
    values: Mapping[str, Value],
    drawn: Collection[str],
    expressions: Mapping[str, Node] | None = None,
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

    def replace(match: re.Match[str], kind: str) -> str:
        if match["escaped"]:
            return match["escaped"]
        node, spec, _ = placeholder = parse_placeholder(match[0])
        start, end = match.span()
        before, after = (
            match.string[max(start - _CONTEXT, 0) : start],
            match.string[end : end + _CONTEXT],
        )
        if formulas and formulas.has_a_symbol(node):
            return formula_in(kind, formulas.shown(node), before, after, is_signed=spec == "+")
        value = value_for(node, values)
        if isinstance(value, str):
            return word_in(kind, value, words.get(value.lower(), value), before, after)
        if isinstance(value, tuple):
            value = value if kind == "code" else translated(value, words)
            return array_in(kind, value, partial(placeholder.digits, drawn=drawn))
        name = node.name if isinstance(node, Name) and spec in ("", "+") else ""
        listed = as_fraction(value) if spec.endswith(FRACTION) else (expressions or {}).get(name)
        shown = Shown(placeholder.digits(value, drawn), listed, spec.startswith("+"))
        return _TYPESETTERS[kind](shown, before, after)

    def filled(kind: str, piece: str) -> str:
        if is_markdown and kind == "prose" and "$@{" in piece:
            # A minus after it would let this dollar sign close a formula.
            piece = _BARE_DOLLAR.sub(lambda match: match[1] or r"\$", piece)
        return _PLACEHOLDER.sub(lambda match: replace(match, kind), piece)

    return "".join(filled(*piece) for piece in (pieces(text) if is_markdown else [("prose", text)]))


def asked_texts(note: Note) -> Iterator[str]:
    """The prose of a note that is seen before answering. Its parts have their own."""
    yield note.question
    yield from (option.text for option in note.options)
    yield from (cell for pair in note.pairs for cell in pair)
    yield from (*note.sequence, *note.distractors)


def all_texts(note: Note) -> Iterator[str]:
    yield from asked_texts(note)
    yield note.quote
    yield from note.hints
    yield from (option.feedback for option in note.options)
    yield from (text for trap in note.traps for text in (trap.title, trap.feedback))
