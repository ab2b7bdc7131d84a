import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

import click

from initquiz.cli import options
from initquiz.cli.output import print_table, say, tell
from initquiz.cli.session import existing_library
from initquiz.formats.printed.reports import Document, shown
from initquiz.language import tr
from initquiz.study.report.gathering import gather
from initquiz.study.report.tables import document_of, write_report

_EXTENSIONS = (".html", ".htm", ".csv")
_OTHER_COLUMNS = 50
_LEAST_ROOM = 30


def _out(_ctx: click.Context, _: click.Parameter, path: Path | None) -> Path | None:
    if path and path.suffix.lower() not in _EXTENSIONS:
        raise click.BadParameter("end its name with .html or .csv.")
    return path


@click.command("report", epilog="Example: initquiz report results/ --out class.html")
@click.argument(
    "files",
    nargs=-1,
    required=True,
    type=click.Path(readable=False, path_type=Path),
    metavar="FILE...",
)
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    callback=_out,
    metavar="FILE",
    help="Also write the report, as .html or .csv.",
)
@options.lang_option
def command(files: Sequence[Path], out: Path | None) -> None:
    """Sum up a class's results from 'exam --save'. A FILE may be a folder of them."""
    with existing_library():
        gathered = gather(files)
    document = document_of(gathered, longest_question=_room_for_a_question())
    if out:
        write_report(gathered, out)
    _print(document)
    if out:
        tell(tr("The report is in {path}.", path=out))


def _room_for_a_question() -> int | None:
    if not sys.stdout.isatty():
        return None
    return max(shutil.get_terminal_size().columns - _OTHER_COLUMNS, _LEAST_ROOM)


def _print(document: Document) -> None:
    say(f"{document.title} · {document.about}")
    say("   ".join(f"{label} {shown(value)}" for label, value in document.figures))
    for title, header, rows in document.tables:
        say(f"\n{title}")
        print_table([header, *([shown(cell) for cell in row] for row in rows)])
