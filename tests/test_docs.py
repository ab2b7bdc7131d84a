"""The commands in the docs run, and their links lead somewhere."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from initquiz.cli.root import initquiz
from tests.decks import numbered
from tests.learner import run

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]


def commands_in(page):
    blocks = re.findall(r"(?ms)^```sh\n(.*?)^```", page.read_text(encoding="utf-8"))
    lines = (shlex.split(line, comments=True) for block in blocks for line in block.splitlines())
    return [words[1:] for words in lines if words[:1] == ["initquiz"]]


def lay_out_the_files_that_are_named(commands):
    named = {word for command in commands for word in command}
    Path("Dropbox").mkdir()
    Path("words.csv").write_text("front,back\nperro,dog\n", encoding="utf-8")
    Path("list.csv").write_text("No,Capital,Country,Region\n1,Lima,Peru,south\n", encoding="utf-8")
    if "Spanish.apkg" in named:
        Path("spanish.md").write_text(numbered(2), encoding="utf-8")
        run("export", "spanish.md", "Spanish.apkg")
    if "results/" in named:
        Path("results").mkdir()
        run("exam", "--questions", "2", "--save", "a.json", "--student", "1", input="")
        shutil.move("a.json", "results")


@pytest.mark.parametrize("page", [p for p in PAGES if commands_in(p)], ids=lambda page: page.name)
def test_every_command_runs(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    commands = commands_in(page)
    lay_out_the_files_that_are_named(commands)
    for command in commands:
        result = run(*(re.sub("^~", tmp_path.as_posix(), word) for word in command), input="")
        assert result.exit_code == 0, (command, result.stderr)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    prose = re.sub(r"(?s)`+.*?`+", "", page.read_text(encoding="utf-8"))
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall("(?m)^#+ (.*)", target.read_text(encoding="utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_every_command_is_in_the_manual():
    page = (ROOT / "docs" / "commands.md").read_text(encoding="utf-8")
    assert [name for name in initquiz.list_commands(None) if f"`{name}" not in page] == []
