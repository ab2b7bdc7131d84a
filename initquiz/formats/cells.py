"""Text in a spreadsheet's cell, which must never be taken for a formula."""

import re

_FORMULA = re.compile(r"'*\s*[-=+@＝＋－＠]")


def as_cell(text: str) -> str:
    """`text`, behind an apostrophe if a spreadsheet would compute it."""
    return f"'{text}" if _FORMULA.match(text) else text


def from_cell(cell: str) -> str:
    """The text that `as_cell` was given."""
    return cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell
