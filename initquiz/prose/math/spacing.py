"""Where a formula has spaces."""

from initquiz.prose.math.tree import Atom, Fenced, Node, Role, Scripts, kind_of

_BINARY = (Role.SUM, Role.PRODUCT, Role.RELATION)
_OPERATORS = (Role.FUNCTION, Role.LARGE)


def is_spaced(left: Node, right: Node, *, tight: bool = False) -> bool:
    """Fractions on one line and scripts are `tight`, so that they read as one piece."""
    before, after = kind_of(left), kind_of(right)
    if Role.SPACE in (before, after) or after is Role.PUNCTUATION:
        return False
    if before is after is Role.RELATION:
        return False
    if before in _BINARY or after in _BINARY or before is Role.PUNCTUATION:
        return not tight
    if before in (Role.SIGN, Role.SLASH) or after in (Role.SLASH, Role.POSTFIX):
        return False
    if before in (Role.FUNCTION, Role.WORD) and is_bracketed(right):
        return False
    if before in _OPERATORS or after in _OPERATORS:
        return not _is_open_bracket(left)
    if isinstance(right, Atom) and right.text.startswith("-"):
        return False  # A hyphen, as in t-test.
    # Words that touch were meant to, as in a chemical formula.
    return (before is Role.WORD) != (after is Role.WORD) and not _is_chemical(left, right)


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
