import click

from initquiz.cli import options, studying
from initquiz.cli.session import chosen_decks
from initquiz.study.rounds import review_round


@click.command("study", epilog="Example: initquiz study weight-init --tag he")
@options.optional_deck_argument
@options.tag_option
@options.plain_option
@options.lang_option
def command(deck: str | None, tag: str | None, plain: bool) -> None:
    """Study today's reviews and new cards."""
    with studying.study_session() as library:
        studying.run(review_round(library, chosen_decks(library, deck), tag), plain=plain)
