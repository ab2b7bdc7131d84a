"""Has a release write the files that every later one must open. Run it with that release's Python:

python tests/releases/write.py tests/releases/FORMAT_VERSION
"""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
import zlib
from contextlib import closing
from pathlib import Path

# Fixed, since a home remembers the paths of its exports.
WORK = Path("/tmp/learner")
COMMAND = """
import socket
socket.gethostname = lambda: "laptop"
from initquiz.cli import main
main()
"""
HALF_AN_EXAM = """
from initquiz.study.exam.paper import Request
from initquiz.study.exam.sitting import Sitting, new_exam
from initquiz.study.library import Library
from initquiz.study.shelf import chosen_decks

with Library() as library:
    shelf = chosen_decks(library, "sums")
    sitting = Sitting(library, shelf, new_exam(library, shelf, Request(3, 30, 5)))
    sitting.respond("12")
    sitting.toggle_flag()
    sitting.go_to(1)
"""
SUMS = """# Sums
## What is @{a} + 2?
<!-- id: add -->
```quiz
vary a: 3..9
integer: a + 2
trap product: a * 2
```
> - product: That is the product.

## What is 3 times 4?
<!-- id: times -->
```quiz
integer: 12
```

## Which is even?
- [x] 2
- [ ] 3

## [[Seven]] comes after [[six]].
<!-- kind: cloze -->

## What is a prime?
> A number with two divisors
"""


def python(code, *arguments, typed=""):
    done = subprocess.run(
        [sys.executable, "-c", code, *map(str, arguments)],
        input=typed,
        cwd=WORK,
        env=os.environ | {"INITQUIZ_HOME": str(WORK / "home"), "LANGUAGE": "en"},
        stdout=subprocess.PIPE,
        encoding="utf-8",
        check=True,
    )
    return done.stdout


def initquiz(*arguments, typed=""):
    return python(COMMAND, *arguments, typed=typed)


def picture():
    def chunk(body):
        return (len(body) - 4).to_bytes(4) + body + zlib.crc32(body).to_bytes(4)

    header = b"IHDR" + (1).to_bytes(4) * 2 + bytes([8, 0, 0, 0, 0])
    chunks = header, b"IDAT" + zlib.compress(b"\0\0"), b"IEND"
    return b"\x89PNG\r\n\x1a\n" + b"".join(map(chunk, chunks))


def live():
    sums = WORK / "home" / "decks" / "sums" / "deck.md"
    sums.parent.mkdir(parents=True)
    sums.write_text(SUMS, encoding="utf-8")
    (WORK / "dot.png").write_bytes(picture())
    rows = 'front,back\ndog,perro\ncat,gato\nhouse,casa\ndot,<img src="dot.png">\n'
    (WORK / "words.csv").write_text(rows, encoding="utf-8")
    initquiz("add", sums.parent)
    initquiz("import", "words.csv")
    initquiz("settings", "new-per-day", 30)
    initquiz("study", "words", typed="\n3\n\n4\n:undo\n\n2\n:suspend\n")
    initquiz("study", "sums", typed="1\n12\n1\n\n3\n\n3\n")
    initquiz(
        "exam", "sums", "--seed", 7, "--save", "result.json", "--name", "Student", typed="12\n"
    )
    reworded = SUMS.replace("What is a prime?\n> A number with", "Define prime.\n> It has")
    sums.write_text(reworded.replace("Which is even", "Which one is even"), encoding="utf-8")
    initquiz("plan", "sums", "--date", "in 60 days", "--minutes", 10)
    initquiz("list", "--search", "perro")
    initquiz("export", "words", "words.tsv")
    python(HALF_AN_EXAM)
    initquiz("sync", "sync")
    initquiz("backup", "backup.sqlite")
    initquiz("sync", "--off")


def observed():
    with closing(sqlite3.connect(WORK / "home" / "initquiz.sqlite")) as database:
        events = database.execute("SELECT * FROM events ORDER BY number").fetchall()
    return {
        "events": [event[1:] for event in events],
        "cards": {deck: json.loads(initquiz("list", deck, "--json")) for deck in ("sums", "words")},
        "plan": json.loads(initquiz("plan", "sums", "--json")),
    }


if __name__ == "__main__":
    target = Path(sys.argv[1]).resolve()
    WORK.mkdir()
    try:
        live()
        (WORK / "expected.json").write_text(json.dumps(observed(), indent=1) + "\n")
        unwanted = shutil.ignore_patterns("backups", "machine", "words.tsv")
        shutil.copytree(WORK, target, ignore=unwanted, dirs_exist_ok=True)
    finally:
        shutil.rmtree(WORK)
