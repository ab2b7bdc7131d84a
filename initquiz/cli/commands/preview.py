import click

from initquiz.cli import options
from initquiz.cli.session import has_screen, opened_library
from initquiz.language import tr
from initquiz.study.decks.shelf import find_path


@click.command("preview", epilog="Example: initquiz preview ~/notes/physics.md")
@options.deck_argument
@options.lang_option
def command(deck: str) -> None:
    """See the note that you are editing as a learner will. It reloads when you save."""
    with opened_library() as library:
        path = find_path(library, deck)
        if not has_screen():
            raise click.UsageError(tr("The preview needs a terminal. Use 'check' and 'show' here."))
        from initquiz.study.authoring.preview import WatchedDeck
        from initquiz.tui.app import App
        from initquiz.tui.screens.preview import PreviewScreen

        draft = WatchedDeck(path)
        App(library, lambda: PreviewScreen(draft)).run_to_end()
