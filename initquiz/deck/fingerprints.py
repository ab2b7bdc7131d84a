"""Telling which note is which, and which deck, when two copies have gone their own ways."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple
from zlib import crc32

from initquiz.deck.blocks import Block
from initquiz.deck.model import Note
from initquiz.deck.notes import draft_note

_UNIVERSAL_ID = re.compile("[0-9a-f]{12}")
_NOTES_SHARED_BY_CHANCE = 2
_IDS_SHARED_BY_CHANCE = 10
# Lists of words in two like languages agree in many rows, but not in three of four.
_AGREEMENTS_FOR_A_CORRECTION = 3
_AGREEMENTS_IN_AN_EXCERPT = 10  # For a correction, where one file is much the larger.


class Fingerprint(NamedTuple):
    """What a note is known by: its id, and checksums of its texts."""

    id: str
    question: int
    answer: int
    text: int

    @property
    def is_universal(self) -> bool:
        """Whether its id is unique in the world, and so alone tells which note it is."""
        return bool(self.id and _UNIVERSAL_ID.match(self.id))


def fingerprint_of(note: Note, text: str) -> Fingerprint:
    question, answer = _checksum(note.question), _checksum(_answer_of(note))
    return Fingerprint(note.id, question, answer, _checksum(text))


def fingerprint_of_block(block: Block) -> Fingerprint:
    """A note has one even if it is broken."""
    return fingerprint_of(
        draft_note(block, "", []) or Note(block.source, block.source), block.source
    )


def shared_notes(
    old: Sequence[Fingerprint], new: Sequence[Fingerprint], *, has_guids: bool = False
) -> int:
    """How many notes two versions of one deck have in common. It is 0 if they may be two decks.

    With `has_guids`, the ids were drawn at random by a program, and many equal ones suffice.
    """
    fewer, more = sorted((len(old), len(new)))
    shared = _sharing_guids(old, new) if has_guids else _agreeing_unless_contradicted(old, new)
    # Unrelated decks may well have a note or two in common, and that may be all of a small one.
    is_telling = shared > _NOTES_SHARED_BY_CHANCE or 2 * shared >= more
    return shared if is_telling and 2 * shared > fewer else 0


def agreeing_notes(old: Sequence[Fingerprint], new: Sequence[Fingerprint]) -> int:
    return len(_contents(old) & _contents(new))


def _checksum(text: str) -> int:
    return crc32(text.encode(errors="replace"))


def _sharing_guids(old: Sequence[Fingerprint], new: Sequence[Fingerprint]) -> int:
    by_id = {note.id: note for note in old if note.is_universal}
    pairs = [(by_id[note.id], note) for note in new if note.id in by_id]
    if len(pairs) > _IDS_SHARED_BY_CHANCE:
        return len(pairs)
    return sum(a.question == b.question or a.answer == b.answer for a, b in pairs)


def _agreeing_unless_contradicted(old: Sequence[Fingerprint], new: Sequence[Fingerprint]) -> int:
    """Word lists for two languages ask the same questions, so it takes the answers to tell."""
    before, now = _contents(old), _contents(new)
    asked_before, asked_now = (
        Counter(q for _, q, _ in own) for own in (before - now, now - before)
    )
    agreeing, corrected = len(before & now), (asked_before & asked_now).total()
    is_most_of_both = 2 * agreeing >= max(len(before), len(now))
    allowed = (
        max(agreeing // _AGREEMENTS_FOR_A_CORRECTION, 1)
        if is_most_of_both
        else agreeing // _AGREEMENTS_IN_AN_EXCERPT
    )
    return agreeing if corrected <= allowed else 0


def _contents(notes: Sequence[Fingerprint]) -> set[tuple[str, int, int]]:
    return {(note.id if note.is_universal else "", note.question, note.answer) for note in notes}


def _answer_of(note: Note) -> str:
    if note.kind == "basic":
        return note.quote
    # Receipts keep the checksum of this text, so its spelling never changes.
    listed = [
        f"Option(text={o.text!r}, right={o.right}, feedback={o.feedback!r})" for o in note.options
    ]
    listed += [f"Pair(left={pair.left!r}, right={pair.right!r})" for pair in note.pairs]
    texts = [
        *note.sequence,
        *(line.value for line in note.fence),
        *(gap.answer for gap in note.gaps),
    ]
    listed += map(repr, [*texts, *map(_answer_of, note.parts)])
    return f"[{', '.join(listed)}]" if listed else note.quote
