"""Text to a line of code. This module alone needs no numpy."""

import ast
import re
from functools import lru_cache
from typing import NamedTuple

from initquiz.errors import did_you_mean
from initquiz.expr.parser import MAX_DEPTH, too_deep
from initquiz.expr.tokens import MAX_TOKENS, normalize, too_long
from initquiz.expr.tree import ExpressionError
from initquiz.language import tr

MODULES = ("np", "math", "rng")
BUILT_IN_NAMES = frozenset(
    (*MODULES, "numpy", "abs", "bool", "float", "int", "len", "list", "max", "min", "pow")
) | {"range", "round", "sum", "tuple"}

_ALLOWED = (
    *(ast.Constant, ast.Name, ast.Attribute, ast.Call, ast.keyword, ast.Starred),
    *(ast.Tuple, ast.List, ast.Subscript, ast.Slice, ast.Load),
    *(ast.BinOp, ast.Add, ast.Sub, ast.Mult, ast.Div, ast.FloorDiv, ast.Mod, ast.Pow),
    *(ast.MatMult, ast.BitAnd, ast.BitOr, ast.UnaryOp, ast.unaryop),
    *(ast.Compare, ast.Eq, ast.NotEq, ast.Lt, ast.LtE, ast.Gt, ast.GtE),
    *(ast.BoolOp, ast.boolop, ast.IfExp),
)
# How a refusal names what has no short text of its own.
_SIGNS: dict[type[ast.AST], str] = {
    **dict.fromkeys((ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp, ast.For), "for"),
    **dict.fromkeys((ast.Import, ast.ImportFrom), "import"),
    ast.Lambda: "lambda",
    ast.NamedExpr: ":=",
    ast.LShift: "<<",
    ast.RShift: ">>",
    ast.In: "in",
    ast.NotIn: "not in",
    ast.Is: "is",
    ast.IsNot: "is not",
}
_STRAY = re.compile(r"[\\`\x00-\x08\ud800-\udfff]")
_LONGEST_QUOTE = 40


class Line(NamedTuple):
    text: str
    tree: ast.expr
    names: frozenset[str]


@lru_cache(maxsize=256)
def parse_line(written: str) -> Line:
    """Raises ExpressionError for any syntax but that of a calculation."""
    text = " ".join(normalize(written).strip().splitlines())
    if stray := _STRAY.search(text):
        raise ExpressionError(tr("'{text}' cannot be read here.", text=ascii(stray[0])[1:-1]))
    tree = _expression_in(_statements(text), text)
    _check(tree, text, depth=0)
    nodes = [node for node in ast.walk(tree) if isinstance(node, ast.expr)]
    if len(nodes) > MAX_TOKENS:
        raise too_long()
    return Line(text, tree, frozenset(node.id for node in nodes if isinstance(node, ast.Name)))


def not_available(name: str, remedy: str = "") -> ExpressionError:
    cause = tr("'{name}' is not available here.", name=shortened(name))
    return ExpressionError(f"{cause} {remedy}".strip())


def unknown_name(name: str, known: list[str]) -> ExpressionError:
    cause = tr("{name!r} is not defined.", name=shortened(name))
    listed = tr("The names are {names}.", names=", ".join([*known, *MODULES]))
    return ExpressionError(f"{cause} {did_you_mean(name, [*known, *MODULES], otherwise=listed)}")


def shortened(text: str, longest: int = _LONGEST_QUOTE) -> str:
    return text if len(text) <= longest else f"{text[: longest - 1]}…"


def _statements(text: str) -> list[ast.stmt]:
    try:
        return ast.parse(text).body
    except SyntaxError as error:
        raise ExpressionError(tr("That is not Python: {reason}", reason=error.msg)) from None
    except (RecursionError, MemoryError):
        raise too_deep() from None


def _expression_in(statements: list[ast.stmt], text: str) -> ast.expr:
    match statements:
        case [ast.Expr(value) | ast.Assign([ast.Name() | ast.Attribute()], value)]:
            return value
        case [ast.AugAssign(ast.Name(name), operator, value)]:
            return ast.BinOp(ast.Name(name, ast.Load()), operator, value)
    remedy = tr("Write one expression. np, math and rng are ready to use.")
    for statement in statements:
        if not isinstance(statement, ast.Expr | ast.Assign | ast.AugAssign):
            raise not_available(_name_of(statement, text), remedy)
    raise ExpressionError(remedy)


def _check(node: ast.AST, text: str, depth: int) -> None:
    if depth > MAX_DEPTH:
        raise too_deep()
    if isinstance(node, ast.BitXor):
        raise ExpressionError(tr("In Python, '^' is no power. Write '**'."))
    is_odd_constant = isinstance(node, ast.Constant) and isinstance(node.value, bytes | complex)
    unpacks_keywords = isinstance(node, ast.keyword) and node.arg is None
    if is_odd_constant or unpacks_keywords or not isinstance(node, _ALLOWED):
        raise not_available(_name_of(node, text))
    for child in ast.iter_child_nodes(node):
        _check(child, text, depth + 1)


def _name_of(node: ast.AST, text: str) -> str:
    return _SIGNS.get(type(node)) or ast.get_source_segment(text, node) or text
