import random
from statistics import mean

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from initquiz.schedule.evidence import Evidence, FirstAnswer
from initquiz.schedule.memory import NEW, Memory
from initquiz.schedule.model import Rating
from initquiz.schedule.planner import (
    Pace,
    PlanCard,
    PlanRequest,
    minutes_needed,
    plan_exam,
)
from initquiz.schedule.settings import Settings

DEFAULTS = Settings()
MODEL = DEFAULTS.model
TODAY = 740_000


def unseen(count, family_size=1):
    return [PlanCard(f"new{i}", f"new{i // family_size}") for i in range(count)]


def seen(count, stability=5.0, age=5, name="old", seconds=None, family_size=1):
    last_day = TODAY - age
    memory = Memory(stability, 5, last_day + round(stability), 1, last_day, seconds=seconds)
    return [PlanCard(f"{name}{i}", f"{name}{i // family_size}", memory) for i in range(count)]


def request(cards, days, minutes, settings=DEFAULTS, **more):
    return PlanRequest(cards, settings, TODAY, TODAY + days, minutes * 60, **more)


def plan(cards, days, minutes, **more):
    return plan_exam(request(cards, days, minutes, **more))


def keys(cards):
    return tuple(card.key for card in cards)


def today(result):
    return tuple(result.visits)[: result.cards_today]


def follow(cards, days, minutes, seed=0):
    """The cards on exam day, for a learner who matches the model and plans again each day."""
    luck, pace = random.Random(seed), Pace()
    cards = {card.key: card for card in cards}
    evidence = {
        key: Evidence([FirstAnswer(memory.last_day, Rating.GOOD)], memory.strength)
        for key, _, memory in cards.values()
        if memory.strength
    }
    for day in range(TODAY, TODAY + days):
        todays = plan_exam(
            request(list(cards.values()), days, minutes, evidence=evidence)._replace(today=day)
        )
        seconds = 0
        for key in todays.visits:
            if seconds >= minutes * 60:
                break
            strength, gap = cards[key].memory.strength, cards[key].memory.elapsed_days(day)
            chance = MODEL.recall(strength.stability, gap) if strength else pace.first_pass_rate
            right = luck.random() < chance
            seconds += pace.right_seconds + (not right) * pace.wrong_seconds * pace.answers_per_miss
            rating = Rating.GOOD if right else Rating.AGAIN
            evidence.setdefault(key, Evidence([])).answers.append(FirstAnswer(day, rating))
            strength = MODEL.review(strength, gap, rating)
            cards[key] = cards[key]._replace(memory=Memory(*strength, last_day=day))
    return list(cards.values())


def recall_on(days, cards):
    return mean(card.memory.recall(TODAY + days, MODEL) for card in cards)


@pytest.mark.parametrize(
    ("cards", "days", "minutes"),
    [
        (unseen(200), 10, 15),
        (unseen(600), 5, 15),
        (seen(200, stability=2), 10, 5),
        (unseen(300, family_size=300), 6, 30),
    ],
    ids=["new", "short of time", "studied", "one family"],
)
def test_the_first_days_prediction_comes_true(cards, days, minutes):
    outcome = recall_on(days, follow(cards, days, minutes))
    assert plan(cards, days, minutes).recall == pytest.approx(outcome, abs=0.03)


def test_unseen_cards_enter_in_deck_order_whatever_their_seconds():
    cards = [
        card._replace(memory=Memory(seconds=30 - i % 7 * 4)) for i, card in enumerate(unseen(200))
    ]
    result = plan(cards, 14, 15)
    offered = tuple(result.visits)
    assert offered
    assert offered == keys(cards[: len(offered)])


def test_today_fills_the_minutes_and_has_cards_in_reserve():
    result = plan(unseen(200), 14, 15)
    # A first visit takes 9 s, and 6 times in 10 another 20 s of misses.
    assert result.cards_today == 43
    assert len(result.visits) > 60
    assert result.minutes_by_day[0] == 15


