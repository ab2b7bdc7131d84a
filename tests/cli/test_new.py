import pytest

from tests.learner import run, run_json


@pytest.mark.parametrize(
    ("name", "files"),
    [("My Physics.md", ["My Physics.md"]), ("My Physics", ["deck.md", "notes.md"])],
)
def test_a_new_deck_has_no_problem_and_says_what_to_do_next(tmp_path, name, files):
    path = tmp_path / "decks" / name
    result = run("new", path)
    assert sorted(file.name for file in path.parent.rglob("*.md")) == files
    assert f"initquiz preview '{path}'" in result.stdout
    assert run_json("check", path) == {"notes": 7, "cards": 8, "problems": []}
    assert "my-physics" in run("add", path).stdout


@pytest.mark.parametrize("name", ["course", "course/mine.md"])
def test_nothing_is_overwritten(tmp_path, name):
    mine = tmp_path / "course" / "mine.md"
    mine.parent.mkdir()
    mine.write_text("mine", encoding="utf-8")
    result = run("new", tmp_path / name)
    assert (result.exit_code, "already exists" in result.stderr) == (1, True)
    assert [file.read_text(encoding="utf-8") for file in mine.parent.iterdir()] == ["mine"]


def test_an_empty_folder_is_used(tmp_path):
    (tmp_path / "course").mkdir()
    assert run("new", tmp_path / "course").exit_code == 0
    assert (tmp_path / "course" / "deck.md").exists()


@pytest.mark.parametrize("name", ["physics.md", "physics"])
def test_a_full_disk_leaves_nothing_that_blocks_the_next_try(tmp_path, name):
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (200, limits[1]))
    try:
        failed = run("new", tmp_path / name)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)

    assert (failed.exit_code, f"Cannot write {tmp_path / name}" in failed.stderr) == (1, True)
    assert run("new", tmp_path / name).exit_code == 0
