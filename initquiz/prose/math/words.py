"""The parts of a formula that are no mathematics: text, chemistry, and marks on letters."""

import re

from initquiz.prose.math.scripts import lowered, raised
from initquiz.prose.math.symbols import ACCENTS, in_alphabet, macro_atom, with_mark
from initquiz.prose.math.tree import Atom, Node, Role, Row, Scripts, in_brackets
from initquiz.prose.spans import cells

_TEXT_MARKUP = re.compile(r"\\(?:text..|emph)(?=\{)|\\([A-Za-z]+|.)|[{}~]")
_REACTION_ARROWS = {"<=>": "⇌", "<->": "↔", "->": "→", "<-": "←"}
_REACTION_ARROW = re.compile("|".join(_REACTION_ARROWS))
_CHARGE = re.compile(r"\^\{([^{}]*)\}|\^(\d*[+-]|\d+)|(?<=[\w)\]])([+-])(?=[ (]|$)")
_ATOM_COUNT = re.compile(r"_\{([^{}]*)\}|_(\w)|(?<=[A-Za-z)\]])([0-9]+)")
_LINE_ACCENTS = ("overline", "underline", "cancel")


def text_atom(source: str) -> Atom:
    text = _TEXT_MARKUP.sub(_plain_text, source)
    return Atom(text, Role.WORD if len(text) > 1 else Role.OPERAND)


def _plain_text(markup: re.Match[str]) -> str:
    if markup[1]:
        atom = macro_atom(markup[1])
        return atom.text if atom else markup[0]
    return " " if markup[0] == "~" else ""


def chemistry(source: str) -> Atom:
    """The everyday part of mhchem's notation: counts, charges and arrows."""
    text = _REACTION_ARROW.sub(lambda arrow: _REACTION_ARROWS[arrow[0]], source)
    text = _ATOM_COUNT.sub(lambda count: lowered("".join(count.groups(""))), text)
    return text_atom(_CHARGE.sub(lambda charge: raised("".join(charge.groups(""))), text))


def as_word(row: Row, kind: Role = Role.WORD) -> Row:
    """Upright letters spell one name. Anything else, such as a unit, stays as it is."""
    texts = [node.text for node in row if isinstance(node, Atom)]
    word = "".join(texts)
    if len(texts) == len(row) and (kind is Role.FUNCTION or (len(word) > 1 and word.isalpha())):
        return (Atom(word.strip(), kind),)
    return row


def lettered(node: Node, alphabet: str) -> Node:
    match node:
        case Atom(text, Role.OPERAND | Role.NUMBER as kind):
            return Atom(in_alphabet(text, alphabet), kind)
        case Scripts(base):
            return node._replace(base=lettered(base, alphabet))
    return node


def accented(row: Row, accent: str) -> Row:
    """A terminal can put a mark on one letter, or a line over several. The rest is spelled out."""
    mark = ACCENTS[accent]
    match row:
        case (Atom(text, kind),) if cells(text) == 1:
            return (Atom(with_mark(text, mark), kind),)
        case (Scripts(Atom(text, kind), _, ()) as scripts,) if cells(text) == 1:
            return (scripts._replace(base=Atom(with_mark(text, mark), kind)),)
    texts = [node.text for node in row if isinstance(node, Atom) and node.text.isalnum()]
    if accent in _LINE_ACCENTS and len(texts) == len(row):
        return (Atom("".join(letter + mark for letter in "".join(texts))),)
    name = {"overline": "bar", "overrightarrow": "vec"}.get(accent, accent.removeprefix("wide"))
    return (Atom(name, Role.FUNCTION), in_brackets(row))
