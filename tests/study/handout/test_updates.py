import shutil

import pytest

from initquiz.errors import UserError
from initquiz.study.decks import shelf
from initquiz.study.handout.addresses import Address
from initquiz.study.handout.receiving import add_from, update_deck
from initquiz.study.library import local_time
from tests.learner import Learner, run, run_json
from tests.machines import edit, files_in, sync_all
from tests.media import png
from tests.publishing import COURSE, commit, course_files, write_files, zipped


def add_version(learner, text, name="geo.zip", **files):
    file = zipped(learner.folder / name, course_files("geo/") | {"geo/notes.md": text} | files)
    return add_from(learner.library, Address.of_file(file))


@pytest.mark.parametrize("way", ["zip", "markdown", "git"])
def test_an_update_keeps_history_and_edits_and_says_what_changed(learner, server, decks, way):
    source = write_files(server.folder / "geo", course_files(name="geo.md"))
    address, publish = {
        "zip": (f"{server.url}/a.zip", lambda: run("export", source, server.folder / "a.zip")),
        "markdown": (f"{server.url}/geo/geo.md", lambda: None),
        "git": (source.as_uri(), lambda: commit(source)),
    }[way]
    publish()
    assert run("add", address).stdout == "Added 'geo': 3 cards.\n"
    assert (decks / "geo/img/shape.png").read_bytes() == png()
    learner.deck = decks / "geo"
    learner.now = local_time()  # The commands go by the real clock.
    learner.study()
    reworded, corrected, shape = learner.memories().values()
    (notes,) = (file for file in learner.deck.glob("*.md") if "Lima" in file.read_text())
    edit(notes, "A square", "A square, of course")

    edit(source / "geo.md", "Capital of Peru?", "What is the capital of Peru?")
    edit(source / "geo.md", "41", "42")
    publish()
    assert run("update").stdout.splitlines() == [
        "Updated 'geo': 3 cards.",
        "Reworded (1):",
        "  What is the capital of Peru?",
        "Answer changed (1):",
        "  What is six times seven?",
    ]

    now = list(learner.memories().values())
    assert [m.stability for m in now] == [m.stability for m in (reworded, corrected, shape)]
    assert now[0].due == reworded.due
    assert now[1].due < corrected.due
    assert "42" in notes.read_text()
    assert "of course" in notes.read_text()
    assert run("update", "geo").stdout == "'geo' is up to date.\n"
    assert run_json("decks")[1]["origin"] == address


def test_a_note_that_both_changed_stays_twice_and_only_once_more(learner, decks):
    add_version(learner, COURSE)
    edit(decks / "geo/deck.md", "A square", "A box")
    assert add_version(learner, COURSE.replace("A square", "A cube")).clashes
    delivery = add_version(learner, COURSE.replace("A square", "A prism"))
    answers = {card["id"]: card["answer"] for card in run_json("list", "geo")}
    assert (delivery.cards, delivery.clashes, answers["shape"]) == (4, [], "A prism")
    assert "A box" in answers.values()


def test_a_picture_goes_with_the_last_note_that_shows_it(learner, decks):
    add_version(learner, COURSE)
    own = write_files(decks / "geo", {"own.md": "## Sides?\n![x](img/shape.png)\n> 4\n"}) / "own.md"
    without = COURSE.partition("## Which")[0]
    assert add_version(learner, without).changes.removed == ["Which shape is this?"]
    assert (decks / "geo/img/shape.png").exists()
    own.unlink()
    add_version(learner, COURSE)
    add_version(learner, without)
    assert not (decks / "geo/img/shape.png").exists()


def test_a_newer_file_updates_its_deck_and_a_stranger_with_that_id_does_not(learner):
    add_version(learner, COURSE)
    newer = add_version(learner, f"{COURSE}\n## New?\n> Yes\n", "geo (1).zip")
    assert (newer.shelved.id, newer.changes.added) == ("geo", ["New?"])
    stranger = add_version(learner, "## Longest river?\n> Nile\n", "other.zip")
    assert (stranger.shelved.id, stranger.changes) == ("geo-2", None)


def test_a_removed_deck_comes_back_with_its_edits(learner, decks):
    add_version(learner, COURSE)
    edit(decks / "geo/deck.md", "Lima", "Lima!")
    shelf.remove_deck(learner.library, "geo")
    assert add_version(learner, COURSE).shelved.deck.path == decks / "geo"
    assert "Lima!" in (decks / "geo/deck.md").read_text()


def test_an_address_that_now_holds_another_deck_is_refused(learner, decks):
    add_version(learner, COURSE)
    before = files_in(decks)
    zipped(learner.folder / "geo.zip", {"deck.md": "---\ndeck: art\n---\n## Who?\n> Klee\n"})
    with pytest.raises(UserError, match="another deck"):
        update_deck(learner.library, "geo")
    assert files_in(decks) == before


def test_one_failure_does_not_stop_the_other_updates(learner, server):
    write_files(server.folder, {"a.md": "## A?\n> 1\n", "b.md": "## B?\n> 2\n"})
    for name in "ab":
        run("add", f"{server.url}/{name}.md")
    add_version(learner, COURSE)
    for file in (server.folder / "a.md", learner.folder / "geo.zip"):
        file.unlink()
    edit(server.folder / "b.md", "2", "3")
    result = run("update")
    assert (result.exit_code, "404" in result.stderr) == (1, True)
    assert "Updated 'b'" in result.stdout
    assert "give the newer file" in result.stdout


def test_a_synced_machine_downloads_nothing_until_it_is_given_the_address(learner, server):
    write_files(server.folder, course_files(name="geo.md"))
    address = Address(f"{server.url}/geo.md")
    add_from(learner.library, address)
    edit(learner.library.home / "decks/geo/deck.md", "Lima", "Lima!")
    edit(server.folder / "geo.md", "41", "42")
    server.requests.clear()
    laptop, shared = Learner(learner.folder / "laptop"), learner.folder / "shared"
    shared.mkdir()
    with laptop.library:
        sync_all(shared, learner, laptop)
        with pytest.raises(UserError, match=f"initquiz add {address}"):
            update_deck(laptop.library, "geo")
        assert server.requests == []
        delivery = add_from(laptop.library, address)
        assert (len(delivery.changes.corrected), delivery.clashes) == (1, [])
        sync_all(shared, laptop, learner)
    assert not any(update_deck(learner.library, "geo").changes)
    assert "Lima!" in (learner.library.home / "decks/geo/deck.md").read_text()


def test_a_restored_deck_is_updated_from_the_version_that_it_was(server, tmp_path, decks):
    write_files(server.folder, course_files(name="geo.md"))
    run("add", f"{server.url}/geo.md")
    run("backup", tmp_path / "kept.sqlite")
    edit(server.folder / "geo.md", "41", "42")
    shutil.rmtree(decks.parent)
    run("restore", tmp_path / "kept.sqlite")
    assert "Answer changed (1)" in run("update").stdout
