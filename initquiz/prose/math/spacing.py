"""Where a formula has spaces."""

from initquiz.prose.math.tree import Atom, Fenced, Kind, Node, Scripts, kind_of

_BINARY = (Kind.SUM, Kind.PRODUCT, Kind.RELATION)
_OPERATORS = (Kind.FUNCTION, Kind.LARGE)


def is_spaced(left: Node, right: Node, *, tight: bool = False) -> bool:
    """Fractions on one line and scripts are `tight`, so that they read as one piece."""
    before, after = kind_of(left), kind_of(right)
    if Kind.SPACE in (before, after) or after is Kind.PUNCTUATION:
        return False
    if before is after is Kind.RELATION:
        return False
    if before in _BINARY or after in _BINARY or before is Kind.PUNCTUATION:
        return not tight
    if before in (Kind.SIGN, Kind.SLASH) or after in (Kind.SLASH, Kind.POSTFIX):
        return False
    if before in (Kind.FUNCTION, Kind.WORD) and is_bracketed(right):
        return False
    if before in _OPERATORS or after in _OPERATORS:
        return not _is_open_bracket(left)
    if isinstance(right, Atom) and right.text.startswith("-"):
        return False  # A hyphen, as in t-test.
    # Words that touch were meant to, as in a chemical formula.
    return (before is Kind.WORD) != (after is Kind.WORD) and not _is_chemical(left, right)


def is_bracketed(node: Node) -> bool:
    fenced = node.base if isinstance(node, Scripts) else node
    return isinstance(fenced, Fenced) and fenced.left in ("(", "[", "{")


def _is_open_bracket(node: Node) -> bool:
    return isinstance(node, Atom) and node.text in ("(", "[", "{", "|", "∇", "∂")


def _is_chemical(left: Node, right: Node) -> bool:
    """Whether both look like elements, as the H₂ and SO₄ of an acid do."""
    bases = (node.base if isinstance(node, Scripts) else node for node in (left, right))
    return all(
        isinstance(base, Atom) and len(base.text) <= 2 and "A" <= base.text[:1] <= "Z"
        for base in bases
    )
