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


class Mark(NamedTuple):
    """What a note is known by: its id, and checksums of its parts."""

    id: str
    question: int
    answer: int
    text: int

    @property
    def is_universal(self) -> bool:
        """Whether its id is unique in the world, and so alone tells which note it is."""
        return bool(self.id and _UNIVERSAL_ID.match(self.id))


def mark_of(note: Note, text: str) -> Mark:
    parts = (note.question, _answer_of(note), text)
    return Mark(note.id, *(crc32(part.encode(errors="replace")) for part in parts))


def mark_of_block(block: Block) -> Mark:
    """A note has one even if it is broken."""
    return mark_of(draft_note(block, "", []) or Note(block.source, block.source), block.source)


def shared_notes(old: Sequence[Mark], new: Sequence[Mark]) -> int:
    """How many notes two versions of one deck have in common. It is 0 if they may be two decks."""
    by_id = {mark.id: mark for mark in old if mark.is_universal}
    same_ids = [(by_id[mark.id], mark) for mark in new if mark.id in by_id]
    if len(same_ids) > _IDS_SHARED_BY_CHANCE:
        shared = len(same_ids)
    elif by_id or any(mark.is_universal for mark in new):
        shared = sum(a.question == b.question or a.answer == b.answer for a, b in same_ids)
    else:
        shared = _agreeing(old, new)
    fewer, more = sorted((len(old), len(new)))
    # Unrelated decks may well have a note or two in common, and that may be all of a small one.
    is_telling = shared > _NOTES_SHARED_BY_CHANCE or 2 * shared >= more
    return shared if is_telling and 2 * shared > fewer else 0


def _agreeing(old: Sequence[Mark], new: Sequence[Mark]) -> int:
    """Word lists for two languages ask the same questions, so it takes the answers to tell."""
    before, now = ({(mark.question, mark.answer) for mark in marks} for marks in (old, new))
    asked_before, asked_now = (Counter(q for q, _ in own) for own in (before - now, now - before))
    agreeing, corrected = len(before & now), (asked_before & asked_now).total()
    return agreeing if corrected <= max(agreeing / _AGREEMENTS_FOR_A_CORRECTION, 1) else 0


def _answer_of(note: Note) -> str:
    if note.kind == "basic":
        return note.quote
    parts = [*note.options, *note.pairs, *note.steps, *(line.value for line in note.fence)]
    parts += [gap.answer for gap in note.gaps]
    return repr(parts) if parts else note.quote
