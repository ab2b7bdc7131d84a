"""A version's files, which lie in the shared folder, and what can be made of them."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import groupby, permutations
from pathlib import PurePosixPath

import msgspec

from initquiz.deck.files import (
    HEADER_FILE,
    decoded,
    is_markdown,
    language_of,
    sources_among,
    split_front_matter,
)
from initquiz.deck.fingerprints import Fingerprint, fingerprint_of_block
from initquiz.deck.media import mentioned
from initquiz.deck.merging import merge_texts, surviving
from initquiz.deck.pieces import pieces_of, with_deck_id
from initquiz.schedule.validity import ContentId
from initquiz.store.contents import FolderStore, MissingContentError, chunks_of
from initquiz.study.decks.home_decks import RECEIPT_NAME
from initquiz.study.decks.receipt import receipt_in

Listing = Mapping[str, str]  # The content id of each file, by its name within the deck.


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

    def fingerprints_in(self, listing: Listing) -> list[Fingerprint]:
        texts = self._texts(listing, sources_among(listing))
        blocks = (piece.block for text in texts.values() for piece in pieces_of(text).pieces)
        return [fingerprint_of_block(block) for block in blocks if not block.is_topic]

    def declared_id(self, listing: Listing) -> str:
        return split_front_matter(self._header(listing)).front_matter.get("deck", "")

    def with_id(self, listing: Listing, deck_id: str) -> Listing:
        return {**listing, HEADER_FILE: self._add(with_deck_id(self._header(listing), deck_id))}

    def merge(self, base: Listing, ours: Listing, theirs: Listing) -> tuple[Listing, list[str]]:
        """The merged files, and the headings or the file names of what clashed."""
        sides = (base, ours, theirs)
        names = sorted({*base, *ours, *theirs})
        changed = [name for name in names if len({side.get(name) for side in sides}) > 1]
        texts = [self._texts(side, changed) for side in sides]
        notes = [
            name
            for name in changed
            if all(name in read for side, read in zip(sides, texts, strict=True) if name in side)
        ]
        merged, clashes = _merge_whole_files(sorted({*names} - {*notes}), *sides)
        known = {
            text: side[name]
            for side, read in zip(sides, texts, strict=True)
            for name, text in read.items()
        }
        sources = set(sources_among(names))

        # A translation repeats its source's ids, so each language is merged by itself.
        def group_of(name: str) -> str:
            return "" if name in sources else language_of(name) or name

        for _, group in groupby(sorted(notes, key=group_of), group_of):
            together = set(group)
            result = merge_texts(*({n: read[n] for n in together & read.keys()} for read in texts))
            merged |= {name: known.get(t) or self._add(t) for name, t in result.texts.items()}
            clashes += result.clashes
            # One side may have deleted a picture that the other has just put in a note.
            lacking = {n: content for n, content in {**ours, **theirs}.items() if n not in merged}
            merged |= {name: lacking[name] for name in mentioned(lacking, result.texts.values())}
        return merged, clashes

    def likely_base(self, *sides: tuple[Listing, Sequence[Listing]]) -> Listing:
        """The notes that two copies with no shared past have both had. Each comes with its past.

        A note that one has now is older than the other's if the other has had it, or imported it.
        """
        base: dict[str, dict[str, None]] = {}  # Each file's notes, in order and each once.
        for (listing, _), (_, past) in permutations(sides):
            had = self._checksums_in(past)
            for name, text in self._texts(listing, sources_among(listing)).items():
                notes = (p.block for p in pieces_of(text).pieces if not p.block.is_topic)
                old = (note.source for note in notes if fingerprint_of_block(note).text in had)
                base.setdefault(name, {}).update(dict.fromkeys(old))
        return {name: self._add("\n\n".join(notes)) for name, notes in base.items() if notes}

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

    def _texts(self, listing: Listing, names: Iterable[str]) -> dict[str, str]:
        wanted = (name for name in names if name in listing and is_markdown(name))
        texts = {name: self.text_of(listing[name]) for name in wanted}
        return {name: text for name, text in texts.items() if text is not None}

    def _add(self, text: str) -> str:
        return self.store.add(chunks_of(text.encode(errors="replace")))


def _merge_whole_files(names: Iterable[str], *sides: Listing) -> tuple[dict[str, str], list[str]]:
    merged, clashes = {}, []
    for name in names:
        contents = surviving(*(side.get(name) for side in sides))
        if contents:
            merged[name] = contents[0]
        # Either receipt will do: what the other import brought then counts as the learner's own.
        if len(contents) > 1 and name != RECEIPT_NAME:
            path = PurePosixPath(name)
            merged[str(path.with_stem(f"{path.stem}-{contents[1][:4]}"))] = contents[1]
            clashes.append(name)
    return merged, clashes
