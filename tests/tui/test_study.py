import shlex
import sys

import pytest
from textual.events import Key

from initquiz.study.decks import shelf
from initquiz.tui.screens.study import StudyScreen
from tests.decks import BY_KIND, HE_STD, numbered
from tests.tui.driver import running

FIXED = HE_STD.replace("128, 200, 512", "512")


def studying(learner, text, **size):
    learner.write_deck(text)
    return running(learner.library, lambda: StudyScreen(learner.round()), **size)


def digit_of(app, option):
    row = next(row for row in reversed(app.rows) if row.endswith(f" {option}"))
    return row.strip(" ▸")[0]


async def test_two_keys_lead_from_a_first_start_to_a_question(learner):
    async with running(learner.library) as app:
        await app.press("enter")
        assert "Lesson" in app.rows[0]
        await app.press("enter")
        assert "1 of 20" in app.rows[0]


@pytest.mark.parametrize(
    ("kind", "question", "answer"),
    [
        ("basic", "Capital of Peru?", "Lima"),
        ("reversed", "perro", "dog"),
        ("cloze", "Norway", "Oslo"),
    ],
)
async def test_a_self_rated_card_is_revealed_and_rated(learner, kind, question, answer):
    async with studying(learner, BY_KIND[kind]) as app:
        await app.press("3")
        assert answer not in app.text
        await app.press("space")
        assert question in app.text
        assert answer in app.text
        assert "Good 2d" in app.text
        await app.press("3")
        assert "1 of 1 right" in app.text
    assert next(iter(learner.memories().values())).due == learner.library.today + 2


@pytest.mark.parametrize(
    ("kind", "options"),
    [
        ("choice", ["Jupiter"]),
        ("multi", ["17", "13"]),
        ("match", ["Fe", "Au"]),
        ("order", ["ant", "cat", "whale"]),
    ],
)
async def test_options_are_answered_with_digits(learner, kind, options):
    async with studying(learner, BY_KIND[kind]) as app:
        await app.press(*(digit_of(app, option) for option in options))
        if kind != "choice":
            await app.press("enter")
        assert "✓ Right" in app.text
        assert learner.memory().reviews == 1


@pytest.mark.parametrize(("kind", "typed"), [("text", "shakespeare"), ("formula", "r r pi")])
async def test_a_typed_answer_is_graded(learner, kind, typed):
    async with studying(learner, BY_KIND[kind]) as app:
        await app.press(*typed, "enter")
        assert "Next (Good)" in app.text


async def test_the_feedback_names_the_mistake_measures_and_draws(learner):
    async with studying(learner, FIXED) as app:
        await app.type("2/512")
        assert "= 0.003906" in app.text
        assert "within 1%" in app.text
        await app.press("enter")
        for words in (
            "512 inputs",
            "✗ 2/512",
            "A variance for a std.",
            "╲│",
            "measured 0.06",
            "yours",
        ):
            assert words in app.text
        await app.press("l")
        assert "0.0625" in app.text
        await app.press("escape", "enter")
        assert "learning" in app.rows[0]


async def test_an_unreadable_answer_is_typed_again(learner):
    async with studying(learner, FIXED) as app:
        await app.press(*"1/", "enter")
        assert "Something is missing" in app.text
        await app.press(*"16", "enter")
        assert "✓ 1/16" in app.text
    assert learner.memory().reviews == 1


async def test_keys_that_arrive_in_a_burst_take_effect_in_order(learner):
    text = f"# Topic\nA lesson.\n{FIXED}{BY_KIND['text']}{numbered(1)}"
    shelf.add_deck(learner.library, learner.write_deck(text))
    async with running(learner.library) as app:
        await app.type("\r\r1/16\r3Shakespeare\r\r 4")
        assert "3 of 3 right" in app.text


async def test_a_hint_suggests_hard_and_a_digit_overrules_it(learner):
    async with studying(learner, FIXED) as app:
        await app.press("tab")
        assert "ReLU keeps half." in app.text
        await app.press(*"1/16", "enter")
        assert "Next (Hard)" in app.text
        await app.press("1")
    assert learner.memory().missed


