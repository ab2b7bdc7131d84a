"""Opens a file at a line in the learner's editor."""

import os
import re
import shlex
import subprocess
from pathlib import Path, PureWindowsPath

from initquiz.errors import UserError
from initquiz.language import tr

_TAKE_FILE_AND_LINE = {"hx": (), "subl": ("--wait",), "zed": ("--wait",)}
_TAKE_FILE_AND_LINE_AFTER_GOTO = ("code", "codium", "cursor")
_BATCH_SUFFIXES = (".bat", ".cmd")
_PLAIN_WORD = re.compile(r"[\w+-]+", re.ASCII)


def editor_command(path: Path, line: int, *, on_windows: bool = os.name == "nt") -> list[str]:
    chosen = os.environ.get("VISUAL") or os.environ.get("EDITOR") or ""
    program, *options = _words(chosen, on_windows) or ["notepad" if on_windows else "vi"]
    editor = [_windows_program(program) if on_windows else program, *options]
    name = PureWindowsPath(program).stem.lower()  # It knows both sorts of slash.
    if name in _TAKE_FILE_AND_LINE_AFTER_GOTO:
        return [*editor, "--wait", "--goto", f"{path}:{line}"]
    if name in _TAKE_FILE_AND_LINE:
        return [*editor, *_TAKE_FILE_AND_LINE[name], f"{path}:{line}"]
    if name == "notepad++":
        return [*editor, f"-n{line}", str(path)]
    return [*editor, str(path)] if name == "notepad" else [*editor, f"+{line}", str(path)]


def run_editor(command: list[str]) -> None:
    """Waits for it. Raises OSError if it cannot be started."""
    if os.name == "nt" and command[0].lower().endswith(_BATCH_SUFFIXES):
        Path(command[0]).stat()  # cmd.exe would start even without it.
        subprocess.run(batch_line(command), check=False)
    else:
        subprocess.run(command, check=False)


def batch_line(command: list[str]) -> str:
    """Windows runs a batch file through cmd.exe, to which an & outside quotes starts a command."""
    if any("%" in word for word in command):  # It is syntax even inside quotes.
        message = tr(
            "'{editor}' cannot be given a path with % in it. Rename it, or set EDITOR to an .exe.",
            editor=command[0],
        )
        raise UserError(message)
    words = (word if _PLAIN_WORD.fullmatch(word) else f'"{word}"' for word in command)
    shell = os.environ.get("COMSPEC", "cmd.exe")
    return f'"{shell}" /d /v:off /s /c "{" ".join(words)}"'


def _words(command: str, on_windows: bool) -> list[str]:
    if _is_program(Path(command)):
        return [command]  # It may hold spaces or an apostrophe, and no quotes.
    lexer = shlex.shlex(command, posix=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    if on_windows:
        lexer.escape, lexer.quotes = "", '"'
    try:
        return list(lexer)
    except ValueError:
        return [command]


def _windows_program(name: str) -> str:
    """Windows itself would look only for an .exe, and shutil.which first in the current folder."""
    suffixes = (".exe", *_BATCH_SUFFIXES)
    names = [name] if name.lower().endswith(suffixes) else [name + suffix for suffix in suffixes]
    places = (Path(folder, each) for folder in os.get_exec_path() for each in names)
    return str(next(filter(_is_program, places), name))


def _is_program(path: Path) -> bool:
    return path.is_absolute() and path.is_file()
