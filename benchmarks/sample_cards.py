"""Short plain cards in three languages, as a table and as an Anki package with its history."""

import csv
import random
import sqlite3
import sys
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import genanki

VOCABULARIES = (
    ("weight gradient layer variance tanh relu bias matrix signal depth norm loss", " "),
    ("가중치 기울기 분산 신경망 활성화 함수 손실 학습률", " "),
    ("重み 勾配 分散 活性化関数 損失 学習率 行列 深層", "の"),
)
REVIEWS_PER_CARD = 10
DAY_MS = 86_400_000
FIRST_REVIEW_MS = 1_600_000_000_000


def rows(count: int) -> Iterator[tuple[str, str]]:
    rng = random.Random(0)
    for number in range(count):
        vocabulary, space = VOCABULARIES[number % len(VOCABULARIES)]
        front, back = (space.join(rng.choices(vocabulary.split(), k=k)) for k in (10, 20))
        yield f"Q{number} {front}", f"A{number} {back}"


def write_table(path: Path, count: int) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        file.write("#separator:Comma\n")
        csv.writer(file).writerows(rows(count))


def write_package(path: Path, count: int) -> None:
    deck = genanki.Deck(2, "Large")
    for number, fields in enumerate(rows(count)):
        deck.add_note(genanki.Note(genanki.BASIC_MODEL, list(fields), guid=str(number)))
    collection = path.with_suffix(".anki2")
    with closing(sqlite3.connect(collection)) as db, db:
        genanki.Package(deck).write_to_db(db.cursor(), time.time(), iter(range(1, sys.maxsize)))
        db.execute("UPDATE cards SET type = 2, queue = 2, ivl = 20, due = 4500 + id % 90")
        cards = [card for (card,) in db.execute("SELECT id FROM cards")]
        db.executemany(
            "INSERT OR IGNORE INTO revlog VALUES (?, ?, 0, ?, ?, 0, 2500, ?, 1)", log(cards)
        )
    with ZipFile(path, "w", ZIP_DEFLATED, compresslevel=1) as package:
        package.write(collection, "collection.anki2")
        package.writestr("media", "{}")


def log(cards: list[int]) -> Iterator[tuple[int, ...]]:
    """Each card has a past of its own, so that no cache can flatter the replay."""
    rng = random.Random(0)
    for number, card in enumerate(cards):
        day, interval = rng.randrange(1000), 1
        for _ in range(REVIEWS_PER_CARD):
            button = rng.choices((1, 2, 3, 4), (10, 10, 70, 10))[0]
            interval = 1 if button == 1 else min(round(interval * rng.uniform(1.5, 2.5)), 120)
            at_ms = FIRST_REVIEW_MS + day * DAY_MS + number * 100
            yield at_ms, card, button, interval, rng.randrange(2000, 20_000)
            day += interval + rng.randrange(3)
