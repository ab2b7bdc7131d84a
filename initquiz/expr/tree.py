"""A parsed expression. Operators are calls too, named by their symbol."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from initquiz.errors import UserError
from initquiz.language import tr


class ExpressionError(UserError):
    """An expression cannot be read, or has no value."""


def wrong_arguments(function: str, usage: str = "") -> ExpressionError:
    cause = tr("'{name}' got the wrong arguments.", name=function)
    return ExpressionError(f"{cause} {tr('Write {usage}.', usage=usage)}" if usage else cause)


class Number(NamedTuple):
    value: float


class Name(NamedTuple):
    name: str


@dataclass(frozen=True, slots=True)
class Word:
    """Text in quotes. As a tuple, it would equal the Name with the same letters."""

    text: str


class Call(NamedTuple):
    function: str
    arguments: tuple[Node, ...]
    keywords: tuple[tuple[str, Node], ...] = ()


class Juxtaposition(Call):
    """A product with no sign. It equals the one with *, and differs only between matrices."""

    __slots__ = ()


Node = Number | Name | Word | Call

NEGATE = "-x"
ARRAY = "array"  # The call that [1, 2] stands for.
TRANSPOSE = "transpose"

# How tightly each operator binds.
PRECEDENCE = {
    "or": 1,
    "and": 2,
    "not": 3,
    **dict.fromkeys(("<", "<=", ">", ">=", "==", "!="), 4),
    "+": 5,
    "-": 5,
    "*": 6,
    "/": 6,
    "//": 6,
    "@": 6,
    "⊙": 6,
    NEGATE: 7,
    "^": 8,
    ".^": 8,
}
ATOM = 9


def precedence_of(node: Node) -> int:
    if isinstance(node, Call):
        return PRECEDENCE.get(node.function, ATOM)
    return PRECEDENCE[NEGATE] if isinstance(node, Number) and node.value < 0 else ATOM


def walk(node: Node) -> Iterator[Node]:
    waiting = [node]  # Nested generators would take quadratic time over a long sum.
    while waiting:
        yield (node := waiting.pop())
        if isinstance(node, Call):
            waiting += reversed([*node.arguments, *(value for _, value in node.keywords)])


def names_in(node: Node) -> set[str]:
    return {part.name for part in walk(node) if isinstance(part, Name)}


def functions_in(node: Node) -> set[str]:
    return {part.function for part in walk(node) if isinstance(part, Call)}


def exponents_in(node: Node) -> list[Node]:
    powers = (part for part in walk(node) if isinstance(part, Call) and part.function == "^")
    return [power.arguments[1] for power in powers]


def is_longer(node: Node, terms: int) -> bool:
    return next(islice(walk(node), terms, None), None) is not None


def names_through(used: Iterable[str], definitions: Sequence[tuple[str, Node]]) -> set[str]:
    """With all that they rest on. Each definition may use those before it."""
    names = set(used)
    for name, definition in reversed(definitions):
        if name in names:
            names |= names_in(definition)
    return names


def with_each_number(replace: Callable[[float], Node], node: Node) -> Node:
    if isinstance(node, Call):
        arguments = tuple(with_each_number(replace, each) for each in node.arguments)
        return Call(node.function, arguments, node.keywords)
    return replace(node.value) if isinstance(node, Number) else node


def substitute(node: Node, replacements: Mapping[str, Node]) -> Node:
    if isinstance(node, Name):
        return replacements.get(node.name, node)
    if isinstance(node, Number | Word):
        return node
    return type(node)(
        node.function,
        tuple(substitute(argument, replacements) for argument in node.arguments),
        tuple((keyword, substitute(value, replacements)) for keyword, value in node.keywords),
    )
