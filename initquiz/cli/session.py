"""Opens the library for the length of a command."""

import gc
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from initquiz import locations
from initquiz.cli.output import progress, say
from initquiz.errors import UserError
from initquiz.language import tr
from initquiz.prose.spans import printable
from initquiz.store.database import DamagedError
from initquiz.study import recovery, shelf
from initquiz.study.library import Library
from initquiz.study.preferences import speak
from initquiz.study.shelf import Shelved

# The collector's default of 700 would have it walk a large deck's cards again and again.
_ALLOCATIONS_BETWEEN_COLLECTIONS = 50_000


@contextmanager
def opened_library(*, offer_backup: bool = False) -> Iterator[Library]:
    """If the database is damaged, the error names a backup, or the learner is offered it."""
    home = locations.home()
    try:
        library = recovery.open_library(home)
    except DamagedError as error:
        _recover(home, error, offer_backup)
        library = recovery.open_library(home)
    try:
        with library:
            _begin(library)
            yield library
            if library.db.damage:
                raise library.db.damage
    except DamagedError as error:
        _recover(home, error, offer_backup)
        raise click.exceptions.Exit(1) from None


@contextmanager
def existing_library() -> Iterator[Library | None]:
    """For commands that record nothing, and so should not create a home."""
    if recovery.has_history(locations.home()):
        with opened_library() as library:
            yield library
    else:
        _begin(None)
        yield None


@contextmanager
def existing_or_temporary_library() -> Iterator[Library]:
    """For commands that record nothing, but need a deck's index."""
    from tempfile import TemporaryDirectory

    with existing_library() as existing:
        if existing:
            yield existing
        else:
            with TemporaryDirectory() as folder, Library(Path(folder)) as library:
                yield library


def deck_path(name: str) -> Path:
    """Where a deck is, for commands that read its files and need nothing else."""
    with existing_library() as library:
        return shelf.find_path(library, name)


def chosen_decks(library: Library, name: str | None) -> list[Shelved]:
    with progress(tr("Reading the decks")) as report:
        return shelf.chosen_decks(library, name, report)


def has_screen() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty() and os.environ.get("TERM") != "dumb"


def _recover(home: Path, damage: DamagedError, offer_backup: bool) -> None:
    """Returns only if a backup has been restored."""
    backup = recovery.newest_good_backup(home)
    if not (backup and offer_backup and has_screen()):
        raise UserError(f"{damage}\n{recovery.remedy(backup)}")
    # On stdout, which is known to be the terminal.
    say(str(damage))
    question = tr("Set it aside, and restore the newest good backup, {name}?", name=backup.name)
    if not click.confirm(printable(question)):
        raise UserError(recovery.remedy(backup))
    for line in recovery.account_of(recovery.restore(home, backup)):
        say(line)
    click.pause(tr("Press any key to go on."))


def _begin(library: Library | None) -> None:
    context = click.get_current_context(silent=True)
    speak(library, context.meta.get("lang") if context else None)
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    gc.enable()
