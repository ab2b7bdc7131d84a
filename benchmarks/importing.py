"""Times `initquiz import` on a large table and on a large Anki package with its history.

Run it with `uv run python benchmarks/importing.py`. With `--anki PYTHON`, where that Python has the
anki library, it times Anki's import of the same table too. Peak memory is not measured on Windows.
"""

import argparse
import csv
import json
import os
import random
import sqlite3
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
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
ANKI_IMPORT = """
import sys, time
from anki.collection import Collection, ImportCsvRequest
collection = Collection(sys.argv[1])
metadata = collection.get_csv_metadata(sys.argv[2], None)
start = time.perf_counter()
collection.import_csv(ImportCsvRequest(path=sys.argv[2], metadata=metadata))
print(time.perf_counter() - start)
"""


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


def time_import(file: Path, home: Path) -> str:
    command = [sys.executable, "-m", "initquiz", "import", str(file), "--json"]
    environment = {**os.environ, "INITQUIZ_HOME": str(home)}
    start = time.perf_counter()
    process = subprocess.Popen(command, env=environment, stdout=subprocess.PIPE)
    assert process.stdout is not None
    report = json.load(process.stdout)
    figures = f"{report['cards']:,} cards, {report['reviews']:,} reviews"
    if sys.platform == "win32":
        process.wait()
    else:
        usage = os.wait4(process.pid, 0)[2]
        megabytes = usage.ru_maxrss >> (20 if sys.platform == "darwin" else 10)
        figures += f", {usage.ru_utime + usage.ru_stime:.2f} s of CPU, {megabytes} MB"
    return f"{time.perf_counter() - start:6.2f} s  ({figures})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cards", type=int, default=100_000)
    parser.add_argument("--anki", metavar="PYTHON")
    arguments = parser.parse_args()
    with TemporaryDirectory() as name:
        folder = Path(name)
        table, package = folder / "table.csv", folder / "package.apkg"
        write_table(table, arguments.cards)
        print("table           ", time_import(table, folder / "one"))
        print("table, again    ", time_import(table, folder / "one"))
        if arguments.anki:
            command = [arguments.anki, "-c", ANKI_IMPORT, folder / "peer.anki2", table]
            seconds = float(subprocess.check_output(command))
            print("table, in Anki  ", f"{seconds:6.2f} s  (the import call alone)")
        write_package(package, arguments.cards)
        print("package         ", time_import(package, folder / "two"))


if __name__ == "__main__":
    main()
