"""Makes new versions: of an edit, of a merge, and of a deck that needs another id."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cached_property, reduce
from typing import TYPE_CHECKING

from initquiz.deck.fingerprints import Fingerprint, agreeing_notes, shared_notes
from initquiz.schedule.events import VERSION, VERSIONS, Event
from initquiz.store import log
from initquiz.store.contents import MissingContentError
from initquiz.store.database import Transaction
from initquiz.study.decks.home_decks import DEFAULT_DECK
from initquiz.study.history.deck_sync.shared_store import SharedStore
from initquiz.study.history.deck_sync.versions import Version, Versions
from initquiz.study.library import Library

if TYPE_CHECKING:
    from initquiz.deck.merging_files import Listing
    from initquiz.study.history.deck_sync.listings import SharedFiles

_CLASHES_NAMED = 20
_LONGEST_NAME = 60


class VersionMaker:
    def __init__(self, library: Library, tx: Transaction, store: SharedStore) -> None:
        self._library, self._tx = library, tx
        self.store = store
        self.versions = Versions(log.history_of(tx, VERSIONS))
        self.made = 0
        self._fingerprints: dict[str, list[Fingerprint]] = {}

    @cached_property
    def shared(self) -> "SharedFiles":
        from initquiz.study.history.deck_sync.listings import SharedFiles

        return SharedFiles(self.store)

    def files_of(self, version_id: str) -> "Listing":
        return self.shared.listing(self.versions[version_id].files)

    def add(self, version: Version) -> str:
        key = version.id
        if key not in self.versions:
            at_ms = self._library.time_after(self._tx, [VERSIONS])
            day, payload = self._library.today, version.as_payload()
            log.append(self._tx, [Event(at_ms, key, key, day, VERSION, VERSIONS, payload)])
            self.versions.add(key, version, at_ms)
            self.made += 1
        return key

    def merge(self, version_ids: Sequence[str]) -> str:
        return reduce(self._merge_two, sorted(version_ids))

    def with_id(self, version_id: str, deck_id: str) -> str:
        files = self.shared.save(self.shared.with_id(self.files_of(version_id), deck_id))
        return self.add(Version(deck_id, files, [version_id], self.versions[version_id].removed))

    def are_one_deck(self, one: str, other: str) -> bool:
        """Whether two machines got the same deck each by itself, as by importing one file."""
        if self.versions.were_side_by_side(one, other):
            return False
        first, second = (self._fingerprints_of(self.versions[key].files) for key in (one, other))
        fewer, more = sorted((len(first), len(second)))
        has_one_id = self.versions[one].deck == self.versions[other].deck
        if has_one_id and self.versions[one].deck == DEFAULT_DECK:
            return True  # Each machine starts it with its first card.
        if has_one_id and 2 * agreeing_notes(first, second) > fewer:
            return True
        shared = shared_notes(first, second)
        # A short list may well lie within a long one, and be meant as a deck of its own.
        return shared > 0 and (
            2 * shared > more or any(fingerprint.is_universal for fingerprint in first)
        )

    def keeps_most(self, old_listing: str, new_listing: str) -> bool:
        old, new = self._fingerprints_of(old_listing), self._fingerprints_of(new_listing)
        return 2 * agreeing_notes(old, new) >= len(old) > 0

    def clashes_since(self, old: str, new: str) -> list[str]:
        unseen = self.versions.ancestry([new]) - self.versions.ancestry([old])
        return sorted({clash for key in unseen for clash in self.versions[key].clashes})

    def _fingerprints_of(self, listing: str) -> list[Fingerprint]:
        if listing not in self._fingerprints:
            self._fingerprints[listing] = self.shared.fingerprints_in(self.shared.listing(listing))
        return self._fingerprints[listing]

    def _merge_two(self, one: str, other: str) -> str:
        one, other = sorted((one, other))
        sides = self.versions[one], self.versions[other]
        files, clashes = self._merged([one], self.files_of(one), other)
        return self.add(
            Version(
                self.shared.declared_id(files) or self._id_after(one, other),
                self.shared.save(files),
                [one, other],
                removed=all(side.removed for side in sides),
                clashes=[name[:_LONGEST_NAME] for name in clashes[:_CLASHES_NAMED]],
            )
        )

    def _id_after(self, one: str, other: str) -> str:
        ids = {self.versions[each].deck for each in (one, other)}
        before = {self.versions[each].deck for each in self.versions.last_shared([one], other)}
        return min(ids - before or ids)

    def _merged(
        self, ones: Sequence[str], ours: Mapping[str, str], other: str
    ) -> "tuple[Listing, list[str]]":
        theirs = self.files_of(other)
        try:
            return self.shared.merge(self._base(ones, other), ours, theirs)
        except MissingContentError as error:
            if not self.store.was_requested_in_vain(error.digest):
                raise
        # Without what both started from, every difference counts as an addition.
        return self.shared.merge({}, ours, theirs)

    def _base(self, ones: Sequence[str], other: str) -> "Listing":
        places = self.versions.last_shared(ones, other)
        if not places:
            sides = [(self.files_of(key), self._past_of(key)) for key in (ones[0], other)]
            return self.shared.likely_base(*sides)
        files = self.files_of(places[0])
        for count, place in enumerate(places[1:], 1):
            files, _ = self._merged(places[:count], files, place)
        return files

    def _past_of(self, version_id: str) -> "list[Listing]":
        past = []
        for key in sorted(self.versions.ancestry([version_id])):
            with suppress(MissingContentError):
                past.append(self.files_of(key))
        return past
