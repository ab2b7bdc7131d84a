"""Markdown with stand-ins for its own syntax, so that the text around that can be escaped."""

import re
from dataclasses import dataclass
from itertools import pairwise

from initquiz.formats.html import emphasis
from initquiz.formats.html.emphasis import Closer, Opener
from initquiz.formats.stand_ins import MARKDOWN_SYNTAX, Held
from initquiz.prose.escaping import escape

BREAK, _PIECE_START, _PIECE_END, _OPEN, _CLOSE, _BOLD, _ITALIC, _STRUCK = MARKDOWN_SYNTAX[:8]
_TAG_START, _TAG_END, _MID_LINE, LINK_START, LINK_END = MARKDOWN_SYNTAX[8:]

_EMPHASIS = {"b": _BOLD, "strong": _BOLD, "i": _ITALIC, "em": _ITALIC, "s": _STRUCK}
_DELIMITERS = {_BOLD: "**", _ITALIC: "*", _STRUCK: "~~"}
_TOKENS: dict[str, emphasis.Token] = {
    **{style + _OPEN: Opener(delimiter) for style, delimiter in _DELIMITERS.items()},
    **{_CLOSE + style: Closer(delimiter) for style, delimiter in _DELIMITERS.items()},
}
_TOKEN = re.compile(f"({'|'.join(_TOKENS)})")

_PARAGRAPHS = re.compile(rf"(\n\n|{BREAK}\s*{BREAK})")
_EDGES = f" \t\r\n\xa0\u3000{BREAK}"
_WORDLESS = re.compile(rf"(?:{_PIECE_START}\d+{_PIECE_END})*")
_BLOCK = re.compile(r"```|\||#|>|[-+*] |\d+\. ")
_BREAKS = re.compile(rf"(?<![ \xa0\n])[ \xa0\n]*+{BREAK}(?>[ \xa0\n]*{BREAK})*+(?:[ \xa0]*\n)*")
_SPACES = re.compile(r"[ \xa0]{2,}|\xa0")
# A backslash would escape what a stand-in becomes, and a "!" would make an image of a link.
_BEFORE_SYNTAX = re.compile(
    rf"\\(?=[{_PIECE_START}{_TAG_START}{_CLOSE}{''.join(_DELIMITERS)}])|(\\.)|!(?={_PIECE_START})"
)
# A bracket that touches a name is an index and no link, and after a "!" it is an image.
_TOUCHING_LINK = re.compile(rf"(?<=[A-Za-z0-9^)!]){LINK_START}")


@dataclass(frozen=True, slots=True)
class Verbatim:
    """Math, an image or the like, which is held out of the text because it needs no escapes."""

    markdown: str


def held_pieces() -> Held[Verbatim]:
    return Held((_PIECE_START, _PIECE_END))


def finished(text: str, held: Held[Verbatim]) -> str:
    """Markdown, with no stand-in left."""
    text = with_breaks(text)
    if _CLOSE in text:
        text = emphasis.written([_TOKENS.get(part, part) for part in _TOKEN.split(text) if part])
    text = text.replace(_TAG_START, "<").replace(_TAG_END, ">")
    # Markdown trims a paragraph, and the indent of a line of code would go with that.
    text = with_pieces(text.replace("\n\n\xa0", "\n\n&nbsp;"), held).strip()
    text = text.replace(LINK_END, "")
    return _TOUCHING_LINK.sub(" ", text).replace(LINK_START, "") if LINK_START in text else text


def with_pieces(text: str, held: Held[Verbatim]) -> str:
    if _PIECE_START not in text:
        return text
    return "".join([_written(*pair) for pair in pairwise([*held.split(text), ""])])


def _written(token: str | Verbatim, following: str | Verbatim) -> str:
    if isinstance(token, str):
        return token
    # A dollar sign that touches a digit or another one ends no math.
    touches = isinstance(following, Verbatim) or following[:1].isdigit()
    return f"{token.markdown} " if touches and token.markdown.endswith("$") else token.markdown


def escaped(text: str, *, is_mid_line: bool = False) -> str:
    """As `escape`, which cannot know that a stand-in will turn into punctuation."""
    # Past the start of a line, "- " and "1. " need no escape.
    text = escape(_MID_LINE + text).removeprefix(_MID_LINE) if is_mid_line else escape(text)
    if "\\" in text or "!" in text:
        return _BEFORE_SYNTAX.sub(lambda match: match[1] or f"\\{match[0]}", text)
    return text


def plain_spaces(text: str) -> str:
    """Editors strew no-break spaces about. Only a run of them means something."""

    def plain(spaces: re.Match[str]) -> str:
        return spaces[0] if spaces[0].count("\xa0") > 1 else " "

    return _SPACES.sub(plain, text) if "\xa0" in text else text


def phrase(tag: str, text: str) -> str:
    """`text` in bold, as a subscript and so on. Markdown needs that said in each paragraph."""
    style = _EMPHASIS.get(tag)
    if style:
        opening, closing = style + _OPEN, _CLOSE + style
    else:
        opening, closing = f"{_TAG_START}{tag}{_TAG_END}", f"{_TAG_START}/{tag}{_TAG_END}"

    def wrapped(part: str) -> str:
        core = part.strip(_EDGES)
        if (
            not core
            or (style and _WORDLESS.fullmatch(core))
            or opening in core
            or ("\n" in text and _BLOCK.match(core))
        ):
            return part
        return part.replace(core, f"{opening}{core}{closing}", 1)

    if "```" in text:
        return text
    text = text.replace("&nbsp;", "\xa0")
    has_lines = BREAK in text or "\n" in text
    return "".join(map(wrapped, _PARAGRAPHS.split(text))) if has_lines else wrapped(text)


def with_breaks(text: str) -> str:
    """One break ends a line, and more end a paragraph."""

    def spelled(match: re.Match[str]) -> str:
        return "\n\n" if len(match[0].replace(" ", "").replace("\xa0", "")) > 1 else "\\\n"

    return _BREAKS.sub(spelled, text.strip(_EDGES)) if BREAK in text else text.strip(_EDGES)
