"""Makes the home's decks what their versions say, and indexes them."""

from collections.abc import Callable, Sequence
from pathlib import Path

from initquiz.deck.identity import CLASH_TAG, with_numbers
from initquiz.errors import UserError
from initquiz.store import cards, decks
from initquiz.store.contents import MissingContentError
from initquiz.store.database import Transaction
from initquiz.study.decks import home_decks, indexing, shelf
from initquiz.study.decks.journal import FileChange
from initquiz.study.history.deck_sync.copies import Copy, State
from initquiz.study.history.deck_sync.news import News
from initquiz.study.history.deck_sync.refiling import Parting, void_repeated_reviews
from initquiz.study.history.deck_sync.staging import OutgrownError, Update
from initquiz.study.history.deck_sync.version_maker import VersionMaker
from initquiz.study.library import Library


class Writer:
    def __init__(
        self, library: Library, tx: Transaction, history: VersionMaker, state: State, news: News
    ) -> None:
        self._library, self._tx, self._history = library, tx, history
        self._state, self._news = state, news
        self._root = home_decks.folder_of(library.home)
        self._change = FileChange(library, self._root)
        self._updates: list[Update] = []
        self.partings: list[Parting] = []

    def stage(self, version_id: str) -> None:
        versions = self._history.versions
        origin, deck_id = versions.origin_of(version_id), versions[version_id].deck
        in_use = self._state.in_use()
        names = [name for name in in_use if versions.origin_of(in_use[name].version) == origin]
        before = in_use[names[0]] if names else None
        is_whole = before and all(file.stamp for file in before.files.values())
        if before and is_whole and before.version == version_id and len(names) == 1:
            return
        path = self._root / names[0] if names else self._free_folder(deck_id)
        update = Update(path, version_id, before)
        try:
            update.stage(self._history, self._change)
        except MissingContentError as error:
            self._history.store.request(error.digest)
            self._news.tell_waiting(deck_id)
        except OutgrownError:
            self._news.tell_outgrown(path)
        else:
            self._updates.append(update)
            if len(names) > 1:
                self._keep_first_of(names)

    def apply(self, before_change: Callable[[bool], object]) -> None:
        touched = [update for update in self._updates if update.written or update.deleted]
        if any(update.before for update in touched):
            before_change(any(update.deleted for update in touched))
        for update in touched:
            update.require_untouched()
        if touched:
            self._change.apply()
            self._change.commit_with(self._tx)
        # A deck that gives up its id goes before the one that takes it.
        versions, held = self._history.versions, {row.id for row in decks.all_decks(self._tx)}
        for update in sorted(self._updates, key=lambda each: versions[each.version].deck in held):
            name = update.path.relative_to(self._root).as_posix()
            if update.before:
                self._index_edit(update, update.before)
            else:
                self._state.give_up(name)
            is_listed = bool(update.before) or self._list(update)
            self._state.copies[name] = Copy(update.version, update.files_now(), is_listed)

    def _free_folder(self, deck_id: str) -> Path:
        names = with_numbers(home_decks.folder_name(deck_id))
        taken = {update.path for update in self._updates}
        folders = (self._root / name for name in names)
        return next(each for each in folders if each not in taken and home_decks.is_vacant(each))

    def _keep_first_of(self, names: Sequence[str]) -> None:
        """All leave the index, so that the history of each finds its card in the first."""
        for name in names:
            if row := indexing.row_at(self._library, self._tx, self._root / name):
                indexing.unindex(self._library, self._tx, row)
        for name in names[1:]:
            del self._state.copies[name]
            self._news.tell_joined(self._root / name, self._root / names[0])

    def _index_edit(self, update: Update, before: Copy) -> None:
        tx = self._tx
        old = indexing.row_at(self._library, tx, update.path)
        is_current = old and not (update.written or update.deleted)
        row = old if old and is_current else self._reindex(update, old)
        if clashes := self._history.clashes_since(before.version, update.version):
            are_tagged = cards.any_tagged(tx, row.number, CLASH_TAG)
            self._news.tell_clashes(row.id, clashes, are_tagged=are_tagged)

    def _reindex(self, update: Update, old: decks.DeckRow | None) -> decks.DeckRow:
        library, tx, versions = self._library, self._tx, self._history.versions
        own = versions.origin_of(update.version)
        others = {versions[heads[0]].deck: o for o, heads in versions.newest().items() if o != own}
        is_renamed = old and old.id != versions[update.version].deck
        left_id = old.id if old and is_renamed and old.id in others else None
        new = indexing.reindex(library, tx, update.path, takes_statistics=not left_id)
        decks.save_deck(tx, new._replace(listed=True))
        self._news.changed.append(new.id)
        if left_id:
            self.partings.append(Parting(new.number, left_id, new.id, others[left_id]))
            self._news.tell_renamed(left_id, new.id)
        elif old is None or old.id != new.id:
            void_repeated_reviews(library, tx, new.number)
        return new

    def _list(self, update: Update) -> bool:
        """Put a deck that has just arrived in the library, if it belongs there."""
        library, tx, version = self._library, self._tx, self._history.versions[update.version]
        if version.removed:
            self._news.tell_removed(version.deck, update.path)
            return False
        rows = (row for row in decks.all_decks(tx) if row.listed and row.id == version.deck)
        try:
            # A deck whose files are gone gives its place to the one that arrives.
            if all(indexing.path_of(library, row.location).exists() for row in rows):
                shelf.require_free_id(library, tx, version.deck, update.path)
            self._news.new.append(shelf.list_deck(library, tx, update.path).id)
        except UserError as error:
            self._news.tell_unlisted(update.path, error)
            return False
        return True
