"""Writes a file that the user named: whole or not at all, and never over someone's work."""

import os
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path

from initquiz.errors import UserError
from initquiz.language import tr
from initquiz.schedule.events import new_id
from initquiz.store.disk import replacing


def require_replaceable(path: Path, is_as_left: Callable[[Path], bool], *, force: bool) -> None:
    """A file is replaced only if it is as the same command left it for the same deck or exam."""
    if is_taken(path) and not force and not is_as_left(path):
        message = tr(
            "{path} exists, and has been edited or holds something else. "
            "Choose another name, or add --force to replace it.",
            path=path,
        )
        raise UserError(message)
    require_writable(path)


def is_taken(path: Path) -> bool:
    with _explaining(path):
        return path.is_file() and path.stat().st_size > 0


def require_writable(path: Path) -> None:
    with _explaining(path):
        if path.is_dir():
            raise UserError(tr("{path} is a folder. Name a file.", path=path))
        if path.exists() and not path.is_file():
            raise UserError(tr("{path} holds something else. Choose another name.", path=path))
        if path.exists() and not os.access(path, os.W_OK):
            raise UserError(tr("{path} is read-only. Choose another name.", path=path))
        tempfile.TemporaryFile(dir=path.resolve().parent).close()


def write_whole(path: Path, content: bytes) -> None:
    with drafting(path) as draft:
        draft.write_bytes(content)


def create_all(texts: Mapping[Path, str]) -> None:
    """Write files that do not exist yet. After a failure, none of them is left."""
    with ExitStack() as undo:
        for path, text in texts.items():
            with _explaining(path):
                path.parent.mkdir(parents=True, exist_ok=True)
                path.touch(exist_ok=False)
                undo.callback(path.unlink)
                path.write_text(text, encoding="utf-8")
        undo.pop_all()


@contextmanager
def drafting(path: Path) -> Iterator[Path]:
    """Gives a file with the same extension, which becomes `path` only once it is whole."""
    target = path.resolve()
    name = f".{new_id()}.part{path.suffix}"
    with _explaining(path), replacing(target, target.with_name(name)) as draft:
        yield draft


@contextmanager
def _explaining(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        message = tr("Cannot write {path}: {reason}.", path=path, reason=error.strerror)
        raise UserError(f"{message} {tr('Choose another place.')}") from None
