from random import Random

import pytest

from initquiz.schedule.events import ATTEMPT, RESCHEDULE, RESET, SUSPEND, VOID, Event
from initquiz.store import cards, histories, log
from initquiz.store.cards import NewCard
from initquiz.store.database import Database, StorageError

KEYS = [f"deck/{number}" for number in range(40)]


@pytest.fixture
def database(tmp_path, monkeypatch):
    monkeypatch.setattr(histories, "MOST_VALUES", 100)  # So that histories span batches.
    opened = []

    def database():
        opened.append(Database(tmp_path / f"{len(opened)}.sqlite"))
        with opened[-1].write() as tx:
            cards.add(tx, [NewCard(1, "a.md", 1, key, key, "basic", "", "", "") for key in KEYS])
        return opened[-1]

    yield database
    for each in opened:
        each.close()


def history_of(key, rng, length):
    history = []
    for at_ms in rng.sample(range(10**6), length):
        day, kind = (
            739_000 + at_ms // 50_000,
            rng.choice([ATTEMPT] * 8 + [RESET, RESCHEDULE, SUSPEND]),
        )
        attempt = {"ms": at_ms, "rating": rng.randint(1, 4), "due": day + 3}
        attempt |= {"stage": rng.choice(["new", "review"]), "deck": rng.choice(["deck", "단어"])}
        known = {"stability": rng.uniform(0.001, 400), "difficulty": 5.0, "day": day}
        payload = {ATTEMPT: attempt, RESCHEDULE: {"due": day, "known": known}}.get(kind, {})
        history.append(Event(at_ms, f"{key} {at_ms}", f"{key} {at_ms}", day, kind, key, payload))
    return history


def contents(db):
    queries = [f"SELECT * FROM {table}" for table in ("events", "cards", "tallies")]
    with db.read() as tx:
        indexes = tx.exec_driver_sql("SELECT sql FROM sqlite_master ORDER BY name").all()
        return [indexes, *(tx.exec_driver_sql(query).all() for query in queries)]


@pytest.mark.parametrize("seed", range(8))
def test_histories_leave_what_appending_their_events_would(database, seed):
    rng = Random(seed)
    pasts = [history_of(key, rng, rng.randrange(20)) for key in KEYS + KEYS[:3]]
    some = rng.sample([event for past in pasts for event in past], 12)
    earlier = [
        *some[:4],
        *(event._replace(subject="an earlier key") for event in some[4:8]),
        *(e._replace(id=f"void {e.id}", kind=VOID, payload={"event": e.id}) for e in some[8:]),
    ]
    quick, slow = database(), database()
    with quick.write() as tx:
        log.append(tx, earlier[: 3 * seed])
        for part in (pasts[:35], pasts, pasts):
            histories.append(tx, part, len(part))
    with slow.write() as tx:
        log.append(tx, earlier[: 3 * seed] + [event for past in pasts for event in past])

    assert contents(quick) == contents(slow)


def test_a_source_that_fails_halfway_leaves_nothing(database):
    def failing():
        yield from (history_of(key, Random(0), 10) for key in KEYS)
        raise KeyError

    db = database()
    before = contents(db)
    with pytest.raises(KeyError), db.write() as tx:
        histories.append(tx, failing(), len(KEYS))

    assert contents(db) == before


def test_a_disk_that_fills_up_halfway_leaves_nothing(database):
    def fill_up():
        with db.write() as tx:
            pages = tx.exec_driver_sql("PRAGMA page_count").scalar()
            tx.exec_driver_sql(f"PRAGMA max_page_count = {pages + 5}")
            histories.append(tx, (history_of(key, Random(0), 50) for key in KEYS), len(KEYS))

    db = database()
    before = contents(db)
    with pytest.raises(StorageError, match="disk is full"):
        fill_up()

    assert contents(db) == before
