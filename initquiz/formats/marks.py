"""Stand-ins for Markdown's own marks, which keep them apart from text that is being escaped."""

import re
from urllib.parse import quote, unquote

from initquiz.prose.escaping import escape

# Unicode reserves these characters for a program's inner use.
BREAK, _SHELVED, _END, _OPEN, _CLOSE, _STAR, _TILDE, _LESS, MID_LINE = map(
    chr, range(0xFDD0, 0xFDD9)
)

_STAND_INS = re.compile(f"[{BREAK}-{MID_LINE}]")
_EMPHASIS = {"b": _STAR * 2, "strong": _STAR * 2, "i": _STAR, "em": _STAR, "s": _TILDE * 2}
_PARAGRAPHS = re.compile(rf"(\n\n|{BREAK}\s*{BREAK})")
_EDGES = f" \t\r\n\xa0\u3000{BREAK}"
_BLOCK = re.compile(r"```|\||#|>|[-+*] |\d+\. ")
_TICKET = re.compile(rf"{_SHELVED}(\d+){_END}(?=(.?))", re.DOTALL)
_BREAKS = re.compile(rf"(?<![ \xa0\n])[ \xa0\n]*+{BREAK}(?:[ \xa0\n]*{BREAK})*+\n*")
_LONE_NBSP = re.compile(r"(?<!\xa0)(?: \xa0 ?|\xa0 ?)(?!\xa0)")
# Markdown sees no emphasis in `**a:**b`, so there the punctuation goes outside.
_PUNCTUATION = r"((?:\\?[^\w\s\\\ufdd0-\ufdef]){1,8})"
_LATE_CLOSE = re.compile(rf"(?<![\\]){_PUNCTUATION}({_CLOSE}[{_STAR}{_TILDE}]+)(?=[0-9A-Za-zÀ-ӿ])")
_EARLY_OPEN = re.compile(rf"(?<=[0-9A-Za-zÀ-ӿ])([{_STAR}{_TILDE}]+{_OPEN}){_PUNCTUATION}")
_MARKS = {_OPEN: "", _CLOSE: "", MID_LINE: "", _STAR: "*", _TILDE: "~", _LESS: "<"}


class Shelf:
    """Holds finished Markdown, such as math, until the text around it is escaped."""

    def __init__(self) -> None:
        self._pieces: list[str] = []

    def put(self, markdown: str) -> str:
        self._pieces.append(markdown)
        return f"{_SHELVED}{len(self._pieces) - 1}{_END}"

    def restore(self, text: str) -> str:
        return _TICKET.sub(self._piece, text) if self._pieces else text

    def _piece(self, ticket: re.Match[str]) -> str:
        piece, following = self._pieces[int(ticket[1])], ticket[2]
        # A dollar sign that touches a digit or another one ends no math.
        touches = piece.endswith("$") and (following.isdigit() or following == _SHELVED)
        return f"{piece} " if touches else piece


def cleared(text: str) -> str:
    return _STAND_INS.sub("", text)


def plain_spaces(text: str) -> str:
    """Editors strew no-break spaces about. Only a run of them means something."""
    return _LONE_NBSP.sub(" ", text) if "\xa0" in text else text


def phrase(tag: str, text: str) -> str:
    """`text` in bold, as a subscript and so on. Markdown needs that said in each paragraph."""
    mark = _EMPHASIS.get(tag)
    opening, closing = (
        (mark + _OPEN, _CLOSE + mark) if mark else (f"{_LESS}{tag}>", f"{_LESS}/{tag}>")
    )

    def wrapped(part: str) -> str:
        core = part.strip(_EDGES)
        if not core or opening in core or ("\n" in text and _BLOCK.match(core)):
            return part
        return part.replace(core, f"{opening}{core}{closing}", 1)

    if "```" in text:
        return text
    return "".join(map(wrapped, _PARAGRAPHS.split(text.replace("&nbsp;", "\xa0"))))


def with_breaks(text: str) -> str:
    """One break ends a line, and more end a paragraph."""

    def spelled(match: re.Match[str]) -> str:
        return "\n\n" if len(match[0].replace(" ", "").replace("\xa0", "")) > 1 else "\\\n"

    return _BREAKS.sub(spelled, text.strip(_EDGES)) if BREAK in text else text.strip(_EDGES)


def settled(text: str, shelf: Shelf) -> str:
    """The finished Markdown."""
    text = with_breaks(text)
    if _OPEN in text:
        text = _EARLY_OPEN.sub(r"\2\1", _LATE_CLOSE.sub(r"\2\1", text))
        text = re.sub(f"[{_STAR}{_TILDE}]+{_OPEN}{_CLOSE}[{_STAR}{_TILDE}]+", "", text)
    return shelf.restore(_STAND_INS.sub(lambda match: _MARKS.get(match[0], match[0]), text)).strip()


def label(text: str) -> str:
    """Plain text for the brackets of a link or an image."""
    return escape(" ".join(text.replace("[", "(").replace("]", ")").split()))


def address(source: str, *, quoted: bool = True) -> str:
    """Where a link to an image or a sound leads: to the web, or into the deck's media."""
    if re.match(r"(?:https?:)?//", source, re.IGNORECASE):
        return quote(source, safe="/:?&=%#+,;@")
    if source.startswith("data:") or not source:
        return ""
    name = re.split(r"[/\\]", unquote(source) if quoted else source)[-1]
    return "media/" + re.sub(r"[^\w.+,=-]", lambda match: quote(match[0], safe=""), name)
