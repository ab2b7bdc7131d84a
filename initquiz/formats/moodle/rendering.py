"""Deck Markdown as Moodle's HTML, with the images that it shows."""

import re
from collections.abc import Callable
from html import escape
from pathlib import Path
from urllib.parse import quote

from initquiz.deck.media import picture_inside
from initquiz.formats.markup import unwrapped
from initquiz.formats.moodle.question import Prose
from initquiz.language import tr
from initquiz.prose.html import to_html
from initquiz.prose.spans import printable
from initquiz.prose.syntax import has_markup


def prose_of(markdown: str, folder: Path, lose: Callable[[str], None]) -> Prose:
    """`folder` is the deck's."""
    if "\n" not in markdown and not has_markup(markdown):
        return Prose(escape(printable(markdown), quote=False))
    files: dict[str, bytes] = {}

    def source(path: str) -> str | None:
        if re.match("https?://", path):
            return path
        image = picture_inside(folder, path)
        if image is None:
            lose(tr("'{path}' is not a picture in the deck's folder.", path=path))
            return None
        name, content = image.name, image.read_bytes()
        if files.get(name, content) != content:
            name = f"{len(files)}-{name}"
        files[name] = content
        return f"@@PLUGINFILE@@/{quote(name)}"

    html = to_html(markdown, image_source=source, math="tex")
    html = html.replace("$", "&#36;")  # Math has its brackets by now, so these are text.
    return Prose(unwrapped(html), "html", files)


def is_plain(markdown: str) -> bool:
    """Whether it is nothing but words, which can be typed or shown in a menu."""
    if not has_markup(markdown):
        return True
    return "![" not in markdown and bool(re.fullmatch("<p>[^<]*</p>", to_html(markdown)))
