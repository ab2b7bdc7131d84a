"""Which files a deck may show or play. Every reader and writer of media asks here."""

from mimetypes import guess_type
from pathlib import Path

from initquiz.deck.files import file_inside

_KINDS = ("image/", "audio/", "video/")


def is_media(name: str, start: bytes) -> bool:
    """Whether a file of this name, which starts with these bytes, is a picture or a sound."""
    return (guess_type(name)[0] or "").startswith(_KINDS)


def media_inside(folder: Path, path: str | Path) -> Path | None:
    """The picture or sound at `path` from `folder`, unless it is something else or lies outside."""
    file = file_inside(folder, path)
    return file if file and is_media(Path(path).name, b"") else None


def picture_inside(folder: Path, path: str | Path) -> Path | None:
    is_picture = (guess_type(Path(path).name)[0] or "").startswith("image/")
    return media_inside(folder, path) if is_picture else None
