"""Mistakes are counted against the chances to make them."""

import pytest

from initquiz.schedule.events import ATTEMPT, Change, voiding
from initquiz.store import log, tallies


def attempt(learner, day=None, **fields):
    payload = {"deck": "deck", "ms": 1, "chances": ["a", "b", "c"], **fields}
    return learner.library.commit([Change(ATTEMPT, "key", payload, day)])


def counts(learner):
    with learner.library.db.read() as tx:
        rows = tallies.trap_tallies_since(tx, learner.library.today)
    return {row.trap: (row.chances, row.made, row.avoided_since) for row in rows}


@pytest.mark.parametrize(
    ("fields", "made"),
    [
        ({}, ""),
        ({"trap": "b"}, "b"),
        ({"trap": "c", "traps": ["c", "a"]}, "ac"),
        ({"trap": "a", "traps": ["a", "a", "no-chance"]}, "a"),
        ({"trap": "a", "traps": [None, "b"]}, "ab"),
    ],
)
def test_each_trap_that_an_attempt_fell_into_is_made_once(learner, fields, made):
    attempt(learner, **fields)
    assert counts(learner) == {name: (1, 1, 0) if name in made else (1, 0, 1) for name in "abc"}


def test_traps_count_for_their_own_attempt_alone_and_not_once_it_is_undone(learner):
    attempt(learner, trap="a", traps=["a", "b"])
    attempt(learner, trap="a")
    learner.library.commit(voiding(attempt(learner, trap="b", traps=["b", "c"])))
    assert counts(learner) == {"a": (2, 2, 0), "b": (2, 1, 1), "c": (2, 0, 2)}


def test_a_rebuild_of_many_days_counts_the_same(learner):
    for days_ago in range(250):
        attempt(learner, learner.library.today - days_ago, trap="a", traps=["a", "b"])
    live = counts(learner)

    with learner.library.db.write() as tx:
        log.rebuild(tx)

    assert counts(learner) == live == {"a": (1, 1, 0), "b": (1, 1, 0), "c": (1, 0, 1)}
