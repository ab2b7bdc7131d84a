"""A collection in the folder where Anki keeps it."""

import shutil
from pathlib import Path

import pytest

from tests.learner import run, run_json
from tests.media import PNG

anki = pytest.importorskip("anki.collection")


@pytest.fixture
def collection(tmp_path):
    (tmp_path / "profile").mkdir()
    collection = anki.Collection(str(tmp_path / "profile" / "collection.anki2"))
    collection.media.write_data("dog.png", PNG)
    add(collection, 'perro<img src="dog.png">')
    yield collection
    collection.close()


def add(collection, front):
    note = collection.new_note(collection.models.by_name("Basic"))
    note.fields = [front, "back"]
    collection.add_note(note, collection.decks.id("Spanish"))


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("state", ["open", "crashed", "closed"])
def test_a_collection_is_read_whole_and_left_as_it_is(collection, tmp_path, state):
    path = Path(collection.path)
    assert Path(f"{path}-wal").stat().st_size > 0
    if state == "crashed":
        path = shutil.copytree(path.parent, tmp_path / "copy") / path.name
    elif state == "closed":
        collection.close()
        path = path.rename(path.with_suffix(".anki21"))
    before = contents(path.parent)

    report = run_json("import", path)

    assert (report["deck"], report["cards"], report["losses"]) == ("spanish", 1, [])
    assert Path(report["path"], "media", "dog.png").read_bytes() == PNG
    assert contents(path.parent) == before


def test_a_change_during_the_copy_is_not_missed(collection, monkeypatch):
    copy, fronts = shutil.copyfile, ["gato"]

    def copy_then_change(source, target):
        copy(source, target)
        if fronts and source.endswith("-wal"):
            add(collection, fronts.pop())

    monkeypatch.setattr(shutil, "copyfile", copy_then_change)

    assert run_json("import", collection.path)["cards"] == 2


def test_only_real_media_inside_its_folder_comes_along(collection, tmp_path):
    media = Path(collection.media.dir())
    (tmp_path / "private.png").write_bytes(PNG)
    (media / "link.png").symlink_to(tmp_path / "private.png")
    (media / "text.png").write_text("secret")
    add(collection, '<img src="link.png"><img src="text.png"><img src="../../private.png">')

    report = run_json("import", collection.path)

    assert [path.name for path in Path(report["path"], "media").iterdir()] == ["dog.png"]
    assert report["losses"][0]["reason"] == "collection.media has no picture or sound link.png"


def test_the_database_of_an_unpacked_package_is_refused(collection, tmp_path):
    collection.export_collection_package(str(tmp_path / "a.zip"), include_media=True, legacy=False)
    shutil.unpack_archive(tmp_path / "a.zip", tmp_path / "unpacked")

    result = run("import", tmp_path / "unpacked" / "collection.anki2")

    assert (result.exit_code, "Import the package itself" in result.output) == (1, True)
