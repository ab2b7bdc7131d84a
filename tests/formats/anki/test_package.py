import random
import sqlite3
import tempfile
from contextlib import closing, contextmanager, suppress
from zipfile import ZipFile

import pytest
import zstandard

from initquiz.errors import UserError
from initquiz.formats.anki import FORMAT, package
from tests.formats.anki.packages import OPTIONS, read_package, write_package, write_zip
from tests.learner import run

CURRENT = {"meta": b"\x08\x03"}


@pytest.fixture
def sound(tmp_path):
    return write_package(tmp_path / "sound.apkg", {"Front": "a", "Back": "b"})


@pytest.fixture
def database(sound):
    with ZipFile(sound) as archive:
        return archive.read("collection.anki2")


def refusal(path):
    with pytest.raises(UserError, match=path.name) as caught:
        read_package(path)
    return str(caught.value)


def test_a_package_is_known_by_its_content(sound, tmp_path):
    other = write_zip(tmp_path / "other.apkg", {"word/document.xml": ""})

    assert [FORMAT.recognize(path, OPTIONS) for path in (sound, other)] == [1, 0]
    assert "not an Anki package" in refusal(other)


@pytest.mark.parametrize("share", [0, 0.5, 0.99])
def test_a_truncated_package_is_refused(sound, share):
    content = sound.read_bytes()
    sound.write_bytes(content[: int(len(content) * share)])

    assert "cut short" in refusal(sound)


def test_a_damaged_database_never_gives_way_to_the_dummy(database, tmp_path):
    packed = zstandard.compress(database)
    for real in (
        {"collection.anki21": b"nonsense"},
        {"collection.anki21": database[: len(database) // 2]},
        CURRENT,
        CURRENT | {"collection.anki21b": packed[: len(packed) // 2]},
    ):
        path = write_zip(tmp_path / "a.apkg", {"collection.anki2": database} | real)

        assert "damaged" in refusal(path)


def test_a_later_generation_is_named_as_such(database, tmp_path):
    path = write_zip(tmp_path / "a.apkg", {"meta": b"\x08\x04", "collection.anki2": database})

    assert "newer Anki" in refusal(path)


def test_a_bomb_is_refused(database, tmp_path, monkeypatch):
    monkeypatch.setattr(package, "LEAST_ALLOWANCE_BYTES", package.MEGABYTE)
    bomb = database + bytes(8 * package.MEGABYTE)
    for members in (
        {"collection.anki2": bomb},
        CURRENT | {"collection.anki21b": zstandard.compress(bomb)},
    ):
        assert "unpacks to more than" in refusal(write_zip(tmp_path / "a.apkg", members))


def test_an_endless_view_is_refused(database, tmp_path):
    with closing(sqlite3.connect(":memory:")) as db:
        db.deserialize(database)
        db.execute("DROP TABLE notes")
        endless = "WITH n(id) AS (SELECT 1 UNION ALL SELECT 1 FROM n) SELECT id FROM n"
        db.execute(f"CREATE VIEW notes AS {endless}")
        path = write_zip(tmp_path / "a.apkg", {"collection.anki2": db.serialize()})

    assert "damaged" in refusal(path)


def test_flipped_bytes_are_read_or_refused(sound, database, tmp_path):
    chance, readable = random.Random(1), 0
    for attempt in range(120):
        content = bytearray(database if attempt % 2 else sound.read_bytes())
        for place in chance.sample([i for i, byte in enumerate(content) if byte], 2):
            content[place] = chance.randrange(256)
        path = tmp_path / "a.apkg"
        if attempt % 2:
            write_zip(path, {"collection.anki2": bytes(content)})
        else:
            path.write_bytes(content)
        with suppress(UserError):
            readable += len(read_package(path)[1])

    assert 0 < readable < 120


@contextmanager
def files_of_at_most(size):
    resource = pytest.importorskip("resource")
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def test_a_full_temporary_folder_is_not_taken_for_damage(database, tmp_path):
    path = write_zip(tmp_path / "a.apkg", {"collection.anki2": database})

    with files_of_at_most(len(database) // 2):
        message = refusal(path)

    assert f"temporary folder cannot take a copy of a.apkg ({tempfile.gettempdir()}:" in message


def test_only_reading_needs_a_temporary_folder(learner, tmp_path, monkeypatch):
    deck = learner.write_deck("## a?\n> b\n")
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "gone"))

    assert run("export", deck, tmp_path / "out.apkg").exit_code == 0
    assert "set TMPDIR" in refusal(tmp_path / "out.apkg")
