"""Runs real `initquiz` processes, and kills each at a random moment."""

import os
import random
import sqlite3
import subprocess
import sys
import threading
import time
from collections import Counter
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import IO

from initquiz.study.library import DATABASE_NAME

KILLED = 1 if sys.platform == "win32" else -9
# The entry point itself, with a word first to say that the imports are done.
COMMAND = """
import importlib, sys
import initquiz.study.history.deck_sync.run, initquiz.study.history.deck_sync.listings
importlib.import_module("initquiz.cli.commands." + sys.argv[1].replace("import", "import_"))
print("loaded", flush=True)
from initquiz.cli import main
main()
"""


class Killer:
    def __init__(self, seed: int) -> None:
        self.kills: Counter[str] = Counter()
        self._random = random.Random(seed)
        self._seconds: dict[str, float] = {}  # How long each activity takes when it is let be.

    def run(self, activity: str, home: Path, *arguments: object, typed: str = "") -> str:
        """An activity's first run is timed, and each later one is killed within that time."""
        with subprocess.Popen(
            [sys.executable, "-c", COMMAND, *map(str, arguments)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
            env=os.environ | {"INITQUIZ_HOME": str(home), "LANGUAGE": "en"},
        ) as process:
            assert process.stdin and process.stdout  # noqa: PT018
            process.stdin.write(typed)
            process.stdin.close()
            process.stdout.readline()
            output = self._read_until_killed(activity, process.stdout, process.kill)
        assert "Traceback" not in output, output
        assert process.returncode in (0, KILLED), output
        self.kills[activity] += process.returncode == KILLED
        return output

    def _read_until_killed(self, activity: str, output: IO[str], kill: Callable[[], None]) -> str:
        started = time.monotonic()
        if activity not in self._seconds:
            text = output.read()
            self._seconds[activity] = time.monotonic() - started
            return text
        timer = threading.Timer(self._random.uniform(0, self._seconds[activity]), kill)
        timer.start()
        text = output.read()
        timer.cancel()
        return text


def saved_events(home: Path) -> set[str]:
    """Their ids, from a database that must be sound."""
    with closing(sqlite3.connect(home / DATABASE_NAME)) as connection:
        assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        return {event_id for (event_id,) in connection.execute("SELECT id FROM events")}