async def test_one_stray_enter_answers_nothing_and_two_give_up(learner):
    async with studying(learner, BY_KIND["choice"]) as app:
        await app.press("enter")
        assert learner.memory().reviews == 0
        await app.press("enter")
        assert "No answer" in app.text
        assert learner.memory().missed


async def test_new_numbers_are_unrated(learner):
    async with studying(learner, HE_STD) as app:
        question = app.rows[2]
        await app.press("1", "enter", "r")
        assert app.rows[2] != question
        await app.press("1", "enter")
        assert "unrated" in app.rows[0]
    assert learner.memory().reviews == 1


async def test_undo_suspend_and_postpone_are_one_key_each(learner):
    async with studying(learner, numbered(3)) as app:
        await app.press("space", "3", "ctrl+z")
        assert "Question 0?" in app.text
        await app.press("ctrl+s", "ctrl+t", "space", "3", "u")
        assert "Question 2?" in app.text
    suspended, postponed, undone = learner.memories().values()
    assert (suspended.suspended, postponed.due, undone.reviews) == (
        True,
        learner.library.today + 1,
        0,
    )


async def test_the_loop_works_under_an_input_method(learner):
    async with studying(learner, numbered(2)) as app:
        await app.type("\u3000３\u3000３ㅕ")
    assert [memory.state for memory in learner.memories().values()] == ["review", "new"]


async def test_the_loop_works_with_the_mouse(learner):
    async with studying(learner, BY_KIND["choice"]) as app:
        await app.click("Mars")
        assert "Too small." in app.text
        await app.click("Easy")
        assert "Round complete" in app.text


async def test_brackets_are_shown_as_written_everywhere(learner):
    marks = "xs[i] [red] [/b] [/"
    text = f"---\ntitle: {marks}\n---\n## {marks}\n- [x] {marks}\n- [ ] no\n{BY_KIND['text']}"
    async with studying(learner, text) as app:
        assert app.text.count(marks) == 3
        await app.press("1", "3", *marks, "enter")
        assert f"✗ {marks}" in app.text
        app.app.tell(marks)
        await app.settle()
        assert app.notices == [marks]


async def test_a_long_answer_scrolls(learner):
    answer = "\n".join(f"> - line {n}" for n in range(60))
    async with studying(learner, f"## Long?\n{answer}") as app:
        await app.press("space")
        assert "▼" in app.text
        await app.press(*["pagedown"] * 5)
        assert "line 59" in app.text


async def test_the_language_switches_in_the_middle_of_a_question(learner):
    learner.write_deck("## 입력이 @{n}개입니다.\n<!-- id: he-std -->\n", "deck.ko.md")
    async with studying(learner, FIXED) as app:
        await app.press(*"1/1", "f2")
        assert "입력이 512개입니다." in app.text
        await app.press("6", "enter")
        assert "✓ 1/16" in app.text


async def test_the_note_opens_in_the_editor_at_its_line(learner, monkeypatch):
    script = (
        "import sys, pathlib; file = pathlib.Path(sys.argv[2]);"
        "file.write_text(file.read_text().replace('Question', sys.argv[1]))"
    )
    monkeypatch.setenv("VISUAL", shlex.join([sys.executable, "-c", script]))
    async with studying(learner, f"\n\n{numbered(1)}") as app:
        await app.press("ctrl+o")
        assert "+3 0?" in app.text


async def test_help_and_the_palette_list_the_keys(learner):
    async with studying(learner, FIXED) as app:
        await app.press("?")
        assert "Postpone to tomorrow" in app.text
        await app.press("escape", "ctrl+p", *"suspend")
        await app.press("enter")
    assert learner.memory().suspended


async def test_words_may_start_with_a_question_mark_and_help_is_then_on_f1(learner):
    async with studying(learner, "## Optional chaining?\n```quiz\ntext: ?.\n```") as app:
        assert "f1 Help" in app.rows[-1]
        await app.press("f1")
        assert "Postpone to tomorrow" in app.text
        await app.press("escape")
        await app.type("?.\r")
        assert "✓ ?." in app.text
        assert "? Help" in app.rows[-1]


