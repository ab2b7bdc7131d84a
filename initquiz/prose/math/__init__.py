"""LaTeX as terminal text. What is malformed, too long or too deep is shown as its source."""

import re
import unicodedata
from functools import lru_cache
from typing import TYPE_CHECKING

from initquiz.prose.math.linear import written
from initquiz.prose.math.tree import MalformedError
from initquiz.prose.spans import Line, Span

if TYPE_CHECKING:
    from initquiz.prose.math.parser import Parsed

MAX_LENGTH = 5000

_BOLD_LETTERS = re.compile("([𝐀-𝐳]+)")


@lru_cache(maxsize=4096)
def one_line(source: str) -> str:
    parsed = _parsed(source)
    return written(parsed.row).strip(" ") if parsed else " ".join(source.split())


@lru_cache(maxsize=256)
def stacked(source: str, width: int) -> tuple[str, ...] | None:
    """The rows of a display, or None if it cannot be stacked within the width."""
    from initquiz.prose.math.breaking import fitted

    parsed = _parsed(source)
    box = fitted(parsed.row, width) if parsed else None
    return tuple(row.rstrip(" ") for row in box.rows) if box else None


def styled(text: str, style: str) -> Line:
    """Laid-out math as spans. Few terminal fonts have Unicode's bold letters, but all have bold."""
    return [
        Span(unicodedata.normalize("NFKC", part), f"bold {style}") if at % 2 else Span(part, style)
        for at, part in enumerate(_BOLD_LETTERS.split(text))
        if part
    ]


def is_readable(source: str) -> bool:
    return _parsed(source) is not None


def unknown_macros(source: str) -> tuple[str, ...]:
    parsed = _parsed(source)
    return parsed.unknown_macros if parsed else ()


@lru_cache(maxsize=256)
def _parsed(source: str) -> "Parsed | None":
    from initquiz.prose.math.parser import parse

    try:
        return parse(source) if len(source) <= MAX_LENGTH else None
    except MalformedError:
        return None
