"""Puts a fetched deck in the library, or updates the one that is there. It is all or nothing."""

import shlex
from pathlib import Path
from typing import NamedTuple

from initquiz.deck.fingerprints import shared_notes
from initquiz.deck.identity import with_numbers
from initquiz.deck.pairing import pair_notes
from initquiz.errors import UserError
from initquiz.formats.format import Loss
from initquiz.language import tr
from initquiz.store import cards, decks
from initquiz.store.database import Transaction
from initquiz.study.decks import home_decks, indexing, shelf
from initquiz.study.decks.journal import FileChange, clean_up, digest_of_file
from initquiz.study.decks.shelf import Shelved
from initquiz.study.handout.addresses import Address
from initquiz.study.handout.changes import Changes, changes_between, fingerprints_in
from initquiz.study.handout.fetching import Fetched, fetched
from initquiz.study.handout.folder import stage_version
from initquiz.study.handout.origin import Origin, as_typed, keep_as_typed, origin_of
from initquiz.study.history.backups import back_up_before
from initquiz.study.history.deck_sync.copies import note_new_deck
from initquiz.study.library import Library
from initquiz.study.progress_bar import Progress


class Delivery(NamedTuple):
    shelved: Shelved
    cards: int
    was_listed: bool
    changes: Changes | None  # None if there was no earlier version.
    clashes: list[str]
    losses: list[Loss]


class FileGoneError(UserError):
    """The deck came as a file, which the learner has since moved or deleted."""


def add_from(library: Library, address: Address, progress: Progress | None = None) -> Delivery:
    with fetched(address, progress) as arrived:
        clean_up(library)
        folder = _earlier_copy(library, address, arrived)
        return _install(library, address, arrived, folder, progress)


def fetched_decks(library: Library) -> dict[str, Path]:
    """Those of the library, by their ids."""
    paths = shelf.deck_paths(library).items()
    return {deck_id: path for deck_id, path in paths if (path / home_decks.ORIGIN_NAME).exists()}


def update_deck(library: Library, name: str, progress: Progress | None = None) -> Delivery:
    folder = shelf.find_path(library, name)
    if (origin := origin_of(folder)) is None:
        message = tr(
            "'{deck}' did not come from a zip file, a link or git, so it has no updates.", deck=name
        )
        raise UserError(message)
    address = _typed_address(library, name, origin)
    with fetched(address, progress) as arrived:
        if not _is_version_of(origin, address, arrived):
            message = tr(
                "{place} now holds another deck than '{deck}'. Use 'initquiz add' for it.",
                place=address,
                deck=name,
            )
            raise UserError(message)
        return _install(library, address, arrived, folder, progress)


def _typed_address(library: Library, name: str, origin: Origin) -> Address:
    with library.db.read() as tx:
        typed = as_typed(tx, library.home, origin.address)
    address = Address(typed or origin.address)
    if not address.scheme and not (typed and Path(typed).is_file()):
        message = tr(
            "'{deck}' came from the file {path}. To update it, give the newer file to "
            "'initquiz add'.",
            deck=name,
            path=address,
        )
        raise FileGoneError(message)
    if typed is None:
        message = tr(
            "'{deck}' was fetched on another machine. To update it here, run: {command}",
            deck=name,
            command=shlex.join(["initquiz", "add", origin.address]),
        )
        raise UserError(message)
    return address


def _earlier_copy(library: Library, address: Address, arrived: Fetched) -> Path | None:
    """One in the library is preferred to one that was removed from it."""
    records = home_decks.folder_of(library.home).glob(f"*/{home_decks.ORIGIN_NAME}")
    folders = [*fetched_decks(library).values(), *sorted(record.parent for record in records)]
    for folder in dict.fromkeys(map(Path.resolve, folders)):
        origin = None if home_decks.is_vacant(folder) else origin_of(folder)
        if origin and _is_version_of(origin, address, arrived):
            return folder
    return None


def _is_version_of(origin: Origin, address: Address, arrived: Fetched) -> bool:
    """Of its address, its id and its notes, two must agree. With no id, its notes suffice."""
    declared = arrived.edition.declared_id
    has_address = origin.address == str(address)
    has_id = origin.deck == (declared or arrived.name)
    if has_address and has_id:
        return True
    if declared and not (has_address or has_id):
        return False
    old, new = fingerprints_in(origin.texts), fingerprints_in(arrived.edition.texts)
    if has_address or (declared and has_id):
        return 2 * len(pair_notes(old, new)) >= min(len(old), len(new))
    return shared_notes(old, new) > 0


def _install(
    library: Library,
    address: Address,
    arrived: Fetched,
    folder: Path | None,
    progress: Progress | None,
) -> Delivery:
    old = origin_of(folder) if folder else None
    deck_id = arrived.edition.declared_id or (old.deck if old else arrived.name)
    texts, media, losses = arrived.edition.with_id(deck_id)
    new = Origin(str(address), deck_id, texts, {n: digest_of_file(f) for n, f in media.items()})
    if (not old or old.texts != texts) and not fingerprints_in(texts):
        message = tr(
            "{path} has no notes. A note is a '## Question' and a '> Answer'.", path=address
        )
        raise UserError(message)
    changes = changes_between(old, new) if old else None
    if changes and any(changes):
        back_up_before(library, "import")
    try:
        with library.db.write() as tx:
            folder = folder or _new_folder(library, tx, deck_id)
            row = indexing.row_at(library, tx, folder)
            change = FileChange(library, folder)
            clashes = stage_version(change, old, new, media)
            change.apply()
            change.commit_with(tx)
            shelved = shelf.list_deck(library, tx, folder, progress)
            keep_as_typed(tx, library.home, address)
            count = cards.count(tx, shelved.number)[0]
    finally:
        clean_up(library)
    return Delivery(shelved, count, bool(old and row and row.listed), changes, clashes, losses)


def _new_folder(library: Library, tx: Transaction, deck_id: str) -> Path:
    """A deck whose folder was deleted leaves its place to no other."""
    rows = (row for row in decks.all_decks(tx) if row.id != deck_id)
    taken = {indexing.path_of(library, row.location).resolve() for row in rows}
    names = with_numbers(home_decks.folder_name(deck_id))
    folders = (home_decks.folder_of(library.home) / name for name in names)
    folder = next(each for each in folders if each not in taken and home_decks.is_vacant(each))
    note_new_deck(tx, library.home, folder)
    return folder
