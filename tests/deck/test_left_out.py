"""What lies in a deck's folder and gives no cards is named, and never wins over what does."""

import os

import pytest

from initquiz.deck.model import Deck
from initquiz.deck.reader import read_deck
from initquiz.deck.writer import write_front_matter
from tests.learner import run, run_json

G = "## g?\n<!-- id: g -->\n```quiz\nnumber: 9.81\n```\n"
SECRET = "## Bank PIN\n<!-- id: g -->\n> DUMMY-SECRET\n"


@pytest.fixture
def deck(tmp_path):
    (tmp_path / "deck").mkdir()
    (tmp_path / "deck" / "a.md").write_text(G, encoding="utf-8")
    return tmp_path / "deck"


@pytest.mark.parametrize("name", ["b.md", "deck.md", "a.ko.md"])
def test_a_link_brings_nothing_from_outside(deck, tmp_path, name):
    (tmp_path / "private.md").write_text(f"---\ntitle: DUMMY-SECRET\n---\n{SECRET}", "utf-8")
    (deck / name).symlink_to("../private.md")

    exported = run("export", deck, tmp_path / "out.csv", "--lang", "ko")
    run("print", deck, "--out", tmp_path / "papers", "--lang", "ko")

    written = [tmp_path / "out.csv", *(tmp_path / "papers").iterdir()]
    assert not any(b"DUMMY-SECRET" in file.read_bytes() for file in written)
    assert "DUMMY-SECRET" not in run("list", deck, "--json", "--lang", "ko").stdout
    assert name in exported.stderr
    assert run("check", deck).exit_code == 1


def test_a_link_within_the_deck_is_read_and_a_pipe_is_not(deck):
    (deck / "source.txt").write_text("## h?\n> i\n", encoding="utf-8")
    (deck / "b.md").symlink_to("source.txt")
    if hasattr(os, "mkfifo"):
        os.mkfifo(deck / "pipe.md")
    assert [note.question for note in read_deck(deck).notes] == ["g?", "h?"]


@pytest.mark.parametrize(
    ("name", "told"),
    [
        ("a (conflicted copy).md", "sync tool's copy of a.md"),
        ("a (laptop's conflicted copy 2027-01-02).md", "sync tool's copy of a.md"),
        ("a.sync-conflict-20270102-101500-ABCDEFG.md", "sync tool's copy of a.md"),
        ("a (In Konflikt stehende Kopie von PC 2027-01-02).md", "sync tool's copy of a.md"),
        ("a (1).md", "has another's id"),
        ("a 2.md", "has another's id"),
        ("a-LAPTOP.md", "has another's id"),
    ],
)
def test_a_stale_copy_is_told_of_and_never_outranks_its_original(deck, name, told):
    run("add", deck)
    (deck / name).write_text(G.replace("9.81", "8.91"), encoding="utf-8")

    studied = run("study", "deck", input="9.81\n")

    assert "✓" in studied.stdout
    assert told in studied.stderr
    assert run_json("show", deck, "g", "--answer", "9.81")["verdict"]["result"] == "right"
    assert [card["answer"] for card in run_json("list", "deck")] == ["9.81"]
    (deck / name).unlink()
    assert told not in run("study", "deck", input="").stderr


def test_a_likely_copy_whose_notes_have_no_ids_is_told_of(deck):
    for name, answer in (("b.md", "Berlin"), ("b 2.md", "Bonn")):
        (deck / name).write_text(f"## Capital of Germany?\n> {answer}\n", encoding="utf-8")
    (deck / "b 3.md").write_text("## Capital of Peru?\n> Lima\n", encoding="utf-8")
    told = run("add", deck).stderr
    assert ("b 2.md looks like a copy of b.md" in told, "b 3.md" in told) == (True, False)


def test_a_conflict_copy_counts_once_its_original_is_gone(deck):
    (deck / "a.md").rename(deck / "a (conflicted copy).md")
    assert run_json("check", deck) == {"notes": 1, "cards": 1, "problems": []}


@pytest.mark.parametrize("name", ["a.ts.md", "a.ja.md"])
@pytest.mark.parametrize("note", ["## Own?\n> Yes\n", "## Own?\n<!-- id: own -->\n> Yes\n"])
def test_a_file_that_is_only_named_like_a_translation_is_told_of(deck, name, note):
    (deck / name).write_text(note, encoding="utf-8")
    assert f"{name} is a translation of a.md" in run("add", deck).stderr


def test_a_true_translation_draws_no_remark(deck):
    (deck / "a.de.md").write_text("# Fall\n\n## g auf Deutsch?\n<!-- id: g -->\n", encoding="utf-8")
    assert run("add", deck).stderr == ""


@pytest.mark.parametrize(
    ("conflict", "line"),
    [
        ("<<<<<<< HEAD\n## Old?\n> one\n=======\n## New?\n> one\n>>>>>>> other\n", 4),
        ("## Which?\n> one\n=======\n> two\n>>>>>>> other\n", 8),
        ("## Which?\n<<<<<<< HEAD\n> one\n=======\n> two\n>>>>>>> other\n", 5),
        ("## Which?\n```quiz\n<<<<<<< HEAD\nnumber: 1\n=======\nnumber: 2\n>>>>>>> b\n```\n", 6),
    ],
)
def test_an_unfinished_merge_is_an_error_and_spoils_only_its_own_notes(tmp_path, conflict, line):
    file = tmp_path / "d.md"
    file.write_text(f"## First?\n> a\n\n{conflict}\n## Last?\n> z\n", encoding="utf-8")

    (problem,) = run_json("check", file)["problems"]

    assert (problem["line"], problem["severity"]) == (line, "error")
    assert [(card["question"], card["answer"]) for card in run_json("list", file)] == [
        ("First?", "a"),
        ("Last?", "z"),
    ]
    assert "broken" in run("add", file).stderr


def test_a_deck_may_teach_git(tmp_path):
    note = "## What is this?\n```\n<<<<<<< HEAD\na\n=======\nb\n>>>>>>> b\n```\n> A conflict\n"
    (tmp_path / "d.md").write_text(note, encoding="utf-8")
    checked = run_json("check", tmp_path / "d.md")
    assert (checked["cards"], [p["severity"] for p in checked["problems"]]) == (1, ["warning"])


@pytest.mark.parametrize(
    ("line", "field", "value"),
    [
        ("deck: phys  # my id", "id", "phys"),
        ("deck: phys #my id", "id", "phys"),
        ('deck: "phys"  # my id', "id", "phys"),
        ("deck: C #1", "id", "C #1"),
        ("deck: c#", "id", "c#"),
        ("tolerance: 2% # lab work", "tolerance", "2%"),
        ("title: Physics  # shown at home", "title", "Physics"),
        ("title: Problem set #3", "title", "Problem set #3"),
        (write_front_matter(Deck("d", None, "A # B")).split("\n")[2], "title", "A # B"),
    ],
)
def test_a_comment_is_no_part_of_the_front_matter(tmp_path, line, field, value):
    (tmp_path / "d.md").write_text(f"---\n{line}\n---\n{G}", encoding="utf-8")
    assert getattr(read_deck(tmp_path / "d.md").deck, field) == value
