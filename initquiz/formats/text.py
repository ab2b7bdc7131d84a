"""A text file's bytes as text."""

import codecs
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import islice
from pathlib import Path
from typing import IO

from initquiz.errors import UserError
from initquiz.language import tr
from initquiz.prose.spans import first_words

MAX_MEGABYTES = 200

_START_BYTES = 64_000
_EXCERPT_CHARACTERS = 60
_BYTE_ORDER_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
_FROM_NOT_ASCII = re.compile(rf"{_NOT_ASCII.pattern}.{{0,{_EXCERPT_CHARACTERS}}}")
_SAMPLES = 200

_remarks: ContextVar[list[str]] = ContextVar("remarks")


def read_text(path: Path, encoding: str | None = None) -> str:
    """The file's text, with no byte order mark and with "\\n" for every line end."""
    refuse_if_too_large(path)
    return as_text(path.read_bytes(), path, encoding)


def as_text(data: bytes, path: Path, encoding: str | None = None) -> str:
    """The same for a file that has been read, such as one in an archive."""
    encoding = encoding or _detected(data, path)
    text = _decoded(data, encoding, path)
    if "\0" in text:
        raise UserError(tr("{path} has NUL bytes, so it is damaged or is not text.", path=path))
    is_certain = data.startswith(_BYTE_ORDER_MARKS) or text.encode(errors="replace") == data
    text = _tidied(text)
    if not is_certain:
        _remarks.get([]).append(_about_encoding(path, encoding, text))
    return text


@contextmanager
def remarking_on_encodings(remarks: list[str]) -> Iterator[None]:
    """Meanwhile, `read_text` adds to `remarks` for each file whose encoding may be wrong."""
    token = _remarks.set(remarks)
    try:
        yield
    finally:
        _remarks.reset(token)


def refuse_if_too_large(path: Path) -> None:
    if path.stat().st_size > MAX_MEGABYTES * 1_000_000:
        message = tr("{path} is larger than {limit} MB. Split it.", path=path, limit=MAX_MEGABYTES)
        raise UserError(message)


def read_start(path: Path, encoding: str | None = None) -> str:
    """Enough of the file to tell its format by, or nothing if it is not text."""
    with path.open("rb") as file:
        return start_as_text(file, encoding)


def start_as_text(file: IO[bytes], encoding: str | None = None) -> str:
    data = file.read(_START_BYTES)
    # The marks of a format are ASCII, so only the width of a character matters here.
    try:
        text = data.decode(encoding or json.detect_encoding(data), errors="replace")
    except (LookupError, UnicodeError):
        return ""
    return "" if "\0" in text else _tidied(text)


def excerpt(text: str) -> str:
    return first_words(text, _EXCERPT_CHARACTERS)


def _tidied(text: str) -> str:
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _detected(data: bytes, path: Path) -> str:
    import chardet

    found = chardet.detect(
        data,
        max_bytes=len(data) or 1,  # The first accent may come late in a long list.
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        prefer_superset=True,
        compat_names=False,
    )
    if not found["encoding"]:
        message = tr(
            "{path} is not text, or its encoding is unclear. Name it with --encoding.", path=path
        )
        raise UserError(message)
    return found["encoding"]


def _decoded(data: bytes, encoding: str, path: Path) -> str:
    try:
        return data.decode(encoding)
    except LookupError:
        message = tr("'{name}' is not an encoding. Try utf-8, cp949 or cp932.", name=encoding)
    except UnicodeError:
        message = tr("{path} is not in the encoding {name}.", path=path, name=encoding)
    raise UserError(message)


def _about_encoding(path: Path, encoding: str, text: str) -> str:
    """It shows the line with the most letters that another encoding would change."""
    samples = islice(_FROM_NOT_ASCII.finditer(text), _SAMPLES)
    best = max(samples, key=lambda sample: len(set(_NOT_ASCII.findall(sample[0]))), default=None)
    position = best.start() if best else 0
    line_start = text.rfind("\n", 0, position) + 1
    start = max(line_start, position - _EXCERPT_CHARACTERS // 2)
    words = excerpt(text[start : start + 2 * _EXCERPT_CHARACTERS].partition("\n")[0])
    return tr(
        "{file} was read as {encoding}, in which line {number} says '{text}'. If that is garbled, "
        "name another encoding, as in --encoding cp1250.",
        file=path.name,
        encoding=encoding,
        number=text.count("\n", 0, position) + 1,
        text=words if start == line_start else f"…{words}",
    )
