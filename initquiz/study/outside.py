"""Opens a note in the learner's editor, and an image in their viewer."""

import os
import shlex
import subprocess
from pathlib import Path

from initquiz.cards.card import Card
from initquiz.deck.media import picture_inside
from initquiz.errors import UserError
from initquiz.language import tr

_TAKE_FILE_AND_LINE = {"hx": (), "subl": ("--wait",), "zed": ("--wait",)}
_TAKE_FILE_AND_LINE_AFTER_GOTO = ("code", "codium", "cursor")
_MOST_PICTURES = 5


def edit(card: Card) -> None:
    edit_at(card.deck.folder / card.note.place.file, card.note.place.line)


def edit_at(path: Path, line: int) -> None:
    """Run $VISUAL or $EDITOR, and wait for it."""
    command = editor_command(path, line)
    try:
        subprocess.run(command, check=False)
    except OSError:
        message = tr("Cannot start '{editor}'. Set EDITOR to your editor.", editor=command[0])
        raise UserError(message) from None


def editor_command(path: Path, line: int) -> list[str]:
    chosen = os.environ.get("VISUAL") or os.environ.get("EDITOR") or ""
    try:
        editor = shlex.split(chosen, posix=os.name != "nt")
    except ValueError:
        editor = [chosen]  # A path with an apostrophe in it.
    editor = editor or ["notepad" if os.name == "nt" else "vi"]
    name = Path(editor[0]).stem.lower()
    if name in _TAKE_FILE_AND_LINE_AFTER_GOTO:
        return [*editor, "--wait", "--goto", f"{path}:{line}"]
    if name in _TAKE_FILE_AND_LINE:
        return [*editor, *_TAKE_FILE_AND_LINE[name], f"{path}:{line}"]
    return [*editor, str(path)] if name == "notepad" else [*editor, f"+{line}", str(path)]


def open_pictures(card: Card, markdown: str) -> None:
    import click

    from initquiz.prose.inspection import images

    for image in images(markdown)[:_MOST_PICTURES]:
        if click.launch(str(picture_path(card, image.path))):
            raise UserError(tr("No program here opens pictures."))


def picture_path(card: Card, written: str) -> Path:
    """The picture that a note shows. A deck can name no other sort of file, and none outside it."""
    path = picture_inside(card.deck.folder, written)
    if path is None:
        raise UserError(tr("'{path}' is not a picture in the deck's folder.", path=written))
    return path
