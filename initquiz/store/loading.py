"""What it takes to write a million rows quickly."""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from itertools import chain
from typing import Any, TypeVar

from sqlalchemy import Column, Index

from initquiz.store.database import Item, Transaction

Result = TypeVar("Result")

MOST_VALUES = 32_766  # SQLite's limit for one statement.


def in_background(
    write: Callable[[Item], Result], items: Iterable[Item]
) -> Generator[Result, None, None]:
    """As `map`, but each item is written in a thread while the next is made.

    Python runs on beside SQLite only during a statement, so `write` should have a few long ones.
    """
    with ThreadPoolExecutor(1) as thread:
        pending: Future[Result] | None = None
        for item in items:
            # None waits in line: a full disk ends the transaction, and no write may follow that.
            if pending:
                yield pending.result()
            pending = thread.submit(write, item)
        if pending:
            yield pending.result()


def insert_missing(
    tx: Transaction, unique: Column[Any], columns: Sequence[str], rows: Sequence[tuple[Any, ...]]
) -> int:
    """In one statement. Returns how many were added."""
    places = f"({','.join('?' * len(columns))})"
    # With OR FAIL, SQLite copies no pages to undo it by. An error undoes the transaction anyway.
    sql = (
        f"INSERT OR FAIL INTO {unique.table.name} ({','.join(columns)}) "
        f"VALUES {','.join([places] * len(rows))} ON CONFLICT ({unique.name}) DO NOTHING"
    )
    return tx.exec_driver_sql(sql, tuple(chain.from_iterable(rows))).rowcount


@contextmanager
def without_indexes(tx: Transaction, indexes: Sequence[Index]) -> Iterator[None]:
    """If most rows change, it is quicker to build these anew than to keep them in step.

    After an error, it is the transaction's rollback that brings them back.
    """
    for index in indexes:
        index.drop(tx)
    yield
    for index in indexes:
        index.create(tx)
