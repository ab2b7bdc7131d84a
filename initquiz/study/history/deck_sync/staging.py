"""Works out which files of this machine's copy of a deck must change, and stages them."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path

from initquiz.deck.files import HEADER_FILE
from initquiz.deck.media import START_BYTES, is_media, is_media_name
from initquiz.errors import UserError
from initquiz.language import tr
from initquiz.store.disk import stamp_of
from initquiz.study.decks.home_decks import RECORD_NAMES
from initquiz.study.decks.journal import FileChange
from initquiz.study.history.deck_sync import copies
from initquiz.study.history.deck_sync.copies import Copy, SyncedFile
from initquiz.study.history.deck_sync.version_maker import VersionMaker


class OutgrownError(Exception):
    """A deck of one file has become more than that on another machine."""


@dataclass
class Update:
    path: Path
    version: str
    before: Copy | None
    files: dict[str, SyncedFile] = field(default_factory=dict)
    written: dict[str, Path] = field(default_factory=dict)
    deleted: dict[str, Path] = field(default_factory=dict)

    def stage(self, history: VersionMaker, change: FileChange) -> None:
        """All of it, or else none: it may raise MissingContentError or OutgrownError."""
        deck_id = history.versions[self.version].deck
        declared = history.shared.declared_id(history.files_of(self.version))
        if (declared or (self.path.stem if self.path.is_file() else self.path.name)) != deck_id:
            self.version = history.with_id(self.version, deck_id)
        self._compare(history)
        try:
            for name, path in list(self.written.items()):
                if chunks := _real_content(name, history.store.read(self.files[name].content)):
                    change.copy(path.relative_to(change.folder).as_posix(), chunks)
                else:
                    del self.written[name]
        except BaseException:
            for path in self.written.values():
                change.leave(path.relative_to(change.folder).as_posix())
            raise
        for path in self.deleted.values():
            change.delete(path.relative_to(change.folder).as_posix())

    def require_untouched(self) -> None:
        before = self.before.files if self.before else {}
        for name, path in (self.written | self.deleted).items():
            if name in before and stamp_of(path) != before[name].stamp:
                raise UserError(tr("{path} was saved during the sync. Sync again.", path=path))

    def files_now(self) -> dict[str, SyncedFile]:
        return self.files | {
            name: SyncedFile(self.files[name].content, stamp_of(path))
            for name, path in self.written.items()
        }

    def _compare(self, history: VersionMaker) -> None:
        listing, is_one_file = history.files_of(self.version), self.path.is_file()
        paths = copies.candidates_in(self.path)
        before = self.before.files if self.before else {}
        here = {name: file for name, file in before.items() if file.stamp and name in paths}
        for name, content in listing.items():
            if name in here and here[name].content == content:
                self.files[name] = here[name]
                continue
            # One that cannot be written stays in the version, for the machines that can.
            self.files[name] = SyncedFile(content, "")
            path = paths[name] if name in here else copies.path_for(self.path, name)
            if path and (name in here or name in RECORD_NAMES or not path.exists()):
                self.written[name] = path
            elif is_one_file and not (path and copies.has_content(path, content)):
                raise OutgrownError
        if is_one_file and HEADER_FILE not in listing:
            raise OutgrownError
        gone = here.keys() - listing.keys()
        # The pictures beside a deck of one file may be another's too.
        self.deleted = {n: paths[n] for n in gone if not (is_one_file and is_media_name(n))}


def _real_content(name: str, chunks: Iterator[bytes]) -> Iterator[bytes] | None:
    """None for a picture or a sound that is none."""
    first = next(chunks, b"")
    is_false = is_media_name(name) and not is_media(name, first[:START_BYTES])
    return None if is_false else chain([first], chunks)
