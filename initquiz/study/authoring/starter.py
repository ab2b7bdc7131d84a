"""A new deck, from the shipped one that teaches the format by example."""

import re
from pathlib import Path

from initquiz.deck.files import HEADER_FILE
from initquiz.deck.model import Deck
from initquiz.deck.writer import write_front_matter
from initquiz.errors import UserError
from initquiz.language import tr
from initquiz.locations import DATA
from initquiz.study.output_files import create_all

_NOTES_FILE = "notes.md"


def start_deck(path: Path) -> Path:
    """Write a deck to a file if `path` ends in .md, else to a folder. Return the file of notes."""
    is_file = path.suffix.lower() == ".md"
    is_empty_folder = path.is_dir() and not any(path.iterdir())
    if (path.exists() or path.is_symlink()) and (is_file or not is_empty_folder):
        raise UserError(tr("{path} already exists. Choose another name.", path=path))
    name = path.stem if is_file else path.resolve().name
    # With its id written down, a deck keeps its history when it is renamed.
    deck_id = re.sub(r"\W+", "-", name.lower()).strip("-") or "deck"
    header = write_front_matter(Deck(deck_id, path, title=name, lang="en"))
    notes = (DATA / "starter.md").read_text(encoding="utf-8")
    if is_file:
        create_all({path: f"{header}\n{notes}"})
        return path
    create_all({path / HEADER_FILE: header, path / _NOTES_FILE: notes})
    return path / _NOTES_FILE
