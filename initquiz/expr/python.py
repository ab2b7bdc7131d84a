"""A tree as Python, with the functions under the names that `math` and numpy give them."""

from initquiz.expr.spelling import spell
from initquiz.expr.tree import ATOM, TRANSPOSE, Call, Name, Node, precedence_of

_NAMES = {"ln": "log", "⊙": "*", ".^": "^"}


def as_python(node: Node) -> str:
    return spell(_renamed(node)).replace("^", "**")


def _renamed(node: Node) -> Node:
    if not isinstance(node, Call):
        return node
    if node.function == TRANSPOSE:
        (matrix,) = node.arguments
        code = as_python(matrix)
        return Name(f"{code}.T" if precedence_of(matrix) == ATOM else f"({code}).T")
    function = _NAMES.get(node.function, node.function)
    return Call(function, tuple(map(_renamed, node.arguments)), node.keywords)
