"""`@{n}` and `@{v:.3g}`: values put into prose."""

import re
from bisect import bisect
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from initquiz.deck.inline import math_spans
from initquiz.deck.model import Note
from initquiz.expr.evaluate import evaluate
from initquiz.expr.parser import parse
from initquiz.expr.spelling import exact, formatted, rounded
from initquiz.expr.tex import digits_as_tex
from initquiz.expr.tree import Name, Node

_PLACEHOLDER = re.compile(r"\\(?P<escaped>@\{)|@\{[^{}]*\}")
# A ** with no number after it is more likely the end of bold text.
_POWER = re.compile(r" ?\^|[²³]|\*\*[0-9]| \*\* ")


class Placeholder(NamedTuple):
    node: Node
    spec: str
    written: str = ""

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
    return list(map(parse_placeholder, written_placeholders(text)))


def written_placeholders(text: str) -> list[str]:
    return [match[0] for match in _PLACEHOLDER.finditer(text) if not match["escaped"]]


def parse_placeholder(written: str) -> Placeholder:
    expression, _, spec = written[2:-1].partition(":")
    return Placeholder(parse(expression), spec.strip(), written)


def fill(text: str, values: Mapping[str, float], drawn: Collection[str]) -> str:
    if "@{" not in text:
        return text
    math_edges = [edge for span in math_spans(text) for edge in span]

    def replace(match: re.Match[str]) -> str:
        if match["escaped"]:
            return match["escaped"]
        digits = parse_placeholder(match[0]).show(values, drawn)
        in_math = bisect(math_edges, match.start()) % 2 == 1
        shown = digits_as_tex(digits) if in_math else digits
        # Squaring -2 must not read as -2².
        is_base = _POWER.match(text, match.end())
        if is_base and (digits[0] == "-" or "e" in digits):
            return f"({shown})"
        return f"{{{shown}}}" if in_math else shown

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
