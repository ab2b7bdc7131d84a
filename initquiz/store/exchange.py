"""The files through which machines share their logs: one event a line, in JSON.

Each line carries a checksum and stands alone, so whatever happens to the rest of a file, a line
is either read exactly as it was written or not at all.
"""

import os
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from io import TextIOWrapper
from pathlib import Path
from typing import IO

from initquiz import __version__
from initquiz.store.disk import replacing, stamp_of

LONGEST_LINE_BYTES = 100_000

_CHUNK_BYTES = 1 << 20
_OPENING = b'{"crc":"%08x",'
_OPENING_BYTES = len(_OPENING % 0)
_LINE_ENDS = (b"\n", b"\r")
_PADDING = b" \t\r\n\xef\xbb\xbf"  # The last three are a byte order mark.


@dataclass(frozen=True)
class Bookmark:
    """How much of a file has been read or written."""

    stamp: str = ""
    length: int = 0
    crc: int = 0  # Of the bytes from `start` on. It tells a file that grew from an altered one.
    start: int = 0
    has_flaw: bool = False  # Whether the line at `start` is damaged, and so may yet be mended.
    version: str = __version__  # A later release may understand lines that this one skipped.


class EventReader:
    """Reads a file from `bookmark` on, and moves that once it has come to the end."""

    def __init__(self, file: Path, bookmark: Bookmark) -> None:
        self.file = file
        self.bookmark = bookmark
        self.bad_lines = 0

    def objects(self) -> Iterator[bytes]:
        """The JSON of each sound line."""
        # Taken before reading, so that a change in between is noticed next time.
        stamp = stamp_of(self.file)
        with self.file.open("rb") as stream:
            at = self.bookmark if _begins_as_marked(stream, self.bookmark) else Bookmark()
            length, crc, start, has_flaw = at.length, at.crc, at.start, at.has_flaw
            stream.seek(length)
            for line in _lines_of(stream):
                text = line.strip(_PADDING)
                is_sound = text[:_OPENING_BYTES] == _OPENING % zlib.crc32(text[_OPENING_BYTES:])
                has_ended = line.endswith(_LINE_ENDS)
                if is_sound:
                    yield text
                elif has_ended and text:
                    self.bad_lines += 1
                if not has_ended and len(line) < LONGEST_LINE_BYTES:
                    break  # It may be half copied, so it is read again next time.
                # Sound lines are in the log for good, so only the last need be found again.
                if not has_flaw:
                    start, crc, has_flaw = length, 0, not is_sound
                length, crc = length + len(line), zlib.crc32(line, crc)
        self.bookmark = Bookmark(stamp, length, crc, start, has_flaw)


def line_of(json_object: bytes) -> bytes:
    body = json_object[1:]
    return _OPENING % zlib.crc32(body) + body + b"\n"


def is_as_marked(file: Path, bookmark: Bookmark) -> bool:
    """Whether `file` holds just what it held, even if it was touched or copied since."""
    if not file.is_file() or file.stat().st_size != bookmark.length:
        return False
    with file.open("rb") as stream:
        return stamp_of(file) == bookmark.stamp or _begins_as_marked(stream, bookmark)


def extend(file: Path, bookmark: Bookmark, lines: bytes) -> Bookmark:
    """Add to a file that is as marked."""
    with file.open("ab") as stream:
        stream.write(lines)
        stream.flush()
        os.fsync(stream.fileno())
    return Bookmark(stamp_of(file), bookmark.length + len(lines), zlib.crc32(lines, bookmark.crc))


def rewrite(file: Path, lines: bytes) -> Bookmark:
    """Replace `file` in one step."""
    with replacing(file, file.with_name(f".{file.name}.tmp")) as draft:
        bookmark = extend(draft, Bookmark(), lines)
    return replace(bookmark, stamp=stamp_of(file))


def _lines_of(stream: IO[bytes]) -> Iterator[bytes]:
    """Only a text stream knows every kind of line end. In Latin-1, a character is a byte."""
    with TextIOWrapper(stream, "latin-1", newline="") as text:
        while line := text.readline(LONGEST_LINE_BYTES):
            yield line.encode("latin-1")


def _begins_as_marked(stream: IO[bytes], bookmark: Bookmark) -> bool:
    if bookmark.version != __version__:
        return False
    stream.seek(bookmark.start)
    crc, left = 0, bookmark.length - bookmark.start
    while left and (chunk := stream.read(min(left, _CHUNK_BYTES))):
        crc, left = zlib.crc32(chunk, crc), left - len(chunk)
    return (left, crc) == (0, bookmark.crc)
