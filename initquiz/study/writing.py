"""Writes a file that the user named: whole or not at all, and never over someone else's."""

import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from initquiz.errors import UserError
from initquiz.language import tr
from initquiz.schedule.events import new_id
from initquiz.store.disk import replacing


def require_writable(path: Path, *, may_replace: Callable[[Path], bool]) -> None:
    with _explaining(path):
        if path.is_dir():
            raise UserError(tr("{path} is a folder. Name a file.", path=path))
        if path.exists() and not (path.is_file() and (_is_empty(path) or may_replace(path))):
            raise UserError(tr("{path} holds something else. Choose another name.", path=path))
        if path.exists() and not os.access(path, os.W_OK):
            raise UserError(tr("{path} is read-only. Choose another name.", path=path))
        tempfile.TemporaryFile(dir=path.resolve().parent).close()


def write_whole(path: Path, text: str) -> None:
    with drafting(path) as draft:
        draft.write_bytes(text.encode(errors="replace"))


@contextmanager
def drafting(path: Path) -> Iterator[Path]:
    """Gives a file with the same extension, which becomes `path` only once it is whole."""
    target = path.resolve()
    name = f".{new_id()}.part{path.suffix}"
    with _explaining(path), replacing(target, target.with_name(name)) as draft:
        yield draft


def _is_empty(path: Path) -> bool:
    return path.stat().st_size == 0


@contextmanager
def _explaining(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        message = tr("Cannot write {path}: {reason}.", path=path, reason=error.strerror)
        raise UserError(f"{message} {tr('Choose another place.')}") from None
