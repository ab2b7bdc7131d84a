"""One sync of the decks: record the edits, merge them with the others', and write the result."""

from collections.abc import Callable
from copy import copy
from dataclasses import replace
from pathlib import Path

from initquiz.language import tr
from initquiz.store import decks
from initquiz.store.database import Transaction
from initquiz.store.decks import DeckRow
from initquiz.study import home_decks, indexing
from initquiz.study.deck_sync.copies import STATE, State, name_in
from initquiz.study.deck_sync.history import History
from initquiz.study.deck_sync.incoming import Incoming
from initquiz.study.deck_sync.outgoing import Outgoing
from initquiz.study.deck_sync.shared_store import SharedStore
from initquiz.study.deck_sync.writing import News, Writer
from initquiz.study.journal import settle
from initquiz.study.library import Library
from initquiz.study.meter import Meter


def sync_decks(
    library: Library,
    folder: Path,
    meter: Meter,
    before_change: Callable[[bool], object],
    *,
    afresh: bool,
) -> News:
    """All or nothing. `before_change` is told whether files are about to be deleted."""
    store = SharedStore(folder / "initquiz-decks")
    settle(library)
    try:
        with library.db.write() as tx:
            saved = STATE.get(tx) or State(str(folder))
            copies = {name: copy(each) for name, each in saved.copies.items()}
            state = replace(saved, folder=str(folder), copies=copies, given_up=[*saved.given_up])
            history = History(library, tx, store)
            is_new_store = afresh or saved.folder != state.folder or not store.folder.exists()
            root = home_decks.folder_of(library.home)
            Outgoing(history, state, root, meter, afresh=is_new_store).record(_listed(library, tx))
            if afresh:
                state.copies = {
                    n: c for n, c in state.copies.items() if not (c.is_deleted and c.is_listed)
                }
            incoming, writer = Incoming(history, state), Writer(library, tx, history, state)
            met_before = [*saved.given_up, *(each.version for each in saved.copies.values())]
            for version_id in incoming.wanted(met_before):
                writer.stage(version_id)
            writer.apply(before_change)
            if state != saved:
                STATE.put(tx, state)
    finally:
        settle(library)
    writer.news.sent = history.made
    writer.news.notices += map(_waiting_notice, sorted(incoming.waiting | writer.news.waiting))
    return writer.news


def _listed(library: Library, tx: Transaction) -> dict[str, DeckRow]:
    """The library's decks that are in the home, as their files are now."""

    def named() -> dict[str, tuple[Path, DeckRow]]:
        rows = [(indexing.path_of(library, r.location), r) for r in decks.all_decks(tx) if r.listed]
        return {name: (p, r) for p, r in rows if (name := name_in(library.home, p))}

    for path, row in named().values():
        if path.exists() and not indexing.is_current(tx, row.number, path):
            indexing.reindex(library, tx, path)
    return {name: row for name, (_, row) in named().items()}


def _waiting_notice(deck_id: str) -> str:
    return tr(
        "Some files of '{deck}' have not reached the shared folder yet. A later sync brings them.",
        deck=deck_id,
    )
