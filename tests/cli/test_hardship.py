"""Real processes that are killed, that race, and that cannot write."""

import os
import shutil
import subprocess
import sys

import pytest

from benchmarks.crashes import Trial
from tests.learner import run, run_json

CARDS = 60
INITQUIZ = [sys.executable, "-m", "initquiz"]
PIPES = {
    "stdin": subprocess.PIPE,
    "stdout": subprocess.PIPE,
    "stderr": subprocess.STDOUT,
    "encoding": "utf-8",
}


@pytest.fixture
def deck(tmp_path):
    notes = (f"## {n} / {n}?\n```quiz\ninteger: 1\n```\n\n" for n in range(1, CARDS + 1))
    (tmp_path / "deck.md").write_text("".join(notes), encoding="utf-8")
    run("settings", "new-per-day", 9999)
    run("add", tmp_path / "deck.md")
    return tmp_path / "deck.md"


def reviews(deck):
    return [card["reviews"] for card in run_json("list", deck)]


def study(deck, before=(), **options):
    with subprocess.Popen([*before, *INITQUIZ, "study", deck], **PIPES, **options) as process:
        output = process.communicate("1\n" * CARDS)[0]
    assert "Traceback" not in output
    return process.returncode, output


def test_a_kill_loses_no_answer_whose_feedback_was_shown(tmp_path):
    trial = Trial(tmp_path, seed=1)

    trial.kill(6)

    assert list(trial.killer.kills.values()) == [1] * 6


def test_two_windows_lose_and_double_nothing(deck):
    windows = [subprocess.Popen([*INITQUIZ, "study", deck], **PIPES) for _ in range(2)]
    for window in windows:
        next(line for line in window.stdout if line.startswith("Your answer"))

    for window in windows:
        window.stdin.write("1\n" * CARDS)
        window.stdin.close()
    output = ""
    for window in windows:
        with window:
            output += window.stdout.read()

    assert [window.returncode for window in windows] == [0, 0]
    assert "just answered in another window" in output
    assert output.count("✓") == CARDS
    assert reviews(deck) == [1] * CARDS


def test_when_no_more_can_be_written_it_says_so_and_keeps_what_was_shown(deck):
    resource = pytest.importorskip("resource")
    limit = (300_000, 300_000)

    code, output = study(deck, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, limit))

    assert code == 1
    assert "free space" in output
    assert 0 < output.count("✓") == sum(reviews(deck)) < CARDS


@pytest.mark.skipif(sys.platform == "win32", reason="A folder there has no read-only mode.")
def test_a_read_only_home_is_told_before_any_answer_is_taken(deck, tmp_path):
    # Root obeys permissions only once it has given up the right not to.
    humbled = ["setpriv", "--bounding-set=-dac_override"] if os.getuid() == 0 else []
    if humbled and not shutil.which(humbled[0]):
        pytest.skip("Root can write anywhere.")
    home = tmp_path / "home"
    (home / "initquiz.sqlite").chmod(0o444)
    home.chmod(0o555)

    code, output = study(deck, humbled)

    home.chmod(0o755)
    assert code == 1
    assert output.startswith(f"Cannot write to {home}")
    assert "INITQUIZ_HOME" in output
