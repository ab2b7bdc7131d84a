import shlex
from pathlib import Path

import click

from initquiz.cli import options
from initquiz.cli.losses import for_the_rest, losses_as_json
from initquiz.cli.output import print_json, progress, say, tell
from initquiz.cli.session import opened_library
from initquiz.language import tr
from initquiz.study.transfer import summary
from initquiz.study.transfer.importing import Report, import_file


@click.command("import", epilog="Example: initquiz import ~/Downloads/Spanish.apkg")
@click.argument("file", type=click.Path(path_type=Path))
@click.option(
    "--out", metavar="DIR", type=click.Path(path_type=Path), help="Write the deck in this folder."
)
@click.option("--update", metavar="DECK", help="The imported deck that FILE is a newer version of.")
@click.option("--encoding", metavar="NAME", help="A text file's encoding, such as cp949.")
@click.option(
    "--columns",
    metavar="LIST",
    default="",
    help="What a table's columns hold: 'skip,front,back,tags', or 'front=Country,back=Capital'.",
)
@click.option(
    "--header",
    metavar="ROW",
    type=click.IntRange(min=0),
    help="The number of a table's header row, or 0 if it has none.",
)
@options.json_option
@options.lang_option
def command(
    file: Path,
    out: Path | None,
    update: str | None,
    encoding: str | None,
    columns: str,
    header: int | None,
    as_json: bool,
) -> None:
    """Turn another program's file into a Markdown deck, and put it in the library.

    It reads Anki packages and collections with their history, tables and spreadsheets, GIFT, Aiken,
    Moodle XML, Canvas's QTI, and the Markdown of Obsidian, hashcards and repeater. A newer version
    of a file updates its deck, if most of its notes are the same or --update says so.
    """
    if out and update:
        raise click.UsageError("Give --out or --update, not both.")
    with opened_library() as library, progress(tr("Importing")) as advance:
        report = import_file(
            library,
            file.expanduser(),
            out=out and out.expanduser(),
            update=update,
            encoding=encoding,
            columns=columns.split(",") if columns else (),
            header=header,
            progress=advance,
        )
    if as_json:
        lists = {"skipped": losses_as_json(report.skipped), "losses": losses_as_json(report.losses)}
        print_json(report._asdict() | {"path": report.path and str(report.path)} | lists)
    else:
        _summarize(report, file)
    if report.deck is None:
        raise click.exceptions.Exit(1)


def _summarize(report: Report, file: Path) -> None:
    for line in summary.outcome(report):
        say(line)
    for line in summary.losses(report, for_the_rest()):
        tell(line)
    for line in summary.whereabouts(report, file):
        say(line)
    if report.deck:
        say(tr("Study it with: initquiz study {deck}", deck=shlex.quote(report.deck)))
