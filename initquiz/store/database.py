"""Opening the database, and its transactions."""

import json
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from functools import cache, lru_cache, partial
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

from sqlalchemy import URL, Connection, Engine, Executable, QueuePool
from sqlalchemy.dialects import sqlite
from sqlalchemy.exc import DBAPIError
from sqlalchemy.schema import CreateIndex, CreateTable
from sqlalchemy.sql import ClauseElement
from sqlalchemy.util import LRUCache

from initquiz.errors import UserError
from initquiz.language import tr
from initquiz.store import schema

BUSY_SECONDS = 60

_VERSION = "SELECT user_version, EXISTS (SELECT * FROM sqlite_master) FROM pragma_user_version"

# A class has a database for each student. With these in common, a statement is compiled once.
_DIALECT = sqlite.dialect(dbapi=sqlite3)
_COMPILED: LRUCache[Any, Any] = LRUCache(500)

Transaction = Connection
Item = TypeVar("Item")


class StorageError(UserError):
    """The database cannot be read or written just now. Nothing in it has changed."""


class DamagedError(StorageError):
    """The file is not a sound database."""


class SpoiltValueError(Exception):
    """SQLite checks its pages, and not what they hold."""


class OutdatedError(StorageError):
    """The file is of an earlier format."""


class Database:
    def __init__(self, path: Path, before_upgrade: Callable[[], object] | None = None) -> None:
        """An older file is upgraded only with `before_upgrade`, which runs once it is locked."""
        self.path = path
        self.damage: DamagedError | None = None  # Remembered, since the app carries on after it.
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise _unwritable(path.parent, error.strerror) from None
        self._engine = Engine(
            QueuePool(partial(_connect, path.absolute()), dialect=_DIALECT),
            _DIALECT,
            URL.create("sqlite", database=str(path)),
            execution_options={"compiled_cache": _COMPILED},
        )
        try:
            self._prepare(before_upgrade)
        except BaseException:
            self.close()
            raise

    def read(self) -> AbstractContextManager[Transaction]:
        return self._transaction("BEGIN")

    def write(self) -> AbstractContextManager[Transaction]:
        """On the disk once the block ends. It locks at once, so what it reads cannot go stale."""
        return self._transaction("BEGIN IMMEDIATE")

    def check(self, *, thoroughly: bool = False) -> None:
        """Read every page, and raise DamagedError if one is unsound."""
        # Only the slower one compares the indexes with their tables.
        pragma = "integrity_check" if thoroughly else "quick_check"
        with self._connection() as connection:
            if connection.exec_driver_sql(f"PRAGMA {pragma}(1)").scalar() != "ok":
                raise damaged(self.path)

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def _connection(self) -> Iterator[Connection]:
        try:
            with self._engine.connect() as connection:
                yield connection
        except SpoiltValueError as error:
            self.damage = damaged(self.path)
            raise self.damage from error
        except DBAPIError as error:
            problem = explained(error.orig, self.path)
            if problem is None:
                raise
            if isinstance(problem, DamagedError):
                self.damage = problem
            raise problem from error

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[Transaction]:
        with self._connection() as connection:
            connection.exec_driver_sql(begin)
            try:
                yield connection
                connection.exec_driver_sql("COMMIT")
            finally:
                # An interrupt may have closed the connection, which rolls back too.
                if not connection.invalidated:
                    connection.connection.rollback()

    def _prepare(self, before_upgrade: Callable[[], object] | None) -> None:
        with self._connection() as connection:
            version = self._version(connection)
            if version == schema.FORMAT_VERSION:
                return
            if version and not before_upgrade:
                raise OutdatedError(tr("{path} is from an earlier initquiz.", path=self.path))
            connection.exec_driver_sql("PRAGMA journal_mode = WAL")
        with self.write() as tx:
            version = self._version(tx)  # Another window may have been first.
            if version == 0:
                for statement in _statements_of_a_new_database():
                    tx.exec_driver_sql(statement)
            elif version < schema.FORMAT_VERSION and before_upgrade:
                from initquiz.store.upgrades import upgrade

                before_upgrade()
                upgrade(tx, version)
            tx.exec_driver_sql(f"PRAGMA user_version = {schema.FORMAT_VERSION}")

    def _version(self, connection: Connection) -> int:
        version, has_tables = connection.exec_driver_sql(_VERSION).one()
        if version > schema.FORMAT_VERSION:
            raise too_new(self.path)
        if version < 1 and (version or has_tables):
            raise damaged(self.path)
        return int(version)


