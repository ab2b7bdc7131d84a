import numpy as np
import pytest

from benchmarks.exam_learner import Learner
from initquiz.schedule.model import MemoryModel, Rating, Strength
from initquiz.schedule.planner import Pace
from initquiz.schedule.planner.stages import split_into_stages
from initquiz.schedule.planner.visits import STATE_STABILITY, VisitTable, share_states

MODEL = MemoryModel()


@pytest.mark.parametrize("study_days", [1, 2, 3, 9, 60, 365, 36500])
def test_stages_cover_every_day_and_stay_few(study_days):
    days, lengths = split_into_stages(study_days)
    assert lengths.sum() == study_days
    assert (days[0], days[-1]) == (0, study_days - 1)
    assert (np.diff(days) > 0).all()
    assert len(days) < 64


@pytest.mark.parametrize("strength", [Strength(0.3, 8), Strength(4, 2.5), Strength(70, 6)])
@pytest.mark.parametrize("gap", [1, 4, 37])
def test_a_tabulated_visit_agrees_with_the_memory_model(strength, gap):
    passed = MODEL.review(strength, gap, Rating.GOOD)
    relearned = MODEL.review(MODEL.review(strength, gap, Rating.AGAIN), 0, Rating.GOOD)
    chance = MODEL.recall(strength.stability, gap)
    expected = chance * MODEL.recall(passed.stability, 10)
    expected += (1 - chance) * MODEL.recall(relearned.stability, 10)

    table = VisitTable(MODEL, Pace(retry_pass_rate=1))
    states, shares = share_states(MODEL, [strength.stability], [strength.difficulty])
    outcomes, _ = table.visit(np.full(4, True), states[:, 0], np.full(4, gap))
    by_outcome = table.endings @ MODEL.recall(STATE_STABILITY, 10)
    by_state = (by_outcome[outcomes.nodes] * outcomes.weights).sum(axis=0)

    assert by_state @ shares[:, 0] == pytest.approx(expected, abs=0.005)


@pytest.mark.parametrize("matches_model", [True, False])
def test_only_the_benchmarks_matching_learner_remembers_as_the_model_does(matches_model):
    learner = Learner(1, 20, matches_model=matches_model)
    predicted = []
    for card in range(20):
        strength, last_day = None, 0
        for day in (0, 1, 5, 30):
            for right in learner.visit(card, day):
                rating = Rating.GOOD if right else Rating.AGAIN
                strength, last_day = MODEL.review(strength, day - last_day, rating), day
        predicted.append(MODEL.recall(strength.stability, 10))

    actual = [learner.recall(card, 40) for card in range(20)]
    assert (actual == pytest.approx(predicted)) == matches_model
