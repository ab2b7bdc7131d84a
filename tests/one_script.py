"""One round, as each front end is to play it."""

import sqlite3
from contextlib import closing

from initquiz.study.library import DATABASE_NAME, local_time
from initquiz.tui.screens.study import StudyScreen
from tests.decks import BOUND, BY_KIND, CONV, HE_STD
from tests.learner import Learner
from tests.tui.driver import running


def fixed(text, **values):
    """The note with one value for each parameter."""
    lines = text.split("\n")
    for name, value in values.items():
        lines = [f"vary {name}: {value}" if s.startswith(f"vary {name}:") else s for s in lines]
    return "\n".join(lines)


SMALL_CONV = fixed(CONV, c_in=3, c_out=20, k=5)
SMALL_BOUND = fixed(BOUND, n_in=100, n_out=50)
DECK = "\n".join([SMALL_CONV, SMALL_BOUND, fixed(HE_STD, n=512), BY_KIND["basic"], BY_KIND["text"]])

# What the learner does: in the app, and line by line.
SCRIPT = [
    ("20 3 5 5\r", "20 3 5 5"),
    ("3\r", "3"),
    (["ctrl+z"], ":undo"),
    ("7+\r", "7+"),
    (["backspace", "backspace"], None),
    ("3\r", "3"),
    ("2/75\r", "2/75"),
    ("r", ":retry"),
    ("20 3 5 5\r75\r\r\r", "20 3 5 5\n75\n:giveup"),
    ("\r2/150\rB^2/3\r0.2\r", "2/150\nB^2/3\n0.2"),
    ("4", ":easy"),
    (["tab"], ":hint"),
    ("1/16\r\r", "1/16"),
    (" 2", "\n2"),
    (["ctrl+t"], ":postpone"),
    (["ctrl+z"], ":undo"),
    (["ctrl+s"], ":suspend"),
    ("20 3 5 5\r75\r0.1633\r\r", "20 3 5 5\n75\n0.1633"),
]


def log_of(home):
    """Without what differs between any two runs: the times and the random ids."""
    query = """SELECT kind, subject, json_remove(payload, '$.ms', '$.event')
               FROM events WHERE subject != 'settings' ORDER BY at_ms, id"""
    with closing(sqlite3.connect(home / DATABASE_NAME)) as connection:
        return sorted(connection.execute(query))


async def play_in_the_app(folder):
    """Returns the log."""
    learner = Learner(folder)
    learner.library.clock = local_time
    learner.write_deck(DECK)
    with learner.library:
        async with running(learner.library, lambda: StudyScreen(learner.round())) as app:
            for keys, _ in SCRIPT:
                await (app.type(keys) if isinstance(keys, str) else app.press(*keys))
            assert "Round complete" in app.text
    return log_of(folder / "home")
