"""This machine's copy of a deck: which of its files are shared, and where each one lies."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote

from initquiz.deck.files import HEADER_FILE, file_inside, translation_name, translations_of
from initquiz.deck.media import is_media_name, media_inside
from initquiz.store import local
from initquiz.store.database import Transaction
from initquiz.study import home_decks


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

    def give_up(self, name: str) -> None:
        if copy := self.copies.pop(name, None):
            self.given_up.append(copy.version)


STATE = local.Value("deck sync", State)

_TRANSLATED_HEADER = re.compile(r"deck\.([\w-]+)\.md")


def name_in(home: Path, path: Path) -> str | None:
    """None for a deck that is not in the home."""
    root = home_decks.folder_of(home)
    return path.relative_to(root).as_posix() if root in path.parents else None


def note_new_deck(tx: Transaction, home: Path, path: Path) -> None:
    """What is at `path` from now on is no edit of the deck that was there."""
    if (state := STATE.get(tx)) and (name := name_in(home, path)):
        state.give_up(name)
        STATE.put(tx, state)


def candidates_in(deck: Path) -> dict[str, Path]:
    """The files that may be shared, going by their names. A deck of one file goes as a folder."""
    if deck.is_dir():
        return {name: f for name, f in home_decks.files_in(deck).items() if is_shared_name(name)}
    if not deck.is_file():
        return {}
    from initquiz.prose.inspection import images

    names = [translation_name(HEADER_FILE, language) for _, language in translations_of(deck)]
    texts = {name: path for name in (HEADER_FILE, *names) if (path := path_for(deck, name))}
    shown = (i.path for path in texts.values() for i in images(path.read_text("utf-8", "replace")))
    pictures = (name for name in shown if home_decks.can_hold(deck.parent, name))
    return texts | {name: file for name in pictures if (file := file_inside(deck.parent, name))}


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
    is_text = name.lower().endswith(".md") or name == home_decks.RECEIPT_NAME
    return is_unicode and (is_text or is_media_name(name))


def is_what_it_claims(name: str, file: Path) -> bool:
    return not is_media_name(name) or media_inside(file.parent, file.name) is not None


def still_linked(names: list[str], files: Mapping[str, Path]) -> list[str]:
    """Those of these pictures and sounds that a note mentions."""
    if not names:
        return []
    texts = (f.read_text("utf-8", "replace") for n, f in files.items() if n.lower().endswith(".md"))
    text = unicodedata.normalize("NFC", unquote("\n".join(texts)))
    return [name for name in names if unicodedata.normalize("NFC", name) in text]
