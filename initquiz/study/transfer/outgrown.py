"""A note that was imported as a cloze may now come as a graded one, which has other cards."""

from collections.abc import Callable, Mapping, Sequence

from initquiz.deck.fingerprints import Fingerprint
from initquiz.deck.identity import with_numbers
from initquiz.deck.model import Note
from initquiz.study.transfer.drafts import Draft
from initquiz.study.transfer.lasting_ids import with_id


def outgrows(new: Note, old: Note) -> bool:
    return bool(old.gaps) and not new.gaps and bool(new.parts or new.options or new.fence)


def beside_studied_clozes(
    notes: Sequence[Draft],
    old: Sequence[Fingerprint],
    unedited: Callable[[Fingerprint], Draft | None],
    is_studied: Callable[[Draft], bool],
) -> Sequence[Draft]:
    """A note gets an id of its own, for good, if it would replace a cloze and so its history."""
    known: Mapping[str, Fingerprint] = {each.id: each for each in old if each.id}
    taken = {note.fingerprint.id for note in notes}

    def would_replace_history(new: Draft) -> bool:
        fingerprint = known[new.fingerprint.id]
        before = unedited(fingerprint) if fingerprint != new.fingerprint else None
        return before is not None and outgrows(new.note, before.note) and is_studied(before)

    def placed(note: Draft) -> Draft:
        own = note.fingerprint.id
        other = next(each for each in with_numbers(f"{own}-graded") if each not in taken)
        moves = other in known or (own in known and would_replace_history(note))
        return with_id(note, other) if moves else note

    return [placed(note) if note.fingerprint.id else note for note in notes] if known else notes
