"""A formula on one line, with the brackets that its layout made needless put back."""

from initquiz.prose.math.scripts import lowered, raised
from initquiz.prose.math.spacing import is_bracketed, is_spaced
from initquiz.prose.math.tree import (
    NOTHING,
    Atom,
    Binomial,
    Fenced,
    Fraction,
    Grid,
    Labelled,
    Layout,
    Node,
    Role,
    Root,
    Row,
    Scripts,
    in_brackets,
    kind_of,
)

_TERM_ENDS = (Role.SUM, Role.RELATION, Role.PUNCTUATION)
_FACTORS = (Role.OPERAND, Role.NUMBER, Role.WORD)
_ROOT_SIGNS = {"": "√", "2": "√", "3": "∛", "4": "∜"}
_DIFFERENTIALS = (Atom("d"), Atom("∂"), Atom("Δ"), Atom("δ"))


def written(row: Row, *, tight: bool = False) -> str:
    row = tuple(_protected(row, index) for index in range(len(row)))
    line = previous = ""
    for index, node in enumerate(row):
        text = _node(node, tight)
        if index and not (line.endswith(" ") or text.startswith(" ")):
            line += gap(row[index - 1], previous, node, tight=tight)
        line += text
        previous = text
    return line


def gap(left: Node, left_text: str, right: Node, *, tight: bool = False) -> str:
    """What stands between two nodes, given how the left one was written."""
    if is_spaced(left, right, tight=tight):
        return " "
    if kind_of(right) not in _FACTORS:
        return ""
    # Without the dot, 2 times a fifth root would read as 2⁵ times a square root.
    if isinstance(right, Root) and right.degree and kind_of(left) in _FACTORS:
        return "·"
    if isinstance(left, Root):
        return "" if left_text.endswith(")") else "·"
    return " " if isinstance(left, Scripts) and _runs_on(left, left_text, right) else ""


def script_texts(scripts: Scripts | Labelled) -> tuple[str, str]:
    below, above = (written(row, tight=True).strip(" ") for row in (scripts.below, scripts.above))
    return below, above


def is_one_piece(row: Row) -> bool:
    """Whether it can follow a slash or a root sign without brackets."""
    while len(row) > 1 and row[-1] in (Atom("!", Role.POSTFIX), Atom("′", Role.POSTFIX)):
        row = row[:-1]
    match row:
        case (Atom(text),):
            return not any(character in text.strip() for character in " +-/")
        case (Fenced(left, _, right),):
            return bool(left and right)
        case (Labelled(body, (), ()),):
            return is_one_piece(body)
        case (node,):
            return not isinstance(node, Fraction | Grid)
        case (name, arguments):
            return _is_call(name, arguments)
    return not row


def _is_call(name: Node, arguments: Node) -> bool:
    """P(B) is a call, but n(n+1) and 2(x) are products."""
    if not is_bracketed(arguments) or not isinstance(name, Atom | Scripts):
        return False
    if kind_of(name) in (Role.FUNCTION, Role.WORD):
        return True
    base = name.base if isinstance(name, Scripts) else name
    is_letter = isinstance(base, Atom) and base.text.isalpha()
    if not (is_letter and isinstance(arguments, Fenced)):
        return False
    return all(kind_of(node) not in (Role.SUM, Role.SIGN, Role.NUMBER) for node in arguments.body)


def _runs_on(scripts: Scripts, text: str, right: Node) -> bool:
    """Whether the next factor could be taken for more of the script."""
    is_spelled_out = "_" in text or "^" in text
    if is_bracketed(right):
        return is_spelled_out and (bool(scripts.above) or text.endswith(")"))
    is_long = any(_is_long(row) for row in (scripts.below, scripts.above))
    is_prefix = scripts.base == NOTHING
    return not is_prefix and (is_spelled_out or is_long or kind_of(right) is Role.NUMBER)


def _is_long(script: Row) -> bool:
    """Whether it is more than one letter or a number."""
    kinds = [kind_of(node) for node in script]
    return Role.WORD in kinds or (len(kinds) > 1 and Role.OPERAND in kinds)


def _protected(row: Row, index: int) -> Node:
    """The node, in brackets if a neighbour would otherwise join it."""
    node = row[index]
    if index and (small := _small_fraction(row[index - 1], node)):
        return small
    if isinstance(node, Root) and row[index + 1 : index + 2] == (Atom("!", Role.POSTFIX),):
        return in_brackets((node,))
    is_loose = isinstance(node, Fraction) or (
        isinstance(node, Labelled) and not (node.below or node.above or is_one_piece(node.body))
    )
    if not is_loose:
        return node
    before, after = _neighbour(row[:index][::-1]), _neighbour(row[index + 1 :])
    if before in (None, Role.SIGN, Role.LARGE, *_TERM_ENDS) and after in (None, *_TERM_ENDS):
        return node
    return in_brackets((node,))


