import asyncio
import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from initquiz.cli.plain.round import run_round
from tests.author import quiz
from tests.decks import BY_KIND, HE_STD, numbered
from tests.learner import run, run_json
from tests.players import Players, until, write_sounds

FIXED = HE_STD.replace("128, 200, 512", "512")


def states(deck):
    return [(card["state"], card["reviews"]) for card in run_json("list", deck)]


def test_a_self_rated_card_reads_two_lines_and_a_lesson_none(learner):
    deck = learner.write_deck(f"# Topic\nThe lesson.\n\n{numbered(3)}")
    result = run("study", deck, input="\n3\n\n１\n")
    assert result.exit_code == 0
    assert result.stdout.index("The lesson.") < result.stdout.index("Question 0?")
    assert states(deck) == [("review", 1), ("learning", 1), ("new", 0)]


def test_a_wrong_number_is_named_solved_measured_and_asked_again(learner):
    deck = learner.write_deck(FIXED)
    output = run("study", deck, "--plain", input="abc\n2/512\n1/16\n").stdout
    for words in ("? 'abc'", "✗ Wrong: 2/512", "A variance for a std.", "√(2/512)", "✓ Right"):
        assert words in output
    assert "numpy measured 0.06" in output
    assert states(deck) == [("review", 2)]
    assert run_json("stats", deck)["mistakes"] == {"variance-for-std": 1}


def test_commands_stand_in_for_an_answer(learner):
    deck = learner.write_deck(FIXED + numbered(2))
    typed = ":hint\n:giveup\n:undo\n:suspend\n:postpone\n:quit\n"
    assert "ReLU keeps half." in run("study", deck, input=typed).stdout
    assert states(deck) == [("suspended", 0), ("new", 0), ("new", 0)]


def test_a_drill_records_no_review(learner):
    deck = learner.write_deck(BY_KIND["text"])
    assert "✓ Right" in run("drill", deck, input="shakespeare\n").stdout
    assert states(deck) == [("new", 0)]


def test_a_deck_cannot_steer_the_terminal(learner):
    deck = learner.write_deck("## Title \x1b]0;owned\x07 [red]\n> \x1b[2J\n")
    output = run("study", deck, input="\n3\n").stdout + run("list", deck).stdout
    assert "[red]" in output
    assert "\x1b" not in output


def test_with_no_terminal_the_bare_command_studies_the_course():
    done = subprocess.run(
        [sys.executable, "-m", "initquiz"],
        input="",
        capture_output=True,
        encoding="utf-8",
        check=True,
    )
    assert "[1/20]" in done.stdout


def test_a_command_says_what_it_did(learner):
    output = run("study", learner.write_deck(numbered(3)), input=":suspend\n:postpone\n:undo\n")
    for words in ("Suspended.", "Postponed to tomorrow.", "Undone."):
        assert words in output.stdout


def test_a_round_keeps_to_a_topic(learner):
    deck = learner.write_deck(f"# One\n{BY_KIND['basic']}# Two\n{numbered(1)}")
    run("study", deck, "--topic", "two", input="\n3\n\n3\n")
    assert states(deck) == [("new", 0), ("review", 1)]


@pytest.mark.parametrize(
    ("typed", "remark"),
    [
        ("0.625", "Too large by a factor of 10."),
        ("1/32", "Too small by a factor of 2."),
        ("-0.0625", "The sign is wrong."),
    ],
)
def test_a_wrong_number_with_no_name_is_told_how_far_off_it_is(learner, typed, remark):
    assert remark in run("study", learner.write_deck(FIXED), input=f"{typed}\n").stdout


@pytest.mark.parametrize(
    ("key", "typed", "remark"),
    [
        ("5", "-1000", ""),
        ("5", "-5.01", "The sign is wrong."),
        ("-5", "5", "The sign is wrong."),
        ("-5", "-50", "Too far from zero by a factor of 10."),
        ("-5", "-1", "Too close to zero by a factor of 5."),
    ],
)
def test_a_remark_on_a_wrong_number_is_true(learner, key, typed, remark):
    output = run("study", learner.write_deck(quiz(f"number: {key}")), input=f"{typed}\n").stdout
    assert output.partition(f"Wrong: {typed}\n")[2].partition("Answer:")[0].strip() == remark


@pytest.mark.parametrize(
    ("command", "key", "typed", "verdict"),
    [
        ("study", ":quit", ":quit", "✓ Right: :quit"),
        ("study", ":quit", "::quit", "✓ Right: :quit"),
        ("study", ":wq", "::quit", "✗ Wrong: :quit"),
        ("study", "::hint", "::hint", "✓ Right: ::hint"),
        ("study", "::before", "::before", "✓ Right: ::before"),
        ("exam", ":quit", ":quit", "✓ Right: :quit"),
        ("exam", "?", "?", "✓ Right: ?"),
    ],
)
def test_any_answer_can_be_given(learner, command, key, typed, verdict):
    assert verdict in run(command, learner.write_deck(quiz(f"text: {key}")), input=typed).stdout


def test_only_a_new_card_names_its_topic_before_the_answer(learner):
    deck = learner.write_deck(f"# Bards\n{BY_KIND['text']}")
    first, again = run("study", deck, input="Marlowe\nShakespeare\n").stdout.split("\n[")[1:]
    assert first.startswith("1/1] Bards\n")
    for output in (again, run("drill", deck, input="Shakespeare\n").stdout):
        before, _, after = output.partition("✓ Right")
        assert "Bards" not in before
        assert "Topic: Bards" in after


SPOKEN = "## What is said? [♪](<el perro.wav>)\n> A dog.\n"


def test_a_sounds_file_is_named_only_with_the_answer(learner):
    asked, _, solved = run("study", learner.write_deck(SPOKEN), input="\n").stdout.partition(
        "Answer"
    )
    assert ("What is said? ♪\n" in asked, "perro" in asked) == (True, False)
    assert "♪ el perro.wav" in solved


def test_at_a_terminal_a_sound_is_played_and_played_again_on_request(learner, monkeypatch):
    learner.write_deck(SPOKEN)
    write_sounds(learner.folder, "el perro")
    players = Players(learner.folder, monkeypatch)
    players.install("mpv")
    keyboard, terminal = os.openpty()

    async def type_when_heard():
        with os.fdopen(keyboard, "w", buffering=1) as keys:
            for times, line in enumerate([":replay", ":quit"], 1):
                await until(lambda times=times: players.heard == ["el perro"] * times)
                print(line, file=keys)
            await asyncio.to_thread(ended.wait, 10)

    ended = threading.Event()
    with os.fdopen(terminal) as stdin, ThreadPoolExecutor() as threads:
        monkeypatch.setattr(sys, "stdin", stdin)
        typing = threads.submit(asyncio.run, type_when_heard())
        run_round(learner.round())
        ended.set()
        typing.result()
