"""Opens the library for the length of a command."""

import gc
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import click

from initquiz import locations
from initquiz.cli.output import progress, say, tell
from initquiz.errors import UserError
from initquiz.language import tr
from initquiz.store.database import DamagedError
from initquiz.study.decks import shelf
from initquiz.study.decks.shelf import Shelved
from initquiz.study.history import recovery
from initquiz.study.library import Library
from initquiz.study.preferences import use_language

# The collector's default of 700 would have it walk a large deck's cards again and again.
_ALLOCATIONS_BETWEEN_COLLECTIONS = 50_000
_COLLECTIONS_BETWEEN_DEEPER_ONES = 50


@contextmanager
def opened_library(*, offer_repair: bool = False) -> Iterator[Library]:
    """If the database is damaged, the error names the remedy, or the learner is offered it."""
    home = locations.home()
    try:
        library = recovery.open_library(home)
    except DamagedError as error:
        _recover(home, error, offer_repair)
        library = recovery.open_library(home)
    try:
        with library:
            _begin(library)
            yield library
            if library.db.damage:
                raise library.db.damage
    except DamagedError as error:
        _recover(home, error, offer_repair)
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


def begin_despite_damage() -> None:
    """For commands that mend the database: takes the learner's language, if it can tell it."""
    with suppress(UserError), existing_library():
        pass


def deck_path(name: str) -> Path:
    """Where a deck is, for commands that read its files and need nothing else."""
    with existing_library() as library:
        return shelf.find_path(library, name)


def chosen_decks(library: Library, name: str | None) -> list[Shelved]:
    with progress(tr("Reading the decks")) as report:
        chosen = shelf.chosen_decks(library, name, report)
    if not chosen:
        tell(shelf.empty_message())
    return chosen


def all_chosen_decks(library: Library, names: Sequence[str]) -> list[Shelved]:
    """Each once, though several names may lead to it."""
    asked_for: Sequence[str | None] = names or [None]
    chosen = (shelved for name in asked_for for shelved in chosen_decks(library, name))
    return list({shelved.number: shelved for shelved in chosen}.values())


def has_screen() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty() and os.environ.get("TERM") != "dumb"


def _recover(home: Path, damage: DamagedError, offer_repair: bool) -> None:
    """Returns only if the database has been mended."""
    if not (offer_repair and has_screen()):
        raise UserError(f"{damage}\n{recovery.remedy()}")
    from initquiz.study.history import rebuilding

    say(str(damage))  # On stdout, which is known to be the terminal.
    question = tr("Keep every answer that can be read, and take the rest from a backup?")
    if not click.confirm(question):
        raise UserError(recovery.remedy())
    with progress(tr("Rebuilding")) as report:
        rebuilt = rebuilding.rebuild(home, report)
    for line in rebuilding.summary_of(rebuilt):
        say(line)
    click.pause(tr("Press any key to go on."), err=True)


def _begin(library: Library | None) -> None:
    context = click.get_current_context(silent=True)
    use_language(library, context.meta.get("lang") if context else None)
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS, _COLLECTIONS_BETWEEN_DEEPER_ONES)
    gc.enable()
