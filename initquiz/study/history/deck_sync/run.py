"""One sync of the decks: record the edits, merge them with the others', and write the result."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path, PurePosixPath

from initquiz.errors import UserError
from initquiz.store import decks
from initquiz.store.database import Transaction
from initquiz.store.decks import DeckRow
from initquiz.study.decks import home_decks, indexing, shelf
from initquiz.study.decks.journal import clean_up
from initquiz.study.history.deck_sync.copies import STATE, State, name_in
from initquiz.study.history.deck_sync.incoming import Incoming
from initquiz.study.history.deck_sync.news import News
from initquiz.study.history.deck_sync.outgoing import Outgoing
from initquiz.study.history.deck_sync.refiling import refile
from initquiz.study.history.deck_sync.shared_store import SharedStore
from initquiz.study.history.deck_sync.version_maker import VersionMaker
from initquiz.study.history.deck_sync.writing import Writer
from initquiz.study.library import Library
from initquiz.study.progress_bar import Meter


def sync_decks(
    library: Library,
    folder: Path,
    meter: Meter,
    before_change: Callable[[bool], object],
    *,
    known_before: int,
    afresh: bool,
) -> News:
    """All or nothing. `before_change` is told whether files are about to be deleted.

    `known_before` is the number of the last event that was here before this sync.
    """
    store, news = SharedStore(folder / "initquiz-decks"), News()
    clean_up(library)
    try:
        with library.db.write() as tx:
            saved = STATE.get(tx) or State(str(folder))
            state, history = saved.for_folder(str(folder)), VersionMaker(library, tx, store)
            _list_forgotten(library, tx, history, state)
            is_new_store = afresh or saved.folder != state.folder or not store.folder.exists()
            root = home_decks.folder_of(library.home)
            Outgoing(history, state, root, meter, afresh=is_new_store).record(_listed(library, tx))
            if afresh:
                state.forget_deleted()
            writer = Writer(library, tx, history, state, news)
            for version_id in Incoming(history, state, news).wanted(saved.versions()):
                writer.stage(version_id)
            writer.apply(before_change)
            for parting in writer.partings:
                refile(library, tx, parting, known_before)
            if state != saved:
                STATE.put(tx, state)
    finally:
        clean_up(library)
    news.sent = history.made
    return news


def _list_forgotten(library: Library, tx: Transaction, history: VersionMaker, state: State) -> None:
    """A restore leaves later decks out of the library, and they must not be fetched twice."""
    versions = history.versions
    known = {versions.origin_of(key) for key in state.versions() if key in versions}
    for origin, heads in versions.newest().items():
        name = home_decks.folder_name(versions[heads[0]].deck)
        path = home_decks.folder_of(library.home) / name
        is_stranger = origin not in known and name not in state.copies
        if is_stranger and not versions[heads[0]].removed and not home_decks.is_vacant(path):
            with suppress(UserError):
                shelf.list_deck(library, tx, path)


def _listed(library: Library, tx: Transaction) -> dict[str, DeckRow]:
    """The library's decks that are in the home, as their files are now."""

    def named() -> dict[str, tuple[Path, DeckRow]]:
        rows = [(indexing.path_of(library, r.location), r) for r in decks.all_decks(tx) if r.listed]
        return {name: (p, r) for p, r in rows if (name := name_in(library.home, p))}

    for path, row in named().values():
        if path.exists() and not indexing.is_current(tx, row.number, path):
            indexing.reindex(library, tx, path)
    found = named()
    # The files of a deck within another go with that one.
    outermost = (n for n in found if not any(str(p) in found for p in PurePosixPath(n).parents))
    return {name: found[name][1] for name in outermost}
