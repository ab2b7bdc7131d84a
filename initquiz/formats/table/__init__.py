"""CSV and TSV, from spreadsheets and from Anki."""

from contextlib import AbstractContextManager
from pathlib import Path

from initquiz.formats.format import Format, ReadOptions, Source
from initquiz.formats.table.rows import DIRECTIVE, likeliest_separator
from initquiz.formats.table.writing import write
from initquiz.formats.text import read_start


def _recognize(path: Path, options: ReadOptions) -> float:
    start = read_start(path, options.encoding)
    if DIRECTIVE.match(start):
        return 1.0
    _, steadiness = likeliest_separator(start.splitlines(keepends=True))
    # Almost any text has commas, so under another name the formats that have a syntax come first.
    return steadiness * (0.7 if path.suffix.lower() in (".csv", ".tsv") else 0.35)


def _read(path: Path, options: ReadOptions) -> AbstractContextManager[Source]:
    from initquiz.formats.table.reading import read

    return read(path, options)


FORMAT = Format("csv", (".csv", ".tsv", ".tab", ".txt"), _recognize, _read, write)
