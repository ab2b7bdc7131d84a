"""One synthetic collection, in Anki and imported from there into initquiz."""

import csv
import json
import os
import random
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from anki.collection import Collection, ImportCsvRequest
from sample_cards import REVIEWS_PER_CARD, rows
from terminal import INITQUIZ

# Each is in one card of 500.
RARE_WORDS = ("xavier", "초기화", "勾配消失", "폭주")

_DAY_SECONDS = 86_400


class Twins(NamedTuple):
    anki_base: Path
    home: Path
    deck_id: str
    deck_path: Path

    @property
    def anki_file(self) -> Path:
        return self.anki_base / "User 1" / "collection.anki2"


def build(folder: Path, cards: int) -> Twins:
    """Every card has ten reviews, and a fifth of the cards are due."""
    twins = Twins(folder / "anki", folder / "home", "", folder)
    twins.anki_file.parent.mkdir(parents=True)
    table, package = folder / "cards.csv", folder / "cards.colpkg"
    with table.open("w", encoding="utf-8", newline="") as file:
        file.write("#separator:Comma\n")
        csv.writer(file).writerows(_rows_with_rare_words(cards))
    collection = Collection(str(twins.anki_file))
    metadata = collection.get_csv_metadata(str(table), None)
    collection.import_csv(ImportCsvRequest(path=str(table), metadata=metadata))
    _add_history(collection)
    collection.export_collection_package(str(package), include_media=False, legacy=False)
    environment = {**os.environ, "INITQUIZ_HOME": str(twins.home)}
    report = json.loads(
        subprocess.check_output([INITQUIZ, "import", package, "--json"], env=environment)
    )
    assert (report["cards"], report["reviews"]) == (cards, cards * REVIEWS_PER_CARD)
    return twins._replace(deck_id=report["deck"], deck_path=Path(report["path"]))


def _rows_with_rare_words(count: int) -> Iterator[tuple[str, str]]:
    for number, (front, back) in enumerate(rows(count)):
        yield front, " ".join([back, *RARE_WORDS[number % 500 :][:1]])


def _add_history(collection: Collection) -> None:
    rng = random.Random(0)
    today, now = collection.sched.today, int(time.time())
    schedule, log = [], []
    for number, card in enumerate(collection.db.list("SELECT id FROM cards ORDER BY id")):
        due = today - rng.randrange(7) if number % 5 == 0 else today + rng.randrange(1, 61)
        days_ago = sorted(rng.sample(range(8, 360), REVIEWS_PER_CARD), reverse=True)
        memory = {"s": 20.0, "d": 5.0, "dr": 0.9, "lrt": now - days_ago[-1] * _DAY_SECONDS}
        schedule.append((json.dumps(memory), due, card))
        for turn, days in enumerate(days_ago):
            at_ms = (now - days * _DAY_SECONDS) * 1000 + number
            log.append((at_ms, card, 1 if rng.random() < 0.1 else 3, int(turn > 0)))
    collection.set_config("fsrs", True)
    collection.db.executemany(
        "UPDATE cards SET type = 2, queue = 2, ivl = 20, factor = 2500, reps = 10, "
        "data = ?, due = ? WHERE id = ?",
        schedule,
    )
    collection.db.executemany("INSERT INTO revlog VALUES (?, ?, -1, ?, 20, 10, 500, 5000, ?)", log)
    collection.db.execute("ANALYZE")
