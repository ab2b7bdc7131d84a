import sqlite3
import threading
from contextlib import closing
from datetime import date, timedelta
from pathlib import Path, PurePosixPath, PureWindowsPath

import pytest

from initquiz.errors import UserError
from initquiz.schedule.events import setting
from initquiz.store import backup
from initquiz.store.database import DamagedError
from initquiz.study.history import automatic, backups, recovery, restoring, sync
from initquiz.study.history.backups import Backup
from initquiz.study.library import Library
from tests.learner import Learner
from tests.machines import DECK, event_ids, spoil_table, state_of


@pytest.fixture
def library(learner):
    learner.write_deck(DECK)
    learner.study()
    return learner.library


def reasons(library):
    return [made.reason for made in backups.all_backups(library.home)]


def session(library):
    told = []
    with automatic.upkeep(library, told.append):
        pass
    return told


def kept_after(days, size):
    kept = []
    for number in range(days):
        day = date(2027, 1, 1) + timedelta(number)
        made = Backup(number, day, "daily", Path(str(number)), size)
        kept = sorted(backups.worth_keeping([made, *kept]), reverse=True)
    return [days - 1 - made.number for made in kept]


def test_a_backup_of_an_open_database_is_one_whole_file(learner, library, tmp_path):
    (tmp_path / "usb").mkdir()

    saved = backups.back_up(library, tmp_path / "usb")

    assert list(saved.parent.iterdir()) == [saved]
    restoring.restore(tmp_path / "new" / "home", saved)
    elsewhere = Learner(tmp_path / "new")
    elsewhere.write_deck(DECK)
    with elsewhere.library:
        assert state_of(elsewhere) == state_of(learner)


def test_there_is_one_automatic_backup_a_day(learner, library):
    session(library)
    session(library)
    learner.wait(days=1)
    session(library)

    assert reasons(library) == ["daily", "daily"]


def test_an_empty_history_is_not_the_days_backup(learner):
    session(learner.library)

    assert reasons(learner.library) == []


@pytest.mark.parametrize("ends_first", [False, True])
def test_a_large_backup_runs_beside_the_session_and_gives_way(library, monkeypatch, ends_first):
    monkeypatch.setattr(automatic, "BACKUP_DELAY_SECONDS", 0)
    monkeypatch.setattr(backups, "is_small", lambda library: False)
    begun, go_on, threads = threading.Event(), threading.Event(), []
    copy = backup.copy

    def slow_copy(database, target, add_files, progress):
        threads.append(threading.current_thread())
        copy(database, target, add_files, lambda *at: (begun.set(), go_on.wait(), progress(*at)))

    monkeypatch.setattr(backup, "copy", slow_copy)
    with automatic.upkeep(library, pytest.fail):
        assert begun.wait(30)
        library.commit([setting("theme", "light")])
        if not ends_first:
            go_on.set()
            threads[0].join()
    go_on.set()
    threads[0].join()

    assert len(list((library.home / "backups").iterdir())) == (0 if ends_first else 1)


def test_backups_thin_out_to_days_weeks_and_months():
    ages = kept_after(500, size=1000)

    assert ages[:7] == list(range(7))
    assert len(ages) <= 22
    assert 300 < ages[-1] < 366


