import math
import random
import sys

import fsrs_rs_python
import pytest

from initquiz.schedule import fitting
from initquiz.schedule.events import history
from initquiz.schedule.model import MemoryModel
from initquiz.store import log
from initquiz.study.progress import optimize
from tests.learner import run
from tests.machines import attempt

DAY = 739_000


def review_cards(library, *, recall_early, recall_late, cards=200):
    """Each is seen four times, ten days apart. The last fifth of the cards begin much later."""
    luck, events = random.Random(0), []
    for card in range(cards):
        is_late = card >= cards * 0.8
        for visit in range(4):
            passed = not visit or luck.random() < (recall_late if is_late else recall_early)
            events.append(attempt(str(card), DAY + 100 * is_late + 10 * visit, 3 if passed else 1))
    with library.db.write() as tx:
        log.append(tx, events)


def test_a_fit_that_predicts_better_is_adopted_until_it_is_reset(learner):
    review_cards(learner.library, recall_early=0.4, recall_late=0.4)

    said = run("optimize").stdout

    assert "earlier 480 reviews, and tried on the latest 120" in said
    assert "now in use" in said
    learner.library.reload_settings()
    assert len(learner.library.settings.parameters) == 21
    assert "back to its default" in run("optimize", "--reset").stdout
    learner.library.reload_settings()
    assert learner.library.settings.parameters == ()


def test_a_fit_that_loses_on_the_latest_reviews_is_dropped(learner):
    review_cards(learner.library, recall_early=0.3, recall_late=0.95)

    outcome = optimize.optimize(learner.library)

    assert outcome.trial.loss_fitted > outcome.trial.loss_before
    assert learner.library.settings.parameters == ()
    assert "Nothing changed" in optimize.account_of(outcome)[-1]


def test_too_little_history_is_said_plainly(learner):
    review_cards(learner.library, recall_early=0.9, recall_late=0.9, cards=5)

    result = run("optimize")

    assert result.exit_code == 0
    assert (
        "takes 400 reviews of cards last seen on an earlier day, and you have 15" in result.stdout
    )


def test_it_says_why_reviews_with_no_beginning_do_not_count(learner):
    known = {"due": DAY, "known": {"stability": 9, "difficulty": 5, "day": DAY}}
    start = attempt("a", DAY, kind="reschedule", payload=known)
    with learner.library.db.write() as tx:
        log.append(tx, [start, attempt("a", DAY + 9), attempt("a", DAY + 30)])

    too_few, why = optimize.account_of(optimize.optimize(learner.library))

    assert "you have 0" in too_few
    assert "imported without their first reviews" in why


def test_without_the_extra_it_says_how_to_get_it(monkeypatch, pytestconfig):
    monkeypatch.setitem(sys.modules, "fsrs_rs_python", None)

    result = run("optimize")

    assert result.exit_code == 1
    assert "pip install" in result.stderr
    assert f"{pytestconfig.rootpath}[optimize]" in result.stderr


def test_a_panic_in_the_library_changes_nothing(learner, monkeypatch):
    review_cards(learner.library, recall_early=0.4, recall_late=0.4)
    item, review = fsrs_rs_python.FSRSItem, fsrs_rs_python.FSRSReview
    monkeypatch.setattr(fsrs_rs_python, "FSRSItem", lambda _: item([review(3, 0)]))

    outcome = optimize.optimize(learner.library)

    assert "no fit to your reviews was found" in optimize.account_of(outcome)[0]
    assert learner.library.settings.parameters == ()


def test_a_reset_starts_a_card_afresh_and_practice_does_not_count():
    events = [
        attempt("a", DAY),
        attempt("a", DAY),
        attempt("a", DAY + 1, payload={"deck": "deck", "ms": 1, "mode": "drill"}),
        attempt("a", DAY + 2),
        attempt("a", DAY + 3, kind="reset"),
        attempt("a", DAY + 9),
    ]

    runs = [[(r.elapsed_days, r.is_test) for r in run] for run in fitting.runs_of("a", events)]

    assert runs == [[(0, False), (0, False), (2, True)], [(0, False)]]


def test_a_move_counts_each_review_once_and_with_its_past():
    move = attempt("new", DAY + 4, kind="move", payload={"from": "old"})
    events = {
        "old": [attempt("old", DAY), attempt("old", DAY + 3)],
        "new": [move, attempt("new", DAY + 9)],
    }

    runs = [run for key in events for run in fitting.runs_of(key, history(key, events.get))]

    assert [r.elapsed_days for run in runs for r in run if r.is_test] == [3, 6]


@pytest.mark.parametrize(("rating", "chance"), [(2, 0.9), (1, 0.1)])
def test_the_loss_is_the_surprise_at_each_test(rating, chance):
    # After one Good, this model recalls 90% at five days.
    model = MemoryModel([1.0, 2.0, 5.0, *MemoryModel().parameters[3:]])
    runs = fitting.runs_of("a", [attempt("a", DAY), attempt("a", DAY + 5, rating)])

    assert fitting.log_loss(runs, model) == pytest.approx(-math.log(chance))
