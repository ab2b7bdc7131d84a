import stat
from zipfile import ZipFile, ZipInfo

import pytest

from initquiz.errors import UserError
from initquiz.study.handout import limits
from initquiz.study.handout.addresses import Address
from initquiz.study.handout.receiving import add_from
from tests.learner import read, run
from tests.machines import files_in
from tests.media import png, wav
from tests.publishing import COURSE, course_files, write_files, zipped

LESSON = "# Sounds\n![A wave](wave.png) [Listen](a%20b.wav)\n\n"
DRAWN = '## Name it.\n![A pet](@{pet}.png)\n```quiz\nvary pet: "cat", "dog"\ntext: @{pet}\n```\n'


def add(learner, file):
    return add_from(learner.library, Address.of_file(file))


def link(name):
    entry = ZipInfo(name)
    entry.external_attr = (stat.S_IFLNK | 0o777) << 16
    return entry


def test_a_pack_holds_what_the_deck_shows_and_none_of_its_neighbours(tmp_path):
    needed = {name: png(name) for name in ("img/shape.png", "wave.png", "cat.png", "dog.png")}
    needed["a b.wav"] = wav()
    text = f"{LESSON}{COURSE}\n{DRAWN}\n## Where?\n![x](out.png) ![y](.hidden.png)\n> Here\n"
    others = {"grades.md": "# Mina", "passport.png": png(), ".hidden.png": png(), ".git/HEAD": ""}
    files = {"geo.md": text, "geo.ko.md": "## 도형은?\n<!-- id: shape -->\n> 네모\n"}
    folder = write_files(tmp_path / "work", files | needed | others)
    (folder / "out.png").symlink_to(write_files(tmp_path, {"far.png": png()}) / "far.png")

    result = run("export", folder / "geo.md", tmp_path / "course.zip")

    with ZipFile(tmp_path / "course.zip") as archive:
        assert set(archive.namelist()) == {"deck.md", "deck.ko.md", *needed}
    assert "out.png was not found" in result.stderr


@pytest.mark.parametrize("deck", ["geo", "geo/notes.md"])
def test_a_learners_cards_have_the_instructors_keys(learner, tmp_path, deck):
    write_files(tmp_path / "geo", course_files())
    run("export", tmp_path / deck, tmp_path / "week 1.zip")
    received = add(learner, tmp_path / "week 1.zip").shelved.deck.path
    ours, theirs = ([card.key for card in read(path)[0]] for path in (received, tmp_path / deck))
    assert ours == theirs


@pytest.mark.parametrize(
    "files",
    [
        course_files(name="geo.md"),
        course_files("geo/") | {"__MACOSX/geo/._notes.md": b"\0\5", "geo/.DS_Store": b"\0"},
        course_files("geo-main/") | {"geo-main/README.md": "## Use\n> No", "geo-main/x.py": "1/0"},
        course_files("all-main/geo/", "deck.md") | {"all-main/logo.png": png()},
        {name.replace("/", "\\"): content for name, content in course_files("geo/").items()},
    ],
    ids=["loose", "macos", "github", "subfolder", "backslashes"],
)
def test_zips_as_people_make_them_give_the_same_deck(learner, tmp_path, decks, files):
    delivery = add(learner, zipped(tmp_path / "download.zip", files))
    assert (delivery.shelved.id, delivery.cards, delivery.losses) == ("geo", 3, [])
    assert [n for n in files_in(decks / "geo") if n[-3:] not in (".md", "son")] == ["img/shape.png"]


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"../evil.md": COURSE}, "'../evil.md' leads out"),
        ({"a\\..\\..\\evil.txt": ""}, "leads out"),
        ({"/evil.md": COURSE}, "leads out"),
        ({"C:\\evil.md": COURSE}, "leads out"),
        ({link("far.md"): "../far.md"}, "'far.md' leads out"),
        ({"big.png": bytes(2_000_001)}, "more than 2 MB"),
        ({"notes.md": b"## \xff\xfe?"}, "not Unicode"),
        ({"notes.md": "Coming soon."}, "has no notes"),
        ({"notes.md": "## Broken\n```quiz\nnumber: (\n```\n"}, "no card to study"),
        ({"a/deck.md": COURSE, "b/deck.md": COURSE}, "several decks: a, b"),
        ({"imsmanifest.xml": "<manifest/>"}, "initquiz import"),
    ],
)
def test_a_bad_zip_says_why_and_leaves_nothing(learner, tmp_path, decks, monkeypatch, files, words):
    monkeypatch.setattr(limits, "MAX_BYTES", 2_000_000)
    with pytest.raises(UserError, match=words):
        add(learner, zipped(tmp_path / "bad.zip", course_files() | files))
    assert files_in(decks) == {}


def test_import_sends_a_pack_to_add(tmp_path):
    assert "initquiz add" in run("import", zipped(tmp_path / "a.zip", course_files())).stderr


def test_a_demo_cannot_name_a_module(learner, tmp_path, monkeypatch):
    write_files(tmp_path, {"planted.py": "open(__file__ + '.ran', 'w')"})
    monkeypatch.syspath_prepend(tmp_path)
    note = "## One?\n```quiz\nnumber: 1\ndemo: planted()\n```\n"
    add(learner, zipped(tmp_path / "a.zip", {"a.md": f"{COURSE}\n{note}"}))
    assert "'planted' is no chart" in run("check", "a").output
    assert not (tmp_path / "planted.py.ran").exists()