def execute_many(
    tx: Transaction, statement: Executable, columns: Sequence[str], rows: Iterable[tuple[Any, ...]]
) -> None:
    """Run `statement` for each row. Tuples go to the driver three times as fast as dictionaries."""
    for batch in batches(rows, 10_000):
        tx.exec_driver_sql(_as_text(statement, *columns), batch)


def stored_json(text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError as error:
        raise SpoiltValueError from error


def batches(items: Iterable[Item], size: int = 500) -> Iterator[list[Item]]:
    iterator = iter(items)
    while batch := list(islice(iterator, size)):
        yield batch


@lru_cache(maxsize=32)
def _as_text(statement: Executable, *columns: str) -> str:
    assert isinstance(statement, ClauseElement)
    return str(statement.compile(dialect=_DIALECT, column_keys=list(columns)))


@cache
def _statements_of_a_new_database() -> list[str]:
    tables = schema.metadata.sorted_tables
    indexes = (index for table in tables for index in table.indexes)
    return [
        *(str(CreateTable(table).compile(dialect=_DIALECT)) for table in tables),
        *(str(CreateIndex(index).compile(dialect=_DIALECT)) for index in indexes),
        *schema.APPEND_ONLY,
        schema.SEARCH_INDEX,
    ]


def _connect(path: Path) -> Any:
    # Transactions are begun by hand, since the driver would leave out reads and DDL.
    connection = sqlite3.connect(path, BUSY_SECONDS, isolation_level=None, check_same_thread=False)
    # At most 128 MB, as needed. With the default of 2, a large import reads each page many times.
    connection.execute("PRAGMA cache_size = -128000")
    connection.execute("PRAGMA synchronous = FULL")
    connection.execute("PRAGMA fullfsync = ON")  # A plain fsync is not durable on macOS.
    return connection


def explained(error: BaseException | None, path: Path) -> StorageError | None:
    """What an error of SQLite's means to the learner, unless it is a fault of ours."""
    if str(error).startswith(("Could not decode to UTF-8", "malformed JSON")):
        return damaged(path)
    match getattr(error, "sqlite_errorcode", 0) & 0xFF:
        case sqlite3.SQLITE_CORRUPT | sqlite3.SQLITE_NOTADB:
            return damaged(path)
        case sqlite3.SQLITE_FULL:
            return StorageError(tr("The disk is full, so that was not saved. Free some space."))
        case sqlite3.SQLITE_BUSY | sqlite3.SQLITE_LOCKED:
            return busy(path)
        case sqlite3.SQLITE_READONLY | sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_IOERR:
            return _unwritable(path, str(error))
    return None


def damaged(path: Path) -> DamagedError:
    return DamagedError(tr("{path} is damaged, and was left as it is.", path=path))


def busy(path: Path) -> StorageError:
    return StorageError(tr("Another initquiz is busy with {path}. Try again.", path=path))


def too_new(path: Path) -> StorageError:
    return StorageError(tr("{path} is from a newer initquiz. Upgrade to open it.", path=path))


def _unwritable(path: Path, reason: str | None) -> StorageError:
    return StorageError(
        tr(
            "Cannot write to {path}: {reason}. Check its permissions and the free space, "
            "or set INITQUIZ_HOME to another folder.",
            path=path,
            reason=reason,
        )
    )
