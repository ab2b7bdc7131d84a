"""A formula as a tree, for both layouts."""

from enum import Enum, auto
from typing import NamedTuple

MAX_DEPTH = 40


class MalformedError(Exception):
    """The source is not LaTeX that can be laid out."""


class Role(Enum):
    """What a node is to its neighbours. This decides spaces and brackets."""

    OPERAND = auto()
    NUMBER = auto()
    WORD = auto()
    FUNCTION = auto()
    LARGE = auto()
    SIGN = auto()
    SUM = auto()
    PRODUCT = auto()
    SLASH = auto()
    RELATION = auto()
    PUNCTUATION = auto()
    POSTFIX = auto()
    SPACE = auto()


class Atom(NamedTuple):
    text: str
    kind: Role = Role.OPERAND


class Fraction(NamedTuple):
    top: "Row"
    bottom: "Row"


class Binomial(NamedTuple):
    top: "Row"
    bottom: "Row"


class Root(NamedTuple):
    radicand: "Row"
    degree: "Row"


class Scripts(NamedTuple):
    base: "Node"
    below: "Row" = ()
    above: "Row" = ()


class Labelled(NamedTuple):
    """Something with a note over or under it, and perhaps a brace between the two."""

    body: "Row"
    below: "Row" = ()
    above: "Row" = ()
    braced: bool = False


class Fenced(NamedTuple):
    left: str
    body: "Row"
    right: str


class Layout(Enum):
    MATRIX = auto()
    CASES = auto()
    ALIGNED = auto()
    LINES = auto()


class Grid(NamedTuple):
    rows: tuple[tuple["Row", ...], ...]
    layout: Layout


Node = Atom | Fraction | Binomial | Root | Scripts | Labelled | Fenced | Grid
Row = tuple[Node, ...]

NOTHING = Atom("")


def kind_of(node: Node) -> Role:
    match node:
        case Atom(_, kind):
            return kind
        case Scripts(base) | Labelled((base,)):
            kind = kind_of(base)
            return Role.OPERAND if kind is Role.NUMBER else kind
        case Binomial():
            return Role.WORD
    return Role.OPERAND


def in_brackets(row: Row) -> Fenced:
    return Fenced("(", row, ")")
