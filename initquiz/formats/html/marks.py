"""Stand-ins for Markdown's own marks, which keep them apart from text that is being escaped."""

import re
from collections.abc import Mapping
from urllib.parse import quote, unquote

from initquiz.prose.escaping import escape
from initquiz.prose.syntax import is_east_asian

# Unicode reserves these characters for a program's inner use.
BREAK, _SHELVED, _END, _OPEN, _CLOSE, _BOLD, _ITALIC, _STRUCK, _LESS, _GREATER, MID_LINE, _LINK = (
    map(chr, range(0xFDD0, 0xFDDC))
)

SOUND = "♪"  # The words of a link to one. The terminal adds the address, which names the file.

_STAND_INS = re.compile(f"[{BREAK}-{_LINK}]")
_EMPHASIS = {"b": _BOLD, "strong": _BOLD, "i": _ITALIC, "em": _ITALIC, "s": _STRUCK}
_ANY_EMPHASIS = f"[{_BOLD}-{_STRUCK}]"
_PARAGRAPHS = re.compile(rf"(\n\n|{BREAK}\s*{BREAK})")
_EDGES = f" \t\r\n\xa0\u3000{BREAK}"
_WORDLESS = re.compile(rf"(?:{_SHELVED}\d+{_END})*")
_BLOCK = re.compile(r"```|\||#|>|[-+*] |\d+\. ")
_TICKET = re.compile(rf"{_SHELVED}(\d+){_END}(?=(.?))", re.DOTALL)
_BREAKS = re.compile(rf"(?<![ \xa0\n])[ \xa0\n]*+{BREAK}(?>[ \xa0\n]*{BREAK})*+(?:[ \xa0]*\n)*")
_SPACES = re.compile(r"[ \xa0]{2,}|\xa0")
# Markdown sees no emphasis in `**a:**b`, so there the punctuation goes outside.
_PUNCTUATION = r"((?:\\?[^\w\s\\\ufdd0-\ufdef]){1,8})"
_OPENER, _CLOSER = f"{_ANY_EMPHASIS}{_OPEN}", f"{_CLOSE}{_ANY_EMPHASIS}"
_TOUCHING_MARK = re.compile(rf"{_OPEN}(?<=\S..)|{_CLOSE}.\S")
_LATE_CLOSE = re.compile(rf"(?<![\\\s]){_PUNCTUATION}({_CLOSER})(?=[0-9A-Za-zÀ-ӿ])")
_EARLY_OPEN = re.compile(rf"(?<=[0-9A-Za-zÀ-ӿ])({_OPENER}){_PUNCTUATION}(?<!\\)(?!\s)")
_IDLE_MARKS = re.compile(rf"{_OPENER}{_CLOSER}|{_CLOSE}({_ANY_EMPHASIS})\1{_OPEN}")
_RUN_OF_MARKS = re.compile(f"(?={_CLOSE}|{_OPENER})((?:{_CLOSER})*)((?:{_OPENER})*)")
_UNSEEN_PUNCTUATION = "<!---->"
_BEFORE_A_MARK = re.compile(rf"\\(?=[{_SHELVED}-{_LESS}])|(\\.)|!(?={_SHELVED})")
# A bracket that touches a name is an index and no link, and after a "!" it is an image.
_TOUCHING_LINK = re.compile(rf"(?<=[A-Za-z0-9^)!]){_LINK}")
_MARKS = {
    _OPEN: "",
    _CLOSE: "",
    _BOLD: "**",
    _ITALIC: "*",
    _STRUCK: "~~",
    _LESS: "<",
    _GREATER: ">",
}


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


def escaped(text: str) -> str:
    """As `escape`, which cannot know that a stand-in will turn into punctuation."""
    text = escape(text)
    if "\\" in text or "!" in text:
        return _BEFORE_A_MARK.sub(lambda match: match[1] or f"\\{match[0]}", text)
    return text


def plain_spaces(text: str) -> str:
    """Editors strew no-break spaces about. Only a run of them means something."""

    def plain(spaces: re.Match[str]) -> str:
        return spaces[0] if spaces[0].count("\xa0") > 1 else " "

    return _SPACES.sub(plain, text) if "\xa0" in text else text


def phrase(tag: str, text: str) -> str:
    """`text` in bold, as a subscript and so on. Markdown needs that said in each paragraph."""
    mark = _EMPHASIS.get(tag)
    if mark:
        opening, closing = mark + _OPEN, _CLOSE + mark
    else:
        opening, closing = f"{_LESS}{tag}{_GREATER}", f"{_LESS}/{tag}{_GREATER}"

    def wrapped(part: str) -> str:
        core = part.strip(_EDGES)
        if (
            not core
            or (mark and _WORDLESS.fullmatch(core))
            or opening in core
            or ("\n" in text and _BLOCK.match(core))
        ):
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
    if _OPEN in text and _TOUCHING_MARK.search(text):
        text = _EARLY_OPEN.sub(r"\2\1", _LATE_CLOSE.sub(r"\2\1", _IDLE_MARKS.sub("", text)))
        text = _RUN_OF_MARKS.sub(_set_off, _IDLE_MARKS.sub("", text))
    for stand_in, mark in _MARKS.items():
        text = text.replace(stand_in, mark)
    # Markdown trims a paragraph, and the indent of a line of code would go with that.
    text = shelf.restore(text.replace("\n\n\xa0", "\n\n&nbsp;")).strip()
    return _TOUCHING_LINK.sub(" ", text).replace(_LINK, "") if _LINK in text else text


def _set_off(run: re.Match[str]) -> str:
    """Marks between punctuation and a word count only if punctuation stands outside them too."""
    closers, openers = run.groups()
    before = run.string[run.start() - 1 : run.start()]
    after = run.string[run.end() : run.end() + 1]
    if closers and openers:
        is_seen = before.isalnum() and after.isalnum()
    else:
        inside, outside = (before, after) if closers else (after, before)
        is_seen = inside.isalnum() or not outside.isalnum() or is_east_asian(outside)
    return run[0] if is_seen else f"{closers}{_UNSEEN_PUNCTUATION}{openers}"


def label(text: str) -> str:
    """Plain text for the brackets of a link or an image."""
    return escape(" ".join(text.replace("[", "(").replace("]", ")").split()))


def link(words: str, target: str) -> str:
    return f"{_LINK}[{words}]({target})"


def image(attributes: Mapping[str, object]) -> str:
    description = label(str(attributes.get("alt") or attributes.get("title") or ""))
    target = address(str(attributes.get("src", "")))
    return f"![{description}]({target})" if target else description


def address(source: str, *, quoted: bool = True) -> str:
    """Where a link to an image or a sound leads: to the web, or into the deck's media."""
    if re.match(r"(?:https?:)?//", source, re.IGNORECASE):
        return quote(source, safe="/:?&=%#+,;@")
    if source.startswith("data:") or not source:
        return ""
    name = re.split(r"[/\\]", unquote(source) if quoted else source)[-1]
    return "media/" + re.sub(r"[^\w.+,=-]", lambda match: quote(match[0], safe=""), name)
