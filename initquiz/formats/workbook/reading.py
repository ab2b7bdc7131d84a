"""A workbook as a source. Where several sheets hold cards, each is a topic."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import chain
from pathlib import Path

from initquiz.errors import UserError
from initquiz.formats.format import Loss, ReadOptions, Source
from initquiz.formats.html.clozes import has_clozes
from initquiz.formats.table.notes import NoteMaker
from initquiz.formats.table.reading import ReadTable, find_layout
from initquiz.formats.table.rows import Row, Table, filled, table_of_cells
from initquiz.formats.workbook.sheets import Sheet, read_sheets, row_name
from initquiz.language import tr


@contextmanager
def read(path: Path, options: ReadOptions) -> Iterator[Source]:
    source = Source(())
    found: dict[str, tuple[Table, ReadTable]] = {}
    for sheet in read_sheets(path, source.losses):
        try:
            found[sheet.name] = _laid_out(sheet, options, source.losses)
        except UserError as error:
            source.skipped.append(Loss(sheet.name, str(error)))
    entries = []
    sheets_of_remark: dict[str, list[str]] = {}
    for name, (table, layout) in found.items():
        topic = " ".join(name.split()) if len(found) > 1 else ""
        maker = NoteMaker(layout.columns, table, source, path.parent, topic)
        entries.append(maker.entries(layout.rows))
        source.size += len(layout.rows)
        source.title = source.title or table.title
        for remark in layout.remarks:
            sheets_of_remark.setdefault(remark, []).append(name)
    source.remarks = [
        f"{', '.join(names)}: {remark}" if len(found) > 1 else remark
        for remark, names in sheets_of_remark.items()
    ]
    source.entries = chain.from_iterable(entries)
    yield source


def _laid_out(sheet: Sheet, options: ReadOptions, losses: list[Loss]) -> tuple[Table, ReadTable]:
    if sheet.is_hidden:
        raise UserError(tr("This sheet is hidden."))
    table = table_of_cells(sheet.rows, partial(row_name, sheet.name))
    if not any(map(_may_be_a_card, table.rows)):
        raise UserError(tr("No row of this sheet has both a question and an answer."))
    return table, find_layout(table, sheet.name, options, losses)


def _may_be_a_card(row: Row) -> bool:
    cells = filled(row[1])
    return len(cells) > 1 or any(map(has_clozes, cells))
