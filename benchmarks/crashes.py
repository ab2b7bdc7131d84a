"""Kills real `initquiz` processes at random moments, and checks that nothing is lost.

Run it with `uv run python -m benchmarks.crashes [--kills N] [--seed S]`. Only a kill that hits a
running process counts, and each comes after the imports, when there is something to break.
"""

import argparse
import shutil
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from benchmarks.killing import Killer, saved_events
from initquiz.schedule.events import ATTEMPT, SUSPEND, Change, setting
from initquiz.store import backup, cards, log, tallies
from initquiz.store.database import Transaction
from initquiz.study.decks import shelf
from initquiz.study.exam.sitting import unfinished_exams
from initquiz.study.history import backups, recovery, restoring, sync
from initquiz.study.library import DATABASE_NAME, Library
from initquiz.study.transfer.importing import import_file

CARDS = 400
FILES = 20
FIRST_RELEASE = Path(__file__).parents[1] / "tests" / "releases" / "1"


class Trial:
    """One home, which lives through every kill, and another machine that it syncs with."""

    def __init__(self, folder: Path, seed: int) -> None:
        self.folder, self.home, self.shared = folder, folder / "home", folder / "shared"
        self.killer = Killer(seed)
        self.answers_shown = 0
        self._runs = 0
        with Library(self.home) as library:
            library.commit([setting("new_per_day", 9999)])
            sync.set_up(library, self.shared)

    def kill(self, count: int) -> None:
        activities = [
            self.study,
            self.import_,
            self.sync,
            self.sync_decks,
            self.restore,
            self.upgrade,
        ]
        while (done := self.killer.kills.total()) < count:
            self._runs += 1
            activities[done % len(activities)]()

    def study(self) -> None:
        deck = self.folder / f"sums-{self._runs}.md"
        notes = (
            f"## Run {self._runs}: {n} + 0?\n```quiz\ninteger: {n}\n```\n\n" for n in range(1, 41)
        )
        deck.write_text("".join(notes), encoding="utf-8")
        output = self._run(
            "study", "study", deck, "--plain", typed="".join(f"{n}\n" for n in range(1, 41))
        )
        shown = output.count("✓")
        self.answers_shown += shown
        assert self.answers_shown, output
        with self._checked_library(self.home) as library, library.db.read() as tx:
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
        self._run("import", "import", table)
        with self._checked_library(self.home) as library:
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
            self._run("sync", "sync")
            with self._checked_library(self.home) as library:
                sync.sync(library, self.shared)
                sync.sync(other, self.shared)
                assert saved_events(self.home) == saved_events(other.home), "the machines differ"

    def sync_decks(self) -> None:
        """Both machines have edited every file, and one has new pictures."""
        homes = self.folder / "laptop", self.folder / "desktop"
        shared = self.folder / "shared decks"
        if not shared.exists():
            with Library(homes[0]) as laptop, Library(homes[1]) as desktop:
                shelf.add_deck(laptop, start_deck(laptop.home))
                sync.set_up(laptop, shared)
                sync.set_up(desktop, shared)
        for home in homes:
            edit_deck(home, f"{home.name} {self._runs}")
        with Library(homes[1]) as desktop:
            sync.sync(desktop, shared)
            self.killer.run("sync of decks", homes[0], "sync")
            with self._checked_library(homes[0]) as laptop:
                assert not [
                    n for each in (laptop, desktop) for n in sync.sync(each, shared).notices
                ]
        files = deck_files(homes[0])
        assert files == deck_files(homes[1]), "the decks differ"
        for text in (text for name, text in files.items() if name.endswith(".md")):
            for home in homes:
                assert text.count(f"> {home.name} {self._runs}\n".encode()) == 1, "an edit was lost"

    def restore(self) -> None:
        home = self.folder / "restored"
        with Library(home) as library:
            if not (home / "decks").exists():
                shelf.add_deck(library, start_deck(home))
            saved = backups.back_up(library, self.folder / f"{self._runs}.sqlite")
            early = saved_events(home), deck_files(home)
            library.commit([Change(SUSPEND, f"{self._runs}/{n}") for n in range(CARDS)])
            edit_deck(home, f"after {self._runs}")
            late = saved_events(home), deck_files(home)
        self.killer.run("restore", home, "restore", saved)
        with self._checked_library(home):
            now = saved_events(home), deck_files(home)
        assert now in (early, late), "half a restore"
        if now == early:
            restoring.restore(home, backups.all_backups(home)[0].path)
            assert (saved_events(home), deck_files(home)) == late, "a restore cannot be undone"

    def upgrade(self) -> None:
        home = shutil.copytree(FIRST_RELEASE / "home", self.folder / f"released-{self._runs}")
        # So many values that most kills fall within the upgrade.
        exports = [(f"exported deck /{n}.csv", '""') for n in range(10 * CARDS)]
        with closing(sqlite3.connect(home / DATABASE_NAME)) as connection, connection:
            connection.executemany("INSERT INTO local VALUES (?, ?)", exports)
        before = saved_events(home)
        self.killer.run("upgrade", home, "settings")
        with self._checked_library(home) as library:
            (exam,) = unfinished_exams(library, shelf.listed_decks(library))
        assert exam.entries[0].response, "the exam was lost"
        assert before <= saved_events(home), "events were lost"
        assert backups.all_backups(home), "there was no backup"
        shutil.rmtree(home)

    def _run(self, activity: str, *arguments: object, typed: str = "") -> str:
        before = saved_events(self.home)
        output = self.killer.run(activity, self.home, *arguments, typed=typed)
        assert before <= saved_events(self.home), "events were lost"
        return output

    def _checked_library(self, home: Path) -> Library:
        """Opened as a command opens it, with sound backups, and caches that follow the log."""
        for made in backups.all_backups(home)[:1]:
            backup.check(made.path)
        library = recovery.open_library(home)
        with library.db.write() as tx:
            cached = caches(tx)
            log.rebuild(tx)
            assert caches(tx) == cached, "a cache differs from the log"
        return library


def caches(tx: Transaction) -> object:
    return tx.execute(cards.ROWS).all(), tallies.day_tallies(tx)


def start_deck(home: Path) -> Path:
    folder = home / "decks" / "mine"
    folder.mkdir(parents=True)
    for number in range(FILES):
        (folder / f"{number}.md").write_text(f"## File {number}?\n> Yes\n", encoding="utf-8")
    return folder


def edit_deck(home: Path, word: str) -> None:
    folder = home / "decks" / "mine"
    (folder / f"{word}.svg").write_text(f"<svg><text>{word}</text></svg>", encoding="utf-8")
    for path in folder.glob("*.md"):
        with path.open("a", encoding="utf-8") as file:
            file.write(f"\n## {word} in {path.name}?\n> {word}\n")


def deck_files(home: Path) -> dict[str, bytes]:
    """Hidden ones too, so that nothing may be left behind."""
    files = (path for path in (home / "decks").rglob("*") if path.is_file())
    return {path.relative_to(home).as_posix(): path.read_bytes() for path in files}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=300)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        trial = Trial(Path(folder), arguments.seed)
        trial.kill(arguments.kills)
    print("Kills:", ", ".join(f"{count} in {name}" for name, count in trial.killer.kills.items()))
    print(f"All {trial.answers_shown:,} answers with feedback were kept, in a sound database.")


if __name__ == "__main__":
    main()
