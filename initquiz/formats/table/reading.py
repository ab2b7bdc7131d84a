"""A table, from a text file or a sheet, as the entries of a source."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from initquiz.errors import UserError
from initquiz.formats.format import Loss, ReadOptions, Source
from initquiz.formats.html.clozes import has_clozes
from initquiz.formats.table.columns import Column, find_columns
from initquiz.formats.table.header import find_header
from initquiz.formats.table.notes import NoteMaker
from initquiz.formats.table.rows import Row, Table, filled, read_table
from initquiz.formats.text import excerpt, read_text
from initquiz.language import tr

MAX_COLUMNS = 500


class ReadTable(NamedTuple):
    columns: list[Column]
    rows: list[Row]  # Those that are to become notes.
    remarks: list[str]


@contextmanager
def read(path: Path, options: ReadOptions) -> Iterator[Source]:
    source = Source(())
    table = read_table(read_text(path, options.encoding), source.losses)
    columns, rows, source.remarks = find_layout(table, str(path), options, source.losses)
    source.title = table.title
    source.size = len(rows)
    source.entries = NoteMaker(columns, table, source, path.parent).entries(rows)
    yield source


def find_layout(table: Table, name: str, options: ReadOptions, losses: list[Loss]) -> ReadTable:
    """Raises UserError, which calls the table by `name`, if it can hold no cards."""
    rows = table.rows
    if max((len(cells) for _, cells in rows), default=0) > MAX_COLUMNS:
        raise UserError(tr("{path} has more than {limit} columns.", path=name, limit=MAX_COLUMNS))
    if rows and not any(len(cells) > 1 or has_clozes(cells[0]) for _, cells in rows):
        raise UserError(
            tr(
                "{path} has only one column. Put a comma, semicolon or tab between the question "
                "and the answer.",
                path=name,
            )
        )
    header = table.declared_header
    index = None if header and not options.header else find_header(rows, options)
    if index is None:
        remark = tr("The #columns line is the header.") if header else _without_header(rows)
    else:
        reason = tr("It stands above the header, so it is no card.")
        losses += [Loss(table.place(number), reason) for number, _ in rows[:index]]
        header, remark = rows[index][1], _about_header(rows[index])
        # Files that were joined together repeat their header.
        rows = [row for row in rows[index + 1 :] if row[1] != header]
    columns = find_columns(header, rows, table.directives, options.columns)
    return ReadTable(columns, rows, [remark, *_about_sides(columns)])


def _about_header(row: Row) -> str:
    return tr(
        "Row {number} is the header: {cells}. If it is a card, use --header 0.",
        number=row[0],
        cells=excerpt(" | ".join(filled(row[1]))),
    )


def _without_header(rows: Sequence[Row]) -> str:
    full = (number for number, cells in rows if len(filled(cells)) > 1)
    return tr(
        "No row was taken for a header. If row {number} is one, use --header {number}.",
        number=next(full, 1),
    )


def _about_sides(columns: Sequence[Column]) -> Iterator[str]:
    """Nothing for the usual two columns, since the summary shows the first card."""
    numbers = {column.role: number for number, column in enumerate(columns, 1)}
    if numbers.keys() >= {"front", "back", "extra"}:
        yield tr(
            "Column {front} is the front, and column {back} the back. --columns chooses others.",
            front=numbers["front"],
            back=numbers["back"],
        )
