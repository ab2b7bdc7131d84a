import sqlite3

import pytest
from sqlalchemy.exc import IntegrityError

from initquiz.schedule.events import Change
from initquiz.store import log
from initquiz.store.database import Database, StorageError


@pytest.mark.parametrize("statement", ["DELETE FROM events", "UPDATE events SET day = 1"])
def test_the_log_is_append_only(learner, statement):
    learner.library.commit([Change("suspend", "a")])
    with pytest.raises(IntegrityError, match="append-only"), learner.library.db.write() as tx:
        tx.exec_driver_sql(statement)


def test_a_transaction_that_fails_leaves_nothing(learner):
    def fail_after_recording():
        with learner.library.db.write() as tx:
            learner.library.record(tx, [Change("suspend", "a")])
            raise KeyError

    with pytest.raises(KeyError):
        fail_after_recording()
    with learner.library.db.read() as tx:
        assert log.history_of(tx, "a") == []


def test_an_event_that_is_appended_twice_is_kept_once(learner):
    events = learner.library.commit([Change("suspend", "a")])
    with learner.library.db.write() as tx:
        log.append(tx, events)
        assert log.history_of(tx, "a") == events


def test_every_commit_goes_to_the_disk(learner):
    with learner.library.db.read() as tx:
        assert tx.exec_driver_sql("PRAGMA synchronous").scalar() == 2
        assert tx.exec_driver_sql("PRAGMA journal_mode").scalar() == "wal"


def test_a_database_from_a_newer_release_is_refused_untouched(tmp_path):
    path = tmp_path / "newer.sqlite"
    connection = sqlite3.connect(path)
    connection.execute("PRAGMA user_version = 99")
    connection.close()
    before = path.read_bytes()
    with pytest.raises(StorageError, match="newer"):
        Database(path)
    assert path.read_bytes() == before
