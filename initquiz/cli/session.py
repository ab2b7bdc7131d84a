"""Opens the library for the length of a command."""

import gc
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from initquiz import locations
from initquiz.cli.output import progress
from initquiz.language import tr
from initquiz.study import shelf
from initquiz.study.library import DATABASE_NAME, Library
from initquiz.study.preferences import speak
from initquiz.study.shelf import Shelved

# The collector's default of 700 would have it walk a large deck's cards again and again.
_ALLOCATIONS_BETWEEN_COLLECTIONS = 50_000


@contextmanager
def opened_library() -> Iterator[Library]:
    with Library() as library:
        _begin(library)
        yield library


@contextmanager
def existing_library() -> Iterator[Library | None]:
    """For commands that record nothing, and so should not create a home."""
    if (locations.home() / DATABASE_NAME).exists():
        with opened_library() as library:
            yield library
    else:
        _begin(None)
        yield None


def deck_path(name: str) -> Path:
    """Where a deck is, for commands that read its files and need nothing else."""
    with existing_library() as library:
        return shelf.find_path(library, name)


def chosen_decks(library: Library, name: str | None) -> list[Shelved]:
    with progress(tr("Reading the decks")) as report:
        return shelf.chosen_decks(library, name, report)


def has_screen() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty() and os.environ.get("TERM") != "dumb"


def _begin(library: Library | None) -> None:
    context = click.get_current_context(silent=True)
    speak(library, context.meta.get("lang") if context else None)
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    gc.enable()
