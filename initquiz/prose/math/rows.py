"""Gathers a run of nodes into a row: pairs brackets, attaches scripts, and dissolves braces."""

from initquiz.prose.math.tree import (
    NOTHING,
    Atom,
    Fenced,
    Labelled,
    MalformedError,
    Node,
    Role,
    Root,
    Row,
    Scripts,
    in_brackets,
    kind_of,
)

_OPENERS = frozenset("([{⟨⌊⌈")
_CLOSERS = frozenset(")]}⟩⌋⌉")
_BARS = frozenset("|‖")
_BEFORE_A_TERM = (Role.RELATION, Role.PUNCTUATION)
_BEFORE_AN_OPERAND = (*_BEFORE_A_TERM, Role.SUM, Role.PRODUCT, Role.SLASH, Role.SIGN, Role.LARGE)


class RowBuilder:
    def __init__(self) -> None:
        self._nodes: list[Node] = []
        self._open: list[tuple[str, int]] = []

    @property
    def open_brackets(self) -> int:
        return len(self._open)

    def add(self, node: Node) -> None:
        text = node.text if isinstance(node, Atom) and node.kind is Role.OPERAND else ""
        if text in _CLOSERS:
            self._close(text)
        elif text in _BARS and self._ends_bars(text):
            self._fence(text)
        elif text in _OPENERS or text in _BARS:
            self._open.append((text, len(self._nodes)))
            self._nodes.append(node)
        elif isinstance(node, Atom) and node.kind is Role.SUM and self._wants_operand():
            self._nodes.append(Atom(node.text, Role.SIGN))
        else:
            self._nodes.append(node)

    def add_group(self, group: Row, *, next_token: str) -> None:
        """Braces show nothing, but they often hold a value, which must stay in one piece."""
        previous = self._previous_kind()
        has_scripts = next_token in ("^", "_")
        if group == (Atom(",", Role.PUNCTUATION),):
            group = (Atom(",", Role.POSTFIX),)
        elif len(group) > 1:
            is_signed = kind_of(group[0]) is Role.SIGN and previous not in (None, *_BEFORE_A_TERM)
            is_divisor = previous is Role.SLASH or self._nodes[-1:] == [Atom("÷", Role.PRODUCT)]
            if has_scripts or is_signed or is_divisor:
                group = (in_brackets(group),)
        elif group and has_scripts and _clashes(group[0], next_token):
            group = (in_brackets(group),)
        if group and previous is Role.NUMBER and _starts_with_number(group[0]):
            self._nodes.append(Atom("·", Role.PRODUCT))
        self._nodes += group or ([NOTHING] if has_scripts else [])

    def attach(self, *, below: Row = (), above: Row = ()) -> None:
        base = self._nodes.pop() if self._previous_kind() else NOTHING
        if isinstance(base, Root):
            base = in_brackets((base,))
        if not (isinstance(base, Scripts) or (isinstance(base, Labelled) and base.braced)):
            base = Scripts(base)
        if (below and base.below) or (above and base.above):
            raise MalformedError
        self._nodes.append(base._replace(below=below or base.below, above=above or base.above))

    def row(self) -> Row:
        return tuple(self._nodes)

    def _previous_kind(self) -> Role | None:
        """None at the start of the row or of a bracket."""
        return kind_of(self._nodes[-1]) if len(self._nodes) > self._start() else None

    def _start(self) -> int:
        return self._open[-1][1] + 1 if self._open else 0

    def _wants_operand(self) -> bool:
        for index in reversed(range(self._start(), len(self._nodes))):
            node = self._nodes[index]
            if kind_of(node) is not Role.SPACE:
                return kind_of(node) in _BEFORE_AN_OPERAND or _ends_with_space(node)
        return True

    def _ends_bars(self, bar: str) -> bool:
        return bool(self._open) and self._open[-1][0] == bar and not self._wants_operand()

    def _close(self, closer: str) -> None:
        # A bar that is still open was a separator, as in P(A|B).
        while self._open and self._open[-1][0] in _BARS:
            self._open.pop()
        if self._open:
            self._fence(closer)
        else:
            self._nodes.append(Atom(closer, Role.POSTFIX))

    def _fence(self, closer: str) -> None:
        opener, start = self._open.pop()
        self._nodes[start:] = [Fenced(opener, tuple(self._nodes[start + 1 :]), closer)]


def _clashes(node: Node, script: str) -> bool:
    """Whether another script would run into one that it has. xᵢ² is fine, but x²³ is not."""
    return isinstance(node, Scripts) and (bool(node.above) or script == "_")


def _starts_with_number(node: Node) -> bool:
    return kind_of(node.base if isinstance(node, Scripts) else node) is Role.NUMBER


def _ends_with_space(node: Node) -> bool:
    return isinstance(node, Atom) and node.text.endswith(" ")
