"""Several learners' machines, and what they must agree on."""

import sqlite3
from contextlib import closing
from pathlib import Path

from initquiz.schedule.events import Event, new_id
from initquiz.store import log, tallies
from initquiz.study.history import sync

DECK = "".join(f"## Question {n}?\n> Answer {n}\n\n" for n in range(3))


def event_ids(library):
    with library.db.read() as tx:
        return set(tx.exec_driver_sql("SELECT id FROM events").scalars())


def state_of(learner):
    memories = learner.memories()
    with learner.library.db.read() as tx:
        return memories, log.read_settings(tx), tallies.day_tallies(tx)


def sync_all(folder, *learners):
    """Twice round, so that the first hears from the last. Returns the notices."""
    return [n for each in learners * 2 for n in sync.sync(each.library, folder).notices]


def attempt(key, day, rating=3, **fields):
    payload = {"deck": "deck", "ms": 1000, "rating": rating, "due": day + 1}
    at_ms = (day - 719_163) * 86_400_000
    return Event(at_ms, new_id(), new_id(), day, "attempt", key, payload)._replace(**fields)


def files_in(folder):
    paths = (path for path in Path(folder).rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def edit(file, old, new):
    text = file.read_text(encoding="utf-8")
    assert old in text
    file.write_text(text.replace(old, new, 1), encoding="utf-8")


def spoil_page(database, number):
    with database.open("r+b") as file:
        file.seek((number - 1) * 4096)
        file.write(bytes(4096))


def spoil_table(database, name):
    with closing(sqlite3.connect(database)) as connection:
        query = "SELECT rootpage FROM sqlite_master WHERE name = ?"
        (root,) = connection.execute(query, [name]).fetchone()
    spoil_page(database, root)
