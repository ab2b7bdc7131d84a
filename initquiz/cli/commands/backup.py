from pathlib import Path

import click

from initquiz.cli.output import progress, say
from initquiz.cli.session import opened_library
from initquiz.language import tr
from initquiz.study.history.backups import back_up


@click.command("backup", epilog="Example: initquiz backup /media/usb/initquiz-history.sqlite")
@click.argument("file", required=False, type=click.Path(path_type=Path))
def command(file: Path | None) -> None:
    """Save your history, your settings, and the decks in the home folder with their media.

    With no FILE, it goes beside the automatic backups. A file that exists is replaced only if it
    is an earlier backup of the same history.
    """
    with opened_library() as library, progress(tr("Backing up")) as report:
        saved = back_up(library, file and file.expanduser(), report)
    say(tr("Backed up to {path}", path=saved))
