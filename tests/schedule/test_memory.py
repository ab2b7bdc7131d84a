from datetime import UTC, date, datetime, timedelta
from random import Random
from zoneinfo import ZoneInfo

import fsrs
import pytest
from hypothesis import given
from hypothesis import strategies as st

from initquiz.schedule.days import streak, study_day
from initquiz.schedule.events import Event, history
from initquiz.schedule.intervals import next_intervals
from initquiz.schedule.memory import NEW, Memory, apply, replay
from initquiz.schedule.model import MemoryModel, Rating
from initquiz.schedule.settings import Settings

MODEL = MemoryModel()


def event(at, kind="attempt", subject="a", day=None, **payload):
    return Event(at, f"e{at}", "", at if day is None else day, kind, subject, payload)


def review(day, rating, subject="a"):
    return event(day, subject=subject, rating=rating, due=day + 1, ms=1000)


def history_of(subject, *events):
    return history(subject, lambda key: [e for e in events if e.subject == key])


def test_good_on_two_days_in_a_row_gives_the_published_stability():
    assert replay([review(1, 3), review(2, 3)], MODEL).stability == pytest.approx(7.3153, abs=1e-4)


@pytest.mark.parametrize("seed", range(20))
def test_each_review_is_as_the_library_has_it(seed):
    rng = Random(seed)
    bounds = fsrs.scheduler.LOWER_BOUNDS_PARAMETERS, fsrs.scheduler.UPPER_BOUNDS_PARAMETERS
    model = MemoryModel(list(map(rng.uniform, *bounds)) if seed else None)
    scheduler = fsrs.Scheduler(model.parameters)
    for _ in range(20):
        card, strength, now = fsrs.Card(0), None, datetime(2027, 1, 1, tzinfo=UTC)
        for _ in range(12):
            days, rating = rng.choice([0, 0, 1, rng.randrange(2000)]), rng.randint(1, 4)
            now += timedelta(days)
            card, _ = scheduler.review_card(card, fsrs.Rating(rating), now)
            strength = model.review(strength, days, rating)
            assert strength == pytest.approx((card.stability, card.difficulty), rel=1e-12)


def test_recall_is_the_librarys_own():
    start = datetime(2027, 1, 1, tzinfo=UTC)
    card = fsrs.Card(0, stability=12.0, difficulty=5.0, last_review=start)
    expected = fsrs.Scheduler().get_card_retrievability(card, start.replace(day=31))
    assert MODEL.recall(12.0, 30) == pytest.approx(expected)
    assert MODEL.days_until(12.0, expected) == pytest.approx(30)


@pytest.mark.parametrize(
    ("utc", "day"),
    [
        ("2026-10-31T09:30Z", date(2026, 10, 31)),
        ("2026-11-01T09:30Z", date(2026, 10, 31)),
        ("2026-11-01T10:30Z", date(2026, 11, 1)),
    ],
)
def test_daylight_saving_moves_no_study_day(utc, day):
    local = datetime.fromisoformat(utc).astimezone(ZoneInfo("America/Chicago"))
    assert study_day(local, 4) == day.toordinal()


def test_a_streak_stands_until_a_whole_day_is_missed():
    assert [streak({7, 8, 9}, today) for today in (9, 10, 11)] == [3, 3, 0]


@given(st.floats(0.01, 5000), st.floats(1, 10), st.integers(0, 400), st.integers(1, 400), st.text())
def test_intervals_are_in_order_and_within_the_maximum(stability, difficulty, days, most, key):
    memory = Memory(stability, difficulty, last_day=1000 - days)
    again, hard, good, easy = next_intervals(
        key.encode(errors="replace").decode(), memory, 1000, Settings(max_interval_days=most)
    ).values()
    assert again == 0 < hard <= good <= easy <= most


def test_the_interval_grows_again_after_six_misses():
    memory, day = replay([review(day, 1) for day in range(1, 7)], MODEL), 6
    intervals = []
    for _ in range(20):
        intervals.append(next_intervals("a", memory, day, Settings())[Rating.GOOD])
        memory = apply(memory, review(day, 3), MODEL)
        day += intervals[-1]
    assert intervals[0] == 1
    assert intervals[-1] > 20


def test_cards_learned_together_do_not_all_come_due_together():
    memory = Memory(30.0, 5.0, last_day=70)
    days = {next_intervals(f"k{n}", memory, 100, Settings())[Rating.GOOD] for n in range(50)}
    assert len(days) > 5


def test_only_a_miss_on_a_later_day_is_a_lapse():
    assert replay([review(1, 1), review(1, 1), review(2, 1), review(2, 1)], MODEL).lapses == 1


def test_unrated_attempts_and_unknown_kinds_move_no_memory():
    assert replay([event(1, right=False), event(2, kind="from-the-future")], MODEL) == NEW


def test_a_move_hands_on_only_what_came_before_it():
    first, later = review(1, 3, "old"), review(5, 1, "old")
    move = event(3, "move", "new", **{"from": "old"})
    assert history_of("new", first, move, later) == [first, move]
    assert history_of("old", first, move, later) == [first, later]


def test_moving_there_and_back_counts_each_review_once():
    events = [
        review(1, 3, "a"),
        event(2, "move", "b", **{"from": "a"}),
        review(3, 3, "b"),
        event(4, "move", "a", **{"from": "b"}),
    ]
    assert replay(history_of("a", *events), MODEL).reviews == 2
