from initquiz.tui.screens.study import StudyScreen
from tests.decks import HE_CODE
from tests.tui.driver import running

TRAP = "np.random.normal(loc=0, scale=2/n_in, size=(n_in, n_out))"


async def test_a_line_of_code_is_seen_whole_and_then_measured_and_charted(learner):
    learner.write_deck(HE_CODE)
    async with running(learner.library, lambda: StudyScreen(learner.round())) as app:
        assert "one line of numpy, with n_in, n_out, np, math, rng" in app.text
        await app.type(TRAP)
        assert TRAP in app.text
        await app.type("^2\r")
        assert "Write '**'" in app.text
        await app.press("backspace", "backspace", "enter")
        for words in ("that is the variance", "numpy measured shape", "Signal RMS", "yours"):
            assert words in app.text
        assert "rng.normal(0, np.sqrt(2/n_in), (n_in, n_out))" in app.text
