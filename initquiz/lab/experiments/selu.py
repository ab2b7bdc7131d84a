"""SELU pulls each layer to mean 0 and variance 1, if the weights are LeCun's."""

import math
from typing import Any

import numpy as np

from initquiz.expr.spelling import rounded
from initquiz.lab.chart import Chart
from initquiz.lab.experiment import Experiment, Result
from initquiz.lab.neural import knobs, theory
from initquiz.lab.neural.activations import activation
from initquiz.lab.neural.network import forward
from initquiz.lab.neural.weights import Weights, draw_network, width_caption
from initquiz.lab.series import curve
from initquiz.language import tr, translatable

_BATCH = 128
_SELU = activation("selu")


def moments_by_layer(
    seed: int, widths: list[int], weights: Weights
) -> tuple[list[float], list[float]]:
    rng = np.random.default_rng(seed)
    x, layers = draw_network(rng, widths, weights, _SELU, _BATCH)
    outputs = forward(x, layers).a
    return [a.mean() for a in outputs], [a.var() for a in outputs]


def report(seed: int, width: int, depth: int, **scale: Any) -> Result:
    weights, widths = Weights(**scale), knobs.layer_widths(width, depth)
    means, variances = moments_by_layer(seed, widths, weights)
    z_stds = theory.pre_activation_stds(widths, weights, _SELU)
    expected_means = np.array([0, *(theory.mean_of(_SELU.function, std) for std in z_stds)])
    expected_variances = np.square(theory.forward_rms(widths, weights, _SELU)) - expected_means**2
    variance = curve(tr("variance"), variances, expected_variances)
    mean = curve(tr("mean"), means, expected_means)
    factor = width * weights.std_for(width, width) ** 2
    if math.isclose(factor, 1, rel_tol=0.02):
        notice = tr("With fan-in × variance = 1, SELU holds the mean at 0 and the variance at 1.")
    elif not math.isfinite(variance.theory[-1]):
        notice = tr("The signal explodes until it overflows.")
    else:
        notice = tr(
            "Fan-in × variance is {factor} and not 1, so the variance drifts to {last}.",
            factor=rounded(factor, 3),
            last=rounded(variance.theory[-1], 2),
        )
    series = {
        "mean": mean.y,
        "mean_theory": mean.theory,
        "variance": variance.y,
        "variance_theory": variance.theory,
    }
    chart = Chart("line", tr("SELU's outputs by layer"), (variance, mean), tr("layer"))
    return Result(
        chart._replace(caption=width_caption(widths)),
        notice,
        series,
        values={name: values[-1] for name, values in series.items()},
    )


EXPERIMENT = Experiment(
    translatable("SELU"),
    (*knobs.weights("lecun"), knobs.width(128), knobs.depth(20)),
    report,
    shown=(moments_by_layer, forward),
    work=lambda settings: knobs.network_work(settings, _BATCH),
    order=130,
)
