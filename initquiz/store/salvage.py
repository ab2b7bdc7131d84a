"""Reads all that can still be read from a damaged database. It works on a copy."""

import math
import shutil
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from initquiz.schedule.events import Event
from initquiz.schedule.validity import checked

_PAGE_BYTES = 4096
_LEAF_OF_A_TABLE = b"\x0d"
_COLUMNS = ", ".join(Event._fields)

Rows = Sequence[tuple[Any, ...]]


class Remains(NamedTuple):
    version: int  # Or 0, if it cannot be read.
    events: int | None  # How many the log has, if it can be walked to its end.
    tables: dict[str, Rows]  # Those of the wanted ones that are whole.


def copy_of(database: Path, copy: Path, tables: Sequence[str]) -> Remains:
    """Copy the file with all that is in its write-ahead log, and read it the ordinary way."""
    for suffix in ("", "-wal"):
        with suppress(FileNotFoundError):
            shutil.copyfile(f"{database}{suffix}", f"{copy}{suffix}")
    with closing(sqlite3.connect(copy)) as connection:

        def rows(query: str) -> Rows | None:
            try:
                return connection.execute(query).fetchall()
            except (sqlite3.Error, UnicodeDecodeError):
                return None

        rows("PRAGMA writable_schema = ON")  # With it, SQLite opens a file that is cut short.
        rows("PRAGMA wal_checkpoint(TRUNCATE)")
        version = rows("PRAGMA user_version")
        count = rows("SELECT count(payload) FROM events")
        found = {table: rows(f"SELECT * FROM {table}") for table in tables}
    return Remains(
        version[0][0] if version else 0,
        count[0][0] if count else None,
        {table: each for table, each in found.items() if each is not None},
    )


def events_in(copy: Path) -> Iterator[Event]:
    """Every sound event on any page of the copy, whatever has become of the pages above it.

    The copy gets a new first page with one table, and each leaf in turn is made that table's root.
    """
    leaves = _graft_first_page(copy)
    with closing(sqlite3.connect(copy, isolation_level=None)) as connection:
        connection.text_factory = bytes  # So that one spoilt text costs only its own row.
        connection.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")
        for leaf in leaves:
            with suppress(sqlite3.DatabaseError):
                connection.execute("PRAGMA writable_schema = ON")
                connection.execute("UPDATE sqlite_master SET rootpage = ?", [leaf])
                connection.execute("PRAGMA writable_schema = RESET")
                rows = connection.execute(f"SELECT {_COLUMNS} FROM events")
                yield from filter(None, map(_event_in, rows))


def _graft_first_page(copy: Path) -> list[int]:
    """Returns the numbers of the pages that look like the leaves of some table."""
    with closing(sqlite3.connect(":memory:")) as model:
        model.execute(f"PRAGMA page_size = {_PAGE_BYTES}")
        model.execute(f"CREATE TABLE events (number INTEGER PRIMARY KEY, {_COLUMNS})")
        first_page = bytearray(model.serialize()[:_PAGE_BYTES])
    pages = max(math.ceil(copy.stat().st_size / _PAGE_BYTES), 2)
    first_page[28:32] = pages.to_bytes(4)
    for suffix in ("-wal", "-shm"):
        Path(f"{copy}{suffix}").unlink(missing_ok=True)
    with copy.open("rb+") as file:
        file.truncate(pages * _PAGE_BYTES)
        file.write(first_page)
        return [n for n in range(2, pages + 1) if file.read(_PAGE_BYTES)[:1] == _LEAF_OF_A_TABLE]


def _event_in(row: tuple[Any, ...]) -> Event | None:
    try:
        *fields, payload = (each.decode() if isinstance(each, bytes) else each for each in row)
        return checked(
            dict(zip(Event._fields, [*fields, msgspec.json.decode(payload)], strict=True))
        )
    except (ValueError, TypeError, RecursionError):
        return None
