"""Loss curves from weights that are too small, right and too large."""

import math
from itertools import islice, pairwise
from typing import Any

import numpy as np

from initquiz.expr.spelling import rounded
from initquiz.lab.arguments import Real
from initquiz.lab.chart import Chart
from initquiz.lab.experiment import Experiment, Result
from initquiz.lab.neural import knobs
from initquiz.lab.neural.activations import IDENTITY, RELU
from initquiz.lab.neural.fitting import CONSTANT_LOSS, descend, product_task
from initquiz.lab.neural.network import Layer
from initquiz.lab.neural.weights import Weights, draw
from initquiz.lab.series import curve
from initquiz.language import tr, translatable

_WIDTHS = (2, 32, 32, 32, 32, 32, 32, 1)
_DIVERGED = 1e6
_TOO_SMALL = 0.1
_WORK_PER_STEP = 600_000


def losses(seed: int, weights: Weights, rate: float, steps: int) -> list[float]:
    rng = np.random.default_rng(seed)
    x, target = product_task(rng)
    layers = [
        Layer(draw(rng, weights.distribution(), weights.std_for(*fans), *fans), RELU)
        for fans in pairwise(_WIDTHS)
    ]
    layers[-1] = layers[-1]._replace(act=IDENTITY)
    history: list[float] = []
    for loss, _ in islice(descend(x, target, layers, rate), steps + 1):
        if not loss < _DIVERGED:
            return [*history, math.inf]
        history.append(loss)
    return history


def report(seed: int, rate: float, steps: int, **scale: Any) -> Result:
    weights = Weights(**scale)
    sample = losses(seed, weights, rate, steps)
    # Something to compare with: He, or for He itself, weights that are too small.
    is_he = weights == Weights()
    other = losses(seed, Weights(times=_TOO_SMALL) if is_he else Weights(), rate, steps)
    series = (
        curve(tr("sample"), sample + [math.inf] * (steps + 1 - len(sample))),
        curve(f"He × {_TOO_SMALL}" if is_he else "He", other),
    )
    return Result(
        Chart("line", tr("Loss"), series, tr("step"), log=True),
        _notice(sample),
        series={"loss": sample, "too_small" if is_he else "he": other},
        values={"initial": sample[0], "final": sample[-1], "constant_loss": CONSTANT_LOSS},
    )


def _notice(history: list[float]) -> str:
    if math.isinf(history[-1]):
        return tr(
            "Training diverged: the loss passed a million at step {step}.", step=len(history) - 1
        )
    loss = rounded(history[-1], 2)
    if history[-1] > 0.95 * CONSTANT_LOSS:
        return tr(
            "The loss is still {loss}, while predicting a constant would give 0.5.", loss=loss
        )
    if history[-1] > 0.3 * CONSTANT_LOSS:
        return tr("Learning is slow: the loss is {loss}, against 0.5 for a constant.", loss=loss)
    return tr("The network learns: the loss is {loss}, against 0.5 for a constant.", loss=loss)


EXPERIMENT = Experiment(
    translatable("Loss curves"),
    (
        *knobs.weights(),
        Real(
            "rate",
            translatable("Learning rate"),
            0.01,
            (1e-4, 0.001, 0.003, 0.01, 0.03, 0.1),
            0,
            10,
        ),
        knobs.steps(100),
    ),
    report,
    shown=(losses, descend, product_task),
    work=lambda settings: _WORK_PER_STEP * settings["steps"],
    order=30,
)