def _small_fraction(whole: Node, part: Node) -> Atom | None:
    """The ¹⁄₂ of a mixed number, since 2(1/2) would read as a product."""
    match whole, part:
        case Atom(units), Fraction((Atom(top),), (Atom(bottom),)):
            if all(map(str.isdecimal, (units, top, bottom))) and float(top) < float(bottom):
                return Atom(f"{raised(top)}⁄{lowered(bottom)}")
    return None


def _neighbour(nodes: Row) -> Role | None:
    """The kind of the first node that counts. A wide space or a full stop ends the formula."""
    for node in nodes:
        if isinstance(node, Atom) and (node.text.startswith("  ") or node.text == "."):
            return None
        if node != NOTHING and kind_of(node) is not Role.SPACE:
            return kind_of(node)
    return None


def _node(node: Node, tight: bool) -> str:
    match node:
        case Atom(text):
            return text
        case Fraction(top, bottom):
            return _fraction(top, bottom)
        case Binomial(top, bottom):
            return f"C({written(top, tight=True)}, {written(bottom, tight=True)})"
        case Root():
            return _root(node, tight)
        case Scripts(base):
            return _with_scripts((base,), node, tight)
        case Labelled(body):
            return _with_scripts(body, node, tight) if node.below or node.above else written(body)
        case Fenced():
            return _fenced(node, tight)
        case Grid():
            return _grid(node, tight)


def _fenced(fenced: Fenced, tight: bool) -> str:
    left, body, right = fenced
    text = written(body, tight=tight).strip(" ")
    if left + right in ("{", "}"):
        return f"{{{text}}}"
    return left + text + right if left or is_one_piece(body) else f"({text}){right}"


def _fraction(top: Row, bottom: Row) -> str:
    numerator, denominator = (written(row, tight=True).strip(" ") for row in (top, bottom))
    if not _is_product(top):
        numerator = f"({numerator})"
    if not (is_one_piece(bottom) or _is_derivative(top, bottom)):
        denominator = f"({denominator})"
    return f"{numerator}/{denominator}"


def _is_product(row: Row) -> bool:
    for index, node in enumerate(row):
        if kind_of(node) in (*_TERM_ENDS, Role.LARGE, Role.SLASH):
            return False
        if kind_of(node) is Role.FUNCTION and not is_one_piece(row[index : index + 2]):
            return False
        if kind_of(node) is not Role.SPACE and not is_one_piece((node,)):
            return False
    return True


def _is_derivative(top: Row, bottom: Row) -> bool:
    if not top or len(bottom) != 2 or bottom[0] not in _DIFFERENTIALS:
        return False
    first = top[0].base if isinstance(top[0], Scripts) else top[0]
    return first == bottom[0] and is_one_piece(bottom[1:])


def _root(root: Root, tight: bool) -> str:
    degree = written(root.degree, tight=True)
    radicand = written(root.radicand, tight=tight).strip(" ")
    sign = _ROOT_SIGNS.get(degree) or f"{raised(degree)}√"
    if sign.startswith("^"):
        return f"root({degree}, {radicand})"
    match root.radicand:
        case (Atom() | Fenced() | Scripts(Atom(), _, ()),) if is_one_piece(root.radicand):
            return sign + radicand
    return f"{sign}({radicand})"


def _with_scripts(base: Row, scripts: Scripts | Labelled, tight: bool) -> str:
    text = written(base, tight=tight)
    is_open = len(base) == 1 and isinstance(base[0], Atom | Fenced)
    if not (is_open or is_one_piece(base)):
        text = f"({text})"
    below, above = script_texts(scripts)
    lower, upper = lowered(below), raised(above)
    # σ²_w, since in σ_w² the square seems to belong to w.
    if lower.startswith("_") and not upper.startswith("^") and kind_of(scripts) is not Role.LARGE:
        return text + upper + lower
    return text + lower + upper


def _grid(grid: Grid, tight: bool) -> str:
    line = ""
    for cells in grid.rows:
        if grid.layout is Layout.ALIGNED:
            text = written(joined(cells), tight=tight).strip(" ")
            separator = "; " if cells[0] else " "
        else:
            texts = [written(cell, tight=tight).strip(" ,") for cell in cells]
            says_if = len(cells) == 2 and any(kind_of(node) is Role.WORD for node in cells[1][:1])
            text = (" " if grid.layout is Layout.CASES and says_if else ", ").join(texts)
            separator = "; "
        line = line.rstrip(",") + separator + text if line else text
    return line


def joined(cells: tuple[Row, ...]) -> Row:
    """One line of an aligned block, without its alignment."""
    row: list[Node] = []
    for index, cell in enumerate(cells):
        if index and index % 2 == 0:
            row.append(Atom("   ", Role.SPACE))
        row += [node for node in cell if node != NOTHING]
    return tuple(row)
