import asyncio

from initquiz.study.authoring.preview import WatchedDeck
from initquiz.tui.screens.preview import PreviewScreen
from tests.decks import BY_KIND, HE_STD, numbered
from tests.tui.driver import running


def previewing(learner, text):
    deck = learner.write_deck(text)
    return running(learner.library, lambda: PreviewScreen(WatchedDeck(deck)))


async def saved(app, learner, text, *, shows):
    learner.write_deck(text)
    async with asyncio.timeout(20):
        while shows not in app.text:
            await asyncio.sleep(0.02)
    await app.settle()


async def test_the_preview_follows_the_note_that_is_saved(learner):
    async with previewing(learner, HE_STD + numbered(2)) as app:
        assert "Question 1?" in app.text
        wrong = HE_STD.replace("number: sqrt(2/n)", "number: sqrt(3/n)")
        await saved(app, learner, wrong + numbered(2), shows="A ReLU layer")
        assert "✗ deck.md:9" in app.text
        await saved(app, learner, HE_STD.replace("2/n)", "2/m)"), shows="'m' is not defined")
        await saved(app, learner, "", shows="Write a note")
        await saved(app, learner, HE_STD, shows="No problems")


async def test_it_steps_through_seeds_and_takes_trial_answers_without_recording_them(learner):
    async with previewing(learner, HE_STD) as app:
        assert "variance-for-std" in app.text
        await app.press("tab")
        _, seed, _, _, trap = next(row for row in app.rows if "▸" in row).split()
        assert seed == "1"
        await app.press(*trap, "enter")
        assert "A variance for a std." in app.text
    assert learner.memory().reviews == 0


async def test_a_long_heading_puts_no_ellipsis_on_rows_that_fit(learner):
    async with previewing(learner, HE_STD.replace("variance-for-std", "long-" * 15 + "x")) as app:
        assert "…" not in next(row for row in app.rows if "▸" in row)


async def test_showing_the_answer_passes_no_verdict(learner):
    async with previewing(learner, BY_KIND["text"]) as app:
        await app.press("enter")
        assert "Shakespeare" in app.text
        assert "✗" not in app.text
