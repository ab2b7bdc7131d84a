"""Whole copies of the database, made and put back with SQLite's backup API.

A plain copy of an open database can lack all that is still in its write-ahead log.
"""

import os
import sqlite3
import tempfile
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path, PurePath
from urllib.parse import quote

from initquiz.errors import UserError
from initquiz.language import tr
from initquiz.store import backup_files, schema
from initquiz.store.database import BUSY_SECONDS, busy, damaged, explained, too_new
from initquiz.store.disk import flush

PARTIAL = ".partial"

_PAGES_A_STEP = 2048
# Fewer than any of our databases has, so that the first step is never the last.
_PAGES_A_RESTORING_STEP = 8
_STEPS_BETWEEN_ASKING = 100_000
_COMPANIONS = ("-wal", "-shm", "-journal")
_ANSWERS_ONLY_IN_MAIN = """
    SELECT count(*) FROM main.events
    WHERE kind = 'attempt' AND id NOT IN (SELECT id FROM other.events) AND id NOT IN (
        SELECT json_extract(payload, '$.event') FROM main.events WHERE kind = 'void')
"""

# Is told how many pages are done, and how many there are. It may raise to stop the work.
Progress = Callable[[int, int], object]


class NotABackupError(UserError):
    """The file is no database of ours."""


def size_of(database: Path) -> int:
    return sum(file.stat().st_size for file in (database, _log_of(database)) if file.exists())


def copy(
    database: Path,
    target: Path,
    add_files: Callable[[sqlite3.Connection], object],
    progress: Progress | None = None,
) -> None:
    """Copy a database that may be in use. `target` appears whole and checked, or not at all."""
    with draft_of(target) as draft:
        with _opened(database, "mode=rw") as source, _opened(draft, "mode=rw", target) as made:
            made.execute("PRAGMA journal_mode = OFF")
            # Reading holds one snapshot. Without it, each answer would start the copy again.
            source.executescript("BEGIN; SELECT count(*) FROM sqlite_master")
            with _explaining(database, target):
                source.backup(made, pages=_PAGES_A_STEP, progress=_flushing(draft, progress))
        with _opened(draft, "mode=rw", database) as made:
            made.execute("PRAGMA journal_mode = DELETE")  # So that a backup is one file.
            _require_sound(made, database)
        with _opened(draft, "mode=rw", target) as made:
            made.execute("PRAGMA journal_mode = OFF")
            add_files(made)
        flush(draft)
        draft.replace(target)


def copy_database_of(backup: Path, draft: Path) -> None:
    """Copy a backup without the deck files that it carries."""
    with reading(backup) as source, _opened(draft, "mode=rw") as made:
        made.execute("PRAGMA journal_mode = OFF")
        source.backup(made)
        backup_files.remove(made)


def reading(file: Path) -> AbstractContextManager[sqlite3.Connection]:
    return _opened(file, _read_only(file))


def check_in_use(database: Path, should_stop: Callable[[], bool]) -> bool:
    """Read every page of the live database. Returns whether it came to the end."""
    with _opened(database, "mode=rw") as connection:
        connection.set_progress_handler(should_stop, _STEPS_BETWEEN_ASKING)
        try:
            _require_sound(connection, database)
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_INTERRUPT:
                raise
            return False
    return True


def check(file: Path) -> None:
    """Raise a UserError unless `file` is a sound database that this release can use."""
    with reading(file) as connection:
        (version,) = connection.execute("PRAGMA user_version").fetchone()
        names = {name for (name,) in connection.execute("SELECT name FROM sqlite_master")}
        if version > schema.FORMAT_VERSION:
            raise too_new(file)
        if version < 1 or not names >= {schema.events.name, schema.decks.name}:
            raise NotABackupError(tr("{path} is not an initquiz backup.", path=file))
        _require_sound(connection, file)


def answers_only_in(file: Path, other: Path) -> int:
    """How many answers `file` has that `other` lacks."""
    with reading(file) as connection:
        connection.execute("ATTACH ? AS other", [address_of(other.absolute(), _read_only(other))])
        count: int = connection.execute(_ANSWERS_ONLY_IN_MAIN).fetchone()[0]
        return count


def may_be_in_use(file: Path) -> bool:
    return _log_of(file).exists()


def overwrite(database: Path, backup: Path, once_locked: Callable[[], object]) -> None:
    """Give a sound database the backup's contents in one transaction, whoever has it open.

    `once_locked` runs when no one can write any more, and readers still see the old contents.
    """
    pending = [once_locked]

    def step(status: int, _remaining: int, _total: int) -> None:
        if status in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
            raise busy(database)
        if pending:
            pending.pop()()

    with reading(backup) as source, _opened(database, "mode=rw") as live:
        source.backup(live, pages=_PAGES_A_RESTORING_STEP, progress=step)


def supplant(database: Path, draft: Path, aside: Path) -> None:
    """Put `draft` where a damaged or lost database was, and that one at `aside`."""
    for suffix in ("", *_COMPANIONS):
        if (file := Path(f"{database}{suffix}")).exists():
            file.rename(f"{aside}{suffix}")
    draft.replace(database)


def is_emptied(database: Path) -> bool:
    """Whether it is gone or too short for one page. SQLite would start a new one in its place."""
    return not database.exists() or database.stat().st_size < 512


def has_unsaved_log(database: Path) -> bool:
    return _log_of(database).exists() and _log_of(database).stat().st_size > 0


def _log_of(database: Path) -> Path:
    return Path(f"{database}-wal")


def _read_only(file: Path) -> str:
    # Merely read-only, SQLite would leave files of its own beside a copied database.
    return "mode=ro" if may_be_in_use(file) else "immutable=1"


def address_of(file: PurePath, options: str) -> str:
    # Python's own address for a network share has a host, which SQLite refuses.
    path = quote(os.fsencode(file.as_posix()), safe="/:")
    return f"file://{'' if path.startswith('/') else '/'}{path}?{options}"


@contextmanager
def _opened(file: Path, options: str, named: Path | None = None) -> Iterator[sqlite3.Connection]:
    address = address_of(file.absolute(), options)
    with (
        _explaining(named or file, named or file),
        closing(
            sqlite3.connect(address, timeout=BUSY_SECONDS, isolation_level=None, uri=True)
        ) as opened,
    ):
        yield opened


@contextmanager
def _explaining(read: Path, written: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        unsound = code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
        if problem := explained(error, read if unsound else written):
            raise problem from error
        raise


@contextmanager
def draft_of(target: Path) -> Iterator[Path]:
    """An empty file beside `target`, which is gone afterwards."""
    try:
        handle, name = tempfile.mkstemp(PARTIAL, f".{target.name}.", target.parent)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(target)) from None
    os.close(handle)
    try:
        yield Path(name)
    finally:
        for suffix in ("", *_COMPANIONS):
            Path(name + suffix).unlink(missing_ok=True)


def _flushing(draft: Path, progress: Progress | None) -> Callable[[int, int, int], None]:
    def step(_status: int, remaining: int, total: int) -> None:
        # Little by little, since one large flush would hold up the saving of an answer.
        flush(draft)
        if progress:
            progress(total - remaining, total)

    return step


def _require_sound(connection: sqlite3.Connection, named: Path) -> None:
    if connection.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
        raise damaged(named)
