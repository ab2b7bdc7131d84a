"""Deck Markdown as Moodle's HTML, with the pictures and sounds that it has."""

import re
from collections.abc import Callable, Mapping
from html import escape, unescape
from pathlib import Path
from urllib.parse import quote, unquote

from initquiz.deck.masks import has_masks
from initquiz.deck.media import (
    is_address,
    is_sound_name,
    is_web_address,
    media_inside,
    picture_path,
)
from initquiz.errors import UserError
from initquiz.formats.bank.filters import unfiltered, unfiltered_name, with_backslashes_cut_off
from initquiz.formats.bank.question import Program, Prose
from initquiz.formats.html.markup import unwrapped
from initquiz.formats.stand_ins import MATH_CUT, cleared
from initquiz.language import tr
from initquiz.pictures.picture import Picture
from initquiz.prose.html import to_html
from initquiz.prose.spans import printable
from initquiz.prose.syntax import has_markup

_LINK = re.compile(r'(?<=<a href=")[^"]+(?=")')


class Renderer:
    """Renders the texts of one note, and lists what is lost of it."""

    def __init__(self, folder: Path, program: Program) -> None:
        self.program = program
        self.losses: list[str] = []
        self.figures: dict[str, bytes] = {}
        self._folder = folder

    def lose(self, reason: str) -> None:
        if reason not in self.losses:
            self.losses.append(reason)

    def prose(self, markdown: str) -> Prose:
        return prose_of(markdown, self._folder, self.lose, self.figures)


def prose_of(
    markdown: str, folder: Path, lose: Callable[[str], None], figures: Mapping[str, bytes] = {}
) -> Prose:
    """`folder` is the deck's. `figures` has the pictures that are no file in it, by name."""
    markdown = cleared(markdown, MATH_CUT)
    if "\n" not in markdown and not has_markup(markdown):
        return Prose(unfiltered(escape(printable(markdown), quote=False)))
    files: dict[str, bytes] = {}

    def stored(name: str, content: bytes) -> str:
        name = unfiltered_name(name)
        if files.get(name, content) != content:
            name = f"{len(files)}_{name}"
        files[name] = content
        return f"@@PLUGINFILE@@/{quote(name)}"

    def source(path: str) -> str | None:
        if is_web_address(path):
            return path
        if path in figures:
            files[path] = figures[path]
            return f"@@PLUGINFILE@@/{path}"
        try:
            return stored(*_picture(folder, path))
        except UserError as error:
            lose(str(error))
            return None

    def target(link: re.Match[str]) -> str:
        path = unquote(unescape(link[0]))
        if is_sound_name(path) and (sound := media_inside(folder, path)):
            return stored(sound.name, sound.read_bytes())
        lose(tr("The file '{name}' is not included.", name=path))
        return link[0]

    html = to_html(with_backslashes_cut_off(markdown), image_source=source, math="tex")
    html = _LINK.sub(lambda link: link[0] if is_address(link[0]) else target(link), html)
    return Prose(unfiltered(unwrapped(html)), "html", files)


def _picture(folder: Path, address: str) -> tuple[str, bytes]:
    if has_masks(address):
        from initquiz.pictures.loading import masked_copy

        return masked_copy(Picture(folder, address))
    file = picture_path(folder, address)
    return file.name, file.read_bytes()


def is_plain(markdown: str) -> bool:
    """Whether it is nothing but words, which can be typed or shown in a menu."""
    if not has_markup(markdown):
        return True
    return "![" not in markdown and bool(re.fullmatch("<p>[^<]*</p>", to_html(markdown)))
