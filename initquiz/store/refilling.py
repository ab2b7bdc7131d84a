"""Fills a new database with what the log cannot give, from a damaged one and from a backup."""

from collections.abc import Collection

from sqlalchemy import select
from sqlalchemy.exc import IntegrityError

from initquiz.schedule.validity import checked
from initquiz.store import decks, log, schema
from initquiz.store.database import Database, SpoiltValueError, Transaction
from initquiz.store.salvage import Remains, Rows
from initquiz.store.upgrades import upgraded_local

TABLES = ("decks", "orphans", "local", "later_fields")


def require_sound_values(tx: Transaction) -> None:
    """Read every value that is no cache. One that a disk has spoilt passes SQLite's own checks."""
    for table in TABLES:
        tx.exec_driver_sql(f"SELECT * FROM {table}").all()
    for row in tx.execute(select(*log.EVENT_COLUMNS)):
        try:
            checked(log.event_of(row)._asdict())
        except ValueError as error:
            raise SpoiltValueError from error


def refill(tx: Transaction, remains: Remains) -> list[str]:
    """Returns the tables that could not be read."""
    found = dict(remains.tables)
    # Without its version, nothing says what the values mean.
    if (values := found.pop("local", None)) is not None and remains.version:
        found["local"] = list(upgraded_local(values, remains.version))
    return [table for table in TABLES if table not in found or not _fill(tx, table, found[table])]


def refill_from(
    tx: Transaction, backup: Database, tables: Collection[str], *, events: bool
) -> None:
    with backup.read() as earlier:
        for table in tables:
            rows = earlier.exec_driver_sql(f"SELECT * FROM {table}")
            _fill(tx, table, list(map(tuple, rows)))
        if events:
            log.append(tx, map(log.event_of, earlier.execute(select(*log.EVENT_COLUMNS))))


def _fill(tx: Transaction, table: str, rows: Rows) -> bool:
    """Whether the rows made sense. If not, the table is left empty."""
    places = ", ".join("?" * len(schema.metadata.tables[table].columns))
    try:
        if rows:
            tx.exec_driver_sql(f"INSERT INTO {table} VALUES ({places})", list(rows))
        if table == "decks":
            decks.all_decks(tx)
    except (IntegrityError, SpoiltValueError):
        tx.exec_driver_sql(f"DELETE FROM {table}")
        return False
    return True
