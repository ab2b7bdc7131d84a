"""The inside of a paragraph as styled spans."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

from markdown_it.token import Token

from initquiz.language import tr
from initquiz.prose import math
from initquiz.prose.markdown import image_description
from initquiz.prose.math.scripts import lowered, raised
from initquiz.prose.spans import Line, Span, as_text, merged, printable

_ROLES = {
    "strong": "bold",
    "em": "italic",
    "s": "strike",
    "u": "underline",
    "mark": "mark",
    "a": "link",
}
_SCRIPTS = {"sub": lowered, "sup": raised}


class Formula(NamedTuple):
    """Math that has yet to be laid out."""

    source: str
    style: str

    def on_one_line(self) -> Line:
        return math.styled(math.one_line(self.source), self.style)


def spans_of(inline: Token, style: str = "") -> Line:
    """All on one line, display math too."""
    return _flat(pieces_of(inline, style))


def pieces_of(inline: Token, style: str = "") -> list[Span | Formula]:
    pieces: list[Span | Formula] = []
    roles = Counter(style.split())
    script: tuple[str, int] | None = None
    address = ""
    for token in inline.children or []:
        if token.tag in _ROLES and token.nesting:
            roles[_ROLES[token.tag]] += token.nesting
            if token.type == "link_open" and token.markup != "autolink":
                address = printable(unquote(str(token.attrs["href"])))
            elif token.type == "link_close" and address:
                pieces.append(Span(f" ({address})", "muted"))
                address = ""
        elif token.type == "tag_open":
            script = script or (token.tag, len(pieces))
        elif token.type == "tag_close" and script:
            (tag, start), script = script, None
            text = as_text(_flat(pieces[start:]))
            pieces[start:] = [Span(_SCRIPTS[tag](text), " ".join(_in_force(roles)))]
        else:
            pieces += _content(token, _in_force(roles))
    return pieces


def _in_force(roles: Counter[str]) -> list[str]:
    return [role for role, depth in roles.items() if depth > 0]


def _content(token: Token, roles: list[str]) -> Iterator[Span | Formula]:
    match token.type:
        case "text":
            yield Span(token.content, " ".join(roles))
        case "hardbreak":
            yield Span("\n")
        case "code_inline":
            yield Span(token.content, " ".join([*roles, "code"]))
        case "math":
            yield from Formula(token.content, " ".join([*roles, "math"])).on_one_line()
        case "display_math":
            yield Formula(token.content, " ".join([*roles, "math"]))
        case "image":
            yield Span(image_label(token), " ".join([*roles, "muted"]))


def image_label(image: Token) -> str:
    description = image_description(image)
    return tr("[Image: {description}]", description=description) if description else tr("[Image]")


def _flat(pieces: list[Span | Formula]) -> Line:
    lines = (piece.on_one_line() if isinstance(piece, Formula) else [piece] for piece in pieces)
    return merged(span for line in lines for span in line)
