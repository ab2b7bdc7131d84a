"""No order of keys, edits and days brings the app down."""

import random

import pytest
from textual.events import Key

from initquiz.study.decks import shelf
from tests.decks import BY_KIND, EVERY_KIND
from tests.tui.driver import running

CHARACTERS = "1234 " * 3 + "rudepbsmhfyn"
NAMED_KEYS = [
    *["enter"] * 12,
    *["escape"] * 5,
    *("tab", "up", "down", "left", "right", "pagedown", "backspace", "f1", "f2"),
    *(f"ctrl+{letter}" for letter in "ztslprd"),
]
KEYS = [(name, None) for name in NAMED_KEYS] + [(c.strip() or "space", c) for c in CHARACTERS]


@pytest.mark.parametrize("seed", range(2))
async def test_the_app_survives_random_keys(learner, seed):
    luck = random.Random(seed)
    shelf.add_deck(learner.library, learner.write_deck(EVERY_KIND))
    async with running(learner.library) as app:
        for _ in range(6):
            for key, character in luck.choices(KEYS, k=20):
                app.app.post_message(Key(key, character))
            await app.settle()
            assert app.rows[0].strip()
            learner.write_deck("\n".join(luck.sample(list(BY_KIND.values()), 4)))
            learner.wait(hours=luck.choice([0, 30]))
