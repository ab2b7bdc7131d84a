"""Brings a database from one format version to the next.

A step is written once, against the two formats as they were, and so uses no rule from the rest of
the program. All the steps that a database needs run in one transaction.
"""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from sqlalchemy import Connection

from initquiz.store import logins

_TYPED = "typed address "


class Step(NamedTuple):
    tables: Callable[[Connection], None]
    # A row of `local`, by its name and its value, as it is to be. None drops it.
    local_value: Callable[[str, Any], tuple[str, Any] | None]


def upgrade(tx: Connection, version: int) -> None:
    for target in _versions_after(version):
        STEPS[target].tables(tx)
    rows = tx.exec_driver_sql("SELECT name, value FROM local").all()
    tx.exec_driver_sql("PRAGMA secure_delete = ON")  # A dropped value may be a password.
    tx.exec_driver_sql("DELETE FROM local")
    for row in upgraded_local(rows, version):
        tx.exec_driver_sql("INSERT INTO local VALUES (?, ?)", row)


def upgraded_local(rows: Iterable[Sequence[str]], version: int) -> Iterator[tuple[str, str]]:
    for name, text in rows:
        # A value that the disk has spoilt must not keep the history from opening.
        with suppress(ValueError, LookupError, TypeError):
            row: tuple[str, Any] | None = (name, json.loads(text))
            for target in _versions_after(version):
                row = row and STEPS[target].local_value(*row)
            if row:
                yield row[0], json.dumps(row[1])


def _versions_after(version: int) -> list[int]:
    return [target for target in STEPS if target > version]


def _tables_of_version_2(tx: Connection) -> None:
    tx.exec_driver_sql("DROP TRIGGER events_no_update")
    tx.exec_driver_sql(
        "CREATE TRIGGER events_no_update BEFORE update ON events "
        "WHEN OLD.id != OLD.action OR NEW.id != OLD.id "
        "BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END"
    )
    tx.exec_driver_sql(
        "CREATE TABLE later_fields (event TEXT NOT NULL, fields TEXT NOT NULL, PRIMARY KEY (event))"
    )


def _with_named_fields(name: str, value: Any) -> tuple[str, Any] | None:
    match name.split(" "):
        case ["sync"]:
            # It said how far each file was read. They are read again.
            return ("shared without decks", True) if value["read"] else None
        case ["doubts"]:
            fields = "key deck file question answer"
            return "doubtful edits", {old: _named(fields, new) for old, new in value.items()}
        case ["exported", *_]:
            return name, {"digest": value, "deck": None}
        case ["exam", exam_id, "progress"]:
            return f"exam progress {exam_id}", value
        case ["exam", exam_id, "paper"]:
            paper = _named("request seed minutes slots deck_version", value)
            paper["request"] = _named("questions minutes seed tag name", paper["request"])
            fields = "deck tolerance seed file line key topic source"
            paper["slots"] = [_named(fields, slot) for slot in paper["slots"]]
            return f"exam paper {exam_id}", paper
    if name.startswith("plan:"):
        return None  # A cache, which is solved again.
    return (f"journal {name}" if name.startswith("import-") else name), value


def _named(fields: str, values: Sequence[Any]) -> dict[str, Any]:
    return dict(zip(fields.split(), values, strict=True))


def _tables_of_version_3(tx: Connection) -> None:
    for statement in (
        "DROP INDEX cards_by_topic",
        "DROP INDEX cards_answered",
        "CREATE INDEX cards_by_topic ON cards (deck, topic, stability, missed, suspended)",
        "CREATE INDEX cards_answered ON cards (deck, last_day, missed) WHERE last_day IS NOT NULL",
    ):
        tx.exec_driver_sql(statement)


def _without_plans(name: str, value: Any) -> tuple[str, Any] | None:
    return None if name.startswith("plan ") else (name, value)


def _move_logins_out(tx: Connection) -> None:
    home = Path(str(tx.engine.url.database)).parent
    moved = {}
    for name, text in tx.exec_driver_sql("SELECT name, value FROM local").all():
        with suppress(ValueError, TypeError):  # The disk may have spoilt it.
            if _has_login(name, address := json.loads(text)):
                moved[name.removeprefix(_TYPED)] = address
    logins.write(home, moved | logins.read(home))  # A backup's may be out of date.


def _has_login(name: str, value: Any) -> bool:
    return name.startswith(_TYPED) and name != f"{_TYPED}{value}"


# By the version that each leads to.
STEPS = {
    2: Step(_tables_of_version_2, _with_named_fields),
    3: Step(_tables_of_version_3, _without_plans),
    # It only adds local values, and fields with defaults, which an earlier release would drop.
    4: Step(lambda tx: None, lambda name, value: (name, value)),
    5: Step(_move_logins_out, lambda *row: None if _has_login(*row) else row),
}
