"""The text of a bank's file."""

import json
from contextlib import suppress
from pathlib import Path

from initquiz.errors import UserError
from initquiz.formats.text import read_text

_HEAD_BYTES = 65_536


def bank_text(path: Path, encoding: str | None) -> str:
    """Moodle's formats are UTF-8, and a guess could take GIFT's many signs for Shift-JIS."""
    if encoding is None:
        with suppress(UserError):
            return read_text(path, "utf-8")
    return read_text(path, encoding)


def head_of(path: Path) -> str:
    """Enough of any file to know its format by. Letters beyond ASCII may be wrong."""
    with path.open("rb") as file:
        head = file.read(_HEAD_BYTES)
    text = head.decode(json.detect_encoding(head), errors="replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")
