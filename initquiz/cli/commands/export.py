from pathlib import Path

import click

from initquiz.cli import options
from initquiz.cli.losses import losses_as_json, tell_losses
from initquiz.cli.output import print_json, progress, say
from initquiz.cli.session import opened_library
from initquiz.formats.format import Loss
from initquiz.language import tr, tr_count
from initquiz.study.decks.shelf import find_path
from initquiz.study.transfer.exporting import export_deck, export_reviews

MAX_VARIANTS = 1000


@click.command("export", epilog="Example: initquiz export weight-init course.apkg --variants 5")
@options.deck_argument
@click.argument("file", type=click.Path(path_type=Path))
@click.option(
    "--variants",
    metavar="N",
    type=click.IntRange(1, MAX_VARIANTS),
    default=3,
    show_default=True,
    help="How many variants to write of each note that draws numbers.",
)
@click.option("--reviews", is_flag=True, help="Write the deck's review log, as CSV.")
@options.force_option
@options.json_option
@options.lang_option
def command(
    deck: str, file: Path, variants: int, reviews: bool, force: bool, as_json: bool
) -> None:
    """Write a deck to hand out, or for another program.

    FILE's extension chooses the format: .zip for 'initquiz add', .apkg for Anki, .csv or .tsv for
    spreadsheets, .gift or .xml for Moodle, and .qti.zip for Canvas.
    """
    file = file.expanduser()
    losses: list[Loss] = []
    with opened_library() as library, progress(tr("Exporting")) as advance:
        path = find_path(library, deck)
        if reviews:
            count = export_reviews(library, path, file, force=force)
        else:
            count, losses = export_deck(
                library, path, file, variants=variants, force=force, progress=advance
            )
    if as_json:
        counted = "reviews" if reviews else "notes"
        print_json({"path": str(file), counted: count, "losses": losses_as_json(losses)})
    elif reviews:
        say(
            tr_count(
                count,
                "Wrote {count} review to {path}.",
                "Wrote {count} reviews to {path}.",
                path=file,
            )
        )
    else:
        say(tr("Exported '{deck}' to {path}.", deck=deck, path=file))
        tell_losses(tr("Not carried over in full:"), losses)
