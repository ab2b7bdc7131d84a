"""Puts what was done to the home's decks into the shared folder, and into the log."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from initquiz.deck.files import is_markdown
from initquiz.deck.media import mentioned
from initquiz.store.contents import MissingContentError, chunks_of_file, side_by_side
from initquiz.store.decks import DeckRow
from initquiz.store.disk import stamp_of
from initquiz.study.history.deck_sync import copies
from initquiz.study.history.deck_sync.copies import Copy, State, SyncedFile
from initquiz.study.history.deck_sync.version_maker import VersionMaker
from initquiz.study.history.deck_sync.versions import Version
from initquiz.study.progress_bar import Meter

_STORED = 0.8  # How far the bar has come once the files are in the folder.


class Outgoing:
    def __init__(
        self, history: VersionMaker, state: State, root: Path, meter: Meter, *, afresh: bool
    ) -> None:
        """With `afresh`, nothing is taken to be in the shared folder already."""
        self._history, self._state, self._root, self._meter = history, state, root, meter
        self._afresh = afresh
        self._just_gone: dict[str, str] = {}  # The version of each.

    def record(self, listed: Mapping[str, DeckRow]) -> None:
        """`listed` has the home's decks that are in the library, by their paths."""
        found = {name: copies.candidates_in(self._root / name) for name in listed}
        present = [name for name in listed if any(map(is_markdown, found[name]))]
        for name, copy in list(self._state.copies.items()):
            if copy.version not in self._history.versions or (copy.is_deleted and name in present):
                self._state.give_up(name)
            elif name not in present:
                if not (copy.is_deleted or (self._root / name).exists()):
                    self._just_gone[name] = copy.version
                self._record_absence(copy, self._root / name, is_listed=name in listed)
        for name in sorted(present, key=lambda name: name not in self._state.copies):
            self._record_files(name, listed[name].id, found[name])
        self._answer_requests({name: found[name] for name in present})

    def _record_absence(self, copy: Copy, path: Path, *, is_listed: bool) -> None:
        if copy.is_listed and not is_listed:
            last = self._history.versions[copy.version]
            removal = Version(last.deck, last.files, [copy.version], removed=True)
            copy.version = self._history.add(removal)
        copy.is_listed = is_listed
        copy.is_deleted |= is_listed or not path.exists()

    def _record_files(self, name: str, deck_id: str, paths: Mapping[str, Path]) -> None:
        copy = self._state.copies.get(name)
        before = copy.files if copy else {}
        files = self._stored(paths, before)
        absent = [each for each in before if each not in files]
        unwritten = [each for each in absent if not before[each].stamp]
        # A picture that a note still shows was lost and not deleted, so it is fetched again.
        lost = mentioned(absent, copies.texts_of(paths))
        files |= {each: SyncedFile(before[each].content, "") for each in (*unwritten, *lost)}
        is_unchanged = (
            copy
            and copy.is_listed
            and self._history.versions[copy.version].deck == deck_id
            and _contents(files) == _contents(before)
        )
        if copy and is_unchanged and not self._afresh:
            copy.files = files
        else:
            listing = self._history.shared.save(_contents(files))
            self._state.copies[name] = Copy(self._version_for(deck_id, listing, copy), files)

    def _version_for(self, deck_id: str, listing: str, copy: Copy | None) -> str:
        history = self._history
        parent = self._known_as(listing, copy) or (copy.version if copy else self._moved(listing))
        if parent is None:
            beside = [each.version for each in self._state.copies.values() if not each.is_deleted]
            return history.add(Version(deck_id, listing, beside=beside))
        last = history.versions[parent]
        is_added_again = last.removed and not (copy and copy.is_listed)
        if (last.deck, last.files) == (deck_id, listing) and not is_added_again:
            return parent
        return history.add(Version(deck_id, listing, [parent]))

    def _stored(
        self, paths: Mapping[str, Path], before: Mapping[str, SyncedFile]
    ) -> dict[str, SyncedFile]:
        # Taken before reading, so that a save in between is noticed next time.
        stamps = {name: stamp_of(path) for name, path in paths.items()}
        files = {name: old for name, old in before.items() if old.stamp == stamps.get(name)}
        store = self._history.store
        if self._afresh:
            files = {name: file for name, file in files.items() if store.has(file.content)}
        new = [n for n in paths if n not in files and copies.is_what_it_claims(n, paths[n])]
        if new:
            self._meter.begin(len(new), until=_STORED)
            contents = side_by_side(lambda name: store.add(chunks_of_file(paths[name])), new)
            for name, content in zip(new, contents, strict=True):
                files[name] = SyncedFile(content, stamps[name])
                self._meter.advance(1)
        return files

    def _known_as(self, listing: str, copy: Copy | None) -> str | None:
        """A version with just these files that this copy has not been at, as after a restore."""
        versions = self._history.versions
        others = (each for each in self._state.copies.values() if each is not copy)
        held = {versions.origin_of(each.version) for each in others if not each.is_deleted}
        fitting = [k for k in versions.with_files(listing) if versions.origin_of(k) not in held]
        if copy:
            later = (key for key in fitting if key != copy.version)
            fitting = [key for key in later if copy.version in versions.ancestry([key])]
        return fitting[-1] if fitting else None

    def _moved(self, listing: str) -> str | None:
        """The version of the deck that has just gone from another folder, if this is that deck."""
        history = self._history
        for name, version_id in self._just_gone.items():
            with suppress(MissingContentError):
                if history.keeps_most(history.versions[version_id].files, listing):
                    del self._just_gone[name]
                    return self._state.copies.pop(name).version
        return None

    def _answer_requests(self, decks: Mapping[str, Mapping[str, Path]]) -> None:
        """Write again what another machine has found missing or damaged."""
        history = self._history
        requests = history.store.requests()
        for name, paths in decks.items() if requests else ():
            copy = self._state.copies[name]
            here = {n: file.content for n, file in copy.files.items() if n in paths and file.stamp}
            contents = [history.versions[copy.version].files, *here.values()]
            if wanted := requests.intersection(" ".join(contents).split()):
                history.shared.save(_contents(copy.files), afresh=True)
                for each, content in here.items():
                    if not history.store.is_sound(content):
                        history.store.add(chunks_of_file(paths[each]), afresh=True)
                history.store.withdraw(wanted)


def _contents(files: Mapping[str, SyncedFile]) -> dict[str, str]:
    return {name: file.content for name, file in files.items()}
