import asyncio
from threading import Event

import pytest

from initquiz.cards.figures import Figure
from initquiz.study.authoring.preview import WatchedDeck
from initquiz.tui.screens.exam.start import ExamStartScreen
from initquiz.tui.screens.preview import PreviewScreen
from initquiz.tui.screens.study import StudyScreen
from tests.author import quiz
from tests.figures import DIAGNOSE, LESSON, PACKS, STEPS
from tests.tui.driver import running


def studying(learner, text, **options):
    learner.write_deck(text)
    return running(learner.library, lambda: StudyScreen(learner.round()), **options)


def pane(app):
    return [row[43:] for row in app.rows[2:21]]


@pytest.mark.parametrize("size", [(80, 24), (120, 40), (60, 24)])
async def test_the_figure_the_question_and_the_options_are_in_view_together(learner, size):
    async with studying(learner, DIAGNOSE, size=size) as app:
        for words in ("This is the signal", "layer ", "smaller", "same size", "larger"):
            assert words in app.text
        assert "RMS" not in app.text


async def test_it_stays_as_it_was_through_the_feedback(learner):
    async with studying(learner, DIAGNOSE) as app:
        asked = pane(app)
        await app.press("1")
        assert ("✓" in app.text, pane(app)) == (True, asked)


async def test_a_stems_figure_stays_through_the_parts_and_a_parts_comes_with_it(learner):
    async with studying(learner, PACKS) as app:
        box = pane(app)[:6]
        assert ("○" in "".join(box), "Figure 2" in app.text) == (True, False)
        await app.type("1004/2")
        assert "= 502" in app.text
        assert "within 1%" in app.text
        for keys in ("\r", "7\r", "1"):
            await app.type(keys)
            assert (pane(app)[:6], "Figure 2" in app.text) == (box, True)


async def test_a_questions_figure_is_shown_once_beside_its_steps(learner):
    async with studying(learner, STEPS) as app:
        await app.type("3\r3\r")
        assert [app.text.count(f"Figure {number}") for number in (1, 2)] == [1, 1]


async def test_the_next_card_has_its_whole_width_back(learner):
    long = "A question that is much too long for half of the screen?"
    async with studying(learner, f"{DIAGNOSE}## {long}\n> Yes\n") as app:
        await app.press("1", "enter")
        assert (long in app.text, "layer " in app.text) == (True, False)


async def test_figures_that_do_not_fit_scroll_while_one_types(learner):
    async with studying(learner, quiz(*["figure: line([1, 2])"] * 4, "number: 1")) as app:
        assert "Figure 4" not in app.text
        await app.press("pagedown", "shift+down")
        assert "Figure 4" in app.text


async def test_one_can_answer_while_numpy_works_and_nothing_moves_when_it_is_done(
    learner, monkeypatch
):
    go_on, chart = Event(), Figure.chart
    async with studying(learner, "## First?\n> Yes\n" + quiz("figure: box(1)", "number: 1")) as app:
        monkeypatch.setattr(Figure, "chart", lambda figure: go_on.wait(20) and chart(figure))
        await app.pilot.press("enter", "3", "4", "2")
        async with asyncio.timeout(20):
            while "│ 42" not in app.text:
                await app.pilot.pause()
        waiting = [row[:43].rstrip() for row in app.rows]
        assert "┬" not in app.text
        go_on.set()
        await app.settle()
        assert ("┬" in app.text, [row[:43].rstrip() for row in app.rows]) == (True, waiting)


async def test_a_figure_that_fails_says_why(learner):
    async with studying(learner, quiz("figure: line(y)", "number: 1")) as app:
        assert "'y' is not defined" in app.text


async def test_an_exam_and_its_solutions_have_all_the_figures(learner):
    learner.write_deck(PACKS)
    async with running(learner.library, lambda: ExamStartScreen(*learner.shelf())) as app:
        await app.press("enter")
        asked = pane(app)[:16]
        assert all(words in app.text for words in ("Figure 1", "Figure 2", "▸ (a)", "╭"))
        await app.type("502\r7\r1")
        await app.press("ctrl+s", "enter")
        assert "Solutions" in app.rows[0]
        assert [row.strip() for row in pane(app)[:6]] == [row.strip() for row in asked[:6]]
        assert "Figure 2" in app.text


async def test_the_preview_follows_the_seed(learner):
    deck = learner.write_deck(quiz("figure: line(normal(0, 1, 20))", "number: 1"))
    async with running(learner.library, lambda: PreviewScreen(WatchedDeck(deck))) as app:
        first = pane(app)
        assert ("┤" in app.text, "No problems" in app.text) == (True, True)
        await app.press("tab")
        assert pane(app) != first


async def test_a_lesson_draws_its_figure_in_its_place_and_in_the_language(learner):
    async with studying(learner, LESSON) as app:
        places = [app.text.index(words) for words in ("Before", "Length of", "theory", "After")]
        assert places == sorted(places)
        await app.press("f2")
        assert ("Length of" in app.text, "┤" in app.text) == (False, True)
