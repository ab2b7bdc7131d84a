import re
from datetime import date

import pytest

from initquiz.schedule.events import setting
from initquiz.study.decks import shelf
from initquiz.tui.widgets.calendar import calendar_lines
from tests.decks import course
from tests.tui.driver import running


@pytest.fixture
def library(learner):
    shelf.add_deck(learner.library, learner.write_deck(course(2, a="", b="a", other="", c="b")))
    return learner.library


async def answer_rightly(app):
    one, other = re.search(r"What is (\d+) \+ (\d+)", app.text).groups()
    await app.type(f"{int(one) + int(other)}\r\r")


async def test_a_topic_is_chosen_by_key_and_leads_to_its_lesson_and_its_cards(library):
    async with running(library) as app:
        await app.press("tab", "right", "down")
        assert "▸ ○ Topic c" in app.text
        await app.press("enter")
        assert "It needs 4 cards that you have yet to learn" in app.text
        await app.press("down", "enter")
        assert "The lesson of c." in app.text
        await app.press("escape", "up", "enter")
        assert "The lesson of a." in app.text
        await app.press("enter")
        assert "1 of 6" in app.text


async def test_a_click_opens_a_topic_and_drills_it(library):
    async with running(library) as app:
        await app.click("Topic other")
        await app.click("Drill it")
        await app.press("enter")
        assert "in other?" in app.text


async def test_the_cursor_goes_from_the_last_deck_into_the_map_and_back(library):
    async with running(library) as app:
        await app.press("down")
        assert "▸ ○ Topic a" in app.text
        await app.press("up")
        assert "▸ deck" in app.text


async def test_testing_out_from_home_marks_the_map_and_can_be_undone_there(library):
    async with running(library) as app:
        await app.press("tab", "t")
        for _ in range(3):
            await answer_rightly(app)
        assert "You skip 2 new cards" in app.text
        await app.press("escape")
        assert "● Topic a" in app.text
        await app.press("enter")
        await app.click("Undo testing out")
        await app.press("escape")
        assert "○ Topic a" in app.text


async def test_the_summary_lists_the_misses_and_what_comes_next_and_offers_more(library):
    library.commit([setting("new_per_day", 2)])
    async with running(library) as app:
        await app.press("enter", "enter", "enter", "enter", "enter")
        for _ in range(2):
            await answer_rightly(app)
        assert re.search(r"Missed at the first try\n +✗ What is \d+ \+ 1 in a\? → \d+", app.text)
        assert "The next new cards are from Topic b." in app.text
        await app.press("escape")
        assert "n More new cards" in app.text
        await app.press("n")
        assert "The lesson of b." in app.text


async def test_a_second_miss_offers_what_the_card_builds_on(library, learner):
    learner.write_deck(course(1, a="", b="a"))
    async with running(library) as app:
        await app.press("enter", "enter")
        await answer_rightly(app)
        await app.press("enter", "enter", "enter")
        assert "Missed twice" not in app.text
        await app.press("enter", "enter", "enter")
        assert "Missed twice.   ctrl+l Lesson   w What it builds on" in app.text
        await app.press("w")
        assert "in a?" in app.text


async def test_the_calendar_grows_with_the_history(library, learner):
    learner.study()
    widths = []
    for days in (0, 70):
        learner.wait(days=days)
        async with running(library, size=(120, 40)) as app:
            (monday,) = (row for row in app.rows if row.lstrip().startswith("Mon"))
            widths.append(len(monday.split()) - 1)
    assert widths[0] == 1
    assert widths[1] >= 10


async def test_an_empty_library_offers_the_course(learner):
    shelf.remove_deck(learner.library, "weight-init")
    async with running(learner.library) as app:
        await app.press("enter", "d", "e", "p", "s", "t", "tab", "down", "n")
        assert "c Add the course “Weight initialization”" in app.text
        await app.press("c")
        assert "▸ Weight initialization" in app.text


async def test_home_offers_the_second_course_until_it_is_added_or_removed(learner):
    async with running(learner.library) as app:
        await app.click("Add the course “Deep learning")
        assert "▸ Deep learning" in app.text
    shelf.remove_deck(learner.library, "deep-learning")
    async with running(learner.library) as app:
        assert "Deep learning" not in app.text


async def test_space_reads_a_long_lesson_to_its_end_before_the_first_card(learner):
    async with running(learner.library) as app:
        await app.press("enter")
        pages = []
        while "Read on" in app.rows[-1]:
            await app.press("space")
            pages.append(app.text)
        assert "Example." in "".join(pages)
        await app.press("space")
        assert "1 of 20" in app.text


async def test_a_deck_that_is_too_small_for_a_test_is_offered_none(learner):
    async with running(learner.library) as app:
        assert "t Test out" in app.text
        deck = learner.write_deck("# One\n\n## A?\n> a\n\n# Two\n\n## B?\n> b\n")
        shelf.add_deck(learner.library, deck)
        await app.press("?", "escape")
        assert "▸ deck" in app.text, "a deck that has just been added is under the cursor"
        assert "tab Topics" in app.text
        assert "test out" not in app.text.lower()


def test_a_history_older_than_the_calendar_leaves_no_empty_grid():
    today = date(2027, 1, 4).toordinal()
    assert calendar_lines({today - 400: 5}, today, 120) == []
    assert calendar_lines({today - 300: 5}, today, 120)
