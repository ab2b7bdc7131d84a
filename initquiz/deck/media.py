"""Which files a deck may show or play. Every reader and writer of media asks here."""

import glob
import re
from collections.abc import Iterable
from pathlib import Path, PurePath
from urllib.parse import unquote

from initquiz.deck.files import file_inside, normalized, start_of
from initquiz.errors import UserError
from initquiz.language import tr

START_BYTES = 4096
SOUND_SIGN = "♪"  # The words of a link to a sound that has none of its own.

# By suffix. Python's own table differs from one machine to the next.
_PICTURES = {
    **dict.fromkeys((".png", ".apng"), "image/png"),
    **dict.fromkeys((".jpg", ".jpeg", ".jpe", ".jfif"), "image/jpeg"),
    **dict.fromkeys((".tif", ".tiff"), "image/tiff"),
    ".gif": "image/gif",
    ".webp": "image/webp",
    ".avif": "image/avif",
    ".heic": "image/heic",
    ".bmp": "image/bmp",
    ".ico": "image/x-icon",
    ".svg": "image/svg+xml",
}
_SOUNDS = {
    *(".mp3", ".mp2", ".aac", ".m4a", ".wav", ".flac", ".aif", ".aiff", ".wma", ".amr", ".mid"),
    *(".ogg", ".oga", ".opus", ".spx", ".ogv", ".ogx", ".webm", ".weba", ".mkv", ".mka"),
    *(".mp4", ".m4v", ".mov", ".3gp", ".avi", ".mpg", ".mpeg", ".flv", ".wmv"),
}

# puremagic knows only some of the ways in which these three start.
_SVG = re.compile(rb"(?>[\s\x80-\xff]|<\?.*?\?>|<!--.*?-->)*+<(!DOCTYPE\s+|\w+:)?svg\b", re.DOTALL)
_MP3 = re.compile(rb"\0*\xff[\xe2-\xe5\xf2-\xf5\xfa-\xfd]")
_MP4 = re.compile(rb"\0\0..ftyp", re.DOTALL)

_ADDRESS = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:|//")
_WEB_ADDRESS = re.compile("(?:https?:)?//", re.IGNORECASE)


def is_address(target: str) -> bool:
    """Whether a link or an image names anything but a file, as one with `mailto:` does."""
    return bool(_ADDRESS.match(target))


def is_web_address(target: str) -> bool:
    return bool(_WEB_ADDRESS.match(target))


def is_media(name: str, start: bytes) -> bool:
    """Whether a file of this name, which starts with these bytes, is a picture or a sound."""
    return is_media_name(name) and bool(picture_type(start) or _formats(start) & _SOUNDS)


def is_media_name(name: str) -> bool:
    return _suffix(name) in _PICTURES or is_sound_name(name)


def is_sound_name(name: str) -> bool:
    return _suffix(name) in _SOUNDS


def picture_type(start: bytes) -> str | None:
    """The media type of a picture that starts with these bytes, whatever its name claims."""
    formats = _formats(start)
    return next((kind for suffix, kind in _PICTURES.items() if suffix in formats), None)


def is_svg(start: bytes) -> bool:
    return bool(_SVG.match(start.replace(b"\0", b"")))  # UTF-16 has a zero in each letter.


def media_inside(folder: Path, path: str | Path) -> Path | None:
    """The picture or sound at `path` from `folder`, unless it is something else or lies outside."""
    file = file_inside(folder, path)
    # By the name that a link leads to, since that decides which program opens it.
    return file if file and is_media(file.name, start_of(file, START_BYTES)) else None


def picture_inside(folder: Path, path: str | Path) -> Path | None:
    file = file_inside(folder, path)
    is_picture = (
        file and _suffix(file.name) in _PICTURES and picture_type(start_of(file, START_BYTES))
    )
    return file if is_picture else None


def sound_inside(folder: Path, path: str) -> Path | None:
    """A deck can name no other sort of file, and none outside its folder."""
    file = media_inside(folder, path)
    return file if file and is_sound_name(file.name) else None


def picture_path(folder: Path, written: str) -> Path:
    """The picture that a note shows. A deck can name no other sort of file, and none outside it."""
    path = picture_inside(folder, written)
    if path is None:
        raise UserError(tr("'{path}' is not a picture in the deck's folder.", path=written))
    return path


def mentioned(names: Iterable[str], texts: Iterable[str]) -> list[str]:
    """Those of these pictures and sounds that some text names, as a link to one does."""
    media = list(filter(is_media_name, names))
    text = normalized(unquote("\n".join(texts))) if media else ""
    return [name for name in media if normalized(name) in text]


def _suffix(name: str) -> str:
    return PurePath(name).suffix.lower()


def _formats(content: bytes) -> set[str]:
    """The suffixes of the formats that start like this."""
    import puremagic

    start = content[:START_BYTES]
    if is_svg(start):
        return {".svg"}
    if b"\0" not in start:
        return set()  # Text, though it may start with a signature such as "BM".
    found = {suffix for suffix, form in ((".mp3", _MP3), (".mp4", _MP4)) if form.match(start)}
    try:
        matches = puremagic.magic_string(start)
    except puremagic.PureError:
        return found
    # The file's end is not here to match, and RIFF alone is only a wrapper.
    return found | {m.extension for m in matches if m.offset >= 0 and m.byte_match != b"RIFF"}


def names_for(path: str, folder: Path) -> list[str]:
    """A path with a placeholder in it stands for each picture or sound that it can name."""
    if "@{" not in path:
        return [path]
    pattern = "*".join(map(glob.escape, re.split(r"(?:@\{[^{}]*\})+", path)))
    names = glob.iglob(pattern, root_dir=folder)  # noqa: PTH207 (Path.glob refuses some patterns)
    return [Path(name).as_posix() for name in names if media_inside(folder, name)]
