import os
import sys
from pathlib import Path

import pytest

from initquiz.errors import UserError
from initquiz.tui.editor import batch_line, editor_command, run_editor

NAME = "a&b (c) ^!.md"


@pytest.fixture
def choose(monkeypatch):
    return lambda editor: monkeypatch.setenv("VISUAL", str(editor))


@pytest.mark.parametrize(
    ("editor", "command"),
    [
        (r'"C:\My Programs\vim.exe" -f', [r"C:\My Programs\vim.exe", "-f", "+7", "a.md"]),
        (r"C:\O'Neil\notepad++.exe", [r"C:\O'Neil\notepad++.exe", "-n7", "a.md"]),
        (r'"C:\VS Code\Code.exe"', [r"C:\VS Code\Code.exe", "--wait", "--goto", "a.md:7"]),
    ],
)
def test_a_windows_path_keeps_its_backslashes_and_loses_its_quotes(choose, editor, command):
    choose(editor)
    assert editor_command(Path("a.md"), 7, on_windows=True) == command


@pytest.mark.parametrize("on_windows", [True, False])
def test_a_path_with_spaces_needs_no_quotes(choose, tmp_path, on_windows):
    editor = tmp_path / "my editor.exe"
    editor.touch()
    choose(editor)
    assert editor_command(Path("a.md"), 7, on_windows=on_windows) == [str(editor), "+7", "a.md"]


def test_a_batch_file_is_found_on_the_path_and_not_beside_the_deck(choose, tmp_path, monkeypatch):
    (tmp_path / "bin").mkdir()
    for name in ("code.cmd", "bin/code", "bin/code.cmd"):
        (tmp_path / name).touch()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", os.pathsep.join(["", str(tmp_path / "bin")]))
    choose("code")
    assert editor_command(Path("a.md"), 7, on_windows=True)[0] == str(tmp_path / "bin/code.cmd")


def test_cmd_never_reads_a_files_name_as_syntax():
    line = batch_line([r"C:\VS Code\code.cmd", "--goto", "a&b.md"])
    assert line.endswith(r'/v:off /s /c ""C:\VS Code\code.cmd" --goto "a&b.md""')
    with pytest.raises(UserError, match="a path with %"):
        batch_line(["code.cmd", "%PATH%.md"])


def test_the_editor_gets_a_files_name_as_it_is(choose, tmp_path):
    script = tmp_path / "my editor.py"
    script.write_text("import sys; open(sys.argv[-1], 'x').close()", encoding="utf-8")
    editor = f'"{sys.executable}" "{script}"'
    if os.name == "nt":
        script.with_suffix(".cmd").write_text(f"@{editor} %*", encoding="utf-8")
        editor = script.with_suffix(".cmd")
    choose(editor)

    run_editor(editor_command(tmp_path / NAME, 7))

    assert (tmp_path / NAME).exists()
