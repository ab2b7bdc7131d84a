"""Backups carry the home's decks, and a damaged database gives up no answer that can be read."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from initquiz.errors import UserError
from initquiz.store import log
from initquiz.study.decks import shelf
from initquiz.study.history import backups, rebuilding, restoring
from initquiz.study.library import Library
from tests.learner import run, run_json
from tests.machines import (
    DECK,
    attempt,
    edit,
    event_ids,
    files_in,
    spoil_page,
    spoil_table,
    state_of,
)
from tests.media import png


@pytest.fixture
def library(learner):
    folder = learner.write_deck(DECK, "home/decks/mine/notes.md").parent
    (folder / "media").mkdir()
    (folder / "media" / "a.png").write_bytes(png("a"))
    learner.deck = folder
    shelf.add_deck(learner.library, folder)
    learner.study()
    return learner.library


def shared_media(library):
    return list((library.home / "backups" / "media").rglob("*.gz"))


@pytest.mark.parametrize("named", [None, "saved.sqlite"])
def test_a_backup_that_was_asked_for_holds_everything_itself(learner, library, tmp_path, named):
    made = backups.back_up(library, named and tmp_path / named)
    shutil.copy(made, tmp_path / "alone.sqlite")

    restored = restoring.restore(tmp_path / "new", tmp_path / "alone.sqlite")

    assert files_in(tmp_path / "new" / "decks") == files_in(library.home / "decks")
    assert "2 files of your decks" in restoring.account_of(restored)[1]


def test_automatic_backups_store_a_picture_once_and_free_it_with_the_last_of_them(learner, library):
    for _ in range(3):
        backups.back_up_before(library, "import")
    assert len(shared_media(library)) == 1

    (learner.deck / "media" / "a.png").write_bytes(png("b"))
    backups.back_up_before(library, "import")
    assert len(shared_media(library)) == 2

    for _ in range(2):
        backups.back_up_before(library, "import")
    assert len(shared_media(library)) == 1


def test_the_folder_of_backups_restores_anywhere(library, tmp_path):
    made = backups.back_up_before(library, "import")
    shutil.copytree(made.parent, tmp_path / "usb")

    restoring.restore(tmp_path / "new", tmp_path / "usb" / made.name)

    assert files_in(tmp_path / "new" / "decks") == files_in(library.home / "decks")


def test_an_automatic_backup_alone_gives_the_cards_and_names_what_it_lacks(library, tmp_path):
    alone = Path(shutil.copy(backups.back_up_before(library, "import"), tmp_path))

    restored = restoring.restore(tmp_path / "new", alone)

    assert list(files_in(tmp_path / "new" / "decks")) == ["mine/notes.md"]
    assert "could not be restored: mine/media/a.png" in "".join(restoring.account_of(restored))


def test_a_restore_takes_edits_back_spares_later_decks_and_can_be_undone(learner, library):
    decks = library.home / "decks"
    saved, early = backups.back_up_before(library, "import"), files_in(decks)
    edit(learner.deck / "notes.md", "Answer 1", "Edited")
    (learner.deck / "more.md").write_text("## More?\n> Yes\n", encoding="utf-8")
    (learner.deck / "media" / "a.png").unlink()
    (decks / "later.md").write_text(DECK, encoding="utf-8")
    late = files_in(decks)

    restored = restoring.restore(library.home, saved)

    assert files_in(decks) == early | {"later.md": DECK.encode()}
    restoring.restore(library.home, restored.kept)
    assert files_in(decks) == late


def test_a_restore_names_a_deck_that_lay_outside_the_home_and_is_gone(learner, library, tmp_path):
    shelf.add_deck(library, learner.write_deck("## Out?\n> Side\n", "outside.md"))
    saved = backups.back_up(library, None)
    learner.deck.unlink()
    account = restoring.account_of(restoring.restore(tmp_path / "new", saved))
    assert "The deck 'outside' is no longer at" in "".join(account)


def test_a_backup_takes_nothing_from_outside_and_a_restore_puts_nothing_there(
    learner, library, tmp_path
):
    (tmp_path / "private.md").write_text("DUMMY-SECRET", encoding="utf-8")
    (learner.deck / "link.md").symlink_to(tmp_path / "private.md")
    saved = backups.back_up(library, tmp_path / "saved")
    assert set(backups.files_in(saved)) == {"mine/notes.md", "mine/media/a.png"}
    with closing(sqlite3.connect(saved)) as connection, connection:
        for name in ("../../out.md", str(tmp_path / "out.md"), "mine/.git/config"):
            query = "INSERT INTO deck_files SELECT ?, content, '' FROM deck_files LIMIT 1"
            connection.execute(query, [name])

    restored = restoring.restore(library.home, saved)

    assert len(restored.files_lacking) == 3
    assert not (tmp_path / "out.md").exists()


def test_a_backup_with_a_deck_that_this_home_lacks_is_not_replaced(learner, library, tmp_path):
    saved = backups.back_up(library, tmp_path / "saved")
    shutil.rmtree(learner.deck)
    with pytest.raises(UserError, match="Choose another name"):
        backups.back_up(library, saved)


def overwrite_start(file, size):
    with file.open("r+b") as stream:
        stream.write(b"x" * size)


HARMS = {
    **{
        table: lambda file, table=table: spoil_table(file, table)
        for table in ("cards", "decks", "local")
    },
    "the log's root": lambda file: spoil_table(file, "events"),
    "the log's index": lambda file: spoil_table(file, "events_by_subject"),
    "the header": lambda file: overwrite_start(file, 100),
    "the first page": lambda file: spoil_page(file, 1),
}


@pytest.mark.parametrize("has_backup", [False, True])
@pytest.mark.parametrize("harm", HARMS.values(), ids=HARMS)
def test_damage_costs_no_answer_that_can_be_read(learner, library, harm, has_backup):
    if has_backup:
        backups.back_up_daily(library)
    with library.db.write() as tx:
        log.append(tx, (attempt(f"key {n}", 739_000) for n in range(300)))
        log.append(tx, [attempt("long", 739_000, kind="later", payload={"text": "x" * 9000})])
    edit(learner.deck / "notes.md", "Answer 1", "Edited")
    before = event_ids(library) if learner.shelf() else None, state_of(learner)
    library.db.close()
    harm(library.db.path)

    rebuilt = rebuilding.rebuild(library.home)

    assert (event_ids(library), state_of(learner)) == before
    assert list(shelf.deck_paths(library)) == ["weight-init", "mine"]
    assert rebuilt.repair.kept.name == "damaged-1.sqlite"


def test_what_cannot_be_read_comes_from_the_backup(library):
    early = event_ids(library)
    backups.back_up_daily(library)
    with library.db.write() as tx:
        log.append(tx, (attempt(f"key {n}", 739_000) for n in range(300)))
    library.db.close()
    data = library.db.path.read_bytes()
    spoil_page(library.db.path, data.index(b'"stage":"new"') // 4096 + 1)

    rebuilt = rebuilding.rebuild(library.home)

    assert early < event_ids(library)
    assert 270 < len(event_ids(library)) < 303
    assert "all that is in" in rebuilding.summary_of(rebuilt)[0]


def test_restoring_over_damage_keeps_later_answers_and_edits(learner, library):
    saved = backups.back_up(library, None)
    edit(learner.deck / "notes.md", "Answer 1", "Edited")
    learner.wait(days=30)
    learner.study()
    before = state_of(learner)
    library.db.close()
    spoil_table(library.db.path, "cards")

    restoring.restore(library.home, saved)

    assert state_of(learner) == before


def test_rebuild_mends_every_cache(library):
    def seen():
        return [
            run_json(*words)
            for words in (["list", "mine", "--search", "answer"], ["stats", "mine"])
        ]

    before = seen()
    with Library(library.home) as other, other.db.write() as tx:
        for statement in (
            "UPDATE cards SET stability = 999, source = '## Wrong', tags = ',x,'",
            "UPDATE tallies SET attempts = 99",
            "INSERT INTO tallies VALUES (739000, 'mine', 1, 1, 1, 1, 1, 1)",
            "INSERT INTO card_words (card_words) VALUES ('delete-all')",
        ):
            tx.exec_driver_sql(statement)
    assert seen() != before

    assert "from your decks and 3 answers" in run("rebuild").stdout

    assert seen() == before


@pytest.mark.parametrize(
    "statement",
    [
        "INSERT INTO events VALUES (99, 1, 'x', 'y', 739000, 'attempt', 'k', '{\"deck\"; 1}')",
        "INSERT INTO events VALUES (99, 1, 'x', 'y', 739000, 'attempt', 'k', '{\"dock\": 1}')",
        "UPDATE decks SET front_matter = '{]'",
        "UPDATE decks SET location = CAST(x'ff' AS TEXT)",
        "UPDATE cards SET source = CAST(x'ff' AS TEXT)",
    ],
)
def test_a_spoilt_value_on_a_sound_page_is_mended_too(learner, library, statement):
    before = state_of(learner)
    with library.db.write() as tx:
        tx.exec_driver_sql(statement)
    library.db.close()
    run("list", "mine")

    assert "was damaged" in run("rebuild").stdout

    assert state_of(learner) == before


def test_a_lost_database_gets_back_the_decks_that_came_after_its_backup(learner, library):
    backups.back_up_daily(library)
    shelf.add_deck(library, learner.write_deck("## Late?\n> Yes\n", "home/decks/late.md"))
    library.db.close()
    library.db.path.unlink()

    run("rebuild")

    assert list(shelf.deck_paths(library)) == ["weight-init", "mine", "late"]


def test_a_damaged_copy_of_a_picture_is_not_trusted_when_the_picture_is_to_go(learner, library):
    picture = learner.deck / "media" / "a.png"
    picture.unlink()
    saved = backups.back_up(library, None)
    picture.write_bytes(png("a"))
    backups.back_up_before(library, "import")
    shared_media(library)[0].write_bytes(b"spoilt")

    restoring.restore(library.home, restoring.restore(library.home, saved).kept)

    assert picture.read_bytes() == png("a")
