"""GIFT's escapes, and how its files fall into blocks."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from initquiz.formats.stand_ins import GIFT_ESCAPES, cleared

CATEGORY = "$CATEGORY:"

_ESCAPED = "\\~=#{}:\n"
_ESCAPE = re.compile(r"\\([\\~=#{}:n])")
_HIDDEN = dict(zip(_ESCAPED.replace("\n", "n"), GIFT_ESCAPES, strict=True))
_STAND_IN = re.compile(f"[{''.join(GIFT_ESCAPES)}]")
_SHOWN = dict(zip(GIFT_ESCAPES, _ESCAPED, strict=True))
_SPELLED = str.maketrans({c: "\\n" if c == "\n" else f"\\{c}" for c in _ESCAPED} | {"\r": ""})
_ANSWERS = re.compile(
    r"\{\s*(?:[=~#]|[>%]\s*[0-9]|(?:T|F|TRUE|FALSE)\s*[#}]|[0-9]*:[A-Z_]+:)", re.IGNORECASE
)


class Paragraph(NamedTuple):
    line: int
    text: str  # With its escapes hidden, and without its comments.
    comments: str = ""


def blocks(text: str) -> Iterator[Paragraph]:
    """A blank line ends a block, even inside braces. A category is always a block of its own."""
    first, lines, comments = 0, [], []
    for number, written in enumerate([*text.split("\n"), ""], 1):
        line = written.strip()
        is_category = line[: len(CATEGORY)].upper() == CATEGORY
        if line.startswith("//"):
            comments.append(line)
        elif line and not is_category:
            first = first or number
            lines.append(line)
        else:
            if lines:
                yield Paragraph(first, _hide_escapes("\n".join(lines)), "\n".join(comments))
            if is_category:
                yield Paragraph(number, CATEGORY + _hide_escapes(line[len(CATEGORY) :]))
            first, lines, comments = 0, [], []


def has_answers(text: str) -> bool:
    """Whether braces in it hold what can only be GIFT's answers."""
    return _ANSWERS.search(text) is not None


def escape(text: str) -> str:
    return text.translate(_SPELLED)


def unescape(text: str) -> str:
    """The characters that were escaped in a piece of a block."""
    return text if text.isascii() else _STAND_IN.sub(lambda match: _SHOWN[match[0]], text)


def _hide_escapes(text: str) -> str:
    return _ESCAPE.sub(lambda match: _HIDDEN[match[1]], cleared(text, *GIFT_ESCAPES))
