"""What stands outside all the brackets of a typed text."""

import re
from itertools import accumulate


def depths(text: str) -> list[int]:
    """After each character. Any bracket closes any other, as in (0, 1]."""
    return list(accumulate((mark in "([{") - (mark in ")]}") for mark in text))


def cut_outside_brackets(text: str, separator: re.Pattern[str] | str) -> list[slice]:
    """Where its pieces are."""
    before, pieces, start = [0, *depths(text)], [], 0
    for match in re.finditer(separator, text):
        if before[match.start()] == 0:
            pieces.append(slice(start, match.start()))
            start = match.end()
    return [*pieces, slice(start, None)]