async def test_the_summary_leads_to_a_drill_of_the_mistake_and_home_names_it(learner):
    shelf.add_deck(learner.library, learner.write_deck(FIXED))
    async with running(learner.library) as app:
        await app.press("enter", *"2/512", "enter", "enter", *"1/16", "enter", "enter")
        assert "0 of 1 right" in app.text
        await app.press("m")
        assert "drill" in app.rows[0]
        await app.press("escape")
        assert "Your most frequent mistake: A variance for a std" in app.text
        assert "1-day streak" in app.rows[0]


async def test_typing_the_answer_to_a_self_rated_card_does_nothing_to_it(learner):
    async with studying(learner, numbered(2)) as app:
        await app.type("st")
        assert "Question 0?" in app.text


async def test_one_option_is_chosen_by_its_number_and_the_key_bar_says_so(learner):
    async with studying(learner, BY_KIND["choice"]) as app:
        assert app.rows[-1].startswith(" 1-3 Choose")


async def test_a_notice_replaces_the_one_before(learner):
    async with studying(learner, numbered(3)) as app:
        await app.press("ctrl+t")
        await app.press("ctrl+z")
        assert app.notices == ["Undone."]


async def test_the_palette_offers_no_rating_without_a_name(learner):
    async with studying(learner, numbered(2)) as app:
        await app.press("space")
        await app.press("ctrl+p", *"rate")
        await app.press("enter")
    assert [memory.reviews for memory in learner.memories().values()] == [0, 0]


async def test_keys_that_arrive_in_a_burst_pass_through_the_palette_in_order(learner):
    async with studying(learner, numbered(3)) as app:
        app.app.post_message(Key("ctrl+p", None))
        await app.type("susp\r 3")
    assert [m.state for m in learner.memories().values()] == ["suspended", "review", "new"]


async def test_a_palette_with_no_match_ignores_the_keys_of_its_list(learner):
    async with studying(learner, numbered(1)) as app:
        await app.press("ctrl+p", "z", "z", "pagedown", "enter", "escape")
        assert "Question 0?" in app.text


async def test_time_on_the_lesson_is_not_time_on_the_card(learner):
    learner.library.stopwatch = lambda: 0
    async with studying(learner, f"# Topic\nThe lesson.\n\n{numbered(1)}") as app:
        learner.library.stopwatch = lambda: 100
        await app.press("enter")
        learner.library.stopwatch = lambda: 105
        await app.press("space", "3")
    assert learner.memory().seconds == 5


async def test_an_answer_can_be_rated_anew_after_its_note_is_corrected(learner):
    async with studying(learner, BY_KIND["text"].replace("Shakespeare", "Shakespear")) as app:
        await app.type("Marlowe\r")
        learner.write_deck(BY_KIND["text"])
        await app.press("?", "escape")
        await app.press("3")
        assert "Round complete" in app.text
    assert (learner.memory().reviews, learner.memory().state) == (1, "review")


async def test_an_editor_that_cannot_be_read_is_told(learner, monkeypatch):
    monkeypatch.setenv("VISUAL", "Bob's editor")
    async with studying(learner, numbered(1)) as app:
        await app.press("ctrl+o")
        assert "Set EDITOR" in app.notices[0]


async def test_the_ratings_say_why_they_give_one_interval(learner):
    async with studying(learner, FIXED) as app:
        await app.type("7")
        await app.press("enter")
        assert "Easy 1d  (same after a miss)" in app.text
        await app.press("enter")
        await app.type("sqrt(2/512)")
        await app.press("enter")
        assert "(same on a repeat)" in app.text


async def test_a_first_right_answer_has_ratings_that_need_no_reason(learner):
    async with studying(learner, FIXED) as app:
        await app.type("sqrt(2/512)")
        await app.press("enter")
        assert ("Easy" in app.text, "(same" in app.text) == (True, False)
