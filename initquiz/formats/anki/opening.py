"""Opens a package or a profile's collection, through a copy of its database."""

import errno
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

from initquiz.errors import UserError
from initquiz.formats.anki.collection import Collection, connect
from initquiz.formats.anki.package import Package, is_package, refusing_damage
from initquiz.formats.anki.profile import Profile, is_collection
from initquiz.formats.format import ReadOptions
from initquiz.language import tr

Container = Package | Profile

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_NO_ROOM_IN_SQLITE = ("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_CANTOPEN")


def recognize(path: Path, _options: ReadOptions) -> float:
    return float(is_collection(path) or is_package(path))


@contextmanager
def opened(path: Path) -> Iterator[tuple[Container, Collection]]:
    with ExitStack() as stack:
        try:
            folder = Path(stack.enter_context(TemporaryDirectory()))
        except OSError as error:
            raise _no_room(path, error.strerror) from error
        with refusing_damage(path), _needing_room(path, folder.parent):
            container: Container
            if is_collection(path):
                container = Profile(path)
            else:
                container = Package(path, stack.enter_context(ZipFile(path)))
            # SQLite cannot open a database in WAL mode from memory.
            copy = folder / "collection"
            container.copy_database(copy)
            collection = Collection(stack.enter_context(closing(connect(copy))))
        yield container, collection


@contextmanager
def _needing_room(path: Path, folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno not in _NO_ROOM:
            raise
        raise _no_room(path, f"{folder}: {error.strerror}") from error
    except sqlite3.OperationalError as error:
        if not getattr(error, "sqlite_errorname", "").startswith(_NO_ROOM_IN_SQLITE):
            raise
        raise _no_room(path, f"{folder}: {error}") from error


def _no_room(path: Path, reason: str | None) -> UserError:
    return UserError(
        tr(
            "The temporary folder cannot take a copy of {file} ({reason}). "
            "Make room there, or set TMPDIR to another folder.",
            file=path.name,
            reason=reason,
        )
    )
