"""Kills real `initquiz` processes at random moments, and checks that nothing is lost.

Run it with `uv run python benchmarks/crashes.py [--kills N] [--seed S]`. Only a kill that hits a
running process counts, and each comes after the imports, when there is something to break.
"""

import argparse
import os
import random
import sqlite3
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import IO

from initquiz.schedule.events import ATTEMPT, SUSPEND, Change, setting
from initquiz.store import backup, cards, log, tallies
from initquiz.store.database import Transaction
from initquiz.study import backups, recovery, shelf, sync
from initquiz.study.library import DATABASE_NAME, Library
from initquiz.study.transfer.importing import import_file

CARDS = 400
KILLED = 1 if sys.platform == "win32" else -9
# The entry point itself, with a word first to say that the imports are done.
COMMAND = """
import importlib, sys
importlib.import_module("initquiz.cli.commands." + sys.argv[1].replace("import", "import_"))
print("loaded", flush=True)
from initquiz.cli import main
main()
"""


class Trial:
    """One home, which lives through every kill, and another machine that it syncs with."""

    def __init__(self, folder: Path, seed: int) -> None:
        self.folder, self.home, self.shared = folder, folder / "home", folder / "shared"
        self.random = random.Random(seed)
        self.kills: Counter[str] = Counter()
        self.answers_shown = 0
        self._runs = 0
        self._seconds: dict[str, float] = {}  # How long each command takes when it is let be.
        with Library(self.home) as library:
            library.commit([setting("new_per_day", 9999)])
            sync.set_up(library, self.shared)

    def kill(self, count: int) -> None:
        activities = [self.study, self.import_, self.sync]
        while (done := self.kills.total()) < count:
            self._runs += 1
            activities[done % len(activities)]()

    def study(self) -> None:
        deck = self.folder / f"sums-{self._runs}.md"
        notes = (
            f"## Run {self._runs}: {n} + 0?\n```quiz\ninteger: {n}\n```\n\n" for n in range(1, 41)
        )
        deck.write_text("".join(notes), encoding="utf-8")
        output = self._run("study", deck, "--plain", typed="".join(f"{n}\n" for n in range(1, 41)))
        shown = output.count("✓")
        self.answers_shown += shown
        assert self.answers_shown, output
        with self._checked_library() as library, library.db.read() as tx:
            query = (
                "SELECT count(*) FROM events WHERE kind = ? AND json_extract(payload, '$.deck') = ?"
            )
            saved = tx.exec_driver_sql(query, (ATTEMPT, deck.stem)).scalar_one()
        # An answer is saved before its feedback is shown, so a kill may fall in between.
        assert shown <= saved <= shown + 1, f"{shown} answers were shown, and {saved} saved"

    def import_(self) -> None:
        table = self.folder / f"words-{self._runs}.csv"
        rows = (f"word {self._runs}-{n},meaning {self._runs}-{n}\n" for n in range(CARDS))
        table.write_text("".join(rows), encoding="utf-8")
        self._run("import", table)
        with self._checked_library() as library:
            with library.db.read() as tx:
                query = "SELECT count(*) FROM cards WHERE source LIKE ?"
                indexed = tx.exec_driver_sql(query, (f"%word {self._runs}-%",)).scalar_one()
            assert indexed in (0, CARDS), f"half an import: {indexed} cards"
            report = import_file(library, table)
            assert report.cards == CARDS, f"{report.cards} cards after importing again"
            shelf.remove_deck(library, str(report.deck))

    def sync(self) -> None:
        with Library(self.folder / "other") as other:
            other.commit([Change(SUSPEND, f"{self._runs}/{n}") for n in range(CARDS)])
            sync.set_up(other, self.shared)
            self._run("sync")
            with self._checked_library() as library:
                sync.sync(library, self.shared)
                sync.sync(other, self.shared)
                assert event_ids(library) == event_ids(other), "the machines differ"

    def _run(self, *arguments: object, typed: str = "") -> str:
        """A command's first run is timed, and each later one is killed within that time."""
        name = str(arguments[0])
        before = self._saved_events()
        with subprocess.Popen(
            [sys.executable, "-c", COMMAND, *map(str, arguments)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
            env=os.environ | {"INITQUIZ_HOME": str(self.home), "LANGUAGE": "en"},
        ) as process:
            assert process.stdin and process.stdout  # noqa: PT018
            process.stdin.write(typed)
            process.stdin.close()
            process.stdout.readline()
            output = self._read_until_killed(name, process.stdout, process.kill)
        assert "Traceback" not in output, output
        assert process.returncode in (0, KILLED), output
        self.kills[name] += process.returncode == KILLED
        assert before <= self._saved_events(), "events were lost"
        return output

    def _read_until_killed(self, name: str, output: IO[str], kill: Callable[[], None]) -> str:
        started = time.monotonic()
        if name not in self._seconds:
            text = output.read()
            self._seconds[name] = time.monotonic() - started
            return text
        timer = threading.Timer(self.random.uniform(0, self._seconds[name]), kill)
        timer.start()
        text = output.read()
        timer.cancel()
        return text

    def _saved_events(self) -> set[str]:
        with closing(sqlite3.connect(self.home / DATABASE_NAME)) as connection:
            assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
            return {event_id for (event_id,) in connection.execute("SELECT id FROM events")}

    def _checked_library(self) -> Library:
        """Opened as a command opens it, with sound backups, and caches that follow the log."""
        for made in backups.all_backups(self.home)[:1]:
            backup.check(made.path)
        library = recovery.open_library(self.home)
        with library.db.write() as tx:
            cached = caches(tx)
            log.rebuild(tx)
            assert caches(tx) == cached, "a cache differs from the log"
        return library


def caches(tx: Transaction) -> object:
    return tx.execute(cards.ROWS).all(), tallies.day_tallies(tx)


def event_ids(library: Library) -> set[str]:
    with library.db.read() as tx:
        return set(tx.exec_driver_sql("SELECT id FROM events").scalars())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        trial = Trial(Path(folder), arguments.seed)
        trial.kill(arguments.kills)
    print("Kills:", ", ".join(f"{count} in {name}" for name, count in trial.kills.items()))
    print(f"All {trial.answers_shown:,} answers with feedback were kept, in a sound database.")


if __name__ == "__main__":
    main()
