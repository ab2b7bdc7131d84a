"""The TeX macros of a hashcards collection, which a deck's math must spell out."""

import re
from collections.abc import Mapping
from pathlib import Path

from initquiz.deck.inline import math_spans
from initquiz.deck.notes import MAX_NOTE_CHARACTERS
from initquiz.formats.text import read_text

_DEFINITION = re.compile(r"^[ \t]*(\\[A-Za-z]+)(?:\{?#\d\}?)*[ \t]+(\S.*)", re.MULTILINE)
_COMMAND = re.compile(r"\\(?:[A-Za-z]+|.)")
_TOKEN = re.compile(r"\\(?:[A-Za-z]+|.)|\S")
_MAX_EXPANSIONS = 200  # In one formula, since a macro may call itself.


def read_macros(path: Path) -> dict[str, str]:
    """Each line of the file is a name and what it stands for."""
    return dict(_DEFINITION.findall(read_text(path))) if path.is_file() else {}


def expanded(markdown: str, macros: Mapping[str, str]) -> str:
    for start, end in reversed(math_spans(markdown) if macros else []):
        markdown = markdown[:start] + _expanded_math(markdown[start:end], macros) + markdown[end:]
    return markdown


def _expanded_math(original: str, macros: Mapping[str, str]) -> str:
    math = original
    for _ in range(_MAX_EXPANSIONS):
        call = next((match for match in _COMMAND.finditer(math) if match[0] in macros), None)
        if call is None:
            return math
        body, position = macros[call[0]].strip(), call.end()
        for number in range(1, int(max(re.findall(r"#(\d)", body), default=0)) + 1):
            argument, position = _argument(math, position)
            body = body[:MAX_NOTE_CHARACTERS].replace(f"#{number}", argument[:1000])
        math = f"{math[: call.start()]}{{{body}}}{math[position:]}"
        if len(math) > MAX_NOTE_CHARACTERS:
            break
    return original


def _argument(math: str, position: int) -> tuple[str, int]:
    """The token or the group in braces that comes next, and where it ends."""
    depth = 0
    for token in _TOKEN.finditer(math, position, len(math.rstrip("$"))):
        depth += (token[0] == "{") - (token[0] == "}")
        if depth <= 0:
            return math[position : token.end()].strip(), token.end()
    return "", position
