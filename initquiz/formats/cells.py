"""Text in a spreadsheet's cell, which must never be taken for a formula."""

import re
from collections.abc import Iterable

_FORMULA = re.compile(r"'*\s*[-=+@＝＋－＠]")


def as_cell(text: str) -> str:
    """`text`, behind an apostrophe if a spreadsheet would compute it."""
    return f"'{text}" if _FORMULA.match(text) else text


def quoted_line(texts: Iterable[str], separator: str) -> str:
    """A row as `csv` writes it with QUOTE_ALL. That looks at each character, and is far slower."""
    cells = [as_cell(text).replace('"', '""') if text else "" for text in texts]
    return '"' + f'"{separator}"'.join(cells) + '"\r\n'


def from_cell(cell: str) -> str:
    """The text that `as_cell` was given."""
    return cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell
