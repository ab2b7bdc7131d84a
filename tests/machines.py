"""Several learners' machines, and what they must agree on."""

from initquiz.schedule.events import Event, new_id
from initquiz.store import log, tallies
from initquiz.study import sync

DECK = "".join(f"## Question {n}?\n> Answer {n}\n\n" for n in range(3))


def event_ids(library):
    with library.db.read() as tx:
        return set(tx.exec_driver_sql("SELECT id FROM events").scalars())


def state_of(learner):
    memories = learner.memories()
    with learner.library.db.read() as tx:
        return memories, log.read_settings(tx), tallies.day_tallies(tx)


def sync_all(folder, *learners):
    """Twice round, so that the first hears from the last. Returns the notices."""
    return [n for each in learners * 2 for n in sync.sync(each.library, folder).notices]


def attempt(key, day, rating=3, **fields):
    payload = {"deck": "deck", "ms": 1000, "rating": rating, "due": day + 1}
    at_ms = (day - 719_163) * 86_400_000
    return Event(at_ms, new_id(), new_id(), day, "attempt", key, payload)._replace(**fields)
