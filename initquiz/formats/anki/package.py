"""The zip archive around a collection, in each of its three generations."""

import errno
import json
import lzma
import sqlite3
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import IO
from zipfile import BadZipFile, ZipFile

import zstandard

from initquiz.errors import UserError
from initquiz.formats.anki import protobuf
from initquiz.language import tr

MEGABYTE = 1 << 20
MAX_DATABASE_BYTES = 4096 * MEGABYTE
MAX_MEDIA_FILE_BYTES = 256 * MEGABYTE
MAX_MEDIA_LIST_BYTES = 64 * MEGABYTE
# All that is unpacked may be this many times the size of the package, or else the least.
MAX_RATIO, LEAST_ALLOWANCE_BYTES = 100, 256 * MEGABYTE
SQLITE_HEADER = b"SQLite format 3\0"

_DATABASES = {1: "collection.anki2", 2: "collection.anki21", 3: "collection.anki21b"}
_ZSTD_VERSION = 3
_DAMAGE = (
    *(BadZipFile, EOFError, zlib.error, lzma.LZMAError, zstandard.ZstdError, sqlite3.Error),
    RuntimeError,  # A password, an unknown compression, or JSON that is nested too deeply.
    *(ValueError, LookupError, TypeError, AttributeError, OverflowError),  # Data of a wrong shape.
)


def is_package(path: Path) -> bool:
    try:
        with ZipFile(path) as archive:
            return any(name in _DATABASES.values() for name in archive.namelist())
    except _DAMAGE:
        return False


@contextmanager
def refusing_damage(path: Path, message: str = "") -> Iterator[None]:
    """`message` is for an archive that is not Anki's."""
    try:
        yield
    except (*_DAMAGE, OSError) as error:
        # A wrong offset in the archive is a seek that fails. A full disk is no damage.
        if isinstance(error, OSError) and error.errno not in (None, errno.EINVAL):
            raise
        message = message or tr(
            "{file} is damaged, cut short or not an Anki package. Export it from Anki again.",
            file=path.name,
        )
        raise UserError(message) from error


class Package:
    """Its methods raise what `refusing_damage` turns into a message."""

    def __init__(self, path: Path, archive: ZipFile) -> None:
        self._path, self._archive = path, archive
        self.media_place = path.name
        self._members = set(archive.namelist())
        self._allowance = max(LEAST_ALLOWANCE_BYTES, MAX_RATIO * path.stat().st_size)
        self._version = self._read_version()

    def copy_database(self, target: Path) -> None:
        # The newer generations also hold a collection.anki2, which only says to update Anki.
        chunks = self._chunks(_DATABASES[self._version], MAX_DATABASE_BYTES)
        first = next(chunks, b"")
        if not first.startswith(SQLITE_HEADER):
            raise ValueError("no database")
        with target.open("wb") as file:
            file.write(first)
            file.writelines(chunks)

    def media_members(self) -> dict[str, str]:
        """The member that holds each media file, by the file's name, which may be unsafe."""
        if "media" not in self._members:
            return {}
        listing = b"".join(self._chunks("media", MAX_MEDIA_LIST_BYTES))
        if self._version == _ZSTD_VERSION:
            entries = enumerate(protobuf.repeated(listing, 1))
            names = {str(protobuf.number(e, 255, i)): protobuf.text(e, 1) for i, e in entries}
        else:
            names = json.loads(listing or b"{}")
        return {name: member for member, name in names.items() if member in self._members}

    def media_opener(self, member: str) -> Callable[[], IO[bytes]]:
        return partial(self._open_media, member)

    def _open_media(self, member: str) -> IO[bytes]:
        file = BytesIO()
        with refusing_damage(self._path):
            file.writelines(self._chunks(member, MAX_MEDIA_FILE_BYTES))
        file.seek(0)
        return file

    def _read_version(self) -> int:
        if "meta" not in self._members:
            return max(number for number, name in _DATABASES.items() if name in self._members)
        with self._archive.open("meta") as meta:
            version = protobuf.number(meta.read(1024), 1)
        if version > max(_DATABASES):
            raise UserError(
                tr(
                    "{file} is from a newer Anki than this release can read. "
                    "Export it again with 'Support older Anki versions'.",
                    file=self._path.name,
                )
            )
        return version

    def _chunks(self, member: str, limit_bytes: int) -> Iterator[bytes]:
        limit_bytes = min(limit_bytes, self._allowance)
        size = 0
        if self._archive.getinfo(member).file_size > limit_bytes:
            raise self._too_large(limit_bytes)
        with self._archive.open(member) as file:
            stream = file
            if self._version == _ZSTD_VERSION:
                stream = zstandard.ZstdDecompressor().stream_reader(file, read_across_frames=True)
            # A zstd frame need not state its size, so it is counted as it comes.
            while chunk := stream.read(MEGABYTE):
                size += len(chunk)
                if size > limit_bytes:
                    raise self._too_large(limit_bytes)
                yield chunk
        self._allowance -= size

    def _too_large(self, limit_bytes: int) -> UserError:
        return UserError(
            tr(
                "{file} holds something that unpacks to more than {limit} MB. "
                "Export fewer decks at once, or leave out the media.",
                file=self._path.name,
                limit=limit_bytes // MEGABYTE,
            )
        )
