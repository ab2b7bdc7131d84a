import shlex
import shutil
import sqlite3
from contextlib import closing

import pytest

from initquiz.cli import session
from initquiz.study.history import backups
from tests.learner import run, run_json
from tests.machines import DECK

GOOD = "\n3\n"
DAMAGE = {
    "bad header": lambda file: file.write_bytes(b"x" * 100 + file.read_bytes()[100:]),
    "truncated": lambda file: file.write_bytes(file.read_bytes()[:30_000]),
    "zeroed page": lambda file: file.write_bytes(zeroed(file.read_bytes(), 4096, 8192)),
    "zeroed version": lambda file: file.write_bytes(zeroed(file.read_bytes(), 60, 64)),
    "emptied": lambda file: file.write_bytes(b""),
    "deleted": lambda file: file.unlink(),
}


def zeroed(data, start, end):
    return data[:start] + bytes(end - start) + data[end:]


@pytest.fixture
def deck(tmp_path):
    (tmp_path / "deck.md").write_text(DECK, encoding="utf-8")
    return tmp_path / "deck.md"


@pytest.fixture
def database(deck, tmp_path):
    run("study", deck, input=GOOD)
    return tmp_path / "home" / "initquiz.sqlite"


def reviews(deck):
    return sum(card["reviews"] for card in run_json("list", deck))


def contents(file):
    return file.read_bytes() if file.exists() else None


@pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)
def test_damage_is_told_with_the_command_that_mends_it(deck, database, damage):
    damage(database)
    damaged = contents(database)

    for command in (["study", deck], ["backup"], ["check", deck], ["sync", deck.parent]):
        result = run(*command, input=GOOD)
        assert result.exit_code == 1
        assert str(database) in result.stderr
        assert contents(database) == damaged

    assert run(*shlex.split(result.stderr.partition("run: initquiz")[2])).exit_code == 0
    assert reviews(deck) == 1
    assert contents(database.with_name("damaged-1.sqlite")) == damaged


def test_a_damaged_backup_is_passed_over(database):
    run("backup")
    newest, older = backups.all_backups(database.parent)
    DAMAGE["emptied"](database)
    DAMAGE["zeroed page"](newest.path)

    assert str(older.path) in run("rebuild").stdout
    assert older.path.name in run("restore").stdout


@pytest.mark.parametrize(("reply", "exit_code"), [("y", 0), ("n", 1)])
def test_in_a_terminal_the_repair_is_offered(deck, database, monkeypatch, reply, exit_code):
    DAMAGE["bad header"](database)
    monkeypatch.setattr(session, "has_screen", lambda: True)

    result = run("study", deck, "--plain", input=f"{reply}\n")

    assert "Keep every answer that can be read" in result.stdout
    assert result.exit_code == exit_code
    assert database.with_name("damaged-1.sqlite").exists() == (reply == "y")


def test_a_newer_database_is_not_even_restored_over(database):
    with closing(sqlite3.connect(database)) as connection:
        connection.execute("PRAGMA user_version = 99")
    before = database.read_bytes()

    for command in (["decks"], ["restore", backups.all_backups(database.parent)[0].path]):
        assert "newer initquiz" in run(*command).stderr

    assert database.read_bytes() == before


def test_an_import_is_backed_up_first(database, tmp_path):
    (tmp_path / "words.csv").write_text("perro,dog\ngato,cat\n", encoding="utf-8")
    run("import", tmp_path / "words.csv")

    run("restore", backups.all_backups(database.parent)[0].path)

    assert [deck["id"] for deck in run_json("decks")] == ["weight-init"]


def test_once_set_up_studying_syncs_at_both_ends(deck, tmp_path, monkeypatch):
    for name in ("laptop", "desktop"):
        monkeypatch.setenv("INITQUIZ_HOME", str(tmp_path / name))
        assert "From now on" in run("sync", tmp_path / "shared").stdout
    run("study", deck, input=GOOD * 2)
    monkeypatch.setenv("INITQUIZ_HOME", str(tmp_path / "laptop"))

    asked = run("study", deck, input=GOOD).stdout

    assert "[1/1]" in asked
    monkeypatch.setenv("INITQUIZ_HOME", str(tmp_path / "desktop"))
    assert "received: 1." in run("sync").stdout
    assert reviews(deck) == 3


@pytest.mark.parametrize("command", [["study"], ["drill"], ["exam", "--questions", 1]], ids=str)
def test_a_missing_folder_is_one_notice_until_sync_is_off(tmp_path, command):
    run("sync", tmp_path / "shared")
    shutil.rmtree(tmp_path / "shared")

    result = run(*command, input="")

    assert (result.exit_code, result.stderr.count("Not synced")) == (0, 1)
    assert not (tmp_path / "shared").exists()
    run("sync", "--off")
    assert "No folder is set up" in run("sync").stderr
