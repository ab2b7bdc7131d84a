"""Makes the home's decks what their versions say, and tells the learner what has changed."""

import shlex
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, count
from pathlib import Path

from initquiz.deck.media import START_BYTES, is_media, is_media_name
from initquiz.errors import UserError
from initquiz.language import tr
from initquiz.store import decks
from initquiz.store.contents import MissingContentError
from initquiz.store.database import Transaction
from initquiz.store.disk import stamp_of
from initquiz.study import home_decks, indexing, shelf
from initquiz.study.deck_sync import copies
from initquiz.study.deck_sync.copies import Copy, State, SyncedFile
from initquiz.study.deck_sync.history import History
from initquiz.study.imported_twice import void_repeated_reviews
from initquiz.study.journal import FileChange
from initquiz.study.library import Library

_CLASHES_TOLD = 3


@dataclass
class News:
    new: list[str] = field(default_factory=list)  # The ids of decks.
    changed: list[str] = field(default_factory=list)
    waiting: set[str] = field(default_factory=set)
    notices: list[str] = field(default_factory=list)
    sent: int = 0


@dataclass
class _Update:
    name: str  # The deck's path in the folder of decks.
    version: str
    before: Copy | None
    files: dict[str, SyncedFile] = field(default_factory=dict)
    written: dict[str, Path] = field(default_factory=dict)
    deleted: dict[str, Path] = field(default_factory=dict)


