"""A delimited text as rows of cells, with the `#key:value` lines that Anki puts above them."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from io import StringIO
from itertools import islice
from typing import NamedTuple

from initquiz.errors import UserError
from initquiz.formats.format import Loss, line_name
from initquiz.language import tr

DIRECTIVE = re.compile(
    r"""[ "]*(?:\#\s*(separator|html|markdown|tags|columns|notetype|deck|if\ matches|match\ scope
                   |(?:notetype|deck|tags|guid)\ column)\s*:|(sep)=)(.*)""",
    re.IGNORECASE | re.VERBOSE,
)

# In the order of how seldom they occur in ordinary text.
SEPARATORS = {"tab": "\t", "pipe": "|", "semicolon": ";", "comma": ","}
_ON_REQUEST = {"colon": ":", "space": " "}
_EMPTY_OR_RULE = re.compile(r"\s*+(?::?---[\s:-]*)?")  # A Markdown table has one under its header.
_FENCE = re.compile(r"```\w*\s*")  # Round a table that was copied from a chat or a page.
_PADDING = ',;\t" '
_SAMPLE_ROWS, _SAMPLE_LINES = 200, 2000
_REREADINGS = 10  # Each unclosed quotation mark may cost a reading of the rest of the file.
_MAX_CELL_CHARACTERS = 2**31 - 1  # A long note is refused whole, and not cut into rows.

Row = tuple[int, list[str]]  # Its first line's number, and its cells.


class Table(NamedTuple):
    directives: dict[str, str]
    separator: str
    rows: list[Row]  # Without the empty ones and the comments.
    place: Callable[[int], str]  # What a message calls the row of this number.

    @property
    def title(self) -> str:
        return self.directives.get("deck", "").replace("::", " / ")

    @property
    def declared_header(self) -> list[str]:
        names = self.directives.get("columns", "")
        return [name.strip('"') for name in names.split(self.separator)] if names else []


def filled(cells: Iterable[str]) -> list[str]:
    return list(filter(str.strip, cells))


def read_table(text: str, losses: list[Loss]) -> Table:
    csv.field_size_limit(_MAX_CELL_CHARACTERS)
    lines = StringIO(text).readlines()
    directives, start = _directives(lines)
    separator, steadiness = likeliest_separator(lines[start:] if start else lines)
    named = _named_separator(directives.get("separator") or directives.get("sep", ""))
    # A spreadsheet may have saved the file with another separator than the one that it names.
    if named and (steadiness < 0.9 or any(named in line for line in lines[start : start + 1])):
        separator = named
    # A spreadsheet drops the quotes that set a first cell such as "#include" apart.
    is_from_anki = bool(directives.keys() - {"sep"}) and "markdown" not in directives
    rows = _rows(lines, start, separator, losses, is_from_anki=is_from_anki)
    return Table(directives, separator, list(rows), line_name)


def table_of_cells(rows: Sequence[Row], place: Callable[[int], str]) -> Table:
    """A sheet has directives if it was a text file once."""
    directives, start = _directives("\t".join(cells) for _, cells in rows)
    return Table(directives, "\t", list(rows[start:]), place)


def likeliest_separator(lines: Sequence[str]) -> tuple[str, float]:
    """The separator that gives the steadiest number of columns, and how steady, from 0 to 1."""
    scores = {separator: _steadiness(lines, separator) for separator in SEPARATORS.values()}
    best = max(scores, key=scores.__getitem__)
    return best, scores[best]


def _steadiness(lines: Sequence[str], separator: str) -> float:
    sample = _rows(lines[:_SAMPLE_LINES], 0, separator, [])
    rows = [cells for _, cells in islice(sample, _SAMPLE_ROWS)]
    widths = Counter(len(cells) for cells in rows if len(cells) > 1)
    if not widths:
        return 0.0
    # With the wrong separator, the quotes round a cell end up inside another.
    torn = sum(any(cell.count('"') % 2 for cell in cells) for cells in rows)
    return (2 * widths.total() + max(widths.values()) - torn / 2) / (3 * len(rows))


def _directives(lines: Iterable[str]) -> tuple[dict[str, str], int]:
    """The directives at the top, and the index of the line after the last."""
    directives, end = {}, 0
    for index, line in enumerate(lines):
        if match := DIRECTIVE.match(line):
            key = (match[1] or match[2]).lower()
            is_verbatim = key in ("separator", "sep", "columns")
            directives[key], end = match[3] if is_verbatim else match[3].strip(_PADDING), index + 1
        elif index == 0 and line.startswith("tags:"):
            directives["tags"], end = line.removeprefix("tags:").strip(), 1
        elif line.strip(_PADDING + "\n") and not line.startswith("#"):
            break
    return directives, end


def _named_separator(value: str) -> str:
    name = value.strip(_PADDING + "|").lower()
    if len(name) > 1:
        return (SEPARATORS | _ON_REQUEST).get(name, "")
    return (name or value.strip(" ")[:1] or value[:1]).strip('"')


def _rows(
    lines: Sequence[str],
    start: int,
    separator: str,
    losses: list[Loss],
    *,
    is_from_anki: bool = False,
) -> Iterator[Row]:
    for index, cells in _records(lines, start, separator, losses):
        if lines[index].startswith("#"):
            is_a_remark = not any(cells[1:])
            if is_from_anki or is_a_remark or (cells[0].startswith("# ") and index == start):
                if not is_a_remark:
                    reason = tr("It starts with '#', so it was taken for a comment.")
                    losses.append(Loss(line_name(index + 1), reason))
                continue
        if len(cells) == 1 and _FENCE.fullmatch(cells[0]):
            continue
        if cells[0].strip() or not _EMPTY_OR_RULE.fullmatch("".join(cells)):
            yield index + 1, cells


def _records(
    lines: Sequence[str], index: int, separator: str, losses: list[Loss]
) -> Iterator[tuple[int, list[str]]]:
    patience = _REREADINGS * len(lines) + _SAMPLE_ROWS * _SAMPLE_LINES
    dialect = csv.reader((), delimiter=separator, skipinitialspace=True, strict=True).dialect
    while index < len(lines):
        line = lines[index]
        cells, length = line.rstrip("\n").split(separator), 1
        if '"' in line:
            reader = csv.reader(map(lines.__getitem__, range(index, len(lines))), dialect)
            try:
                cells, length = next(reader), reader.line_num
            except csv.Error:
                if (patience := patience - reader.line_num) < 0:
                    message = tr(
                        "The quotation marks in this table do not pair up, as in line {number}.",
                        number=index + 1,
                    )
                    raise UserError(message) from None
                # A lenient reader would drop the marks, or run on to the end of the file.
                if line.count('"') % 2:
                    reason = tr("A quotation mark is never closed, so it was read as text.")
                    losses.append(Loss(line_name(index + 1), reason))
        yield index, cells
        index += length
