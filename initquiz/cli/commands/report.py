import shutil
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import click

from initquiz.cli import options
from initquiz.cli.output import print_table, say, tell
from initquiz.cli.session import all_chosen_decks, existing_library, existing_or_temporary_library
from initquiz.formats.printed.reports import ReportTable, shown
from initquiz.language import tr
from initquiz.prose.spans import Span, as_text, cells
from initquiz.prose.wrapping import wrap
from initquiz.study.exam.report.gathering import Exam, Gathered, gather
from initquiz.study.exam.report.gradebook import gradebook_of, write_gradebook
from initquiz.study.exam.report.regrading import regraded
from initquiz.study.exam.report.tables import document_of, remark_tables, write_report

_LONGEST_QUESTION = 70
_GAP = 2
_NARROWEST = 15


def _ending_in(*extensions: str) -> Callable[[click.Context, click.Parameter, Path], Path | None]:
    def checked(_ctx: click.Context, _: click.Parameter, path: Path | None) -> Path | None:
        if path and path.suffix.lower() not in extensions:
            raise click.BadParameter(f"end its name with {' or '.join(extensions)}.")
        return path and path.expanduser()

    return checked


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
    callback=_ending_in(".html", ".htm", ".csv"),
    metavar="FILE",
    help="Also write the report, as .html or .csv.",
)
@click.option(
    "--gradebook",
    type=click.Path(path_type=Path),
    callback=_ending_in(".csv"),
    metavar="FILE",
    help="Write a .csv with a row for each student and a column for each exam.",
)
@click.option(
    "--regrade",
    multiple=True,
    metavar="DECK",
    help="Grade the answers again, by this corrected deck. The files stay as they are.",
)
@options.force_option
@options.lang_option
def command(
    files: Sequence[Path],
    out: Path | None,
    gradebook: Path | None,
    regrade: Sequence[str],
    force: bool,
) -> None:
    """Sum up a class's results from 'exam --save'. A FILE may be a folder of them."""
    with existing_library():
        gathered = gather(files)
    changes = None
    if regrade:
        with existing_or_temporary_library() as library:
            exams, changes = regraded(library, all_chosen_decks(library, regrade), gathered.exams)
        gathered = gathered._replace(exams=exams)
    if out or not gradebook:
        _report(gathered.most_sat, out, force=force)
    if gradebook:
        _gradebook(gathered, gradebook, force=force)
    if changes and changes.rows:
        _print([changes])
    elif changes:
        tell(tr("None of these questions has changed, so every mark stands."))


def _report(exam: Exam, out: Path | None, *, force: bool) -> None:
    document = document_of(exam, longest_question=_LONGEST_QUESTION if _width() else None)
    if out:
        write_report(exam, out, force=force)
    say(f"{document.title} · {document.about}")
    say("   ".join(f"{label} {shown(value)}" for label, value in document.figures))
    _print(document.tables)
    if out:
        tell(tr("The report is in {path}.", path=out))


def _gradebook(gathered: Gathered, path: Path, *, force: bool) -> None:
    book = gradebook_of(gathered.exams)
    write_gradebook(book, path, force=force)
    left_out = [*gathered.unreadable, *(each for exam in gathered.exams for each in exam.left_out)]
    doubts = [*book.doubts, *(each for exam in gathered.exams for each in exam.doubts)]
    _print([book.table, *remark_tables(left_out, doubts)])
    tell(tr("The gradebook is in {path}.", path=path))


def _width() -> int | None:
    return shutil.get_terminal_size().columns if sys.stdout.isatty() else None


def _print(tables: Sequence[ReportTable]) -> None:
    for title, header, rows in tables:
        if rows:
            say(f"\n{title}")
            table = [header, *([shown(cell) for cell in row] for row in rows)]
            print_table(_wrapped(table, width) if (width := _width()) else table)


def _wrapped(table: Sequence[Sequence[str]], width: int) -> Iterator[Sequence[str]]:
    """The same, with what the last column has no room for on rows of its own."""
    columns = list(zip(*table, strict=True))[:-1]
    room = width - sum(max(map(cells, column)) + _GAP for column in columns)
    for *others, last in table:
        first, *rest = map(as_text, wrap([Span(last)], room)) if room >= _NARROWEST else [last]
        yield [*others, first]
        yield from ([*[""] * len(others), line] for line in rest)
