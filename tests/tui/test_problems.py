import pytest

from initquiz.study.exam.request import Request
from initquiz.study.exam.sitting import Sitting, new_exam
from initquiz.tui.screens.exam.sitting import ExamScreen
from initquiz.tui.screens.study import StudyScreen
from tests.decks import HE_STD
from tests.learner import run
from tests.one_script import SCRIPT, SMALL_BOUND, SMALL_CONV, fixed, log_of, play_in_the_app
from tests.tui.driver import running


def studying(learner, text, **options):
    learner.write_deck(text)
    return running(learner.library, lambda: StudyScreen(learner.round()), **options)


async def test_the_stem_stays_and_each_part_folds_with_its_mistake_under_it(learner):
    async with studying(learner, SMALL_CONV) as app:
        stem = app.rows[2:5]
        assert app.text.count("Conv2d") == 1
        assert "(a)" in app.text
        assert "(b)" not in app.text
        await app.type("20x3x5x5\r3\r")
        assert app.rows[2:5] == stem
        first, second, mistake = app.rows[5:8]
        assert (first.split()[0], first.endswith("20, 3, 5, 5")) == ("✓", True)
        assert (second.split()[0], second.endswith("3 → 75")) == ("✗", True)
        assert "whole 5 × 5 window" in mistake
        assert "▸ (c)" in app.text


async def test_the_part_that_is_asked_stays_in_view_however_long_the_problem(learner):
    parts = "".join(f"### Number {n}?\n```quiz\ninteger: {n}\n```\n" for n in range(30))
    stem = "\n\n".join(["A long stem."] * 20)
    async with studying(learner, f"## Count.\n<!-- kind: parts -->\n{stem}\n{parts}") as app:
        assert "▸ (a) Number 0?" in app.text
        await app.type("".join(f"{n}\r" for n in range(27)))
        assert "▸ (bb) Number 27?" in app.text


async def test_tab_takes_the_steps_once_they_have_faded(learner):
    learner.write_deck(SMALL_BOUND)
    run("study", learner.deck, input="2/150\nB^2/3\n0.2\n")
    learner.wait(days=3000)
    async with studying(learner, SMALL_BOUND) as app:
        assert "tab Step by step" in app.text
        assert "What variance" not in app.text
        await app.press("tab")
        await app.type("2/150\rB^2/3\r0.2\r")
        assert "Next (Hard)" in app.text


async def test_an_exam_shows_all_parts_and_follows_through(learner):
    learner.write_deck(SMALL_CONV)
    shelf = learner.shelf()
    sitting = Sitting(learner.library, shelf, new_exam(learner.library, shelf, Request(seed=1)))
    async with running(learner.library, lambda: ExamScreen(sitting)) as app:
        assert all(label in app.text for label in ("(a)", "(b)", "(c)"))
        await app.type("\r3\rsqrt(2/3)")
        await app.click("(a) What")
        await app.type("20 3 5 5")
        assert sitting.responses(0) == ["20 3 5 5", "3", "sqrt(2/3)"]
        await app.press("ctrl+s")
        assert "3 of 4 points" in app.text
        await app.press("enter")
        assert "It follows from your earlier answer." in app.text


async def test_one_script_leaves_the_same_log_in_the_app_and_in_plain_mode(tmp_path, monkeypatch):
    monkeypatch.setattr("initquiz.study.review.dealer.fresh_seed", lambda: 7)
    in_the_app = await play_in_the_app(tmp_path / "app")

    lines = "".join(f"{line}\n" for _, line in SCRIPT if line)
    run("study", tmp_path / "app" / "deck.md", "--plain", input=lines)

    log = log_of(tmp_path / "home")
    assert log == in_the_app
    assert [kind for kind, *_ in log].count("attempt") == 7


@pytest.mark.parametrize(("note", "begun"), [(SMALL_CONV, "1"), (fixed(HE_STD, n=512), ":hint")])
@pytest.mark.parametrize("command", [":easy", ":retry"])
def test_in_plain_mode_work_on_a_card_is_not_lost_to_the_card_before(learner, note, begun, command):
    deck = learner.write_deck(SMALL_BOUND + note)
    output = run("study", deck, input=f"2/150\nB^2/3\n0.2\n{begun}\n{command}\n").stdout
    assert "You have begun this card" in output
    assert output.count("[2/2]") == 1
