"""A card's demo in the lab, and curves that are pinned there."""

import pytest

from initquiz.cards.pose import pose
from initquiz.cards.working import Working
from initquiz.charts.terminal.drawing import as_plain_lines
from initquiz.lab.chart import Chart, Series
from initquiz.lab.pins import Pin
from initquiz.study.card_experiment import card_experiment
from initquiz.study.experiments import evidence_for
from tests.decks import HE_STD
from tests.learner import read

SPREAD = """
## Draws have a variance of @{v}. What is their std?
<!-- id: spread -->
```quiz
vary v: 4, 9, 16
number: sqrt(v)
sample draws: normal(0, answer, 2000)
demo: hist(draws)
```
"""
PARTS = """
## A square has sides of @{a}.
<!-- id: square; kind: parts -->
```quiz
vary a: 3..9
```
### Its area?
```quiz
number area: a^2
```
### That of three?
```quiz
number: 3*area
demo: bars(array(area, answer))
```
"""


def answered(learner, deck, *responses, **fixed):
    (card,), _ = read(learner.write_deck(deck))
    working = Working(pose(card, 7, fixed))
    for response in responses:
        working = working.answered(response)
    return working


@pytest.mark.parametrize(
    ("deck", "responses"),
    [(HE_STD, ["0.3"]), (HE_STD, [None]), (SPREAD, ["50"]), (PARTS, ["1", "2"])],
)
def test_it_starts_as_the_chart_of_the_feedback(learner, deck, responses):
    working = answered(learner, deck, *responses)
    experiment = card_experiment(working)

    chart = experiment.run(experiment.start).chart

    assert chart == evidence_for(working.field, working.marks[-1]).chart


def test_what_follows_from_the_card_has_no_control_of_its_own(learner):
    experiment = card_experiment(answered(learner, HE_STD, "0.3"))

    labels = [control.label for control in experiment.controls(experiment.start)]

    assert labels[:2] == ["Your answer", "n"]
    assert "Depth" in labels
    assert not {"Width", "Scheme"} & set(labels)


def test_the_right_answer_follows_a_drawn_value_and_the_learners_stays(learner):
    experiment = card_experiment(answered(learner, SPREAD, "50", v=9.0))
    before = experiment.run().chart

    after = experiment.run(experiment.stepped({}, "(v)", 1)).chart

    assert [series.label for series in after.series] == ["4", "yours"]
    assert after.series[1] == before.series[1]


def test_after_a_right_answer_another_can_be_tried(learner):
    experiment = card_experiment(answered(learner, SPREAD, "3", v=9.0))
    tried = experiment.stepped({}, "answer", 1)

    assert len(experiment.run().chart.series) == 1
    assert tried["answer"] == pytest.approx(3 * 2**0.5)
    assert [series.role for series in experiment.run(tried).chart.series] == ["right", "yours"]


@pytest.mark.parametrize(
    "chart",
    [
        *(Chart(k, "", (Series("", (1, 2), (3, 4)),)) for k in ("line", "bars", "scatter")),
        Chart("hist", "", (Series("", (1, 2), (0.5, 0.5), bin_width=1),)),
        Chart("box", "", (Series("", (), (1, 2, 3, 4, 5)),)),
        Chart("bars", "", (Series("", (0, 1), (3, 4)),), names=("mean", "std")),
    ],
    ids=lambda chart: chart.kind,
)
def test_every_kind_of_chart_names_its_pinned_series(chart):
    drawn = "\n".join(as_plain_lines(Pin(chart, {}, 0).added_to(chart)))

    assert "○ pinned" in drawn
    assert "now" in drawn


def test_a_pin_stays_out_of_a_chart_with_other_bars():
    one = Chart("bars", "", (Series("", (0,), (3,)),), names=("mean",))
    other = Chart("bars", "", (Series("", (0, 1), (3, 4)),), names=("mean", "std"))

    assert Pin(one, {}, 0).added_to(other) == other


def test_a_pin_among_nameless_curves_is_the_only_entry_of_the_legend():
    chart = Chart("line", "", (Series("", (1, 2), (3, 4)),) * 8)

    assert as_plain_lines(Pin(chart, {}, 0).added_to(chart))[-1].split()[-2:] == ["○", "pinned"]
    assert [each.label for each in Pin(chart, {}, 0).added_to(chart).series[:-1]] == [""] * 8
