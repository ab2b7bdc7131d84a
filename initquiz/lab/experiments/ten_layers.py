"""Ten ReLU layers under three initializations."""

import math

import numpy as np

from initquiz.expr.spelling import rounded
from initquiz.lab.chart import Chart
from initquiz.lab.experiment import Experiment, Result
from initquiz.lab.limits import MAX_WORK
from initquiz.lab.neural.activations import RELU
from initquiz.lab.neural.network import Layer, forward
from initquiz.lab.series import curve
from initquiz.language import tr, translatable

_WIDTH = 512
_DEPTH = 10
_BATCH = 1000
_STDS = {"fixed": 0.01, "xavier": math.sqrt(1 / _WIDTH), "he": math.sqrt(2 / _WIDTH)}


def std_by_layer(seed: int) -> dict[str, list[float]]:
    # numpy's legacy generator gives the same numbers in every version. The runs share its stream.
    rng = np.random.RandomState(seed)
    runs = {}
    for name, std in _STDS.items():
        x = rng.standard_normal((_BATCH, _WIDTH))
        runs[name] = [x.std()]
        for _ in range(_DEPTH):
            layer = Layer(rng.standard_normal((_WIDTH, _WIDTH)) * std, RELU)
            x = forward(x, [layer]).a[-1]
            runs[name].append(x.std())
    return runs


def _expected(std: float) -> list[float]:
    factor = _WIDTH * std**2 / 2
    # A ReLU's output has a mean, so its std is less than its RMS.
    return [1, *(math.sqrt((1 - 1 / math.pi) * factor**layer) for layer in range(1, _DEPTH + 1))]


def report(seed: int) -> Result:
    runs = std_by_layer(seed)
    labels = {"he": "He", "xavier": "Xavier", "fixed": "0.01"}
    series = {
        name: curve(label, runs[name], _expected(_STDS[name])) for name, label in labels.items()
    }
    return Result(
        Chart("line", tr("Activation std by layer"), tuple(series.values()), tr("layer"), log=True),
        tr(
            "Only He holds the scale: the std ends at {he}, "
            "against {xavier} for Xavier and {fixed} for a fixed 0.01.",
            **{name: rounded(run[-1], 2) for name, run in runs.items()},
        ),
        series=runs,
        values={
            **{f"{name}_last": run[-1] for name, run in runs.items()},
            **{f"{name}_last_theory": series[name].theory[-1] for name in runs},
        },
    )


EXPERIMENT = Experiment(
    translatable("Ten ReLU layers"),
    (),
    report,
    shown=(std_by_layer, forward),
    work=lambda settings: 0.9 * MAX_WORK,
    order=110,
)
