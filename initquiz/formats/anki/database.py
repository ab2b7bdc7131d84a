"""A new collection in the oldest generation. genanki would hold every note, and add each alone."""

import errno
import json
import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from functools import cache
from itertools import count
from pathlib import Path

import genanki

from initquiz.formats.anki.collection import NoteType
from initquiz.formats.anki.note_types import CLOZE, MASKED, PLAIN, STYLE

_IMAGE_OCCLUSION = 6
_NOTES_AT_ONCE = 2000
_ADD_NOTE = "INSERT INTO notes VALUES (?, ?, ?, ?, -1, ?, ?, ?, 0, 0, '')"
_ADD_CARD = "INSERT INTO cards VALUES (?, ?, ?, ?, ?, -1, 0, 0, ?, 0, 0, 0, 0, 0, 0, 0, 0, '')"


class _OcclusionModel(genanki.Model):  # type: ignore[misc]
    def to_json(self, *arguments: object) -> dict[str, object]:
        """Marked as image occlusion, so that Anki offers its editor for the masks."""
        for tag, field in enumerate(self.fields[:4]):
            field["tag"] = tag
        return {**super().to_json(*arguments), "originalStockKind": _IMAGE_OCCLUSION}


def _model(kind: NoteType) -> genanki.Model:
    templates = [
        {"name": f"Card {number}", "qfmt": template.front, "afmt": template.back}
        for number, template in enumerate(kind.templates, 1)
    ]
    fields = [{"name": name} for name in kind.fields]
    model = _OcclusionModel if kind is MASKED else genanki.Model
    return model(kind.id, kind.name, fields, templates, STYLE, int(kind.is_cloze))


_MODELS = {kind.id: _model(kind) for kind in (PLAIN, CLOZE, MASKED)}


class NewCollection:
    """Its cards are new, and are due in the order in which their notes were added."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        now = time.time()
        self._seconds, self._ids = int(now), count(int(now * 1000))
        self._positions = count(1)
        self._decks: list[genanki.Deck] = []
        self._last_decks: dict[int, int] = {}  # By the id of each note type that is in use.
        self._notes: list[tuple[object, ...]] = []
        self._cards: list[tuple[int, ...]] = []
        genanki.Package([]).write_to_db(connection.cursor(), now, self._ids)

    def add_deck(self, deck_id: int, name: str, description: str) -> None:
        self._decks.append(genanki.Deck(deck_id, name, description))

    def add_note(
        self, deck_id: int, kind: NoteType, guid: str, tags: str, values: Sequence[str]
    ) -> None:
        """`tags` has spaces between them, and `values` one for each of the type's fields."""
        note_id, position, seconds = next(self._ids), next(self._positions), self._seconds
        fields = "\x1f".join(values)
        self._notes.append((note_id, guid, kind.id, seconds, f" {tags} ", fields, values[0]))
        if kind.is_cloze:
            ordinals = _ordinals(kind.id, values)
        else:
            ordinals = _ordinals_if_filled(kind.id, *map(bool, values))
        for ordinal in ordinals:
            self._cards.append((next(self._ids), note_id, deck_id, ordinal, seconds, position))
        self._last_decks[kind.id] = deck_id
        if len(self._notes) == _NOTES_AT_ONCE:
            self._insert()

    def finish(self) -> None:
        self._insert()
        (default,) = self._connection.execute("SELECT decks FROM col").fetchone()
        decks = json.loads(default) | {deck.deck_id: deck.to_json() for deck in self._decks}
        models = {
            kind: _MODELS[kind].to_json(self._seconds, deck)
            for kind, deck in self._last_decks.items()
        }
        self._connection.execute(
            "UPDATE col SET decks = ?, models = ?", (json.dumps(decks), json.dumps(models))
        )
        self._connection.commit()

    def _insert(self) -> None:
        self._connection.executemany(_ADD_NOTE, self._notes)
        self._connection.executemany(_ADD_CARD, self._cards)
        self._notes, self._cards = [], []


@contextmanager
def new_collection(file: Path) -> Iterator[NewCollection]:
    """Raises OSError, as any other file does, if the disk is full."""
    try:
        with closing(sqlite3.connect(file)) as connection:
            # The file is thrown away if anything fails.
            connection.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")
            collection = NewCollection(connection)
            yield collection
            collection.finish()
    except sqlite3.OperationalError as error:
        raise OSError(errno.EIO, str(error)) from error


def _ordinals(kind_id: int, values: Sequence[str]) -> list[int]:
    """Those of the cards that Anki makes of such a note."""
    return [card.ord for card in genanki.Note(_MODELS[kind_id], values).cards]


@cache
def _ordinals_if_filled(kind_id: int, *is_filled: bool) -> list[int]:
    """Without clozes, all that counts is which fields are empty."""
    return _ordinals(kind_id, ["text" * each for each in is_filled])
