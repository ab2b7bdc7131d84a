"""This machine's copy of a deck: which of its files are shared, and where each one lies."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from initquiz.deck.files import (
    HEADER_FILE,
    file_inside,
    is_markdown,
    read_whole,
    translation_name,
    translations_of,
)
from initquiz.deck.media import is_media_name, media_inside, names_for
from initquiz.errors import ProblemError
from initquiz.store import local
from initquiz.store.contents import chunks_of_file, content_id_of
from initquiz.store.database import Transaction
from initquiz.study.decks import home_decks


@dataclass(frozen=True)
class SyncedFile:
    content: str
    stamp: str  # Empty for a file of the version that is not on this disk.


@dataclass
class Copy:
    """A deck in the home, as the last sync left it."""

    version: str
    files: dict[str, SyncedFile] = field(default_factory=dict)
    is_listed: bool = True
    is_deleted: bool = False


@dataclass
class State:
    folder: str = ""
    copies: dict[str, Copy] = field(default_factory=dict)  # By their paths in the folder of decks.
    given_up: list[str] = field(default_factory=list)  # A version of each deck that must stay away.

    def for_folder(self, folder: str) -> "State":
        """A copy to change."""
        copies = {name: replace(copy) for name, copy in self.copies.items()}
        return State(folder, copies, [*self.given_up])

    def in_use(self) -> dict[str, Copy]:
        return {name: c for name, c in self.copies.items() if c.is_listed and not c.is_deleted}

    def versions(self) -> list[str]:
        """One of each deck that this machine has or had."""
        return [*self.given_up, *(copy.version for copy in self.copies.values())]

    def forget_deleted(self) -> None:
        """So that they are fetched again, unless they were removed from the library."""
        self.copies = {n: c for n, c in self.copies.items() if not (c.is_deleted and c.is_listed)}

    def give_up(self, name: str) -> None:
        if copy := self.copies.pop(name, None):
            self.given_up.append(copy.version)


STATE = local.Value("deck sync", State)

_TRANSLATED_HEADER = re.compile(r"deck\.([\w-]+)\.md")


def name_in(home: Path, path: Path) -> str | None:
    """None for a deck that is not in the home."""
    root, path = home_decks.folder_of(home), path.resolve()
    return path.relative_to(root).as_posix() if root in path.parents else None


def note_new_deck(tx: Transaction, home: Path, path: Path) -> None:
    """An import is about to write a deck, which is no edit or move of one that is gone."""
    if (state := STATE.get(tx)) and (name := name_in(home, path)):
        state.give_up(name)
        for other, copy in state.copies.items():
            copy.is_deleted |= not (home_decks.folder_of(home) / other).exists()
        STATE.put(tx, state)


def candidates_in(deck: Path) -> dict[str, Path]:
    """The files that may be shared, going by their names. A deck of one file goes as a folder."""
    if deck.is_dir():
        # macOS may spell a name in another Unicode form.
        files = {unicodedata.normalize("NFC", n): f for n, f in home_decks.files_in(deck).items()}
        return {name: file for name, file in files.items() if is_shared_name(name)}
    if not deck.is_file():
        return {}
    from initquiz.prose.inspection import media_in

    names = [translation_name(HEADER_FILE, language) for _, language in translations_of(deck)]
    texts = {name: path for name in (HEADER_FILE, *names) if (path := path_for(deck, name))}
    paths = (path for text in texts_of(texts) for path in media_in(text))
    shown = (name for path in paths for name in names_for(path, deck.parent))
    media = (name for name in shown if home_decks.can_hold(deck.parent, name))
    return texts | {name: file for name in media if (file := file_inside(deck.parent, name))}


def path_for(deck: Path, name: str) -> Path | None:
    """Where a file of this name belongs, if the deck can hold it."""
    if not is_shared_name(name):
        return None
    if not deck.is_file():
        return deck / name if home_decks.can_hold(deck, name) else None
    if name == HEADER_FILE:
        return deck
    if translated := _TRANSLATED_HEADER.fullmatch(name):
        return deck.with_name(translation_name(deck.name, translated[1]))
    fits = is_media_name(name) and home_decks.can_hold(deck.parent, name)
    return deck.parent / name if fits else None


def is_shared_name(name: str) -> bool:
    is_unicode = not re.search("[\ud800-\udfff]", name)
    is_text = is_markdown(name) or name in home_decks.RECORD_NAMES
    return is_unicode and (is_text or is_media_name(name))


def is_what_it_claims(name: str, file: Path) -> bool:
    return not is_media_name(name) or media_inside(file.parent, file.name) is not None


def has_content(file: Path, content_id: str) -> bool:
    return content_id_of(chunks_of_file(file)) == content_id


def texts_of(files: Mapping[str, Path]) -> Iterator[str]:
    for name, file in files.items():
        if is_markdown(name):
            with suppress(ProblemError):
                yield read_whole(file, name)
