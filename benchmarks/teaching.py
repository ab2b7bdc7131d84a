"""Times an instructor's commands, and a student's `add` and `update`, each as a whole process.

Run it with `uv run python -m benchmarks.teaching`. The output is Markdown.
"""

import os
import random
import shutil
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from initquiz.locations import BUILT_IN_DECK
from initquiz.study.decks.shelf import open_path
from initquiz.study.exam.request import Request
from initquiz.study.exam.sitting import Sitting, new_exam
from initquiz.study.library import Library

SHARE_RIGHT = 0.7
NOTES_IN_A_FILE = 500


def timed(what: str, home: Path, *arguments: object) -> None:
    command = [sys.executable, "-m", "initquiz", *map(str, arguments)]
    started = time.perf_counter()
    done = subprocess.run(
        command, env=os.environ | {"INITQUIZ_HOME": str(home)}, capture_output=True, check=False
    )
    assert done.returncode == 0, done.stderr
    print(f"| {what} | {time.perf_counter() - started:.2f} |", flush=True)


def write_results(folder: Path, deck: Path, students: int) -> None:
    """Each student sits the same twenty questions, and leaves some unanswered."""
    folder.mkdir()
    rng = random.Random(0)
    with Library(folder.with_name("students")) as library:
        shelf = [open_path(library, deck)]
        for number in range(students):
            request = Request(student=str(number), name=f"Student {number}", title="Quiz")
            sitting = Sitting(library, shelf, new_exam(library, shelf, request))
            for place, item in enumerate(sitting.items):
                if rng.random() < SHARE_RIGHT:
                    right = [field.shape.right_response for field in item.question.fields]
                    sitting.fill_in(place, right, flagged=False)
            sitting.save_to = str(folder / f"{number}.json")
            sitting.submit()


def time_a_class(folder: Path, students: int) -> None:
    home, results = folder / "home", folder / "results"
    deck = shutil.copytree(BUILT_IN_DECK, folder / BUILT_IN_DECK.name)
    write_results(results, deck, students)
    timed(f"A report on {students} students", home, "report", results)
    timed("Their gradebook", home, "report", results, "--gradebook", folder / "grades.csv")
    header = deck / "deck.md"
    header.write_text(header.read_text("utf-8").replace("---", "---\ntolerance: 3%", 1), "utf-8")
    timed("Grading all their answers again", home, "report", results, "--regrade", deck)
    versions = min(students, 100)
    papers = "--out", folder / "papers", "--versions", versions
    timed(f"Printing {versions} papers with their keys", home, "print", deck, *papers)


def time_a_handout(folder: Path, notes: int) -> None:
    deck, pack, quiz = folder / "sums", folder / "sums.zip", folder / "sums.qti.zip"
    instructor, student = folder / "instructor", folder / "student"
    deck.mkdir()
    for first in range(0, notes, NOTES_IN_A_FILE):
        numbers = range(first, min(first + NOTES_IN_A_FILE, notes))
        text = "".join(f"## What is {n} + 1?\n- [x] {n + 1}\n- [ ] {n}\n\n" for n in numbers)
        (deck / f"{first:06}.md").write_text(text, "utf-8")
    timed(f"Packing a deck of {notes:,} notes", instructor, "export", deck, pack)
    timed("A student's `add`", student, "add", pack)
    edited = deck / "000000.md"
    edited.write_text(edited.read_text("utf-8").replace("What is", "Work out", 1), "utf-8")
    timed("Packing it again, with one note reworded", instructor, "export", deck, pack, "--force")
    timed("A student's `update`", student, "update")
    timed("Exporting it for Canvas", instructor, "export", deck, quiz)
    timed("Importing that", folder / "colleague", "import", quiz)


def main() -> None:
    print("| Command | Seconds |\n|---|---|")
    for job, sizes in ((time_a_class, (30, 500)), (time_a_handout, (200, 20_000))):
        for size in sizes:
            with TemporaryDirectory() as folder:
                job(Path(folder), size)


if __name__ == "__main__":
    main()
