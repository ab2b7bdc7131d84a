"""The workbooks of Excel and LibreOffice. Each sheet is read as a table."""

from contextlib import AbstractContextManager
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from initquiz.formats.format import Format, ReadOptions, Source

_COMPOUND_FILE = bytes.fromhex("d0cf11e0a1b11ae1")  # An .xls, or an .xlsx that has a password.
_ODS_TYPE = b"application/vnd.oasis.opendocument.spreadsheet"


def _recognize(path: Path, _options: ReadOptions) -> float:
    with path.open("rb") as file:
        start = file.read(100)
    # OpenDocument puts its type first in the archive, and does not compress it.
    if start.startswith(_COMPOUND_FILE) or (start.startswith(b"PK") and _ODS_TYPE in start):
        return 1.0
    try:
        with ZipFile(path) as archive:
            return float("xl/workbook.xml" in archive.namelist())
    except (BadZipFile, ValueError, NotImplementedError):
        return 0.0


def _read(path: Path, options: ReadOptions) -> AbstractContextManager[Source]:
    from initquiz.formats.workbook.reading import read

    return read(path, options)


FORMAT = Format("workbook", (".xlsx", ".xlsm", ".xls", ".ods"), _recognize, _read)
