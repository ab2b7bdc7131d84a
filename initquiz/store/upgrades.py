"""Brings a database from one format version to the next.

A step is written once, against the two formats as they were, and so uses nothing from the rest of
the program. All the steps that a database needs run in one transaction.
"""

import json
from collections.abc import Callable, Sequence
from typing import Any

from sqlalchemy import Connection


def _to_version_2(tx: Connection) -> None:
    tx.exec_driver_sql("DROP TRIGGER events_no_update")
    tx.exec_driver_sql(
        "CREATE TRIGGER events_no_update BEFORE update ON events "
        "WHEN OLD.id != OLD.action OR NEW.id != OLD.id "
        "BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END"
    )
    tx.exec_driver_sql(
        "CREATE TABLE later_fields (event TEXT NOT NULL, fields TEXT NOT NULL, PRIMARY KEY (event))"
    )
    rows = tx.exec_driver_sql("DELETE FROM local RETURNING name, value").all()
    for name, text in rows:
        if renamed := _with_named_fields(name, json.loads(text)):
            row = (renamed[0], json.dumps(renamed[1]))
            tx.exec_driver_sql("INSERT INTO local VALUES (?, ?)", row)


def _with_named_fields(name: str, value: Any) -> tuple[str, Any] | None:
    match name.split(" "):
        case ["sync"]:
            return None  # It said how far each file was read. They are read again.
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
        fields = "today spare cards recall recall_without_plan minutes_by_day unseen_at_exam"
        return f"plan {name.removeprefix('plan:')}", {
            "circumstances": _named("today exam_day minutes tag cards", value["for"]),
            "plan": _named(fields, value["plan"]),
        }
    return (f"journal {name}" if name.startswith("import-") else name), value


def _named(fields: str, values: Sequence[Any]) -> dict[str, Any]:
    return dict(zip(fields.split(), values, strict=True))


# By the version that each leads to.
STEPS: dict[int, Callable[[Connection], None]] = {2: _to_version_2}
