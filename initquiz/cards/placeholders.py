"""`@{n}` and `@{v:.3g}`: values put into prose."""

import re
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from initquiz.deck.inline import math_spans
from initquiz.deck.model import Note
from initquiz.expr.evaluate import evaluate
from initquiz.expr.parser import parse
from initquiz.expr.spelling import exact, formatted, rounded
from initquiz.expr.tex import digits_as_tex
from initquiz.expr.tree import Name, Node

_PLACEHOLDER = re.compile(r"\\(?P<escaped>@\{)|@\{(?P<expression>[^{}:]*)(?::(?P<spec>[^{}]*))?\}")


class Placeholder(NamedTuple):
    node: Node
    spec: str

    def show(self, values: Mapping[str, float], drawn: Collection[str]) -> str:
        value = evaluate(self.node, values)
        if self.spec:
            return formatted(value, self.spec)
        if isinstance(self.node, Name) and self.node.name in drawn:
            return exact(value)
        # A value that ends within ten digits is shown whole, but for its binary noise.
        whole = rounded(value, 10)
        return whole if whole == rounded(value, 14) else rounded(value, 6)


def placeholders_in(text: str) -> list[Placeholder]:
    return [_placeholder(match) for match in _PLACEHOLDER.finditer(text) if not match["escaped"]]


def fill(text: str, values: Mapping[str, float], drawn: Collection[str]) -> str:
    if "@{" not in text:
        return text
    in_math = math_spans(text)

    def replace(match: re.Match[str]) -> str:
        if match["escaped"]:
            return match["escaped"]
        digits = _placeholder(match).show(values, drawn)
        if not any(start < match.start() < end for start, end in in_math):
            return digits
        is_base = text.startswith("^", match.end())
        tex = digits_as_tex(digits)
        return f"({tex})" if is_base and (digits[0] == "-" or "e" in digits) else f"{{{tex}}}"

    return _PLACEHOLDER.sub(replace, text)


def asked_texts(note: Note) -> Iterator[str]:
    """The prose of a note that is seen before answering."""
    yield note.question
    yield from (option.text for option in note.options)
    yield from (cell for pair in note.pairs for cell in pair)
    yield from note.steps


def all_texts(note: Note) -> Iterator[str]:
    yield from asked_texts(note)
    yield note.quote
    yield from note.hints
    yield from (option.feedback for option in note.options)
    yield from (text for trap in note.traps for text in (trap.title, trap.feedback))


def _placeholder(match: re.Match[str]) -> Placeholder:
    return Placeholder(parse(match["expression"]), (match["spec"] or "").strip())
