"""The gaps of a cloze note."""

import re
from collections.abc import Callable, Iterator

from initquiz.deck.inline import find_gaps, pieces
from initquiz.deck.model import Gap, Note

MAX_GAPS = 200

# The 3 of R's x[[1:3]] starts no gap.
_NUMBERED_OPENING = re.compile(r"\[\[ *([0-9]{1,4})[:：](?![0-9])")
_BRACKET = re.compile(r"[\[\]]")
_LONGEST_INNER_GAP = 1000


def gaps_of(question: str, *, is_typed: bool = False) -> tuple[Gap, ...]:
    """Numbered gaps count inside math and code too, if there is no other or they are typed."""
    outside = list(find_gaps(question))
    if outside and not is_typed:
        return tuple(outside)
    inside = (
        g for g in _gaps_inside(question) if not any(o.start < g.start < o.end for o in outside)
    )
    return tuple(sorted([*outside, *inside]))


def _gaps_inside(question: str) -> Iterator[Gap]:
    offset = 0
    for setting, piece in pieces(question):
        position = 0
        while setting != "prose" and (opening := _NUMBERED_OPENING.search(piece, position)):
            position = opening.end()
            if end := _closing(piece, position):
                answer, position = piece[position : end - 2].strip(), end
                yield Gap(
                    offset + opening.start(),
                    offset + end,
                    str(int(opening[1])),
                    answer,
                    "",
                    True,
                    setting,
                )
        offset += len(piece)


def _closing(text: str, start: int) -> int | None:
    """Where the gap ends. Its own brackets pair up, as those of x[i] do."""
    depth = 0
    for bracket in _BRACKET.finditer(text, start, start + _LONGEST_INNER_GAP):
        if depth == 0 and text.startswith("]]", bracket.start()):
            return bracket.start() + 2
        depth = max(depth + (1 if bracket[0] == "[" else -1), 0)
    return None


def with_gaps(note: Note, show: Callable[[Gap], str]) -> str:
    pieces = []
    position = 0
    for gap in note.gaps:
        pieces += [note.question[position : gap.start], show(gap)]
        position = gap.end
    return "".join([*pieces, note.question[position:]])
