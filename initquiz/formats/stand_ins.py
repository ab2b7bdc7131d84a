"""Stand-ins, which keep a piece's place while a text passes through code that knows only strings.

They are made of characters that Unicode reserves for a program's inner use, and that no parser
takes for letters, spaces or syntax. Clear a text of the ones you use before you put them in.
"""

import re
from collections.abc import Callable
from functools import cache
from typing import Generic, TypeVar

Piece = TypeVar("Piece")

RESERVED = tuple(map(chr, range(0xFDD0, 0xFDF0)))

# Uses that can meet in one text need characters of their own.
MARKDOWN_SYNTAX = RESERVED[0:13]
GIFT_ESCAPES = RESERVED[0:8]  # Gone before any HTML is read.
GAP_START, GAP_HINT, GAP_END = RESERVED[16:19]  # For a gap whose inside is converted too.
MOODLE_VARIABLES = RESERVED[22:24]
LITERALS = RESERVED[24:26]  # LaTeX's verbatim text.
MOODLE_GAPS = RESERVED[26:28]
MATH_CUT = RESERVED[28]

_NUMBERS = (f"x0*{code:x}(?![0-9a-f])|0*{code}(?![0-9])" for code in map(ord, RESERVED))
_ENTITY = re.compile(f"&#(?:{'|'.join(_NUMBERS)});?", re.IGNORECASE)


def cleared(text: str, *characters: str) -> str:
    if not text.isascii():
        for character in characters:
            text = text.replace(character, "")
    return text


def without_reserved_entities(html: str) -> str:
    """A parser would make stand-ins of them. `html.unescape` drops them by itself."""
    return _ENTITY.sub("", html)


class Held(Generic[Piece]):
    """Pieces that are held out of a text. Each stand-in is a number between two `brackets`."""

    def __init__(self, brackets: tuple[str, ...]) -> None:
        self._start, self._end = brackets
        self._pieces: dict[str, Piece] = {}
        self.pattern = _pattern(*brackets)

    def __len__(self) -> int:
        return len(self._pieces)

    def cleared(self, text: str) -> str:
        """With nothing that could start a stand-in."""
        return cleared(text, self._start)

    def stand_in(self, piece: Piece) -> str:
        stand_in = f"{self._start}{len(self._pieces)}{self._end}"
        self._pieces[stand_in] = piece
        return stand_in

    def split(self, text: str) -> list[str | Piece]:
        """The stretches of `text` and the pieces between them, in order."""
        return [self._pieces.get(part, part) for part in self.pattern.split(text) if part]

    def restored(self, text: str, write: Callable[[Piece], str] = str) -> str:
        pieces = self._pieces
        return self.pattern.sub(lambda at: write(pieces[at[0]]) if at[0] in pieces else at[0], text)


@cache
def _pattern(start: str, end: str) -> re.Pattern[str]:
    return re.compile(f"({start}[0-9]+{end})")
