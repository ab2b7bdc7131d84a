"""The pictures and sounds of an import. Notes link to each as media/NAME."""

import re
from base64 import b64decode
from collections.abc import Callable, Collection
from functools import partial
from hashlib import sha256
from io import BytesIO
from pathlib import Path
from typing import IO
from urllib.parse import unquote

from initquiz.deck.media import media_inside
from initquiz.language import tr

_MAX_NAME_BYTES = 250
_BARE_NAME = re.compile(r"(?![. ]*$)[^/\\:\x00-\x1f]+")
_EMBEDDED = re.compile(r"""(?<=src=["'])data:image/(\w+)[\w+.-]*;base64,([\w+/=\s]+)(?=["'])""")
_LINK = re.compile(r"\]\(media/([^\s()]+)\)")
_IMAGE = re.compile(rf"!\[([^\[\]]*){_LINK.pattern}")


def is_bare_name(name: str) -> bool:
    """Whether it names a file, and can lead to no other folder."""
    return bool(_BARE_NAME.fullmatch(name)) and len(name.encode()) < _MAX_NAME_BYTES


def media_file(path: Path, folder: Path) -> Callable[[], IO[bytes]] | None:
    """What opens the file. A stranger's cards get nothing but media from inside `folder`."""
    file = media_inside(folder, path.absolute())
    return (lambda: file.open("rb")) if file else None


def lift_images(html: str, media: dict[str, Callable[[], IO[bytes]]]) -> str:
    """`html` with the images that it holds as data: addresses moved to `media`."""

    def lift(match: re.Match[str]) -> str:
        try:
            content = b64decode(match[2])
        except ValueError:
            return match[0]
        name = f"{sha256(content).hexdigest()[:16]}.{match[1].lower()}"
        media[name] = partial(BytesIO, content)
        return name

    return _EMBEDDED.sub(lift, html) if "data:" in html else html


def linked_media(*markdown: str) -> list[str]:
    """The names of the files that these texts link to."""
    return [
        unquote(name) for text in markdown if "](media/" in text for name in _LINK.findall(text)
    ]


def with_images_as_links(markdown: str, names: Collection[str]) -> str:
    """A deck with a missing image fails its check, while a link still says what belongs there."""

    def link(image: re.Match[str]) -> str:
        name = unquote(image[2])
        words = tr("Image: {name}", name=image[1]) if image[1] else tr("Image")
        # A bracket that touches a name is an index, and no link. A gap may end in a name.
        before = markdown[: image.start()][-1:]
        space = " " if before.isalnum() or before == "]" else ""
        return f"{space}[{words}](media/{image[2]})" if name in names else image[0]

    return _IMAGE.sub(link, markdown)
