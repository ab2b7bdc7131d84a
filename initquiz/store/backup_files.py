"""The deck files that a backup carries, in two tables that the live database lacks."""

import sqlite3
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

from initquiz.store.contents import FolderStore, Store, chunks_of_file, side_by_side
from initquiz.store.disk import stamp_of

_DROP = "DROP TABLE IF EXISTS deck_files; DROP TABLE IF EXISTS deck_chunks"
_CREATE = """
    CREATE TABLE deck_files (name BLOB PRIMARY KEY, content TEXT NOT NULL, stamp TEXT NOT NULL);
    CREATE TABLE deck_chunks (digest TEXT PRIMARY KEY, packed BLOB NOT NULL)
"""
_ALWAYS_INSIDE = (".md", ".json")


class Saved(NamedTuple):
    content: str
    stamp: str  # So that the next backup need not read a file that has not changed.


class BackupStore(Store):
    """The chunks inside a backup, and then those in the folders that backups share."""

    def __init__(self, connection: sqlite3.Connection, *shared: FolderStore) -> None:
        self._connection = connection
        self._shared = shared

    def load(self, digest: str) -> bytes | None:
        query = "SELECT packed FROM deck_chunks WHERE digest = ?"
        if row := self._connection.execute(query, [digest]).fetchone():
            return bytes(row[0])
        return next(filter(None, (store.load(digest) for store in self._shared)), None)

    def save(self, digest: str, packed: bytes) -> None:
        self._connection.execute("INSERT INTO deck_chunks VALUES (?, ?)", [digest, packed])

    def has_chunk(self, digest: str) -> bool:
        query = "SELECT 1 FROM deck_chunks WHERE digest = ?"
        return self._connection.execute(query, [digest]).fetchone() is not None


def add(
    backup: sqlite3.Connection,
    files: Mapping[str, Path],
    shared: FolderStore | None,
    earlier: Mapping[str, Saved],
    advance: Callable[[], object],
    rereads: Callable[[str], bool],
) -> None:
    """Notes go inside the backup. So does the rest, unless there is a `shared` folder for it.

    What that holds already is trusted, except for the content ids that it `rereads`.
    """
    backup.executescript(f"{_DROP}; {_CREATE}; BEGIN")
    inside = BackupStore(backup)
    stamps = {name: stamp_of(file) for name, file in files.items()}
    outside = [name for name in files if shared and not name.lower().endswith(_ALWAYS_INSIDE)]

    def share(name: str) -> str:
        assert shared is not None
        before = earlier.get(name)
        is_known = before and before.stamp == stamps[name] and shared.has(before.content)
        content = before.content if before and is_known else shared.add(chunks_of_file(files[name]))
        if rereads(content) and not shared.is_sound(content):
            return shared.add(chunks_of_file(files[name]), afresh=True)
        return content

    def note(name: str, content: str) -> None:
        row = [name.encode(errors="surrogateescape"), content, stamps[name]]
        backup.execute("INSERT INTO deck_files VALUES (?, ?, ?)", row)
        advance()

    for name, content in zip(outside, side_by_side(share, outside), strict=True):
        note(name, content)
    for name in sorted(files.keys() - set(outside)):
        note(name, inside.add(chunks_of_file(files[name])))
    backup.execute("COMMIT")


def listing(backup: sqlite3.Connection) -> dict[str, Saved]:
    if not backup.execute("SELECT 1 FROM sqlite_master WHERE name = 'deck_files'").fetchone():
        return {}
    rows = backup.execute("SELECT CAST(name AS BLOB), content, stamp FROM deck_files")
    return {name.decode(errors="surrogateescape"): Saved(*saved) for name, *saved in rows}


def remove(copy: sqlite3.Connection) -> None:
    """Make a copy of a backup fit to be the live database."""
    copy.executescript(_DROP)
    query = "SELECT 4 * freelist_count > page_count FROM pragma_freelist_count, pragma_page_count"
    if copy.execute(query).fetchone()[0]:
        copy.execute("VACUUM")
