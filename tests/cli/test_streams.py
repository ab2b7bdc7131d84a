"""Streams that are closed or redirected, and text that would steer a terminal."""

import json
import re
import subprocess
import sys

import pytest

from tests.learner import run

INITQUIZ = [sys.executable, "-m", "initquiz"]
CSI = "\x9b"
needs_a_shell = pytest.mark.skipif(sys.platform == "win32", reason="It needs sh and a pty.")


def redirected(redirection, *arguments):
    return ["sh", "-c", f'exec "$@" {redirection}', "sh", *INITQUIZ, *map(str, arguments)]


@needs_a_shell
def test_closed_streams_are_as_good_as_empty_ones(learner):
    deck = learner.write_deck("## 1+1?\n```quiz\nnumber: 2\n```\n")
    result = learner.folder / "ann.json"
    command = redirected("<&- >&- 2>&-", "exam", deck, "--save", result, "--name", "Ann")
    assert subprocess.run(command, check=False).returncode == 0
    assert json.loads(result.read_bytes())["points"] == 1


@needs_a_shell
def test_the_app_is_drawn_on_the_terminal_when_stderr_is_not(learner):
    from benchmarks.terminal import Terminal

    deck = learner.write_deck("## Visible question?\n> a\n")
    log = learner.folder / "log"
    with Terminal(redirected('2>"$LOG"', "study", deck), {"LOG": log}) as terminal:
        terminal.until("Visible question")
    assert log.read_bytes() == b""


@pytest.mark.parametrize(
    "command",
    ["decks", "list {}", "stats {}", "check {}", "show {} a", "export {} {}.csv", "list {} {}"],
)
@pytest.mark.parametrize("options", [[], ["--json"]])
def test_no_output_holds_a_control_character(learner, command, options):
    text = f"x{CSI}\x7f\u202e"
    deck = learner.write_deck(
        f"# {text}\n## {text} ![]({text})\n<!-- id: a; tags: {text} -->\n> {text}\n", f"{text}.md"
    )
    run("add", deck)
    result = run(*(word.format(deck, deck) for word in command.split()), *options)
    assert "x" in result.output
    assert re.findall("[\x7f-\x9f\u202e]", result.output) == []


def test_json_still_holds_the_very_text(learner):
    deck = learner.write_deck("## a\n> b\n", f"한{CSI}.md")
    run("add", deck)
    output = run("decks", "--json").stdout
    assert ("한" in output, json.loads(output)[1]["path"]) == (True, str(deck.resolve()))


@needs_a_shell
def test_a_plain_exam_asks_on_the_terminal_and_again_after_an_unreadable_answer(learner):
    from benchmarks.terminal import Terminal

    deck = learner.write_deck("## 1+1?\n```quiz\nnumber: 2\n```\n")
    with Terminal(redirected("2>/dev/null", "exam", deck, "--plain"), {}) as terminal:
        terminal.until("Your answer")
        terminal.press("(2\n").until("Type it again")
        terminal.press("2\n").until("Points")
        assert "✓ Right" in terminal.painted
