"""Noticing that the database is damaged, and restoring a backup."""

import shlex
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple

from initquiz.errors import UserError, did_you_mean
from initquiz.language import tr, tr_count
from initquiz.store import backup
from initquiz.store.database import DamagedError
from initquiz.study import backups, sync
from initquiz.study.library import DATABASE_NAME, Library

# Checked in a few milliseconds. A larger database is checked with each backup.
_CHECKED_AT_START_BYTES = 2_000_000


class Restored(NamedTuple):
    backup: Path
    kept: Path | None  # What was there before, if anything was.
    answers_undone: int | None  # None if what was there could not be read.
    sync_folder: Path | None


def has_history(home: Path) -> bool:
    return (home / DATABASE_NAME).exists() or bool(backups.all_backups(home))


def open_library(home: Path) -> Library:
    """Raises DamagedError rather than start an empty history where there was one."""
    database = home / DATABASE_NAME
    if backup.is_emptied(database) and (
        backups.all_backups(home) or backup.has_unsaved_log(database)
    ):
        raise DamagedError(tr("{path} is missing or empty, but it was in use.", path=database))
    library = Library(home)
    if backup.size_of(database) <= _CHECKED_AT_START_BYTES:
        try:
            library.db.check()
        except BaseException:
            library.db.close()
            raise
    return library


def newest_good_backup(home: Path) -> Path | None:
    for candidate in backups.all_backups(home):
        with suppress(UserError):
            backup.check(candidate.path)
            return candidate.path
    return None


def remedy(good_backup: Path | None) -> str:
    if good_backup is None:
        return tr(
            "There is no good backup beside it. If you have one elsewhere, run "
            "'initquiz restore FILE'. To start afresh, move its folder away."
        )
    command = f"initquiz restore {shlex.quote(str(good_backup))}"
    return tr("To go back to the newest good backup, run: {command}", command=command)


def restore(home: Path, file: Path, progress: backup.Progress | None = None) -> Restored:
    file = _checked(home, file)
    kept: Path | None
    try:
        with open_library(home) as library:
            kept = _overwrite(library, file, progress)
        undone = backup.answers_only_in(kept, file)
    except DamagedError:
        kept, undone = _supplant(home / DATABASE_NAME, file), None
    with Library(home) as library:
        sync.start_over(library)
    return Restored(file, kept, undone, sync.folder_of(home))


def account_of(restored: Restored) -> list[str]:
    """What a restore did, and what became of the answers made since the backup."""
    lines = [tr("Restored {path}.", path=restored.backup)]
    if restored.answers_undone is None:
        lines.append(tr("Answers made since that backup are not in it."))
        if restored.kept:
            lines.append(tr("The damaged database is kept as {path}.", path=restored.kept))
    else:
        if restored.answers_undone:
            lines.append(
                tr_count(
                    restored.answers_undone,
                    "{count} answer that is not in that backup has left your history.",
                    "{count} answers that are not in that backup have left your history.",
                )
            )
        command = f"initquiz restore {shlex.quote(str(restored.kept))}"
        lines.append(tr("To undo this, run: {command}", command=command))
    if restored.sync_folder and restored.answers_undone != 0:
        lines.append(
            tr(
                "The next sync brings back every answer that is in {folder}. "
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


def _overwrite(library: Library, file: Path, progress: backup.Progress | None) -> Path:
    kept: list[Path] = []

    # Under the lock, so that no answer in another window can fall between the two.
    def keep() -> None:
        kept.append(backups.back_up_before(library, "restore", progress))

    backup.overwrite(library.db.path, file, keep)
    return kept[0]


def _supplant(database: Path, file: Path) -> Path | None:
    names = (database.with_name(f"damaged-{number}.sqlite") for number in count(1))
    aside = next(name for name in names if not any(name.parent.glob(f"{name.name}*")))
    backup.supplant(database, file, aside)
    return aside if aside.exists() else None
