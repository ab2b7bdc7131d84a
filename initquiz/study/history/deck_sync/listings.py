"""A version's files, which lie in the shared folder, and what can be made of them."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import permutations

import msgspec

from initquiz.deck.files import (
    HEADER_FILE,
    decoded,
    sources_among,
    split_front_matter,
)
from initquiz.deck.fingerprints import Fingerprint, fingerprint_of_block
from initquiz.deck.merging_files import Listing, merge_files, texts_in
from initquiz.deck.pieces import pieces_of, with_deck_id
from initquiz.schedule.validity import ContentId
from initquiz.store.contents import FolderStore, MissingContentError, chunks_of
from initquiz.study.decks.home_decks import RECEIPT_NAME, RECORD_NAMES
from initquiz.study.decks.receipt import receipt_in


class _Stored(msgspec.Struct):
    files: dict[str, ContentId]


class SharedFiles:
    """Whatever reads may raise MissingContentError."""

    def __init__(self, store: FolderStore) -> None:
        self.store = store

    def save(self, listing: Listing, *, afresh: bool = False) -> str:
        data = msgspec.json.encode(_Stored(dict(listing)), order="sorted")
        return self.store.add(chunks_of(data), afresh=afresh)

    def listing(self, content_id: str) -> Listing:
        try:
            return msgspec.json.decode(b"".join(self.store.read(content_id)), type=_Stored).files
        except msgspec.DecodeError:
            raise MissingContentError(content_id[:32]) from None

    def text_of(self, content_id: str) -> str | None:
        try:
            return decoded(b"".join(self.store.read(content_id)))
        except UnicodeDecodeError:
            return None

    def add_text(self, text: str) -> str:
        return self.store.add(chunks_of(text.encode(errors="replace")))

    def fingerprints_in(self, listing: Listing) -> list[Fingerprint]:
        texts = texts_in(self, listing, sources_among(listing))
        blocks = (piece.block for text in texts.values() for piece in pieces_of(text).pieces)
        return [fingerprint_of_block(block) for block in blocks if not block.is_topic]

    def declared_id(self, listing: Listing) -> str:
        return split_front_matter(self._header(listing)).front_matter.get("deck", "")

    def with_id(self, listing: Listing, deck_id: str) -> Listing:
        return {**listing, HEADER_FILE: self.add_text(with_deck_id(self._header(listing), deck_id))}

    def merge(self, base: Listing, ours: Listing, theirs: Listing) -> tuple[Listing, list[str]]:
        """The merged files, and the headings or the file names of what clashed."""
        # Either record will do: what came with the other then counts as the learner's own.
        return merge_files(self, base, ours, theirs, either=RECORD_NAMES)

    def likely_base(self, *sides: tuple[Listing, Sequence[Listing]]) -> Listing:
        """The notes that two copies with no shared past have both had. Each comes with its past.

        A note that one has now is older than the other's if the other has had it, or imported it.
        """
        base: dict[str, dict[str, None]] = {}  # Each file's notes, in order and each once.
        for (listing, _), (_, past) in permutations(sides):
            had = self._checksums_in(past)
            for name, text in texts_in(self, listing, sources_among(listing)).items():
                notes = (p.block for p in pieces_of(text).pieces if not p.block.is_topic)
                old = (note.source for note in notes if fingerprint_of_block(note).text in had)
                base.setdefault(name, {}).update(dict.fromkeys(old))
        return {name: self.add_text("\n\n".join(notes)) for name, notes in base.items() if notes}

    def _checksums_in(self, listings: Sequence[Listing]) -> set[int]:
        found: set[int] = set()
        for name, content in {item for listing in listings for item in listing.items()}:
            with suppress(MissingContentError):
                if name != RECEIPT_NAME:
                    found.update(
                        fingerprint.text for fingerprint in self.fingerprints_in({name: content})
                    )
                elif receipt := receipt_in(b"".join(self.store.read(content))):
                    found.update(fingerprint.text for fingerprint in receipt.all_fingerprints)
        return found

    def _header(self, listing: Listing) -> str:
        return self.text_of(listing.get(HEADER_FILE, "")) or ""
