"""Starts a round, in the app or line by line."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

from initquiz.cli.output import progress, tell
from initquiz.cli.session import chosen_decks, has_screen, opened_library
from initquiz.language import tr
from initquiz.study.decks.shelf import Shelved, listed_decks, trouble_with
from initquiz.study.history.automatic import upkeep
from initquiz.study.library import Library
from initquiz.study.review.rounds import Round, review_round

if TYPE_CHECKING:
    from initquiz.tui.screens.base import BaseScreen


@contextmanager
def study_session() -> Iterator[Library]:
    """The library, for a command that asks questions: synced at both ends, and backed up."""
    notices = _notices()

    def tell_and_keep(notice: str) -> None:
        tell(notice)
        notices.append(notice)

    with opened_library(offer_repair=True) as library, upkeep(library, tell_and_keep, progress):
        yield library


def run_app(library: Library, first_screen: "Callable[[], BaseScreen] | None" = None) -> None:
    """The app hides the terminal, so it repeats what the session has told there."""
    from initquiz.tui.app import App

    app = App(library, first_screen)
    for notice in _notices():
        app.tell(notice, trouble=True)
    app.run_to_end()


def open_home() -> None:
    with study_session() as library:
        if not has_screen():
            run(review_round(library, chosen_decks(library, None)), plain=True)
            return
        with progress(tr("Reading the decks")) as report:
            listed_decks(library, report)
        run_app(library)


def run(round_: Round, *, plain: bool) -> None:
    if plain or not has_screen():
        from initquiz.cli.plain.round import run_round

        tell_troubles(round_.dealer.shelf)
        run_round(round_)
    else:
        from initquiz.tui.screens.study import StudyScreen

        run_app(round_.library, lambda: StudyScreen(round_))


def tell_troubles(shelf: Sequence[Shelved]) -> None:
    for trouble in filter(None, map(trouble_with, shelf)):
        tell(trouble)


def _notices() -> list[str]:
    notices: list[str] = click.get_current_context().meta.setdefault("notices", [])
    return notices
