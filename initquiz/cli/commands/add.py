from pathlib import Path

import click

from initquiz.cli.deliveries import print_delivery
from initquiz.cli.output import progress, say
from initquiz.cli.session import opened_library
from initquiz.cli.studying import tell_troubles
from initquiz.language import tr
from initquiz.study.decks.shelf import add_deck
from initquiz.study.handout.addresses import address_in
from initquiz.study.handout.news import added
from initquiz.study.handout.receiving import add_from
from initquiz.study.review.today import overview


@click.command("add", epilog="Example: initquiz add ~/notes/physics.md")
@click.argument("place", metavar="PATH|URL|COURSE", type=click.Path())
def command(place: str) -> None:
    """Put a deck or a course in the library.

    A folder or a .md file is read where it is, so edits count at once. A .zip file, a link to one
    or to a .md file, and a git repository are copied, and 'initquiz update' brings new versions.
    """
    with opened_library() as library:
        if address := address_in(place):
            with progress(tr("Fetching")) as report:
                delivery = add_from(library, address, report)
            print_delivery(delivery)
            return
        with progress(tr("Reading the decks")) as report:
            shelved = add_deck(library, Path(place).expanduser(), report)
        count = overview(library, [shelved]).decks[0].cards
    say(added(shelved.id, count))
    tell_troubles([shelved])
