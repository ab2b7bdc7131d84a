"""Finds the code and math in Markdown, inside which the deck's own syntax does not count."""

import re
from collections.abc import Iterator

from initquiz.deck.model import Gap

_IN_THE_PARAGRAPH = r"(?!\n[ \t]*\n)"
# Words in math may hold math in turn.
_WORDS = r"\\(?:text[a-z]{0,6}|[hm]box)\{[^{}\n]*+\}"
_UNSIGNED_VALUE = r"@\{(?![^{}:]*+:[ ]*\+)"
# Pandoc's rule: no space just inside the dollars, and no digit after the closing one. A
# placeholder counts as a digit, unless it is sure to start with a sign.
INLINE_MATH = re.compile(
    rf"\$(?!\s)((?>{_WORDS}|\\.|{_IN_THE_PARAGRAPH}[^$\\])++)(?<!\s)\$(?!\d|{_UNSIGNED_VALUE})",
    re.DOTALL,
)
DISPLAY_MATH = re.compile(r"\$\$((?>[^$\\]|\\.|\$(?!\$))++)\$\$", re.DOTALL)
_PROTECTED = re.compile(
    rf"""(?P<escape>\\(?:\[\[|\]\]|.))
      | (?P<code>^[ ]*(?P<fence>`{{3,12}}+|~{{3,12}}+)[^`\n]*\n.*?^[ ]*(?P=fence)
        | (?<!`)(?P<ticks>`{{1,12}}+)(?!`)(?:{_IN_THE_PARAGRAPH}.)+?(?<!`)(?P=ticks)(?!`))
      | (?P<math>{DISPLAY_MATH.pattern} | {INLINE_MATH.pattern})
    """,
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
# It holds no other opening, and ends at the last of its brackets, as [[x[i]]] does.
_GAP = re.compile(r"\[\[(?!\[\[)((?:(?!\[\[[^\[]).)*?)\]\](?!\])", re.DOTALL)
# The 12 of [[12:30]] is no gap's number.
_GAP_NUMBER = re.compile(r"\s*([0-9]{1,4})[:：](?![0-9])")


def math_spans(text: str) -> list[tuple[int, int]]:
    return [match.span() for match in _PROTECTED.finditer(text) if match["math"]]


def pieces(text: str) -> Iterator[tuple[str, str]]:
    """All of `text` in order, each piece with its kind: prose, code or math."""
    position = 0
    for match in _PROTECTED.finditer(text):
        if not match["escape"]:
            yield "prose", text[position : match.start()]
            yield "math" if match["math"] else "code", match[0]
            position = match.end()
    yield "prose", text[position:]


def masked(text: str, *, keep_math: bool = False) -> str:
    """`text` with its code, math and escapes blanked out, and every offset kept."""
    return _PROTECTED.sub(lambda m: m[0] if keep_math and m["math"] else "\0" * len(m[0]), text)


def replaced_in_code(text: str, old: str, new: str) -> str:
    return _PROTECTED.sub(lambda m: m[0].replace(old, new) if m["code"] else m[0], text)


def split_at_bars(text: str) -> list[str]:
    bars = [index for index, character in enumerate(masked(text)) if character == "|"]
    bounds = zip([-1, *bars], [*bars, len(text)], strict=True)
    return [text[start + 1 : end].strip() for start, end in bounds]


def find_gaps(text: str) -> Iterator[Gap]:
    for match in _GAP.finditer(masked(text)):
        inside = text[match.start(1) : match.end(1)]
        number = _GAP_NUMBER.match(inside)
        answer, *hint = split_at_bars(inside[number.end() :] if number else inside)
        label = str(int(number[1])) if number else " ".join(answer.split())
        if not number and label.isdigit():
            label = f"={label}"  # The gap [[1]] is not gap number 1.
        yield Gap(*match.span(), label, answer, " | ".join(hint), bool(number))


def has_unclosed_gap(text: str) -> bool:
    return "[[" in _GAP.sub("", masked(text))
