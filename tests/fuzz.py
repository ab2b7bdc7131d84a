"""Runs the property-based tests on fresh random input: python -m tests.fuzz [MINUTES]"""

import io
import sys
import time
from contextlib import redirect_stdout

import pytest

SUBJECTS = {
    "decks": ["tests/deck"],
    "expressions": ["tests/expr", "tests/cards"],
    "LaTeX and Markdown": ["tests/prose"],
    "sync": ["tests/study/test_sync.py", "tests/study/test_deck_sync.py"],
}
OPTIONS = ["-q", "-x", "-m", "hypothesis", "--hypothesis-profile=fuzz", "-p", "no:cacheprovider"]


def fuzz(paths, minutes):
    """The number of runs that passed, or None after a failure."""
    end, runs = time.monotonic() + 60 * minutes, 0
    while time.monotonic() < end:
        with redirect_stdout(io.StringIO()) as report:
            failed = pytest.main([*OPTIONS, *paths])
        if failed:
            print(report.getvalue())
            return None
        runs += 1
    return runs


if __name__ == "__main__":
    results = []
    for subject, paths in SUBJECTS.items():
        results.append(fuzz(paths, float(sys.argv[1]) if len(sys.argv) > 1 else 10))
        print(f"{subject}: {f'{results[-1]} runs passed' if results[-1] else 'failed'}", flush=True)
    sys.exit(not all(results))
