from pathlib import Path

import click

from initquiz import locations
from initquiz.cli.output import progress, say, tell
from initquiz.cli.session import opened_library
from initquiz.errors import UserError
from initquiz.language import tr
from initquiz.study.history import sync


@click.command("sync", epilog="Example: initquiz sync ~/Dropbox/initquiz")
@click.argument("folder", required=False, type=click.Path(path_type=Path))
@click.option("--off", is_flag=True, help="Stop syncing. The folder and your history stay.")
def command(folder: Path | None, off: bool) -> None:
    """Share your history and decks through a folder that Dropbox, Syncthing or git keeps in step.

    Run it once on each machine. From then on it happens whenever you start or stop studying.
    With no FOLDER, it syncs now.
    """
    if folder and off:
        raise click.UsageError("Give a FOLDER or --off, not both.")
    known = sync.folder_of(locations.home())
    with opened_library() as library:
        if off:
            sync.turn_off(library.home)
            say(tr("Sync is off. The folder and your history stay as they are."))
            return
        with progress(tr("Syncing")) as report:
            if folder:
                synced = sync.set_up(library, folder.expanduser(), report)
            elif known:
                synced = sync.sync(library, known, report)
            else:
                raise UserError(tr("No folder is set up yet. Run 'initquiz sync FOLDER'."))
        chosen = sync.folder_of(library.home)
    for notice in synced.notices:
        tell(notice)
    say(
        tr(
            "Synced with {path}. Changes received: {received:,}. Sent: {sent:,}.",
            path=chosen,
            received=synced.received,
            sent=synced.sent,
        )
    )
    if synced.new_decks:
        say(tr("New in your library: {decks}.", decks=", ".join(synced.new_decks)))
    if synced.changed_decks:
        say(tr("Edited on another machine: {decks}.", decks=", ".join(synced.changed_decks)))
    if chosen != known:
        say(tr("From now on, this happens whenever you start or stop studying."))
    if not synced.others:
        say(tr("No other machine has written there yet. Run 'initquiz sync FOLDER' on each."))
