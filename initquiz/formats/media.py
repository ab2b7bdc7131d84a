"""The pictures and sounds that lie beside a text file."""

from collections.abc import Callable
from mimetypes import guess_type
from pathlib import Path
from typing import IO


def media_file(path: Path, folder: Path) -> Callable[[], IO[bytes]] | None:
    """What opens the file. A stranger's cards get nothing but media from inside `folder`."""
    is_media = (guess_type(path.name)[0] or "").startswith(("image/", "audio/", "video/"))
    try:
        real = path.resolve()
        if not (is_media and real.is_relative_to(folder.resolve()) and real.is_file()):
            return None
    except (OSError, ValueError):
        return None
    return lambda: real.open("rb")
