import click

from initquiz.cli import options
from initquiz.cli.deliveries import print_delivery
from initquiz.cli.output import progress, say, tell
from initquiz.cli.session import opened_library
from initquiz.errors import UserError
from initquiz.language import tr
from initquiz.store.database import DamagedError
from initquiz.study.handout.receiving import FileGoneError, fetched_decks, update_deck
from initquiz.study.library import Library


@click.command("update", epilog="Example: initquiz update physics")
@options.optional_deck_argument
@options.lang_option
def command(deck: str | None) -> None:
    """Fetch the new version of a deck, or of every deck that was handed out.

    Your history and your own edits are kept.
    """
    with opened_library() as library:
        if deck:
            _update(library, deck)
            return
        succeeded = [_try_to_update(library, name) for name in fetched_decks(library)]
    if not succeeded:
        say(tr("No deck in the library came from a zip file, a link or git."))
    if not all(succeeded):
        raise click.exceptions.Exit(1)


def _update(library: Library, name: str) -> None:
    with progress(tr("Fetching")) as report:
        delivery = update_deck(library, name, report)
    print_delivery(delivery)


def _try_to_update(library: Library, name: str) -> bool:
    try:
        _update(library, name)
    except DamagedError:
        raise
    except FileGoneError as error:
        say(str(error))  # People delete their downloads, and that is no failure.
    except (UserError, OSError) as error:
        failure = tr("'{deck}' is left as it was.", deck=name)
        tell(f"{failure} {error}")
        return False
    return True
