"""Words in a formula, which may hold math in turn."""

import re
from collections.abc import Callable

from initquiz.prose.math.packages import MACRO, argument_at

TEXT_MACRO = re.compile(r"text(?:rm|bf|it|sf|tt|up|md|normal)?|[hm]box|emph")

_MATH = re.compile(r"(?<!\\)\$((?:\\.|[^$\\])+)\$|\\\((.+?)\\\)")


def with_math_outside_words(source: str, spelled: Callable[[str], str] = str) -> str:
    r"""\text{for $k$} as {\text{for }k}. `spelled` may rewrite each run of words."""
    pieces, position = [], 0
    for macro in MACRO.finditer(source):
        if macro.start() < position or not TEXT_MACRO.fullmatch(macro[1] or ""):
            continue
        pieces.append(source[position : macro.start()])
        words, position = argument_at(source, macro.end())
        parts = _MATH.split(words)
        text = "".join(
            part if index % 3 else f"{macro[0]}{{{spelled(part)}}}"
            for index, part in enumerate(parts)
            if part
        )
        pieces.append(text if len(parts) == 1 and text else f"{{{text}}}")
    return "".join([*pieces, source[position:]])
