"""A deck's pictures as a printed page holds them."""

import base64
from functools import cache
from pathlib import Path

from initquiz.cards.card import Card
from initquiz.deck.masks import has_masks
from initquiz.deck.media import picture_path, picture_type
from initquiz.errors import UserError
from initquiz.formats.figures import FigureFiles
from initquiz.language import tr
from initquiz.pictures.picture import Picture

MAX_PICTURE_MEGABYTES = 20

_UNKNOWN_TO_BROWSERS = ("image/tiff", "image/heic")


class PrintedPictures:
    """Reads each picture once, and notes those that must be left out."""

    def __init__(self) -> None:
        self.troubles: list[str] = []
        self.figures: FigureFiles = {}
        self._sources: dict[tuple[str, str], str | None] = {}
        self._data_url = cache(_data_url)  # Many paths can lead to one file.

    def source(self, card: Card, written: str) -> str | None:
        if written in self.figures:
            return _embedded(self.figures[written])
        where = card.note.place.file, written
        if where not in self._sources:
            try:
                self._sources[where] = self._read(card, written)
            except UserError as error:
                self._sources[where] = None
                remark = tr("Its description is printed instead.")
                self.troubles.append(f"{card.note.place}: {error} {remark}")
        return self._sources[where]

    def _read(self, card: Card, written: str) -> str:
        if not has_masks(written):
            return self._data_url(picture_path(card.deck.folder, written))
        from initquiz.pictures.loading import masked_copy

        _, content = masked_copy(Picture(card.deck.folder, written))
        return _embedded(content)


def _data_url(path: Path) -> str:
    if path.stat().st_size > MAX_PICTURE_MEGABYTES * 1_000_000:
        limit = MAX_PICTURE_MEGABYTES
        raise UserError(tr("'{path}' is larger than {limit} MB.", path=path.name, limit=limit))
    content = path.read_bytes()
    if picture_type(content) in _UNKNOWN_TO_BROWSERS:
        raise UserError(tr("A browser cannot show '{path}'. Save it as PNG.", path=path.name))
    return _embedded(content)


def _embedded(content: bytes) -> str:
    return f"data:{picture_type(content)};base64,{base64.b64encode(content).decode()}"