def test_time_already_spent_comes_off_today():
    assert plan(unseen(200), 14, 15, seconds_spent_today=600).cards_today == 14
    finished = plan(unseen(200), 14, 15, seconds_spent_today=2000)
    assert not finished.visits
    assert finished.minutes_by_day[:2] == pytest.approx((0, 15), abs=0.5)


def test_a_quicker_or_better_prepared_learner_gets_more_cards():
    usual = plan(unseen(400), 7, 10)
    for pace in Pace(right_seconds=4, wrong_seconds=8), Pace(first_pass_rate=0.9):
        better = plan(unseen(400), 7, 10, pace=pace)
        assert better.cards_today > usual.cards_today
        assert better.recall > usual.recall


def test_a_card_answered_today_is_not_asked_again():
    assert today(plan(seen(5, stability=0.2, age=0), 1, 30)) == ()


def test_weak_cards_come_before_strong_ones():
    weak = seen(20, stability=1, name="weak")
    result = plan(seen(20, stability=40) + weak, 1, 3)
    assert today(result)
    assert set(today(result)) <= set(keys(weak))


def test_quick_cards_come_before_equally_weak_slow_ones():
    quick = seen(50, name="quick", seconds=5)
    result = plan(seen(50, name="slow", seconds=60) + quick, 1, 3)
    assert today(result)
    assert set(today(result)) <= set(keys(quick))


def test_slow_misses_in_a_cards_past_do_not_count_as_slow_answers():
    def cards_offered(**history):
        cards = [c._replace(memory=c.memory._replace(**history)) for c in seen(200, seconds=12)]
        return plan(cards, 1, 10).cards_today

    assert cards_offered(reviews=8, lapses=3) > 1.2 * cards_offered(reviews=8, lapses=0)


def test_no_time_goes_on_cards_that_are_safe():
    tested = {str(n): Evidence([FirstAnswer(1, 3), FirstAnswer(2, 3)]) for n in range(100)}
    result = plan(seen(100, stability=10_000), 10, 60, evidence=tested)
    assert not result.visits
    assert sum(result.minutes_by_day) < 5
    assert result.recall > 0.99


def test_a_few_reviews_test_the_learner_even_when_time_is_short():
    studied = seen(40, stability=3, age=1)
    assert 5 < len(set(today(plan(studied + unseen(2000), 10, 10))) & set(keys(studied))) < 20


def test_a_generous_budget_is_not_used_up():
    assert sum(plan(unseen(50), 30, 120).minutes_by_day) < 0.05 * 30 * 120


@pytest.mark.parametrize("days", [0, 1, 2, 30, 365, 1500])
def test_an_unseen_card_is_met_today_if_there_is_time(days):
    result = plan(unseen(1), days, 10)
    assert today(result) == ("new0",)
    assert result.unseen_at_exam == 0
    assert len(result.minutes_by_day) == max(days, 1)


@pytest.mark.parametrize("cards", [unseen(30, family_size=3), seen(30, stability=1, family_size=3)])
def test_spare_time_goes_to_siblings_after_one_card_of_each_family(cards):
    families = {card.key: card.family for card in cards}
    offered = [families[key] for key in today(plan(cards, 1, 60))]
    assert len(offered) == 30
    assert len(set(offered[:10])) == 10


def test_a_sibling_answered_today_sends_the_rest_of_its_family_back():
    family = [card._replace(family="one") for card in seen(1, age=0) + seen(1, name="sibling")]
    assert today(plan(family + seen(1, name="other"), 1, 60)) == ("other0", "sibling0")


@pytest.mark.parametrize("days", [1, 3, 7])
def test_siblings_share_a_day_rather_than_stay_unseen(days):
    cards = unseen(21, family_size=7)
    assert plan(cards, days, 60).unseen_at_exam == 0
    assert all(card.memory.strength for card in follow(cards, days, 60))


def test_siblings_do_not_share_a_day_if_cards_stay_unseen_in_any_case():
    cards = unseen(200, family_size=2)
    result = plan(cards, 1, 5)
    assert today(result) == keys(cards[::2][: result.cards_today])


