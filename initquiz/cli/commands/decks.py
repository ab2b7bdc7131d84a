import click

from initquiz.cli import options
from initquiz.cli.output import print_json, print_table, say
from initquiz.cli.session import chosen_decks, opened_library
from initquiz.cli.studying import tell_troubles
from initquiz.language import tr
from initquiz.study import phrases
from initquiz.study.handout.origin import address_of
from initquiz.study.planning.plans import solve_plans
from initquiz.study.review.today import overview


@click.command("decks", epilog="Example: initquiz decks")
@options.json_option
@options.lang_option
def command(as_json: bool) -> None:
    """List the library, with what is due today."""
    with opened_library() as library:
        shelf = chosen_decks(library, None)
        solve_plans(library, shelf)
        decks = overview(library, shelf).decks
    origins = {each.id: address_of(each.deck.path) for each in shelf}
    rows = [
        {
            "id": deck.shelved.id,
            "title": deck.shelved.deck.title,
            "cards": deck.cards,
            "due": deck.due,
            "new": deck.new,
            "path": str(deck.shelved.deck.path),
        }
        for deck in decks
    ]
    if as_json:
        more = ({"backlog": deck.backlog, "origin": origins[deck.shelved.id]} for deck in decks)
        print_json([row | rest for row, rest in zip(rows, more, strict=True)])
    else:
        heading = [tr("Deck"), tr("Title"), tr("Cards"), tr("Due"), tr("New"), tr("Path")]
        print_table([heading, *([str(value) for value in row.values()] for row in rows)])
        for deck in (deck for deck in decks if deck.backlog):
            say(f"{deck.shelved.id}: {phrases.backlog(deck.backlog)}")
        for deck_id, address in origins.items():
            if address:
                say(tr("'{deck}' came from {address}", deck=deck_id, address=address))
    tell_troubles(shelf)
