import shlex
from pathlib import Path

import click

from initquiz.cli import options
from initquiz.cli.losses import losses_as_json, tell_losses
from initquiz.cli.output import print_json, progress, say
from initquiz.cli.session import opened_library
from initquiz.formats.text import excerpt
from initquiz.language import tr, tr_count
from initquiz.prose.terminal import plain
from initquiz.study.transfer.importing import Report, import_file

_GLIMPSE_CHARACTERS = 30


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
    Moodle XML, and the Markdown of Obsidian, hashcards and repeater. A newer version of a file
    updates its deck, if most of its notes are the same or --update says so.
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
    say(_headline(report))
    if report.is_new:
        say(tr("It starts with: {note}", note=" → ".join(map(_glimpse, report.first_card))))
    for remark in report.remarks:
        say(remark)
    if report.kept:
        say(
            tr_count(
                report.kept,
                "{count} note that is not in this file stays in the deck.",
                "{count} notes that are not in this file stay in the deck.",
            )
        )
    if report.reviews:
        say(
            tr_count(
                report.reviews,
                "Its history of {count} review is in your log.",
                "Its history of {count} reviews is in your log.",
            )
        )
    tell_losses(tr("Skipped ({count:,}):", count=len(report.skipped)), report.skipped)
    tell_losses(tr("Not carried over in full:"), report.losses)
    if report.deck and report.lookalike:
        commands = (["remove", report.deck], ["import", str(file), "--update", report.lookalike])
        say(
            tr(
                "It is a new deck, since its notes differ from those of '{deck}'. "
                "To update that deck instead, run:",
                deck=report.lookalike,
            )
        )
        for words in commands:
            say(f"  initquiz {shlex.join(words)}")
    if report.deck:
        say(tr("Its files are in {path}", path=report.path))
        say(tr("Study it with: initquiz study {deck}", deck=shlex.quote(report.deck)))


def _glimpse(markdown: str) -> str:
    return excerpt(plain(markdown), _GLIMPSE_CHARACTERS)


def _headline(report: Report) -> str:
    if report.deck is None:
        return tr("Nothing in this file could be imported.")
    if report.is_new:
        return tr_count(
            report.cards,
            "Imported '{deck}': {count} card.",
            "Imported '{deck}': {count} cards.",
            deck=report.deck,
        )
    if not (report.added or report.updated or report.removed):
        return tr("No note of '{deck}' was changed.", deck=report.deck)
    return tr(
        "Updated the notes of '{deck}': {added:,} added, {updated:,} changed, {removed:,} removed.",
        deck=report.deck,
        added=report.added,
        updated=report.updated,
        removed=report.removed,
    )
