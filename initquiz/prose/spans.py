"""Styled text. A style names roles, and the interface gives each role its colour."""

import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

from rich.cells import cell_len, set_cell_size

_LINE_END = re.compile("\r\n?|[\u2028\u2029]")
_DIRECTION_OVERRIDE = re.compile("[\u202a-\u202e\u2066-\u2069]")
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


class Span(NamedTuple):
    """The roles: bold italic underline strike code math mark muted heading link accent good bad
    warning. A style is any number of them, with spaces between."""

    text: str
    style: str = ""


Line = list[Span]


def as_text(line: Line) -> str:
    return "".join([span.text for span in line])


def cells(text: str) -> int:
    return len(text) if text.isascii() else cell_len(text)


def width_of(line: Line) -> int:
    return sum([cells(span.text) for span in line])


def printable(text: str) -> str:
    """Make anyone's text safe to write to a terminal."""
    if not text.isprintable():
        text = _DIRECTION_OVERRIDE.sub("", _LINE_END.sub("\n", text))
        text = _CONTROL.sub("\N{REPLACEMENT CHARACTER}", text).expandtabs(4)
    return unicodedata.normalize("NFC", text)


def fit(line: Line, width: int) -> Line:
    """Pad the line, or cut it with an ellipsis, to exactly `width` cells on one row."""
    if width <= 0:
        return []
    line = [Span(text.replace("\n", " "), style) for text, style in line]
    spare = width - width_of(line)
    if spare >= 0:
        return [*line, Span(" " * spare)] if spare else line
    kept = []
    room = width - 1
    for text, style in line:
        if cells(text) > room:
            kept.append(Span(set_cell_size(text, room) + "…", style))
            break
        kept.append(Span(text, style))
        room -= cells(text)
    return kept


def merged(spans: Iterable[Span]) -> Line:
    """The same text in as few spans as it takes."""
    line: Line = []
    for span in spans:
        if line and line[-1].style == span.style:
            line[-1] = Span(line[-1].text + span.text, span.style)
        elif span.text:
            line.append(span)
    return line


def first_words(text: str, characters: int) -> str:
    """Its start, on one line."""
    words = " ".join(text.split())
    return words if len(words) <= characters else f"{words[:characters]}…"
