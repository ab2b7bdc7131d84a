"""History follows a note's id, so a source that numbers its questions anew must not shift it."""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Sequence

from initquiz.deck.blocks import Block
from initquiz.deck.fingerprints import Fingerprint, fingerprint_of_block
from initquiz.deck.identity import with_numbers
from initquiz.study.transfer.drafts import Draft

_SIGNS: tuple[Callable[[Fingerprint], Hashable], ...] = (
    lambda fingerprint: (fingerprint.question, fingerprint.answer),
    lambda fingerprint: fingerprint.question,
)


def with_lasting_ids(
    notes: Sequence[Draft], old: Sequence[Fingerprint], *, is_same_file: bool
) -> Sequence[Draft]:
    """A note that was imported before keeps its id, and no other note gets that id."""
    known = {each.id: each for each in old if _has_local_id(each)}
    named = {n: note.fingerprint for n, note in enumerate(notes) if _has_local_id(note.fingerprint)}
    if not (known and named):
        return notes
    ids = _ids_by_wording(named, list(known.values()))
    # If some have shifted, the ids are places in a list, as they may be in another file too.
    are_names = is_same_file and all(named[index].id == each for index, each in ids.items())
    taken = {*known, *(fingerprint.id for fingerprint in named.values())}
    claimed = set(ids.values())
    for index, fingerprint in named.items():
        before = None if index in ids else known.get(fingerprint.id)
        if before and (
            fingerprint.id in claimed or not (are_names or before.answer == fingerprint.answer)
        ):
            ids[index] = next(new for new in with_numbers(fingerprint.id) if new not in taken)
            taken.add(ids[index])
    return [with_id(note, ids.get(index, note.fingerprint.id)) for index, note in enumerate(notes)]


def _has_local_id(fingerprint: Fingerprint) -> bool:
    return bool(fingerprint.id) and not fingerprint.is_universal


def _ids_by_wording(new: dict[int, Fingerprint], old: list[Fingerprint]) -> dict[int, str]:
    unchanged = {fingerprint[:3] for fingerprint in old}
    ids = {
        index: fingerprint.id for index, fingerprint in new.items() if fingerprint[:3] in unchanged
    }
    for sign in _SIGNS:
        claimed = set(ids.values())
        free = [fingerprint for fingerprint in old if fingerprint.id not in claimed]
        waiting = {
            index: sign(fingerprint) for index, fingerprint in new.items() if index not in ids
        }
        uses = Counter(map(sign, free)), Counter(waiting.values())
        by_sign = {sign(fingerprint): fingerprint.id for fingerprint in free}
        ids |= {
            n: by_sign[each] for n, each in waiting.items() if uses[0][each] == uses[1][each] == 1
        }
    return ids


def with_id(note: Draft, note_id: str) -> Draft:
    if note_id == note.fingerprint.id:
        return note
    setting = rf"(?m)^(<!-- id: ){re.escape(note.fingerprint.id)}"
    text = re.sub(setting, lambda match: match[1] + note_id, note.text, count=1)
    return note._replace(text=text, fingerprint=fingerprint_of_block(Block(False, 0, text)))
