"""A report's tables, as a page and as a spreadsheet."""

import csv
import io
from collections.abc import Sequence
from typing import NamedTuple

from initquiz.formats.cells import as_cell
from initquiz.formats.printed import checksum


class Share(float):
    """From 0 to 1. It is shown as a percentage."""


Cell = str | float | None


class ReportTable(NamedTuple):
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]


class Document(NamedTuple):
    title: str
    about: str
    figures: Sequence[tuple[str, Cell]]
    tables: Sequence[ReportTable]


def shown(cell: Cell) -> str:
    if cell is None or isinstance(cell, str):
        return cell or ""
    return f"{cell:.0%}" if isinstance(cell, Share) else f"{round(cell, 2) + 0:.15g}"


def report_page(document: Document, heading: str) -> str:
    from initquiz.formats.printed.pages import page

    return page(
        "report.html",
        **document._asdict(),
        heading=heading,
        footer=heading,
        shown=shown,
        is_share=lambda cell: isinstance(cell, Share),
    )


def report_csv(document: Document) -> str:
    """The tables one under another, with an empty row between them."""
    rows: list[Sequence[Cell]] = []
    for table in document.tables:
        # The first has no title, so that the file starts with a header, as importers expect.
        if rows:
            rows.append([table.title])
        rows += [table.header, *table.rows, []]
    rows += [(document.title, document.about), *document.figures]
    rows.append(("generator", "initquiz", checksum.BLANK))
    return _csv(rows)


def table_csv(table: ReportTable) -> str:
    return _csv([table.header, *table.rows])


def _csv(rows: Sequence[Sequence[Cell]]) -> str:
    width = max(map(len, rows))
    text = io.StringIO()
    text.write("\ufeff")  # Without it, Excel does not take the file for UTF-8.
    csv.writer(text).writerows(
        [as_cell(cell) if isinstance(cell, str) else shown(cell) for cell in row]
        + [""] * (width - len(row))
        for row in rows
    )
    return text.getvalue()
