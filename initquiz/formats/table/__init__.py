"""CSV and TSV, from spreadsheets and from Anki."""

from pathlib import Path

from initquiz.formats.format import Format, ReadOptions
from initquiz.formats.table.reading import read
from initquiz.formats.table.rows import DIRECTIVE, likeliest_separator
from initquiz.formats.table.writing import write
from initquiz.formats.text import read_start


def _recognize(path: Path, options: ReadOptions) -> float:
    start = read_start(path, options.encoding)
    if DIRECTIVE.match(start):
        return 1.0
    # Almost any text has commas, so the formats that have a syntax come first.
    _, steadiness = likeliest_separator(start.splitlines(keepends=True))
    return 0.35 * steadiness


FORMAT = Format("csv", (".csv", ".tsv", ".tab", ".txt"), _recognize, read, write)