@pytest.mark.parametrize("count", [200, 3000])
def test_too_little_time_leaves_cards_unseen(count):
    # Two days of 7 minutes are 40 first visits.
    assert plan(unseen(count), 2, 7).unseen_at_exam == pytest.approx(count - 40, abs=2)


@pytest.mark.parametrize("days", [1, 100])
def test_without_minutes_the_cards_just_fade(days):
    cards = seen(10) + unseen(10)
    result = plan(cards, days, 0)
    assert today(result) == ()
    assert result.unseen_at_exam == 10
    assert result.recall == pytest.approx(recall_on(days, cards), abs=0.003)
    assert result.recall_without_plan == pytest.approx(recall_on(days, cards), abs=0.003)


def test_no_cards_make_an_empty_plan():
    assert plan([], 2, 10) == ({}, 0, 0, (0, 0), 0, (0, 0), 0)
    assert minutes_needed(request([], 2, 10)) == {0.9: None, 0.95: None}


@pytest.mark.parametrize("ask", [plan_exam, minutes_needed])
def test_a_past_exam_is_refused(ask):
    with pytest.raises(ValueError, match="over"):
        ask(request(unseen(1), -1, 10))


def test_the_comparison_keeps_the_learners_own_limits_and_retention():
    def without_plan(**chosen):
        return plan(unseen(200), 10, 60, settings=Settings(**chosen)).recall_without_plan

    assert 0.2 < without_plan(new_per_day=5) < 0.25
    assert without_plan(new_per_day=0) == 0
    assert without_plan(reviews_per_day=0) < without_plan() < without_plan(retention=0.97)
    assert without_plan() < plan(unseen(200), 10, 60).recall


def test_the_comparison_counts_the_new_cards_already_started_today():
    started = [PlanCard(str(i), str(i), Memory(2, 5, TODAY + 2, TODAY, TODAY)) for i in range(20)]
    cards = started + unseen(50)
    assert plan(cards, 1, 60).recall_without_plan == pytest.approx(recall_on(1, cards), abs=0.003)


def test_the_minutes_needed_reach_their_target_and_fewer_do_not():
    for target, minutes in minutes_needed(request(unseen(200), 14, 1)).items():
        assert plan(unseen(200), 14, minutes - 1).recall < target
        assert plan(unseen(200), 14, minutes).recall >= target


def test_a_target_may_be_out_of_reach_or_already_met():
    assert minutes_needed(request(unseen(200), 1, 10)) == {0.9: None, 0.95: None}
    assert minutes_needed(request(seen(20, stability=500), 5, 10)) == {0.9: 0, 0.95: 0}


memories = st.just(NEW) | st.builds(
    Memory,
    stability=st.floats(0.001, 50_000),
    difficulty=st.floats(1, 10),
    due=st.integers(TODAY - 100, TODAY + 100),
    first_day=st.just(1),
    last_day=st.integers(TODAY - 5000, TODAY + 2),
    seconds=st.none() | st.floats(0, 5000),
)
any_card = st.tuples(st.sampled_from("abcdefgh"), memories)
rates = st.floats(0, 1)


@settings(max_examples=25)
@given(
    st.lists(any_card, min_size=1, max_size=20),
    st.integers(0, 12),
    st.floats(0, 30),
    st.builds(Pace, st.floats(1, 60), st.floats(1, 60), rates, rates),
)
def test_any_plan_keeps_to_its_minutes_and_its_figures_in_bounds(fields, days, minutes, pace):
    cards = [PlanCard(str(i), *rest) for i, rest in enumerate(fields)]
    result = plan(cards, days, minutes, pace=pace)
    assert 0 <= result.recall_range[0] <= result.recall <= result.recall_range[1] <= 1
    assert all(0 <= day <= minutes + 1e-6 for day in result.minutes_by_day)
    assert 0 <= result.recall_without_plan <= 1
    assert 0 <= result.unseen_at_exam <= sum(card.memory.strength is None for card in cards)
