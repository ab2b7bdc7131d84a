import subprocess
import sys
from datetime import timedelta

import pytest

from initquiz.cli.root import initquiz
from initquiz.study.library import local_time
from tests.decks import EVERY_KIND, HE_STD, numbered
from tests.learner import run, run_json

COMMANDS = initquiz.list_commands(None)
IN_A_WEEK = (local_time() + timedelta(7)).date().isoformat()


@pytest.mark.parametrize("command", COMMANDS)
def test_each_commands_help_shows_an_example(command):
    assert f"initquiz {command}" in run(command, "--help").stdout.partition("Example")[2]


def test_adding_listing_and_removing_a_deck(learner):
    deck = learner.write_deck(EVERY_KIND, "mixed.md")
    assert "12 cards" in run("add", deck).stdout
    assert [entry["id"] for entry in run_json("decks")] == ["weight-init", "mixed"]
    cards = run_json("list", "mixed")
    assert len({card["id"] for card in cards}) == 12
    assert cards[0].items() >= {"question": "Capital of Peru?", "answer": "Lima", "line": 1}.items()

    assert run("remove", "mixed").exit_code == 0
    assert len(run_json("decks")) == 1
    assert deck.exists()


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["study", "weight-int"], "Did you mean 'weight-init'?"),
        (["study", "--tag", "exams"], "Did you mean 'exam'?"),
        (["drill", "--topic", "nothing like it"], "no topic"),
        (["add", "absent.md"], "no deck at"),
        (["settings", "retention", "2"], "from 0.7 to 0.99"),
        (["settings", "them"], "Did you mean 'theme'?"),
        (["lab", "signl"], "Did you mean 'signal'?"),
        (["lab", "signal", "width=1e9"], "width must be"),
        (["plan", "--date", "2020-01-01", "--minutes", "5"], "in the past"),
        (["plan", "--date", IN_A_WEEK, "--minutes", "0"], "from 1 to 720"),
        (["plan", "--date", "3/4", "--minutes", "5"], "Do you mean"),
    ],
)
def test_a_problem_is_a_line_on_stderr_and_exit_1(arguments, words):
    result = run(*arguments)
    assert (result.exit_code, result.stdout) == (1, "")
    assert words in result.stderr


@pytest.mark.parametrize(
    "arguments", [["nonsense"], ["study", "--lang", "xx"], ["plan", "--minutes", "5"]]
)
def test_a_wrong_call_is_exit_2(arguments):
    assert run(*arguments).exit_code == 2


def test_a_setting_is_kept_and_takes_effect(learner):
    run("add", learner.write_deck(numbered(9)))
    run("settings", "new-per-day", "4")
    run("settings", "retention", "85%")
    assert "0.85" in run("settings", "retention").stdout
    assert run_json("decks")[1]["new"] == 4


def test_list_searches(learner):
    deck = learner.write_deck(numbered(3) + HE_STD)
    assert [card["id"] for card in run_json("list", deck, "--search", "relu")] == ["he-std"]


def test_a_plan_is_set_shown_changed_and_cleared(learner):
    deck = learner.write_deck(numbered(30))
    plan = run_json("plan", deck, "--date", IN_A_WEEK, "--minutes", "10")
    assert (plan["date"], plan["minutes"]) == (IN_A_WEEK, 10)
    assert plan["today"] > 0
    assert 0.9 < plan["recall"] <= 1
    assert "with the plan" in run("plan", deck).stdout
    assert run_json("plan", deck, "--minutes", "1")["recall"] < plan["recall"]
    assert run_json("plan", deck, "--clear")["date"] is None


def test_stats_count_what_was_studied(learner):
    deck = learner.write_deck(f"# Topic\n{numbered(3)}")
    run("study", deck, input="\n3\n\n1\n")
    stats = run_json("stats", deck)
    assert (
        stats.items() >= {"cards": 3, "due": 1, "reviews": 2, "streak": 1, "mistakes": {}}.items()
    )
    assert sum(stats["forecast"]) == 2
    assert "1/3" in run("stats", deck).stdout


def test_the_lab_prints_a_table_or_json():
    assert "theory" in run("lab", "signal", "depth=3").stdout
    assert run_json("lab", "scale", "shape=128,64,3,3")["values"]["fan_in"] == 576
    assert "signal" in run_json("lab")


def test_studying_plain_cards_loads_no_heavy_library(learner):
    deck = learner.write_deck(numbered(1))
    script = (
        "import sys, initquiz.tui.screens.study; from initquiz.cli.root import initquiz;"
        f"initquiz(['study', {str(deck)!r}], standalone_mode=False); print(*sys.modules)"
    )
    done = subprocess.run(
        [sys.executable, "-X", "utf8", "-c", script],
        input="\n3\n",
        capture_output=True,
        encoding="utf-8",
        check=True,
    )
    assert not {"numpy", "markdown_it", "pylatexenc", "jinja2", "dateutil"} & set(
        done.stdout.split()
    )


def test_the_home_screen_loads_no_grader_and_no_server(learner):
    run("add", "weight-init")
    script = """
import sys
from initquiz.locations import home
from initquiz.study.library import Library
from initquiz.tui.app import App

async def look(pilot):
    await pilot.pause()
    pilot.app.exit()

App(Library(home())).run(headless=True, auto_pilot=look)
print(*sys.modules)
"""
    loaded = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())

    assert "initquiz.tui.screens.home" in loaded
    assert not {"initquiz.cards.answers.number", "initquiz.web", "markdown_it", "numpy"} & loaded


def test_a_small_decks_share_of_a_plan_is_a_minute_or_more(learner):
    run("add", learner.write_deck("## Capital of Peru?\n> Lima\n"))
    plan = run_json("plan", "--date", IN_A_WEEK, "--minutes", "15")
    assert plan["minutes"] == 15
    assert plan["decks"]["deck"]["minutes"] >= 1


def test_decks_counts_the_cards_of_a_plan_that_is_not_solved_yet(learner):
    run("add", learner.write_deck("## Capital of Peru?\n> Lima\n"))
    run("plan", "deck", "--date", "tomorrow", "--minutes", "15", "--json")
    learner.write_deck("## Capital of Peru?\n> Lima\n\n## Capital of Chile?\n> Santiago\n")

    assert "tomorrow" not in run("drill", "deck", input="").stdout
    assert run_json("decks")[1]["new"] == 2


@pytest.mark.parametrize("arguments", [["list", "--search"], ["study", "--tag"], ["add"]])
def test_an_argument_in_another_encoding_is_refused_by_name(arguments):
    result = run(*arguments, "caf\udce9")
    assert result.exit_code == 1
    assert "is not Unicode text" in result.stderr
