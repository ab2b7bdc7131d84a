"""A workbook's sheets as rows of text."""

import errno
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path
from typing import IO, NamedTuple
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile, ZipFile, is_zipfile

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from initquiz.errors import UserError
from initquiz.formats.format import Loss
from initquiz.formats.table.rows import Row, filled
from initquiz.formats.text import refuse_if_too_large
from initquiz.formats.workbook import ods, xlsx
from initquiz.formats.workbook.dates import shown_date
from initquiz.formats.workbook.looks import MAX_CELLS, Formatting
from initquiz.formats.workbook.numbers import general
from initquiz.language import tr

MAX_UNPACKED_MEGABYTES = 500

_PICTURES = ("xl/media/", "Pictures/")
_DAMAGE = (
    *(CalamineError, BadZipFile, EOFError, zlib.error, ParseError),
    RuntimeError,  # An unknown compression, or XML that is nested too deeply.
    *(ValueError, LookupError, ArithmeticError),  # Data of a wrong shape.
)


class Sheet(NamedTuple):
    name: str
    is_hidden: bool
    rows: list[Row]  # Without the empty ones.


def read_sheets(path: Path, losses: list[Loss]) -> list[Sheet]:
    refuse_if_too_large(path)
    sheets = []
    with _refusing_damage(path), path.open("rb") as file:
        looks = _read_looks(path, losses)
        workbook = _opened(file, path)
        for about in workbook.sheets_metadata:
            if about.typ != SheetTypeEnum.WorkSheet:
                continue
            look = looks.get(about.name)
            sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=look is None)
            rows = _rows(sheet, look or _look_in_xls(sheet, losses), losses)
            sheets.append(Sheet(about.name, about.visible != SheetVisibleEnum.Visible, rows))
    return [sheet for sheet in sheets if sheet.rows]


def row_name(sheet: str, number: int) -> str:
    return tr("{sheet}, row {number}", sheet=sheet, number=number)


@contextmanager
def _refusing_damage(path: Path) -> Iterator[None]:
    try:
        yield
    except PasswordError:
        message = tr("{path} has a password. Save a copy without one.", path=path)
        raise UserError(message) from None
    except BaseException as error:
        if not _is_damage(error):
            raise
        message = tr("{path} is damaged, cut short or not a workbook. Save it again.", path=path)
        raise UserError(message) from error


def _is_damage(error: BaseException) -> bool:
    # A wrong offset in the archive is a seek that fails. A Rust panic has no class to import.
    is_bad_seek = isinstance(error, OSError) and error.errno in (None, errno.EINVAL)
    return isinstance(error, _DAMAGE) or is_bad_seek or type(error).__name__ == "PanicException"


def _opened(file: IO[bytes], path: Path) -> CalamineWorkbook:
    try:
        return CalamineWorkbook.from_filelike(file)
    except CalamineError:
        # This way trusts the extension, but only it tells a password from damage.
        return CalamineWorkbook.from_path(path)


def _read_looks(path: Path, losses: list[Loss]) -> dict[str, Formatting]:
    """Comes first, so that a workbook that is too large is refused before it is loaded."""
    if not is_zipfile(path):
        return {}
    with ZipFile(path) as archive:
        parts = [part for part in archive.infolist() if not part.is_dir()]
        sizes = [part.file_size for part in parts if not part.filename.startswith(_PICTURES)]
        if sum(sizes) > MAX_UNPACKED_MEGABYTES * 1_000_000:
            message = tr(
                "{path} unpacks to more than {limit} MB. Split it.",
                path=path,
                limit=MAX_UNPACKED_MEGABYTES,
            )
            raise UserError(message)
        if len(sizes) < len(parts):
            losses.append(Loss(path.name, tr("The pictures in a workbook are not imported.")))
        is_xlsx = xlsx.WORKBOOK in archive.namelist()
        if not is_xlsx and ods.has_password(archive):
            raise PasswordError
        looks = xlsx.read_looks(archive) if is_xlsx else ods.read_looks(archive)
    _refuse_too_many_cells(looks)
    return looks


def _look_in_xls(sheet: CalamineSheet, losses: list[Loss]) -> Formatting:
    if any(not isinstance(value, str) for row in sheet.to_python() for value in row):
        reason = tr("An .xls file's numbers lose their format: 25% reads 0.25. Save it as .xlsx.")
        losses.append(Loss(sheet.name, reason))
    return Formatting(merges=sheet.merged_cell_ranges or [])


def _refuse_too_many_cells(looks: dict[str, Formatting]) -> None:
    cells = 0
    for name, look in looks.items():
        if (cells := cells + look.cells) > MAX_CELLS:
            message = tr(
                "The sheet '{name}' reaches row {row:,} and column {column:,}, and a workbook "
                "may span {limit:,} cells. Delete what lies far out, or split it.",
                name=name,
                row=look.height,
                column=look.width,
                limit=MAX_CELLS,
            )
            raise UserError(message)


def _rows(sheet: CalamineSheet, look: Formatting, losses: list[Loss]) -> list[Row]:
    rows = {}
    grid: Sequence[Sequence[object]] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    for row, values in enumerate(grid):
        cells = [
            look.texts.get((row, column)) or _text(value) for column, value in enumerate(values)
        ]
        for error in (value for value in values if isinstance(value, CellError)):
            reason = tr("A cell shows {error}, so it was left empty.", error=error.value)
            losses.append(Loss(row_name(sheet.name, row + 1), reason))
        if filled(cells):
            rows[row] = cells
    reason = tr("A formula has no result yet. Open the workbook and save it.")
    losses += [Loss(row_name(sheet.name, row + 1), reason) for row, _ in sorted(look.uncomputed)]
    _fill_merged_cells(rows, look, max(rows, default=0))
    return [(row + 1, cells) for row, cells in rows.items()]


def _fill_merged_cells(rows: dict[int, list[str]], look: Formatting, last_row: int) -> None:
    """A cell that spans several rows, such as a chapter's name, belongs to each."""
    for (top, column), (bottom, _) in look.merges:
        if top in rows and column < len(rows[top]):
            for row in filter(rows.__contains__, range(top + 1, min(bottom, last_row) + 1)):
                rows[row][column] = rows[top][column]


def _text(value: object) -> str:
    match value:
        case str():
            return value.replace("\r\n", "\n").replace("\r", "\n")
        case bool():
            return str(value).upper()
        case int() | float():
            return general(value)
        case timedelta():
            return shown_date(value / timedelta(days=1), "[h]:mm:ss")
        case CellError():
            return ""
    return str(value)
