"""Which files a deck needs. Whatever else lies beside them is neither packed nor taken in."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from initquiz.deck.files import (
    HEADER_FILE,
    deck_files,
    file_inside,
    read_whole,
    split_front_matter,
    translation_name,
    translations_of,
)
from initquiz.deck.media import media_inside, names_for
from initquiz.deck.pieces import pieces_of, with_deck_id
from initquiz.formats.format import Loss
from initquiz.formats.markdown_files import left_out
from initquiz.language import tr
from initquiz.prose.inspection import media_in

PLACEHOLDER = "@{}"

_ANY_PLACEHOLDER = re.compile(r"@\{[^{}]*\}")
_WORD = re.compile(r"[^\W\d_]+")


class Edition(NamedTuple):
    """One version of a deck, as a folder holds it. Its files go by their names within that."""

    texts: dict[str, str]
    media: dict[str, Path]
    losses: list[Loss]

    @property
    def declared_id(self) -> str:
        return split_front_matter(self.texts.get(HEADER_FILE, "")).front_matter.get("deck", "")

    def with_id(self, deck_id: str) -> "Edition":
        """So that the id no longer hangs on the name of a file or a folder."""
        if deck_id == self.declared_id:
            return self
        header = with_deck_id(self.texts.get(HEADER_FILE, ""), deck_id)
        return self._replace(texts={**self.texts, HEADER_FILE: header})


class Link(NamedTuple):
    """To a picture or a sound."""

    file: str
    path: str  # It may hold a PLACEHOLDER.
    source: str  # Of the note or the lesson that has it.


def edition_at(deck: Path) -> Edition:
    """A deck of one file becomes a folder's `deck.md`."""
    is_folder = deck.is_dir()
    folder = deck if is_folder else deck.parent
    names = {name: name if is_folder else HEADER_FILE for name in deck_files(deck)}
    for source, language in translations_of(deck):
        names[translation_name(source, language)] = translation_name(names[source], language)
    texts = {
        name: read_whole(folder / name, name)
        for name in names
        if folder / name == deck or _is_plainly_inside(folder, name)
    }
    losses = [left_out(name) for name in names if name not in texts]
    media: dict[str, Path] = {}
    for link in links_in(texts.items()):
        found = {name: folder / name for name in _names_for(link, folder)}
        media |= found
        if not found:
            losses.append(
                Loss(link.file, tr("The media file {name} was not found.", name=link.path))
            )
    return Edition({names[name]: text for name, text in texts.items()}, media, losses)


def links_in(texts: Iterable[tuple[str, str]]) -> Iterator[Link]:
    for name, text in texts:
        # Most notes have none, and parsing Markdown is slow.
        sources = (piece.block.source for piece in pieces_of(text).pieces) if "](" in text else ()
        for source in (each for each in sources if "](" in each):
            for path in media_in(_ANY_PLACEHOLDER.sub(PLACEHOLDER, source)):
                yield Link(name, posixpath.normpath(path), source)


def is_plain_name(name: str) -> bool:
    """Whether it stays inside its folder, and leads through nothing hidden."""
    return all(part and not part.startswith(".") for part in re.split(r"[/\\]", name))


def _names_for(link: Link, folder: Path) -> list[str]:
    names = names_for(link.path, folder) if is_plain_name(link.path) else []
    if PLACEHOLDER in link.path:
        # A placeholder stands for numbers or for the note's own words, and not for any neighbour.
        words = sorted(set(_WORD.findall(link.source)), key=len, reverse=True)
        known = re.compile("|".join(words))
        names = [name for name in names if not _WORD.search(known.sub("", name))]
    return [n for n in names if _is_plainly_inside(folder, n) and media_inside(folder, n)]


def _is_plainly_inside(folder: Path, name: str) -> bool:
    file = file_inside(folder, name)
    return bool(file and is_plain_name(file.relative_to(folder.resolve()).as_posix()))
