"""Small packages written without Anki, in which a test sets every value."""

import json
import sqlite3
from contextlib import closing
from datetime import UTC, date, datetime
from zipfile import ZIP_DEFLATED, ZipFile

from genanki.apkg_schema import APKG_SCHEMA

from initquiz.formats.anki import FORMAT
from initquiz.formats.format import ReadOptions
from initquiz.schedule.days import study_day

CREATED = int(datetime(2024, 1, 1, 4, tzinfo=UTC).timestamp())
FIRST_DAY = date(2024, 1, 1).toordinal()
BASIC = ("{{Front}}", "{{FrontSide}}<hr id=answer>{{Back}}")
OPTIONS = ReadOptions(lambda ms: study_day(datetime.fromtimestamp(ms / 1000, UTC), 4))


def noon_ms(day):
    return (CREATED + day * 86_400 + 8 * 3600) * 1000


def write_package(
    path, fields, templates=(BASIC,), *, cloze=False, cards=({},), log=(), media=None, **collection
):
    """One note. `log` has rows of time, button, interval, factor and type for its first card."""
    model = {
        "name": "Kind",
        "type": int(cloze),
        "flds": [{"name": name} for name in fields],
        "tmpls": [{"qfmt": front, "afmt": back} for front, back in templates],
    }
    decks = {key: {"name": name} for key, name in collection.get("decks", {1: "Default"}).items()}
    settings = collection.get("settings", {"schedVer": 2, "creationOffset": 0})
    with closing(sqlite3.connect(":memory:")) as db:
        db.executescript(APKG_SCHEMA)
        texts = map(json.dumps, [settings, {7: model}, decks])
        row = [collection.get("created", CREATED), *texts]
        db.execute("INSERT INTO col VALUES (1, ?, 0, 0, 11, 0, 0, 0, ?, ?, ?, '{}', '{}')", row)
        row = [collection.get("tags", ""), "\x1f".join(fields.values())]
        db.execute("INSERT INTO notes VALUES (1, 'g#|;', 7, 0, 0, ?, ?, '', 0, 0, '')", row)
        columns = [column[1] for column in db.execute("PRAGMA table_info(cards)")]
        for index, card in enumerate(cards):
            values = {"id": index + 1, "nid": 1, "did": 1, "ord": index, "mod": CREATED} | card
            row = [values.get(column, 0) for column in columns]
            db.execute(f"INSERT INTO cards VALUES ({', '.join('?' * len(row))})", row)
        db.executemany("INSERT INTO revlog VALUES (?, 1, 0, ?, ?, 0, ?, 4000, ?)", log)
        db.commit()
        members = {"collection.anki2": db.serialize()}
    media = media or {}
    members |= {str(index): content for index, content in enumerate(media.values())}
    return write_zip(path, members | {"media": json.dumps(dict(enumerate(media)))})


def write_zip(path, members):
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


def read_package(path):
    """The source, its notes, and what happened to its cards."""
    with FORMAT.read(path, OPTIONS) as source:
        entries = list(source.entries)
        notes = [note for entry in entries for note in entry.notes]
        past = [event for entry in entries for past in entry.pasts for event in past.happenings()]
        source.media = {name: open_().read() for name, open_ in source.media.items()}
    return source, notes, past
