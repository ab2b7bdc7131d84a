"""The files through which machines share their logs: one event a line, in JSON.

Each line carries a checksum and stands alone, so whatever happens to the rest of a file, a line
is either read exactly as it was written or not at all.
"""

import json
import os
import re
import zlib
from collections.abc import Iterator
from io import TextIOWrapper
from pathlib import Path
from typing import IO, NamedTuple

from sqlalchemy import bindparam, func, select

from initquiz import __version__
from initquiz.schedule.events import Event
from initquiz.schedule.validity import is_valid
from initquiz.store.database import Transaction, batches
from initquiz.store.disk import replacing
from initquiz.store.log import Advance
from initquiz.store.schema import events

LONGEST_LINE_BYTES = 100_000

_CHUNK_BYTES = 1 << 20
_OPENING = b'{"crc":"%08x",'
_OPENING_BYTES = len(_OPENING % 0)
_ID = re.compile(rb'"id":"([^"]*)"')
_LINE_ENDS = (b"\n", b"\r")
_PADDING = b" \t\r\n\xef\xbb\xbf"  # The last three are a byte order mark.

_KNOWN = select(events.c.id).where(events.c.id.in_(bindparam("ids", expanding=True)))
_BODIES = (
    select(
        func.printf(
            '"at_ms":%d,"id":%s,"action":%s,"day":%d,"kind":%s,"subject":%s,"payload":%s}',
            events.c.at_ms,
            func.json_quote(events.c.id),
            func.json_quote(events.c.action),
            events.c.day,
            func.json_quote(events.c.kind),
            func.json_quote(events.c.subject),
            events.c.payload,
        )
    )
    .where(events.c.number > bindparam("after"))
    .order_by(events.c.number)
)


class Mark(NamedTuple):
    """How much of a file has been read or written."""

    stamp: str = ""  # Changes whenever the file does.
    length: int = 0
    crc: int = 0  # Of the bytes from `start` on. It tells a file that grew from an altered one.
    start: int = 0
    has_flaw: bool = False  # Whether the line at `start` is damaged, and so may yet be mended.
    version: str = __version__  # A later release may understand lines that this one skipped.


def stamp_of(file: Path) -> str:
    status = file.stat()
    return f"{__version__} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def last_number(tx: Transaction) -> int:
    """The number of the latest event to arrive, which is also how many there are."""
    return tx.scalar(select(func.max(events.c.number))) or 0


def last_day(tx: Transaction) -> int:
    """The day of the latest event to arrive, or 0."""
    return tx.scalar(select(events.c.day).order_by(events.c.number.desc()).limit(1)) or 0


class Reading:
    """Reads a file from `mark` on, and moves the mark once it has come to the end."""

    def __init__(self, file: Path, mark: Mark, advance: Advance) -> None:
        self.file = file
        self.mark = mark
        self.bad_lines = 0
        self._advance = advance

    def news(self, tx: Transaction) -> Iterator[Event]:
        """The events that the log lacks. Most lines only echo ours, and are never parsed."""
        for lines in batches(self._lines()):
            ids = [(match := _ID.search(line)) and match[1].decode("latin-1") for line in lines]
            known = set(tx.scalars(_KNOWN, {"ids": ids}))
            for line in (line for line, its in zip(lines, ids, strict=True) if its not in known):
                if event := event_in(line):
                    yield event
                elif line.endswith(_LINE_ENDS) and line.strip():
                    self.bad_lines += 1
            self._advance(sum(map(len, lines)))

    def _lines(self) -> Iterator[bytes]:
        # Taken before reading, so that a change in between is noticed next time.
        stamp = stamp_of(self.file)
        with self.file.open("rb") as stream:
            mark = self.mark if _begins_as_marked(stream, self.mark) else Mark()
            _, length, crc, start, has_flaw, _ = mark
            stream.seek(length)
            self._advance(length)
            for line in _lines_of(stream):
                yield line
                if not line.endswith(_LINE_ENDS) and len(line) < LONGEST_LINE_BYTES:
                    break  # It may be half copied, so it is read again next time.
                # Sound lines are in the log for good, so only the last need be found again.
                if not has_flaw:
                    start, crc, has_flaw = length, 0, not _is_sound(line)
                length, crc = length + len(line), zlib.crc32(line, crc)
        self.mark = Mark(stamp, length, crc, start, has_flaw)


def _lines_of(stream: IO[bytes]) -> Iterator[bytes]:
    """Only a text stream knows every kind of line end. In Latin-1, a character is a byte."""
    with TextIOWrapper(stream, "latin-1", newline="") as text:
        while line := text.readline(LONGEST_LINE_BYTES):
            yield line.encode("latin-1")


def _is_sound(line: bytes) -> bool:
    line = line.strip(_PADDING)
    return line[:_OPENING_BYTES] == _OPENING % zlib.crc32(line[_OPENING_BYTES:])


def event_in(line: bytes) -> Event | None:
    if not _is_sound(line):
        return None
    try:
        fields = json.loads(line.strip(_PADDING).decode())
        event = Event._make(map(fields.get, Event._fields))
    except (ValueError, RecursionError):
        return None
    return event if is_valid(event) else None


def is_as_marked(file: Path, mark: Mark) -> bool:
    """Whether `file` holds just what it held, even if it was touched or copied since."""
    if not file.is_file() or file.stat().st_size != mark.length:
        return False
    with file.open("rb") as stream:
        return stamp_of(file) == mark.stamp or _begins_as_marked(stream, mark)


def extend(tx: Transaction, file: Path, mark: Mark, after: int, advance: Advance) -> Mark:
    """Add the events numbered above `after` to a file that is as marked."""
    length, crc = mark.length, mark.crc
    with file.open("ab") as stream, tx.execute(_BODIES, {"after": after}) as rows:
        for texts in rows.scalars().partitions(2000):
            bodies = (text.encode() for text in texts)
            lines = b"".join(_OPENING % zlib.crc32(body) + body + b"\n" for body in bodies)
            stream.write(lines)
            length, crc = length + len(lines), zlib.crc32(lines, crc)
            advance(len(texts))
        stream.flush()
        os.fsync(stream.fileno())
    return Mark(stamp_of(file), length, crc)


def rewrite(tx: Transaction, file: Path, advance: Advance) -> Mark:
    """Replace `file`, in one step, with the whole log."""
    with replacing(file, file.with_name(f".{file.name}.tmp")) as draft:
        mark = extend(tx, draft, Mark(), 0, advance)
    return mark._replace(stamp=stamp_of(file))


def _begins_as_marked(stream: IO[bytes], mark: Mark) -> bool:
    if mark.version != __version__:
        return False
    stream.seek(mark.start)
    crc, left = 0, mark.length - mark.start
    while left and (chunk := stream.read(min(left, _CHUNK_BYTES))):
        crc, left = zlib.crc32(chunk, crc), left - len(chunk)
    return (left, crc) == (0, mark.crc)
