"""Files that survive a crash or a power cut, and telling that one has changed."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from initquiz import __version__


def stamp_of(path: Path) -> str:
    """Changes whenever the file does, and with each release, which may read it otherwise."""
    try:
        status = path.stat()
    except OSError:
        return ""
    return f"{__version__} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def flush(file: Path) -> None:
    """Wait until the file is on the disk."""
    with file.open("rb+") as stream:
        os.fsync(stream.fileno())


@contextmanager
def replacing(file: Path, draft: Path) -> Iterator[Path]:
    """Gives `draft` to write to, which becomes `file` in one step once it is whole."""
    draft.unlink(missing_ok=True)
    try:
        yield draft
        flush(draft)
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)
