"""Works a newer import into the files that the learner has edited, one note at a time."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from initquiz.deck.fingerprints import Fingerprint, fingerprint_of_block
from initquiz.deck.pairing import pair_notes
from initquiz.deck.pieces import Piece, Pieces, piece_of
from initquiz.deck.topics import parse_topic
from initquiz.errors import Place
from initquiz.study.transfer.drafts import Draft


class Conflict(NamedTuple):
    """The learner and the source have each changed a note. The learner's stays."""

    place: Place | None  # None if the learner has deleted it.
    source_note: Draft


class _Found(NamedTuple):
    place: Place
    piece: Piece
    topic: str
    fingerprint: Fingerprint


class EditedFiles:
    def __init__(self, files: Mapping[str, Pieces], imported: Sequence[Fingerprint]) -> None:
        """`imported` are the notes that the last import wrote, and that no untouched file has."""
        self._files = files
        notes = [note for name, file in files.items() for note in _notes_in(name, file)]
        pairs = pair_notes(imported, [note.fingerprint for note in notes])
        self._now = {imported[old]: notes[new] for old, new in pairs.items()}
        paired = set(pairs.values())
        own = [note for index, note in enumerate(notes) if index not in paired]
        self._own = {_identity(note.fingerprint): note for note in own}
        self._instead: dict[Place, list[Piece]] = {}
        self.clashes: list[Conflict] = []
        self.updated = 0

    def has_already(self, new: Draft) -> bool:
        """Whether the learner has written this new note too."""
        own = self._own.get(_identity(new.fingerprint))
        if own and own.fingerprint[:3] != new.fingerprint[:3]:
            self.clashes.append(Conflict(own.place, new))
        return own is not None

    def untouched(self, old: Fingerprint) -> Draft | None:
        """The note, if the learner has left it as it was imported."""
        found = self._now.get(old)
        if found is None or found.fingerprint != old:
            return None
        return Draft("", found.topic, found.piece.block.source, old)

    def has(self, old: Fingerprint) -> bool:
        return old in self._now

    def update(self, old: Fingerprint, new: Draft) -> Fingerprint:
        """Returns what the next import is to compare with."""
        found = self._now.get(old)
        if new.fingerprint == old or (found and found.fingerprint == new.fingerprint):
            return new.fingerprint
        if found is None or found.fingerprint != old:
            self.clashes.append(Conflict(found and found.place, new))
            return old
        self._instead[found.place] = [piece_of(new.text)]
        self.updated += 1
        return new.fingerprint

    def remove(self, old: Fingerprint) -> None:
        self._instead[self._now[old].place] = []

    def add_after(self, old: Fingerprint, new: Sequence[Draft]) -> list[Draft]:
        """Returns those that were added. Notes of another topic are not."""
        found = self._now.get(old)
        fitting = [note for note in new if found and note.topic == found.topic]
        if found and fitting:
            pieces = self._instead.setdefault(found.place, [found.piece])
            pieces += [piece_of(note.text) for note in fitting]
        return fitting

    def changed_texts(self) -> dict[str, str]:
        texts = {}
        for name in sorted({place.file for place in self._instead}):
            file = self._files[name]
            runs = (self._instead.get(Place(name, p.block.line), [p]) for p in file.pieces)
            texts[name] = file._replace(pieces=[piece for run in runs for piece in run]).joined()
        return texts


def _notes_in(name: str, file: Pieces) -> list[_Found]:
    notes, topic = [], ""
    for piece in file.pieces:
        if piece.block.is_topic:
            topic = parse_topic(piece.block, name, []).title
        else:
            place = Place(name, piece.block.line)
            notes.append(_Found(place, piece, topic, fingerprint_of_block(piece.block)))
    return notes


def _identity(fingerprint: Fingerprint) -> object:
    return fingerprint.id or (fingerprint.question, fingerprint.answer)
