"""The gaps of a cloze note."""

from collections.abc import Callable

from initquiz.deck.model import Gap, Note

MAX_GAPS = 200


def with_gaps(note: Note, show: Callable[[Gap], str]) -> str:
    pieces = []
    position = 0
    for gap in note.gaps:
        pieces += [note.question[position : gap.start], show(gap)]
        position = gap.end
    return "".join([*pieces, note.question[position:]])
