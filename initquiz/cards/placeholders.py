"""`@{n}` and `@{v:.3g}`: where values go in prose."""

import re
from collections.abc import Collection, Iterator
from functools import lru_cache
from typing import NamedTuple

from initquiz.deck.model import Note
from initquiz.expr.fractions import as_fraction
from initquiz.expr.parser import parse
from initquiz.expr.spelling import as_derived, exact, formatted, spell
from initquiz.expr.tokens import outside_quotes
from initquiz.expr.tree import Name, Node

FRACTION = "fraction"

PLACEHOLDER = re.compile(r"\\(?P<escaped>@\{)|@\{[^{}]*\}")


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
        return as_derived(value)


def placeholders_in(text: str) -> list[Placeholder]:
    return list(map(parse_placeholder, written_placeholders(text)))


def written_placeholders(text: str) -> list[str]:
    return [match[0] for match in PLACEHOLDER.finditer(text) if not match["escaped"]]


@lru_cache(maxsize=4096)
def parse_placeholder(written: str) -> Placeholder:
    inside = written[2:-1]
    end = len(outside_quotes(inside).partition(":")[0])
    return Placeholder(parse(inside[:end]), inside[end + 1 :].strip(), written)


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
