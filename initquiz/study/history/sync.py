"""Sharing history and decks through a folder that something else keeps in step between machines."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import NamedTuple

from initquiz.errors import UserError
from initquiz.language import tr
from initquiz.store.disk import replacing
from initquiz.study.history import backups
from initquiz.study.library import Library
from initquiz.study.progress_bar import Meter, Progress

# A file beside the database, so that a restore neither loses the choice nor brings another's.
_CHOICE = "sync-folder"


class Synced(NamedTuple):
    received: int
    sent: int
    others: int  # The files of other machines.
    notices: list[str]
    new_decks: Sequence[str] = ()
    changed_decks: Sequence[str] = ()


def folder_of(home: Path) -> Path | None:
    choice = home / _CHOICE
    name = os.fsdecode(choice.read_bytes()).rstrip("\r\n") if choice.exists() else ""
    return Path(name) if name else None


def set_up(library: Library, folder: Path, progress: Progress | None = None) -> Synced:
    """Sync with `folder` now and from now on. It is made if its parent exists."""
    folder = folder.absolute()
    if not (folder.is_dir() if folder.exists() else folder.parent.is_dir()):
        raise UserError(
            tr("{path} is not a folder. Choose one that your machines share.", path=folder)
        )
    folder = folder.resolve()
    folder.mkdir(exist_ok=True)
    synced = sync(library, folder, progress, afresh=True)
    with replacing(library.home / _CHOICE, library.home / f".{_CHOICE}") as draft:
        draft.write_bytes(os.fsencode(folder) + b"\n")
    return synced


def turn_off(home: Path) -> None:
    (home / _CHOICE).unlink(missing_ok=True)


def sync(
    library: Library, folder: Path, progress: Progress | None = None, *, afresh: bool = False
) -> Synced:
    """`afresh` also fetches the decks whose files were deleted here."""
    # Most starts have no folder to sync with.
    from initquiz.study.history.deck_sync.run import sync_decks
    from initquiz.study.history.log_sync import LogSync

    if not folder.is_dir():
        raise UserError(
            tr(
                "Not synced, since {path} is not there. Your answers are safe on this machine. "
                "'initquiz sync FOLDER' chooses another folder, and 'initquiz sync --off' stops.",
                path=folder,
            )
        )
    back_up = cache(lambda: backups.back_up_before(library, "sync"))

    def before_change(is_large: bool) -> None:
        if is_large or backups.is_small(library):
            back_up()

    meter = Meter(progress)
    log_sync = LogSync(library, folder, meter)
    received = log_sync.receive(before_change)
    with _explaining(folder):
        try:
            decks = sync_decks(
                library,
                folder,
                meter,
                before_change,
                known_before=log_sync.known_before,
                afresh=afresh,
            )
        finally:
            log_sync.send()
    notices = [*log_sync.notices, *decks.notices]
    sent = log_sync.unsent + decks.sent
    return Synced(received, sent, log_sync.others, notices, tuple(decks.new), tuple(decks.changed))


@contextmanager
def _explaining(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UserError(
            tr(
                "Cannot write to {path}: {reason}. Your answers are safe on this machine, "
                "and go out with the next sync.",
                path=Path(error.filename).parent if error.filename else folder,
                reason=error.strerror,
            )
        ) from None
