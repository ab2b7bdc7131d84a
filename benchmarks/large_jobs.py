"""Imports and exports a whole collection, in initquiz and in Anki, each as a process of its own.

The two take turns, and each figure is a median. It needs the anki library, and Linux or macOS.
"""

import argparse
import csv
import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple

from sample_cards import REVIEWS_PER_CARD, write_package, write_table

ANKI = """
import sys
from anki.collection import *
collection, file = Collection(sys.argv[1]), sys.argv[2]
{}
collection.close()
"""
ANKI_IMPORTS_A_TABLE = """
metadata = collection.get_csv_metadata(file, None)
collection.import_csv(ImportCsvRequest(path=file, metadata=metadata))"""
ANKI_IMPORTS_A_PACKAGE = """
options = ImportAnkiPackageOptions(with_scheduling=True)
collection.import_anki_package(ImportAnkiPackageRequest(package_path=file, options=options))"""
# With no history, as ours has none, and in the format that ours has.
ANKI_EXPORTS_A_PACKAGE = """
options = ExportAnkiPackageOptions(with_scheduling=False, with_media=True, legacy=True)
collection.export_anki_package(out_path=file, options=options, limit=None)"""
ANKI_EXPORTS_ITS_HISTORY = """
options = ExportAnkiPackageOptions(with_scheduling=True, with_media=True, legacy=False)
collection.export_anki_package(out_path=file, options=options, limit=None)"""
ANKI_EXPORTS_A_TABLE = """
collection.export_note_csv(out_path=file, limit=None, with_html=False, with_tags=True,
    with_deck=True, with_notetype=True, with_guid=True)"""


class Run(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float
    output: bytes


def run(*arguments: object, home: Path | None = None) -> Run:
    environment = {**os.environ, "INITQUIZ_HOME": str(home)}
    start = time.perf_counter()
    command = [sys.executable, *map(str, arguments)]
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, arguments
    megabytes = usage.ru_maxrss >> (20 if sys.platform == "darwin" else 10)
    return Run(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, megabytes, output)


def in_anki(job: str, folder: Path, file: Path) -> Run:
    folder.mkdir(exist_ok=True)
    return run("-c", ANKI.format(job), folder / "collection.anki2", file)


def in_initquiz(home: Path, *arguments: object) -> Run:
    return run("-m", "initquiz", *arguments, home=home)


def make_inputs(folder: Path, cards: int) -> None:
    """The package is one that Anki itself has written."""
    write_table(folder / "table.csv", cards)
    write_package(folder / "made.apkg", cards)
    in_anki(ANKI_IMPORTS_A_PACKAGE, folder / "maker", folder / "made.apkg")
    in_anki(ANKI_EXPORTS_ITS_HISTORY, folder / "maker", folder / "package.apkg")
    shutil.rmtree(folder / "maker")


def one_turn(inputs: Path, cards: int) -> dict[str, tuple[Run, Run]]:
    with TemporaryDirectory() as name:
        folder, table, package = Path(name), inputs / "table.csv", inputs / "package.apkg"
        home, anki = folder / "home", folder / "anki"
        jobs = {
            "Import a CSV file": (
                in_initquiz(folder / "other home", "import", table, "--json"),
                in_anki(ANKI_IMPORTS_A_TABLE, folder / "other anki", table),
            ),
            "Import a package with its history": (
                in_initquiz(home, "import", package, "--json"),
                in_anki(ANKI_IMPORTS_A_PACKAGE, anki, package),
            ),
        }
        of_table, of_package = (json.loads(ours.output) for ours, _ in jobs.values())
        assert of_table["cards"] == of_package["cards"] == cards
        assert of_package["reviews"] == cards * REVIEWS_PER_CARD
        for what, kind, job in (
            ("Export a package", "apkg", ANKI_EXPORTS_A_PACKAGE),
            ("Export a CSV file", "csv", ANKI_EXPORTS_A_TABLE),
        ):
            ours = in_initquiz(
                home, "export", of_package["deck"], folder / f"ours.{kind}", "--json"
            )
            jobs[what] = ours, in_anki(job, anki, folder / f"theirs.{kind}")
        with (folder / "ours.csv").open(encoding="utf-8", newline="") as file:
            assert sum(1 for _ in csv.reader(file)) >= cards
    return jobs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cards", type=int, nargs="+", default=[1000, 100_000])
    parser.add_argument("--turns", type=int, default=3)
    parser.add_argument("--inputs", type=Path, help="a folder to keep them in, between runs")
    options = parser.parse_args()
    print("| Job | Cards | Ours, s | CPU, s | MB | Anki, s | CPU, s | MB | Ratio |")
    with TemporaryDirectory() as temporary:
        for cards in options.cards:
            if not (inputs := Path(options.inputs or temporary, str(cards))).exists():
                inputs.mkdir(parents=True)
                make_inputs(inputs, cards)
            turns = [one_turn(inputs, cards) for _ in range(options.turns)]
            for job in turns[0]:
                ours, theirs = (
                    [median(turn[job][side][figure] for turn in turns) for figure in range(3)]
                    for side in (0, 1)
                )
                figures = " | ".join("{:.2f} | {:.2f} | {:.0f}".format(*s) for s in (ours, theirs))
                print(f"| {job} | {cards:,} | {figures} | {ours[0] / theirs[0]:.2f} |", flush=True)


if __name__ == "__main__":
    main()
