"""The variance of drawn weights, beside the formula's."""

import math
from typing import Any

import numpy as np

from initquiz.expr.spelling import rounded
from initquiz.lab.chart import Chart
from initquiz.lab.experiment import Experiment, Result
from initquiz.lab.limits import Array
from initquiz.lab.neural import knobs
from initquiz.lab.neural.weight_chart import MOST_DRAWN, spread_marks, weight_histogram
from initquiz.lab.neural.weights import Weights, draw
from initquiz.language import tr, translatable

_KURTOSIS = {"normal": 3, "uniform": 1.8}


def sample_weights(seed: int, distribution: str, std: float, count: int) -> Array:
    rng = np.random.default_rng(seed)
    return draw(rng, distribution, std, count)


def report(seed: int, distribution: str, n_in: int, n_out: int, **scale: Any) -> Result:
    weights = Weights(**scale)
    std, distribution = weights.std_for(n_in, n_out), weights.distribution(distribution)
    drawn = sample_weights(seed, distribution, std, min(n_in * n_out, MOST_DRAWN))
    # The relative standard error of a sample's variance.
    scatter = math.sqrt((_KURTOSIS[distribution] - 1) / drawn.size)
    series = weight_histogram(tr("sample"), drawn, distribution, std)
    return Result(
        Chart("hist", tr("Drawn weights"), (series,), marks=spread_marks(distribution, std)),
        tr(
            "The sample's variance is {sample} and the formula's {theory}; "
            "{count} draws scatter by about {scatter}.",
            sample=rounded(drawn.var()),
            theory=rounded(std**2),
            count=f"{drawn.size:,}",
            scatter=f"{scatter:.2%}",
        ),
        series={"weight": series.x, "share": series.y},
        values={
            "sample": drawn.var(),
            "theory": std**2,
            "relative_error": scatter,
            "mean": drawn.mean(),
            "std": drawn.std(),
            "std_theory": std,
            "min": drawn.min(),
            "max": drawn.max(),
        },
    )


EXPERIMENT = Experiment(
    translatable("Variance check"),
    (*knobs.weights(fans_differ=True), knobs.DISTRIBUTION, *knobs.fans(256, 128)),
    report,
    shown=(sample_weights, draw),
    order=70,
)
