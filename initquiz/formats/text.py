"""A text file's bytes as text."""

import json
import math
from pathlib import Path

from initquiz.errors import UserError
from initquiz.language import tr

MAX_MEGABYTES = 200

_START_BYTES = 64_000
_EXCERPT_CHARACTERS = 60
# What spreadsheets save. Among all encodings, a short list of words is mostly guessed wrong.
_ENCODINGS = [
    *("ascii", "utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32"),
    *("cp949", "cp932", "cp1252", "cp1251", "gb18030"),
]
_MOST_CHAOS = 0.4


def read_text(path: Path, encoding: str | None = None) -> str:
    """The file's text, with no byte order mark and with "\\n" for every line end."""
    if path.stat().st_size > MAX_MEGABYTES * 1_000_000:
        message = tr("{path} is larger than {limit} MB. Split it.", path=path, limit=MAX_MEGABYTES)
        raise UserError(message)
    text = _decoded(path, encoding) if encoding else _detected(path)
    if "\0" in text:
        raise UserError(tr("{path} has NUL bytes, so it is damaged or is not text.", path=path))
    return _tidied(text)


def read_start(path: Path, encoding: str | None = None) -> str:
    """Enough of the file to tell its format by, or nothing if it is not text."""
    with path.open("rb") as file:
        data = file.read(_START_BYTES)
    # The marks of a format are ASCII, so only the width of a character matters here.
    try:
        text = data.decode(encoding or json.detect_encoding(data), errors="replace")
    except (LookupError, UnicodeError):
        return ""
    return "" if "\0" in text else _tidied(text)


def excerpt(text: str) -> str:
    """Its start, on one line."""
    words = " ".join(text.split())
    return words if len(words) <= _EXCERPT_CHARACTERS else f"{words[:_EXCERPT_CHARACTERS]}…"


def _tidied(text: str) -> str:
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _detected(path: Path) -> str:
    from charset_normalizer import from_path

    matches = from_path(path, cp_isolation=_ENCODINGS, threshold=math.inf)
    # Text in another encoding is hardly ever valid UTF-8, however odd a few formulas may look.
    readable = [m for m in matches if {"ascii", "utf_8"} & set(m.could_be_from_charset)]
    readable += [m for m in matches if m.chaos < _MOST_CHAOS]
    if not readable:
        message = tr(
            "{path} is not text, or its encoding is unclear. Name it with --encoding.", path=path
        )
        raise UserError(message)
    return str(readable[0])


def _decoded(path: Path, encoding: str) -> str:
    try:
        return path.read_bytes().decode(encoding)
    except LookupError:
        message = tr("'{name}' is not an encoding. Try utf-8, cp949 or cp932.", name=encoding)
    except UnicodeError:
        message = tr("{path} is not in the encoding {name}.", path=path, name=encoding)
    raise UserError(message)
