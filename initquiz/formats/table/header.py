"""Which row of a table is its header: by the user's word, else by its words or what is below."""

from collections.abc import Sequence

from initquiz.errors import UserError
from initquiz.formats.format import ReadOptions
from initquiz.formats.table.columns import holds_numbers, is_number, known_role, plain_name
from initquiz.formats.table.rows import Row, filled
from initquiz.language import tr

_ROWS_ABOVE_A_HEADER = 10


def find_header(rows: Sequence[Row], options: ReadOptions) -> int | None:
    """The header's index among `rows`."""
    if options.header is not None:
        return _index_of(options.header, rows) if options.header else None
    for index, (_, cells) in enumerate(rows[:_ROWS_ABOVE_A_HEADER]):
        if not _are_titles(rows[:index], cells):
            continue
        if wanted := _wanted_names(options.columns, len(cells)):
            if wanted & _names(cells):
                return index
            continue
        below = rows[index + 1 :]
        if below and _lists_languages(cells, below[0][1]):
            return None
        if _has_header_words(cells) or _heads_numbers(cells, below):
            return index
    return None


def _index_of(number: int, rows: Sequence[Row]) -> int:
    index = next((index for index, row in enumerate(rows) if row[0] == number), None)
    if index is None:
        raise UserError(tr("--header names row {number}, which holds no cells.", number=number))
    return index


def _are_titles(rows: Sequence[Row], header: Sequence[str]) -> bool:
    """Whether the rows are no cards. A title with a comma in it may look like one."""
    widths = [len(filled(cells)) for _, cells in rows]
    return sum(width >= len(filled(header)) for width in widths) <= (1 in widths)


def _wanted_names(requested: Sequence[str], width: int) -> set[str]:
    """The headers in entries such as "front=Country". The 3 of "front=3" is none."""
    positions = {str(position) for position in range(1, width + 1)}
    return _names([entry.partition("=")[2] for entry in requested]) - positions


def _has_header_words(cells: Sequence[str]) -> bool:
    names = _names(cells)
    roles = list(filter(None, map(known_role, names)))
    # "word, 단어" is a card, and so is a row that only happens to hold two such words.
    return (len(set(roles)) > 1 or roles.count("language") > 1) and 3 * len(roles) >= len(names)


def _lists_languages(cells: Sequence[str], following: Sequence[str]) -> bool:
    """As "English, 영어" above "Korean, 한국어" does."""
    roles = {known_role(name) for name in _names([*cells, *following])}
    is_repeated = _names(cells) & _names(following)
    return roles == {"language"} and len(filled(cells)) > 1 and not is_repeated


def _heads_numbers(cells: Sequence[str], below: Sequence[Row]) -> bool:
    """Whether it is a full row of words, one of which stands on a column of numbers."""
    if len(below) < 2 or len(filled(cells)) < max(2, len(filled(below[0][1]))):
        return False
    if any(map(is_number, cells)) or _has_header_words(below[0][1]):
        return False
    named = [index for index, cell in enumerate(cells) if cell.strip()]
    # A quiz may well have one answer in words and the rest in numbers.
    columns = named if any(map(known_role, cells)) else named[:1]
    return any(holds_numbers(below, column) for column in columns)


def _names(cells: Sequence[str]) -> set[str]:
    return {plain_name(cell) for cell in cells} - {""}