def test_large_backups_keep_to_the_budget():
    assert len(kept_after(100, size=backups.BUDGET_BYTES // 5)) == 5
    assert kept_after(100, size=backups.BUDGET_BYTES * 2) == [0]


def test_thinning_spares_the_newest_and_the_learners_own(learner, library):
    manual = backups.back_up(library, None)
    stray = manual.with_name("mine.sqlite")
    stray.write_bytes(b"mine")

    for _ in range(5):
        learner.wait(days=-400)
        newest = backups.back_up_before(library, "import")

    assert reasons(library) == ["before-import"] * 3 + ["manual"]
    assert recovery.newest_good_backup(library.home) == newest
    assert stray.exists()


def test_a_backup_that_cannot_be_deleted_does_not_stop_the_thinning(library):
    oldest = backups.back_up_before(library, "import")
    oldest.unlink()
    oldest.mkdir()  # No user can unlink this, on any system.

    for _ in range(12):
        backups.back_up_before(library, "import")

    assert reasons(library) == ["before-import"] * 4
    assert oldest.exists()


def test_a_backup_replaces_only_an_earlier_one_of_the_same_history(learner, library, tmp_path):
    file = backups.back_up(library, tmp_path / "saved")
    learner.wait(days=30)
    learner.study()

    backups.back_up(library, file)

    assert backup.answers_only_in(library.db.path, file) == 0
    with Library(tmp_path / "stranger") as stranger, pytest.raises(UserError, match="exists"):
        backups.back_up(stranger, file)


@pytest.mark.parametrize("name", ["deck.md", "home/initquiz.sqlite", "home/initquiz.sqlite-wal"])
def test_a_backup_destroys_no_other_file(library, tmp_path, name):
    before = (tmp_path / name).stat()

    with pytest.raises(UserError, match="Choose another name"):
        backups.back_up(library, tmp_path / name)

    after = (tmp_path / name).stat()
    assert (after.st_ino, after.st_mtime_ns) == (before.st_ino, before.st_mtime_ns)


def test_a_damaged_database_makes_no_backup(library):
    library.db.close()
    with library.db.path.open("r+b") as file:
        file.seek(4096)
        file.write(bytes(4096))

    with pytest.raises(DamagedError, match=r"initquiz\.sqlite is damaged"):
        backups.back_up_daily(library)

    assert list((library.home / "backups").iterdir()) == []


def test_a_restore_reaches_an_open_window_and_can_be_undone(learner, library):
    saved, early = backups.back_up(library, None), state_of(learner)
    learner.wait(days=30)
    learner.study()
    late = state_of(learner)

    restored = restoring.restore(library.home, Path(saved.name))

    assert state_of(learner) == early
    assert "3 answers that are not in that backup" in restoring.account_of(restored)[1]
    restoring.restore(library.home, restored.kept)
    assert state_of(learner) == late


def test_no_one_can_answer_between_the_last_backup_and_the_restore(library):
    saved, refusals = backups.back_up(library, None), []

    def try_to_write(*_):
        with closing(sqlite3.connect(library.db.path, timeout=0)) as other:
            with pytest.raises(sqlite3.OperationalError, match="locked") as refusal:
                other.execute("BEGIN IMMEDIATE")
            refusals.append(refusal)

    restoring.restore(library.home, saved, try_to_write)

    assert refusals


def test_a_sync_brings_back_what_a_restore_took_as_was_said(learner, library, tmp_path):
    shared = tmp_path / "shared"
    saved = backups.back_up(library, None)
    learner.wait(days=30)
    learner.study()
    sync.set_up(library, shared)
    before = event_ids(library)

    restored = restoring.restore(library.home, saved)

    assert "The next sync brings back" in restoring.account_of(restored)[-1]
    sync.sync(library, shared)
    assert event_ids(library) == before
    assert len(list(shared.iterdir())) == 1


def execute(file, sql):
    with closing(sqlite3.connect(file)) as connection:
        connection.executescript(sql)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda file: execute(file, "PRAGMA user_version = 99"), "newer initquiz"),
        (lambda file: execute(file, "DROP TABLE events"), "not an initquiz backup"),
        (lambda file: file.write_bytes(b""), "not an initquiz backup"),
        (lambda file: file.write_bytes(b"## A deck\n" * 99), "is no backup"),
        (lambda file: file.write_bytes(file.read_bytes()[:9000]), "is damaged"),
    ],
)
def test_a_bad_backup_is_refused_and_nothing_is_touched(library, tmp_path, spoil, message):
    file = backups.back_up(library, tmp_path / "saved")
    spoil(file)
    before = file.read_bytes(), event_ids(library)

    with pytest.raises(UserError, match=message):
        restoring.restore(library.home, file)

    assert (file.read_bytes(), event_ids(library)) == before
    assert reasons(library) == []


@pytest.mark.parametrize(
    ("path", "address"),
    [
        (PureWindowsPath(r"\\nas\share\b.sqlite"), "file:////nas/share/b.sqlite?mode=ro"),
        (PureWindowsPath(r"C:\My files\b.sqlite"), "file:///C:/My%20files/b.sqlite?mode=ro"),
        (PurePosixPath("/a?b#c%/d.sqlite"), "file:///a%3Fb%23c%25/d.sqlite?mode=ro"),
    ],
)
def test_sqlite_is_given_an_address_without_a_host(path, address):
    assert backup.address_of(path, "mode=ro") == address


def test_damage_in_a_large_database_is_found_in_the_session_that_meets_it(library, monkeypatch):
    session(library)
    monkeypatch.setattr(backups, "is_small", lambda library: False)
    library.db.close()
    spoil_table(library.db.path, "trap_tallies")

    with pytest.raises(DamagedError):
        session(library)