class Writer:
    def __init__(self, library: Library, tx: Transaction, history: History, state: State) -> None:
        self._library, self._tx, self._history, self._state = library, tx, history, state
        self._root = home_decks.folder_of(library.home)
        self._change = FileChange(library, self._root)
        self._updates: list[_Update] = []
        self.news = News()

    def stage(self, version_id: str) -> None:
        versions = self._history.versions
        origin = versions.origin_of(version_id)
        names = [
            name
            for name, copy in self._state.copies.items()
            if copy.is_listed and not copy.is_deleted and versions.origin_of(copy.version) == origin
        ]
        before = self._state.copies[names[0]] if names else None
        is_whole = before and all(file.stamp for file in before.files.values())
        if before and is_whole and before.version == version_id and len(names) == 1:
            return
        update = _Update(names[0] if names else "", version_id, before)
        try:
            update.name = update.name or self._place_for(version_id)
            self._stage_files(update)
        except MissingContentError as error:
            for path in update.written.values():
                self._change.leave(self._name_of(path))
            self._history.store.request(error.digest)
            self.news.waiting.add(versions[version_id].deck)
            return
        self._updates.append(update)
        if len(names) > 1:
            self._keep_first_of(names)

    def apply(self, before_change: Callable[[bool], object]) -> None:
        touched = [update for update in self._updates if update.written or update.deleted]
        if any(update.before for update in touched):
            before_change(any(update.deleted for update in touched))
        for update in touched:
            self._require_untouched(update)
        if touched:
            self._change.apply()
            self._change.commit_with(self._tx)
        # A deck that gives up its id goes before the one that takes it.
        versions, held = self._history.versions, {row.id for row in decks.all_decks(self._tx)}
        for update in sorted(self._updates, key=lambda each: versions[each.version].deck in held):
            for name, path in update.written.items():
                update.files[name] = SyncedFile(update.files[name].content, stamp_of(path))
            is_listed = self._index(update)
            if update.before is None:
                self._state.give_up(update.name)
            self._state.copies[update.name] = Copy(update.version, update.files, is_listed)

    def _place_for(self, version_id: str) -> str:
        stem = home_decks.folder_name(self._history.versions[version_id].deck)
        taken = {update.name.casefold() for update in self._updates}
        names = chain([stem], (f"{stem}-{number}" for number in count(2)))
        return next(
            name
            for name in names
            if name.casefold() not in taken and home_decks.is_vacant(self._root / name)
        )

    def _stage_files(self, update: _Update) -> None:
        history, deck = self._history, self._root / update.name
        deck_id, listing = history.versions[update.version].deck, history.files_of(update.version)
        own_name = deck.stem if deck.is_file() else deck.name
        if (history.shared.declared_id(listing) or own_name) != deck_id:
            update.version = history.with_id(update.version, deck_id)
            listing = history.files_of(update.version)
        before = update.before.files if update.before else {}
        here = {name: file for name, file in before.items() if file.stamp}
        for name, content in listing.items():
            if name in here and here[name].content == content:
                update.files[name] = here[name]
                continue
            update.files[name] = SyncedFile(content, "")
            path = copies.path_for(deck, name)
            is_free = path and (
                name in here or not path.exists() or name == home_decks.RECEIPT_NAME
            )
            if path and is_free and (chunks := self._chunks(name, content)):
                update.written[name] = path
                self._change.copy(self._name_of(path), chunks)
            elif deck.is_file() and name not in before:
                self.news.notices.append(_needs_a_folder(deck, name))
        for name in here.keys() - listing.keys():
            # The pictures beside a deck of one file may be another's too.
            if (path := copies.path_for(deck, name)) and (deck.is_dir() or not is_media_name(name)):
                update.deleted[name] = path
        for path in update.deleted.values():
            self._change.delete(self._name_of(path))

    def _chunks(self, name: str, content: str) -> Iterator[bytes] | None:
        """None for a picture or a sound that is none."""
        chunks = self._history.store.read(content)
        first = next(chunks, b"")
        is_fake = is_media_name(name) and not is_media(name, first[:START_BYTES])
        return None if is_fake else chain([first], chunks)

    def _name_of(self, path: Path) -> str:
        return path.relative_to(self._root).as_posix()

    def _require_untouched(self, update: _Update) -> None:
        before = update.before.files if update.before else {}
        for name, path in (update.written | update.deleted).items():
            if name in before and stamp_of(path) != before[name].stamp:
                raise UserError(tr("{path} was saved during the sync. Sync again.", path=path))

    def _keep_first_of(self, names: Sequence[str]) -> None:
        """All leave the index, so that the history of each finds its card in the first."""
        for name in names:
            if row := self._row_at(self._root / name):
                indexing.unindex(self._library, self._tx, row)
        for name in names[1:]:
            del self._state.copies[name]
            self.news.notices.append(
                tr(
                    "{path} is the same deck as {other}, which now has all its notes. "
                    "You can delete it.",
                    path=self._root / name,
                    other=self._root / names[0],
                )
            )

    def _row_at(self, path: Path) -> decks.DeckRow | None:
        return decks.deck_at(self._tx, indexing.location_of(self._library, path))

    def _index(self, update: _Update) -> bool:
        """Returns whether the deck is in the library."""
        library, tx, history = self._library, self._tx, self._history
        path, version = self._root / update.name, history.versions[update.version]
        row = self._row_at(path)
        if update.before is None:
            return self._list_new(path, version.deck, removed=version.removed)
        if clashes := history.clashes_since(update.before.version, update.version):
            self.news.notices.append(_clash_notice(version.deck, clashes))
        if update.written or update.deleted or row is None:
            ids = {history.versions[heads[0]].deck for heads in history.versions.newest().values()}
            is_sharing = row is not None and row.id != version.deck and row.id in ids
            now = indexing.reindex(library, tx, path, takes_statistics=not is_sharing)
            decks.save_deck(tx, now._replace(listed=True))
            if row is None or row.id != now.id:
                void_repeated_reviews(library, tx, now.number)
            if row and is_sharing:
                self.news.notices.append(_renamed_notice(row.id, now.id))
            self.news.changed.append(now.id)
        return True

    def _has_missing_namesake(self, deck_id: str) -> bool:
        """A deck whose files are gone gives its place to the one that arrives."""
        rows = (row for row in decks.all_decks(self._tx) if row.listed and row.id == deck_id)
        return any(not indexing.path_of(self._library, row.location).exists() for row in rows)

    def _list_new(self, path: Path, deck_id: str, *, removed: bool) -> bool:
        command = f"initquiz add {shlex.quote(str(path))}"
        if removed:
            self.news.notices.append(
                tr(
                    "The deck '{deck}' was removed on another machine. To study it here, "
                    "run: {command}",
                    deck=deck_id,
                    command=command,
                )
            )
            return False
        try:
            if not self._has_missing_namesake(deck_id):
                shelf.require_free_id(self._library, self._tx, deck_id, path)
            self.news.new.append(shelf.list_deck(self._library, self._tx, path).id)
        except UserError as error:
            cause = tr(
                "{path} has come from another machine, but is not in the library.", path=path
            )
            self.news.notices.append(f"{cause} {error}")
            return False
        return True


def _needs_a_folder(deck: Path, name: str) -> str:
    return tr(
        "Another machine has added {name} to {path}. To get it, move that file into a folder of "
        "its own as deck.md, and add the folder.",
        name=name,
        path=deck,
    )


def _renamed_notice(old: str, new: str) -> str:
    return tr(
        "Another machine has a different deck named '{old}', so the one here is now '{new}'.",
        old=old,
        new=new,
    )


def _clash_notice(deck_id: str, clashes: Sequence[str]) -> str:
    more = ", …" if len(clashes) > _CLASHES_TOLD else ""
    return tr(
        "Two machines changed the same part of '{deck}', and both versions are kept: {names}. "
        "Search for tag:clash, and delete the one that you do not want.",
        deck=deck_id,
        names=", ".join(f"'{name}'" for name in clashes[:_CLASHES_TOLD]) + more,
    )
