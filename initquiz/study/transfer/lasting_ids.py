"""History follows a note's id, so a source that numbers its questions anew must not shift it."""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Sequence

from initquiz.deck.blocks import Block
from initquiz.deck.fingerprints import Mark, mark_of_block
from initquiz.deck.identity import with_numbers
from initquiz.study.transfer.drafts import Draft

_SIGNS: tuple[Callable[[Mark], Hashable], ...] = (
    lambda mark: (mark.question, mark.answer),
    lambda mark: mark.question,
)


def with_lasting_ids(
    notes: Sequence[Draft], old: Sequence[Mark], *, is_same_file: bool
) -> Sequence[Draft]:
    """A note that was imported before keeps its id, and no other note gets that id."""
    known = {mark.id: mark for mark in old if mark.id and not mark.is_universal}
    named = {
        n: note.mark for n, note in enumerate(notes) if note.mark.id and not note.mark.is_universal
    }
    if not (known and named):
        return notes
    ids = _ids_by_wording(named, list(known.values()))
    # If some have shifted, the ids are places in a list, as they may be in another file too.
    are_names = is_same_file and all(named[index].id == each for index, each in ids.items())
    taken = {*known, *(mark.id for mark in named.values())}
    claimed = set(ids.values())
    for index, mark in named.items():
        before = None if index in ids else known.get(mark.id)
        if before and (mark.id in claimed or not (are_names or before.answer == mark.answer)):
            ids[index] = next(new for new in with_numbers(mark.id) if new not in taken)
            taken.add(ids[index])
    return [_with_id(note, ids.get(index, note.mark.id)) for index, note in enumerate(notes)]


def _ids_by_wording(new: dict[int, Mark], old: list[Mark]) -> dict[int, str]:
    unchanged = {mark[:3] for mark in old}
    ids = {index: mark.id for index, mark in new.items() if mark[:3] in unchanged}
    for sign in _SIGNS:
        claimed = set(ids.values())
        free = [mark for mark in old if mark.id not in claimed]
        waiting = {index: sign(mark) for index, mark in new.items() if index not in ids}
        uses = Counter(map(sign, free)), Counter(waiting.values())
        by_sign = {sign(mark): mark.id for mark in free}
        ids |= {
            n: by_sign[each] for n, each in waiting.items() if uses[0][each] == uses[1][each] == 1
        }
    return ids


def _with_id(note: Draft, note_id: str) -> Draft:
    if note_id == note.mark.id:
        return note
    setting = rf"(?m)^(<!-- id: ){re.escape(note.mark.id)}"
    text = re.sub(setting, lambda match: match[1] + note_id, note.text, count=1)
    return note._replace(text=text, mark=mark_of_block(Block(False, 0, text)))
