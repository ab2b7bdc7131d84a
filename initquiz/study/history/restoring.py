"""Going back to a backup: the database and the home's decks together, or neither."""

import shlex
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from initquiz.errors import UserError, did_you_mean
from initquiz.language import tr, tr_count
from initquiz.store import backup, backup_files
from initquiz.store.backup_files import BackupStore, Saved
from initquiz.store.contents import MissingContentError
from initquiz.store.database import DamagedError
from initquiz.study.decks import home_decks, shelf
from initquiz.study.decks.journal import FileChange, clean_up
from initquiz.study.history import backups, log_sync, rebuilding, sync
from initquiz.study.history.rebuilding import Repair
from initquiz.study.history.recovery import open_library
from initquiz.study.library import DATABASE_NAME, Library


@dataclass
class Restored:
    backup: Path
    sync_folder: Path | None
    kept: Path | None = None  # A backup of what was there before, if that was sound.
    repair: Repair | None = None  # If it was not.
    answers_undone: int = 0
    files_changed: int = 0
    files_lacking: list[str] = field(default_factory=list)
    unlisted_decks: list[Path] = field(default_factory=list)  # Added since the backup.
    missing_decks: dict[str, Path] = field(default_factory=dict)


def restore(home: Path, file: Path, progress: backup.Progress | None = None) -> Restored:
    restored = Restored(_checked(home, file), sync.folder_of(home))
    before: dict[str, Path] = {}
    try:
        with open_library(home) as library:
            before = shelf.deck_paths(library)
            _overwrite(library, restored, progress)
    except DamagedError:
        restored.repair = rebuilding.repair(home, restored.backup)
        with Library(home) as library:
            _add_lost_decks(library, restored)
    with Library(home) as library:
        after = shelf.deck_paths(library)
    restored.missing_decks = {deck: path for deck, path in after.items() if not path.exists()}
    restored.unlisted_decks = [p for p in before.values() if p.exists() and p not in after.values()]
    return restored


def account_of(restored: Restored) -> list[str]:
    """What a restore did, and what became of all that was done since the backup."""
    lines = [tr("Restored {path}.", path=restored.backup)]
    if restored.repair:
        lines += rebuilding.account_of(restored.repair)
    if restored.files_changed:
        lines.append(
            tr_count(
                restored.files_changed,
                "{count} file of your decks was put back.",
                "{count} files of your decks were put back.",
            )
        )
    if restored.files_lacking:
        lines.append(
            tr_count(
                len(restored.files_lacking),
                "{count} file could not be restored: {name}. It is damaged, or the folder 'media' "
                "is not beside the backup.",
                "{count} files could not be restored, such as {name}. They are damaged, or the "
                "folder 'media' is not beside the backup.",
                name=restored.files_lacking[0],
            )
        )
    lines += [shelf.missing_message(*missing) for missing in restored.missing_decks.items()]
    lines += [
        tr(
            "{path} was added after that backup, and has left the library. Its files stay.",
            path=path,
        )
        for path in restored.unlisted_decks
    ]
    if restored.answers_undone:
        lines.append(
            tr_count(
                restored.answers_undone,
                "{count} answer that is not in that backup has left your history.",
                "{count} answers that are not in that backup have left your history.",
            )
        )
    if restored.kept:
        command = f"initquiz restore {shlex.quote(str(restored.kept))}"
        lines.append(tr("To undo this, run: {command}", command=command))
    if restored.sync_folder and restored.kept:
        lines.append(
            tr(
                "The next sync brings back every answer and edit that is in {folder}. "
                "If you do not want that, run 'initquiz sync --off' now.",
                folder=restored.sync_folder,
            )
        )
    return lines


def _checked(home: Path, file: Path) -> Path:
    """The backup at this path, or with this name in the folder of backups."""
    found = next((f for f in (file, home / backups.FOLDER / file) if f.is_file()), None)
    if found is None:
        names = [known.path.name for known in backups.all_backups(home)]
        hint = did_you_mean(file.name, names, otherwise=tr("'initquiz restore' lists the backups."))
        raise UserError(f"{tr('There is no backup at {path}.', path=file)} {hint}")
    if (home / DATABASE_NAME).exists() and found.samefile(home / DATABASE_NAME):
        raise UserError(tr("{path} is the database itself, not a backup.", path=found))
    try:
        backup.check(found)
    except DamagedError:
        raise UserError(
            tr("{path} is damaged, or is no backup. Nothing was changed.", path=found)
        ) from None
    return found


def _overwrite(library: Library, restored: Restored, progress: backup.Progress | None) -> None:
    change = FileChange(library, home_decks.folder_of(library.home))

    # Under the lock, so that no answer in another window can fall between the two.
    def keep_and_change_files() -> None:
        restored.kept = backups.back_up_before(library, "restore", progress)
        _stage(library, change, restored, backups.files_in(restored.kept))
        change.apply()

    with rebuilding.upgraded_copy(restored.backup, library.db.path) as copy:
        with copy.write() as tx:
            log_sync.start_over(tx)
            change.commit_with(tx)
        copy.close()
        try:
            backup.overwrite(library.db.path, copy.path, keep_and_change_files)
        finally:
            clean_up(library)
    assert restored.kept is not None
    restored.answers_undone = backup.answers_only_in(restored.kept, restored.backup)


def _add_lost_decks(library: Library, restored: Restored) -> None:
    """After damage, nothing is taken back: a deck that is there is newer than the backup's."""
    change = FileChange(library, home_decks.folder_of(library.home))
    try:
        with library.db.write() as tx:
            here = set(map(backups.deck_of, home_decks.all_files(library.home)))
            _stage(library, change, restored, {}, but=here)
            change.apply()
            change.commit_with(tx)
    finally:
        clean_up(library)


def _stage(
    library: Library,
    change: FileChange,
    restored: Restored,
    present: Mapping[str, Saved],
    but: Collection[str] = (),
) -> None:
    """Make each deck of the backup as it was. Any other deck's files stay."""
    with backup.reading(restored.backup) as connection:
        listing = backup_files.listing(connection)
        wanted = {
            name: saved for name, saved in listing.items() if backups.deck_of(name) not in but
        }
        shared = map(backups.shared_media, (restored.backup.parent, library.home / backups.FOLDER))
        store = BackupStore(connection, *shared)
        for name, saved in wanted.items():
            if name in present and present[name].content == saved.content:
                continue
            if not home_decks.can_hold(change.folder, name):
                restored.files_lacking.append(name)
                continue
            try:
                change.copy(name, store.read(saved.content))
                restored.files_changed += 1
            except MissingContentError:
                restored.files_lacking.append(name)
    restored_decks = set(map(backups.deck_of, wanted))
    for name in present.keys() - wanted.keys():
        if backups.deck_of(name) in restored_decks:
            change.delete(name)
            restored.files_changed += 1
