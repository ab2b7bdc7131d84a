"""The decks that live in the home. They are the learner's data, which backups and sync carry."""

import os
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from initquiz.deck.files import file_inside

FOLDER = "decks"
DEFAULT_DECK = "my-cards"  # It takes the cards that are added to no other.
RECEIPT_NAME = ".import.json"
ORIGIN_NAME = ".origin.json"
RECORD_NAMES = (RECEIPT_NAME, ORIGIN_NAME)  # The hidden files that go wherever their deck goes.

_LONGEST_SLUG = 40
_DEVICE_NAMES = re.compile(r"con|prn|aux|nul|(?:com|lpt)[0-9]")  # No folder on Windows has one.
_FORBIDDEN = re.compile(r'[<>:"\\|?*\x00-\x1f]' if os.name == "nt" else r"\x00")


def folder_of(home: Path) -> Path:
    return (home / FOLDER).resolve()


def slug(title: str) -> str:
    letters = (c if unicodedata.category(c)[0] in "LMN" else " " for c in title.lower())
    words = "-".join("".join(letters).split())
    return unicodedata.normalize("NFC", words)[:_LONGEST_SLUG].strip("-")


def folder_name(title: str) -> str:
    name = slug(title) or "imported"
    return f"{name}-2" if _DEVICE_NAMES.fullmatch(name) else name


def is_vacant(folder: Path) -> bool:
    if not folder.is_dir():
        return not os.path.lexists(folder)
    return all(path.name.startswith(".") for path in folder.iterdir())


def all_files(home: Path) -> dict[str, Path]:
    """By their names within the folder of decks."""
    return files_in(folder_of(home))


def files_in(folder: Path) -> dict[str, Path]:
    """The regular files inside `folder`, less the hidden ones, by their names within it."""
    return {name: folder / name for name in sorted(_names(folder, ""))} if folder.is_dir() else {}


def can_hold(folder: Path, name: str) -> bool:
    """Whether a file from a backup or another machine may be written under this name."""
    *folders, last = name.split("/")
    is_plain = all(part and not part.startswith(".") for part in folders) and _is_carried(last)
    if not is_plain or _FORBIDDEN.search(name):
        return False
    path = folder / name
    parents = path.parents[: len(folders)]
    return not path.is_dir() and not any(each.is_symlink() or each.is_file() for each in parents)


def _names(folder: Path, prefix: str) -> Iterator[str]:
    for entry in list(os.scandir(folder / prefix)):
        name = prefix + entry.name
        if not _is_carried(entry.name):
            continue
        if entry.is_dir(follow_symlinks=False):
            yield from _names(folder, f"{name}/")
        elif entry.is_file(follow_symlinks=False) or file_inside(folder, name):
            yield name


def _is_carried(name: str) -> bool:
    return name in RECORD_NAMES or name[:1] not in ("", ".")
