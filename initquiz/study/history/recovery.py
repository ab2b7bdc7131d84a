"""Opening the library: upgrading an older database, and noticing a damaged one."""

from contextlib import suppress
from pathlib import Path

from initquiz.errors import UserError
from initquiz.language import tr
from initquiz.store import backup
from initquiz.store.database import DamagedError, Database, OutdatedError
from initquiz.study.decks.journal import clean_up
from initquiz.study.history import backups
from initquiz.study.library import DATABASE_NAME, Library

# Checked in a few milliseconds. A larger database is checked beside each session.
_CHECKED_AT_START_BYTES = 2_000_000


def has_history(home: Path) -> bool:
    return (home / DATABASE_NAME).exists() or bool(backups.all_backups(home))


def open_library(home: Path) -> Library:
    """Raises DamagedError rather than start an empty history where there was one."""
    database = home / DATABASE_NAME
    if backup.is_emptied(database) and (
        backups.all_backups(home) or backup.has_unsaved_log(database)
    ):
        raise DamagedError(tr("{path} is missing or empty, but it was in use.", path=database))
    try:
        library = Library(home)
    except OutdatedError:
        Database(database, before_upgrade=lambda: backups.back_up_before_upgrade(home)).close()
        library = Library(home)
    try:
        if backup.size_of(database) <= _CHECKED_AT_START_BYTES:
            library.db.check()
        clean_up(library)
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


def remedy() -> str:
    return tr(
        "To keep every answer that can be read, and take the rest from the newest good backup, "
        "run: {command}",
        command="initquiz rebuild",
    )
