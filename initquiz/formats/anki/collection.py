"""The database of a collection, in schema 11 or 18, as plain values."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from initquiz.formats.anki import protobuf

_CLOZE_KIND = 1
_HALF_A_DAY_SECONDS = 12 * 3600


class Template(NamedTuple):
    front: str
    back: str


class NoteType(NamedTuple):
    id: int
    name: str
    is_cloze: bool
    fields: list[str]
    templates: list[Template]
    latex_preamble: str = ""


class AnkiNote(NamedTuple):
    id: int
    guid: str
    note_type: int
    tags: str
    fields: str


class AnkiCard(NamedTuple):
    id: int
    note: int
    deck: int  # Its home, even while it is in a filtered deck.
    ordinal: int  # The index of its template, or its cloze number less one.
    changed_at: int  # In seconds.
    is_new: bool
    is_suspended: bool
    due: int  # A position if it is new; else a time in seconds, or days since the first.
    interval: int  # In days.
    data: str  # JSON with its state in FSRS, or anything else.


class LogRow(msgspec.Struct, frozen=True, order=True, array_like=True):
    at_ms: int
    button: int
    interval: int  # Days, or seconds if it is negative.
    factor: int
    ms: int
    kind: int


_log_rows = msgspec.json.Decoder(list[LogRow], strict=False).decode


def unpacked_log(packed: bytes) -> list[LogRow]:
    return sorted(_log_rows(packed))


def connect(path: Path) -> sqlite3.Connection:
    """Open our own copy of a collection."""
    connection = sqlite3.connect(path, check_same_thread=False)
    connection.text_factory = lambda data: data.decode(errors="replace")
    connection.create_collation("unicase", _compare_folded)
    return connection


def _compare_folded(one: str, other: str) -> int:
    return (one.casefold() > other.casefold()) - (one.casefold() < other.casefold())


class Collection:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._query = connection.execute
        kinds = dict(self._query("SELECT lower(name), type FROM sqlite_master"))
        if "view" in kinds.values():
            raise ValueError("Anki makes no views, and a query of one may never end")
        self._query("PRAGMA temp_store = MEMORY")  # No later query can then find the disk full.
        # The log lies in the order of time, so going through it by card jumps about.
        self._query("PRAGMA cache_size = -48000")
        self._query("BEGIN")  # Or each query would lock and unlock the file.
        row = self._query("SELECT crt, mod, conf, models, decks FROM col").fetchone()
        self._created_at, self.saved_at_ms, settings, note_types, decks = row
        if "notetypes" in kinds:
            self._settings = self._settings_from_table()
            self.note_types = {kind.id: kind for kind in self._note_types_from_tables()}
            names = self._query("SELECT id, name FROM decks").fetchall()
        else:
            self._settings = json.loads(settings or "{}")
            self.note_types = {kind.id: kind for kind in _note_types_from_json(note_types)}
            names = [(key, deck["name"]) for key, deck in json.loads(decks).items()]
        self.decks = {
            int(key): tuple(name.replace("\x1f", "::").split("::")) for key, name in names
        }

    @property
    def has_v1_scheduler(self) -> bool:
        return bool(self._settings.get("schedVer", 1) == 1)

    def first_day(self, day_of: Callable[[int], int]) -> int:
        """The day from which due dates are counted: its date where the collection was made."""
        minutes_west = self._settings.get("creationOffset", self._settings.get("localOffset"))
        if minutes_west is None or self.has_v1_scheduler:
            # The time is the start of that day. Its middle is safe from a few hours' difference.
            return day_of((self._created_at + _HALF_A_DAY_SECONDS) * 1000)
        created = datetime.fromtimestamp(self._created_at, UTC)
        return (created - timedelta(minutes=minutes_west)).toordinal()

    def cards_by_note(self) -> dict[int, list[AnkiCard]]:
        """Every note, even one that has no cards."""
        cards: dict[int, list[AnkiCard]] = {id: [] for (id,) in self._query("SELECT id FROM notes")}
        rows = self._query(
            """SELECT id, nid, CASE WHEN odid THEN odid ELSE did END, CAST(ord AS INT),
                      CAST(mod AS INT), type = 0, queue = -1,
                      CAST(CASE WHEN odid AND odue THEN odue ELSE due END AS INT),
                      CAST(ivl AS INT), CAST(data AS TEXT)
               FROM cards ORDER BY id"""
        )
        for card in map(AnkiCard._make, rows):
            if card.note in cards:
                cards[card.note].append(card)
        return cards

    def notes(self, ids: Sequence[int]) -> Iterator[AnkiNote]:
        """In the order of `ids`."""
        query = """SELECT notes.id, CAST(guid AS TEXT), mid, tags, CAST(flds AS TEXT)
                   FROM json_each(?) AS wanted CROSS JOIN notes ON notes.id = wanted.value"""
        return map(AnkiNote._make, self._query(query, (json.dumps(ids),)))

    def logs_by_card(self) -> dict[int, bytes]:
        """Each is for `unpacked_log`. As objects, a million rows would take far more memory."""
        query = """SELECT cid, CAST(json_group_array(json_array(
                       id, ease, CAST(ivl AS INT), CAST(factor AS INT), CAST(time AS INT), type
                   )) AS BLOB) FROM revlog GROUP BY cid"""
        return dict(self._query(query))

    def _settings_from_table(self) -> dict[str, Any]:
        wanted = "'schedVer', 'creationOffset', 'localOffset'"
        rows = self._query(f"SELECT key, val FROM config WHERE key IN ({wanted})")
        return {key: json.loads(value) for key, value in rows}

    def _note_types_from_tables(self) -> Iterable[NoteType]:
        fields, templates = defaultdict(list), defaultdict(list)
        for owner, name in self._query("SELECT ntid, name FROM fields ORDER BY ntid, ord"):
            fields[owner].append(name)
        for owner, config in self._query("SELECT ntid, config FROM templates ORDER BY ntid, ord"):
            templates[owner].append(Template(protobuf.text(config, 1), protobuf.text(config, 2)))
        for key, name, config in self._query("SELECT id, name, config FROM notetypes"):
            is_cloze = protobuf.number(config, 1) == _CLOZE_KIND
            yield NoteType(
                key, name, is_cloze, fields[key], templates[key], protobuf.text(config, 5)
            )


def _note_types_from_json(text: str) -> Iterable[NoteType]:
    for key, kind in json.loads(text).items():
        fields = [field["name"] for field in kind["flds"]]
        templates = [Template(template["qfmt"], template["afmt"]) for template in kind["tmpls"]]
        is_cloze = kind.get("type") == _CLOZE_KIND
        yield NoteType(
            int(key), kind.get("name", ""), is_cloze, fields, templates, kind.get("latexPre") or ""
        )
