"""A collection as Anki keeps it in a profile's folder, where Anki may be at work on it."""

import shutil
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import IO

from initquiz.errors import UserError
from initquiz.formats.anki.package import MAX_DATABASE_BYTES, MEGABYTE, SQLITE_HEADER
from initquiz.formats.media import media_file
from initquiz.language import tr

_SUFFIXES = (".anki2", ".anki21")
# The database, and the two kinds of journal, which hold what it lacks after a crash or while open.
_ENDINGS = ("", "-wal", "-journal")
_ATTEMPTS = 5


def is_collection(path: Path) -> bool:
    if path.suffix.lower() not in _SUFFIXES:
        return False
    with path.open("rb") as file:
        return file.read(len(SQLITE_HEADER)) == SQLITE_HEADER


class Profile:
    """It is read like a `Package`, and nothing in its folder is opened for writing."""

    def __init__(self, path: Path) -> None:
        self._path = path.resolve()
        self._media = self._path.with_suffix(".media")
        self.media_place = self._media.name

    def copy_database(self, target: Path) -> None:
        """Anki locks an open collection against SQLite's readers, so its files are copied."""
        self._require_usable()
        for _ in range(_ATTEMPTS):
            before = self._stamps()
            for ending in _ENDINGS:
                copy = Path(f"{target}{ending}")
                try:
                    shutil.copyfile(f"{self._path}{ending}", copy)
                except FileNotFoundError:
                    copy.unlink(missing_ok=True)
            if self._stamps() == before:
                return
        message = tr("{file} keeps changing. Close Anki, and try again.", file=self._path.name)
        raise UserError(message)

    def media_members(self) -> dict[str, str]:
        files = self._media.iterdir() if self._media.is_dir() else ()
        return {file.name: file.name for file in files}

    def media_opener(self, member: str) -> Callable[[], IO[bytes]] | None:
        return media_file(self._media / member, self._media)

    def _require_usable(self) -> None:
        if self._path.stat().st_size > MAX_DATABASE_BYTES:
            message = tr(
                "{file} is larger than {limit} MB. Export its decks from Anki, a few at a time.",
                file=self._path.name,
                limit=MAX_DATABASE_BYTES // MEGABYTE,
            )
            raise UserError(message)
        # There the database may be one that only says to update Anki, and media has no names.
        if self._path.with_name("media").is_file():
            message = tr(
                "{file} is a part of an unpacked Anki package. Import the package itself.",
                file=self._path.name,
            )
            raise UserError(message)

    def _stamps(self) -> dict[str, tuple[int, int]]:
        stamps = {}
        for ending in _ENDINGS:
            with suppress(FileNotFoundError):
                status = Path(f"{self._path}{ending}").stat()
                stamps[ending] = status.st_size, status.st_mtime_ns
        return stamps
