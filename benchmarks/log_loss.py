"""Scores the scheduler's predictions on a log of real reviews, before and after `optimize`.

Run it with `uv run python benchmarks/log_loss.py REVIEWS.csv`. The file has the columns card_id,
review_time (ISO 8601) and review_rating (1 to 4), as the FSRS projects' review logs do.
"""

import argparse
import csv
import tempfile
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

from initquiz.schedule import fitting
from initquiz.schedule.days import study_day
from initquiz.schedule.events import ATTEMPT, Event
from initquiz.store import log
from initquiz.study.library import Library
from initquiz.study.progress import optimize


def events_in(file: Path, day_starts_at: int) -> Iterator[Event]:
    with file.open(encoding="utf-8-sig", newline="") as stream:
        for number, row in enumerate(csv.DictReader(stream)):
            at = datetime.fromisoformat(row["review_time"]).astimezone(UTC)
            day = study_day(at, day_starts_at)
            payload = {"deck": "log", "ms": 0, "rating": int(row["review_rating"]), "due": day}
            at_ms = round(at.timestamp() * 1000)
            yield Event(at_ms, f"{number:09}", "", day, ATTEMPT, row["card_id"], payload)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--day-starts-at", type=int, default=9, help="the hour, in UTC")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as home, Library(Path(home)) as library:
        with library.db.write() as tx:
            log.append(tx, events_in(arguments.file, arguments.day_starts_at))
            histories = log.histories(tx, log.all_subjects(tx))
            runs = [run for key, history in histories for run in fitting.runs_of(key, history)]
        loss = fitting.log_loss(runs, library.settings.model)
        print(f"Defaults, on all {len(fitting.times_of_tests(runs)):,} reviews: {loss:.4f}")
        print(*optimize.account_of(optimize.optimize(library)), sep="\n")


if __name__ == "__main__":
    main()
