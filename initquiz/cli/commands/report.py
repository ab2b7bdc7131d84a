import shutil
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from initquiz.cli import options
from initquiz.cli.output import print_table, say, tell
from initquiz.cli.session import existing_library
from initquiz.formats.printed.reports import Document, shown
from initquiz.language import tr
from initquiz.prose.spans import Span, as_text, cells
from initquiz.prose.wrapping import wrap
from initquiz.study.exam.report.gathering import gather
from initquiz.study.exam.report.tables import document_of, write_report

_EXTENSIONS = (".html", ".htm", ".csv")
_LONGEST_QUESTION = 70
_GAP = 2
_NARROWEST = 15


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
@options.force_option
@options.lang_option
def command(files: Sequence[Path], out: Path | None, force: bool) -> None:
    """Sum up a class's results from 'exam --save'. A FILE may be a folder of them."""
    with existing_library():
        gathered = gather(files)
    width = shutil.get_terminal_size().columns if sys.stdout.isatty() else None
    document = document_of(gathered, longest_question=_LONGEST_QUESTION if width else None)
    if out:
        write_report(gathered, out.expanduser(), force=force)
    _print(document, width)
    if out:
        tell(tr("The report is in {path}.", path=out))


def _print(document: Document, width: int | None) -> None:
    say(f"{document.title} · {document.about}")
    say("   ".join(f"{label} {shown(value)}" for label, value in document.figures))
    for title, header, rows in document.tables:
        say(f"\n{title}")
        table = [header, *([shown(cell) for cell in row] for row in rows)]
        print_table(_wrapped(table, width) if width else table)


def _wrapped(table: Sequence[Sequence[str]], width: int) -> Iterator[Sequence[str]]:
    """The same, with what the last column has no room for on rows of its own."""
    columns = list(zip(*table, strict=True))[:-1]
    room = width - sum(max(map(cells, column)) + _GAP for column in columns)
    for *others, last in table:
        first, *rest = map(as_text, wrap([Span(last)], room)) if room >= _NARROWEST else [last]
        yield [*others, first]
        yield from ([*[""] * len(others), line] for line in rest)
