"""The text of a bank's file."""

from contextlib import suppress
from pathlib import Path

from initquiz.errors import UserError
from initquiz.formats.text import read_text


def bank_text(path: Path, encoding: str | None) -> str:
    """Moodle's formats are UTF-8, and a guess could take GIFT's many signs for Shift-JIS."""
    if encoding is None:
        with suppress(UserError):
            return read_text(path, "utf-8")
    return read_text(path, encoding)
