import pytest

from initquiz.tui.screens.lab import LabScreen
from tests.tui.driver import running


@pytest.mark.parametrize(
    ("name", "offered", "idle"),
    [("ten-layers", "New sample", "Change"), ("powers", "Change", "New sample")],
)
async def test_the_lab_offers_only_the_keys_that_do_something(learner, name, offered, idle):
    async with running(learner.library, lambda: LabScreen(name)) as app:
        assert offered in app.rows[-1]
        assert idle not in app.rows[-1]
