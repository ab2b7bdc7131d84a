"""What each release stored opens whole. releases/write.py made those files with that release."""

import gc
import json
import pkgutil
import re
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from datetime import UTC, datetime
from hashlib import sha256
from importlib import import_module
from pathlib import Path

import msgspec
import pytest

import initquiz
from initquiz.store import local, schema, upgrades
from initquiz.store.database import Database
from initquiz.study import library
from initquiz.study.decks import links, shelf
from initquiz.study.exam.sitting import Sitting, unfinished_exams
from initquiz.study.history import backups, recovery
from initquiz.study.planning import goals, plans
from tests.learner import run, run_json
from tests.machines import files_in, spoil_table

RELEASES = Path(__file__).with_name("releases")
# One line for each format version, which never changes once that version is released.
FINGERPRINTS = {
    2: "491c0d249de14aa1",
    3: "51f55ea703ae6a0e",
    4: "9a75301497bb4df3",
    5: "9a75301497bb4df3",
}


@pytest.fixture(params=sorted(path.name for path in RELEASES.glob("[0-9]*")))
def release(request, tmp_path):
    """Its files, with its home as the test's."""
    shutil.copytree(RELEASES / request.param, tmp_path, dirs_exist_ok=True)
    return tmp_path


@pytest.fixture
def expected(release):
    return json.loads((release / "expected.json").read_bytes())


def query(database, sql):
    with closing(sqlite3.connect(database)) as connection:
        return [list(row) for row in connection.execute(sql)]


def assert_whole(home, expected):
    columns = "at_ms, id, action, day, kind, subject, payload"
    events = query(home / "initquiz.sqlite", f"SELECT {columns} FROM events")
    assert [event for event in expected["events"] if event not in events] == []
    for deck, cards in expected["cards"].items():
        listed = run_json("list", home / "decks" / deck)
        assert [
            {key: now[key] for key in then} for now, then in zip(listed, cards, strict=True)
        ] == cards


def assert_goes_on_where_it_was(home, expected):
    with recovery.open_library(home) as opened:
        opened.clock = lambda: datetime.fromtimestamp(expected["events"][-1][0] / 1000, UTC)
        _, sums, words = decks = shelf.listed_decks(opened)
        assert (sums.id, words.id, opened.settings.new_per_day) == ("sums", "words", 30)
        assert goals.goal_of(opened, sums).minutes == 10
        assert plans.todays_plan(opened, sums).visits
        assert len(links.doubts(opened)) == 2
        (exam,) = unfinished_exams(opened, decks)
        assert (exam.place, exam.paper.minutes, exam.entries[0].flagged) == (1, 30, True)
        items = Sitting(opened, decks, exam).submit().items
        assert [scored.responses for scored in items] == [["12"], [""], [""]]


def layout_of(database):
    statements = query(database, "SELECT sql FROM sqlite_master WHERE sql NOT NULL ORDER BY name")
    return [re.sub(r"\s", "", sql) for (sql,) in statements]


def shapes_of_local_values():
    for module in pkgutil.walk_packages(initquiz.__path__, "initquiz."):
        if module.name.startswith(("initquiz.store", "initquiz.study")):
            import_module(module.name)
    values = [each for each in gc.get_objects() if type(each) is local.Value]
    return {value.name: shape_of(msgspec.inspect.type_info(value.shape)) for value in values}


def shape_of(info):
    """Names and types, without what may differ between versions of msgspec."""
    assert not isinstance(info, msgspec.inspect.NamedTupleType), "Its fields would have no names."
    if fields := getattr(info, "fields", None):
        return {field.name: shape_of(field.type) for field in fields}
    inner = [getattr(info, name, None) for name in ("item_type", "key_type", "value_type")]
    return [
        type(info).__name__,
        *map(shape_of, filter(None, [*inner, *getattr(info, "types", ())])),
    ]


def test_the_format_does_not_change_unless_its_version_does(tmp_path):
    """If this fails: raise FORMAT_VERSION, write its step in upgrades.py, and add a line above."""
    Database(tmp_path / "new.sqlite").close()
    described = json.dumps(
        [layout_of(tmp_path / "new.sqlite"), shapes_of_local_values()], sort_keys=True
    )

    assert sha256(described.encode()).hexdigest()[:16] == FINGERPRINTS[schema.FORMAT_VERSION]
    assert list(upgrades.STEPS) == list(FINGERPRINTS) == list(range(2, schema.FORMAT_VERSION + 1))


def test_a_home_opens_whole(release, expected):
    before = files_in(release / "home" / "decks")
    recovery.open_library(release / "home").db.close()

    assert_whole(release / "home", expected)
    assert_goes_on_where_it_was(release / "home", expected)
    assert files_in(release / "home" / "decks") == before
    assert [card["answer"] for card in run_json("list", "--search", "perro")] == ["perro"]


def test_an_upgraded_database_is_laid_out_as_a_new_one(release):
    run("decks")
    Database(release / "new.sqlite").close()
    assert layout_of(release / "home" / "initquiz.sqlite") == layout_of(release / "new.sqlite")


def test_an_upgrade_comes_after_a_backup_that_the_release_can_still_use(release):
    database = release / "home" / library.DATABASE_NAME
    before = [query(database, sql) for sql in ("PRAGMA user_version", "SELECT * FROM local")]

    run("decks")

    (made,) = backups.all_backups(release / "home")
    assert made.reason == "before-upgrade"
    assert [
        query(made.path, sql) for sql in ("PRAGMA user_version", "SELECT * FROM local")
    ] == before


def test_an_upgrade_that_is_killed_leaves_the_old_database(release, expected):
    database = release / "home" / library.DATABASE_NAME
    before = layout_of(database)
    dying = (
        "import os; from initquiz.cli import main; from initquiz.store import upgrades as u;"
        "whole = u.upgrade; u.upgrade = lambda *given: (whole(*given), os._exit(9)); main()"
    )

    assert subprocess.run([sys.executable, "-c", dying, "decks"], check=False).returncode == 9

    assert layout_of(database) == before
    assert_goes_on_where_it_was(release / "home", expected)


def test_a_damaged_home_is_mended(release, expected):
    spoil_table(release / "home" / library.DATABASE_NAME, "cards")
    assert "initquiz rebuild" in run("decks").stderr
    run("rebuild")
    assert_whole(release / "home", expected)
    assert_goes_on_where_it_was(release / "home", expected)


def test_a_backup_restores_whole(release, expected):
    (release / "home" / library.DATABASE_NAME).unlink()
    before = (release / "backup.sqlite").read_bytes()

    assert run("restore", release / "backup.sqlite").exit_code == 0

    assert_whole(release / "home", expected)
    assert_goes_on_where_it_was(release / "home", expected)
    assert (release / "backup.sqlite").read_bytes() == before


def test_a_sync_folder_is_read_whole(release, expected):
    (release / "home" / library.DATABASE_NAME).unlink()

    result = run("sync", release / "sync")

    assert f"received: {len(expected['events'])}." in result.stdout
    assert_whole(release / "home", expected)


def test_an_imported_deck_takes_a_newer_file(release):
    table = release / "words.csv"
    table.write_text(table.read_text("utf-8").replace("gato", "el gato"), encoding="utf-8")

    report = run_json("import", table)

    assert (report["deck"], report["updated"], report["losses"]) == ("words", 1, [])


def test_a_result_is_reported(release):
    saved = json.loads((release / "result.json").read_bytes())
    report = run("report", release / "result.json")
    assert (report.exit_code, report.stderr) == (0, "")
    assert re.search(rf"Student\s+{saved['earned']:g}\D+{saved['points']:g}", report.stdout)
