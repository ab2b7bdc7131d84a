from pathlib import Path

import click

from initquiz import locations
from initquiz.cli.output import print_table, progress, say, tell
from initquiz.cli.session import begin_despite_damage
from initquiz.errors import UserError
from initquiz.language import tr
from initquiz.study.history import backups, restoring


@click.command("restore", epilog="Example: initquiz restore 00012-2027-01-04-daily.sqlite")
@click.argument("file", required=False, type=click.Path(path_type=Path))
def command(file: Path | None) -> None:
    """Take your history and the home folder's decks back to a backup, and keep what it replaces.

    FILE is a path, or the name of an automatic backup. With no FILE, it lists those.
    """
    begin_despite_damage()
    home = locations.home()
    if file is None:
        _list_backups(home)
        return
    with progress(tr("Restoring")) as report:
        restored = restoring.restore(home, file.expanduser(), report)
    say("\n".join(restoring.account_of(restored)))
    if restored.files_lacking:
        raise click.exceptions.Exit(1)


def _list_backups(home: Path) -> None:
    found = backups.all_backups(home)
    if not found:
        raise UserError(tr("There are no backups in {path}.", path=home / backups.FOLDER))
    print_table((backup.path.name, f"{backup.size / 1e6:,.1f} MB") for backup in found)
    tell(tr("To go back to one, run 'initquiz restore NAME'."))
